"""The real bot on simcord's simulated server, with a database of its own that is thrown away."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import discord
import simcord

from bot.cli.setting_up import quiet_discord_warnings
from bot.discord_ui.client import Bot
from bot.discord_ui.monitor import Monitor
from bot.models.shards import Shards
from bot.services import Services, secure_secret
from bot.services.clock import Clock
from bot.storage.database import open_database
from engine.dealing import digest

NAMES = ("North", "South", "East", "West", "Centre")


class SkippingClock(Clock):
    """Its time moves only when it is told to, and nothing waits for it."""

    def __init__(self, start: float) -> None:
        self.time = start

    def now(self) -> float:
        return self.time

    def monotonic(self) -> float:
        return self.time

    async def sleep(self, seconds: float) -> None:
        pass


class Simulation(NamedTuple):
    env: simcord.Env
    bot: Bot
    channel: simcord.ChannelHandle
    members: list[simcord.MemberActor]  # the first is an admin

    async def play_along(self, members: list[simcord.MemberActor], pressed: set[tuple[int, int]]) -> bool:
        """Have these members join each tournament and put its games on Auto, once each. True if any did."""
        before = len(pressed)
        for channel in (self.channel, *self.channel.threads):
            for message in channel.history():
                pinged = [member for member in members if member.mention in message.content]
                label = "Auto" if pinged else "Join or leave"
                for member in pinged or members:
                    if label in button_labels(message) and (message.id, member.id) not in pressed:
                        await member.click(message, label=label)
                        pressed.add((message.id, member.id))
        return len(pressed) > before


def button_rows(message: discord.Message) -> list[list[discord.Button]]:
    rows = (row.children for row in message.components if isinstance(row, discord.ActionRow))
    return [[each for each in row if isinstance(each, discord.Button)] for row in rows]


def button_labels(message: discord.Message) -> list[str]:
    return [each.label or "" for row in button_rows(message) for each in row]


def seeded_secrets(seed: str) -> Callable[[], str]:
    numbers = count()
    return lambda: digest(f"{seed!a}:{next(numbers)}")


@asynccontextmanager
async def simulation(
    clock: Clock, seed: str | None, *, pictures: bool, threads: bool = True
) -> AsyncIterator[Simulation]:
    quiet_discord_warnings()
    with TemporaryDirectory() as folder:
        async with open_database(Path(folder, "demo.db")) as db:
            services = Services(db, clock, secure_secret if seed is None else seeded_secrets(seed))
            bot = Bot(services, Shards(1), Monitor(), pictures=pictures)
            own_error_handler = bot.tree.on_error
            async with simcord.run(bot, check_errors=False, settle_timeout=30) as env:
                # simcord wraps it, and would show each refusal as a failure. A real one is still logged.
                bot.tree.error(own_error_handler)
                bot.scheduler.hearing.connected(shard_id=0, shard_count=1)  # simcord raises no shard events
                assert bot.user
                env.backend.bot_user.name = bot.user.name = "Casualty War"
                guild = env.create_guild("Simulated server")
                admin = guild.create_role(
                    "Admin", permissions=discord.Permissions(manage_guild=True, manage_messages=True)
                )
                members = [
                    guild.add_member(env.create_user(name), roles=[admin] if name == NAMES[0] else []) for name in NAMES
                ]
                topic = "A simulation on your own machine, not Discord. Type /challenge to begin."
                overwrite = discord.PermissionOverwrite(create_public_threads=threads)
                channel = guild.create_text_channel(
                    "simulation", topic=topic, overwrites={guild.default_role: overwrite}
                )
                yield Simulation(env, bot, channel, members)
