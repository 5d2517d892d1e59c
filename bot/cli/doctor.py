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
from bot.storage import opening
from bot.storage.schema import newest_format

_LONGEST_429_SECONDS = 30  # the longest rate limit that discord.py sleeps through; it takes no lower figure
_TIMEOUT_SECONDS = _LONGEST_429_SECONDS + 5
_DEFAULTS = "In the Developer Portal, under Installation, Default Install Settings, Guild Install,"


def main(channel: int | None = None) -> int:
    """Run every check, even after one fails, and then raise one Mistake with all that they found."""
    print(f"casualty-war {__version__}")
    config = setting_up.load_config()
    setting_up.start_logging(config)
    mistakes: list[str] = []
    for check in (_check_settings, _check_database, partial(_check_discord, channel_id=channel)):
        try:
            finding = asyncio.run(check(config))
            print(f"ok: {printable(finding)}")
        except Mistake as mistake:
            mistakes += mistake.args
    already_said = " ".join(mistakes)
    mistakes += [doubt for doubt in config.doubts if doubt not in already_said]
    if mistakes:
        raise Mistake(*mistakes)
    return 0


async def _check_settings(config: Config) -> str:
    """Raise a Mistake if the settings cannot work on this host. Otherwise return the line to print."""
    if config.metrics_port:
        require_extra("metrics", "METRICS_PORT", "prometheus_client")
    if config.on_heroku and isinstance(config.database, Path):
        raise Mistake(HEROKU_WARNING)
    return "the settings can be read"


async def _check_database(config: Config) -> str:
    """Raise a Mistake if the bot could not use the database. Otherwise return the line to print."""
    with setting_up.explain_database_errors(config):
        stored_format = await opening.check_database(config.database)
    name = setting_up.database_place(config)
    if not stored_format:
        return f"{name} will be set up at the first start"
    if stored_format < newest_format():
        return f"{name} opens, and the next start will upgrade it from format {stored_format} to {newest_format()}"
    return f"{name} opens, and can be written"


async def _check_discord(config: Config, channel_id: int | None) -> str:
    """Log in, print how to install the bot, and check the application's settings and the channel, if one is given.

    Raise a Mistake with all that is wrong, or return the line to print.
    """
    if not config.token:
        raise Mistake(connecting.no_token_message(config))
    # This comes before the login, so that another secret of the application's is not sent anywhere.
    if mistake := connecting.lookalike_message(config.token):
        raise Mistake(mistake)
    connecting.point_at_discord(config)
    async with discord.Client(intents=discord.Intents.none(), max_ratelimit_timeout=_LONGEST_429_SECONDS) as client:
        with connecting.explain_discord_errors(config):
            await asyncio.wait_for(client.login(config.token), _TIMEOUT_SECONDS)
        assert client.application
        print(*_ways_to_install(client.application), sep="\n")
        print(f"ok: the token is that of {printable(str(client.user))}")
        mistakes = _mistakes_in_portal(client.application)
        if channel_id:
            check = ChannelCheck(client, fetches_avatars=config.fetches_avatars)
            await check.run(channel_id)
            mistakes += check.mistakes
        if mistakes:
            raise Mistake(*mistakes)
        return "the application's settings let the bot work"


def _ways_to_install(application: discord.AppInfo) -> list[str]:
    """Return a line on server installs and one on user installs: whether they are on, and their link."""
    enabled = enabled_installs(application)
    server_link = invite_link(application.id)
    if enabled.guild:
        for_servers = f"Server installs are on. Invite the bot with {server_link}"
    else:
        for_servers = f"Server installs are off. Once they are on, invite the bot with {server_link}"
    user_link = user_install_link(application.id)
    if enabled.user:
        for_users = f"User installs are on. People add the app to their account with {user_link}"
    else:
        for_users = (
            "User installs are off, which is fine. For games in DMs, groups and servers without the bot, tick"
            " User Install under Installation in the Developer Portal, and restart the bot."
            f" People then add the app to their account with {user_link}"
        )
    return [for_servers, for_users]


def _mistakes_in_portal(application: discord.AppInfo) -> list[str]:
    """Return a line for each setting in the Developer Portal that keeps the bot from working."""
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
    """Return why Discord's Add App button would not give a server a working bot, or None if nothing shows that."""
    if not enabled_installs(application).guild:
        return "the application cannot be added to servers. In the Developer Portal's Installation, tick Guild Install."
    for_servers = application.guild_integration_config
    install_params = application.install_params
    if for_servers and for_servers.oauth2_install_params:
        install_params = for_servers.oauth2_install_params
    if application.custom_install_url or not install_params:
        return None
    if "bot" not in install_params.scopes:
        return (
            "Discord's Add App button installs the commands without the bot, which then cannot post."
            f" {_DEFAULTS} add the scope bot, with {_permission_names(INVITED_WITH)}. The invite link works as it is."
        )
    missing = INVITED_WITH & ~install_params.permissions
    if missing.value and not install_params.permissions.administrator:
        return f"Discord's Add App button asks for too few permissions. {_DEFAULTS} add {_permission_names(missing)}."
    return None


def _permission_names(permissions: discord.Permissions) -> str:
    """List the permissions that are set, by the names that Discord shows."""
    names = []
    for name, is_set in permissions:
        if not is_set:
            continue
        if name == "read_messages":
            names.append("View Channels")
        else:
            names.append(name.replace("_", " ").title().replace(" In ", " in "))
    return ", ".join(names)
