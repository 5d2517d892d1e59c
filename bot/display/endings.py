"""Who won a game and why, and what that counts for."""

from bot.display import rounds
from bot.display.post import join_lines
from bot.display.rounds import short_name
from bot.display.wording import Wording
from bot.models.credit import Credit
from bot.models.match import FIRST_ROUND_THAT_RAISES
from bot.models.terms import Unranked
from bot.models.views import MatchView
from engine import Ending, Result
from engine.cards import other
from engine.round import HAND


def verdict(words: Wording, match: MatchView) -> str:
    assert match.outcome
    if match.outcome.winner is None:
        return "🤝 " + words.say("It's a draw")
    if match.has_hollow_win:
        loser = short_name(words, match.players, other(match.outcome.winner))
        return "🏳️ " + words.say("{player} resigned", player=loser)
    winner = short_name(words, match.players, match.outcome.winner)
    if _ended_in_mid_war(match):
        return "🏆 " + words.say("{player} wins by knockout", player=winner)
    return "🏆 " + words.say("{player} wins", player=winner)


def _ended_in_mid_war(match: MatchView) -> bool:
    return match.last_round is not None and match.last_round.result is Result.UNFINISHED


def explanation(words: Wording, match: MatchView) -> str:
    assert match.outcome
    replayed = match.fixture is not None and match.outcome.winner is None
    return join_lines(
        None if match.has_hollow_win else _ending(words, match),
        _why_played_out(words, match) if match.abandoned else None,
        what_it_counts_for(words, match),
        words.say("I'll deal again for a winner.") if replayed else None,
    )


def what_it_counts_for(words: Wording, match: MatchView) -> str | None:
    if match.unranked in (Unranked.PRACTICE, Unranked.WALKOVER):
        return None
    if match.mode.has_choices and match.credit is Credit.LOSS_ONLY:
        return words.say("Before round {number}, only the loss counts.", number=FIRST_ROUND_THAT_RAISES)
    if not match.mode.has_choices and match.outcome and match.outcome.winner is not None:
        winner = short_name(words, match.players, match.outcome.winner)
        if match.credit is Credit.PLAIN_WIN:
            return words.say("{player} would have won anyway, so the win counts.", player=winner)
        if match.credit is Credit.LOSS_ONLY:
            return words.say("{player} would not have won, so only the loss counts.", player=winner)
    if match.credit is Credit.VOIDED:
        return words.say("An admin made it count for nobody.")
    if match.credit is not Credit.UNPLAYED:
        return None
    if match.abandoned:  # the line above has said why
        return words.say("It counts for nobody.")
    return words.say("Nobody moved, so it counts for nobody.")


def _why_played_out(words: Wording, match: MatchView) -> str:
    if match.took_part:
        return words.say("Play stopped, so I played it out.")
    return words.say("Nobody moved, so I played it out.")


def _ending(words: Wording, match: MatchView) -> str:
    assert match.outcome
    winner, ending = match.outcome
    if match.last_round and _ended_in_mid_war(match):
        return rounds.reason(words, match.last_round, match.players)
    fewer, more = sorted(match.cards)
    if ending is Ending.ROUND_LIMIT:
        return words.say("The round limit is reached, with the decks at {more}–{fewer}.", more=more, fewer=fewer)
    if winner is None:
        return words.say("Both have too few cards to flip, and neither has more.")
    loser = short_name(words, match.players, other(winner))
    if ending is Ending.RESIGNED:
        return words.say("{player} resigned.", player=loser)
    if ending is Ending.OUT_OF_CARDS:
        return words.say("{player} has no cards left.", player=loser)
    if more < HAND:
        return words.say("Both have too few cards to flip, so more cards wins: {more}–{fewer}.", more=more, fewer=fewer)
    return words.plural(
        "{player} has {n} card left, too few to flip three.",
        "{player} has {n} cards left, too few to flip three.",
        fewer,
        player=loser,
    )
