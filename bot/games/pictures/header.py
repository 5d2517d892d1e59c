"""The top of a picture: both players and their decks, or once the game is over, who won it."""

from bot.games.pictures import shapes
from bot.games.pictures.canvas import MIDDLE, WIDTH, Box
from bot.games.pictures.frame import OUTWARD, UNDER_BANNER, UNDER_HEADER, Frame, side
from bot.games.pictures.lettering import Font
from bot.games.pictures.palette import SEAT_COLOURS, Colour
from engine.cards import SEATS, Seat, other

_BAR_START = 156
_BAR_LENGTH = 106
_FULL_BAR = 64  # cards, unless a deck has more
_BANNER = Box(0, 0, WIDTH, UNDER_BANNER - 4)


def draw_header(frame: Frame, cards: tuple[int, int], before: tuple[int, int] | None = None) -> None:
    """Draw the players and their decks. A bar shows in white what its deck has just gained, and in red what it lost."""
    before = before or cards
    scale = _BAR_LENGTH / max(_FULL_BAR, *cards, *before)
    for seat in SEATS:
        colours = SEAT_COLOURS[seat]
        frame.player(seat, side(seat, 36), 34, 58)
        frame.write(frame.name(seat), side(seat, 78), 20, 19, Colour.PAPER, widest=184, align=OUTWARD[seat])
        frame.symbol(shapes.deck, side(seat, 87), 50, 20, colours.bright)
        frame.number(cards[seat], side(seat, 101), 50, 21, colours.bright, OUTWARD[seat])
        fewer, more = sorted((cards[seat], before[seat]))
        change = Colour.PAPER if cards[seat] > before[seat] else Colour.RED
        for length, colour in (_BAR_LENGTH, Colour.PANEL), (more * scale, change), (fewer * scale, colours.bright):
            left = min(side(seat, _BAR_START), side(seat, _BAR_START + round(length)))
            frame.fill(Box(left, 44, round(length), 13), colour)
        frame.fill(Box(seat * MIDDLE, UNDER_HEADER - 3, MIDDLE, 3), colours.deep)


def draw_banner(frame: Frame, winner: Seat | None, cards: tuple[int, int], reason: str) -> None:
    """Draw the winner's name and face, or that the game is a draw, with the reason and both decks."""
    if winner is None:
        frame.rays(_BANNER, (MIDDLE, 60), Colour.PANEL, Colour.LINE)
        frame.write(frame.words.say("DRAW"), MIDDLE, 50, 46, Colour.GOLD, widest=260, font=Font.SLANTED, outlined=True)
        frame.write(reason, MIDDLE, 103, 16, Colour.PAPER, widest=270, outlined=True)
    else:
        _draw_winner(frame, winner, cards[winner], reason)
    for seat in SEATS if winner is None else [other(winner)]:
        x = side(seat, 63)
        frame.panel(Box.around(x, 64, 110, 114), Colour.INK, 10)
        frame.player(seat, x, 40, 50)
        frame.write(frame.name(seat), x, 81, 15, Colour.QUIET, widest=102)
        _draw_count(frame, seat, cards[seat], x, 105)
    frame.fill(Box(0, _BANNER.height, WIDTH, UNDER_BANNER - _BANNER.height), Colour.GOLD)


def _draw_winner(frame: Frame, winner: Seat, cards: int, reason: str) -> None:
    colours = SEAT_COLOURS[winner]
    align = OUTWARD[winner]
    face_x = side(winner, 60)
    text_x = side(winner, 116)
    frame.rays(_BANNER, (face_x, 78), colours.deep, colours.lit)
    frame.player(winner, face_x, 78, 90)
    frame.symbol(shapes.crown, face_x, 26, 50, Colour.GOLD, outlined=True)
    frame.write(frame.name(winner), text_x, 27, 27, Colour.PAPER, widest=290, align=align, outlined=True)
    wins = frame.words.say("WINS")
    frame.write(wins, text_x, 71, 36, Colour.GOLD, widest=180, font=Font.SLANTED, align=align, outlined=True)
    frame.write(reason, text_x, 110, 16, Colour.PAPER, widest=290, align=align, outlined=True)
    frame.panel(Box.around(side(winner, 362), 71, 92, 36), Colour.INK, 18)
    _draw_count(frame, winner, cards, side(winner, 362), 71)


def _draw_count(frame: Frame, seat: Seat, cards: int, x: int, y: int) -> None:
    frame.symbol(shapes.deck, x - 23, y, 20, SEAT_COLOURS[seat].bright)
    frame.number(cards, x + 13, y, 21, SEAT_COLOURS[seat].bright)
