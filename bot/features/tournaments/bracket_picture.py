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
from engine.cards import SEATS, Seat

_MIDDLE_Y = FOOT // 2
_MOST_STAGES = 4
_NAME_IN_ALT_TEXT = 14
# By the number of stages: the width of an entrant's name plate, and the size of a face.
_SIZES = {2: (168, 50), 3: (156, 40), 4: (136, 30)}
_FINAL_X = 222  # where a finalist's face ends
_LINE_WIDTH = 3


class Bout(NamedTuple):
    """One pairing. Somebody who is not known yet is None, and so is a bye."""

    players: tuple[Person | None, Person | None]
    winner: Person | None


Stage: TypeAlias = Sequence[Bout]


class _Spot(NamedTuple):
    """Where a face goes."""

    half: Seat  # 0 is the left of the picture, and 1 the right
    x: int
    y: int


def bracket_picture(words: Wording, stages: Sequence[Stage], champion: Person | None) -> Picture | None:
    """Return a picture of the last four of two or more stages, or None until somebody has reached them."""
    stages = stages[-_MOST_STAGES:]
    people = _known_players(stages[0])
    if not people:
        return None
    draw = partial(_draw, stages=stages, people=people, champion=champion)
    return picture("bracket.png", words, people, draw, partial(_describe, words, stages, champion))


def _known_players(stage: Stage) -> list[Person]:
    """Return those who have reached this stage, from top to bottom."""
    return [player for bout in stage for player in bout.players if player]


def _describe(words: Wording, stages: Sequence[Stage], champion: Person | None) -> str:
    """Return the picture's alt text: who has reached each stage, and who has won."""
    sentences = [words.say("The bracket")]
    for stage in stages:
        names = [words.plain_name(player, _NAME_IN_ALT_TEXT) for player in _known_players(stage)]
        if names:
            sentences.append(f"{_stage_name(words, stage)}: {', '.join(names)}")
    if champion:
        sentences.append(words.say("{player} wins the tournament", player=words.plain_name(champion)))
    return alt_text.sentences(sentences)


def _stage_name(words: Wording, stage: Stage) -> str:
    """Return "Final" for a stage of one pairing, and otherwise a name such as "Last 8"."""
    if len(stage) == 1:
        return words.say("Final")
    return words.say("Last {number}", number=2 * len(stage))


def _draw(frame: Frame, stages: Sequence[Stage], people: list[Person], champion: Person | None) -> None:
    """Draw the bracket: the background, the lines, each stage's faces, and the champion in the middle.

    The frame knows each person by their index in `people`.
    """
    frame.rays(Box(0, 0, WIDTH, FOOT), (MIDDLE, _MIDDLE_Y), Colour.DIM_BLUE, Colour.PANEL)
    spots = [_spots(stages, depth) for depth in range(len(stages))]
    spots.append([_Spot(0, MIDDLE, _MIDDLE_Y)])  # the champion's, which the final leads to
    for depth, stage in enumerate(stages):
        _draw_lines(frame, stage, spots[depth], spots[depth + 1])
    for depth in range(len(stages)):
        _draw_players(frame, stages, depth, spots[depth], people)
    champion_index = people.index(champion) if champion in people else None
    _draw_champion(frame, stages, champion_index)


def _places(stage: Stage) -> list[tuple[Person | None, Bout]]:
    """Return each place of a stage from top to bottom, as its player and the bout that they are in."""
    return [(player, bout) for bout in stage for player in bout.players]


def _spots(stages: Sequence[Stage], depth: int) -> list[_Spot]:
    """Return where to draw each place of the stage at this depth, where 0 is the first stage.

    The first half of its places go down the left, and the rest down the right. Each stage is nearer the middle.
    """
    plate_width, face_size = _SIZES[len(stages)]
    first_stage_x = plate_width - face_size // 2
    from_edge = first_stage_x + (_FINAL_X - plate_width) * depth // (len(stages) - 1)
    rows = len(stages[depth])  # each bout has two places, and there are two halves
    spots = []
    for half in SEATS:
        for row in range(rows):
            y = FOOT * (2 * row + 1) // (2 * rows)  # the middle of its row
            spots.append(_Spot(half, side(half, from_edge), y))
    return spots


