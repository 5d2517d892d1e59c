"""The Discord client, the parts that it is made of, and what its cogs have in common."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.shards import Shards
from bot.discord_ui.avatars import Avatars
from bot.discord_ui.buttons import ButtonRouter
from bot.discord_ui.errors import ErrorHandler
from bot.discord_ui.gate import Gate
from bot.discord_ui.internals import gateway_answers, guard_parsers, make_requests_safe_to_cancel, replace_buckets
from bot.discord_ui.live.source import LiveMessageSource
from bot.discord_ui.live.store import REPAINT, TIDY
from bot.discord_ui.live.updater import LiveMessages
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.registration import Translator, fetch_command_ids
from bot.discord_ui.scheduler import Job, Scheduler, SchedulerHooks
from bot.discord_ui.sending.delivery import Delivery
from bot.discord_ui.sending.errors import REQUEST_ERRORS, ErrorKind, describe, kind_of, retry_after_of
from bot.discord_ui.sending.own_requests import ChannelSender, GuildSender
from bot.discord_ui.sending.rate_limits import LONGEST_WAIT_SECONDS, Bucket, RequestLimiter
from bot.discord_ui.sending.replies import Replies
from bot.discord_ui.sending.tokens import TokenSender
from bot.storage import timers
from bot.storage.database import Database
from bot.storage.timers import Timer

log = logging.getLogger(__name__)
_HANG_UP_SECONDS = 1
_REGISTER = "register_commands"  # a kind of timer, for the lowest shard of a process
_REGISTER_AGAIN_SECONDS = 60


@dataclass(frozen=True, kw_only=True)
class BotHooks(SchedulerHooks):
    """What a feature adds to the running bot."""

    cogs: Sequence[type["Cog"]] = ()
    # By the kind of timer. A job may be called early or twice. It returns when it is next due, or None.
    jobs: Mapping[str, Callable[["Bot", Timer], Awaitable[float | None]]] = field(default_factory=dict)
    live_sources: Sequence[type[LiveMessageSource]] = ()  # the kinds of thing that it keeps a message in step with


class Tree(app_commands.CommandTree["Bot"]):
    """A command tree that puts every command through the bot's gate, and every error through its error handler."""

    async def interaction_check(self, interaction: discord.Interaction["Bot"]) -> bool:
        """Return whether a command may run. If not, the gate has told the person why."""
        return await self.client.gate.admit(interaction)

    async def on_error(self, interaction: discord.Interaction["Bot"], error: app_commands.AppCommandError) -> None:
        await self.client.errors.handle(interaction, error)


