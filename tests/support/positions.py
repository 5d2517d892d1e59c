"""Matches in every kind of round, wait and ending, for tests that only look at them."""

from dataclasses import replace

from bot.core.people import NO_SERVER
from bot.core.places import Place, place_of
from bot.core.settings import Settings
from bot.games.model.achievements import ACHIEVEMENTS
from bot.games.model.challenge import Challenge
from bot.games.model.match import Match, Player
from bot.games.model.modes import CLASSIC, TACTICS
from bot.games.model.origin import Fixture, Friendly, Practice, Unranked
from bot.games.model.play import Move, Play
from bot.games.model.result import Cause, Change, Credit, GameResult
from bot.games.model.terms import GameClock, Terms
from engine import Card, Game, Level
from engine.cards import PACK
from tests.support.decks import decks_of

NOW = 1_800_000_000
A_FIXTURE = Fixture(tournament_id=1, pairing=1, attempt=1)
_PARTS = {"terms": Terms, "clock": GameClock, "play": Play, "result": GameResult}
_FACE_UP = {"0": ("AS QH 9D", "10C 4S 8H"), "1": ("3D JC 6H", "KD 10S 7C"), "=": ("KH 2C 10D", "QS 8D 5C")}
_OPENINGS = {1: ("10S 9H 3C", "AD 10D 5H"), 2: ("10S 9H 3C", "9D 10D 5H"), 3: ("10S 9H 3C", "3H 10D 9C")}


def wars(count, battles, left=(0, 0)):
    """Return decks for `count` wars, with `left` cards more.

    Each character of `battles` says how a battle goes: the winner's seat, or = for a tie.
    """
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


def dealt(players, decks, round_limit=None, mode=CLASSIC):
    play = Play("f" * 64, "1", decks, Game.start(decks, round_limit), None, NOW)
    place = Place(1, 1, "en-US", Settings())
    seats = tuple(Player(each, moved=True) for each in players)
    return Match(1, place, Terms(mode, round_limit), Friendly(), seats, play, GameClock(60, NOW))


def challenge(players, mode=CLASSIC, **changes):
    place = Place(1, 1, "en-US", Settings())
    clock = GameClock(60, NOW)
    return but(Challenge(1, place, Terms(mode), Friendly(), *players, "f" * 64, clock), **changes)


def but(game, /, **changes):
    """Return a copy of the game with fields changed, in whichever of its parts each is. A seat's field takes a pair."""
    for name, value in changes.items():
        if name in ("private", "outside"):
            place = game.place
            guild_id = NO_SERVER if name == "outside" else place.guild_id
            game = replace(
                game,
                place=place_of(
                    guild_id, 1, "en-US", place.settings, private=value if name == "private" else place.is_private
                ),
            )
        elif name == "unranked" and value is Unranked.PRACTICE:
            game = replace(game, origin=Practice())
        elif name in ("unranked", "pings"):
            game = replace(game, origin=replace(game.origin, **{name: value}))
        elif name == "flipped":
            game = replace(game, play=game.play._replace(waiting=Move(value)))
        elif name in Player._fields:
            game = game.with_player(0, **{name: value[0]}).with_player(1, **{name: value[1]})
        elif part := next((each for each in _PARTS if name in _PARTS[each]._fields), None):
            game = replace(game, **{part: getattr(game, part)._replace(**{name: value})})
        else:
            game = replace(game, **{name: value})
    return game


def in_tactics(players, decks, round_limit=40):
    return dealt(players, decks, round_limit, TACTICS)


def _with_reserve_on_top(deck):
    if len(deck) > 6:
        return (deck[6], *deck[:6], *deck[7:])
    if len(deck) > 3:
        return (deck[-1], *deck[:-1])
    return deck


def after_one_choice(players, decks, round_limit=40):
    """Return a Tactics match after the round that these decks give in Classic.

    Each seat keeps back the card that Classic would lay seventh.
    """
    match = in_tactics(players, tuple(map(_with_reserve_on_top, decks)), round_limit)
    first, second = (Move(seat, 0 if match.must_choose(seat) else None) for seat in (0, 1))
    return but(match, waiting=first).settled(NOW, second)


def tactics_deals(players):
    deal = in_tactics(players, longer(PLAIN), 500)
    yield "deal", deal
    yield "deal past the daily limit", but(deal, unranked=Unranked.DAILY_LIMIT)
    for level in Level:
        yield f"deal against the {level}", but(deal, unranked=Unranked.PRACTICE, auto=(False, True), level=level)


