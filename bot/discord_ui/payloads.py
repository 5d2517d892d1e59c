"""A Post as the arguments that discord.py takes."""

import asyncio
import logging
from collections.abc import Callable
from io import BytesIO
from typing import Any, TypeAlias

import discord

from bot.display.post import Button, Embed, Picture, Post, Style
from bot.display.voice import Voice

log = logging.getLogger(__name__)

# Words come last, because a message that AutoMod blocks is worded again without names.
Render: TypeAlias = Callable[[Voice], Post]

BUTTON_PREFIX = "cw"
_STYLES = {
    Style.MAIN: discord.ButtonStyle.primary,
    Style.GO: discord.ButtonStyle.success,
    Style.QUIET: discord.ButtonStyle.secondary,
    Style.DANGER: discord.ButtonStyle.danger,
}


async def payload(post: Post, *, pictures: bool) -> dict[str, Any]:
    """For a new message. Use it once: a file is not rewound between sends."""
    embeds, files = [], []
    for embed in post.embeds:
        file = await _drawn(embed.picture) if pictures and embed.picture else None
        embeds.append(_embed(embed, file))
        files += [file] if file else []
    if post.download:
        files.append(discord.File(BytesIO(post.download.content), post.download.name))
    message: dict[str, Any] = {"content": post.content or None, "embeds": embeds}
    if files:
        message["files"] = files
    if post.buttons:
        message["view"] = _view(post.buttons)
    if post.pings:
        message["allowed_mentions"] = discord.AllowedMentions(users=[discord.Object(each) for each in post.pings])
    return message


def as_edit(message: dict[str, Any]) -> dict[str, Any]:
    """An edit keeps whatever it does not name, so it names the files and the buttons even if there are none."""
    edit = {"view": None, **message}
    edit["attachments"] = edit.pop("files", [])
    return edit


async def _drawn(picture: Picture) -> discord.File | None:
    try:
        content = await asyncio.to_thread(picture.draw)
    except Exception:
        log.exception("Could not draw %s, so the message goes without it", picture.name)
        return None
    return discord.File(BytesIO(content), picture.name, description=picture.alt)


def _embed(embed: Embed, picture: discord.File | None) -> discord.Embed:
    made = discord.Embed(title=embed.title or None, description=embed.description, colour=embed.colour)
    for field in embed.fields:
        made.add_field(name=field.name, value=field.value, inline=False)
    if embed.footer:
        made.set_footer(text=embed.footer)
    if picture:
        made.set_image(url=f"attachment://{picture.filename}")
    return made


def _view(buttons: tuple[Button, ...]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for label, action, args, style, disabled in buttons:
        custom_id = ":".join([BUTTON_PREFIX, action, *map(str, args)])
        view.add_item(discord.ui.Button(label=label, custom_id=custom_id, style=_STYLES[style], disabled=disabled))
    view.stop()  # or discord.py would keep it in memory; registry.py routes every click by its id
    return view
