"""Routing clicks by their custom id, `cw:action:args`, so that a button works for ever and needs no stored view.

discord.py's DynamicItem would drop, unanswered, a click on a button that an edit has just replaced.
"""

import inspect
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeAlias, TypeVar, get_type_hints

import discord
from discord.ext import commands

from bot.core.refusals import OUTDATED, Refusal
from bot.discord_ui.actions import is_click
from bot.discord_ui.errors import ErrorHandler
from bot.discord_ui.gate import Gate
from bot.discord_ui.sending.messages import BUTTON_PREFIX
from bot.discord_ui.sending.response import Response

Callback: TypeAlias = Callable[..., Awaitable[None]]
Method = TypeVar("Method", bound=Callback)

_ACTION_ATTRIBUTE = "button_action"


def button(action: str) -> Callable[[Method], Method]:
    """Mark a cog's method as the callback of each `Button` with this action.

    The button's `args` fill the parameters after the interaction, each converted by its annotation. Those with
    a default may be left out, so a parameter can be added without breaking the buttons that are already posted.
    """

    def mark(method: Method) -> Method:
        setattr(method, _ACTION_ATTRIBUTE, action)
        return method

    return mark


class _Route(NamedTuple):
    """The method that handles one button action, and how to read its arguments from a custom id."""

    cog: commands.Cog
    callback: Callback
    converters: list[Callable[[str], object]]
    fewest_args: int


class ButtonRouter:
    """The table that leads from a button's action to the `@button` method of a cog."""

    def __init__(self, gate: Gate, errors: ErrorHandler) -> None:
        self._gate = gate
        self._errors = errors
        self._routes: dict[str, _Route] = {}

    def add_cog(self, cog: commands.Cog) -> None:
        """Route clicks to each of a cog's `@button` methods. Raise if an action is taken, or a method takes a bool."""
        for _, method in inspect.getmembers(cog, inspect.ismethod):
            action = getattr(method, _ACTION_ATTRIBUTE, None)
            if not action:
                continue
            if action in self._routes:
                raise ValueError(f"two buttons have the action {action!r}")
            _interaction, *parameters = inspect.signature(method).parameters.values()
            types = get_type_hints(method)
            if bool in types.values():
                raise TypeError(f"{method.__name__} takes a bool, and bool('False') is true. Use 0 and 1")
            converters = [types[parameter.name] for parameter in parameters]
            required = [parameter for parameter in parameters if parameter.default is parameter.empty]
            self._routes[action] = _Route(cog, method, converters, fewest_args=len(required))

    def remove_cog(self, cog: commands.Cog) -> None:
        """Stop routing clicks to a cog's `@button` methods."""
        self._routes = {action: route for action, route in self._routes.items() if route.cog is not cog}

    async def route(self, interaction: discord.Interaction) -> None:
        """Handle a click on one of our buttons: put it through the gate, call its method, and answer any error.

        A custom id without our prefix is left alone, for whichever view it belongs to.
        """
        if not is_click(interaction) or not interaction.data:
            return
        custom_id = str(interaction.data.get("custom_id"))
        prefix, _, rest = custom_id.partition(":")
        if prefix != BUTTON_PREFIX:
            return
        action, *args = rest.split(":")
        if action in self._routes:
            Response.to(interaction).name = f"{action}_button"
        if await self._gate.admit(interaction):
            try:
                await self._call_method(interaction, action, *args)
            except Exception as error:
                await self._errors.handle(interaction, error)

    async def _call_method(self, interaction: discord.Interaction, action: str, *args: str) -> None:
        """Convert a button's arguments and call the method for its action.

        Raise a Refusal if the action is unknown or the arguments do not fit, as on a button from an older release.
        """
        try:
            route = self._routes[action]
            # The strict zip raises ValueError if there are too few arguments, or too many.
            converters = route.converters[: max(len(args), route.fewest_args)]
            values = [convert(text) for convert, text in zip(converters, args, strict=True)]
        except (KeyError, ValueError):
            raise Refusal(OUTDATED) from None
        await route.callback(interaction, *values)
