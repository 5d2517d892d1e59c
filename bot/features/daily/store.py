"""Each date's deal, who has tried it, and how they rank on a server."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from bot.core.paging import shared_places
from bot.core.people import NO_SERVER, Person
from bot.core.timezones import UTC
from bot.features.daily.model import DAYS_FORGIVEN, DailyResult, Deal, Placing, Streaks, Tally, streak_to
from bot.games.model.day import LAST_ZONE, Day
from bot.games.store import attempts, barriers
from bot.storage import members, timers
from bot.storage.database import Reader, Transaction
from bot.storage.timers import Timer
from engine import cards
from engine.cards import digest
from engine.daily import DailyScore, par_of

KIND = "daily_deal"  # of timer
TIMER = Timer(KIND, 0, NO_SERVER, lane=0)

_DEALS = "SELECT day, secret, par, every_zone FROM daily_deals"
_VISITS_AND_ATTEMPTS = f"daily_visits v JOIN {attempts.TABLE} a ON a.user_id = v.user_id AND a.day = v.day"
_FINISHED = f"""
    FROM {_VISITS_AND_ATTEMPTS} {members.join_profile("n", "v.user_id", "v.guild_id")}
    WHERE v.guild_id = ? AND a.score IS NOT NULL AND {barriers.not_banned("v.user_id", "v.guild_id")}
"""


async def deal(db: Reader, day: Day) -> Deal | None:
    found = await db.fetch_one(f"{_DEALS} WHERE day = ?", day.since_epoch)
    return _deal_of(*found) if found else None


async def add_deal(tx: Transaction, made: Deal) -> None:
    """Store it, unless that date has one."""
    sql = "INSERT INTO daily_deals VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
    await tx.execute(sql, made.day.since_epoch, made.secret, made.par.points, made.every_zone)


async def open_in_every_zone(tx: Transaction) -> None:
    """Let every zone play those of an earlier release's deals whose secrets it cannot have shown."""
    sql = "UPDATE daily_deals SET every_zone = TRUE WHERE day > ? AND NOT every_zone"
    await tx.execute(sql, Day.last_closed(tx.now, UTC).since_epoch)


async def drop_deals_not_begun(tx: Transaction) -> None:
    """Delete those that are still to be played somewhere, so that they are picked again."""
    begun = f"SELECT day FROM daily_tickets UNION SELECT day FROM {attempts.TABLE} a WHERE day >= ?"
    first = Day.at(tx.now, LAST_ZONE).since_epoch
    await tx.execute(f"DELETE FROM daily_deals WHERE day >= ? AND day NOT IN ({begun})", first, first)


async def last_begun(db: Reader, user_id: int, earliest: Day) -> Day | None:
    """Return the latest date whose deal this person has begun anywhere, unless it is before `earliest`."""
    for row in await db.fetch(f"{_DEALS} WHERE day >= ? ORDER BY day DESC", earliest.since_epoch):
        dealt = _deal_of(*row)
        sql = "SELECT 1 FROM daily_tickets WHERE day = ? AND ticket = ?"
        if await db.fetch(sql, dealt.day.since_epoch, _ticket(dealt, user_id)):
            return dealt.day
    return None


async def use_ticket(tx: Transaction, of: Deal, user_id: int) -> None:
    await tx.execute("INSERT INTO daily_tickets VALUES (?, ?)", of.day.since_epoch, _ticket(of, user_id))


async def note_visit(tx: Transaction, guild_id: int, day: Day, user_id: int) -> None:
    await tx.execute(
        "INSERT INTO daily_visits VALUES (?, ?, ?) ON CONFLICT DO NOTHING", guild_id, day.since_epoch, user_id
    )


async def servers_visited(db: Reader, user_id: int, day: Day) -> list[int]:
    """Return their ids in order, so that two transactions that wake the same servers' posts cannot deadlock."""
    sql = "SELECT guild_id FROM daily_visits WHERE user_id = ? AND day = ? ORDER BY guild_id"
    found = await db.fetch(sql, user_id, day.since_epoch)
    return [guild_id for (guild_id,) in found]


