"""Turns a plain function of a `Call` into a slash command or a button, inside the one error handler."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import discord
from discord import app_commands

from bot.discord_ui.call import Call, Interaction
from bot.discord_ui.errors import answer
from bot.discord_ui.payloads import BUTTON_PREFIX
from bot.models.refusal import Reason, Refusal

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
Command: TypeAlias = app_commands.Command[Any, ..., None]

COMMANDS: list[Command] = []
_BUTTONS: dict[str, Callable[..., Awaitable[None]]] = {}


def command(description: str, **options: str) -> Callable[[Callable[..., Awaitable[None]]], Command]:
    """The function's name is the command's, and its parameters after the call are the `options` described."""

    def register(handler: Callable[..., Awaitable[None]]) -> Command:
        name = handler.__name__.rstrip("_")

        async def callback(interaction: Interaction, **values: object) -> None:
            await answer(interaction, name, lambda call: handler(call, **values))

        callback.__dict__["__signature__"] = inspect.signature(handler)
        callback.__qualname__ = callback.__name__  # discord.py takes a nested function's dotted name for a method's
        app_commands.describe(**options)(callback)
        made: Command = app_commands.command(name=name, description=description)(callback)
        COMMANDS.append(made)
        return made

    return register


def choices(labels: Mapping[Any, str]) -> list[app_commands.Choice[str]]:
    """From each value to its label, which is translated."""
    return [
        app_commands.Choice(name=app_commands.locale_str(label), value=str(value)) for value, label in labels.items()
    ]


def button(action: str) -> Callable[[Handler], Handler]:
    """Handles each Button with this `action`. Its `args` fill the parameters after the call, by their types."""

    def register(handler: Handler) -> Handler:
        _BUTTONS[action] = handler
        return handler

    return register


async def clicked(interaction: Interaction) -> None:
    """Route a click by its id alone, so that it works after a restart.

    discord.py's DynamicItem would drop, unanswered, a click on a button that an edit has just replaced.
    """
    custom_id = str(dict(interaction.data or {}).get("custom_id"))
    prefix, _, rest = custom_id.partition(":")
    action, *args = rest.split(":")
    handler = _BUTTONS.get(action) if prefix == BUTTON_PREFIX else None

    async def handle(call: Call) -> None:
        if not handler:
            raise Refusal(Reason.OUTDATED)
        _, *parameters = inspect.signature(handler).parameters.values()
        try:
            values = [parameter.annotation(text) for parameter, text in zip(parameters, args, strict=True)]
        except ValueError:
            raise Refusal(Reason.OUTDATED) from None
        await handler(call, *values)

    await answer(interaction, f"{action}_button" if handler else "unknown", handle)


async def not_understood(interaction: discord.Interaction[Any], error: app_commands.AppCommandError) -> None:
    """For what goes wrong before a command's own code runs, such as a command that no longer exists."""

    async def refuse(call: Call) -> None:
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            raise Refusal(Reason.OUTDATED)
        raise Refusal(Reason.BAD_OPTION) if isinstance(error, app_commands.TransformerError) else error

    await answer(interaction, "unknown", refuse)
