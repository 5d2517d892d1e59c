"""The few things for which discord.py has no public way. Nothing else in the bot uses its internals."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.core.people import Avatar

if TYPE_CHECKING:
    from discord.types.threads import ThreadArchiveDuration

log = logging.getLogger(__name__)


class _Original:
    """Not a string, since discord.py would percent-encode the @ of one."""

    def __str__(self) -> str:
        return "@original"


# A webhook's methods take a message id, but Discord has a name for an interaction's first answer.
ORIGINAL_RESPONSE = cast(int, _Original())

ENTRY_POINT = 4  # a type of command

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


def use_addresses(api_url: str | None, gateway_url: str | None, cdn_url: str | None = None) -> None:
    """Point every client in this process at a proxy or a stand-in."""
    if api_url:
        Route.BASE = api_url
    if gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)
    if cdn_url:
        discord.Asset.BASE = cdn_url


def api_url() -> str:
    return Route.BASE


def avatar_asset(client: discord.Client, avatar: Avatar) -> discord.Asset:
    """Return the asset for a stored hash. The public way needs the user fetched first."""
    if avatar.guild_id:
        return discord.Asset._from_guild_avatar(client._connection, avatar.guild_id, avatar.user_id, avatar.hash)
    return discord.Asset._from_avatar(client._connection, avatar.user_id, avatar.hash)


async def advised_shard_count(client: discord.Client) -> int:
    """discord.py asks for this itself, but then dials the gateway that Discord names instead of ours."""
    count, _gateway, _limits = await client.http.get_bot_gateway()
    return count


def replace_buckets(client: discord.Client, new_bucket: Callable[[], Any], longest_wait: float) -> None:
    """Count rate limits with buckets of our own, and have a 429 raised if its wait is any longer."""
    http = client.http

    def get_ratelimit(key: str) -> Any:
        if key not in http._buckets:
            http._try_clear_expired_ratelimits()
            http._buckets[key] = new_bucket()
        return http._buckets[key]

    http.get_ratelimit = get_ratelimit  # type: ignore[method-assign]
    http.max_ratelimit_timeout = longest_wait


def make_requests_safe_to_cancel(client: discord.Client) -> None:
    """One that is cancelled while it sleeps through a global 429 would leave all the others paused for ever."""
    http, plain_request = client.http, client.http.request

    async def request(*args: Any, **options: Any) -> Any:
        try:
            return await plain_request(*args, **options)
        except asyncio.CancelledError:
            http._global_over.set()
            raise

    http.request = request  # type: ignore[method-assign]


async def start_thread(client: discord.Client, channel_id: int, message_id: int, name: str, idle_minutes: int) -> None:
    """The public way needs the channel fetched first: a second request, even when no thread can be had."""
    duration = cast("ThreadArchiveDuration", idle_minutes)
    await client.http.start_thread_with_message(channel_id, message_id, name=name, auto_archive_duration=duration)


async def register_beside_entry_point(client: discord.Client, commands: list[dict[str, Any]]) -> None:
    """Discord refuses a list that leaves out an Activity's Entry Point command, of which discord.py knows nothing."""
    assert client.application_id
    listing = Route("GET", "/applications/{application_id}/commands", application_id=client.application_id)
    at_discord = await client.http.request(listing, params={"with_localizations": "true"})
    entry_points = [each for each in at_discord if each["type"] == ENTRY_POINT]
    await client.http.bulk_upsert_global_commands(client.application_id, [*commands, *entry_points])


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
