"""A knockout's bracket. Its two halves close in from either side on the final, so that sixteen fit a phone."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from bot.core.people import Person
from bot.core.post import Picture
from bot.core.wording import Wording
from bot.games.pictures import alt_text, bands, shapes
from bot.games.pictures.canvas import MIDDLE, WIDTH, Box
from bot.games.pictures.frame import FOOT, OUTWARD, Frame, picture, side
from bot.games.pictures.palette import Colour

_Y = FOOT // 2
_MOST_STAGES = 4
_NAME_IN_ALT_TEXT = 14
# By the number of stages: the width of an entrant's plate, and the size of a face.
_SIZES = {2: (168, 50), 3: (156, 40), 4: (136, 30)}
_FINAL_X = 222  # where a finalist's face ends
_LINE = 3


class Bout(NamedTuple):
    """One pairing. Somebody who is not known yet is None, and so is a bye."""

    players: tuple[Person | None, Person | None]
    winner: Person | None


Stage: TypeAlias = Sequence[Bout]


def bracket_picture(words: Wording, stages: Sequence[Stage], champion: Person | None) -> Picture | None:
    """Return the last four of two or more stages, or None until somebody has reached them."""
    stages = stages[-_MOST_STAGES:]
    people = [player for bout in stages[0] for player in bout.players if player]
    if not people:
        return None
    draw = partial(_draw, stages=stages, people=people, champion=champion)
    return picture("bracket.png", words, people, draw, partial(_describe, words, stages, champion))


def _describe(words: Wording, stages: Sequence[Stage], champion: Person | None) -> str:
    told = [words.say("The bracket")]
    for stage in stages:
        names = [words.plain_name(each, _NAME_IN_ALT_TEXT) for bout in stage for each in bout.players if each]
        if names:
            told.append(f"{_stage_name(words, stage)}: {', '.join(names)}")
    if champion:
        told.append(words.say("{player} wins the tournament", player=words.plain_name(champion)))
    return alt_text.sentences(told)


def _stage_name(words: Wording, stage: Stage) -> str:
    return words.say("Final") if len(stage) == 1 else words.say("Last {number}", number=2 * len(stage))


def _draw(frame: Frame, stages: Sequence[Stage], people: list[Person], champion: Person | None) -> None:
    plate, size = _SIZES[len(stages)]
    frame.rays(Box(0, 0, WIDTH, FOOT), (MIDDLE, _Y), Colour.DIM_BLUE, Colour.PANEL)
    slots = [[(player, bout) for bout in stage for player in bout.players] for stage in stages]

    def centre(depth: int, place: int) -> tuple[int, int, int]:
        """Return the half, x and y of a place in a stage."""
        if depth == len(stages):
            return 0, MIDDLE, _Y
        in_a_half = len(slots[depth]) // 2
        half, row = divmod(place, in_a_half)
        x = plate - size // 2 + (_FINAL_X - plate) * depth // (len(stages) - 1)
        return half, side(half, x), FOOT * (2 * row + 1) // (2 * in_a_half)

    for depth, stage in enumerate(slots):
        for place, (player, bout) in enumerate(stage):
            has_won = player is not None and player == bout.winner
            _draw_link(frame, centre(depth, place)[1:], centre(depth + 1, place // 2)[1:], has_won=has_won)
    for depth, stage in enumerate(slots):
        for place, (player, bout) in enumerate(stage):
            half, x, y = centre(depth, place)
            is_out = bout.winner not in (None, player)
            if depth == 0:
                frame.panel(Box.around(side(half, plate // 2 + 3), y, plate - 2, size + 6), Colour.INK, size // 2)
            if player is None:
                _draw_nobody(frame, x, y, size, "–" if is_out else "?")
                continue
            who = people.index(player)
            frame.face(who, x, y, size, Colour.LINE if is_out else Colour.GOLD)
            if is_out:
                frame.symbol(shapes.cross, x + size // 3, y + size // 3, size * 2 // 5, Colour.CROSS, outlined=True)
            if depth == 0:
                ink = Colour.QUIET if is_out else Colour.PAPER
                widest = plate - size - 18
                frame.write(frame.name(who), side(half, 13), y, 11 + size // 7, ink, widest=widest, align=OUTWARD[half])
    _draw_champion(frame, stages, people.index(champion) if champion in people else None)


def _draw_champion(frame: Frame, stages: Sequence[Stage], who: int | None) -> None:
    words = frame.words
    if who is None:
        _draw_nobody(frame, MIDDLE, _Y, 60, "?")
        frame.symbol(shapes.crown, MIDDLE, _Y - 50, 48, Colour.QUIET)
        under_way = next((stage for stage in stages if any(bout.winner is None for bout in stage)), stages[-1])
        bands.draw_remark(frame, _stage_name(words, under_way))
    else:
        frame.face(who, MIDDLE, _Y, 80, Colour.GOLD)
        frame.symbol(shapes.crown, MIDDLE, _Y - 58, 56, Colour.GOLD, outlined=True)
        bands.draw_remark(frame, words.say("{player} wins the tournament", player=frame.name(who)))


def _draw_link(frame: Frame, start: tuple[int, int], end: tuple[int, int], *, has_won: bool) -> None:
    x, y = start
    end_x, end_y = end
    colour = Colour.GOLD if has_won else Colour.LINE
    frame.fill(Box(min(x, end_x) - 1, y - 1, abs(end_x - x) + _LINE, _LINE), colour)
    frame.fill(Box(end_x - 1, min(y, end_y), _LINE, abs(end_y - y)), colour)


def _draw_nobody(frame: Frame, x: int, y: int, size: int, sign: str) -> None:
    frame.symbol(shapes.circle, x, y, size, Colour.LINE)
    frame.write(sign, x, y, size * 2 // 5, Colour.QUIET)
