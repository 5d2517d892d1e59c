"""The few things for which discord.py has no public way. Nothing else in the bot uses its internals."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

log = logging.getLogger(__name__)


class _Original:
    """Not a string, since discord.py would percent-encode the @ of one."""

    def __str__(self) -> str:
        return "@original"


# A webhook's methods take a message id, but Discord has a name for an interaction's first answer.
ORIGINAL_RESPONSE = cast(int, _Original())

# discord.py requires these of an interaction's channel, though Discord does not promise them.
_CHANNEL_DEFAULTS = {
    "name": "",
    "position": 0,
    "bitrate": 0,
    "user_limit": 0,
    "owner_id": 0,
    "parent_id": 0,
    "message_count": 0,
    "member_count": 0,
    "thread_metadata": {"archived": False, "auto_archive_duration": 0, "archive_timestamp": None},
}


def use_addresses(api_url: str | None, gateway_url: str | None) -> None:
    """Point every client in this process at a proxy or a stand-in."""
    if api_url:
        Route.BASE = api_url
    if gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)


def api_url() -> str:
    return Route.BASE


async def advised_shard_count(client: discord.Client) -> int:
    """discord.py asks for this itself, but then dials the gateway that Discord names instead of ours."""
    count, _gateway, _limits = await client.http.get_bot_gateway()
    return count


def came_by_user_install_alone(interaction: discord.Interaction) -> bool:
    """`is_user_integration` asks whether the caller is the installer, which somebody who clicks need not be."""
    user_install = 1
    return set(interaction._integration_owners) == {user_install}


def guard_parsers(client: discord.Client) -> None:
    """An error in one of discord.py's parsers would end the shard, and the process with it."""
    parsers = client._connection.parsers
    parsers["INTERACTION_CREATE"] = partial(_parse_interaction, client, parsers["INTERACTION_CREATE"])
    for event, parse in parsers.items():
        parsers[event] = partial(_parse_or_skip, event, parse)


def _parse_interaction(client: discord.Client, parse: Callable[[Any], None], data: Any) -> None:
    if "channel" in data:
        data["channel"] = _CHANNEL_DEFAULTS | data["channel"]
    # With no intents a server is an empty stub, which discord.py never fills in from an interaction.
    if "guild" in data and (guild := client.get_guild(int(data["guild"]["id"]))):
        guild.features = data["guild"].get("features", [])
    parse(data)


def _parse_or_skip(event: str, parse: Callable[[Any], None], data: Any) -> None:
    try:
        parse(data)
    except Exception:
        log.exception("Skipped a %s event that discord.py could not read", event)
