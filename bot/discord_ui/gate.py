"""What every command, and every click on a button of ours, passes first: limits on one person's pace and work."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord

from bot.core import refusals
from bot.core.clock import Clock
from bot.core.people import Action
from bot.core.refusals import Refusal
from bot.discord_ui.actions import action_of, is_outside_servers, require_channel
from bot.discord_ui.errors import ErrorHandler
from bot.discord_ui.registration import works_anywhere
from bot.discord_ui.sending.response import Response
from bot.storage import members
from bot.storage.backend import StorageError
from bot.storage.database import Database

SAVES_NAME = "saves_name"  # in the `extras` of a command that refreshes its caller's name by itself
_NAME_SECONDS = 0.25  # the longest that a command waits for its caller's name to be refreshed
BURST = 600  # how many interactions one person may send at once
PER_SECOND = 10  # and how many they may keep up


@dataclass(frozen=True, eq=False)
class Work:
    """A kind of costly work. Each kind is counted by itself."""

    most_at_once: int
    refusal: str = refusals.STILL_WORKING


LOOK_UP = Work(4)  # whatever draws, replays or searches


class Gate:
    """The checks that come before every handler, and the record of which handlers are running."""

    def __init__(self, db: Database, errors: ErrorHandler) -> None:
        self._db = db
        self._rate_limit = UserRateLimit(db.context.clock)
        self._workload = Workload()
        self._errors = errors
        self.under_way: set[asyncio.Task[Any]] = set()  # a shutdown waits for these

    async def admit(self, interaction: discord.Interaction) -> bool:
        """Return whether an interaction may be handled. If not, tell the person why.

        Call it in the task that will answer: a shutdown then waits for that task, and a slow answer is deferred.
        For a command it also refreshes the caller's stored name.
        """
        task = asyncio.current_task()
        assert task
        self.under_way.add(task)
        task.add_done_callback(self.under_way.discard)
        is_autocomplete = interaction.type is discord.InteractionType.autocomplete
        if not is_autocomplete:
            Response.to(interaction).defer_if_slow(task)

        try:
            require_channel(interaction)
            if is_outside_servers(interaction) and interaction.command and not works_anywhere(interaction.command):
                raise Refusal(refusals.SERVERS_ONLY)
            if not self._rate_limit.try_admit(interaction.user.id):
                raise Refusal(refusals.TOO_FAST)
        except Refusal as refusal:
            await self._errors.handle(interaction, refusal)
            return False

        if interaction.command and not is_autocomplete and SAVES_NAME not in interaction.command.extras:
            await self._refresh_name(action_of(interaction))
        return True

    def limit_costly_work(self, interaction: discord.Interaction, work: Work = LOOK_UP) -> None:
        """Raise a Refusal if the person has too much of this work under way, or else count it until the handler ends.

        Call it before drawing, replaying or searching, and never for a move.
        """
        self._workload.claim(interaction.user.id, work)

    async def _refresh_name(self, action: Action) -> None:
        """Update the caller's stored name and avatar. If the database is slow or down, the next command can do it."""
        with suppress(StorageError, TimeoutError):
            async with asyncio.timeout(_NAME_SECONDS):
                await members.refresh(self._db, action)


class UserRateLimit:
    """A limit on one person's pace, far above any real play.

    discord.py's cooldowns would lock somebody out for the rest of a fixed window.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._paid_at: dict[int, float] = {}  # when each person's debt will be paid
        self._forget_at = 0.0

    def try_admit(self, user_id: int) -> bool:
        """Count one interaction against a person and return True, or return False if that would exceed their limit.

        Each interaction adds `1 / PER_SECOND` seconds to a debt that time pays off. At most `BURST` may be unpaid.
        """
        now = self._clock.monotonic()
        if now >= self._forget_at:  # now and then, drop the people who owe nothing
            self._paid_at = {user: at for user, at in self._paid_at.items() if at > now}
            self._forget_at = now + BURST / PER_SECOND

        paid_at = max(self._paid_at.get(user_id, now), now) + 1 / PER_SECOND
        unpaid_interactions = round((paid_at - now) * PER_SECOND)
        if unpaid_interactions > BURST:
            return False
        self._paid_at[user_id] = paid_at
        return True


class Workload:
    """A count of the costly tasks that each person has under way.

    The rate limit alone would let one person start 600 replays at once, and keep the others waiting.
    """

    def __init__(self) -> None:
        self._tasks: dict[tuple[int, Work], set[asyncio.Task[Any]]] = {}

    def claim(self, user_id: int, work: Work) -> None:
        """Count the current task as this person's until it ends, or raise a Refusal if they have too many.

        A task that claims the same work twice counts only once.
        """
        task = asyncio.current_task()
        assert task
        key = (user_id, work)
        tasks = self._tasks.setdefault(key, set())
        if task in tasks:
            return
        if len(tasks) >= work.most_at_once:
            raise Refusal(work.refusal)
        tasks.add(task)
        task.add_done_callback(lambda _: self._release(key, task))

    def _release(self, key: tuple[int, Work], task: asyncio.Task[Any]) -> None:
        """Stop counting a finished task, and drop the person's entry if it was their last."""
        self._tasks[key].remove(task)
        if not self._tasks[key]:
            del self._tasks[key]
