"""The Discord client, and the parts that it is made of."""

import asyncio
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import discord
from discord import app_commands

from bot.discord_ui import handlers, registry  # noqa: F401  (importing the handlers registers them)
from bot.discord_ui.courier import Courier
from bot.discord_ui.faults import FAILURES, describe
from bot.discord_ui.floodgate import Floodgate
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.pacer import Pacer
from bot.discord_ui.permissions import INVITED_WITH
from bot.discord_ui.sweeper import Sweeper
from bot.discord_ui.translator import Translator
from bot.display.pictures import prepare
from bot.models.shards import Shards
from bot.services import Services
from engine.dealing import digest

log = logging.getLogger(__name__)

_LONGEST_RATE_LIMIT_SECONDS = 30  # the least that discord.py accepts; the sweeper tries again later
_HANG_UP_SECONDS = 1


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITED_WITH)


class Bot(discord.AutoShardedClient):
    def __init__(self, services: Services, shards: Shards, monitor: Monitor, *, pictures: bool) -> None:
        sharding: dict[str, Any] = {"shard_count": shards.total, "shard_ids": shards.ids and list(shards.ids)}
        super().__init__(
            intents=discord.Intents.none(),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=_LONGEST_RATE_LIMIT_SECONDS,
            **sharding,
        )
        self.services = services
        self.monitor = monitor
        self.pictures = pictures
        self.floodgate = Floodgate(services.clock)
        self.courier = Courier(self, Pacer(services.clock, shards.share), monitor, pictures=pictures)
        self.sweeper = Sweeper(services, self.courier, monitor, shards)
        self.tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.tree.error(registry.not_understood)
        for command in registry.COMMANDS:
            self.tree.add_command(command)
        self._registers_commands = shards.lowest == 0
        self.answering: set[asyncio.Task[Any]] = set()

    async def setup_hook(self) -> None:
        if self.pictures:
            await asyncio.to_thread(prepare)
        translator = Translator()
        await self.tree.set_translator(translator)
        if self._registers_commands and self.application_id:
            commands = [await each.get_translated_payload(self.tree, translator) for each in registry.COMMANDS]
            try:
                await self.services.servers.register_once(
                    self.application_id, digest(json.dumps(commands)), self.tree.sync
                )
            except FAILURES as error:
                log.error("Could not register the commands, and will try at the next start: %s", describe(error))

    async def on_shard_connect(self, shard_id: int) -> None:
        log.info("Shard %s is connected and taking commands", shard_id)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # The tree takes the commands. Leaving them out here spares each a task that would do nothing.
        if event != "interaction" or args[0].type is discord.InteractionType.component:
            super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, click: discord.Interaction["Bot"]) -> None:
        await registry.clicked(click)

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Marks the current task as an answer that a shutdown waits for."""
        task = asyncio.current_task()
        assert task
        self.answering.add(task)
        try:
            yield
        finally:
            self.answering.discard(task)

    async def finish_work(self, seconds: float) -> None:
        """Take nothing new, and give what is under way this long. The rest is stored, and shown after the restart."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_HANG_UP_SECONDS):
                await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        if tasks := {*self.answering, *self.sweeper.jobs.values()}:
            _, late = await asyncio.wait(tasks, timeout=seconds)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
