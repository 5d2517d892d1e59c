"""Telling Discord which commands there are."""

import json
import logging
from typing import Any

from discord import app_commands

from bot.discord_ui.interactions.places import keep_to_enabled_installs
from bot.discord_ui.sending.errors import REQUEST_ERRORS, describe
from bot.services import Services
from engine.dealing import digest

log = logging.getLogger(__name__)


async def register_commands(tree: app_commands.CommandTree[Any], services: Services) -> None:
    """Only if they have changed, here or at Discord, since Discord limits how many may be made in a day."""
    assert tree.translator
    keep_to_enabled_installs(tree)
    application_id = tree.client.application_id
    ours = [await command.get_translated_payload(tree, tree.translator) for command in tree.get_commands()]
    try:
        at_discord = await tree.fetch_commands()
        if not await services.servers.commands_are_noted(application_id, _digest_of(ours, at_discord)):
            at_discord = await tree.sync()
            await services.servers.note_commands(application_id, _digest_of(ours, at_discord))
            log.info("Registered %s commands with Discord", len(at_discord))
    except REQUEST_ERRORS as error:
        log.error("Could not register the commands, and will try at the next start: %s", describe(error))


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
