"""Guilds, DMs and people: what a test sets up, and what its players do."""

from collections import OrderedDict
from hashlib import md5

from . import installs, limits
from .channels import THREAD_TYPES, Channel
from .clock import Clock
from .interactions import AUTOCOMPLETE, COMMAND, COMPONENT, Interaction
from .messages import TIMESTAMP
from .permissions import BOT_PERMISSIONS
from .private_channels import DM, GROUP, BotDM, PrivateChannel

EPOCH_MS = 1_420_070_400_000


class World:
    """Everything that exists, by id."""

    def __init__(self, shards, remember, time_of_ids):
        self.shards = shards
        self.remember = remember
        self.knows_tokens_for = 180  # seconds, if it does not remember
        self._last_id = 0
        self._time_of_ids = time_of_ids
        self._last_guild_ms = 200_000_000_000
        self.guilds = []
        self.channels = {}
        self.interactions = OrderedDict()  # by token, oldest first
        self.nonces = OrderedDict()  # nonce -> (time, message), oldest first
        self.commands = []
        self.cdn = {}  # pictures, by path
        self.interactions_endpoint_url = None
        self.application_settings = {}  # fields of the application object that a test changes
        self.user_install = False  # the Developer Portal's switch
        self.installers = set()  # user ids
        self.clock = Clock()
        self.old_edits_allowed = 3  # for each channel and hour; Discord does not publish its figure
        self._dms = {}
        self.bot = Member(self, "Casualty War", bot=True)

    def snowflake(self):
        self._last_id = max(self._last_id + 1, (int(self._time_of_ids() * 1000) - EPOCH_MS) << 22)
        return self._last_id

    @property
    def guilds_with_bot(self):
        return [guild for guild in self.guilds if guild.has_bot]

    def pass_time(self, seconds):
        """Age every token, message and thread by this much."""
        self.clock.skip(seconds)

    def follow(self, clock):
        """Let whatever time the bot's skipping clock skips pass here too."""
        self.clock.follow(clock)

    def person(self, name, locale="en-US"):
        """Return a new person who shares no server with the bot."""
        return Member(self, name, locale=locale)

    def dm_with_bot(self, person):
        return self._dm({person.id}, lambda: BotDM(self, person))

    def dm(self, one, other):
        return self._dm({one.id, other.id}, lambda: PrivateChannel(self, DM, [one, other]))

    def group(self, *people):
        return PrivateChannel(self, GROUP, list(people))

    def _dm(self, ids, make):
        """Return the DM of these people, calling `make` the first time."""
        key = frozenset(ids)
        if key not in self._dms:
            self._dms[key] = make()
        return self._dms[key]

    def guild(self, shard=0, locale="en-US", *, has_bot=True):
        if not 0 <= shard < self.shards:
            raise ValueError(f"no shard {shard} among {self.shards}")
        # The shard is set by the id's time. Guilds date from the past, so that skipping ahead to
        # the right shard never pushes other ids into the future.
        self._last_guild_ms += 1 + (shard - self._last_guild_ms - 1) % self.shards
        self.guilds.append(Guild(self, self._last_guild_ms << 22, locale, has_bot))
        return self.guilds[-1]


class Guild:
    def __init__(self, world, id, locale, has_bot):
        self.world = world
        self.id = id
        self.locale = locale
        self.has_bot = has_bot
        self.member_ids = set()
        self.upload_limit = limits.FILE_BYTES  # what interactions tell the bot

    def channel(self, permissions=BOT_PERMISSIONS, type=0, name="cards"):
        """Return a new channel in which the bot has `permissions`. A thread type gets a parent of its own."""
        parent = self.channel(permissions) if type in THREAD_TYPES else None
        return Channel(self, name, type, permissions, parent)

    def member(self, name, permissions=0, locale="en-US", *, bot=False, id=None):
        """Return a new member. Pass the `id` of a member of another guild for one person who is in both."""
        member = Member(self.world, name, permissions, locale, bot=bot, id=id)
        self.member_ids.add(member.id)
        return member


