"""`/play`, and pinging a server's role when somebody waits for a game."""

from bot.feature import Feature
from bot.features.lobby import jobs, service
from bot.features.lobby.cog import Lobby, settings_note

FEATURE = Feature(
    cogs=[Lobby],
    jobs={service.CALL_TIMER: jobs.call_role, service.COOLDOWN_TIMER: jobs.end_cooldown},
    on_challenge_to_anyone=service.call_role_later,
    settings_note=settings_note,
)