def _draw_lines(frame: Frame, stage: Stage, spots: list[_Spot], next_spots: list[_Spot]) -> None:
    """Draw a line from each place of a stage to the place that it leads to in the next. A winner's is gold."""
    for place, (player, bout) in enumerate(_places(stage)):
        start = spots[place]
        end = next_spots[place // 2]
        has_won = player is not None and player == bout.winner
        colour = Colour.GOLD if has_won else Colour.LINE
        across = Box(min(start.x, end.x) - 1, start.y - 1, abs(end.x - start.x) + _LINE_WIDTH, _LINE_WIDTH)
        upright = Box(end.x - 1, min(start.y, end.y), _LINE_WIDTH, abs(end.y - start.y))
        frame.fill(across, colour)
        frame.fill(upright, colour)


def _draw_players(frame: Frame, stages: Sequence[Stage], depth: int, spots: list[_Spot], people: list[Person]) -> None:
    """Draw the faces of one stage, with a cross on each who is out. The first stage has name plates too."""
    plate_width, size = _SIZES[len(stages)]
    for place, (player, bout) in enumerate(_places(stages[depth])):
        half, x, y = spots[place]
        is_out = bout.winner not in (None, player)
        if depth == 0:
            plate = Box.around(side(half, plate_width // 2 + 3), y, plate_width - 2, size + 6)
            frame.panel(plate, Colour.INK, size // 2)
        if player is None:
            sign = "–" if is_out else "?"  # a bye, or somebody who is not known yet
            _draw_empty_place(frame, x, y, size, sign)
            continue

        index = people.index(player)
        ring = Colour.LINE if is_out else Colour.GOLD
        frame.face(index, x, y, size, ring)
        if is_out:
            frame.symbol(shapes.cross, x + size // 3, y + size // 3, size * 2 // 5, Colour.CROSS, outlined=True)
        if depth == 0:
            ink = Colour.QUIET if is_out else Colour.PAPER
            widest = plate_width - size - 18
            frame.write(frame.name(index), side(half, 13), y, 11 + size // 7, ink, widest=widest, align=OUTWARD[half])


def _draw_champion(frame: Frame, stages: Sequence[Stage], index: int | None) -> None:
    """Draw the champion under a crown, with a caption. With no `index`, draw an empty place and name the stage."""
    words = frame.words
    if index is None:
        _draw_empty_place(frame, MIDDLE, _MIDDLE_Y, 60, "?")
        frame.symbol(shapes.crown, MIDDLE, _MIDDLE_Y - 50, 48, Colour.QUIET)
        bands.draw_remark(frame, _stage_name(words, _stage_under_way(stages)))
    else:
        frame.face(index, MIDDLE, _MIDDLE_Y, 80, Colour.GOLD)
        frame.symbol(shapes.crown, MIDDLE, _MIDDLE_Y - 58, 56, Colour.GOLD, outlined=True)
        bands.draw_remark(frame, words.say("{player} wins the tournament", player=frame.name(index)))


def _stage_under_way(stages: Sequence[Stage]) -> Stage:
    """Return the first stage that has a bout with no winner, or else the final."""
    for stage in stages:
        if any(bout.winner is None for bout in stage):
            return stage
    return stages[-1]


def _draw_empty_place(frame: Frame, x: int, y: int, size: int, sign: str) -> None:
    """Draw a plain disc with a sign on it, where a face would be."""
    frame.symbol(shapes.circle, x, y, size, Colour.LINE)
    frame.write(sign, x, y, size * 2 // 5, Colour.QUIET)
