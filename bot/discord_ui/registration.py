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

T = TypeVar("T")


_TRANSLATED = (
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
    Location.choice_name,
)


log = logging.getLogger(__name__)


def anywhere(command: T) -> T:
    """For servers and the bot's DM, and with user installs for other DMs, groups and servers without the bot.

    Without it, a command is only for servers that have the bot. Put it on a command or a whole group,
    since Discord ignores it on a subcommand.
    """
    command = app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(command)
    return app_commands.allowed_installs(guilds=True, users=True)(command)


def works_anywhere(
    command: app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu,
) -> bool:
    whole = command if isinstance(command, app_commands.ContextMenu) else command.root_parent or command
    return whole.allowed_contexts is not None and whole.allowed_contexts.dm_channel


def enabled_installs(application: discord.AppInfo) -> app_commands.AppInstallationType:
    """What the operator has ticked in the Developer Portal. An application that lists nothing is for servers."""
    for_users = application.user_integration_config is not None
    for_servers = application.guild_integration_config is not None or not for_users
    return app_commands.AppInstallationType(guild=for_servers, user=for_users)


def keep_to_enabled_installs(tree: app_commands.CommandTree[Any]) -> None:
    """Discord refuses the whole list if one command names a kind of install that is off."""
    assert tree.client.application
    enabled = enabled_installs(tree.client.application)
    for command in tree.get_commands():
        # Merging makes new objects. The decorator's own are shared with every other bot in the process.
        installs = tree.allowed_installs.merge(command.allowed_installs or tree.allowed_installs)
        contexts = tree.allowed_contexts.merge(command.allowed_contexts or tree.allowed_contexts)
        installs.guild &= enabled.guild
        installs.user &= enabled.user
        contexts.private_channel &= installs.user
        command.allowed_installs, command.allowed_contexts = installs, contexts
        if not (installs.to_array() and contexts.to_array()):
            log.warning("Left out /%s, whose kind of install is off in the Developer Portal", command.name)
            kind = command.type if isinstance(command, app_commands.ContextMenu) else discord.AppCommandType.chat_input
            tree.remove_command(command.name, type=kind)


class Translator(app_commands.Translator):
    """Descriptions and choices. Names stay the same everywhere."""

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        if context.location not in _TRANSLATED or nearest(locale.value) == ENGLISH:
            return None
        return Wording(locale.value).say(string.message)


async def command_ids(tree: app_commands.CommandTree[Any], db: Database, *, register: bool) -> dict[str, int]:
    """By full name, such as "moderate ban". One process first registers them."""
    at_discord = await tree.fetch_commands()
    if register:
        at_discord = await _register(tree, db, at_discord)
    ids = {command.name: command.id for command in at_discord}
    return {
        command.qualified_name: ids[name]
        for command in tree.walk_commands()
        if isinstance(command, app_commands.Command) and (name := (command.root_parent or command).name) in ids
    }


async def _register(
    tree: app_commands.CommandTree[Any], db: Database, at_discord: list[app_commands.AppCommand]
) -> list[app_commands.AppCommand]:
    """Only if they have changed, here or at Discord, since Discord limits how many may be made in a day."""
    assert tree.translator
    keep_to_enabled_installs(tree)
    application_id = tree.client.application_id
    ours = [await command.get_translated_payload(tree, tree.translator) for command in tree.get_commands()]
    if await _are_noted(db.read(), application_id, _digest_of(ours, at_discord)):
        return at_discord
    if any(command.type.value == ENTRY_POINT for command in at_discord):
        await register_beside_entry_point(tree.client, ours)
        at_discord = await tree.fetch_commands()
    else:
        at_discord = await tree.sync()
    await _note(db, application_id, _digest_of(ours, at_discord))
    log.info("Registered %s commands with Discord", len(at_discord))
    return at_discord


def _digest_of(ours: list[dict[str, Any]], at_discord: list[app_commands.AppCommand]) -> str:
    """Discord fills in defaults of its own, so its list is compared with its earlier list, and never with ours."""
    theirs = [_outline(command) for command in sorted(at_discord, key=lambda command: command.id)]
    return digest(json.dumps([ours, theirs]))


def _outline(command: app_commands.AppCommand) -> dict[str, object]:
    permissions = command.default_member_permissions
    return {
        "definition": _without_translations(command.to_dict()),
        "permissions": None if permissions is None else permissions.value,
        "nsfw": command.nsfw,
    }


def _without_translations(value: object) -> object:
    """Discord returns them from a sync, but not from a fetch."""
    if isinstance(value, dict):
        return {key: _without_translations(each) for key, each in value.items() if not key.endswith("_localizations")}
    if isinstance(value, list):
        return [_without_translations(each) for each in value]
    return value


async def _are_noted(db: Reader, application_id: int | None, commands: str) -> bool:
    sql = "SELECT 1 FROM registered_commands WHERE application_id = ? AND digest = ?"
    return bool(await db.fetch(sql, application_id, commands))


async def _note(db: Database, application_id: int | None, commands: str) -> None:
    async with db.transaction() as tx:
        await tx.execute("DELETE FROM registered_commands WHERE application_id = ?", application_id)
        await tx.execute("INSERT INTO registered_commands VALUES (?, ?)", application_id, commands)
