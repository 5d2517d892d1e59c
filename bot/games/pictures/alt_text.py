"""A game's frames in words, for people who cannot see them."""

from collections.abc import Iterable

from bot.core.people import Players
from bot.core.wording import Wording, faces
from bot.games.model.play import Clash, Kept
from engine.cards import SEATS, Decks, other
from engine.game import Ending, Outcome
from engine.round import Hand, Result, Round


def of_flip(words: Wording, players: Players, decks: tuple[int, int], flipped: Decks) -> str:
    """Describe the table before a round of Classic is settled: any cards flipped so far, and the decks."""
    parts = []
    for name, cards in zip(names_of(words, players), flipped, strict=True):
        if cards:
            parts.append(words.say("{player} flips {cards}", player=name, cards=faces(cards)))
    if not parts:
        parts.append(words.say("Both have three cards face down"))
    return sentences([*parts, of_decks(words, players, decks)])


def of_suspense(words: Wording, players: Players, clash: Clash) -> str:
    """Describe a round whose wars are still face down."""
    wars = [words.say("War of {ranks}", ranks=words.ranks(pair[0].card.rank)) for pair in clash.pairs]
    parts = _openings(words, players, clash.opening), *wars, words.say("The cards are still face down")
    return sentences([*parts, of_decks(words, players, clash.decks)])


def of_round(words: Wording, players: Players, played: Round, kept: Kept) -> str:
    """Describe a settled round, and the decks after it."""
    return sentences([*_round_in_parts(words, players, played, kept), of_decks(words, players, played.cards)])


def of_ending(
    words: Wording, players: Players, outcome: Outcome, decks: tuple[int, int], last: Round | None, kept: Kept
) -> str:
    """Describe the end of a game: who won and why, the round that ended it if one did, and the decks."""
    names = names_of(words, players)
    if outcome.winner is None:
        verdict = words.say("The game is a draw")
    else:
        verdict = words.say("{player} wins the game", player=names[outcome.winner])
    parts = _round_in_parts(words, players, last, kept) if last else []
    return sentences([f"{verdict}: {reason(words, names, outcome, last)}", *parts, of_decks(words, players, decks)])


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
    """Say how many cards each player has."""
    first, second = (f"{name} {cards}" for name, cards in zip(names_of(words, players), decks, strict=True))
    return words.say("Decks: {first}, {second}", first=first, second=second)


def names_of(words: Wording, players: Players) -> tuple[str, str]:
    return words.plain_name(players[0]), words.plain_name(players[1])


def sentences(parts: Iterable[str]) -> str:
    """Join the parts, with a full stop after each."""
    return ". ".join(parts) + "."


def _round_in_parts(words: Wording, players: Players, played: Round, kept: Kept) -> list[str]:
    """Return a sentence for each step of a round: the openings, kept cards, wars, casualties and who takes what."""
    names = names_of(words, players)
    parts = [_openings(words, players, played.opening)]
    for name, card in zip(names, kept, strict=True):
        if card:
            parts.append(words.say("{player} kept {card}", player=name, card=faces([card])))
    if not played.wars:
        parts.append(_score(words, words.say("No match"), played.totals))
    for war in played.wars:
        contest = words.say("War of {ranks}", ranks=words.ranks(war.rank))
        ties = [battle for battle in war.battles if battle.winner is None]
        if ties:
            contest += ", " + words.plural("{n} tie", "{n} ties", len(ties))
        if war.winner is not None:
            contest = _score(words, contest, war.battles[-1].totals)
        parts.append(contest)
    if played.result is Result.UNFINISHED:
        return [*parts, words.say("It needs {needed} cards of each", needed=played.cards_needed)]
    if played.casualties:
        fallen_ranks = sorted({laid.card.rank for laid in played.casualties}, reverse=True)
        ranks = ", ".join(map(words.ranks, fallen_ranks))
        fallen = len(played.casualties)
        parts.append(words.plural("{n} card falls: {ranks}", "{n} cards fall: {ranks}", fallen, ranks=ranks))
    takers = SEATS if played.winner is None else [played.winner]
    for seat in takers:
        parts.append(words.say("{player} takes {number}", player=names[seat], number=len(played.taken[seat])))
    return parts


def _openings(words: Wording, players: Players, opening: tuple[Hand, Hand]) -> str:
    """Say which cards each player flipped."""
    names = names_of(words, players)
    first, second = (f"{names[seat]} {faces(laid.card for laid in opening[seat])}" for seat in SEATS)
    return words.say("{first} against {second}", first=first, second=second)


def _score(words: Wording, contest: str, totals: tuple[int, int]) -> str:
    """Return the name of a contest, followed by both seats' totals in it."""
    return words.say("{contest}: {first} against {second}", contest=contest, first=totals[0], second=totals[1])
