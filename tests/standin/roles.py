"""A guild's roles, and the routes for them. A guild has none until a test makes its `Roles`."""

from .errors import ApiError
from .interactions import COMMAND, Interaction
from .routes import route
from .world import BOT_PERMISSIONS, _command_data

MANAGE_ROLES = 1 << 28
ROLE_OPTION = 8
GUILD = r"/guilds/(?P<guild_id>\d+)"
MEMBER = GUILD + r"/members/(?P<user_id>\d+)"
MEMBERS_ROLE = MEMBER + r"/roles/(?P<role_id>\d+)"


class Role:
    def __init__(self, id, position, permissions=0, managed=False, mentionable=False):
        self.id = id
        self.position = position
        self.permissions = permissions
        self.managed = managed
        self.mentionable = mentionable
        self.holders = set()  # user ids

    def to_json(self):
        return {
            "id": str(self.id), "name": f"role {self.position}", "position": self.position,
            "permissions": str(self.permissions), "managed": self.managed, "mentionable": self.mentionable,
            "hoist": False, "color": 0, "colors": {"primary_color": 0}, "flags": 0,
        }  # fmt: skip


class Roles:
    """A guild's roles. The bot's own is at position 5, and has Manage Roles."""

    def __init__(self, guild):
        self.guild = guild
        self.by_id = {}
        self.departed = set()
        self.requires_2fa = False  # of moderators, and the bot's owner has none
        guild.roles = self
        self.everyone = Role(guild.id, 0)
        self.by_id[guild.id] = self.everyone
        self.own = self.add(5, managed=True, permissions=BOT_PERMISSIONS | MANAGE_ROLES)
        self.own.holders.add(guild.world.bot.id)

    def add(self, position=1, **traits):
        role = Role(self.guild.world.snowflake(), position, **traits)
        self.by_id[role.id] = role
        return role

    def leave(self, member):
        """Make a member leave and lose their roles for good. Take them out of `departed` to bring them back."""
        self.departed.add(member.id)
        for role in self.by_id.values():
            role.holders.discard(member.id)

    def slash(self, member, channel, command, /, **options):
        """Run a command as `Member.slash` does, except that an option may be a role."""
        roles = {name: value for name, value in options.items() if isinstance(value, Role)}
        data = _command_data(channel, command, {name: options[name] for name in options.keys() - roles.keys()})
        data["options"] += [{"name": name, "type": ROLE_OPTION, "value": str(role.id)} for name, role in roles.items()]
        data["resolved"]["roles"] = {str(role.id): role.to_json() for role in roles.values()}
        return Interaction(COMMAND, member, channel, data)

    def deny(self, channel, permission):
        """Deny a permission in a channel, by an overwrite for everybody."""
        overwrite = {"id": str(self.guild.id), "type": 0, "allow": "0", "deny": str(int(permission))}
        plain = channel.to_json
        channel.to_json = lambda: plain() | {"permission_overwrites": [overwrite]}
        channel.permissions &= ~permission


@route("GET", GUILD)
def get_guild(discord, request, guild_id):
    roles = _roles(discord, guild_id)
    listed = [role.to_json() for role in roles.by_id.values()]
    return {"id": guild_id, "name": "guild", "owner_id": "1", "roles": listed, "mfa_level": int(roles.requires_2fa)}


@route("GET", MEMBER)
def get_member(discord, request, guild_id, user_id):
    roles = _roles(discord, guild_id)
    if int(user_id) in roles.departed:
        raise ApiError(10007, status=404)
    held = [str(role.id) for role in roles.by_id.values() if int(user_id) in role.holders]
    return discord.bot.member_json() | {"user": discord.bot.user_json() | {"id": user_id}, "roles": held}


@route("PUT", MEMBERS_ROLE)
def give_role(discord, request, guild_id, user_id, role_id):
    _role_in_reach(discord, guild_id, role_id).holders.add(int(user_id))


@route("DELETE", MEMBERS_ROLE)
def take_role(discord, request, guild_id, user_id, role_id):
    _role_in_reach(discord, guild_id, role_id).holders.discard(int(user_id))


def _roles(discord, guild_id):
    for guild in discord.guilds:
        if guild.id == int(guild_id) and hasattr(guild, "roles"):
            return guild.roles
    raise ApiError(10004)


def _role_in_reach(discord, guild_id, role_id):
    roles = _roles(discord, guild_id)
    if not (role := roles.by_id.get(int(role_id))):
        raise ApiError(10011, status=404)
    if not roles.own.permissions & MANAGE_ROLES or role.managed or role.position >= roles.own.position:
        raise ApiError(50013)
    if roles.requires_2fa:
        raise ApiError(60003)
    return role
