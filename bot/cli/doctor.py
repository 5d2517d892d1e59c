"""`doctor`: find each mistake in a set-up, and name its cure."""

import asyncio
from functools import partial
from pathlib import Path

import discord

from bot import __version__
from bot.cli import connecting, setting_up
from bot.cli.channel_check import ChannelCheck
from bot.cli.config import Config
from bot.cli.mistakes import Mistake, printable, require_extra
from bot.cli.run import HEROKU_WARNING
from bot.discord_ui.permissions import INVITED_WITH, invite_link, user_install_link
from bot.discord_ui.registration import enabled_installs
from bot.storage.opening import check_database
from bot.storage.schema import newest_format

_LONGEST_429_SECONDS = 30  # that discord.py sleeps through. It takes no lower limit
_TIMEOUT_SECONDS = _LONGEST_429_SECONDS + 5
_DEFAULTS = "In the Developer Portal, under Installation, Default Install Settings, Guild Install,"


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
        print(*ways_to_install(client.application), sep="\n")
        print(f"ok: the token is that of {printable(str(client.user))}")
        mistakes = mistakes_in(client.application)
        if channel_id:
            check = ChannelCheck(client)
            await check.run(channel_id)
            mistakes += check.mistakes
        if mistakes:
            raise Mistake(*mistakes)
        return "the application's settings let the bot work"


def ways_to_install(application: discord.AppInfo) -> list[str]:
    enabled = enabled_installs(application)
    for_servers, for_users = invite_link(application.id), user_install_link(application.id)
    return [
        f"Server installs are on. Invite the bot with {for_servers}"
        if enabled.guild
        else f"Server installs are off. Once they are on, invite the bot with {for_servers}",
        f"User installs are on. People add the app to their account with {for_users}"
        if enabled.user
        else "User installs are off, which is fine. For games in DMs, groups and servers without the bot, tick"
        " User Install under Installation in the Developer Portal, and restart the bot."
        f" People then add the app to their account with {for_users}",
    ]


def mistakes_in(application: discord.AppInfo) -> list[str]:
    mistakes = []
    if application.interactions_endpoint_url:
        mistakes.append(
            "the application has an Interactions Endpoint URL, so no command reaches the bot."
            " Clear it under General Information in the Developer Portal."
        )
    if application.bot_require_code_grant:
        mistakes.append(
            "the application requires a code grant, so no invite link adds the bot."
            " Turn off Requires OAuth2 Code Grant under Bot in the Developer Portal."
        )
    if mistake := _add_app_mistake(application):
        mistakes.append(mistake)
    return mistakes


def _add_app_mistake(application: discord.AppInfo) -> str | None:
    if not enabled_installs(application).guild:
        return "the application cannot be added to servers. In the Developer Portal's Installation, tick Guild Install."
    for_servers = application.guild_integration_config
    button = (for_servers and for_servers.oauth2_install_params) or application.install_params
    if application.custom_install_url or not button:
        return None
    if "bot" not in button.scopes:
        return (
            "Discord's Add App button installs the commands without the bot, which then cannot post."
            f" {_DEFAULTS} add the scope bot, with {_in_words(INVITED_WITH)}. The invite link works as it is."
        )
    missing = INVITED_WITH & ~button.permissions
    if missing.value and not button.permissions.administrator:
        return f"Discord's Add App button asks for too few permissions. {_DEFAULTS} add {_in_words(missing)}."
    return None


def _in_words(permissions: discord.Permissions) -> str:
    names = ["view_channels" if name == "read_messages" else name for name, held in permissions if held]
    return ", ".join(name.replace("_", " ").title().replace(" In ", " in ") for name in names)
