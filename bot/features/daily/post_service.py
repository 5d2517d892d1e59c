"""When a server's post is due, what it tells, and what became of it."""

from collections.abc import Collection
from datetime import time

from bot.core.people import Action
from bot.core.settings import Settings
from bot.features.daily import post_store, store
from bot.features.daily.model import News
from bot.features.daily.post_store import Posting, PostMessage
from bot.games.model.day import Day
from bot.storage import backups, members
from bot.storage.database import Database, Reader, Transaction

_REST_AFTER_DAYS = 7
_OPTIONS = {"daily_channel", "daily_time", "timezone"}


async def follow_settings(tx: Transaction, action: Action, before: Settings, changed: Collection[str]) -> None:
    """Plan the next post. A change brings none at once, and never a second for one date."""
    settings = await members.settings(tx, action.guild_id)
    if not settings.daily_channel or _OPTIONS.isdisjoint(changed):
        return
    earlier = await post_store.find_posting(tx, action.guild_id)
    message = await post_store.find_message(tx, action.guild_id)
    posted_at = earlier.posted_at if earlier and not earlier.refused else 0
    last_posted = message.day if message else Day.at(posted_at, before.timezone).since_epoch
    last_due = _last_due(settings, tx.now).since_epoch
    posting = Posting(action.guild_id, action.guild_locale, last_due, max(last_due, last_posted), posted_at)
    await post_store.save_posting(tx, posting)
    await post_store.request_post_update(tx, action.guild_id)


async def message_to_send(db: Database, guild_id: int) -> PostMessage | None:
    """Return today's post if it is due. It stays due until `note_sent`, so that no stop loses it."""
    async with db.transaction(guild_id) as tx:
        posting = await post_store.find_posting(tx, guild_id)
        settings = await members.settings(tx, guild_id)
        today = Day.at(tx.now, settings.timezone)
        due_at = _due_at(settings, today)
        if not posting or not settings.daily_channel or today.since_epoch <= posting.last_day or tx.now < due_at:
            return None
        last_played = await store.last_played(tx, guild_id)
        is_resting = today.since_epoch - max(last_played.since_epoch, posting.first_day) > _REST_AFTER_DAYS
        if is_resting or due_at <= await backups.restored_at(tx):
            await post_store.save_posting(tx, posting._replace(last_day=today.since_epoch))
            return None
        is_first = not posting.posted_at and not await post_store.find_message(tx, guild_id)
        return PostMessage(guild_id, today.since_epoch, settings.daily_channel, is_first=is_first)


async def note_sent(db: Database, message: PostMessage) -> None:
    """Note that a date has had its post, or if the message has no id, that Discord refused it."""
    async with db.transaction(message.guild_id) as tx:
        if not (posting := await post_store.find_posting(tx, message.guild_id)):  # its server has been forgotten
            return
        posting = posting._replace(last_day=max(posting.last_day, message.day), refused=not message.message_id)
        if message.message_id:
            posting = posting._replace(posted_at=tx.now)
            await post_store.save_message(tx, message._replace(checked_at=tx.now))
        await post_store.save_posting(tx, posting)


async def note_checked(db: Database, message: PostMessage) -> None:
    async with db.transaction(message.guild_id) as tx:
        current = await post_store.find_message(tx, message.guild_id)
        if current and current.day == message.day:
            await post_store.save_message(tx, message._replace(checked_at=tx.now))


async def news_for(db: Reader, message: PostMessage) -> News:
    day = Day(message.day)
    deal_before = await store.deal(db, day.before)
    return News(
        day=day,
        is_first=message.is_first,
        results=await store.results(db, message.guild_id, await store.deal(db, day)),
        results_before=await store.results(db, message.guild_id, deal_before),
        par_before=deal_before.par if deal_before else None,
        streak=await store.server_streak(db, message.guild_id, day.before),
    )


def next_post_at(settings: Settings, now: float) -> float:
    return _due_at(settings, _last_due(settings, now).after)


def _last_due(settings: Settings, now: float) -> Day:
    today = Day.at(now, settings.timezone)
    return today if _due_at(settings, today) <= now else today.before


def _due_at(settings: Settings, day: Day) -> float:
    return day.moment(time.fromisoformat(settings.daily_time), settings.timezone)
