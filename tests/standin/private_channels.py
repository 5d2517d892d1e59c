"""Places outside servers: the bot's own DM, a DM between two people, and a group."""

from . import limits
from .channels import Channel
from .errors import ApiError
from .installs import IN_BOT_DM, IN_OTHER_DM
from .permissions import BOT_DM_PERMISSIONS, BOT_PERMISSIONS, DM_PERMISSIONS, Permission

DM = 1
GROUP = 3


class PrivateChannel(Channel):
    """A DM or a group of people. The bot is not in it, and reaches it only through tokens."""

    context = IN_OTHER_DM
    has_bot = False
    server_owner = None

    def __init__(self, world, type, people):
        super().__init__(None, ", ".join(each.name for each in people), type, world=world)
        self.people = people

    def admits(self, member):
        return any(each.id == member.id for each in self.people)

    def app_permissions(self, member):
        return DM_PERMISSIONS

    def forces_privacy(self, member):
        return False

    def interaction_fields(self, member):
        others = [each for each in self.people if each.id != member.id]
        return {
            "user": member.user_json(),
            "channel": self._json(others or self.people),
            "attachment_size_limit": limits.FILE_BYTES,
        }

    def to_json(self):
        return self._json(self.people)

    def _json(self, recipients):
        data = {"id": str(self.id), "type": self.type, "flags": 0, "recipients": [r.user_json() for r in recipients]}
        if self.type == GROUP:
            data |= {"name": None, "icon": None, "owner_id": str(self.people[0].id)}
        return data


class BotDM(PrivateChannel):
    """A person's DM with the bot. The bot may post here by channel, though its `app_permissions` do not say so."""

    context = IN_BOT_DM
    has_bot = True

    def __init__(self, world, person):
        super().__init__(world, DM, [person])
        self.permissions = BOT_PERMISSIONS

    @property
    def server_owner(self):
        return 0 if self._shares_a_server() else None

    def app_permissions(self, member):
        return BOT_DM_PERMISSIONS

    def require(self, permission):
        if permission is Permission.SEND_MESSAGES and not self._shares_a_server():
            raise ApiError(50278)
        super().require(permission)

    def _shares_a_server(self):
        return any(self.people[0].id in guild.member_ids for guild in self.world.guilds_with_bot)
