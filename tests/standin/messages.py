"""A message as players see it. The object is live: it changes when the bot edits the message."""

import re

from . import limits
from .errors import ApiError, refuse

EPHEMERAL = 64
LOADING = 128
SILENT = 4096
TIMESTAMP = "2025-01-01T00:00:00+00:00"


class Message:
    def __init__(self, channel, *, private=False):
        self.id = channel.world.snowflake()
        self.channel = channel
        self.private = private
        self.forced_private_to = None  # a user id, if Discord made private what the bot meant for everybody
        self.posted_at = channel.world.clock.now()
        self.loading = False  # the "thinking" placeholder of a deferred answer
        self.deleted = False
        self.content = ""
        self.embeds = []
        self.components = []
        self.files = {}
        self.pings = set()
        self.silent = False  # or else it notified those who chose All Messages
        self.interaction_metadata = None  # only an answer to an interaction has it, and no edit changes it
        self._attachments = []

    def __repr__(self):
        return f"<Message {self.text!r} buttons={list(self.buttons)} private={self.private}>"

    @property
    def text(self):
        """Return the content and the embeds' texts as one string. A clickable command reads as one to type."""
        content = self.content
        for command in self.channel.world.commands if "</" in content else ():
            content = re.sub(rf"<(/{command['name']}(?: \w+)?):{command['id']}>", r"`\1`", content)
        texts = [content, *(text for embed in self.embeds for text in limits.embed_texts(embed))]
        return "\n".join(filter(None, texts))

    @property
    def buttons(self):
        """Return label -> custom id of every button that can be pressed, so no links and none disabled."""
        return {
            item.get("label") or item["emoji"]["name"]: item["custom_id"]
            for row in self.components
            for item in row["components"]
            if item["type"] == limits.BUTTON and "custom_id" in item and not item.get("disabled")
        }

    @property
    def is_in_suspense(self):
        """Return whether the message has buttons and all of them are disabled."""
        return bool(self.components) and not self.buttons

    def delete(self):
        self.deleted = True
        self.channel.by_id.pop(self.id, None)

    def write(self, payload, uploads):
        """Apply a send or an edit, whole or not at all. What the payload leaves out stays."""
        kept = self._attachments
        if "attachments" in payload:
            listed = {str(attachment["id"]) for attachment in payload["attachments"] or []}
            kept = [attachment for attachment in kept if attachment["id"] in listed]
        files = {attachment["filename"]: self.files[attachment["filename"]] for attachment in kept} | uploads
        whole = {"content": self.content, "embeds": self.embeds, "components": self.components} | payload
        faults = limits.message_faults(whole, files) + limits.file_faults(uploads)
        refuse(faults, 50006 if faults == [limits.EMPTY] else 50035)

        self.content = whole["content"] or ""
        self.embeds = whole["embeds"] or []
        self.components = whole["components"] or []
        self.files = files if self.channel.world.remember else dict.fromkeys(files, b"")
        self._attachments = kept + [self._attachment(name, data) for name, data in uploads.items()]
        self.loading = False

    def edit(self, payload, uploads):
        if self.deleted:
            raise ApiError(10003 if self.channel.deleted else 10008)
        if not self.private:
            self.channel.check_unlocked()
            if self.channel.archived:
                raise ApiError(50083)
        self.write(payload, uploads)

    def _attachment(self, name, data):
        key = str(self.channel.world.snowflake())
        url = f"https://cdn.invalid/{key}/{name}"
        return {"id": key, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    def to_json(self):
        data = {
            "id": str(self.id), "channel_id": str(self.channel.id), "type": 0,
            "author": self.channel.world.bot.user_json(), "content": self.content, "embeds": self.embeds,
            "components": self.components, "attachments": self._attachments,
            "flags": EPHEMERAL * self.private | LOADING * self.loading | SILENT * self.silent,
            "timestamp": TIMESTAMP, "edited_timestamp": None, "mentions": [], "mention_roles": [],
            "mention_everyone": False, "pinned": False, "tts": False,
        }  # fmt: skip
        if self.interaction_metadata:
            data["interaction_metadata"] = self.interaction_metadata
        return data


def pings(payload, default):
    """Return whom a new message notifies: user ids, and as text any role or crowd, such as "@everyone"."""
    content = payload.get("content") or ""
    allowed = payload.get("allowed_mentions")
    if "@" not in content:
        return set()
    allowed = {"parse": default} if allowed is None else allowed
    found = set()
    for kind, pattern in (("users", r"<@!?(\d+)>"), ("roles", r"<@&(\d+)>")):
        listed = set(map(str, allowed.get(kind) or []))
        for key in re.findall(pattern, content):
            if kind in allowed.get("parse", []) or key in listed:
                found.add(int(key) if kind == "users" else f"<@&{key}>")
    if "everyone" in allowed.get("parse", []):
        found.update(re.findall("@everyone|@here", content))
    return found
