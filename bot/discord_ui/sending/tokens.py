"""Changing an earlier answer through its interaction's token.

That needs no permission, and is free of the bot's own rate limit. Each method says if the token could not do it, so
that the caller can go by the channel.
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

_TOKEN_IS_USELESS = (ErrorKind.TOKEN_DEAD, ErrorKind.REFUSED)


class TokenSender:
    """The sender of requests that are made with a stored interaction token."""

    def __init__(self, client: discord.Client, delivery: Delivery, clock: Clock) -> None:
        self._client = client
        self._delivery = delivery
        self._clock = clock
        self._refused: set[Token] = set()

    async def edit(self, channel_id: int, posted: PostedMessage, render: Render, words: Wording) -> Sent | None:
        """Edit a message by its token. Return None if no token works, and raise SendFailed on any other fault."""
        token = self._usable_token(posted)
        if not token:
            return None

        async def request(message: Message) -> int:
            edited = await self._webhook(token).edit_message(_webhook_message_id(posted, token), **message.for_edit())
            return edited.id

        try:
            return await self._delivery.send_message(request, render, words, "an edit by token", channel_id=channel_id)
        except SendFailed as failure:
            if failure.kind not in _TOKEN_IS_USELESS:
                raise
            self._remember_refused(token)
            return None

    async def delete(self, posted: PostedMessage) -> bool:
        """Delete a message by its token. Return False if no token works, and raise SendFailed on any other fault."""
        token = self._usable_token(posted)
        if not token:
            return False
        try:
            request = self._webhook(token).delete_message(_webhook_message_id(posted, token))
            await self._delivery.request(request, "a deletion by token")
        except SendFailed as failure:
            if failure.kind not in _TOKEN_IS_USELESS:
                raise
            self._remember_refused(token)
            return False
        return True

    async def fetch_answer(self, posted: PostedMessage) -> discord.WebhookMessage | None:
        """Return the original response of the interaction whose token `posted` holds, or None if it cannot be had.

        Raise SendFailed only if it is worth asking again.
        """
        token = self._usable_token(posted)
        if not token:
            return None
        try:
            request = self._webhook(token).fetch_message(ORIGINAL_RESPONSE)
            return await self._delivery.request(request, "a question about an earlier answer")
        except SendFailed as failure:
            if failure.kind is ErrorKind.PASSING:
                raise
            return None

    def _usable_token(self, posted: PostedMessage) -> Token | None:
        """Return the first of a message's tokens that has neither expired nor been refused, or None."""
        now = self._clock.now()
        for token in posted.tokens:
            if token not in self._refused and token.expires_at > now:
                return token
        return None

    def _remember_refused(self, token: Token) -> None:
        """Make sure that a token is not tried again, since each refusal counts towards a ban of the bot's address."""
        now = self._clock.now()
        self._refused = {refused for refused in self._refused if refused.expires_at > now}
        self._refused.add(token)

    def _webhook(self, token: Token) -> discord.Webhook:
        """Return the webhook through which an interaction's token reaches its messages."""
        assert self._client.application_id
        return discord.Webhook.partial(self._client.application_id, token.value, client=self._client)


def _webhook_message_id(posted: PostedMessage, token: Token) -> int:
    """Return how a token's webhook names a message: "@original" for the first answer, and by id for a follow-up."""
    return ORIGINAL_RESPONSE if token.for_original else posted.message_id