async def last_deadline(db: Reader, guild_id: int, day: Day) -> float:
    """Return when the last unfinished attempt that was opened on this server closes, or 0 if there is none."""
    sql = f"""
        SELECT MAX(a.closes_at) FROM {_VISITS_AND_ATTEMPTS}
        WHERE v.guild_id = ? AND v.day = ? AND a.ended_at IS NULL
    """
    return await db.fetch_number(sql, guild_id, day.since_epoch)


async def streaks(db: Reader, user_id: int, today: Day) -> Streaks:
    """A streak is current while finishing today would carry it on."""
    current = await attempts.latest_streak(db, user_id, Day(today.since_epoch - DAYS_FORGIVEN - 1))
    return Streaks(current, await attempts.best_streak(db, user_id))


async def server_streak(db: Reader, guild_id: int, last: Day) -> int:
    """Return the streak of dates, up to `last`, on which anybody there finished the deal."""
    finished_there = f"SELECT 1 {_FINISHED} AND v.day = d.day LIMIT 1"
    sql = f"SELECT d.day FROM daily_deals d WHERE ({finished_there}) = 1 AND d.day <= ? ORDER BY 1 DESC"
    return streak_to((day for (day,) in await db.fetch(sql, guild_id, last.since_epoch)), last)


async def last_played(db: Reader, guild_id: int) -> Day:
    return Day(await db.fetch_number("SELECT MAX(day) FROM daily_visits WHERE guild_id = ?", guild_id))


async def results(db: Reader, guild_id: int, dealt: Deal | None) -> list[DailyResult]:
    """Return a deal's finished attempts on a server, best first. A date without a deal has none."""
    if not dealt:
        return []
    columns = f"a.score, a.stars, v.user_id, {members.profile_columns('n')}"
    sql = f"SELECT {columns} {_FINISHED} AND v.day = ? ORDER BY a.score DESC, a.ended_at, v.user_id"
    found = await db.fetch(sql, guild_id, dealt.day.since_epoch)
    ranked = []
    for place, (points, stars, user_id, *profile) in zip(shared_places([row[0] for row in found]), found, strict=True):
        score = DailyScore(points)
        ranked.append(DailyResult(place, members.person_from(user_id, profile), score, dealt.stars_for(score, stars)))
    return ranked


async def placing(db: Reader, guild_id: int, day: Day, user_id: int, score: DailyScore) -> Placing | None:
    """Return where a person's score stands on a server, or None if they are not on its table."""
    counts = "COUNT(*), COUNT(CASE WHEN a.score > ? THEN 1 END), COUNT(CASE WHEN v.user_id = ? THEN 1 END)"
    sql = f"SELECT {counts} {_FINISHED} AND v.day = ?"
    [(players, ahead, own)] = await db.fetch(sql, score.points, user_id, guild_id, day.since_epoch)
    return Placing(ahead + 1, players) if own else None


async def tallies(db: Reader, guild_id: int, first: Day, last: Day) -> list[Tally]:
    """Add up each person's stars for the deals of these dates, best first."""
    days = first.since_epoch, last.since_epoch
    deals = {row[0]: _deal_of(*row) for row in await db.fetch(f"{_DEALS} WHERE day BETWEEN ? AND ?", *days)}
    sql = f"SELECT v.user_id, n.name, v.day, a.score, a.stars {_FINISHED} AND v.day BETWEEN ? AND ?"
    stars: defaultdict[Person, list[int]] = defaultdict(list)
    for user_id, name, day, points, stored in await db.fetch(sql, guild_id, *days):
        stars[Person(user_id, name or "")].append(deals[day].stars_for(DailyScore(points), stored))
    players = sorted(stars, key=lambda player: (-sum(stars[player]), player.id))
    places = shared_places([sum(stars[each]) for each in players])
    return [Tally(place, each, sum(stars[each]), len(stars[each])) for place, each in zip(places, players, strict=True)]


