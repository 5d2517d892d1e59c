"""What a frame costs to draw and encode, beside the picture of a war in release 2.0."""

import asyncio
import sys
import time
from collections import defaultdict
from statistics import mean

from bot.core.people import Avatar, Person
from bot.core.portraits import Portrait
from bot.core.wording import Wording
from bot.features.tournaments.bracket_picture import bracket_picture
from bot.games import pictures
from bot.games.model.play import Clash, Position
from engine import Game, deal, tactics
from scripts.gallery import bracket
from tests.support.avatars import photograph
from tests.support.releases import VERSION_2, unpacked

WORDS = Wording("en-US")
WARM_UP = 50
GAMES = 300
# For each deal that it reads, it prints the seconds of each of its wars.
_RELEASE = """
import sys, time
from bot.core.wording import Wording
from bot.games import pictures
from engine import Game, deal
pictures.prepare()
for salt in sys.stdin:
    for _, played in Game.start(deal("frames", salt.strip())).play_out():
        picture = pictures.round_picture(Wording("en-US"), played)
        began = time.thread_time()
        picture.draw()
        if played.wars:
            print(time.thread_time() - began, end=" ")
    print(flush=True)
"""


async def frames(stack, new_database, report):
    """Report the CPU and size of each kind of frame, over the CPU of release 2.0's picture of a war.

    Each game has new names and photographs, so what is made once for a player is paid for too.
    """
    folder = stack.enter_context(unpacked(VERSION_2))
    pipe = asyncio.subprocess.PIPE
    release = await asyncio.create_subprocess_exec(sys.executable, "-c", _RELEASE, cwd=folder, stdin=pipe, stdout=pipe)
    pictures.prepare()
    release_seconds = []
    seconds = defaultdict(list)
    sizes = defaultdict(list)

    def draw(kind, picture, portraits):
        began = time.thread_time()
        png = picture.draw(portraits.get)
        seconds[kind].append(time.thread_time() - began)
        sizes[kind].append(len(png))

    for number in range(WARM_UP + GAMES):
        if number == WARM_UP:
            for figures in (release_seconds, seconds, sizes):
                figures.clear()
        release.stdin.write(b"%d\n" % number)
        release_seconds += map(float, (await release.stdout.readline()).split())
        players, portraits = _people([2 * number, 2 * number + 1])
        for kind, picture in _frames_of_a_game(players, Game.start(deal("frames", str(number)))):
            draw(kind, picture, portraits)
        if number % 20 == 0:
            people, portraits = _people(range(1000 + 16 * number, 1016 + 16 * number))
            for kind, picture in _frames_of_a_tournament(people):
                draw(kind, picture, portraits)
    await release.communicate(b"")
    report("CPU of the picture of a war in 2.0, ms", mean(release_seconds) * 1000)
    for kind, times in seconds.items():
        report(f"  {kind}, over that", mean(times) / mean(release_seconds), 1.7, f"{mean(sizes[kind]) / 1000:.0f} kB")


def _people(numbers):
    """Return a person for each number, and their portraits by avatar."""
    people = tuple(Person(number + 1, f"Player {number}", "", Avatar(number + 1, "a")) for number in numbers)
    return people, {person.avatar: Portrait(photograph(person.id)) for person in people}


def _frames_of_a_tournament(people):
    """Yield the kind and the picture of a bracket after each of its games, and then of a podium."""
    for games_played in range(len(people)):
        yield "a bracket of 16", bracket_picture(WORDS, bracket(people, games_played), None)
    steps = [pictures.Step(place, [person], lambda _: "9 points") for place, person in enumerate(people[:3], 1)]
    yield "a podium", pictures.podium_picture(WORDS, steps)


def _frames_of_a_game(players, game):
    """Play the game out, and yield the kind and the picture of every frame that either mode would show."""
    yield "the deal", pictures.flip_picture(WORDS, players, game.cards)
    while not game.outcome:
        hands = tactics.hand(game, 0), tactics.hand(game, 1)
        yield "a choice in Tactics", pictures.choice_picture(WORDS, players, Position(hands, game.cards))
        yield "a first flip", pictures.flip_picture(WORDS, players, game.cards, (game.opening(0), ()), [1])
        game, played = game.play()
        if played.wars:
            yield "the suspense", pictures.suspense_picture(WORDS, players, Clash.of(played))
        if not game.outcome:
            kind = "a war" if played.wars else "a plain round"
            yield kind, pictures.round_picture(WORDS, players, played)
    yield "a last board", pictures.last_picture(WORDS, players, game.outcome, game.cards, played)
