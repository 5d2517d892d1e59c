"""Telling Discord which commands there are, where each can be typed, and what it is called in each language."""

import json
import logging
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.core.languages import ENGLISH, nearest
from bot.core.wording import Wording
from bot.discord_ui.internals import ENTRY_POINT, register_beside_entry_point
from bot.storage.database import Database, Reader
from engine.cards import digest

log = logging.getLogger(__name__)

T = TypeVar("T")

_TRANSLATED = (
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
    Location.choice_name,
)


def anywhere(command: T) -> T:
    """Allow a command in servers and the bot's DM, and by user install in other DMs, groups and servers.

    Without this decorator, a command is only for servers that have the bot. Put it on a command or a whole group,
    since Discord ignores it on a subcommand.
    """
    command = app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(command)
    return app_commands.allowed_installs(guilds=True, users=True)(command)


def works_anywhere(
    command: app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu,
) -> bool:
    """Return whether a command, or the group that it belongs to, is marked `@anywhere`."""
    top_level = command
    if not isinstance(command, app_commands.ContextMenu) and command.root_parent:
        top_level = command.root_parent
    return top_level.allowed_contexts is not None and top_level.allowed_contexts.dm_channel


def enabled_installs(application: discord.AppInfo) -> app_commands.AppInstallationType:
    """Return the kinds of install that are ticked in the Developer Portal. With none listed, it is for servers."""
    for_users = application.user_integration_config is not None
    for_servers = application.guild_integration_config is not None or not for_users
    return app_commands.AppInstallationType(guild=for_servers, user=for_users)


def _limit_to_enabled_installs(tree: app_commands.CommandTree[Any]) -> None:
    """Take from each command the kinds of install that are off, and remove any command that is then of no use.

    Discord refuses the whole list if one command names a kind of install that is off in the Developer Portal.
    """
    assert tree.client.application
    enabled = enabled_installs(tree.client.application)
    for command in tree.get_commands():
        # Merging makes new objects. The decorator's own are shared with every other bot in the process.
        installs = tree.allowed_installs.merge(command.allowed_installs or tree.allowed_installs)
        contexts = tree.allowed_contexts.merge(command.allowed_contexts or tree.allowed_contexts)
        installs.guild &= enabled.guild
        installs.user &= enabled.user
        contexts.private_channel &= installs.user
        command.allowed_installs = installs
        command.allowed_contexts = contexts
        if not installs.to_array() or not contexts.to_array():
            log.warning("Left out /%s, whose kind of install is off in the Developer Portal", command.name)
            if isinstance(command, app_commands.ContextMenu):
                tree.remove_command(command.name, type=command.type)
            else:
                tree.remove_command(command.name, type=discord.AppCommandType.chat_input)


class Translator(app_commands.Translator):
    """The translator of commands' descriptions and choices. Their names stay the same in every language."""

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        """Return a description or a choice in this locale's language, or None to leave the text in English."""
        if context.location not in _TRANSLATED or nearest(locale.value) == ENGLISH:
            return None
        return Wording(locale.value).say(string.message)


async def fetch_command_ids(tree: app_commands.CommandTree[Any], db: Database, *, register: bool) -> dict[str, int]:
    """Return Discord's id for each slash command by its full name, such as "moderate ban".

    A subcommand has its group's id. With `register`, which only one process passes, register the commands first.
    """
    at_discord = await tree.fetch_commands()
    if register:
        at_discord = await _register_if_changed(tree, db, at_discord)
    top_level_ids = {command.name: command.id for command in at_discord}

    ids = {}
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Command):
            top_level = command.root_parent or command
            if top_level.name in top_level_ids:
                ids[command.qualified_name] = top_level_ids[top_level.name]
    return ids


async def _register_if_changed(
    tree: app_commands.CommandTree[Any], db: Database, at_discord: list[app_commands.AppCommand]
) -> list[app_commands.AppCommand]:
    """Register the commands if they have changed, here or at Discord, and return the list that Discord then has.

    Unchanged ones are not sent, since Discord limits how many commands may be made in a day.
    """
    assert tree.translator
    _limit_to_enabled_installs(tree)
    application_id = tree.client.application_id
    ours = [await command.get_translated_payload(tree, tree.translator) for command in tree.get_commands()]
    if await _is_digest_stored(db.read(), application_id, _digest_of(ours, at_discord)):
        return at_discord

    if any(command.type.value == ENTRY_POINT for command in at_discord):
        await register_beside_entry_point(tree.client, ours)
        at_discord = await tree.fetch_commands()
    else:
        at_discord = await tree.sync()
    await _store_digest(db, application_id, _digest_of(ours, at_discord))
    log.info("Registered %s commands with Discord", len(at_discord))
    return at_discord


def _digest_of(ours: list[dict[str, Any]], at_discord: list[app_commands.AppCommand]) -> str:
    """Return a digest that changes if either our list of commands or Discord's does.

    Discord fills in defaults of its own, so its list can be compared with its earlier list, but never with ours.
    """
    theirs = [_comparable_form(command) for command in sorted(at_discord, key=lambda command: command.id)]
    return digest(json.dumps([ours, theirs]))


def _comparable_form(command: app_commands.AppCommand) -> dict[str, object]:
    """Return a registered command as plain data, which is the same whether it came from a sync or from a fetch."""
    permissions = command.default_member_permissions
    return {
        "definition": _without_translations(command.to_dict()),
        "permissions": None if permissions is None else permissions.value,
        "nsfw": command.nsfw,
    }


def _without_translations(value: object) -> object:
    """Return JSON data without its `*_localizations` keys. Discord returns those from a sync, but not from a fetch."""
    if isinstance(value, dict):
        return {key: _without_translations(item) for key, item in value.items() if not key.endswith("_localizations")}
    if isinstance(value, list):
        return [_without_translations(item) for item in value]
    return value


async def _is_digest_stored(db: Reader, application_id: int | None, commands_digest: str) -> bool:
    """Return whether this is the digest that was stored when the application's commands were last registered."""
    sql = "SELECT 1 FROM registered_commands WHERE application_id = ? AND digest = ?"
    return bool(await db.fetch(sql, application_id, commands_digest))


async def _store_digest(db: Database, application_id: int | None, commands_digest: str) -> None:
    """Store the digest of the commands that were just registered, in place of the application's last."""
    async with db.transaction() as tx:
        await tx.execute("DELETE FROM registered_commands WHERE application_id = ?", application_id)
        await tx.execute("INSERT INTO registered_commands VALUES (?, ?)", application_id, commands_digest)
