"""The named values of a command's option."""

from collections.abc import Mapping
from typing import TypeVar

from discord import app_commands

MOST_CHOICES = 25  # that Discord takes, as suggestions too

Value = TypeVar("Value", bound=str)


def choices_of(names: Mapping[Value, str]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=app_commands.locale_str(name), value=str(value)) for value, name in names.items()]
