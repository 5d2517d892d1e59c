"""A server's settings, as its admins see them."""

from collections.abc import Iterable
from typing import Any

from bot.display.post import Colour, Embed, Field, Post, join_lines, join_paragraphs
from bot.display.wording import Wording
from bot.languages import translatable
from bot.models.champions import Obstacle
from bot.models.settings import OPTIONS, Option, Pick, Settings
from bot.models.timezones import zone_label

_OBSTACLES = {
    Obstacle.CANNOT_SEND: translatable(
        "I can't post in that channel yet. Give me **Send Messages** there before the month ends."
    ),
    Obstacle.NO_MANAGE_ROLES: translatable(
        "I can't give that role yet: I need **Manage Roles**, which my invite link doesn't ask for. In Server Settings,"
        " under Roles, give it to my role, and drag my role above the champions'. Then set `champion_role` again."
    ),
    Obstacle.ROLE_TOO_HIGH: translatable(
        "I can't give that role yet, as it isn't below my highest. In Server Settings, under Roles, drag my role above"
        " it. Then set `champion_role` again."
    ),
    Obstacle.ROLE_UNCHECKED: translatable(
        "I couldn't check the order of the roles. I can give that one only if my own role is above it."
    ),
}


def settings_post(words: Wording, values: Settings, *, changed: bool, obstacles: Iterable[Obstacle] = ()) -> Post:
    fields = tuple(_field(words, name, option, values) for name, option in OPTIONS.items())
    text = join_paragraphs(
        words.say("Saved.") if changed else words.say("To change one, pick it as you type `/settings`."),
        *("⚠️ " + words.say(_OBSTACLES[each]) for each in obstacles),
    )
    return Post(embeds=(Embed("⚙️ " + words.say("Settings"), text, Colour.GREY, fields),))


def _field(words: Wording, name: str, option: Option, values: Settings) -> Field:
    value = getattr(values, name)
    heading = f"{name}: {_shown(words, option, value)}"
    return Field(heading, join_lines(_mention(option, value), words.say(option.description)))


def _shown(words: Wording, option: Option, value: Any) -> str:
    if option.allowed is Pick.TIMEZONE:
        return zone_label(value)
    if isinstance(option.allowed, range):
        return str(value)
    if option.allowed is None or isinstance(option.allowed, Pick):
        return words.say("On") if value else words.say("Off")
    return words.say(option.allowed[value])


def _mention(option: Option, value: object) -> str | None:
    """It goes beneath the field's name, which would show it as a bare id."""
    if value and option.allowed is Pick.CHANNEL:
        return f"<#{value}>"
    if value and option.allowed is Pick.ROLE:
        return f"<@&{value}>"
    return None