async def forget_closed(tx: Transaction, before: float) -> None:
    await tx.execute("DELETE FROM daily_tickets WHERE day <= ?", Day.last_revealed(before).since_epoch)


async def erase_visits(tx: Transaction, user_id: int) -> None:
    await tx.execute("DELETE FROM daily_visits WHERE user_id = ?", user_id)


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    visits = await db.fetch("SELECT guild_id, day FROM daily_visits WHERE user_id = ? ORDER BY day", user_id)
    return {
        "daily_streak": (await streaks(db, user_id, Day.at(db.now, UTC)))._asdict(),
        "daily_visits": [{"guild_id": str(guild_id), "day": Day(day).salt} for guild_id, day in visits],
    }


def _ticket(of: Deal, user_id: int) -> int:
    """Return a hash for this person and deal. It outlasts an erasure, which must give no second attempt."""
    return int(digest(f"{of.secret}:{user_id}")[:15], 16)


def _deal_of(day: int, secret: str, par: int | None, every_zone: bool) -> Deal:
    if par is None:
        par = _par_of(secret, Day(day).salt)
    return Deal(Day(day), secret, DailyScore(par), bool(every_zone))


@lru_cache(maxsize=64)
def _par_of(secret: str, salt: str) -> int:
    """For a day that was dealt before par was stored."""
    return par_of(cards.deal(secret, salt))


POST_TIMER_KIND = "daily_post"
_SAVE_POSTING = """
    INSERT INTO daily_posts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (guild_id) DO UPDATE
    SET locale = excluded.locale, first_day = excluded.first_day, last_day = excluded.last_day,
        posted_at = excluded.posted_at, refused = excluded.refused
"""
_SAVE_MESSAGE = """
    INSERT INTO daily_post_messages VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (guild_id) DO UPDATE
    SET day = excluded.day, channel_id = excluded.channel_id, message_id = excluded.message_id,
        is_first = excluded.is_first, text_hash = excluded.text_hash, checked_at = excluded.checked_at
"""


class Posting(NamedTuple):
    guild_id: int
    locale: str
    first_day: int  # on which it was asked for
    last_day: int  # that has had its post, or gets none
    posted_at: float = 0  # the last time
    refused: bool = False  # Discord did not allow the last try


class PostMessage(NamedTuple):
    guild_id: int
    day: int
    channel_id: int
    message_id: int | None = None  # None before it is sent, and once Discord has refused an edit
    is_first: bool = False  # of this server's
    text_hash: str = ""  # of what it says
    checked_at: float = 0  # when it was last compared with the results, or edited


async def find_posting(db: Reader, guild_id: int) -> Posting | None:
    found = await db.fetch_one(f"SELECT {', '.join(Posting._fields)} FROM daily_posts WHERE guild_id = ?", guild_id)
    return Posting._make(found) if found else None


async def save_posting(tx: Transaction, posting: Posting) -> None:
    await tx.execute(_SAVE_POSTING, *posting)


async def find_message(db: Reader, guild_id: int) -> PostMessage | None:
    sql = f"SELECT {', '.join(PostMessage._fields)} FROM daily_post_messages WHERE guild_id = ?"
    found = await db.fetch_one(sql, guild_id)
    return PostMessage._make(found) if found else None


async def save_message(tx: Transaction, message: PostMessage) -> None:
    await tx.execute(_SAVE_MESSAGE, *message)


async def request_post_update(tx: Transaction, guild_id: int) -> None:
    """Have the job look at this server's post, if it has asked for one."""
    if await find_posting(tx, guild_id):
        await timers.set_to(tx, Timer(POST_TIMER_KIND, guild_id, guild_id, lane=guild_id), tx.now)
