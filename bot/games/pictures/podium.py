"""The first three places, with their people."""

import random
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from bot.core.people import Person
from bot.core.post import Picture
from bot.core.wording import LazyText, Wording
from bot.games.pictures import alt_text, shapes
from bot.games.pictures.canvas import HEIGHT, MIDDLE, WIDTH, Box, Canvas, Tile
from bot.games.pictures.frame import Frame, picture
from bot.games.pictures.palette import Colour

MOST_ON_A_STEP = 3  # who are drawn; any more are counted

_STEP_WIDTH = 170
_STEPS = {1: (176, Colour.GOLD), 2: (124, Colour.GREY), 3: (96, Colour.ORANGE)}  # height and colour, by place
_NAME_HEIGHT = 26
_CONFETTI = 44


class Step(NamedTuple):
    """One step of a podium."""

    place: int
    people: Sequence[Person]  # who share it
    score: LazyText


def podium_picture(words: Wording, steps: Sequence[Step]) -> Picture:
    """Return a podium of up to three steps, which are given best first."""
    parts = [words.say("The podium")]
    for place, people, score in steps:
        drawn = people[:MOST_ON_A_STEP]
        names = words.listing(map(words.plain_name, drawn), unnamed=len(people) - len(drawn))
        parts.append(words.say("Place {place}: {points}", place=place, points=f"{names}, {score(words)}"))
    describe = partial(alt_text.sentences, parts)
    return picture("podium.png", words, people_on(steps), partial(_draw, steps=steps), describe)


def people_on(steps: Sequence[Step]) -> list[Person]:
    """Return those whom the podium draws."""
    return [person for step in steps for person in step.people[:MOST_ON_A_STEP]]


def _draw(frame: Frame, steps: Sequence[Step]) -> None:
    """Draw a podium, with the best step in the middle, the second on the left and the third on the right."""
    frame.put(_backdrop(), MIDDLE, HEIGHT // 2)
    first = 0
    for step, column in zip(steps, (0, -1, 1), strict=False):
        drawn = range(first, first + min(len(step.people), MOST_ON_A_STEP))
        _draw_step(frame, step, drawn, MIDDLE + column * (_STEP_WIDTH + 4))
        first = drawn.stop


@cache
def _backdrop() -> Tile:
    """Return the rays and confetti behind a podium. The seed is fixed, so they are always the same."""
    canvas = Canvas()
    canvas.rays(Box(0, 0, WIDTH, HEIGHT), (MIDDLE, 130), Colour.DIM_BLUE, Colour.LIT_BLUE)
    chance = random.Random(0)
    for _ in range(_CONFETTI):
        width = chance.choice([5, 10])
        piece = Box(chance.randrange(WIDTH - 10), chance.randrange(150), width, 15 - width)
        canvas.fill(piece, chance.choice([Colour.GOLD, Colour.PAPER, Colour.CROSS, Colour.BLUE, Colour.ORANGE]))
    return Tile(canvas.image)


def _draw_step(frame: Frame, step: Step, drawn: range, x: int) -> None:
    """Draw one step centred on `x`, with names and faces above it. `drawn` is their places in the frame's people."""
    height, colour = _STEPS[min(step.place, len(_STEPS))]
    top = HEIGHT - height
    frame.fill(Box(x - _STEP_WIDTH // 2 + 3, top, _STEP_WIDTH - 6, height), Colour.INK)
    frame.panel(Box.around(x, top, _STEP_WIDTH, 14), colour, 5)
    frame.number(step.place, x, top + (height - 28) // 2, height // 3, colour)
    frame.write(step.score(frame.words), x, HEIGHT - 20, 18, Colour.PAPER, widest=_STEP_WIDTH - 16)

    names = [frame.name(who) for who in drawn]
    if others := len(step.people) - len(drawn):
        names[-1] += f" +{others}"
    names_top = top - 12 - len(names) * _NAME_HEIGHT
    for line, name in enumerate(names):
        y = names_top + line * _NAME_HEIGHT + _NAME_HEIGHT // 2
        frame.write(name, x, y, 19, Colour.PAPER, widest=_STEP_WIDTH - 10, outlined=True)
    largest = 104 if step.place == 1 else 84
    size = min(largest, _STEP_WIDTH // len(drawn) - 4)
    face_y = names_top - 8 - size // 2
    for place, who in enumerate(drawn):
        frame.face(who, x + (2 * place + 1 - len(drawn)) * (size + 4) // 2, face_y, size, colour)
    if step.place == 1:
        frame.symbol(shapes.crown, x, face_y - size // 2 - 20, 64, Colour.GOLD, outlined=True)
