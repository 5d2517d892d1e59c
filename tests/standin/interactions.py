"""One interaction's life: sent, acknowledged once within 3 s, then followed up through its token."""

import asyncio
import time
from contextlib import suppress

from . import installs, limits
from .errors import ApiError, refuse
from .messages import EPHEMERAL

COMMAND = 2
COMPONENT = 3
AUTOCOMPLETE = 4
REPLY = 4
THINK = 5
ACKNOWLEDGE = 6
UPDATE = 7
CHOICES = 8
ALLOWED_CALLBACKS = {
    COMMAND: (REPLY, THINK),
    COMPONENT: (REPLY, THINK, ACKNOWLEDGE, UPDATE),
    AUTOCOMPLETE: (CHOICES,),
}
DEADLINE = 3.0
TOKEN_LIFE = 15 * 60
FOLLOW_UPS = 5  # for an interaction that rests on a user install alone


class Interaction:
    def __init__(self, type, member, channel, data, clicked=None):
        world = channel.world
        if not channel.admits(member):
            raise ValueError(f"{member!r} is not in {channel!r}")
        if clicked:
            self.owners = installs.owners_of_click(member, clicked)
        else:
            self.owners = installs.owners_of_command(member, channel, data["name"])
        self.id = world.snowflake()
        self.token = f"interaction-{self.id}"
        self.type = type
        self.member = member
        self.channel = channel
        self.clicked = clicked
        self.name = data.get("name") or data["custom_id"]
        self.callback_type = None
        self.answered_after = None
        self.message = None  # the first real answer
        self.choices = None
        self.hindered = False  # a planned fault got in the way, so lateness is not the bot's doing
        self.follow_ups = 0
        self._token_dies = world.clock.now() + TOKEN_LIFE
        self._original = None
        self._touched = {}
        self._answered = asyncio.Event()
        self._sent = time.monotonic()
        if not world.remember:
            _forget_old(world.interactions, world.knows_tokens_for)
        world.interactions[self.token] = self
        world.gateway.deliver(self, self._to_json(data))

    def __repr__(self):
        return f"<Interaction {self.name!r} by {self.member.name}: {self.callback_type} {self.message}>"

    def __await__(self):
        return self.wait().__await__()

    async def wait(self, timeout=15):
        """Return once the player has a real answer; give up at 3 s if none can come any more."""
        for limit in (min(DEADLINE, timeout), timeout):
            with suppress(TimeoutError):
                async with asyncio.timeout(limit - self.age):
                    await self._answered.wait()
            if self.answered:
                return self
            if self.callback_type is None:
                raise TimeoutError(f"{self!r} was not acknowledged")
        raise TimeoutError(f"{self!r} was deferred and not answered")

    @property
    def age(self):
        return time.monotonic() - self._sent

    @property
    def answered(self):
        return self._answered.is_set()

    @property
    def deferred(self):
        return self.callback_type in (THINK, ACKNOWLEDGE)

    @property
    def private(self):
        return self.message is not None and self.message.private

    @property
    def messages(self):
        return [message for message in self._touched.values() if not message.deleted]

    def respond(self, type, data, uploads):
        """Take the first response, and return the message that it made or changed, if any."""
        if self.callback_type is not None:
            raise ApiError(40060)
        if (age := self.age) > DEADLINE:
            raise ApiError(10062, blame=None if self.hindered else f"answered {self.name} after {age:.1f} s")
        if type not in ALLOWED_CALLBACKS[self.type]:
            refuse([f"callback type {type} does not suit interaction type {self.type}"])
        if type in (REPLY, THINK):
            self._original = self._post(data, uploads, loading=type == THINK)
        elif type == UPDATE:
            self.clicked.edit(data, uploads)
            self._original = self.clicked
        elif type == ACKNOWLEDGE:
            self._original = self.clicked
        elif type == CHOICES:
            refuse(limits.choice_faults(data.get("choices")))
            self.choices = data.get("choices") or []
        self.callback_type = type
        if type == ACKNOWLEDGE:
            return None
        if type == THINK:
            self._touched[self._original.id] = self._original
            return self._original
        return self._show(self._original)

    def follow_up(self, payload, uploads):
        self._check_token()
        if self._original and self._original.loading and not self._original.deleted:
            return self.edit("@original", payload, uploads)
        if "0" not in self.owners and self.follow_ups >= FOLLOW_UPS:
            raise ApiError(40094, blame=None if self.hindered else "sent a sixth follow-up on a user install")
        message = self._post(payload, uploads)
        self.follow_ups += 1
        return self._show(message)

    def edit(self, key, payload, uploads):
        message = self.find(key)
        message.edit(payload, uploads)
        return self._show(message)

    def find(self, key):
        self._check_token()
        is_original = key == "@original" or (self._original and key == str(self._original.id))
        message = self._original if is_original else self._touched.get(int(key))
        if message is None or message.deleted:
            raise ApiError(10003 if self.channel.deleted else 10008)
        return message

    def _post(self, payload, uploads, *, loading=False):
        flags = payload.get("flags") or 0
        forced = not flags & EPHEMERAL and self.channel.forces_privacy(self.member)
        if forced:
            payload = payload | {"flags": flags | EPHEMERAL}
        message = self.channel.post(payload, uploads, by_interaction=True, loading=loading)
        if forced:
            message.forced_private_to = self.member.id
            message.pings &= {self.member.id}
        message.interaction_metadata = {
            "id": str(self.id),
            "type": self.type,
            "user": self.member.user_json(),
            "authorizing_integration_owners": self.owners,
        }
        if self.clicked:
            message.interaction_metadata["interacted_message_id"] = str(self.clicked.id)
        return message

    def _check_token(self):
        if self.callback_type is None:
            raise ApiError(10015, blame=None if self.hindered else "used a token before the first response")
        if self.channel.world.clock.now() > self._token_dies:
            raise ApiError(50027, blame="used a token after 15 minutes")

    def _show(self, message):
        if message:
            self._touched[message.id] = message
        if not self.answered:
            self.message = message
            self.answered_after = self.age
            self._answered.set()
        return message

    def _to_json(self, data):
        channel = self.channel
        payload = {
            "id": str(self.id), "token": self.token, "type": self.type, "version": 1, "data": data,
            "application_id": str(channel.world.bot.id), "app_permissions": str(channel.app_permissions(self.member)),
            "channel_id": str(channel.id), "context": channel.context, "locale": self.member.locale,
            "authorizing_integration_owners": self.owners, "entitlements": [],
        } | channel.interaction_fields(self.member)  # fmt: skip
        if self.clicked:
            payload["message"] = self.clicked.to_json()
        return payload


def _forget_old(interactions, seconds):
    while interactions:
        oldest = next(iter(interactions.values()))
        # It lingers, since follow-ups and tidying still need its token.
        if oldest.age < seconds:
            return
        interactions.popitem(last=False)
