"""The jobs that ping a server's role about a challenge that nobody has accepted."""

from functools import partial

from bot.discord_ui.client import Bot
from bot.discord_ui.ping_role import role_to_call
from bot.discord_ui.posted import PostedMessage, Role
from bot.features.lobby import service, views
from bot.games.service import lookup
from bot.games.service.live_messages import ChallengeSource
from bot.storage.timers import Timer


async def call_role(bot: Bot, timer: Timer) -> None:
    """Ping the server's role about a challenge that still waits. The message is deleted when the challenge ends.

    A failed ping is not tried again: one too few does less harm than one too many.
    """
    waiting = await service.challenge_needing_call(bot.db.read(), timer.subject_id)
    if not waiting or not await role_to_call(bot, waiting.place):
        return
    challenge = await service.claim_call(bot.db, waiting)
    if not challenge:
        return
    source = ChallengeSource(challenge)
    link = await lookup.link_to(bot.db.read(), challenge)
    render = partial(views.role_call, challenge=source.view, link=link)
    await bot.live.post_notice(source, PostedMessage(Role.CALL_NOTICE), render)


async def end_cooldown(bot: Bot, timer: Timer) -> None:
    """Do nothing. A role's cooldown lasts while its timer exists, and the scheduler deletes that after this job."""
