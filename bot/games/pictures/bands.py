"""The bands around a picture's table: the header or winner's banner above it, and the strip at its foot."""

from collections.abc import Collection

from bot.games.pictures import shapes
from bot.games.pictures.canvas import HEIGHT, MIDDLE, WIDTH, Align, Box
from bot.games.pictures.frame import FOOT, OUTWARD, UNDER_BANNER, UNDER_HEADER, Frame, side
from bot.games.pictures.lettering import Font
from bot.games.pictures.palette import SEAT_COLOURS, Colour
from engine.cards import SEATS, Seat, higher, other
from engine.round import Round

_BAR_START = 156
_BAR_LENGTH = 106
_FULL_BAR = 64  # cards, unless a deck has more
_BANNER = Box(0, 0, WIDTH, UNDER_BANNER - 4)
_Y = (FOOT + HEIGHT) // 2  # the middle of the strip
_PILL = Box.around(451, _Y, 166, 44)
_NAME_ON_A_PILL = 10  # characters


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
        # Each bar is drawn over the last, so the change shows between the ends of the second and the third.
        bars = (_BAR_LENGTH, Colour.PANEL), (more * scale, change), (fewer * scale, colours.bright)
        for length, colour in bars:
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
    not_winners = SEATS if winner is None else [other(winner)]
    for seat in not_winners:
        x = side(seat, 63)
        frame.panel(Box.around(x, 64, 110, 114), Colour.INK, 10)
        frame.player(seat, x, 40, 50)
        frame.write(frame.name(seat), x, 81, 15, Colour.QUIET, widest=102)
        _draw_count(frame, seat, cards[seat], x, 105)
    frame.fill(Box(0, _BANNER.height, WIDTH, UNDER_BANNER - _BANNER.height), Colour.GOLD)


def _draw_winner(frame: Frame, winner: Seat, cards: int, reason: str) -> None:
    """Draw the winner's part of the banner: their crowned face, their name, the reason and their deck."""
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
    """Draw the size of a seat's deck, beside the symbol for a deck."""
    frame.symbol(shapes.deck, x - 23, y, 20, SEAT_COLOURS[seat].bright)
    frame.number(cards, x + 13, y, 21, SEAT_COLOURS[seat].bright)


def draw_sum(frame: Frame, played: Round) -> None:
    """Draw the strip under a settled round: how many cards were on the table, how many fell, and who takes the rest."""
    words = frame.words
    _draw_cards_on_table(frame, 2 * played.depth, words.say("on the table"))
    if played.casualties:
        _draw_fallen(frame, str(len(played.casualties)), Colour.CROSS)
    elif played.wars:
        _draw_lines(frame, words.say("no three of a kind,"), words.say("so none fall"), 188, 146, Colour.QUIET)
    else:
        _draw_lines(frame, words.say("no rank matches,"), words.say("so no war"), 188, 146, Colour.QUIET)
    if played.winner is None:
        for seat in SEATS:
            half = Box(_PILL.left + seat * 84, _PILL.top, 82, _PILL.height)
            _draw_pill(frame, seat, half)
            frame.number(len(played.taken[seat]), half.left + 60, _Y, 22, Colour.INK)
    else:
        _draw_pill(frame, played.winner, _PILL)
        name = frame.name(played.winner, _NAME_ON_A_PILL)
        _draw_lines(frame, name, words.say("takes"), _PILL.left + 45, 74, Colour.INK)
        frame.number(len(played.taken[played.winner]), _PILL.left + 140, _Y, 25, Colour.INK)