class Bot(commands.AutoShardedBot):
    """The Discord client. It needs no intents, and holds the parts that cogs and jobs work with."""

    def __init__(self, db: Database, shards: Shards, monitor: Monitor, *, avatars: bool) -> None:
        """Set up the client, and wire its parts together with the features' jobs and live message sources."""
        features = db.context.features_with(BotHooks)
        pictures = db.context.pictures
        shard_ids = list(shards.ids) if shards.ids else None
        sharding: dict[str, Any] = {"shard_count": shards.total, "shard_ids": shard_ids}
        limiter = RequestLimiter(db.context.clock, shards.share)
        super().__init__(
            command_prefix=commands.when_mentioned,  # never used: with no intents, no message arrives
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents.none(),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            http_trace=limiter.trace_global_limits(),
            **sharding,
        )
        guard_parsers(self)
        make_requests_safe_to_cancel(self)
        self.db = db
        self.clock = db.context.clock
        self.monitor = monitor
        self._lowest_shard = shards.lowest

        self.avatars = Avatars(self, self.clock, enabled=pictures and avatars)
        delivery = Delivery(self.clock, monitor, self.avatars.portrait, pictures=pictures)
        self._delivery = delivery
        replace_buckets(self, partial(Bucket, limiter.take_turn), LONGEST_WAIT_SECONDS)
        self.channels = ChannelSender(self, delivery, limiter)
        self.servers = GuildSender(self, delivery, limiter)
        self.replies = Replies(db, delivery, self.channels, monitor)

        needless_timers = timers.NeedlessTimers(db)
        sources = [source for feature in features for source in feature.live_sources]
        tokens = TokenSender(self, delivery, self.clock)
        self.live = LiveMessages(db, sources, self.replies, self.channels, tokens, needless_timers)

        self.errors = ErrorHandler(self.replies, monitor)
        self.gate = Gate(db, self.errors)
        self.buttons = ButtonRouter(self.gate, self.errors)

        jobs: dict[str, Job] = {REPAINT: self.live.repaint, TIDY: self.live.tidy, _REGISTER: self._sync_commands}
        for feature in features:
            for kind, job in feature.jobs.items():
                jobs[kind] = partial(job, self)
        self.scheduler = Scheduler(db, jobs, monitor, shards, needless_timers)

    async def setup_hook(self) -> None:
        """Add the features' cogs and sync the commands. If Discord cannot be asked, set a timer to try again."""
        for feature in self.db.context.features_with(BotHooks):
            for cog in feature.cogs:
                await self.add_cog(cog(self))
        await self.tree.set_translator(Translator())

        # A timer is run by the shard of its server, so this one gets a made-up server id that falls to our own.
        guild_id = self._lowest_shard << 22
        timer = Timer(_REGISTER, self._lowest_shard, guild_id=guild_id, lane=self._lowest_shard)
        if retry_at := await self._sync_commands(timer):
            async with self.db.transaction() as tx:
                await timers.set_to(tx, timer, retry_at)

    async def _sync_commands(self, timer: Timer) -> float | None:
        """Fetch the commands' ids, after registering the commands if this process has shard 0.

        Return when to try again after a fault that may pass, and otherwise None.
        """
        try:
            self._delivery.command_ids = await fetch_command_ids(self.tree, self.db, register=self._lowest_shard == 0)
        except REQUEST_ERRORS as error:
            if kind_of(error) is ErrorKind.PASSING:
                wait = max(retry_after_of(error), _REGISTER_AGAIN_SECONDS)
                log.warning("Could not register the commands, and will try in %.0f s: %s", wait, describe(error))
                return self.clock.now() + wait
            log.error("Could not register the commands, and will try at the next start: %s", describe(error))
        return None

    async def can_hear(self, guild_id: int) -> bool:
        """Return whether this server's commands and presses are reaching the bot at this moment."""
        return await gateway_answers(self, self.scheduler.connection.shards.of(guild_id))

    async def on_shard_connect(self, shard_id: int) -> None:
        """Let the scheduler run the timers of a shard that has connected."""
        log.info("Shard %s is connected and taking commands", shard_id)
        self.scheduler.connection.connected(shard_id, self.shard_count or 1)

    async def on_shard_resumed(self, shard_id: int) -> None:
        """Let the scheduler run the timers of a shard that is back."""
        self.scheduler.connection.connected(shard_id, self.shard_count or 1)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        """Hold back a shard's timers while its players cannot be heard."""
        self.scheduler.connection.disconnected(shard_id)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Pass a click on one of our buttons to its cog. Commands reach theirs through the tree."""
        await self.buttons.route(interaction)

    async def close(self) -> None:
        await self.avatars.close()
        await super().close()

    async def finish_work(self, seconds: float) -> None:
        """Disconnect the shards, give the handlers and jobs under way `seconds` to finish, and cancel the rest.

        Whatever a cancelled one has stored is shown after the restart.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(_HANG_UP_SECONDS):
                await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        tasks = {*self.gate.under_way, *self.scheduler.jobs.values()}
        if tasks:
            _, unfinished = await asyncio.wait(tasks, timeout=seconds)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)


class Cog(commands.Cog):
    """An ordinary cog, with the bot's parts to hand, whose `@button` methods get their clicks."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.db = bot.db
        self.replies = bot.replies

    async def cog_load(self) -> None:
        """Start routing clicks to this cog's `@button` methods."""
        self.bot.buttons.add_cog(self)

    async def cog_unload(self) -> None:
        """Stop routing clicks to this cog's `@button` methods."""
        self.bot.buttons.remove_cog(self)
