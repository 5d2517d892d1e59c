"""A game's frames in words, for people who cannot see them."""

from collections.abc import Iterable

from bot.core.people import Players
from bot.core.wording import Wording, faces
from bot.games.model.play import Clash, Kept
from engine.cards import SEATS, Decks, other
from engine.game import Ending, Outcome
from engine.round import Hand, Result, Round


def of_flip(words: Wording, players: Players, decks: tuple[int, int], flipped: Decks) -> str:
    shown = [
        words.say("{player} flips {cards}", player=name, cards=faces(cards))
        for name, cards in zip(names_of(words, players), flipped, strict=True)
        if cards
    ]
    return sentences([*(shown or [words.say("Both have three cards face down")]), of_decks(words, players, decks)])


def of_suspense(words: Wording, players: Players, clash: Clash) -> str:
    wars = [words.say("War of {ranks}", ranks=words.ranks(pair[0].card.rank)) for pair in clash.pairs]
    told = _openings(words, players, clash.opening), *wars, words.say("The cards are still face down")
    return sentences([*told, of_decks(words, players, clash.decks)])


def of_round(words: Wording, players: Players, played: Round, kept: Kept) -> str:
    return sentences([*_round(words, players, played, kept), of_decks(words, players, played.cards)])


def of_ending(
    words: Wording, players: Players, outcome: Outcome, decks: tuple[int, int], last: Round | None, kept: Kept
) -> str:
    names = names_of(words, players)
    verdict = words.say("The game is a draw")
    if outcome.winner is not None:
        verdict = words.say("{player} wins the game", player=names[outcome.winner])
    told = _round(words, players, last, kept) if last else []
    return sentences([f"{verdict}: {reason(words, names, outcome, last)}", *told, of_decks(words, players, decks)])


def reason(words: Wording, names: tuple[str, str], outcome: Outcome, last: Round | None) -> str:
    """Say in a few words why the game ended. The picture has them too."""
    if outcome.ending is Ending.ROUND_LIMIT:
        if outcome.winner is None:
            return words.say("equal decks at the round limit")
        return words.say("more cards at the round limit")
    if outcome.winner is None:
        return words.say("both have too few cards")
    loser = names[other(outcome.winner)]
    if outcome.ending is Ending.RESIGNED:
        return words.say("{player} resigned", player=loser)
    if outcome.ending is Ending.OUT_OF_CARDS:
        return words.say("{player} is out of cards", player=loser)
    if last and last.result is Result.UNFINISHED:
        return words.say("by knockout")
    return words.say("{player} has too few cards to flip", player=loser)


def of_decks(words: Wording, players: Players, decks: tuple[int, int]) -> str:
    first, second = (f"{name} {cards}" for name, cards in zip(names_of(words, players), decks, strict=True))
    return words.say("Decks: {first}, {second}", first=first, second=second)


def names_of(words: Wording, players: Players) -> tuple[str, str]:
    return words.plain_name(players[0]), words.plain_name(players[1])


def sentences(parts: Iterable[str]) -> str:
    return ". ".join(parts) + "."


def _round(words: Wording, players: Players, played: Round, kept: Kept) -> list[str]:
    names = names_of(words, players)
    told = [_openings(words, players, played.opening)]
    for name, card in zip(names, kept, strict=True):
        if card:
            told.append(words.say("{player} kept {card}", player=name, card=faces([card])))
    if not played.wars:
        told.append(_score(words, words.say("No match"), played.totals))
    for war in played.wars:
        contest = words.say("War of {ranks}", ranks=words.ranks(war.rank))
        if ties := sum(battle.winner is None for battle in war.battles):
            contest += ", " + words.plural("{n} tie", "{n} ties", ties)
        told.append(contest if war.winner is None else _score(words, contest, war.battles[-1].totals))
    if played.result is Result.UNFINISHED:
        return [*told, words.say("It needs {needed} cards of each", needed=played.cards_needed)]
    if played.casualties:
        ranks = ", ".join(map(words.ranks, sorted({laid.card.rank for laid in played.casualties}, reverse=True)))
        told.append(words.say("{number} cards fall: {ranks}", number=len(played.casualties), ranks=ranks))
    for seat in SEATS if played.winner is None else [played.winner]:
        told.append(words.say("{player} takes {number}", player=names[seat], number=len(played.taken[seat])))
    return told


def _openings(words: Wording, players: Players, opening: tuple[Hand, Hand]) -> str:
    names = names_of(words, players)
    first, second = (f"{names[seat]} {faces(laid.card for laid in opening[seat])}" for seat in SEATS)
    return words.say("{first} against {second}", first=first, second=second)


def _score(words: Wording, contest: str, totals: tuple[int, int]) -> str:
    return words.say("{contest}: {first} against {second}", contest=contest, first=totals[0], second=totals[1])
