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
        if not (token := self._usable_token(posted)):
            return None

        async def request(message: Message) -> int:
            return (await self._webhook(token).edit_message(_key(posted, token), **message.for_edit())).id

        try:
            return await self._delivery.message(request, render, words, "an edit by token", channel_id=channel_id)
        except SendFailed as failure:
            if self._gives_way(token, failure):
                return None
            raise

    async def delete(self, posted: PostedMessage) -> bool:
        if not (token := self._usable_token(posted)):
            return False
        try:
            await self._delivery.request(
                self._webhook(token).delete_message(_key(posted, token)), "a deletion by token"
            )
        except SendFailed as failure:
            if self._gives_way(token, failure):
                return False
            raise
        return True

    async def fetch_answer(self, posted: PostedMessage) -> discord.WebhookMessage | None:
        """Raises SendFailed only if it is worth asking again."""
        if not (token := self._usable_token(posted)):
            return None
        try:
            request = self._webhook(token).fetch_message(ORIGINAL_RESPONSE)
            return await self._delivery.request(request, "a question about an earlier answer")
        except SendFailed as failure:
            if failure.kind is ErrorKind.PASSING:
                raise
            return None

    def _usable_token(self, posted: PostedMessage) -> Token | None:
        now = self._clock.now()
        return next((token for token in posted.tokens if token not in self._refused and token.expires_at > now), None)

    def _gives_way(self, token: Token, failure: SendFailed) -> bool:
        """Whether the token is of no use. If so, it is not tried again."""
        if failure.kind not in _TRY_THE_CHANNEL:
            return False
        now = self._clock.now()
        self._refused = {each for each in self._refused if each.expires_at > now} | {token}
        return True

    def _webhook(self, token: Token) -> discord.Webhook:
        assert self._client.application_id
        return discord.Webhook.partial(self._client.application_id, token.value, client=self._client)


def _key(posted: PostedMessage, token: Token) -> int:
    return ORIGINAL_RESPONSE if token.for_original else posted.message_id
