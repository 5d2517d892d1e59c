"""Posting in the channel for a member: a leaderboard, or something private that they choose to share."""

from collections.abc import Awaitable, Callable
from functools import partial

import discord

from bot.core.people import Action, Person
from bot.core.post import Button, Post, Render, join_lines
from bot.core.refusals import NOT_POSTED, Refusal
from bot.core.wording import Wording
from bot.discord_ui.actions import action_of, is_click, is_click_in_private
from bot.discord_ui.client import Bot
from bot.discord_ui.permissions import bot_may_post, require_member_may_post
from bot.discord_ui.sending.errors import SendFailed, refusal_of
from bot.games.commands import showing
from bot.games.model import refusals
from bot.games.model.visible import MatchView, match_view
from bot.games.service import moves
from bot.games.store import barriers
from bot.storage import members
from bot.storage.database import Reader, return_receipt, take_receipt


async def show_table(bot: Bot, interaction: discord.Interaction, render: Render, name: str) -> None:
    """Show a leaderboard, which for a banned member is always private."""
    action = action_of(interaction)
    if not is_click(interaction) and await barriers.is_banned(bot.db.read(), action.guild_id, action.person.id):
        await bot.replies.look_up(interaction, render)
    else:
        await bot.replies.table(interaction, render, name)


def with_share_button(render: Render, action: str, *args: int | str) -> Render:
    """Return `render` with a Share button added, which has this action and these arguments."""

    def render_with_button(words: Wording) -> Post:
        post = render(words)
        return post._replace(buttons=(*post.buttons, Button(words.say("Share"), action, args)))

    return render_with_button


async def player_to_share(db: Reader, action: Action, user_id: int) -> Person:
    """Return the player whom a Share button names by id, or refuse if this server has no record of them."""
    if user_id == action.person.id:
        return action.person
    if not (player := await members.find(db, action.guild_id, user_id)):
        raise Refusal(refusals.NOTHING_TO_SHARE)
    return player


async def share_look_up(bot: Bot, interaction: discord.Interaction, render: Render) -> None:
    """Post a private look-up, such as a player's stats, for the whole channel to see.

    A receipt for the private message ensures that it is posted once, and a confirmation then takes its place.
    """
    assert interaction.message
    action = action_of(interaction)
    look_up_id = interaction.message.id
    require_member_may_post(interaction)
    async with bot.db.once(action) as tx:
        await barriers.require_allowed(tx, action)
        if not await take_receipt(tx, look_up_id):
            raise Refusal(refusals.ALREADY_SHARED)
    signed = partial(_with_signature, render=render, sharer=action.person)
    confirm = partial(bot.replies.private, interaction, _posted_confirmation, edit=is_click_in_private(interaction))
    is_posted = await _post(bot, interaction, signed, confirm, shared_id=look_up_id)
    if not is_posted:  # let them press Share again
        async with bot.db.transaction(action.scope) as tx:
            await return_receipt(tx, look_up_id)


async def share_result(
    bot: Bot,
    interaction: discord.Interaction,
    match_id: int,
    write: Callable[[Wording, MatchView], Post],
    *,
    daily: bool = False,
) -> None:
    """Post the result of a private game, as `write` words it. Its board then loses its Share button."""
    bot.gate.limit_costly_work(interaction)
    action = action_of(interaction)
    require_member_may_post(interaction)
    match = await moves.share(bot.db, action, match_id, daily=daily)
    match = match.with_player(0, person=action.person)  # a daily deal may have begun under another name
    view = match_view(match)
    confirm = partial(showing.show, bot, interaction, match)
    is_posted = await _post(bot, interaction, lambda words: write(words, view), confirm, shared_id=match_id)
    if not is_posted:
        await moves.unshare(bot.db, match)


async def _post(
    bot: Bot, interaction: discord.Interaction, render: Render, confirm: Callable[[], Awaitable[None]], shared_id: int
) -> bool:
    """Post in the channel and then call `confirm`, or if the bot may not, answer the interaction in public.

    Returns whether it was posted. If it was not, the member has been told.
    """
    if bot_may_post(interaction):
        try:
            refused = await refusal_of(bot.replies.post(interaction, render, once=f"{shared_id}:shared"))
        except SendFailed:  # it may have landed, in which case `once` makes Discord drop the next try
            await bot.replies.private(interaction, Refusal(refusals.SHARE_FAILED).render)
            return False
        if not refused:
            await confirm()
            return True
    if await bot.replies.announce(interaction, render):
        return True
    await bot.replies.follow_up(interaction, Refusal(NOT_POSTED).render)
    return False


def _with_signature(words: Wording, render: Render, sharer: Person) -> Post:
    """Return the post under a line that says who shared it."""
    post = render(words)
    signature = words.say("{player} shares this.", player=words.name(sharer))
    return post._replace(content=join_lines(signature, post.content))


def _posted_confirmation(words: Wording) -> Post:
    return Post(words.say("I've posted it in the channel."))
