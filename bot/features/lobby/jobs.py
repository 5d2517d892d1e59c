"""Calling a server's role to a challenge that nobody has taken up."""

from functools import partial

from bot.discord_ui.client import Bot
from bot.discord_ui.ping_role import role_to_call
from bot.discord_ui.posted import PostedMessage, Role
from bot.features.lobby import service, views
from bot.games.service import lookup
from bot.games.service.live_messages import ChallengeSource
from bot.storage.timers import Timer


async def call_role(bot: Bot, timer: Timer) -> None:
    """Post the call, which is deleted when the challenge ends.

    It is not tried again: a ping too few does less harm than one too many.
    """
    waiting = await service.wants_call(bot.db.read(), timer.subject_id)
    if not waiting or not await role_to_call(bot, waiting.place):
        return
    if challenge := await service.claim_call(bot.db, waiting):
        source = ChallengeSource(challenge)
        render = partial(views.role_call, challenge=source.view, link=await lookup.link_to(bot.db.read(), challenge))
        await bot.live.post_notice(source, PostedMessage(Role.CALL_NOTICE), render)


async def end_rest(bot: Bot, timer: Timer) -> None:
    """The timer's going is all that it takes."""
