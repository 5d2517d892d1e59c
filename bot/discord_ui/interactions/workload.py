"""A limit on the costly work that one person has under way, so that nobody can keep the others waiting.

The rate limit alone would let one person start 600 replays at once.
"""

import asyncio
from dataclasses import dataclass
from typing import Any

from bot.models.refusal import Reason, Refusal


@dataclass(frozen=True, eq=False)
class Work:
    """A kind of costly work. Each kind is counted by itself."""

    most_at_once: int
    refusal: Reason


LOOK_UP = Work(4, Reason.STILL_WORKING)  # whatever draws, replays or searches
HISTORY = Work(1, Reason.STILL_WORKING)  # it reads all of a player's games, and moves wait for the database
REVIEW = Work(1, Reason.STILL_WORKING)  # it weighs every choice of a game
DATA_FILE = Work(1, Reason.FILE_UNDER_WAY)


class Workload:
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
