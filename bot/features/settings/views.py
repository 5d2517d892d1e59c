"""A server's settings, as its admins see them."""

from collections.abc import Iterable
from typing import Any

from bot.core.post import Colour, Embed, Field, Post, join_lines, join_paragraphs
from bot.core.settings import OPTIONS, Option, Pick, Settings
from bot.core.times import is_bare_offset, local_time, zone_label
from bot.core.wording import LazyText, Wording
from bot.games.model.modes import CLASSIC, MODES


def settings_post(
    words: Wording,
    values: Settings,
    *,
    changed: bool,
    notes: Iterable[LazyText] = (),
    now: float | None = None,
) -> Post:
    """Return the message that lists a server's settings, beneath any notes. With `now` it gives the local time."""
    fields = tuple(_field(words, name, option, values, now) for name, option in OPTIONS.items())
    content = words.say("Saved.") if changed else words.say("To change a setting, pick it as you type `/settings`.")
    text = join_paragraphs(*(note(words) for note in notes))
    return Post(content, (Embed("⚙️ " + words.say("Settings"), text, Colour.GREY, fields),))


def cannot_post_yet(words: Wording, channel_id: int) -> str:
    return "⚠️ " + words.say(
        "I can't post in {channel} yet. Give me **Send Messages** there.", channel=f"<#{channel_id}>"
    )


def _field(words: Wording, name: str, option: Option, values: Settings, now: float | None) -> Field:
    """Return the embed's field for one setting: its name and value, and beneath them what it does."""
    value = getattr(values, name)
    heading = f"{name}: {_value_in_words(words, option, value)}"
    clock = _local_time(words, value, now) if option.allowed is Pick.TIMEZONE and now else None
    return Field(heading, join_lines(_mention(option, value), words.say(option.description), clock))


def _local_time(words: Wording, zone: str, now: float) -> str:
    """Say what time it is in a zone, so that an admin sees at a glance whether it is the one that they meant."""
    time = words.say("It's **{time}** there now.", time=f"{local_time(zone, now):%H:%M}")
    if not is_bare_offset(zone):
        return time
    return join_lines(
        time, words.say("It has no summer time. If your clocks change, type a large city near you instead.")
    )


def _value_in_words(words: Wording, option: Option, value: Any) -> str:
    """Put a setting's value into words. A channel or a role is only On or Off here."""
    if option.allowed is Pick.TIMEZONE:
        return zone_label(value)
    if option.allowed is Pick.MODE:
        return words.say(MODES.get(value, CLASSIC).name)
    if option.allowed is Pick.TIME or isinstance(option.allowed, range):
        return str(value)
    if option.allowed is None or isinstance(option.allowed, Pick):
        return words.say("On") if value else words.say("Off")
    return words.say(option.allowed[value])


def _mention(option: Option, value: object) -> str | None:
    """Mention a setting's channel or role. It goes beneath the field's name, which would show it as a bare id."""
    if value and option.allowed is Pick.CHANNEL:
        return f"<#{value}>"
    if value and option.allowed is Pick.ROLE:
        return f"<@&{value}>"
    return None
