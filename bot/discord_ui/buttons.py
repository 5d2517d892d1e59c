"""Clicks are routed by their custom id, `cw:action:args`, so a button works for ever and needs no stored view.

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

_MARK = "button_action"


def button(action: str) -> Callable[[Method], Method]:
    """Mark a cog's method as the callback of each `Button` with this action.

    The button's `args` fill the parameters after the interaction, each converted by its annotation. Those with
    a default may be left out, so a parameter can be added without breaking the buttons that are already posted.
    """

    def mark(method: Method) -> Method:
        setattr(method, _MARK, action)
        return method

    return mark


class _Route(NamedTuple):
    cog: commands.Cog
    callback: Callback
    converters: list[Callable[[str], object]]
    fewest_args: int


class ButtonRouter:
    def __init__(self, gate: Gate, errors: ErrorHandler) -> None:
        self._gate = gate
        self._errors = errors
        self._routes: dict[str, _Route] = {}

    def add_cog(self, cog: commands.Cog) -> None:
        for _, method in inspect.getmembers(cog, inspect.ismethod):
            if action := getattr(method, _MARK, None):
                if action in self._routes:
                    raise ValueError(f"two buttons have the action {action!r}")
                _interaction, *parameters = inspect.signature(method).parameters.values()
                types = get_type_hints(method)
                if bool in types.values():
                    raise TypeError(f"{method.__name__} takes a bool, and bool('False') is true. Use 0 and 1")
                fewest_args = sum(each.default is each.empty for each in parameters)
                self._routes[action] = _Route(cog, method, [types[each.name] for each in parameters], fewest_args)

    def remove_cog(self, cog: commands.Cog) -> None:
        self._routes = {action: route for action, route in self._routes.items() if route.cog is not cog}

    async def route(self, interaction: discord.Interaction) -> None:
        """Any id that is not ours is left alone, for whichever view it belongs to."""
        if not is_click(interaction) or not interaction.data:
            return
        prefix, _, rest = str(interaction.data.get("custom_id")).partition(":")
        if prefix != BUTTON_PREFIX:
            return
        action, *args = rest.split(":")
        if action in self._routes:
            Response.to(interaction).name = f"{action}_button"
        if await self._gate.admit(interaction):
            try:
                await self.press(interaction, action, *args)
            except Exception as error:
                await self._errors.handle(interaction, error)

    async def press(self, interaction: discord.Interaction, action: str, *args: int | str) -> None:
        """Do what that button does, whichever feature has it."""
        try:
            route = self._routes[action]
            converters = route.converters[: max(len(args), route.fewest_args)]
            values = [convert(str(text)) for convert, text in zip(converters, args, strict=True)]
        except (KeyError, ValueError):
            raise Refusal(OUTDATED) from None
        await route.callback(interaction, *values)
