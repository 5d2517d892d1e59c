"""Tactics games for the tests to look at."""

import json
from functools import cache
from random import Random

from engine import Card, Game, Level
from engine.cards import DOUBLE_PACK, PACK, SEATS
from engine.duel import play_between, player_of
from engine.tactics import has_choice
from tests.support.decks import FIXTURES

_LINES = (FIXTURES / "tactics-cases.jsonl").read_text().splitlines()
TACTICS_CASES = {case["name"]: case for case in map(json.loads, _LINES)}
WORKED_CHOICE = TACTICS_CASES["the worked choice: the nines meet and the ace fights"]


def position(first, second, sizes=(30, 30), limit=40):
    """Return a game with these two hands, on top of hidden cards."""
    hands = (tuple(map(Card.parse, text.split())) for text in (first, second))
    return Game.start(tuple((hand + PACK)[:size] for hand, size in zip(hands, sizes, strict=True)), limit)


@cache
def random_games():
    """Return games between Recruits, from whole deals down to tiny decks, with short limits too."""
    random = Random("tactics")
    recruit = player_of(Level.RECRUIT)
    games = []
    for number in range(48):
        first, second = [(52, 52), (52, 52), (20, 60), (12, 12), (3, 9), (5, 6)][number % 6]
        cards = tuple(random.sample(DOUBLE_PACK, first + second))
        start = Game.start((cards[:first], cards[first:]), random.choice([3, 12, 40, 40]))
        games.append(play_between((recruit, recruit), start, str(number)))
    return games


def positions():
    return [game for replay in random_games() for game in replay.games[:-1]]


def choices():
    return [(game, seat) for game in positions() for seat in SEATS if has_choice(game, seat)]


def swapped(game):
    return game._replace(decks=game.decks[::-1], unseen=game.unseen[::-1])


def disguised(game, random):
    """Return a game that looks the same, but has other hidden cards and the seen ones in another order."""
    decks = []
    for deck, unseen in zip(game.decks, game.unseen, strict=True):
        hidden = deck[4:unseen]
        seen = deck[max(unseen, 4) :]
        decks.append((*deck[:4], *random.choices(PACK, k=len(hidden)), *random.sample(seen, len(seen))))
    return game._replace(decks=tuple(decks))


@cache
def any_positions():
    """Return positions with decks of all sizes, the shortest most often, and last rounds too."""
    random = Random("review")
    games = []
    for _ in range(1500):
        first, second = (random.choice([4, 5, 6, 8, 9, 14, 15, 21, 30, 40, 52]) for _ in range(2))
        cards = tuple(random.sample(DOUBLE_PACK, first + second))
        second_deck = cards[first:] if random.random() < 0.95 else cards[-3:]
        games.append(Game.start((cards[:first], second_deck), random.choice([1, 2, 12, 40])))
    return games
