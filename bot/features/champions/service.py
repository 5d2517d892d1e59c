"""The decisions about each month's champions: whom to announce, who should hold the role, and when to look again."""

from collections.abc import Collection

from bot.core.people import Action
from bot.core.periods import Period
from bot.core.settings import Settings
from bot.features import daily, rankings
from bot.features.champions import store
from bot.features.champions.model import (
    SETTLE_SECONDS,
    Champions,
    ChampionState,
    ChampionTasks,
    Holder,
    Obstacle,
    month_after,
    settled_at,
)
from bot.storage import backups, members
from bot.storage.database import Database, Reader, Transaction

OPTION_NAMES = {"announcements", "champion_role"}


async def plan_tasks(db: Database, guild_id: int) -> ChampionTasks | None:
    """Work out whom a server should have announced, and who is to gain or lose its champions' role.

    Return None if it has never asked for either. A month that became final before a backup was restored is not
    announced, since the lost database has probably done that.
    """
    async with db.transaction(guild_id) as tx:
        state = await store.find_state(tx, guild_id)
        if not state:
            return None
        settings = await members.settings(tx, guild_id)
        present_month = Period.MONTH.key(tx.now - SETTLE_SECONDS)

        final_at = await _final_at(tx, guild_id, state.month)
        is_final = final_at <= tx.now
        to_announce = None
        if settings.announcements and is_final and final_at > await backups.restored_at(tx):
            champions = await _champions_of(tx, guild_id, state.month)
            if champions.people or champions.daily_winners:
                to_announce = champions

        to_give = await _rightful_holders(tx, guild_id, settings, present_month)
        for holder in to_give:  # saved first, so that no crash leaves a role that nobody will take back
            await store.add_holder(tx, guild_id, holder)
        to_take = [holder for holder in await store.holders(tx, guild_id) if holder not in to_give]
        return ChampionTasks(state, settings, present_month, is_final, to_announce, to_give, to_take)


async def advance_month(db: Database, tasks: ChampionTasks) -> None:
    """Move a server on from a month that has been announced, or never will be. One that is not yet final stays."""
    async with db.transaction(tasks.state.guild_id) as tx:
        state = await store.find_state(tx, tasks.state.guild_id)
        if state and state.month == tasks.state.month and tasks.is_month_final:
            await store.save_state(tx, state._replace(month=month_after(state.month)))


async def finish_tasks(db: Database, tasks: ChampionTasks, obstacles: Collection[Obstacle]) -> float | None:
    """Save the obstacles that a run of the champions' job met, and return when it should run again, if ever."""
    guild_id = tasks.state.guild_id
    async with db.transaction(guild_id) as tx:
        state = await store.find_state(tx, guild_id)
        if not state:
            return None
        state = state.after_try(obstacles, tx.now)
        await store.save_state(tx, state)
        final_at = await _final_at(tx, guild_id, state.month)

    due_times = []
    if retry_at := state.retry_at(tx.now):
        due_times.append(retry_at)
    if tasks.settings.announcements or tasks.settings.champion_role:
        due_times.append(settled_at(tasks.present_month))
        if Obstacle.POST_REFUSED not in obstacles:  # a refused month is final already, and waits for the retry
            due_times.append(final_at)
    return min(due_times, default=None)


async def follow_settings(tx: Transaction, action: Action, before: Settings, changed: Collection[str]) -> None:
    """Have the champions' job run at once, if an admin has changed a setting that it depends on.

    Setting the channel or the role also forgets what Discord has refused so far.
    """
    if "timezone" in changed:  # this moves the close of the month's last daily deal
        await store.request_update(tx, action.guild_id)
    if OPTION_NAMES.isdisjoint(changed):
        return
    present_month = Period.MONTH.key(tx.now)
    state = await store.find_state(tx, action.guild_id)
    month = state.month if state else present_month
    if not before.announcements:  # a month that ended while nobody had asked for announcements is never announced
        month = max(month, present_month)
    await store.save_state(tx, ChampionState(action.guild_id, action.guild_locale, month))
    await store.request_update(tx, action.guild_id)


async def _final_at(db: Reader, guild_id: int, month: int) -> float:
    """Return when nothing more can count for a month on a server: neither a game nor an attempt at the daily deal."""
    last_deal_closes_at = await daily.month_closes_at(db, guild_id, month)
    return max(settled_at(month), last_deal_closes_at + SETTLE_SECONDS)


async def _rightful_holders(db: Reader, guild_id: int, settings: Settings, present_month: int) -> list[Holder]:
    """Return who should have a server's champions' role: the champions of the latest past month that had any."""
    if not settings.champion_role:
        return []
    seasons = await rankings.seasons_before(db, guild_id, present_month, limit=1)
    if not seasons:
        return []
    champions = await rankings.champions(db, seasons[0])
    return [Holder(settings.champion_role, champion.id) for champion in champions]


async def _champions_of(db: Reader, guild_id: int, month: int) -> Champions:
    """Return a month's champions on a server, and its best at the daily deal. There may be none of either."""
    season = None
    people = []
    seasons = await rankings.seasons_before(db, guild_id, month_after(month), limit=1)
    if seasons and seasons[0].table.period == month:  # if this month had no champion, an earlier one is found
        season = seasons[0]
        people = await rankings.champions(db, season)
    return Champions(month, season, people, await daily.winners_of(db, guild_id, month))