def tactics_rounds(players):
    """Yield a name and a Tactics match for each kind of round, followed by the widest hands that there are."""
    tens = tuple(map(Card.parse, ["10S", "10H", "10D", "10C"]))
    for name, decks in ROUNDS.items():
        match = after_one_choice(players, longer(decks))
        game = match.game._replace(decks=tuple(tens + deck[4:] for deck in match.game.decks))
        yield name, but(match, game=game)
    yield "a deck of three", after_one_choice(players, longer(PLAIN, (3, 3)))


def rounds_in_play(players):
    yield "deal", dealt(players, longer(PLAIN), 500)
    yield "deal past the daily limit", but(dealt(players, longer(PLAIN)), unranked=Unranked.DAILY_LIMIT)
    for name, decks in ROUNDS.items():
        yield name, dealt(players, longer(decks)).settled(NOW)


def waits(match):
    yield "both to flip", match
    yield "no first move", but(match, moved=(False, False))
    yield "tournament", but(match, origin=A_FIXTURE, moved=(False, False))
    yield "practice", but(match, unranked=Unranked.PRACTICE, auto=(False, True))
    yield "private", but(match, unranked=Unranked.PRACTICE, auto=(False, True), private=True)
    yield "flipped", but(match, flipped=0)
    yield "flipped, then Auto", but(match, flipped=0, auto=(True, False))
    yield "one on Auto", but(match, auto=(False, True))
    yield "one timed out", but(match, auto=(False, True), timed_out=(False, True))
    yield "both on Auto", but(match, auto=(True, True))
    yield "on Auto and timed out", but(match, auto=(True, True), timed_out=(False, True))
    yield "both timed out", but(match, auto=(True, True), timed_out=(True, True))


def endings(players, mode=CLASSIC):
    start = in_tactics if mode is TACTICS else dealt

    def after_one_round(decks, round_limit=None):
        if mode is TACTICS:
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
    yield "drawn in a tournament", but(after_one_round(wars(1, "", (2, 2))), origin=A_FIXTURE)
    yield "played out", start(players, decks_of("a whole game, 1")).played_out(NOW)
    yield "resigned at once", start(players, longer(PLAIN)).resigned_by(0, NOW)
    yield "resigned", after_one_round(longer(PLAIN)).resigned_by(0, NOW)
    for credit in Credit:
        yield (
            f"two cards, {credit}",
            but(after_one_round(wars(3, "==0=1==0", (9, 2))), credit=credit, abandoned=True),
        )
        yield f"resigned, {credit}", but(after_one_round(longer(PLAIN)).resigned_by(0, NOW), credit=credit)
    yield "private", but(after_one_round(wars(3, "==0=1==0", (9, 2))), unranked=Unranked.PRACTICE, private=True)
    yield "time ran out", but(after_one_round(wars(3, "==0=1==0", (9, 2))), timed_out=(False, True))
    unplayed = but(start(players, longer(PLAIN)), moved=(True, False))
    for credit in (Credit.LOSS_ONLY, Credit.UNPLAYED):
        yield f"no first move, {credit}", unplayed.forfeited_by(1, Cause.NO_SHOW, credit, NOW)
    yield "called off, unseen", unplayed.called_off(Cause.UNSEEN, NOW)
    yield "called off, no first move", but(unplayed, mode=TACTICS).called_off(Cause.NO_SHOW, NOW)
    yield "called off, both away", after_one_round(longer(PLAIN)).called_off(Cause.DESERTED, NOW)
    played_by_clock = replace(A_FIXTURE, unranked=Unranked.PLAYED_BY_CLOCK)
    yield "played by the clock", but(after_one_round(PLAIN), origin=played_by_clock, timed_out=(True, True))
    yield "called off", after_one_round(longer(PLAIN)).called_off(None, NOW)


def with_rating_changes(match):
    return but(match, rating_changes=(Change(2888, 3000), Change(2000, 1888)))


def with_three_achievements(match):
    return but(match, earned=(("first_win", "clean_sweep"), ("two_fronts",)))


def with_every_achievement(match):
    every = tuple(each.key for each in ACHIEVEMENTS)
    return but(match, earned=(every, every))
