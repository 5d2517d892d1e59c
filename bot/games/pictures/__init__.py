"""The game's pictures. Each comes with its alt text, and is drawn only when it is to be sent.

They are drawn at twice the 270 px that a phone shows. Whatever a colour says, a shape or a word says too.
"""

from functools import cache

from bot.core.languages import ENGLISH
from bot.core.people import Person
from bot.core.portraits import no_portraits
from bot.core.wording import Wording
from bot.games.pictures.chart import chart_picture
from bot.games.pictures.choice import choice_picture
from bot.games.pictures.podium import Step, people_on, podium_picture
from bot.games.pictures.table import (
    early_resignation_picture,
    flip_picture,
    last_picture,
    round_picture,
    suspense_picture,
)
from engine.cards import deal
from engine.game import Game

__all__ = [
    "Step",
    "chart_picture",
    "choice_picture",
    "early_resignation_picture",
    "flip_picture",
    "last_picture",
    "people_on",
    "podium_picture",
    "prepare",
    "round_picture",
    "suspense_picture",
]

_REHEARSALS = 8


@cache
def prepare() -> None:
    """Draw a few games, so that no player waits for the common tiles. A rare one is made when first used."""
    players = Person(1, "North"), Person(2, "South")
    for rehearsal in range(_REHEARSALS):
        for _, played in Game.start(deal("rehearsal", str(rehearsal))).play_out():
            round_picture(Wording(ENGLISH), players, played).draw(no_portraits)
