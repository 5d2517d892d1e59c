"""A lane for each war, with a row for each of its battles."""

from typing import NamedTuple

from bot.display.pictures import cards, shapes
from bot.display.pictures.canvas import HEIGHT, MARGIN, MIDDLE, WIDTH, Canvas
from bot.display.pictures.cards import Cut
from bot.display.pictures.contests import CORNER, Scale, Side, draw_contest
from bot.display.pictures.header import HEADER_HEIGHT
from bot.display.pictures.opening import draw_opening, opening_height
from bot.display.pictures.palette import GOLD, LANE, PAPER
from bot.display.pictures.sketch import Sprite
from bot.display.pictures.sprites import BADGE_HEIGHT, BADGE_WIDTH, symbol, war_badge
from engine.cards import SEATS, Seat, higher
from engine.round import BATTLE, HAND, Battle, Hand, Laid, Result, Round, War

_MOST_BATTLES = 3  # a table with more shows only how each war ended
_TIES_DIGITS, _TIES_WIDTH = 18, 56
_PLACE_WIDTH = 52
_FRACTION_DIGITS = 21  # small enough for "6/6" to fit beside a hand


class Layout(NamedTuple):
    opening: Cut
    scale: Scale


# By the number of rows. Only a knockout has four: three battles, and the one that could not be laid.
_LAYOUTS = {
    1: Layout(cards.MEDIUM, Scale(cards.MEDIUM, cards.MEDIUM_TUCKED, digits=40, totals_height=60)),
    2: Layout(cards.SMALL, Scale(cards.SMALL, cards.SMALL_TUCKED, digits=28)),
    3: Layout(cards.FLAT, Scale(cards.SMALL, down=None, digits=27)),
    4: Layout(cards.FLAT, Scale(cards.FLAT._replace(height=53), down=None, digits=20)),
}


class Lane(NamedTuple):
    """As much of a war as is shown."""

    war: War
    battles: tuple[Battle, ...]

    @property
    def is_knockout(self) -> bool:
        return self.war.winner is None

    @property
    def rows(self) -> int:
        return len(self.battles) + 1 if self.is_knockout else len(self.battles)

    @property
    def ties_left_out(self) -> int:
        return len(self.war.battles) - len(self.battles)


def draw_wars(canvas: Canvas, played: Round, with_reserves: bool) -> None:
    lanes = _lanes(played)
    rows = sum(lane.rows for lane in lanes)
    opening_cut, scale = _LAYOUTS[rows]
    draw_opening(canvas, HEADER_HEIGHT, played, opening_cut)
    top = HEADER_HEIGHT + opening_height(opening_cut)
    gap = (HEIGHT - MARGIN - top - rows * scale.height) // len(lanes)
    reserves = _reserves(played) if with_reserves else []
    for lane in lanes:
        _draw_lane(canvas, top + gap, played, lane, scale, reserves)
        top += gap + lane.rows * scale.height


def _reserves(played: Round) -> list[Laid]:
    """Each is the first face-up card of the first battle."""
    return [battle.up[seat][0] for battle in played.wars[0].battles[:1] for seat in SEATS]


def _lanes(played: Round) -> list[Lane]:
    summed_up = sum(len(war.battles) for war in played.wars) > _MOST_BATTLES
    lanes = []
    for war in played.wars:
        battles = war.battles
        if summed_up:
            battles = tuple(battle for battle in battles if battle.winner is not None)
        lanes.append(Lane(war, battles))
        if war.winner is None:
            break  # the game ended here, and later wars were never begun
    return lanes


def _draw_lane(canvas: Canvas, top: int, played: Round, lane: Lane, scale: Scale, reserves: list[Laid]) -> None:
    canvas.fill((MARGIN, WIDTH - MARGIN), top, lane.rows * scale.height, LANE, CORNER)
    row_top = top
    for battle in lane.battles:
        sides = [_battle_side(played, battle, seat, scale, reserves) for seat in SEATS]
        draw_contest(canvas, row_top, sides, battle.winner, scale)
        row_top += scale.height
    if lane.is_knockout:
        _draw_knockout(canvas, row_top, played, scale)
    _draw_label(canvas, top + scale.totals_top // 2, lane, stacked=scale.totals_height > 0)


def _battle_side(played: Round, battle: Battle, seat: Seat, scale: Scale, reserves: list[Laid]) -> Side:
    if scale.down is None:
        down = []
    elif played.result is Result.UNFINISHED:
        down = [cards.back(seat, scale.down)] * HAND
    else:
        down = _faces(played, battle.down[seat], scale.down)
    gold = scale.up._replace(paper=GOLD)
    up = [
        cards.face(laid.card, gold if laid in reserves else scale.up, laid in played.casualties)
        for laid in battle.up[seat]
    ]
    return Side(down, up, str(battle.totals[seat]))


def _faces(played: Round, hand: Hand, cut: Cut) -> list[Sprite]:
    return [cards.face(laid.card, cut, laid in played.casualties) for laid in hand]


def _draw_knockout(canvas: Canvas, top: int, played: Round, scale: Scale) -> None:
    """The six cards that the war called for: a back for each that a seat still held, a gap for the rest."""
    cut = scale.up._replace(width=_PLACE_WIDTH, height=scale.cards_height // 2)
    sides = []
    for seat in SEATS:
        held = min(played.cards[seat] - played.depth, BATTLE)
        places = [cards.back(seat, cut)] * held + [cards.missing(cut)] * (BATTLE - held)
        sides.append(Side(places[:HAND], places[HAND:], f"{held}/{BATTLE}"))
    if not scale.totals_height:
        scale = scale._replace(digits=_FRACTION_DIGITS)
    draw_contest(canvas, top, sides, higher(played.cards), scale)


def _draw_label(canvas: Canvas, y: int, lane: Lane, *, stacked: bool) -> None:
    """The rank that started the war and, under or beside it, how many ties are not shown."""
    badge_x = MIDDLE
    if lane.ties_left_out:
        if stacked:
            ties_x, ties_y = MIDDLE, y + BADGE_HEIGHT
        else:
            badge_x -= _TIES_WIDTH // 2
            ties_x, ties_y = MIDDLE + BADGE_WIDTH // 2, y
        equals = symbol(shapes.equals, _TIES_DIGITS, PAPER, LANE)
        canvas.caption(equals, f"×{lane.ties_left_out}", ties_x, ties_y, _TIES_DIGITS, PAPER, LANE)
    canvas.put(war_badge(lane.war.rank), badge_x, y)
