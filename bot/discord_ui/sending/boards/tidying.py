"""Retiring the messages that are no longer live: an earlier round is cut down to its log, and the rest go."""

from functools import partial

from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.delivery import wording_for
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, refusal_of
from bot.discord_ui.sending.messages import Render
from bot.discord_ui.sending.tokens import TokenSender
from bot.display import boards, notices, offers
from bot.models.boards import Board, Role, has_only_tokens, is_done_with_thread
from bot.models.match import Match
from bot.models.views import match_view
from bot.services import Services
from bot.services.boards import Claim

_RETRY_SECONDS = 3


class Tidier:
    def __init__(self, services: Services, channels: ChannelSender, tokens: TokenSender) -> None:
        self._services = services
        self._channels = channels
        self._tokens = tokens

    async def tidy(self, subject_id: int) -> None:
        if not (claim := await self._services.boards.claim_tidying(subject_id)):
            return
        retired, retry_in = [], None
        try:
            for board in claim.boards.spent(claim.shown):
                # If it is gone, or Discord will not let it be changed, its buttons still lead to the live board.
                await refusal_of(self._retire(claim, board))
                retired.append(board)
            await refusal_of(self._archive_if_done(claim))
        except SendFailed:
            retry_in = _RETRY_SECONDS
        await self._services.boards.tidied(claim, retired, retry_in)

    async def _retire(self, claim: Claim, board: Board) -> None:
        """By its token if that lives. The bot's own rate limit is used only where a move would not miss it."""
        remains, words, channel_id = _remains(claim, board), wording_for(claim.shown), claim.shown.channel_id
        if remains:
            done = await self._tokens.edit(channel_id, board, remains, words) is not None
        else:
            done = await self._tokens.delete(board)
        if isinstance(claim.shown, Match) and claim.shown.parent_id and claim.boards.is_signpost(board):
            channel_id = claim.shown.parent_id
        elif claim.boards.forbidden or has_only_tokens(claim.shown):
            return
        if done:
            return
        if not self._channels.has_time_to_spare(channel_id):
            raise SendFailed(ErrorKind.PASSING)
        try:
            if remains:
                await self._channels.edit(channel_id, board.message_id, remains, words)
                return
        except SendFailed as failure:
            # One that is too old to edit must not keep its buttons.
            if failure.kind is not ErrorKind.NEEDS_NEW_MESSAGE or claim.boards.is_signpost(board):
                raise
        await self._channels.delete(channel_id, board.message_id)

    async def _archive_if_done(self, claim: Claim) -> None:
        thread_id = claim.shown.channel_id
        shows_the_end = is_done_with_thread(claim.shown) and claim.boards.is_current
        if shows_the_end and await self._services.boards.channel_is_idle(thread_id):
            await self._channels.archive(thread_id)


def _remains(claim: Claim, board: Board) -> Render | None:
    """What a spent message is cut down to. None deletes it."""
    match = claim.shown
    if not isinstance(match, Match) or not match.is_dealt:
        return None
    if claim.boards.is_signpost(board):
        return partial(notices.signpost, match=match_view(match))
    if claim.boards.belongs_in_log(board):
        story, index = match_view(match).story, board.round - 1
        return partial(boards.log_entry, played=story.rounds[index], players=match.players, kept=story.kept[index])
    if board.role is Role.OFFER or board.was_offer:
        return partial(offers.closed, match=match_view(match))  # it keeps the commitment on show
    return None
