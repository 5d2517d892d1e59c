"""The table in a round with a war: the match, and beneath it all the cards that were laid."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.games.model.play import Clash, Kept
from bot.games.pictures import cards, shapes
from bot.games.pictures.canvas import MIDDLE, Align, Box, Canvas, Size, Tile
from bot.games.pictures.frame import FOOT, UNDER_HEADER, Frame, side
from bot.games.pictures.lettering import Font
from bot.games.pictures.palette import SEAT_COLOURS, Colour
from engine.cards import RANKS, SEATS, Seat, rank_name
from engine.round import BATTLE, HAND, Battle, Hand, Laid, Result, Round
from engine.rules import SET_SIZE

_MOST_ROWS_IN_PLAY = 3
_MOST_ROWS_UNDER_A_BANNER = 2
_FOLD_HEIGHT = 24
_LOWEST_TAGGED_ROW = 54


class Three(NamedTuple):
    """Where three cards lie side by side, on the challenger's half."""

    left: int
    y: int
    size: Size

    def places(self, seat: Seat) -> list[int]:
        """Return their centres on that seat's half, from left to right."""
        width = self.size[0]
        return sorted(side(seat, self.left + place * width + width // 2) for place in range(HAND))


class Row(NamedTuple):
    """Where one battle lies."""

    box: Box  # the challenger's half of it
    down: Three
    up: Three


class Layout(NamedTuple):
    """Where the parts of a round with wars lie: the matched cards, and a row for each battle."""

    match_y: int
    match_size: Size
    rows: tuple[Row, ...]
    is_large: bool = False  # a single battle, which has the table to itself


_LARGE = Layout(
    match_y=116,
    match_size=(52, 72),
    rows=(Row(Box(0, 160, MIDDLE, 190), Three(6, 201, (52, 70)), Three(4, 295, (66, 96))),),
    is_large=True,
)


def draw_suspense(frame: Frame, clash: Clash) -> None:
    """Draw the match, and a battle's cards face down for each war."""
    layout = _layout(UNDER_HEADER, len(clash.pairs), has_fold=False)
    frame.rays(Box(0, UNDER_HEADER, 2 * MIDDLE, FOOT - UNDER_HEADER), (MIDDLE, 200), Colour.WINE, Colour.WINE_RAY)
    _draw_match(frame, layout, clash, fallen=())
    for row, pair in zip(layout.rows, clash.pairs, strict=True):
        for seat in SEATS:
            _draw_backs(frame, seat, row.down)
            _draw_backs(frame, seat, row.up)
            if layout.is_large:
                frame.write("?", side(seat, 236), row.up.y + 10, 34, Colour.PAPER, outlined=True)
            else:
                frame.write("?", side(seat, 248), row.box.y + 13, 20, Colour.PAPER)
        if not layout.is_large:
            _draw_rank_tag(frame, pair[0].card.rank, row)
    if layout.is_large:
        frame.write(frame.words.say("WAR!"), MIDDLE, 203, 56, Colour.GOLD, widest=196, font=Font.SLANTED, outlined=True)


def draw_wars(frame: Frame, played: Round, kept: Kept, top: int) -> None:
    """Draw a round's wars between `top` and the strip. If the rows would not fit, the tied ones fold away."""
    is_unfinished = played.result is Result.UNFINISHED
    battles = [(war.rank, battle) for war in played.wars for battle in war.battles]
    most_rows = _MOST_ROWS_IN_PLAY if top == UNDER_HEADER else _MOST_ROWS_UNDER_A_BANNER
    missing_rows = 1 if is_unfinished else 0  # for the battle that could not be laid
    folded = []
    if len(battles) + missing_rows > most_rows:
        folded = [battle for _, battle in battles if battle.winner is None]
        battles = [(rank, battle) for rank, battle in battles if battle.winner is not None]
    layout = _layout(top, len(battles) + missing_rows, has_fold=bool(folded), is_unfinished=is_unfinished)
    fallen = set(played.casualties)

    lit = played.winner if layout.is_large else None  # a smaller row lights up its own winner
    frame.halves(top, lit)
    _draw_match(frame, layout, Clash.of(played), fallen)
    if folded:
        _draw_fold(frame, folded, fallen, layout.rows[0].box.top - _FOLD_HEIGHT // 2)
    for row, (rank, battle) in zip(layout.rows, battles, strict=False):
        if layout.is_large:
            _draw_large_totals(frame, battle, row)
        else:
            _draw_row_totals(frame, rank, battle, row)
        for seat in SEATS:
            if is_unfinished:  # an unfinished round turns nothing over
                _draw_backs(frame, seat, row.down)
            else:
                _draw_three(frame, battle.down[seat], row.down, Colour.GREY, fallen)
            _draw_three(frame, battle.up[seat], row.up, Colour.PAPER, fallen)
            if kept[seat] and battle is played.wars[0].battles[0]:
                tag_y = row.up.y + row.up.size[1] // 2 - 6
                cards.draw_tag(frame, frame.words.say("kept"), row.up.places(seat)[0], tag_y, row.up.size[0] + 6)
    if is_unfinished:
        _draw_missing_battle(frame, played, layout.rows[-1])
    elif layout.is_large:
        _draw_sets(frame, played.casualties, layout.rows[0].down.y)


@lru_cache(maxsize=32)
def _layout(top: int, rows: int, *, has_fold: bool, is_unfinished: bool = False) -> Layout:
    """Return the places for so many rows of battle between `top` and the strip, with room for a fold if needed."""
    if top == UNDER_HEADER and rows == 1 and not has_fold and not is_unfinished:
        return _LARGE
    fold = _FOLD_HEIGHT if has_fold else 0
    match_band = min((FOOT - top - fold) // (rows + 1), 96)
    row_height = (FOOT - top - fold - match_band) // rows
    match_height = min(match_band - 14, 72)
    up_height = min(row_height - 6, 66)
    boxes = [Box(0, top + match_band + fold + number * row_height, MIDDLE, row_height) for number in range(rows)]
    return Layout(
        match_y=top + match_band // 2 + 1,
        match_size=(max(match_height * 13 // 18, 36), match_height),
        rows=tuple(
            Row(box, Three(5, box.y, (31, min(up_height, 52))), Three(100, box.y, (42, up_height))) for box in boxes
        ),
    )


def _draw_match(frame: Frame, layout: Layout, clash: Clash, fallen: Collection[Laid]) -> None:
    """Draw the openings, with the cards that match facing each other in gold."""
    width, height = layout.match_size
    pitch = width + 2
    wars = len(clash.pairs)
    gold = Box.around(MIDDLE, layout.match_y, width + 2 * wars * pitch + 10, height + 8)
    frame.panel(gold, Colour.GOLD, 10)
    frame.symbol(shapes.swords, MIDDLE, layout.match_y, width - 8, Colour.INK)
    for seat in SEATS:
        matched = [pair[seat] for pair in clash.pairs]
        others = [laid for laid in clash.opening[seat] if laid not in matched]
        for place, laid in enumerate(matched + others):
            is_matched = place < wars
            gap = 0 if is_matched else 10
            x = side(seat, MIDDLE - (place + 1) * pitch - gap)
            paper = Colour.PAPER if is_matched else Colour.GREY
            frame.put(_card(laid, layout.match_size, paper, fallen), x, layout.match_y)


def _card(laid: Laid, size: Size, paper: Colour, fallen: Collection[Laid]) -> Tile:
    """Return a card's tile: a casualty if it is among the fallen, and otherwise its face."""
    if laid in fallen:
        return cards.casualty(laid.card.rank, size)
    return cards.face(laid.card, size, paper)


def _draw_three(frame: Frame, hand: Hand, three: Three, paper: Colour, fallen: Collection[Laid]) -> None:
    """Draw three cards side by side on their owner's half, with any that fell as casualties."""
    for laid, x in zip(hand, three.places(hand[0].seat), strict=True):
        frame.put(_card(laid, three.size, paper, fallen), x, three.y)


def _draw_backs(frame: Frame, seat: Seat, three: Three) -> None:
    for x in three.places(seat):
        frame.put(cards.back(seat, three.size), x, three.y)


def _draw_large_totals(frame: Frame, battle: Battle, row: Row) -> None:
    """Draw both totals of a battle that has the table to itself, with a crown on the winner's."""
    y = row.up.y + 12
    for seat in SEATS:
        x = side(seat, 237)
        if seat == battle.winner:
            frame.panel(Box.around(x, y, 62, 60), SEAT_COLOURS[seat].bright, 14, outlined=True)
            frame.symbol(shapes.crown, x, y - 46, 42, Colour.GOLD, outlined=True)
        ink = Colour.INK if seat == battle.winner else Colour.QUIET
        frame.number(battle.totals[seat], x, y, 32, ink)


def _draw_row_totals(frame: Frame, rank: int, battle: Battle, row: Row) -> None:
    """Light up the winner's half of a row, and draw both totals under the rank that was fought over."""
    has_tag = row.box.height >= _LOWEST_TAGGED_ROW
    y = row.box.y + 11 if has_tag else row.box.y
    winner = battle.winner
    if winner is not None:
        half = Box.around(side(winner, MIDDLE // 2 + 1), row.box.y, MIDDLE - 2, min(row.box.height - 2, 92))
        frame.panel(half, SEAT_COLOURS[winner].lit, 10)
        frame.panel(Box.around(side(winner, 248), y, 42, 30), SEAT_COLOURS[winner].bright, 8)
        if has_tag:
            _draw_rank_tag(frame, rank, row)
    else:
        cards.draw_tag(frame, frame.words.say("tie"), MIDDLE, row.box.y - 16, 80, Colour.GREY)
    for seat in SEATS:
        ink = Colour.INK if seat == winner else Colour.QUIET
        frame.number(battle.totals[seat], side(seat, 248), y, 21, ink)


def _draw_rank_tag(frame: Frame, rank: int, row: Row) -> None:
    """Label a row with the rank that its war is fought over, like "K = K"."""
    cards.draw_tag(frame, f"{rank_name(rank)} = {rank_name(rank)}", MIDDLE, row.box.y - 16, 80)


def _draw_fold(frame: Frame, ties: Sequence[Battle], fallen: Collection[Laid], y: int) -> None:
    """Draw how many tied battles have no row, how many cards they had, and how many of those fell."""
    hands = [hand for battle in ties for hand in (*battle.down, *battle.up)]
    hidden = [laid for hand in hands for laid in hand]
    frame.panel(Box.around(MIDDLE, y, 400, _FOLD_HEIGHT - 2), Colour.INK, 11)
    label = frame.words.plural("{n} tied row not shown", "{n} tied rows not shown", len(ties))
    frame.write(label, 180, y, 14, Colour.GREY, widest=200)
    fell = [laid for laid in hidden if laid in fallen]
    counts = (shapes.deck, len(hidden), 312, Colour.GREY), (shapes.skull, len(fell), 392, Colour.CROSS)
    for shape, count, x, ink in counts:
        frame.symbol(shape, x, y, 16, ink)
        frame.number(count, x + 12, y, 14, ink, Align.LEFT)


def _draw_missing_battle(frame: Frame, unfinished: Round, row: Row) -> None:
    """Draw the battle that could not be laid: a back for each card that a player had left, and a gap for the rest."""
    size = 39, row.up.size[1]
    frame.symbol(shapes.swords, MIDDLE, row.box.y, 38, Colour.GOLD)
    for seat in SEATS:
        cards_left = unfinished.cards[seat] - unfinished.depth
        for place in range(BATTLE):
            tile = cards.back(seat, size) if place < cards_left else cards.gap(size)
            frame.put(tile, side(seat, 225 - place * 40), row.box.y)


def _draw_sets(frame: Frame, casualties: Hand, y: int) -> None:
    """Draw a small pile for each three of a kind, to say why those cards fell. Cards fall only in whole threes."""
    if not casualties:
        return
    counts = Counter(laid.card.rank for laid in casualties)
    ranks = [rank for rank in sorted(counts, reverse=True) for _ in range(counts[rank] // SET_SIZE)]
    frame.panel(Box.around(MIDDLE, y, 204, 72), Colour.INK, 10)
    frame.write(frame.words.say("three of a kind"), MIDDLE, y - 22, 14, Colour.GREY, widest=190)
    pitch = min(46, 198 // len(ranks))
    for place, rank in enumerate(ranks):
        frame.put(_pile(rank), MIDDLE + (2 * place + 1 - len(ranks)) * pitch // 2, y + 12)


@lru_cache(maxsize=len(RANKS))
def _pile(rank: int) -> Tile:
    """Return a small pile of three fallen cards of this rank."""
    canvas = Canvas((33, 42))
    for offset in 6, 3, 0:
        canvas.panel(Box(offset, 6 - offset, 27, 36), Colour.CROSS, 4)
        canvas.panel(Box(offset + 1, 7 - offset, 25, 34), Colour.INK, 3)
    canvas.write(rank_name(rank), 13, 24, 18, Colour.PAPER, widest=21, font=Font.NUMBERS)
    return Tile(canvas.image)
