"""When a server's post is due, and what it tells."""

from collections.abc import Collection
from datetime import datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.core.people import Action
from bot.core.settings import Settings
from bot.core.timezones import local_time
from bot.features.daily import post_store, store
from bot.features.daily.model import DailyResult
from bot.features.daily.post_store import Posting
from bot.games.daily import Day
from bot.storage import members, restores
from bot.storage.database import Database, Transaction
from engine.daily import DailyScore

_REST_AFTER_DAYS = 7
_OPTIONS = {"daily_channel", "daily_time", "timezone"}


class Digest(NamedTuple):
    """Of the last deal that has closed, so it spoils nothing."""

    posting: Posting
    before: Posting
    settings: Settings
    closed: Day
    today: Day
    par: DailyScore | None
    results: list[DailyResult]
    streak: int

    @property
    def has_new_results(self) -> bool:
        """A day that a change of clocks has shortened may see no deal close."""
        return self.closed != Day.last_closed(self.before.posted_at)


async def follow_settings(tx: Transaction, action: Action, before: Settings, changed: Collection[str]) -> None:
    """A change brings no post at once, and never a second on one day."""
    settings = await members.settings(tx, action.guild_id)
    if settings.daily_channel and not _OPTIONS.isdisjoint(changed):
        day, earlier = latest_day(settings, tx.now), await post_store.find(tx, action.guild_id)
        posted_at = earlier.posted_at if earlier and not earlier.refused else 0
        last_day = max(day, _local_day(settings, posted_at))
        await post_store.save(tx, Posting(action.guild_id, action.guild_locale, day, last_day, posted_at))
        await post_store.wake(tx, action.guild_id)


async def claim(db: Database, guild_id: int) -> Digest | None:
    """The latest post that is due. It is noted before it is sent, so that nothing makes it a second time."""
    async with db.transaction() as tx:
        before, settings = await post_store.find(tx, guild_id), await members.settings(tx, guild_id)
        day = latest_day(settings, tx.now)
        if not before or not settings.daily_channel or day <= before.last_day:
            return None
        last_played = (await store.last_played(tx, guild_id)).since_epoch
        is_resting = day - max(last_played, before.first_day) > _REST_AFTER_DAYS
        closed, today = Day.last_closed(tx.now), Day.at(tx.now)
        is_old_news = (closed, today) == (Day.last_closed(before.posted_at), Day.at(before.posted_at))
        if is_resting or is_old_news or due_at(settings, day) <= await restores.restored_at(tx):
            await post_store.save(tx, before._replace(last_day=day))
            return None
        await post_store.save(tx, posting := before._replace(last_day=day, posted_at=tx.now, refused=False))
        deal, results = await store.deal(tx, closed), await store.results(tx, guild_id, closed)
        streak = await store.server_streak(tx, guild_id, closed)
        return Digest(posting, before, settings, closed, today, deal.par if deal else None, results, streak)


async def correct(db: Database, claimed: Posting, instead: Posting) -> None:
    """For a post that Discord did not take."""
    async with db.transaction() as tx:
        if await post_store.find(tx, claimed.guild_id) == claimed:
            await post_store.save(tx, instead)


def latest_day(settings: Settings, now: float) -> int:
    """The last whose time has come."""
    today = _local_day(settings, now)
    return today if due_at(settings, today) <= now else today - 1


def due_at(settings: Settings, day: int) -> float:
    """A time that the clocks show twice is the first, and one that they skip is later by what they skip."""
    return datetime.combine(
        Day(day).as_date, time.fromisoformat(settings.daily_time), ZoneInfo(settings.timezone)
    ).timestamp()


def _local_day(settings: Settings, at: float) -> int:
    return Day.of(local_time(settings.timezone, at).date()).since_epoch
