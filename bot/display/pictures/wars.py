"""A lane for each war, with a row for each of its battles."""

from typing import NamedTuple

from bot.display.pictures import cards, shapes
from bot.display.pictures.canvas import MARGIN, MIDDLE, WIDTH, Canvas, from_edge
from bot.display.pictures.cards import SMALL, TINY, TOKEN, TUCKED, Cut
from bot.display.pictures.palette import GOLD, LANE, MIST, PAPER, SEAT_COLOURS
from bot.display.pictures.scores import short_seats
from bot.display.pictures.sprites import BADGE_HEIGHT, symbol, war_badge
from engine.cards import SEATS, Seat
from engine.round import BATTLE, HAND, Battle, Result, Round, War

_PADDING = 5
_LANE_GAP = 6
_CARD_GAP = 2
_CORNER = 10
_EQUALS, _WARNING = 20, 32
_UNFOUGHT_HEIGHT = TOKEN.height + 2 * _PADDING


class Scale(NamedTuple):
    """How much room a battle gets."""

    cut: Cut
    tucked: int  # how much of the face-down cards shows; at 0 they are left to the text
    digits: int
    totals_apart: int  # from the middle of the table to the middle of a total
    badge_above: bool  # or else between the totals

    @property
    def row_height(self) -> int:
        return self.tucked + self.cut.height + _PADDING

    @property
    def hand_width(self) -> int:
        return HAND * (self.cut.width + _CARD_GAP) - _CARD_GAP


ROOMY = Scale(SMALL, tucked=32, digits=27, totals_apart=33, badge_above=True)
SNUG = Scale(SMALL, tucked=0, digits=26, totals_apart=33, badge_above=True)
COMPACT = Scale(TINY, tucked=0, digits=24, totals_apart=53, badge_above=False)


def lanes_height(played: Round, scale: Scale) -> int:
    return sum([_lane_height(war, scale) + _LANE_GAP for war in played.wars])


def draw_lanes(canvas: Canvas, top: int, played: Round, scale: Scale) -> None:
    stuck_at = next((war for war in played.wars if war.winner is None), None)
    for war in played.wars:
        height = _lane_height(war, scale)
        canvas.fill((MARGIN, WIDTH - MARGIN), top, height, LANE, _CORNER)
        for row, battle in enumerate(war.battles):
            _draw_battle(canvas, top + row * scale.row_height, played, war, battle, scale)
        if war.winner is None:
            y = top + height - _UNFOUGHT_HEIGHT // 2
            canvas.put(war_badge(war.rank, swords=True), MIDDLE, y)
            if war is stuck_at:
                _draw_shortfall(canvas, y, played)
        top += height + _LANE_GAP


def _lane_height(war: War, scale: Scale) -> int:
    return len(war.battles) * scale.row_height + (_UNFOUGHT_HEIGHT if war.winner is None else _PADDING)


def _draw_battle(canvas: Canvas, top: int, played: Round, war: War, battle: Battle, scale: Scale) -> None:
    height = scale.row_height + _PADDING
    if battle.winner is not None:
        reach = MARGIN + scale.hand_width + 2 * _PADDING
        side = from_edge(battle.winner, MARGIN), from_edge(battle.winner, reach)
        canvas.fill(side, top, height, SEAT_COLOURS[battle.winner], _CORNER)
    for seat in SEATS:
        _draw_hands(canvas, top + _PADDING, played, battle, seat, scale)

    badge_y = totals_y = top + height // 2
    if scale.badge_above:
        spread = BADGE_HEIGHT // 2 + height // 20
        badge_y, totals_y = badge_y - spread, totals_y + spread
    if scale.badge_above or battle.winner is not None:
        canvas.put(war_badge(war.rank, swords=scale.badge_above), MIDDLE, badge_y)
    _draw_totals(canvas, totals_y, battle, scale)


def _draw_hands(canvas: Canvas, top: int, played: Round, battle: Battle, seat: Seat, scale: Scale) -> None:
    cut = scale.cut
    centre = from_edge(seat, MARGIN + _PADDING + scale.hand_width // 2)
    for place, (down, up) in enumerate(zip(battle.down[seat], battle.up[seat], strict=True)):
        x = centre + (place - 1) * (cut.width + _CARD_GAP)
        if scale.tucked:
            if played.result is Result.UNFINISHED:
                tucked = cards.back(seat, TUCKED)
            else:
                tucked = cards.face(down.card, TUCKED, down in played.casualties)
            canvas.put(tucked, x, top + TUCKED.height // 2)
        canvas.put(cards.face(up.card, cut, up in played.casualties), x, top + scale.tucked + cut.height // 2)


def _draw_totals(canvas: Canvas, y: int, battle: Battle, scale: Scale) -> None:
    for seat in SEATS:
        x, total = from_edge(seat, MIDDLE - scale.totals_apart), str(battle.totals[seat])
        if seat == battle.winner:
            canvas.point(total, seat, x, y, scale.digits, LANE)
        else:
            canvas.write(total, x, y, scale.digits, PAPER if battle.winner is None else MIST, LANE)
    if battle.winner is None:
        canvas.put(symbol(shapes.equals, _EQUALS, GOLD, LANE), MIDDLE, y)


def _draw_shortfall(canvas: Canvas, y: int, played: Round) -> None:
    """The six cards that the war called for: a back for each that a seat still held, a gap for the rest."""
    pitch, first = TOKEN.width + _CARD_GAP, MARGIN + _PADDING + TOKEN.width // 2
    for seat in SEATS:
        held = played.cards[seat] - played.depth
        for place in range(BATTLE):
            token = cards.back(seat, TOKEN) if place < held else cards.missing()
            canvas.put(token, from_edge(seat, first + place * pitch), y)
    for seat in short_seats(played):
        canvas.put(symbol(shapes.warning, _WARNING, GOLD, LANE), from_edge(seat, first + BATTLE * pitch + 3), y)
