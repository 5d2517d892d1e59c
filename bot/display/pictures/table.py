"""The whole table, from top to bottom: who took it, the opening, the wars, and the count of cards."""

from bot.display.pictures import cards, opening, scores, wars
from bot.display.pictures.canvas import MARGIN, WIDTH, Canvas
from bot.display.pictures.cards import LARGE, MEDIUM, TINY
from bot.display.pictures.scores import FOOTER_HEIGHT, HEADER_HEIGHT
from engine.cards import PACK, SEATS, Deck
from engine.round import HAND, Round

DEALT = 2 * len(PACK)
_TALLEST = WIDTH * 11 // 10

# The opening's cards and the wars' scale, from the most generous down.
_LAYOUTS = (MEDIUM, wars.ROOMY), (MEDIUM, wars.SNUG), (MEDIUM, wars.COMPACT), (TINY, wars.COMPACT)


def draw_deal(flipped: tuple[Deck, Deck]) -> bytes:
    """The table before the first round is settled. A seat that has not flipped shows card backs."""
    footer_top = HEADER_HEIGHT + LARGE.height + MARGIN
    canvas = Canvas(footer_top + FOOTER_HEIGHT)
    scores.draw_marks(canvas)
    for seat in SEATS:
        faces = [cards.face(card, LARGE, False) for card in flipped[seat]]
        opening.draw_hand(canvas, HEADER_HEIGHT, seat, faces or [cards.back(seat, LARGE)] * HAND)
    scores.draw_footer(canvas, footer_top, (len(PACK), len(PACK)), DEALT)
    return canvas.png()


def draw_round(played: Round, *, total: int = DEALT) -> bytes:
    """The settled table. Of the `total` cards in the game, those in neither deck are shown as fallen."""
    canvas, footer_top = _war_table(played) if played.wars else _plain_table(played)
    scores.draw_header(canvas, played)
    scores.draw_footer(canvas, footer_top, played.cards, total)
    return canvas.png()


def _plain_table(played: Round) -> tuple[Canvas, int]:
    footer_top = HEADER_HEIGHT + opening.PLAIN_HEIGHT
    canvas = Canvas(footer_top + FOOTER_HEIGHT)
    opening.draw_plain(canvas, HEADER_HEIGHT, played)
    return canvas, footer_top


def _war_table(played: Round) -> tuple[Canvas, int]:
    # Discord shrinks a tall picture, so take the first layout that is short enough, or else the last.
    for cut, scale in _LAYOUTS:
        lanes_top = HEADER_HEIGHT + opening.matched_height(played, cut)
        footer_top = lanes_top + wars.lanes_height(played, scale)
        if footer_top + FOOTER_HEIGHT <= _TALLEST:
            break
    canvas = Canvas(footer_top + FOOTER_HEIGHT)
    opening.draw_matched(canvas, HEADER_HEIGHT, played, cut)
    wars.draw_lanes(canvas, lanes_top, played, scale)
    return canvas, footer_top