class Member:
    """A person. Each action goes out at once; await what it returns to get the answer."""

    def __init__(self, world, name, permissions=0, locale="en-US", *, bot=False, id=None):
        self.world = world
        self.id = id or world.snowflake()
        self.name = name
        self.permissions = permissions
        self.locale = locale
        self.bot = bot
        self.mention = f"<@{self.id}>"
        self.username = name if bot else f"user{self.id}"
        self.avatar = None  # a hash, as is `server_avatar`
        self.server_avatar = None

    def __repr__(self):
        return f"<Member {self.name!r} {self.id}>"

    def set_avatar(self, content, *, on_server=None):
        """Give this person a picture, everywhere or on one server, and return its path on the CDN."""
        key = md5(content).hexdigest()
        if on_server:
            self.server_avatar = key
            path = f"/guilds/{on_server.id}/users/{self.id}/avatars/{key}.png"
        else:
            self.avatar = key
            path = f"/avatars/{self.id}/{key}.png"
        self.world.cdn[path] = content
        return path

    def install(self):
        """Add the app to this person's account."""
        if installs.USER_INSTALL not in installs.enabled_types(self.world):
            raise ValueError("User Install is off: set `discord.user_install = True` first")
        self.world.installers.add(self.id)

    def uninstall(self):
        self.world.installers.discard(self.id)

    def slash(self, channel, command, /, **options):
        """Run a command; name a subcommand as "group sub"."""
        return Interaction(COMMAND, self, channel, _command_data(channel, command, options))

    def use_apps_menu(self, channel, command, target):
        data = _command_data(channel, command, {"target": target}) | {"type": 2, "target_id": str(target.id)}
        del data["options"]
        return Interaction(COMMAND, self, channel, data)

    def autocomplete(self, channel, command, /, **options):
        """Type into the last of `options`. The answer is in `.choices`."""
        data = _command_data(channel, command, options, focused=list(options)[-1])
        return Interaction(AUTOCOMPLETE, self, channel, data)

    def click(self, message, label=None, *, custom_id=None):
        """Press the button whose label starts with `label`, or any `custom_id`, even a stale one."""
        if message.forced_private_to not in (None, self.id):
            raise ValueError(f"{self!r} cannot see {message!r}")
        if custom_id is None:
            buttons = message.buttons
            matches = [label] if label in buttons else [text for text in buttons if text.startswith(label)]
            if not matches:
                raise LookupError(f"no button {label!r} on {message!r}")
            custom_id = buttons[matches[0]]
        data = {"component_type": 2, "custom_id": custom_id}
        return Interaction(COMPONENT, self, message.channel, data, message)

    def user_json(self):
        return {
            "id": str(self.id), "username": self.username,
            "global_name": None if self.bot else self.name, "bot": self.bot, "discriminator": "0",
            "avatar": self.avatar, "flags": 0, "public_flags": 0, "primary_guild": None,
        }  # fmt: skip

    def member_json(self, channel=None):
        return {
            "permissions": str(channel.permissions_of(self) if channel else 0), "roles": [], "nick": None, "flags": 0,
            "joined_at": TIMESTAMP, "premium_since": None, "communication_disabled_until": None,
            "avatar": self.server_avatar, "banner": None, "pending": False, "mute": False, "deaf": False,
        }  # fmt: skip


OPTION_TYPES = {str: 3, int: 4, bool: 5, Member: 6, Channel: 7, float: 10}


def _command_data(channel, command, values, focused=None):
    if channel.archived:
        raise ValueError("Discord lets nobody use a command in an archived thread")
    options = []
    resolved = {}
    for name, value in values.items():
        if type(value) not in OPTION_TYPES:
            raise TypeError(f"the option {name} must be one of: {', '.join(kind.__name__ for kind in OPTION_TYPES)}")
        option = {"name": name, "type": OPTION_TYPES[type(value)], "value": value}
        if isinstance(value, Member):
            key = str(value.id)
            option["value"] = key
            resolved.setdefault("users", {})[key] = value.user_json()
            if channel.guild and (channel.has_bot or value is not channel.world.bot):
                resolved.setdefault("members", {})[key] = value.member_json(channel)
        elif isinstance(value, Channel):
            key = str(value.id)
            option["value"] = key
            resolved.setdefault("channels", {})[key] = value.to_json() | {"permissions": "0"}
        options.append(option | {"focused": True} if name == focused else option)
    name, *path = command.split()
    for kind, part in enumerate(reversed(path), start=1):  # 1 is a subcommand, 2 its group
        options = [{"name": part, "type": kind, "options": options}]
    key = next((known["id"] for known in channel.world.commands if known["name"] == name), "1")
    return {"id": key, "type": 1, "name": name, "options": options, "resolved": resolved}
