"""The few things for which discord.py has no public way. Nothing else in the bot uses its internals."""

import asyncio
import logging
import time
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
    """An object that reads "@original" in a URL. discord.py would percent-encode the @ of a real string."""

    def __str__(self) -> str:
        return "@original"


# A webhook's methods take a message id, but Discord has a name for an interaction's first answer.
ORIGINAL_RESPONSE = cast(int, _Original())

_JUST_NOW_SECONDS = 1  # which also keeps our heartbeats within the gateway's 120 events a minute
_HEARTBEAT_WAIT_SECONDS = 2

ENTRY_POINT = 4  # the type of the command that launches an Activity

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
    """Return the base address to which discord.py sends its requests."""
    return Route.BASE


def avatar_asset(client: discord.Client, avatar: Avatar) -> discord.Asset:
    """Return the asset for an avatar's stored hash. The public way needs the user fetched first."""
    if avatar.guild_id:
        return discord.Asset._from_guild_avatar(client._connection, avatar.guild_id, avatar.user_id, avatar.hash)
    return discord.Asset._from_avatar(client._connection, avatar.user_id, avatar.hash)


async def advised_shard_count(client: discord.Client) -> int:
    """Return how many shards Discord advises for this bot.

    discord.py can ask for this itself, but then dials the gateway that Discord names instead of ours.
    """
    count, _gateway, _limits = await client.http.get_bot_gateway()
    return count


async def gateway_answers(client: discord.AutoShardedClient, shard_id: int) -> bool:
    """Return whether a shard has just received something, or else answers a heartbeat that is sent now.

    By itself, discord.py takes a minute or more to notice a connection that has gone silent without closing.
    """
    if not client.get_shard(shard_id):  # the demo's simulation has no gateway
        return True
    socket = client._get_websocket(shard_id=shard_id)
    heartbeats = socket._keep_alive
    if not heartbeats:
        return False
    just_now = time.perf_counter() - _JUST_NOW_SECONDS
    try:
        async with asyncio.timeout(_HEARTBEAT_WAIT_SECONDS):
            if max(heartbeats._last_recv, heartbeats._last_send) < just_now:
                await socket.send_heartbeat(heartbeats.beat())
            while heartbeats._last_recv < just_now:  # noqa: ASYNC110 (discord.py has no event for this)
                await asyncio.sleep(0.02)
    except (OSError, discord.ConnectionClosed):  # a timeout is an OSError
        return False
    return True


def replace_buckets(client: discord.Client, new_bucket: Callable[[], Any], longest_wait: float) -> None:
    """Make discord.py count rate limits with our buckets, and raise on a 429 whose wait exceeds `longest_wait`."""
    http = client.http

    def get_ratelimit(key: str) -> Any:
        """Return the bucket for a route's key, and make one if there is none."""
        if key not in http._buckets:
            http._try_clear_expired_ratelimits()
            http._buckets[key] = new_bucket()
        return http._buckets[key]

    http.get_ratelimit = get_ratelimit  # type: ignore[method-assign]
    http.max_ratelimit_timeout = longest_wait


def make_requests_safe_to_cancel(client: discord.Client) -> None:
    """Patch the client so that a cancelled request ends discord.py's pause for a global rate limit.

    Otherwise a request that is cancelled while it sleeps through a global 429 leaves all the others paused for ever.
    """
    http = client.http
    plain_request = http.request

    async def request(*args: Any, **options: Any) -> Any:
        """Make a request, and lift any global pause if it is cancelled."""
        try:
            return await plain_request(*args, **options)
        except asyncio.CancelledError:
            http._global_over.set()
            raise

    http.request = request  # type: ignore[method-assign]


async def start_thread(client: discord.Client, channel_id: int, message_id: int, name: str, idle_minutes: int) -> None:
    """Start a thread from a message, in one request. Discord archives it after `idle_minutes` without activity.

    The public way needs the channel fetched first: a second request, even when no thread can be had.
    """
    duration = cast("ThreadArchiveDuration", idle_minutes)
    await client.http.start_thread_with_message(channel_id, message_id, name=name, auto_archive_duration=duration)


async def register_beside_entry_point(client: discord.Client, commands: list[dict[str, Any]]) -> None:
    """Register these global commands, and keep any Entry Point command that the application has for an Activity.

    Discord refuses a list that leaves that command out, and discord.py knows nothing of it.
    """
    assert client.application_id
    listing = Route("GET", "/applications/{application_id}/commands", application_id=client.application_id)
    at_discord = await client.http.request(listing, params={"with_localizations": "true"})
    entry_points = [command for command in at_discord if command["type"] == ENTRY_POINT]
    await client.http.bulk_upsert_global_commands(client.application_id, [*commands, *entry_points])


def came_by_user_install_alone(interaction: discord.Interaction) -> bool:
    """Return whether an interaction reached the bot only because somebody added it to their own account.

    `is_user_integration` asks whether the caller is the installer, which somebody who clicks need not be.
    """
    user_install = 1
    return set(interaction._integration_owners) == {user_install}


def guard_parsers(client: discord.Client) -> None:
    """Wrap discord.py's gateway parsers, so that an event which they cannot read is logged and skipped.

    An error in a parser would otherwise end the shard, and the process with it. Interactions are also completed first.
    """
    parsers = client._connection.parsers
    parsers["INTERACTION_CREATE"] = partial(_parse_interaction, client, parsers["INTERACTION_CREATE"])
    for event, parse in parsers.items():
        parsers[event] = partial(_parse_or_skip, event, parse)


def _parse_interaction(client: discord.Client, parse: Callable[[Any], None], data: Any) -> None:
    """Parse an interaction, after filling in its channel's missing fields and its server's features."""
    if "channel" in data:
        data["channel"] = _CHANNEL_DEFAULTS | data["channel"]
    if "guild" in data:
        # With no intents a server is an empty stub, which discord.py never fills in from an interaction.
        guild = client.get_guild(int(data["guild"]["id"]))
        if guild:
            guild.features = data["guild"].get("features", [])
    parse(data)


def _parse_or_skip(event: str, parse: Callable[[Any], None], data: Any) -> None:
    """Parse a gateway event, and log any error instead of raising it."""
    try:
        parse(data)
    except Exception:
        log.exception("Skipped a %s event that discord.py could not read", event)
