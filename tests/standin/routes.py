"""The API's endpoints. None of them awaits, so each takes effect whole, in order of arrival."""

import json
import re
from functools import cache
from zlib import crc32

from . import installs, limits
from .channels import ANNOUNCEMENT_THREAD, PRIVATE_THREAD, PUBLIC_THREAD, Channel
from .errors import ApiError, refuse
from .permissions import Permission

NONCE_LIFE = 180
ENTRY_POINT = 4
ROUTES = []
WEBHOOK = r"/webhooks/\d+/(?P<token>[^/]+)"
WEBHOOK_MESSAGE = WEBHOOK + r"/messages/(?P<key>@original|\d+)"
CHANNEL = r"/channels/(?P<channel_id>\d+)"
MESSAGE = CHANNEL + r"/messages/(?P<message_id>\d+)"


def route(method, pattern):
    def register(handler):
        ROUTES.append((method, re.compile(pattern), handler))
        return handler

    return register


def resolve(method, path):
    for verb, pattern, handler in ROUTES:
        if verb == method and (match := pattern.fullmatch(path)):
            return handler, match.groupdict()
    raise ApiError(status=404, blame="the stand-in has no such route")


@route("POST", r"/interactions/\d+/(?P<token>[^/]+)/callback")
def callback(discord, request, token):
    interaction = _interaction(discord, token, 10062)
    type = request.json.get("type")
    message = interaction.respond(type, request.json.get("data") or {}, request.files)
    about = {"id": str(interaction.id), "type": interaction.type}
    if message:
        about["response_message_id"] = str(message.id)
        about["response_message_loading"] = message.loading
        about["response_message_ephemeral"] = message.private
    if message and not message.loading:
        return {"interaction": about, "resource": {"type": type, "message": message.to_json()}}
    return {"interaction": about}


@route("GET", "/users/@me/guilds")
def list_servers(discord, request):
    ids = sorted(guild.id for guild in discord.guilds_with_bot if guild.id > int(request.query["after"]))
    return [{"id": str(guild_id), "name": "A server"} for guild_id in ids[: int(request.query["limit"])]]


@route("POST", WEBHOOK)
def follow_up(discord, request, token):
    return _interaction(discord, token).follow_up(request.json, request.files).to_json()


@route("GET", WEBHOOK_MESSAGE)
def get_answer(discord, request, token, key):
    interaction = _interaction(discord, token)
    if interaction.callback_type is None:
        raise ApiError(10015)  # a fair question from a bot that stopped, and cannot know if it answered
    return interaction.find(key).to_json()


@route("PATCH", WEBHOOK_MESSAGE)
def edit_answer(discord, request, token, key):
    return _interaction(discord, token).edit(key, request.json, request.files).to_json()


@route("DELETE", WEBHOOK_MESSAGE)
def delete_answer(discord, request, token, key):
    _interaction(discord, token).find(key).delete()


@route("POST", CHANNEL + "/messages")
def create_message(discord, request, channel_id):
    channel = _channel(discord, channel_id)
    channel.require(channel.permission_to_send)
    _require_for_content(channel, request)
    if channel.parent and request.json.get("allowed_mentions", {}).get("roles"):
        discord.violations.append("mentioned a role in a thread, which adds its members to that")
    nonces = discord.nonces
    now = discord.clock.now()
    while nonces and next(iter(nonces.values()))[0] < now - NONCE_LIFE:
        nonces.popitem(last=False)
    nonce = request.json.get("nonce")
    if request.json.get("enforce_nonce") and nonce in nonces:
        message = nonces[nonce][1]
        if message.deleted:
            raise ApiError(10008)
    else:
        message = channel.post(request.json, request.files)
        if nonce is not None:
            nonces.setdefault(nonce, (now, message))
    return message.to_json() | {"nonce": nonce}


@route("PATCH", MESSAGE)
def edit_message(discord, request, channel_id, message_id):
    message = _message(_channel(discord, channel_id), message_id)
    _require_for_content(message.channel, request)
    if not message.channel.archived:
        message.channel.count_edit(message)
    message.edit(request.json, request.files)
    return message.to_json()


@route("POST", CHANNEL + r"(?:/messages/(?P<message_id>\d+))?/threads")
def create_thread(discord, request, channel_id, message_id):
    channel = _channel(discord, channel_id)
    if channel.type not in (0, 5):
        raise ApiError(50024, blame=f"started a thread in a channel of type {channel.type}")
    private = not message_id and request.json.get("type", PRIVATE_THREAD) == PRIVATE_THREAD
    channel.require(Permission.CREATE_PRIVATE_THREADS if private else Permission.CREATE_PUBLIC_THREADS)
    refuse(limits.thread_faults(request.json))
    thread_id = _message(channel, message_id).id if message_id else None
    if thread_id in discord.channels:
        raise ApiError(160004)
    public_type = ANNOUNCEMENT_THREAD if channel.type == 5 else PUBLIC_THREAD
    type = PRIVATE_THREAD if private else public_type
    if not message_id and request.json.get("type", type) != type:
        raise ApiError(50035, blame=f"asked for a thread of type {request.json['type']} where they are of type {type}")
    thread = Channel(channel.guild, request.json["name"], type, parent=channel, id=thread_id)
    thread.auto_archive_duration = request.json.get("auto_archive_duration") or thread.auto_archive_duration
    return thread.to_json()


