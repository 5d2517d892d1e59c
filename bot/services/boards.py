"""Notes of what Discord is showing, by which a board always ends up showing what is stored."""

from collections.abc import Callable
from typing import NamedTuple

from bot.models.boards import (
    REPAINT_AFTER_LINE_SECONDS,
    REPAINT_SECONDS,
    Board,
    BoardSet,
    ExpectedAnswer,
    Shown,
    Subject,
    is_private,
)
from bot.models.match import Match
from bot.models.progress import Progress, Stage
from bot.services.base import Service
from bot.services.clock import LEASE_SECONDS
from bot.services.tournaments import stage_of
from bot.storage.transaction import Transaction


class Claim(NamedTuple):
    """Boards that nobody else will attend to for a while, and their subject as it stood at that moment."""

    boards: BoardSet
    stored: Match | Progress
    stage: Stage | None  # of a tournament's game

    @property
    def shown(self) -> Shown:
        return self.stored.tournament if isinstance(self.stored, Progress) else self.stored


class Boards(Service):
    async def of(self, subject: Subject) -> BoardSet:
        """It waits in line behind the notes of earlier edits, so that it knows of them."""
        tx = await self._db.read_after(queue=subject.id)
        return await tx.boards.of(subject)

    async def shown(self, shown: Shown, board: Board, before: BoardSet, *, answer_to: int | None = None) -> None:
        """`answer_to` is the interaction whose new message this is."""
        # A lone board is seldom touched during an edit, so the first try does without reading it again.
        assumed = before if len(before.boards) == 1 and not answer_to else None

        repaint_in = REPAINT_AFTER_LINE_SECONDS if board.is_notice else REPAINT_SECONDS

        async def work(tx: Transaction) -> None:
            nonlocal assumed
            boards = assumed or await tx.boards.by_id(shown.id)
            assumed = None
            if boards:
                boards = boards.with_board(board, before, private=is_private(shown))
                boards = boards.with_work_owed(shown, self._clock.now(), repaint_in)
                tx.boards.save(boards._replace(forbidden=False))
            if answer_to:
                tx.boards.forget_answer(answer_to)

        await self._db.transact(work, queue=shown.id)

    async def repaint_now(self, subject: Subject) -> None:
        """Whoever made the move has no way to show it, so the scheduler need not wait for them."""
        await self._change(
            subject, lambda boards, now: boards if boards.is_current else boards._replace(repaint_at=now)
        )

    async def make_sure_of(self, subject: Subject) -> None:
        """The bot hears of no deletion, but a repaint finds one out and posts the board again."""
        await self._change(subject, lambda boards, now: boards._replace(repaint_at=boards.repaint_at or now))

    async def failed(self, subject: Subject, retry_in: float = 0) -> None:
        await self._change(subject, lambda boards, now: boards.with_doubt()._replace(repaint_at=now + retry_in))

    async def give_up(self, claimed: BoardSet, *, forbidden: bool) -> None:
        """Forbidden boards get no post of the bot's own until somebody uses the game again."""

        def change(boards: BoardSet, now: float) -> BoardSet:
            if boards.wanted != claimed.wanted:
                return boards
            tidy_at = now if any(board is not boards.live for board in boards.boards) else None
            return boards._replace(repaint_at=None, tidy_at=tidy_at, forbidden=forbidden)

        await self._change(claimed.subject, change)

    async def claim_repaint(self, subject_id: int) -> Claim | None:
        return await self._claim(
            subject_id, lambda boards: boards.repaint_at, lambda boards, at: boards._replace(repaint_at=at)
        )

    async def claim_tidying(self, subject_id: int) -> Claim | None:
        return await self._claim(
            subject_id, lambda boards: boards.tidy_at, lambda boards, at: boards._replace(tidy_at=at)
        )

    async def channel_is_idle(self, channel_id: int) -> bool:
        tx = self._db.read()
        in_use = await tx.matches.playing_in(channel_id) or await tx.tournaments.active_in(channel_id)
        return not in_use and not await tx.matches.offers_in(channel_id)

    async def tidied(self, claim: Claim, retired: list[Board], retry_in: float | None) -> None:
        """`retry_in` is for work that is left over."""

        def change(boards: BoardSet, now: float) -> BoardSet:
            left = boards.without(retired, claim.shown)
            if retry_in is not None:
                return left._replace(tidy_at=now + retry_in)
            # If the subject has moved on, a notice may have been spent since.
            look_again = boards.wanted != claim.boards.wanted or left.spent(claim.shown)
            return left._replace(tidy_at=now if look_again else None)

        await self._change(claim.boards.subject, change)

    async def overdue_answers(self, subject_id: int) -> list[ExpectedAnswer]:
        return await self._db.read().boards.overdue_answers(subject_id, self._clock.now())

    async def answer_found(self, expected: ExpectedAnswer, board: Board | None) -> None:
        """With no board, there turned out to be no such message."""

        async def work(tx: Transaction) -> None:
            now, boards = self._clock.now(), await tx.boards.by_id(expected.subject.id)
            if boards and board and not boards.find(board.message_id):
                tx.boards.save(boards.with_board(board, before=boards)._replace(repaint_at=now, tidy_at=now))
            tx.boards.forget_answer(expected.interaction_id)

        await self._db.transact(work, queue=expected.subject.id)

    async def look_again_later(self, expected: ExpectedAnswer) -> None:
        async with self._db.writing() as tx:
            tx.boards.put_off_answer(expected.interaction_id, self._clock.now() + LEASE_SECONDS)

    async def _claim(
        self,
        subject_id: int,
        due_at: Callable[[BoardSet], float | None],
        put_off: Callable[[BoardSet, float | None], BoardSet],
    ) -> Claim | None:
        async def work(tx: Transaction) -> Claim | None:
            now, boards = self._clock.now(), await tx.boards.by_id(subject_id)
            at = due_at(boards) if boards else None
            if not boards or at is None or at > now:
                return None
            stored = await _load(tx, boards.subject)
            stage = await stage_of(tx, stored) if isinstance(stored, Match) else None
            boards = tx.boards.save(put_off(boards, now + LEASE_SECONDS if stored else None))
            return Claim(boards, stored, stage) if stored else None

        return await self._db.transact(work, queue=subject_id)

    async def _change(self, subject: Subject, change: Callable[[BoardSet, float], BoardSet]) -> None:
        async def work(tx: Transaction) -> None:
            if boards := await tx.boards.by_id(subject.id):
                tx.boards.save(change(boards, self._clock.now()))

        await self._db.transact(work, queue=subject.id)


async def _load(tx: Transaction, subject: Subject) -> Match | Progress | None:
    """None for an offer that closed long ago, and has been forgotten."""
    if not subject.is_tournament:
        return await tx.matches.by_id(subject.id)
    tournament = await tx.tournaments.by_id(subject.id)
    return await tx.tournaments.progress(tournament) if tournament else None
