"""What the bot asks before a tournament, or somebody's place in one, is given up."""

from functools import partial

from bot.core.questions import Question
from bot.features.tournaments import arena_views, knockout_views, notices
from bot.features.tournaments.visible import TournamentView


def calling_off(event: TournamentView) -> Question:
    return Question(partial(notices.cost_of_calling_off, event=event), "call_off", (event.id,))


def withdrawing(event: TournamentView) -> Question:
    text = arena_views.leaving if event.is_arena else knockout_views.withdrawing
    return Question(partial(text, event=event), "withdraw_confirmed", (event.id,))
