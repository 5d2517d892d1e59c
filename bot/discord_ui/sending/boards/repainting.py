"""Bringing the live board up to date when there is no interaction to answer."""

from functools import partial

from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.delivery import Sent, wording_for
from bot.discord_ui.sending.errors import ErrorKind, SendFailed
from bot.discord_ui.sending.messages import Render
from bot.discord_ui.sending.tokens import TokenSender
from bot.display import boards, notices, tournaments
from bot.models.boards import ALL_NEW, Board, BoardSet, ExpectedAnswer, Role, Subject, has_only_tokens, is_private
from bot.models.match import Match, Status
from bot.models.progress import Progress
from bot.models.views import match_view, tournament_view
from bot.services import Services
from bot.services.boards import Claim
from bot.services.clock import LEASE_SECONDS
from engine.cards import Seat


class Repainter:
    def __init__(self, services: Services, channels: ChannelSender, tokens: TokenSender) -> None:
        self._services = services
        self._channels = channels
        self._tokens = tokens

    async def repaint(self, subject_id: int) -> None:
        """Bring the live board up to date, if that is due. First look for any board that a crash left unnoted."""
        for expected in await self._services.boards.overdue_answers(subject_id):
            try:
                await self._services.boards.answer_found(expected, await self._find_answer(expected))
            except SendFailed:
                await self._services.boards.look_again_later(expected)
        if not (claim := await self._services.boards.claim_repaint(subject_id)):
            return
        try:
            sent = await self._edit_live(claim) or await self._post_anew(claim)
        except SendFailed as failure:
            await self._after_failure(claim, failure.kind)
        else:
            board = Board.showing(claim.shown, sent.message_id)._replace(has_picture=sent.has_picture)
            await self._services.boards.shown(claim.shown, board, claim.boards)

    async def remind(self, match: Match) -> None:
        before = await self._services.boards.of(Subject.of(match))
        render = partial(notices.reminder, match=match_view(match))
        await self._post_notice(match, before, Board.wait_notice(match), render)

    async def tell_of_auto(self, match: Match, seats: tuple[Seat, ...]) -> None:
        before = await self._services.boards.of(Subject.of(match))
        render = partial(notices.put_on_auto, match=match_view(match), seats=seats)
        await self._post_notice(match, before, Board.notice_to(seats, Role.AUTO_NOTICE, match), render)

    async def call_to_move(self, match: Match, seats: tuple[Seat, ...]) -> bool:
        """False if it is worth another try."""
        before = await self._services.boards.of(Subject.of(match))
        render = partial(
            notices.your_move if match.is_open else notices.game_over, match=match_view(match), seats=seats
        )
        return await self._post_notice(match, before, Board.notice_to(seats, Role.TURN_NOTICE, match), render)

    async def channel_lost(self, subject: Subject) -> None:
        if subject.is_tournament:
            await self._services.tournaments.channel_lost(subject)
        else:
            await self._services.deadlines.channel_lost(subject)
        await self._services.boards.give_up(await self._services.boards.of(subject), forbidden=True)

    async def _find_answer(self, expected: ExpectedAnswer) -> Board | None:
        """The message of an answer that was sent, but whose id was never noted."""
        message = await self._tokens.fetch_answer(expected.board)
        if message is None or message.flags.ephemeral:
            return None
        if message.id < expected.interaction_id:  # after a deferred click, the original is the message clicked
            return None
        role = expected.board.role if message.embeds else Role.WAIT_NOTICE
        return expected.board._replace(message_id=message.id, role=role, version=None)

    async def _edit_live(self, claim: Claim) -> Sent | None:
        """None if there is no live board, or none that can be edited."""
        live, render, words = claim.boards.live, _render(claim), wording_for(claim.shown)
        unchanged = live.unchanged_for(Board.showing(claim.shown)) if live else ALL_NEW
        try:
            if live and (
                sent := await self._tokens.edit(claim.shown.channel_id, live, render, words, unchanged=unchanged)
            ):
                return sent
            if live and not claim.boards.forbidden and not has_only_tokens(claim.shown):
                return await self._channels.edit(
                    claim.shown.channel_id, live.message_id, render, words, unchanged=unchanged
                )
        except SendFailed as failure:
            if failure.kind is not ErrorKind.NEEDS_NEW_MESSAGE:
                raise
        return None

    async def _post_anew(self, claim: Claim) -> Sent:
        shown, before = claim.shown, claim.boards
        if before.forbidden:
            raise SendFailed(ErrorKind.REFUSED)
        if has_only_tokens(shown):
            raise SendFailed(ErrorKind.NEEDS_NEW_MESSAGE)  # which only a player's next command can bring
        if isinstance(shown, Match) and not shown.is_dealt and shown.status is not Status.OFFERED:
            raise SendFailed(ErrorKind.NEEDS_NEW_MESSAGE)  # a closed offer is not worth one
        if (await self._services.boards.of(before.subject)).live_id != before.live_id:
            raise SendFailed(ErrorKind.PASSING)  # a player has just posted a newer one
        stage = f"board:{shown.status}:{shown.next_round}" if isinstance(shown, Match) else "bracket"
        once = f"{shown.id}:{stage}:{before.live_id or 0}"
        return await self._channels.send(shown.channel_id, _render(claim), wording_for(shown), once=once)

    async def _post_notice(self, match: Match, before: BoardSet, notice: Board, render: Render) -> bool:
        """False if it failed in a way that may pass. The board says the same, so most are not tried again."""
        if before.forbidden or has_only_tokens(match):
            return True
        once = f"{match.id}:{notice.role}:{match.round_to_announce}:{notice.seats}"
        try:
            sent = await self._channels.send(match.channel_id, render, wording_for(match), once=once)
        except SendFailed as failure:
            return failure.kind is not ErrorKind.PASSING
        if match.is_open:  # word of the result stays true, so it is never retired
            await self._services.boards.shown(match, notice._replace(message_id=sent.message_id), before)
        return True

    async def _after_failure(self, claim: Claim, kind: ErrorKind) -> None:
        before = claim.boards
        if has_only_tokens(claim.shown) and kind is not ErrorKind.PASSING:
            # The next press shows where it stands. Marked so, a public result is also found by a typed command.
            await self._services.boards.give_up(before, forbidden=not is_private(claim.shown))
        elif kind is ErrorKind.CHANNEL_GONE:
            await self.channel_lost(before.subject)
        elif kind is ErrorKind.PASSING:
            await self._services.boards.failed(before.subject, retry_in=LEASE_SECONDS)
        else:
            forbidden = kind not in (ErrorKind.OUR_BUG, ErrorKind.NEEDS_NEW_MESSAGE)
            await self._services.boards.give_up(before, forbidden=forbidden)


def _render(claim: Claim) -> Render:
    if isinstance(claim.stored, Progress):
        return partial(tournaments.tournament, event=tournament_view(claim.stored))
    match = claim.stored
    view = match_view(match)._replace(stage=claim.stage)
    # In a tournament or a new thread the players are not looking yet, so its first board pings them.
    calls_the_players = (match.fixture or match.parent_id) and match.is_dealt and not claim.boards.live
    return partial(boards.first_board if calls_the_players else boards.board, match=view)
