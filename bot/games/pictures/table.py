"""A game's frames: before a round, while a war is face down, after a round, and at the end."""

from collections.abc import Collection
from functools import partial

from bot.core.people import Players
from bot.core.post import Picture
from bot.core.wording import Wording
from bot.games.model.play import NOTHING_KEPT, Clash, Kept
from bot.games.pictures import alt_text, bands, cards, shapes
from bot.games.pictures.bands import draw_banner, draw_header
from bot.games.pictures.canvas import MIDDLE, Box
from bot.games.pictures.frame import FOOT, UNDER_BANNER, UNDER_HEADER, Frame, picture, side
from bot.games.pictures.lettering import Font
from bot.games.pictures.palette import SEAT_COLOURS, Colour
from bot.games.pictures.wars import draw_suspense, draw_wars
from engine.cards import SEATS, Decks, Seat, other
from engine.game import Outcome
from engine.round import Result, Round

FILE_NAME = "table.png"

_FAN_X = MIDDLE // 2
# The heights of the fans and of their totals, by where the table begins.
_ROWS = {UNDER_HEADER: (168, 296), UNDER_BANNER: (201, 313)}
_SIGNS = {0: ">", 1: "<", None: "="}  # by the winner


def flip_picture(
    words: Wording,
    players: Players,
    decks: tuple[int, int],
    flipped: Decks = ((), ()),
    awaited: Collection[Seat] = SEATS,
) -> Picture:
    """Return the table before a round of Classic is settled. A seat that has not flipped shows its backs."""
    draw = partial(_draw_flip, decks=decks, flipped=flipped, awaited=awaited)
    return picture(FILE_NAME, words, players, draw, partial(alt_text.of_flip, words, players, decks, flipped))


def suspense_picture(words: Wording, players: Players, clash: Clash) -> Picture:
    """Return the table once a match has been flipped, with the cards of its wars still face down."""
    draw = partial(_draw_suspense, clash=clash)
    return picture(FILE_NAME, words, players, draw, partial(alt_text.of_suspense, words, players, clash))


def round_picture(words: Wording, players: Players, played: Round, kept: Kept = NOTHING_KEPT) -> Picture:
    """Return the table after a settled round."""
    draw = partial(_draw_round, played=played, kept=kept)
    return picture(FILE_NAME, words, players, draw, partial(alt_text.of_round, words, players, played, kept))


def last_picture(
    words: Wording,
    players: Players,
    outcome: Outcome,
    decks: tuple[int, int],
    last: Round | None,
    kept: Kept = NOTHING_KEPT,
) -> Picture:
    """Return a game's last picture: its winner above the round that ended it. After a resignation `last` is None."""
    draw = partial(_draw_last, outcome=outcome, decks=decks, last=last, kept=kept)
    describe = partial(alt_text.of_ending, words, players, outcome, decks, last, kept)
    return picture(FILE_NAME, words, players, draw, describe)


def early_resignation_picture(words: Wording, players: Players, resigned: Seat, decks: tuple[int, int]) -> Picture:
    """Return the picture of a resignation that gives nobody a win."""
    draw = partial(_draw_early_resignation, resigned=resigned, decks=decks)
    who_resigned = words.say("{player} resigned", player=words.plain_name(players[resigned]))
    describe = partial(alt_text.sentences, [who_resigned, alt_text.of_decks(words, players, decks)])
    return picture(FILE_NAME, words, players, draw, describe)


def _draw_flip(frame: Frame, decks: tuple[int, int], flipped: Decks, awaited: Collection[Seat]) -> None:
    """Draw both openings, each face up with its total or else face down, and who is still to flip."""
    fan_y, total_y = _ROWS[UNDER_HEADER]
    draw_header(frame, decks)
    frame.halves(UNDER_HEADER)
    for seat in SEATS:
        x = side(seat, _FAN_X)
        cards.draw_fan(frame, seat, flipped[seat], x, fan_y)
        if flipped[seat]:
            frame.number(sum(card.rank for card in flipped[seat]), x, total_y, 48, Colour.PAPER)
        else:
            frame.write("?", x, total_y, 48, Colour.PAPER)
    frame.write(frame.words.say("VS"), MIDDLE, total_y, 26, Colour.QUIET, widest=90, font=Font.SLANTED, outlined=True)
    bands.draw_awaited(frame, [seat for seat in SEATS if flipped[seat]], awaited)


