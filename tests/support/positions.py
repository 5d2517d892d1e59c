"""Matches in every kind of round, wait and ending, for tests that only look at them."""

from bot.models.achievements import ACHIEVEMENTS
from bot.models.credit import Credit
from bot.models.match import Fixture, Match, Play, Status
from bot.models.modes import Mode
from bot.models.rating import Change
from bot.models.settings import Settings
from bot.models.terms import Unranked
from engine import Card, Game, Level
from engine.cards import PACK
from tests.support.decks import decks_of

NOW = 1_800_000_000
_FACE_UP = {"0": ("AS QH 9D", "10C 4S 8H"), "1": ("3D JC 6H", "KD 10S 7C"), "=": ("KH 2C 10D", "QS 8D 5C")}
_OPENINGS = {1: ("10S 9H 3C", "AD 10D 5H"), 2: ("10S 9H 3C", "9D 10D 5H"), 3: ("10S 9H 3C", "3H 10D 9C")}


def wars(count, battles, left=(0, 0)):
    """Decks for so many wars, whose battles go as told (a winner's seat, or = for a tie), and so many cards more."""
    decks = []
    for seat, opening in enumerate(_OPENINGS[count]):
        names = " ".join([opening, *(f"4C 10D JH {_FACE_UP[battle][seat]}" for battle in battles)])
        decks.append((*map(Card.parse, names.split()), *PACK[: left[seat]]))
    return tuple(decks)


def longer(decks, left=(20, 20)):
    return tuple((*deck, *PACK[:more]) for deck, more in zip(decks, left, strict=True))


PLAIN = tuple(deck[:3] for deck in decks_of("the higher total takes six"))
ROUNDS = {
    "plain": PLAIN,
    "stalemate": tuple(deck[:3] for deck in decks_of("equal totals are a stalemate")),
    "war": wars(1, "1"),
    "war with no casualties": decks_of("one war with no casualties"),
    "tied war": wars(1, "=0"),
    "two wars": wars(2, "00"),
    "two wars with ties": wars(2, "=1=1"),
    "split": wars(2, "10"),
    "split with ties": wars(2, "==0=1"),
    "two wars of three": wars(3, "010"),
    "three wars": wars(3, "111"),
    "largest, one war": wars(1, "=======1"),
    "largest, two wars of three": wars(3, "==0=1==0"),
    "largest, three wars": wars(3, "==0=0==0"),
}


def dealt(players, decks, round_limit=None):
    play = Play("1", decks, Game.start(decks, round_limit), None, NOW)
    match = Match(1, 1, 1, *players, round_limit, None, "f" * 64, "en-US", Settings(), 60, NOW)
    return match._replace(status=Status.PLAYING, play_if_dealt=play)


def in_tactics(players, decks, round_limit=40):
    return dealt(players, decks, round_limit)._replace(mode=Mode.TACTICS)


def after_one_choice(players, decks, round_limit=40):
    """The round that these decks give in Classic: each seat keeps back the card that Classic would lay seventh."""
    drawn_up = tuple(
        (*deck[6:7], *deck[:6], *deck[7:]) if len(deck) > 6 else (deck[-1], *deck[:-1]) if len(deck) > 3 else deck
        for deck in decks
    )
    match = in_tactics(players, drawn_up, round_limit)
    return match.settled(NOW, {seat: 0 if match.must_choose(seat) else None for seat in (0, 1)})


def tactics_deals(players):
    deal = in_tactics(players, longer(PLAIN), 500)
    yield "deal", deal
    yield "deal past the daily limit", deal._replace(unranked=Unranked.DAILY_LIMIT)
    for level in Level:
        yield f"deal against the {level}", deal._replace(unranked=Unranked.PRACTICE, auto=(False, True), level=level)


