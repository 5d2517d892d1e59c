"""Calling a server's role to a challenge that nobody has taken up."""

from contextlib import suppress
from functools import partial

from bot.discord_ui.client import Bot
from bot.discord_ui.sending.errors import SendFailed
from bot.features.lobby import service, views
from bot.games import lookup
from bot.games.visible import challenge_view
from bot.storage.timers import Timer


async def call_role(bot: Bot, timer: Timer) -> None:
    """It is not tried again: a ping too few does less harm than one too many."""
    waiting = await service.wants_call(bot.db.read(), timer.subject_id)
    if not waiting or not await bot.channels.may_call_role_in(waiting.place.channel_id):
        return
    if challenge := await service.claim_call(bot.db, timer.subject_id):
        link, place = await lookup.link_to(bot.db.read(), challenge), challenge.place
        render = partial(views.role_call, challenge=challenge_view(challenge), link=link)
        with suppress(SendFailed):
            await bot.channels.send(place.channel_id, render, place.words, once=f"{challenge.id}:role")


async def end_rest(bot: Bot, timer: Timer) -> None:
    """The timer's going is all that it takes."""