def _draw_suspense(frame: Frame, clash: Clash) -> None:
    draw_header(frame, clash.decks)
    draw_suspense(frame, clash)
    bands.draw_unknown_sum(frame, clash.at_stake)


def _draw_round(frame: Frame, played: Round, kept: Kept) -> None:
    draw_header(frame, played.cards, played.cards_before)
    _draw_table(frame, played, kept, UNDER_HEADER)


def _draw_last(frame: Frame, outcome: Outcome, decks: tuple[int, int], last: Round | None, kept: Kept) -> None:
    """Draw the banner of a finished game, and under it the round that ended the game, or else a white flag."""
    names = frame.name(0), frame.name(1)
    draw_banner(frame, outcome.winner, decks, alt_text.reason(frame.words, names, outcome, last))
    if last:
        _draw_table(frame, last, kept, UNDER_BANNER)
        return
    if outcome.winner is None:
        frame.halves(UNDER_BANNER)
    else:
        _draw_flag(frame, other(outcome.winner), UNDER_BANNER)
    bands.draw_remark(frame, frame.words.say("The game ended early"))


def _draw_early_resignation(frame: Frame, resigned: Seat, decks: tuple[int, int]) -> None:
    draw_header(frame, decks)
    _draw_flag(frame, resigned, UNDER_HEADER)
    bands.draw_remark(frame, frame.words.say("{player} resigned", player=frame.name(resigned)))


def _draw_flag(frame: Frame, resigned: Seat, top: int) -> None:
    """Draw a white flag on the half of the seat that resigned, and cards face down on the other."""
    y = (top + FOOT) // 2
    frame.halves(top)
    frame.symbol(shapes.flag, side(resigned, _FAN_X), y, 150, Colour.PAPER)
    cards.draw_fan(frame, other(resigned), (), side(other(resigned), _FAN_X), y)


def _draw_table(frame: Frame, played: Round, kept: Kept, top: int) -> None:
    """Draw a settled round from `top` down: its cards, and the strip that says what came of them."""
    if played.wars:
        draw_wars(frame, played, kept, top)
    else:
        _draw_plain_round(frame, played, kept, top)
    if played.result is Result.UNFINISHED:
        bands.draw_shortage(frame, played)
    else:
        bands.draw_sum(frame, played)


def _draw_plain_round(frame: Frame, played: Round, kept: Kept, top: int) -> None:
    """Draw a round with no war: both openings and their totals, a crown on the higher, and any kept cards."""
    fan_y, total_y = _ROWS[top]
    frame.halves(top, lit=played.winner)
    for seat in SEATS:
        x = side(seat, _FAN_X)
        has_won = seat == played.winner
        cards.draw_fan(frame, seat, tuple(laid.card for laid in played.opening[seat]), x, fan_y)
        if has_won:
            frame.panel(Box.around(x, total_y, 108, 64), SEAT_COLOURS[seat].bright, 16, outlined=True)
            frame.symbol(shapes.crown, x, total_y - 47, 46, Colour.GOLD, outlined=True)
        ink = Colour.INK if has_won else Colour.QUIET
        frame.number(played.totals[seat], x, total_y, 44, ink)
        if card := kept[seat]:
            frame.put(cards.face(card, (42, 58), Colour.GREY), side(seat, 38), total_y - 10)
            cards.draw_tag(frame, frame.words.say("kept"), side(seat, 38), total_y + 24, 70)
    frame.write(_SIGNS[played.winner], MIDDLE, total_y - 4, 44, Colour.PAPER, outlined=True)
