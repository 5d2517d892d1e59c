"""The Discord client, and the parts that it is made of."""

import asyncio
import logging
import pkgutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_ui.interactions.buttons import ButtonRouter
from bot.discord_ui.interactions.champion_checks import ChampionChecks
from bot.discord_ui.interactions.errors import ErrorHandler
from bot.discord_ui.interactions.gate import Gate
from bot.discord_ui.interactions.registration import register_commands
from bot.discord_ui.interactions.translator import Translator
from bot.discord_ui.internals import guard_parsers
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.scheduling.scheduler import Scheduler
from bot.discord_ui.sending.boards.answering import BoardKeeper
from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.delivery import Delivery
from bot.discord_ui.sending.guilds import GuildSender
from bot.discord_ui.sending.rate_limits import RequestLimiter
from bot.discord_ui.sending.replies import Replies
from bot.discord_ui.sending.threads import ThreadMaker
from bot.discord_ui.sending.tokens import TokenSender
from bot.display.pictures import prepare
from bot.models.shards import Shards
from bot.services import Services

log = logging.getLogger(__name__)

_COGS = Path(__file__).with_name("cogs")
_LONGEST_RATE_LIMIT_SECONDS = 30  # the least that discord.py accepts; the scheduler tries again later
_HANG_UP_SECONDS = 1


class Tree(app_commands.CommandTree["Bot"]):
    async def interaction_check(self, interaction: discord.Interaction["Bot"]) -> bool:
        return await self.client.gate.admit(interaction)

    async def on_error(self, interaction: discord.Interaction["Bot"], error: app_commands.AppCommandError) -> None:
        await self.client.errors.handle(interaction, error)


class Bot(commands.AutoShardedBot):
    def __init__(self, services: Services, shards: Shards, monitor: Monitor, *, pictures: bool) -> None:
        sharding: dict[str, Any] = {"shard_count": shards.total, "shard_ids": list(shards.ids) if shards.ids else None}
        super().__init__(
            command_prefix=commands.when_mentioned,  # never used: with no intents, no message arrives
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents.none(),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            max_ratelimit_timeout=_LONGEST_RATE_LIMIT_SECONDS,
            **sharding,
        )
        guard_parsers(self)
        self.services = services
        self.monitor = monitor
        self.pictures = pictures
        self._registers_commands = shards.lowest == 0

        delivery = Delivery(services.clock, monitor, pictures=pictures)
        limiter = RequestLimiter(services.clock, shards.share)
        self.channels = ChannelSender(self, delivery, limiter)
        guilds = GuildSender(self, delivery, limiter)
        self.replies = Replies(services, delivery, self.channels, monitor)
        self.threads = ThreadMaker(services, self.channels)
        self.boards = BoardKeeper(services, self.replies)

        self.errors = ErrorHandler(self.replies, self.boards, monitor)
        self.gate = Gate(services, self.errors)
        self.buttons = ButtonRouter(self.gate, self.errors)
        self.champion_checks = ChampionChecks(self.channels, guilds)

        self.scheduler = Scheduler(
            services, self.channels, TokenSender(self, delivery, services.clock), guilds, monitor, shards
        )

    async def setup_hook(self) -> None:
        if self.pictures:
            await asyncio.to_thread(prepare)
        for module in pkgutil.iter_modules([str(_COGS)]):
            await self.load_extension(f"{__package__}.cogs.{module.name}")
        await self.tree.set_translator(Translator())
        if self._registers_commands:
            await register_commands(self.tree, self.services)

    async def on_shard_connect(self, shard_id: int) -> None:
        log.info("Shard %s is connected and taking commands", shard_id)
        self.scheduler.hearing.connected(shard_id, self.shard_count or 1)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self.scheduler.hearing.connected(shard_id, self.shard_count or 1)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.scheduler.hearing.disconnected(shard_id)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self.buttons.route(interaction)

    async def finish_work(self, seconds: float) -> None:
        """Take nothing new, and give what is under way this long. The rest is stored, and shown after the restart."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_HANG_UP_SECONDS):
                await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        if tasks := {*self.gate.under_way, *self.scheduler.jobs.values()}:
            _, late = await asyncio.wait(tasks, timeout=seconds)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
