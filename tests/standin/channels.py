"""A server's channels and threads: what they hold, and who may do what in them."""

from .errors import ApiError
from .installs import IN_SERVER
from .messages import EPHEMERAL, SILENT, TIMESTAMP, Message, pings
from .permissions import BOT_DM_PERMISSIONS, EVERYONES_PERMISSIONS, Permission, effective

ANNOUNCEMENT_THREAD = 10
PUBLIC_THREAD = 11
PRIVATE_THREAD = 12
THREAD_TYPES = (ANNOUNCEMENT_THREAD, PUBLIC_THREAD, PRIVATE_THREAD)
RECENT_MESSAGES = 20  # kept for each channel when the world does not remember
HOUR = 3600


class Channel:
    context = IN_SERVER

    def __init__(self, guild, name, type, permissions=0, parent=None, id=None, *, world=None):
        self.world = world or guild.world
        self.guild = guild
        self.parent = parent
        self.id = id or self.world.snowflake()
        self.name = name
        self.type = type
        self._permissions = permissions
        self.auto_archive_duration = 1440  # minutes
        self.archived = False
        self.locked = False
        self.deleted = False
        self._denied = {}  # member id, or None for everybody -> permissions
        self.threads = []
        self.by_id = {}  # public messages, oldest first
        self.ever_posted = []  # the same with the deleted ones, if the world remembers
        self.left_a_line = parent is not None and id is None  # Discord announces a thread that hangs on no message
        self.world.channels[self.id] = self
        if parent:
            parent.threads.append(self)

    def __repr__(self):
        return f"<Channel {self.name!r} {self.id}>"

    @property
    def messages(self):
        return list(self.by_id.values())

    @property
    def has_bot(self):
        return self.guild.has_bot

    @property
    def server_owner(self):
        """Return what `authorizing_integration_owners` gives for the server install, or None if there is none."""
        return self.guild.id if self.has_bot else None

    @property
    def archived(self):
        idle = self.world.clock.now() - self._last_activity
        return self._archived or (self.parent is not None and idle >= self.auto_archive_duration * 60)

    @archived.setter
    def archived(self, value):
        """Archive or reopen the thread. Reopening, as every post does, counts as activity."""
        self._archived = value
        self._last_activity = self.world.clock.now()

    @property
    def permissions(self):
        """Return the bot's permissions. A thread has none of its own, so this reads and sets its parent's."""
        return effective((self.parent or self)._permissions)

    @permissions.setter
    def permissions(self, value):
        (self.parent or self)._permissions = value

    @property
    def permission_to_send(self):
        return Permission.SEND_MESSAGES_IN_THREADS if self.parent else Permission.SEND_MESSAGES

    def deny(self, permission, *members):
        """Take a permission from these members here, or with none named from everybody but the bot."""
        denied = (self.parent or self)._denied
        for key in [member.id for member in members] or [None]:
            denied[key] = denied.get(key, 0) | int(permission)

    def permissions_of(self, member):
        denied = (self.parent or self)._denied
        held = EVERYONES_PERMISSIONS | int(member.permissions)
        return effective(held & ~denied.get(None, 0) & ~denied.get(member.id, 0))

    def admits(self, member):
        """Admit anybody, so that a test need not join its people to each server that it makes."""
        return True

    def app_permissions(self, member):
        """Return the bot's permissions or, where it is no member, those of the member's that bear on content."""
        return self.permissions if self.has_bot else self.permissions_of(member) & BOT_DM_PERMISSIONS

    def forces_privacy(self, member):
        needed = self.permission_to_send | (0 if self.has_bot else Permission.USE_EXTERNAL_APPS)
        return self.permissions_of(member) & needed != needed

    def interaction_fields(self, member):
        guild = self.guild
        return {
            "guild_id": str(guild.id), "guild": {"id": str(guild.id), "locale": guild.locale, "features": []},
            "guild_locale": guild.locale, "channel": self.to_json(), "attachment_size_limit": guild.upload_limit,
            "member": member.member_json(self) | {"user": member.user_json()},
        }  # fmt: skip

    def delete(self):
        for child in [*self.threads, *self.messages]:
            child.delete()
        self.deleted = True
        del self.world.channels[self.id]
        if self.parent:
            self.parent.threads.remove(self)

    def require(self, permission):
        if not self.has_bot:
            raise ApiError(50001, blame="went by channel to a place where the bot is no member")
        if not self.permissions & permission:
            raise ApiError(50001 if permission is Permission.VIEW_CHANNEL else 50013)

    def check_unlocked(self):
        if self.locked and not self.permissions & Permission.MANAGE_THREADS:
            raise ApiError(160005)

    def count_edit(self, message):
        """Refuse one edit too many of messages that are over an hour old."""
        if self.world.clock.now() - message.posted_at > HOUR:
            self.world.rate_limits.spend_old_edit(self.id, self.world.old_edits_allowed)

    def post(self, payload, uploads, *, by_interaction=False, loading=False):
        if self.deleted:
            raise ApiError(10003)
        flags = payload.get("flags") or 0
        message = Message(self, private=by_interaction and bool(flags & EPHEMERAL))
        message.silent = bool(flags & SILENT)
        if loading:
            message.loading = True
        else:
            message.write(payload, uploads)
            message.pings = pings(payload, ["users"] if by_interaction else ["users", "roles", "everyone"])
        if not message.private:
            self.check_unlocked()
            self.archived = False
            self.by_id[message.id] = message
            if self.world.remember:
                self.ever_posted.append(message)
            elif len(self.by_id) > RECENT_MESSAGES:
                del self.by_id[next(iter(self.by_id))]
        return message

    def to_json(self):
        data = {"id": str(self.id), "guild_id": str(self.guild.id), "type": self.type, "name": self.name}
        if not self.parent:
            voice = {"bitrate": 64000, "user_limit": 0} if self.type in (2, 13) else {}
            return data | {"flags": 0, "position": 0, "parent_id": None, "nsfw": False} | voice
        return data | {
            "flags": 0, "parent_id": str(self.parent.id), "owner_id": str(self.world.bot.id),
            "message_count": len(self.by_id), "total_message_sent": len(self.by_id), "member_count": 1,
            "thread_metadata": {
                "archived": self.archived, "locked": self.locked,
                "archive_timestamp": TIMESTAMP, "auto_archive_duration": self.auto_archive_duration,
            },
        }  # fmt: skip
