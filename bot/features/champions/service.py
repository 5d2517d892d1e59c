"""Each month's champions: announcing them once, and keeping a role with the latest."""

from collections.abc import Collection

from bot.core.people import Action
from bot.core.periods import Period
from bot.core.settings import Settings
from bot.features import daily, rankings
from bot.features.champions import store
from bot.features.champions.model import (
    SETTLE_SECONDS,
    Champions,
    ChampionTasks,
    Crowning,
    Holder,
    Obstacle,
    month_after,
    settled_at,
)
from bot.storage import backups, members
from bot.storage.database import Database, Reader, Transaction

OPTION_NAMES = {"announcements", "champion_role"}


async def prepare(db: Database, guild_id: int) -> ChampionTasks | None:
    async with db.transaction(guild_id) as tx:
        if not (crowning := await store.crowning(tx, guild_id)):
            return None
        settings, present = await members.settings(tx, guild_id), Period.MONTH.key(tx.now - SETTLE_SECONDS)
        to_announce = None
        final_at = await _final_at(tx, guild_id, crowning.month)
        is_final = final_at <= tx.now
        if settings.announcements and is_final and final_at > await backups.restored_at(tx):
            champions = await _champions_of(tx, guild_id, crowning.month)
            to_announce = champions if champions.people or champions.daily_winners else None
        wanted = await _rightful_holders(tx, guild_id, settings, present)
        for holder in wanted:  # noted first, so that no crash leaves a role that nobody will take back
            await store.add_holder(tx, guild_id, holder)
        to_take = [holder for holder in await store.holders(tx, guild_id) if holder not in wanted]
        return ChampionTasks(crowning, settings, present, is_final, to_announce, wanted, to_take)


async def month_done(db: Database, tasks: ChampionTasks) -> None:
    """It has been announced, or never will be. A month that is not over stays to come."""
    async with db.transaction(tasks.crowning.guild_id) as tx:
        current = await store.crowning(tx, tasks.crowning.guild_id)
        if current and current.month == tasks.crowning.month and tasks.is_month_final:
            await store.save(tx, current._replace(month=month_after(current.month)))


async def finish(db: Database, tasks: ChampionTasks, obstacles: Collection[Obstacle]) -> float | None:
    """Returns when the next one is due."""
    async with db.transaction(tasks.crowning.guild_id) as tx:
        if not (current := await store.crowning(tx, tasks.crowning.guild_id)):
            return None
        await store.save(tx, current := current.after_try(obstacles, tx.now))
        final_at = await _final_at(tx, current.guild_id, current.month)
    times = [current.retry_at(tx.now)]
    if tasks.settings.announcements or tasks.settings.champion_role:
        times.append(settled_at(tasks.present_month))
        if Obstacle.POST_REFUSED not in obstacles:  # or else it is final already, and waits for the next try
            times.append(final_at)
    return min(filter(None, times), default=None)


async def follow_settings(tx: Transaction, action: Action, before: Settings, changed: Collection[str]) -> None:
    if "timezone" in changed:  # which moves the close of the month's last deal
        await store.wake(tx, action.guild_id)
    if OPTION_NAMES.isdisjoint(changed):
        return
    present, crowning = Period.MONTH.key(tx.now), await store.crowning(tx, action.guild_id)
    month = crowning.month if crowning else present
    if not before.announcements:  # a month that ended while nobody had asked for announcements is never announced
        month = max(month, present)
    await store.save(tx, Crowning(action.guild_id, action.guild_locale, month))
    await store.wake(tx, action.guild_id)


async def _final_at(db: Reader, guild_id: int, month: int) -> float:
    """Return when nothing more can count for this month on this server."""
    return max(settled_at(month), await daily.month_closes_at(db, guild_id, month) + SETTLE_SECONDS)


async def _rightful_holders(db: Reader, guild_id: int, settings: Settings, present_month: int) -> list[Holder]:
    if not settings.champion_role:
        return []
    latest = await rankings.seasons_before(db, guild_id, present_month, limit=1)
    return [
        Holder(settings.champion_role, each.id) for season in latest for each in await rankings.champions(db, season)
    ]


async def _champions_of(db: Reader, guild_id: int, month: int) -> Champions:
    latest = await rankings.seasons_before(db, guild_id, month_after(month), limit=1)
    season = next((each for each in latest if each.table.period == month), None)
    people = await rankings.champions(db, season) if season else []
    return Champions(month, season, people, await daily.winners_of(db, guild_id, month))
