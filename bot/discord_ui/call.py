"""One command or click, and the ways to answer it."""

import logging
import time
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

import discord

from bot.discord_ui.courier import Spot, Undelivered
from bot.discord_ui.faults import FAILURES, Fault, describe, fault_of
from bot.discord_ui.payloads import Render, payload
from bot.discord_ui.reply import Reply
from bot.display import boards, offers, refusals
from bot.display.post import Post, lines
from bot.display.voice import Voice
from bot.models.match import Match
from bot.models.people import Action, Person, storable
from bot.models.refusal import Reason, Refusal
from bot.models.settings import Settings

if TYPE_CHECKING:
    from bot.discord_ui.client import Bot

log = logging.getLogger(__name__)

Interaction: TypeAlias = "discord.Interaction[Bot]"


def person(user: discord.abc.User) -> Person:
    return Person(user.id, storable(user.display_name))


def action_of(interaction: Interaction) -> Action:
    only_for_the_user = interaction.is_user_integration() and not interaction.is_guild_integration()
    if not interaction.guild_id or not interaction.channel_id or only_for_the_user:
        raise Refusal(Reason.SERVERS_ONLY)
    locale = interaction.guild_locale or discord.Locale.american_english
    return Action(interaction.id, interaction.guild_id, interaction.channel_id, person(interaction.user), locale.value)


class Call:
    def __init__(self, interaction: Interaction, name: str) -> None:
        self.interaction = interaction
        self.bot = interaction.client
        self.services = self.bot.services
        self.reply = Reply(interaction)
        self._name = name
        self._fault: Fault | None = None
        self._began = time.monotonic()

    @property
    def action(self) -> Action:
        return action_of(self.interaction)

    @property
    def is_click(self) -> bool:
        return self.interaction.type is discord.InteractionType.component

    def caller_may(self, permission: str) -> bool:
        """An admin can open any command to anyone, so a rule that must hold is checked here too."""
        return _allows(self.interaction.permissions, permission)

    def can_make_threads(self) -> bool:
        needed = ("view_channel", "send_messages", "create_public_threads", "send_messages_in_threads")
        return isinstance(self.interaction.channel, discord.TextChannel) and not self._lacks(*needed)

    async def tell(self, render: Render, *, edit: bool = False, settings: Settings | None = None) -> None:
        """Answer in private, in the player's language."""
        pictures = settings is None or settings.pictures
        await self._answer(render, Voice(self.interaction.locale.value), pictures, private=True, edit=edit)

    async def publish(self, render: Render, *, settings: Settings | None = None) -> None:
        """Answer in public with something that no sweeper looks after. A click turns the clicked page."""
        action = self.action
        settings = settings or await self.services.servers.settings(action.guild_id)
        await self.post(render, settings, edit=self.is_click)
        if self._fault is Fault.TOKEN_DEAD and not self.is_click:
            with suppress(Undelivered):
                await self.bot.courier.send(
                    Spot(action.id, action.channel_id, action.guild_locale, settings), render, "answer"
                )

    async def post(self, render: Render, settings: Settings, *, edit: bool = False) -> int | None:
        """Answer in public, in the server's language. Returns the message's id, if it is on show."""
        voice = Voice(settings.locale(self.action.guild_locale))
        return await self._answer(render, voice, settings.pictures, private=False, edit=edit)

    async def show(self, match: Match, *, edit: bool = False, render: Render | None = None) -> None:
        """Answer with a match's board. If Discord will not take it, the sweeper shows it by channel."""
        render = self._warning(match, render or (lambda voice: boards.board(voice, match)))
        if message_id := await self.post(render, match.settings, edit=edit):
            await self.services.clocks.shown(match, message_id)
        else:
            await self.services.clocks.repaint_now(match)

    async def show_typed_flip(self, match: Match) -> None:
        if self._began_with_this(match):
            await self.show(match)
            await self.bot.courier.retire_offer(match, lambda voice: offers.closed(voice, match))
        elif match.flipped is None:
            await self.show(match)
        elif await self.post(self._warning(match, lambda voice: boards.first_flip(voice, match)), match.settings):
            await self.services.clocks.leave_board(match)
        else:
            await self.services.clocks.repaint_now(match)

    async def _answer(self, render: Render, voice: Voice, pictures: bool, *, private: bool, edit: bool) -> int | None:
        message = await payload(render(voice), pictures=pictures and self.bot.pictures)
        try:
            message_id = await (self.reply.edit(message) if edit else self.reply.send(message, private=private))
        except FAILURES as error:
            fault = self._fault = fault_of(error)
            if fault is Fault.AUTOMOD and not voice.anonymous:
                return await self._answer(render, voice._replace(anonymous=True), pictures, private=private, edit=edit)
            self.bot.monitor.failed(fault.name.lower())
            level = logging.ERROR if fault is Fault.OUR_BUG else logging.WARNING
            log.log(level, "Discord did not take the answer to %s: %s", self._name, describe(error))
            return None
        self.bot.monitor.answered(self._name, time.monotonic() - self._began)
        return message_id

    def _warning(self, match: Match, render: Render) -> Render:
        """A game can begin where the bot cannot post: say so at the start, and after each refused post."""
        if not match.muted and not self._began_with_this(match):
            return render
        in_thread = isinstance(self.interaction.channel, discord.Thread)
        needed = ["view_channel", "send_messages_in_threads" if in_thread else "send_messages", "embed_links"]
        missing = self._lacks(*needed, *["attach_files"] * (self.bot.pictures and match.settings.pictures))
        if not missing and not match.muted:
            return render

        def warned(voice: Voice) -> Post:
            post = render(voice)
            return post._replace(content=lines(post.content, refusals.cannot_post(voice, missing)))

        return warned

    def _began_with_this(self, match: Match) -> bool:
        return match.table is not None and match.table.salt == str(self.interaction.id)

    def _lacks(self, *permissions: str) -> list[str]:
        return [each for each in permissions if not _allows(self.interaction.app_permissions, each)]


def _allows(permissions: discord.Permissions, permission: str) -> bool:
    return bool(permissions.administrator or getattr(permissions, permission))
