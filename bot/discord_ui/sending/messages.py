"""A Post as the arguments that discord.py takes."""

import logging
from collections.abc import Mapping
from io import BytesIO
from typing import Any, NamedTuple

import discord

from bot.core.portraits import Portraits, no_portraits
from bot.core.post import Button, Embed, Post, Render, Style
from bot.core.wording import Wording

log = logging.getLogger(__name__)

BUTTON_PREFIX = "cw"
_STYLES = {
    Style.MAIN: discord.ButtonStyle.primary,
    Style.GO: discord.ButtonStyle.success,
    Style.QUIET: discord.ButtonStyle.secondary,
    Style.DANGER: discord.ButtonStyle.danger,
}


class Message(NamedTuple):
    """A post with its files ready to upload. Use it for one request only: a file is not rewound between sends."""

    post: Post
    files: list[discord.File]
    has_picture: bool

    def for_send(self, *, private: bool = False) -> dict[str, Any]:
        """Return the keyword arguments with which discord.py sends this as a new message."""
        arguments = self._common_arguments()
        if private:
            arguments["ephemeral"] = True
        else:
            arguments["silent"] = self.post.is_silent
        if self.post.buttons:
            arguments["view"] = _build_view(self.post.buttons)
        if self.files:
            arguments["files"] = self.files
        return arguments

    def for_edit(self) -> dict[str, Any]:
        """Return the keyword arguments with which discord.py edits a message into this one.

        An edit keeps whatever it does not name, so these name the files and the buttons even if there are none.
        """
        arguments = self._common_arguments()
        arguments["view"] = _build_view(self.post.buttons) if self.post.buttons else None
        arguments["attachments"] = self.files
        return arguments

    def close(self) -> None:
        """Free the files' bytes. discord.py leaves each buffer in a cycle, which would wait for the collector."""
        for file in self.files:
            file.close()
            file.fp.close()

    def _common_arguments(self) -> dict[str, Any]:
        """Return the keyword arguments that a send and an edit share: the text, the embeds and who may be pinged."""
        post = self.post
        alt_texts = {}
        if self.has_picture:
            alt_texts = {file.filename: file.description for file in self.files}
        embeds = [_build_embed(embed, alt_texts) for embed in post.embeds]
        arguments: dict[str, Any] = {"content": post.content or None, "embeds": embeds}
        if post.pings or post.pinged_role:
            users = [discord.Object(user_id) for user_id in post.pings]
            roles = [discord.Object(post.pinged_role)] if post.pinged_role else []
            arguments["allowed_mentions"] = discord.AllowedMentions(users=users, roles=roles or False)
        return arguments


def build_message(render: Render, words: Wording, portraits: Portraits = no_portraits) -> Message:
    """Render a post and draw its pictures. If one cannot be drawn, render the post again as text.

    Pictures are drawn on the event loop. One takes a millisecond or two, and on a thread it would cost twice that.
    """
    post = render(words)
    pictures = [embed.picture for embed in post.embeds if embed.picture and words.pictures]
    files = []
    for picture in pictures:
        try:
            content = picture.draw(portraits)
        except Exception:
            log.exception("Could not draw %s, so the message goes as text", picture.name)
            return build_message(render, words._replace(pictures=False))
        files.append(discord.File(BytesIO(content), picture.name, description=picture.describe()))
    if post.download:
        files.append(discord.File(BytesIO(post.download.content), post.download.name))
    return Message(post, files, has_picture=bool(pictures))


def _build_embed(embed: Embed, alt_texts: Mapping[str, str | None]) -> discord.Embed:
    """Convert one of our embeds to discord.py's. It shows its picture only if `alt_texts` has that file's name.

    It is built from a dict, because `Embed.set_image` takes no alt text.
    """
    data: dict[str, Any] = {"type": "rich", "color": embed.colour}
    if embed.title:
        data["title"] = embed.title
    if embed.description:
        data["description"] = embed.description
    if embed.fields:
        data["fields"] = [{"name": name, "value": value, "inline": False} for name, value in embed.fields]
    if embed.footer:
        data["footer"] = {"text": embed.footer}
    if embed.picture and embed.picture.name in alt_texts:
        data["image"] = {"url": f"attachment://{embed.picture.name}", "description": alt_texts[embed.picture.name]}
    return discord.Embed.from_dict(data)


def _build_view(buttons: tuple[Button, ...]) -> discord.ui.View:
    """Return a view of these buttons, each with the custom id `cw:action:args` by which its clicks are routed."""
    view = discord.ui.View(timeout=None)
    for label, action, args, style, disabled, row, emoji in buttons:
        if any(":" in str(arg) for arg in args):
            raise ValueError(f"an argument of the button {action!r} holds a colon, which parts them in its id")
        custom_id = ":".join([BUTTON_PREFIX, action, *map(str, args)])
        view.add_item(
            discord.ui.Button(
                label=label, custom_id=custom_id, style=_STYLES[style], disabled=disabled, row=row, emoji=emoji
            )
        )
    view.stop()  # its clicks are routed by id, so discord.py need not keep it in memory
    return view
