"""Changing an earlier answer through its interaction's token, which needs no permission and is free of the bot's
own rate limit. Each method says if the token could not do it, so that the caller can go by the channel.
"""

import discord

from bot.core.clock import Clock
from bot.core.post import Render
from bot.core.wording import Wording
from bot.discord_ui.internals import ORIGINAL_RESPONSE
from bot.discord_ui.posted import PostedMessage, Token
from bot.discord_ui.sending.delivery import Delivery, Sent
from bot.discord_ui.sending.errors import ErrorKind, SendFailed
from bot.discord_ui.sending.messages import Message

_TRY_THE_CHANNEL = (ErrorKind.TOKEN_DEAD, ErrorKind.REFUSED)


class TokenSender:
    def __init__(self, client: discord.Client, delivery: Delivery, clock: Clock) -> None:
        self._client = client
        self._delivery = delivery
        self._clock = clock
        self._refused: set[Token] = set()  # each refusal counts towards a ban of the address

    async def edit(self, channel_id: int, posted: PostedMessage, render: Render, words: Wording) -> Sent | None:
        if not (webhook := self._webhook(posted)):
            return None

        async def request(message: Message) -> int:
            return (await webhook.edit_message(_key(posted), **message.for_edit())).id

        try:
            return await self._delivery.message(request, render, words, "an edit by token", channel_id=channel_id)
        except SendFailed as failure:
            if self._gives_way(posted, failure):
                return None
            raise

    async def delete(self, posted: PostedMessage) -> bool:
        if not (webhook := self._webhook(posted)):
            return False
        try:
            await self._delivery.request(webhook.delete_message(_key(posted)), "a deletion by token")
        except SendFailed as failure:
            if self._gives_way(posted, failure):
                return False
            raise
        return True

    async def fetch_answer(self, posted: PostedMessage) -> discord.WebhookMessage | None:
        """Raises SendFailed only if it is worth asking again."""
        if not (webhook := self._webhook(posted)):
            return None
        try:
            request = webhook.fetch_message(ORIGINAL_RESPONSE)
            return await self._delivery.request(request, "a question about an earlier answer")
        except SendFailed as failure:
            if failure.kind is ErrorKind.PASSING:
                raise
            return None

    def _gives_way(self, posted: PostedMessage, failure: SendFailed) -> bool:
        """Whether the token is of no use. If so, it is not tried again."""
        if not posted.token or failure.kind not in _TRY_THE_CHANNEL:
            return False
        now = self._clock.now()
        self._refused = {token for token in self._refused if token.expires_at > now} | {posted.token}
        return True

    def _webhook(self, posted: PostedMessage) -> discord.Webhook | None:
        if not posted.token or posted.token in self._refused or posted.token.expires_at <= self._clock.now():
            return None
        assert self._client.application_id
        return discord.Webhook.partial(self._client.application_id, posted.token.value, client=self._client)


def _key(posted: PostedMessage) -> int:
    return ORIGINAL_RESPONSE if posted.token and posted.token.for_original else posted.message_id
