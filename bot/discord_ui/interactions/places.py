"""Where each command can be typed. One without `@anywhere` is only for servers that have the bot."""

import logging
from typing import Any, TypeVar

import discord
from discord import app_commands

log = logging.getLogger(__name__)

T = TypeVar("T")


def anywhere(command: T) -> T:
    """For servers and the bot's DM, and with user installs for other DMs, groups and servers without the bot.

    Put it on a command or a whole group, since Discord ignores it on a subcommand.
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
