"""Who won a game and why, and what that counts for."""

from bot.core.post import join_sentences
from bot.core.wording import MARKS, Wording
from bot.games.boards.rounds import short_name, unmarked_name
from bot.games.model.match import Status
from bot.games.model.modes import Ranking
from bot.games.model.origin import RANKED_FROM_ROUNDS, RANKED_GAMES_A_DAY, Unranked
from bot.games.model.result import ROUNDS_FOR_A_WIN, Cause, Credit, absence_can_cost
from bot.games.model.visible import ChallengeView, MatchView
from engine.cards import SEATS, other
from engine.game import Ending
from engine.round import HAND, Result


def verdict(words: Wording, match: MatchView) -> str:
    """Return the headline of a game that has an outcome. It names a winner only if the win counts."""
    assert match.outcome
    winner, ending = match.outcome
    if match.result.credit is Credit.VOIDED and not match.is_forfeit:
        return "🛑 " + words.say("An admin voided this game")
    if match.result.abandoned and not match.has_result:
        return "🛑 " + words.say("Nobody played this game")
    if winner is None:
        return "🤝 " + words.say("It's a draw")
    loser = short_name(words, match.players, other(winner))
    if match.result.cause is Cause.NO_SHOW:
        return "⏰ " + words.say("{player} didn't come", player=loser)
    if match.is_forfeit:
        return "🚪 " + words.say("{player} is out of the tournament", player=loser)
    if ending is Ending.RESIGNED and not match.has_result:
        return "🏳️ " + words.say("{player} resigned", player=loser)
    if _ended_in_mid_war(match):
        return "🏆 " + words.say("{player} wins by knockout", player=unmarked_name(words, match.players, winner))
    return "🏆 " + words.say("{player} wins the game", player=unmarked_name(words, match.players, winner))


def _ended_in_mid_war(match: MatchView) -> bool:
    return match.last_round is not None and match.last_round.result is Result.UNFINISHED


def explanation(words: Wording, match: MatchView) -> str:
    """Say why a game ended, unless its last round does, who was away, and what it counts for."""
    assert match.outcome
    if not match.has_result:
        return caveat(words, match) or ""
    return join_sentences(_why_it_ended(words, match), _who_was_away(words, match), caveat(words, match))


def what_it_counts_for(words: Wording, game: ChallengeView | MatchView) -> str:
    """Say what a game will count for, or once it is over what it does."""
    unranked = game.origin.unranked
    if game.origin.day:
        return words.say("Your score is your lead in cards.")
    if unranked is Unranked.PRACTICE:
        return words.say("Unranked: practice doesn't count.")
    if isinstance(game, MatchView) and game.status is not Status.PLAYING and not game.has_result:
        if game.only_the_loss_counts:
            return _only_a_loss(words, game)
        if game.origin.is_in_tournament:  # a forfeit does count there
            return words.say("It doesn't count for the leaderboard.")
        return words.say("It counts for nobody.")
    if unranked is Unranked.NO_SERVER:
        return words.say("Unranked: only games on my servers count.")
    if unranked is Unranked.SHORT:
        return words.say("Unranked: the limit is under {number} rounds.", number=RANKED_FROM_ROUNDS)
    if unranked is Unranked.DAILY_LIMIT:
        return words.say("Unranked: only a pair's first {number} games of a UTC day count.", number=RANKED_GAMES_A_DAY)
    if unranked is Unranked.PLAYED_BY_CLOCK:
        return words.say("Unranked: I chose for both.")
    if unranked:
        return words.say("Unranked.")
    if game.terms.mode.ranking is Ranking.RATING:
        return words.say("It counts for your Tactics rating.")
    return words.say("It counts for the leaderboard.")


def caveat(words: Wording, match: MatchView) -> str | None:
    """Say what a game that is over counts for, unless that is what its first board said."""
    is_as_dealt = match.has_result and match.origin.unranked is not Unranked.PLAYED_BY_CLOCK
    if is_as_dealt or match.origin.is_against_bot:
        return None
    return what_it_counts_for(words, match)


def _only_a_loss(words: Wording, match: MatchView) -> str:
    """Say why a game counts as a loss for one player and as no win for the other."""
    assert match.outcome and match.outcome.winner is not None
    if match.is_forfeit:
        return words.say("That is their second time within a week, so they get a loss. Nobody gets a win.")
    if match.rounds_played >= ROUNDS_FOR_A_WIN:  # it was stored under an earlier rule
        return words.say("Only the loss counts") + "."
    return words.say(
        "{loser} gets a loss. {winner} gets no win, since it ended before round {number}.",
        winner=short_name(words, match.players, match.outcome.winner),
        loser=short_name(words, match.players, other(match.outcome.winner)),
        number=ROUNDS_FOR_A_WIN + 1,
    )


def why_called_off(words: Wording, match: MatchView) -> str | None:
    """Say why a game was called off, if it could not be shown or a player was away. Otherwise return None."""
    if match.result.cause is Cause.UNSEEN:
        return words.say("Discord wouldn't let me show it.")
    if match.result.cause is Cause.DESERTED:
        return words.say("Both players were away.")
    if match.result.cause is not Cause.NO_SHOW:
        return None
    if len(match.absent) > 1:
        return words.say("Neither made a first move.")
    reason = words.say("{player} made no first move.", player=short_name(words, match.players, match.absent[0]))
    if absence_can_cost(match.terms, match.place):
        return join_sentences(reason, words.say("A second time within a week would be their loss."))
    return reason


def _who_was_away(words: Wording, match: MatchView) -> str | None:
    """Say for whom the bot was moving at the end because they were away, or return None if nobody was."""
    seats = [seat for seat in SEATS if match.seats[seat].timed_out or match.seats[seat].missed]
    if match.result.abandoned:
        return words.say("Play stopped, so I played it out.")
    if match.origin.unranked is Unranked.PLAYED_BY_CLOCK:  # the caveat says so already
        return None
    if len(seats) > 1:
        return words.say("I moved for both.")
    if seats:
        return words.say("I moved for {player}.", player=MARKS[seats[0]])
    return None


def _why_it_ended(words: Wording, match: MatchView) -> str | None:
    """Say which rule ended a game, or return None if the line about its last round says it all."""
    assert match.outcome
    winner, ending = match.outcome
    larger_deck = max(match.cards)
    if match.last_round and _ended_in_mid_war(match):
        if winner is not None and larger_deck < match.last_round.cards_needed:
            return words.say("Both were short, so more cards wins.")
        return None
    if ending is Ending.ROUND_LIMIT:
        return words.say("More cards wins at the limit.")
    if winner is None:
        return words.say("Neither can flip three.")
    loser = other(winner)
    if ending is Ending.RESIGNED:
        return words.say("{player} resigned.", player=short_name(words, match.players, loser))
    if ending is Ending.OUT_OF_CARDS:
        return words.say("{player} is out of cards.", player=MARKS[loser])
    if larger_deck < HAND:
        return words.say("Both were short, so more cards wins.")
    return words.say("{player} can't flip three.", player=MARKS[loser])
