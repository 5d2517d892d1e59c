"""The whole table. It has one size, so that the buttons under it stay where they are."""

from bot.display.pictures import cards, shapes
from bot.display.pictures.canvas import HEIGHT, MARGIN, MIDDLE, WIDTH, Canvas, from_edge
from bot.display.pictures.cards import LARGE
from bot.display.pictures.contests import CORNER, Scale, Side, draw_cards, draw_contest
from bot.display.pictures.header import HEADER_HEIGHT, draw_header, draw_marks
from bot.display.pictures.palette import LANE, MIST, PAPER
from bot.display.pictures.sprites import symbol
from bot.display.pictures.wars import draw_wars
from engine.cards import PACK, SEATS, Deck, Decks
from engine.round import HAND, Round

_PLAIN = Scale(LARGE, down=None, digits=80, totals_height=138)
_PILE, _PILE_DIGITS = 64, 52
_MARK, _MARK_AT, _FIRST_CARD_AT, _CARDS_APART = 72, 70, 184, 96


def draw_deal(flipped: tuple[Deck, Deck]) -> bytes:
    """The table before the first round is settled. A seat that has not flipped shows card backs."""
    canvas = Canvas()
    draw_marks(canvas)
    _draw_plain_lane(canvas)
    pile = symbol(shapes.pile, _PILE, MIST, LANE)
    pile_y = HEIGHT - MARGIN - _PLAIN.totals_height // 2
    for seat in SEATS:
        faces = [cards.face(card, LARGE, False) for card in flipped[seat]]
        draw_cards(canvas, HEADER_HEIGHT, seat, Side([], faces or [cards.back(seat, LARGE)] * HAND, ""), _PLAIN)
        canvas.caption(pile, str(len(PACK)), from_edge(seat, MIDDLE // 2), pile_y, _PILE_DIGITS, MIST, LANE)
    return canvas.png()


def draw_hands(hands: Decks) -> bytes:
    """The two open hands of Tactics, one above the other like their rows of buttons."""
    canvas = Canvas()
    height = (HEIGHT - 3 * MARGIN) // 2
    for seat in SEATS:
        top = MARGIN + seat * (height + MARGIN)
        y = top + height // 2
        canvas.fill((MARGIN, WIDTH - MARGIN), top, height, LANE, CORNER)
        canvas.put(symbol(shapes.SEAT_MARKS[seat], _MARK, PAPER, LANE), _MARK_AT, y)
        for place, card in enumerate(hands[seat]):
            canvas.put(cards.face(card, LARGE, False), _FIRST_CARD_AT + place * _CARDS_APART, y)
    return canvas.png()


def draw_round(played: Round, with_reserves: bool = False) -> bytes:
    """The settled table. In Tactics, reserves that fight are gold."""
    canvas = Canvas()
    draw_header(canvas, played)
    if played.wars:
        draw_wars(canvas, played, with_reserves)
    else:
        _draw_plain(canvas, played)
    return canvas.png()


def _draw_plain(canvas: Canvas, played: Round) -> None:
    sides = []
    for hand, total in zip(played.opening, played.totals, strict=True):
        faces = [cards.face(laid.card, LARGE, False) for laid in hand]
        sides.append(Side([], faces, str(total)))
    _draw_plain_lane(canvas)
    draw_contest(canvas, HEADER_HEIGHT, sides, played.winner, _PLAIN)


def _draw_plain_lane(canvas: Canvas) -> None:
    canvas.fill((MARGIN, WIDTH - MARGIN), HEADER_HEIGHT, _PLAIN.height, LANE, CORNER)