@route("GET", CHANNEL)
def get_channel(discord, request, channel_id):
    return _channel(discord, channel_id).to_json()


@route("DELETE", MESSAGE)
def delete_message(discord, request, channel_id, message_id):
    message = _message(_channel(discord, channel_id), message_id)
    message.channel.check_unlocked()
    message.delete()


@route("PATCH", CHANNEL)
def edit_channel(discord, request, channel_id):
    channel = _channel(discord, channel_id)
    changes = request.json
    if not channel.parent:
        channel.require(Permission.MANAGE_CHANNELS)
    channel.check_unlocked()
    if changes.get("locked"):
        channel.require(Permission.MANAGE_THREADS)
    if channel.archived and changes.get("archived", True) and changes.keys() - {"archived"}:
        raise ApiError(50083)
    refuse(limits.thread_faults({"name": channel.name} | changes))
    if changes.get("auto_archive_duration"):
        channel.auto_archive_duration = changes["auto_archive_duration"]
        channel.archived = False  # it counts as activity
    for key in changes.keys() & {"name", "archived", "locked"}:
        setattr(channel, key, changes[key])
    return channel.to_json()


@route("GET", "/users/@me")
def log_in(discord, request):
    discord.rate_limits.note_login()
    return discord.bot.user_json() | {"mfa_enabled": False, "locale": "en-US"}


@route("GET", "(?:/oauth2)?/applications/@me")
def get_application(discord, request):
    """Return the application object. A test changes its fields by setting `discord.application_settings`."""
    return {
        "id": str(discord.bot.id), "name": discord.bot.name, "description": "", "icon": None, "flags": 0,
        "bot_public": True, "bot_require_code_grant": False, "verify_key": "0" * 64, "team": None,
        "owner": discord.bot.user_json(), "approximate_guild_count": len(discord.guilds_with_bot),
        "interactions_endpoint_url": discord.interactions_endpoint_url,
        "type": None, "flags_new": "0", "redirect_uris": [], "role_connections_verification_url": None,
        "approximate_user_install_count": len(discord.installers), "approximate_user_authorization_count": 0,
        "explicit_content_filter": 0, "eligible_oauth2_scopes": [],
        "integration_types_config": installs.integration_types_config(discord),
    } | discord.application_settings  # fmt: skip


@route("GET", "/gateway/bot")
def get_gateway(discord, request):
    left = 1000 - discord.gateway.identifies
    starts = {"total": 1000, "remaining": left, "reset_after": 86_400_000, "max_concurrency": 1}
    url = discord.urls(request.client)[1]
    return {"url": url, "shards": discord.shards, "session_start_limit": starts}


@route("GET", r"/applications/\d+/commands")
def get_commands(discord, request):
    return discord.commands if request.query.get("with_localizations") else _without_localizations(discord.commands)


@route("PUT", r"/applications/\d+/commands")
def put_commands(discord, request):
    enabled = installs.enabled_types(discord)
    refuse(_command_faults(json.dumps(request.json)) + limits.place_faults(request.json, enabled))
    if _has_entry_point(discord.commands) and not _has_entry_point(request.json):
        raise ApiError(50240, blame="left out the Entry Point command")
    ids = {command["name"]: command["id"] for command in discord.commands}
    version = discord.snowflake()
    common = {"application_id": str(discord.bot.id), "version": str(version), "type": 1, "description": ""}
    discord.commands = [common | command for command in request.json]
    for command in discord.commands:
        # Later ids salt the tests' deals, so a command takes no id of its own: adding one would change every deal.
        command["id"] = ids.get(command["name"]) or str(version - crc32(command["name"].encode()))
        command["integration_types"] = command.get("integration_types") or enabled
    return discord.commands


def _has_entry_point(commands):
    return any(command.get("type") == ENTRY_POINT for command in commands)


@cache
def _command_faults(as_json):
    """Return what is wrong with these commands. It is cached, since nearly every test registers the same ones."""
    return limits.command_faults(json.loads(as_json))


def _without_localizations(value):
    if isinstance(value, dict):
        return {key: _without_localizations(each) for key, each in value.items() if not key.endswith("_localizations")}
    return [_without_localizations(each) for each in value] if isinstance(value, list) else value


def _interaction(discord, token, code=10015):
    if token not in discord.interactions:
        raise ApiError(code, blame="used a token that it was never given" if discord.remember else None)
    return discord.interactions[token]


def _channel(discord, channel_id):
    channel = discord.channels.get(int(channel_id))
    if channel is None:
        raise ApiError(10003)
    channel.require(Permission.VIEW_CHANNEL)
    return channel


def _message(channel, message_id):
    if int(message_id) not in channel.by_id:
        raise ApiError(10008)
    return channel.by_id[int(message_id)]


def _require_for_content(channel, request):
    if request.json.get("embeds"):
        channel.require(Permission.EMBED_LINKS)
    if request.files:
        channel.require(Permission.ATTACH_FILES)
    if request.json.get("message_reference"):
        channel.require(Permission.READ_MESSAGE_HISTORY)
