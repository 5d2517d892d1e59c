"""The front door: `/play`, and calling a role when somebody waits for a game."""

from bot.feature import Feature
from bot.features.lobby import jobs, service
from bot.features.lobby.cog import Lobby, settings_note

FEATURE = Feature(
    cogs=[Lobby],
    jobs={service.CALL: jobs.call_role, service.REST: jobs.end_rest},
    on_challenge_to_anyone=service.call_role_later,
    settings_note=settings_note,
)
