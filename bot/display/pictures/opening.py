"""The three cards that each seat flips: compared by their totals, or tied together where they match."""

from functools import cache

from bot.display.pictures import cards, shapes
from bot.display.pictures.canvas import MARGIN, MIDDLE, WIDTH, Canvas, from_edge
from bot.display.pictures.cards import LARGE, Cut
from bot.display.pictures.palette import FELT, GOLD, MIST, PAPER
from bot.display.pictures.sketch import Sketch, Sprite
from bot.display.pictures.sprites import plate, symbol
from engine.cards import SEATS, Seat
from engine.round import HAND, Round

_GAP = 2
_TOTAL_DIGITS = 38
_TOTALS_HEIGHT = 76
PLAIN_HEIGHT = LARGE.height + _TOTALS_HEIGHT

_RING = 4
_TIE_WIDTH = 5
_TIE_STEP = 10
_TIE_CLEARANCE = 6


def draw_hand(canvas: Canvas, top: int, seat: Seat, hand: list[Sprite]) -> None:
    for place, card in enumerate(hand):
        canvas.put(card, _hand_centre(seat) + (place - 1) * (LARGE.width + _GAP), top + LARGE.height // 2)


def draw_plain(canvas: Canvas, top: int, played: Round) -> None:
    y = top + LARGE.height + _TOTALS_HEIGHT // 2
    for seat, total in enumerate(played.totals):
        draw_hand(canvas, top, seat, [cards.face(laid.card, LARGE, False) for laid in played.opening[seat]])
        x = _hand_centre(seat)
        if seat == played.winner:
            canvas.point(str(total), seat, x, y, _TOTAL_DIGITS, FELT)
        else:
            canvas.write(str(total), x, y, _TOTAL_DIGITS, PAPER if played.winner is None else MIST, FELT)
    if played.winner is None:
        canvas.put(symbol(shapes.equals, _TOTAL_DIGITS, GOLD, FELT), MIDDLE, y)


def matched_height(played: Round, cut: Cut) -> int:
    return cut.height + 2 * _RING + _ties_height(len(played.wars)) + _TIE_CLEARANCE


def draw_matched(canvas: Canvas, top: int, played: Round, cut: Cut) -> None:
    """Matched cards move to the middle, the first war's innermost, so that the ties never cross."""
    wars = len(played.wars)
    ring = plate(cut.width + 2 * _RING, cut.height + 2 * _RING, GOLD, FELT)
    y = top + ring.image.height // 2
    canvas.put(_ties(wars, cut), MIDDLE, top + ring.image.height + _ties_height(wars) // 2)
    for seat in SEATS:
        matched = [war.pair[seat] for war in played.wars]
        unmatched = [laid for laid in played.opening[seat] if laid not in matched]
        outward = matched + (unmatched if seat else unmatched[::-1])
        for place, laid in enumerate(outward):
            x = from_edge(seat, MIDDLE - _from_middle(place, cut))
            if place < wars:
                canvas.put(ring, x, y)
            canvas.put(cards.face(laid.card, cut, laid in played.casualties), x, y)


def _hand_centre(seat: Seat) -> int:
    return from_edge(seat, MARGIN + (HAND * (LARGE.width + _GAP) - _GAP) // 2)


def _from_middle(place: int, cut: Cut) -> int:
    pitch = cut.width + 2 * _RING + _GAP
    return MIDDLE - MARGIN - _RING - cut.width // 2 - (HAND - 1 - place) * pitch


def _ties_height(wars: int) -> int:
    return wars * _TIE_STEP + _TIE_CLEARANCE


@cache
def _ties(wars: int, cut: Cut) -> Sprite:
    sketch = Sketch(WIDTH, _ties_height(wars), FELT)
    for place in reversed(range(wars)):
        reach, drop = _from_middle(place, cut) + _TIE_WIDTH / 2, _ties_height(place + 1)
        # A rounded frame whose top lies off the sketch.
        for inset, colour in (0, GOLD), (_TIE_WIDTH, FELT):
            box = MIDDLE - reach + inset, -2 * _TIE_STEP, MIDDLE + reach - inset, drop - inset
            sketch.rounded(box, _TIE_STEP + 2 - inset, colour)
    return sketch.sprite()