def tactics_rounds(players):
    """Each is followed by the widest hands that there are."""
    tens = tuple(map(Card.parse, ["10S", "10H", "10D", "10C"]))
    for name, decks in ROUNDS.items():
        match = after_one_choice(players, longer(decks))
        game = match.game._replace(decks=tuple(tens + deck[4:] for deck in match.game.decks))
        yield name, match._replace(play_if_dealt=match.play._replace(game=game))
    yield "a deck of three", after_one_choice(players, longer(PLAIN, (3, 3)))


def rounds_in_play(players):
    yield "deal", dealt(players, longer(PLAIN), 500)
    yield "deal past the daily limit", dealt(players, longer(PLAIN))._replace(unranked=Unranked.DAILY_LIMIT)
    for name, decks in ROUNDS.items():
        yield name, dealt(players, longer(decks)).settled(NOW)


def waits(match):
    yield "both to flip", match
    yield "tournament", match._replace(fixture=Fixture(1, 1, 1))
    yield "practice", match._replace(unranked=Unranked.PRACTICE, auto=(False, True))
    yield "private", match._replace(unranked=Unranked.PRACTICE, auto=(False, True), private=True)
    yield "flipped", match._replace(flipped=0)
    yield "flipped, then Auto", match._replace(flipped=0, auto=(True, False))
    yield "one on Auto", match._replace(auto=(False, True))
    yield "one timed out", match._replace(auto=(False, True), timed_out=(False, True))
    yield "both on Auto", match._replace(auto=(True, True))
    yield "on Auto and timed out", match._replace(auto=(True, True), timed_out=(False, True))
    yield "both timed out", match._replace(auto=(True, True), timed_out=(True, True))


def endings(players, mode=Mode.CLASSIC):
    start = in_tactics if mode.has_choices else dealt

    def after_one_round(decks, round_limit=None):
        if mode.has_choices:
            return after_one_choice(players, decks, round_limit)
        return dealt(players, decks, round_limit).settled(NOW)

    yield "knockout", after_one_round(wars(1, "", (20, 4)))
    yield "knockout with no card in hand", after_one_round(wars(3, "0=", (0, 9)))
    yield "knockout, both short", after_one_round(wars(2, "1", (2, 5)))
    yield "drawn in mid-war", after_one_round(wars(1, "", (2, 2)))
    yield "no cards", after_one_round(PLAIN)
    yield "two cards", after_one_round(wars(3, "==0=1==0", (9, 2)))
    yield "limit", after_one_round(longer(ROUNDS["split with ties"]), 1)
    yield "limit, the loser took the table", after_one_round(longer(PLAIN, (5, 30)), 1)
    yield "drawn at the limit", after_one_round(longer(ROUNDS["stalemate"]), 1)
    yield "drawn in a tournament", after_one_round(wars(1, "", (2, 2)))._replace(fixture=Fixture(1, 1, 1))
    yield "played out", start(players, decks_of("a whole game, 1")).played_out(NOW)
    yield "resigned at once", start(players, longer(PLAIN)).left_by(0, NOW)
    yield "resigned", after_one_round(longer(PLAIN)).left_by(0, NOW)
    for credit in Credit:
        yield (
            f"two cards, {credit}",
            after_one_round(wars(3, "==0=1==0", (9, 2)))._replace(credit=credit, abandoned=True),
        )
        yield f"resigned, {credit}", after_one_round(longer(PLAIN)).left_by(0, NOW)._replace(credit=credit)
    yield "private", after_one_round(wars(3, "==0=1==0", (9, 2)))._replace(unranked=Unranked.PRACTICE, private=True)
    yield "called off", after_one_round(longer(PLAIN)).closed(Status.VOID, NOW)


def with_rating_changes(match):
    return match._replace(rating_changes=(Change(2888, 3000), Change(2000, 1888)))


def with_three_achievements(match):
    return match._replace(earned=(("first_win", "clean_sweep"), ("two_fronts",)))


def with_every_achievement(match):
    every = tuple(each.key for each in ACHIEVEMENTS)
    return match._replace(earned=(every, every))