def draw_unknown_sum(frame: Frame, at_stake: int) -> None:
    """Draw the strip under a war that is still face down: the cards at stake, and question marks for the rest."""
    _draw_cards_on_table(frame, at_stake, frame.words.say("at stake"))
    _draw_fallen(frame, "?", Colour.QUIET)
    frame.panel(_PILL, Colour.PANEL, _PILL.height // 2)
    frame.write("?", _PILL.x, _Y, 25, Colour.QUIET)


def draw_shortage(frame: Frame, unfinished: Round) -> None:
    """Draw how many cards a war needed of the player who ran short, or of both if they have as many."""
    winner = higher(unfinished.cards)
    x = 6
    short_seats = SEATS if winner is None else [other(winner)]
    for seat in short_seats:
        frame.face(seat, x + 20, _Y, 36)
        x += 42
    counts = (
        (frame.words.say("needs"), unfinished.cards_needed, Colour.PAPER),
        (frame.words.say("has"), min(unfinished.cards), Colour.CROSS),
    )
    for label, count, ink in counts:
        x += 6 + frame.write(label, x + 6, _Y + 4, 18, Colour.QUIET, widest=70, align=Align.LEFT)
        x += 14 + frame.number(count, x + 8, _Y, 27, ink, Align.LEFT)
    verdict = frame.words.say("BOTH SHORT") if winner is None else frame.words.say("KNOCKOUT")
    frame.write(verdict, 530, _Y, 28, Colour.CROSS, widest=520 - x, font=Font.SLANTED, align=Align.RIGHT)


def draw_awaited(frame: Frame, flipped: Collection[Seat], awaited: Collection[Seat]) -> None:
    """Draw, on each player's side, that they have flipped, are to flip, or are on Auto."""
    for seat in SEATS:
        x = side(seat, MIDDLE // 2)
        if seat in flipped:
            frame.symbol(shapes.tick, x, _Y, 30, SEAT_COLOURS[seat].bright)
        elif seat in awaited:
            _draw_pill(frame, seat, _PILL._replace(left=x - _PILL.width // 2))
            frame.write(frame.words.say("to flip"), x + 5, _Y, 18, Colour.INK, widest=82)
            frame.symbol(shapes.hourglass, x + 60, _Y, 22, Colour.INK)
        else:
            frame.write(frame.words.say("on Auto"), x, _Y, 18, Colour.QUIET, widest=200)


def draw_remark(frame: Frame, text: str) -> None:
    """Write one line across the strip."""
    frame.write(text, MIDDLE, _Y, 20, Colour.PAPER, widest=520)


def _draw_cards_on_table(frame: Frame, count: int, label: str) -> None:
    """Draw the strip's first number with its label, and the arrows that lead on to its other two parts."""
    x = 15 + frame.number(count, 10, _Y, 26, Colour.PAPER, Align.LEFT)
    frame.write(label, x, _Y + 5, 15, Colour.GREY, widest=152 - x, align=Align.LEFT)
    for arrow_x in 169, 351:
        frame.symbol(shapes.arrow, arrow_x, _Y, 20, Colour.QUIET)


def _draw_fallen(frame: Frame, count: str, ink: Colour) -> None:
    """Draw the middle of the strip: a skull, how many cards fell, and why."""
    frame.symbol(shapes.skull, 198, _Y, 26, ink)
    font = Font.NUMBERS if count.isdecimal() else Font.WORDS
    x = 220 + frame.write(count, 214, _Y, 26, ink, font=font, align=Align.LEFT)
    _draw_lines(frame, frame.words.say("fall for good"), frame.words.say("as 3 of a kind"), x, 338 - x, Colour.GREY)


def _draw_lines(frame: Frame, upper: str, lower: str, left: int, widest: int, ink: Colour) -> None:
    """Write two small lines in the strip, one above the other."""
    for text, y in (upper, _Y - 10), (lower, _Y + 9):
        frame.write(text, left, y, 14, ink, widest=widest, align=Align.LEFT)


def _draw_pill(frame: Frame, seat: Seat, box: Box) -> None:
    """Draw a pill in a seat's colour, with its player's face at the left end."""
    frame.panel(box, SEAT_COLOURS[seat].bright, box.height // 2)
    frame.face(seat, box.left + 22, _Y, 36)
