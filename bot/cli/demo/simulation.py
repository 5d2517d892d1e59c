"""The real bot on simcord's simulated server, with a database of its own that is thrown away."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import discord
import simcord
from simcord.backend.cdn import CDN_BASE

from bot.app import open_database
from bot.cli.demo.avatars import drawn_avatars
from bot.cli.setting_up import quiet_discord_warnings
from bot.core.clock import Clock
from bot.core.context import secure_secret
from bot.core.portraits import FETCHED_SIZE
from bot.core.shards import Shards
from bot.discord_ui.client import Bot
from bot.discord_ui.internals import use_addresses
from bot.discord_ui.monitor import Monitor
from engine.cards import digest

_NAMES = ("North", "South", "East (sim)", "West (sim)", "Up (sim)", "Down (sim)")


class SkippingClock(Clock):
    """A clock that moves only when its `time` is set, and whose `sleep` returns at once."""

    def __init__(self, start: float) -> None:
        self.time = start

    def now(self) -> float:
        return self.time

    def monotonic(self) -> float:
        return self.time

    async def sleep(self, seconds: float) -> None:
        pass


class Simulation(NamedTuple):
    """The running bot, and the channel and members of its simulated server."""

    env: simcord.Env
    bot: Bot
    channel: simcord.ChannelHandle
    visitors: list[simcord.MemberActor]  # North, who is an admin, and South
    simulated: list[simcord.MemberActor]

    @property
    def members(self) -> list[simcord.MemberActor]:
        return self.visitors + self.simulated


def button_rows(message: discord.Message) -> list[list[discord.Button]]:
    rows = (row.children for row in message.components if isinstance(row, discord.ActionRow))
    return [[item for item in row if isinstance(item, discord.Button)] for row in rows]


def button_labels(message: discord.Message) -> list[str]:
    return [button.label or "" for row in button_rows(message) for button in row]


def seeded_secrets(seed: str) -> Callable[[], str]:
    """Return a function that gives a new secret at each call, in the same order for the same seed."""
    numbers = count()
    return lambda: digest(f"{seed!a}:{next(numbers)}")


@asynccontextmanager
async def simulation(
    clock: Clock, seed: str | None, *, pictures: bool, threads: bool = True
) -> AsyncIterator[Simulation]:
    """Run the bot on a new simulated server while the block runs. With a seed it deals the same cards each time."""
    quiet_discord_warnings()
    use_addresses(None, None, CDN_BASE)  # simcord answers for it in this process
    with TemporaryDirectory() as folder:
        new_secret = secure_secret if seed is None else seeded_secrets(seed)
        async with open_database(Path(folder, "demo.db"), clock, new_secret, pictures=pictures) as db:
            bot = Bot(db, Shards(1), Monitor(), avatars=True)
            own_error_handler = bot.tree.on_error
            async with simcord.run(bot, check_errors=False, settle_timeout=30) as env:
                # simcord wraps the handler, and would show each refusal as a failure. A real one is still logged.
                bot.tree.error(own_error_handler)
                bot.scheduler.connection.connected(shard_id=0, shard_count=1)  # simcord raises no shard events
                assert bot.user
                for user in (env.backend.bot_user, bot.user):
                    user.name = "Casualty War"
                    user.global_name = user.name
                yield _create_server(env, bot, threads=threads)


def _create_server(env: simcord.Env, bot: Bot, *, threads: bool) -> Simulation:
    """Create the server with its roles, members and one channel. `threads` says whether that allows threads."""
    guild = env.create_guild("Simulated server")
    admin = guild.create_role("Admin", permissions=discord.Permissions(administrator=True))
    guild.create_role("Champion")  # these two are for `/settings`
    guild.create_role("Players", mentionable=True)
    avatars = zip(_NAMES, drawn_avatars(), strict=True)
    north, *others = (_create_user(env, name, avatar) for name, avatar in avatars)
    admin_member = guild.add_member(north, roles=[admin])
    south, *simulated = map(guild.add_member, others)
    overwrite = discord.PermissionOverwrite(create_public_threads=threads)
    channel = guild.create_text_channel(
        "simulation", topic="Not Discord. Nothing is kept.", overwrites={guild.default_role: overwrite}
    )
    return Simulation(env, bot, channel, [admin_member, south], simulated)


def _create_user(env: simcord.Env, name: str, avatar: bytes) -> simcord.UserHandle:
    """Make a user with an avatar. simcord has no public way to serve one, and its version is pinned."""
    user = env.create_user(name, avatar=digest(name)[:32])
    address = f"{CDN_BASE}/avatars/{user.id}/{user.avatar}.png"
    for url in address, f"{address}?size={FETCHED_SIZE}":  # the page asks for the first, the bot for the second
        env.backend.cdn._blobs[url] = avatar
    return user
