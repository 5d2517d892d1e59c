"""`doctor`: find each mistake in a set-up, and name its cure."""

import asyncio
from functools import partial
from pathlib import Path

import discord

from bot import __version__
from bot.cli import connecting, install_settings, setting_up
from bot.cli.channel_check import ChannelCheck
from bot.cli.config import Config
from bot.cli.mistakes import Mistake, printable, require_extra
from bot.cli.run import HEROKU_WARNING
from bot.storage.opening import check_database
from bot.storage.schema import newest_format

_LONGEST_429_SECONDS = 30  # that discord.py sleeps through. It takes no lower limit
_TIMEOUT_SECONDS = _LONGEST_429_SECONDS + 5


def main(channel: int | None = None) -> int:
    print(f"casualty-war {__version__}")
    config = setting_up.settings()
    setting_up.start_logging(config)
    mistakes: list[str] = []
    for check in (_settings, _database, partial(_discord, channel_id=channel)):
        try:
            print(f"ok: {printable(asyncio.run(check(config)))}")
        except Mistake as mistake:
            mistakes += mistake.args
    mistakes += [doubt for doubt in config.doubts if doubt not in " ".join(mistakes)]
    if mistakes:
        raise Mistake(*mistakes)
    return 0


async def _settings(config: Config) -> str:
    if config.metrics_port:
        require_extra("metrics", "METRICS_PORT", "prometheus_client")
    if config.on_heroku and isinstance(config.database, Path):
        raise Mistake(HEROKU_WARNING)
    return "the settings can be read"


async def _database(config: Config) -> str:
    with setting_up.plain_database_errors(config):
        stored = await check_database(config.database)
    name = setting_up.database_place(config)
    if not stored:
        return f"{name} will be set up at the first start"
    if stored < newest_format():
        return f"{name} opens, and the next start will upgrade it from format {stored} to {newest_format()}"
    return f"{name} opens, and can be written"


async def _discord(config: Config, channel_id: int | None) -> str:
    if not config.token:
        raise Mistake(connecting.no_token(config))
    # Another secret of the application's is not sent anywhere.
    if mistake := connecting.lookalike(config.token):
        raise Mistake(mistake)
    connecting.point_at_discord(config)
    async with discord.Client(intents=discord.Intents.none(), max_ratelimit_timeout=_LONGEST_429_SECONDS) as client:
        with connecting.plain_errors(config):
            await asyncio.wait_for(client.login(config.token), _TIMEOUT_SECONDS)
        assert client.application
        print(*install_settings.ways_to_install(client.application), sep="\n")
        print(f"ok: the token is that of {printable(str(client.user))}")
        mistakes = install_settings.mistakes_in(client.application)
        if channel_id:
            check = ChannelCheck(client)
            await check.run(channel_id)
            mistakes += check.mistakes
        if mistakes:
            raise Mistake(*mistakes)
        return "the application's settings let the bot work"
