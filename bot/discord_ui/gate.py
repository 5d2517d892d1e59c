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
BURST = 600
PER_SECOND = 10


@dataclass(frozen=True, eq=False)
class Work:
    """A kind of costly work. Each kind is counted by itself."""

    most_at_once: int
    refusal: str = refusals.STILL_WORKING


LOOK_UP = Work(4)  # whatever draws, replays or searches


class Gate:
    def __init__(self, db: Database, errors: ErrorHandler) -> None:
        self._db = db
        self._rate_limit = UserRateLimit(db.context.clock)
        self._workload = Workload()
        self._errors = errors
        self.under_way: set[asyncio.Task[Any]] = set()  # a shutdown waits for these

    async def admit(self, interaction: discord.Interaction) -> bool:
        """Call it in the task that will answer. If it returns False, the person has been told why."""
        task = asyncio.current_task()
        assert task
        self.under_way.add(task)
        task.add_done_callback(self.under_way.discard)
        suggesting = interaction.type is discord.InteractionType.autocomplete
        if not suggesting:
            Response.to(interaction).defer_if_slow(task)
        try:
            require_channel(interaction)
            if is_outside_servers(interaction) and interaction.command and not works_anywhere(interaction.command):
                raise Refusal(refusals.SERVERS_ONLY)
            if not self._rate_limit.admits(interaction.user.id):
                raise Refusal(refusals.TOO_FAST)
        except Refusal as refusal:
            await self._errors.handle(interaction, refusal)
            return False
        if interaction.command and not suggesting and SAVES_NAME not in interaction.command.extras:
            await self._refresh_name(action_of(interaction))
        return True

    def limit_costly_work(self, interaction: discord.Interaction, work: Work = LOOK_UP) -> None:
        """Call it before drawing, replaying or searching, and never for a move.

        It raises a Refusal if the person has too much under way. Otherwise this counts until its handler ends.
        """
        self._workload.claim(interaction.user.id, work)

    async def _refresh_name(self, action: Action) -> None:
        """If the database is in trouble, the name can wait for the next command."""
        with suppress(StorageError, TimeoutError):
            async with asyncio.timeout(_NAME_SECONDS):
                await members.refresh(self._db, action)


class UserRateLimit:
    """Far above any real play. discord.py's cooldowns would lock somebody out for the rest of a fixed window."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        # Each command adds to a debt that time pays off. This is when each person's will be paid.
        self._clear_at: dict[int, float] = {}
        self._forget_at = 0.0

    def admits(self, user_id: int) -> bool:
        now = self._clock.monotonic()
        if now >= self._forget_at:
            self._clear_at = {user: at for user, at in self._clear_at.items() if at > now}
            self._forget_at = now + BURST / PER_SECOND
        clear_at = max(self._clear_at.get(user_id, now), now) + 1 / PER_SECOND
        if round((clear_at - now) * PER_SECOND) > BURST:
            return False
        self._clear_at[user_id] = clear_at
        return True


class Workload:
    """The rate limit alone would let one person start 600 replays at once, and keep the others waiting."""

    def __init__(self) -> None:
        self._tasks: dict[tuple[int, Work], set[asyncio.Task[Any]]] = {}

    def claim(self, user_id: int, work: Work) -> None:
        """Count the current task as this person's until it ends, or raise a Refusal. A task counts only once."""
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
        self._tasks[key].remove(task)
        if not self._tasks[key]:
            del self._tasks[key]
