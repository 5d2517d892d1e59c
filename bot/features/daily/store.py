"""The daily deal's tables: each date's deal, who has begun it, how they rank on a server, and each server's post.

A *ticket* is a hash which says that a person has begun a deal, without naming them. A *visit* says that a person opened
their attempt on a server, which puts it on that server's leaderboard. Dates are stored as days since 1970.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from bot.core.paging import shared_places
from bot.core.people import NO_SERVER, Person
from bot.core.times import UTC
from bot.features.daily.model import DAYS_FORGIVEN, DailyResult, Deal, Placing, Streaks, Tally, streak_length
from bot.games.model.day import LAST_ZONE, Day
from bot.games.store import attempts, barriers
from bot.storage import members, timers
from bot.storage.backend import Row
from bot.storage.database import Reader, Transaction
from bot.storage.timers import Timer
from engine import cards
from engine.cards import digest
from engine.daily import DailyScore, par_of

DEAL_TIMER_KIND = "daily_deal"
POST_TIMER_KIND = "daily_post"
DEAL_TIMER = Timer(DEAL_TIMER_KIND, 0, NO_SERVER, lane=0)

_SELECT_DEALS = "SELECT day, secret, par, every_zone FROM daily_deals"
_VISITS_AND_ATTEMPTS = f"daily_visits v JOIN {attempts.TABLE} a ON a.user_id = v.user_id AND a.day = v.day"
# The finished attempts that count on one server, whose id is the parameter.
_FROM_FINISHED = f"""
    FROM {_VISITS_AND_ATTEMPTS} {members.join_profile("n", "v.user_id", "v.guild_id")}
    WHERE v.guild_id = ? AND a.score IS NOT NULL AND {barriers.not_banned("v.user_id", "v.guild_id")}
"""
_SAVE_SCHEDULE = """
    INSERT INTO daily_posts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (guild_id) DO UPDATE
    SET locale = excluded.locale, first_day = excluded.first_day, last_day = excluded.last_day,
        posted_at = excluded.posted_at, refused = excluded.refused
"""
_SAVE_MESSAGE = """
    INSERT INTO daily_post_messages VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (guild_id) DO UPDATE
    SET day = excluded.day, channel_id = excluded.channel_id, message_id = excluded.message_id,
        is_first = excluded.is_first, text_hash = excluded.text_hash, checked_at = excluded.checked_at
"""


class PostSchedule(NamedTuple):
    """How far a server that has asked for daily posts has got with them."""

    guild_id: int
    locale: str
    first_day: int  # the latest date that was due when the posts were set up. Idle days count from here
    last_day: int  # the latest date that has had its post, or gets none
    posted_at: float = 0  # when the last post was sent
    refused: bool = False  # Discord did not allow the last try


class PostMessage(NamedTuple):
    """The message of a server's latest daily post."""

    guild_id: int
    day: int
    channel_id: int
    message_id: int | None = None  # None before it is sent, and once Discord has refused an edit
    is_first: bool = False  # the server has had no post before
    text_hash: str = ""  # of what it says
    checked_at: float = 0  # when it was last compared with the results, or edited


async def find_deal(db: Reader, day: Day) -> Deal | None:
    row = await db.fetch_one(f"{_SELECT_DEALS} WHERE day = ?", day.since_epoch)
    return _deal_from(row) if row else None


async def add_deal(tx: Transaction, deal: Deal) -> None:
    """Save a deal, unless its date has one."""
    sql = "INSERT INTO daily_deals VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
    await tx.execute(sql, deal.day.since_epoch, deal.secret, deal.par.points, deal.every_zone)


async def open_in_every_zone(tx: Transaction) -> None:
    """Let every time zone play the deals that an earlier release made, unless it may have shown their secrets.

    That release showed a secret once its deal had closed in UTC.
    """
    sql = "UPDATE daily_deals SET every_zone = TRUE WHERE day > ? AND NOT every_zone"
    await tx.execute(sql, Day.last_closed(tx.now, UTC).since_epoch)


async def drop_deals_not_begun(tx: Transaction) -> None:
    """Delete the deals that can still be played somewhere and that nobody has begun, so that they are picked again."""
    days_begun = f"SELECT day FROM daily_tickets UNION SELECT day FROM {attempts.TABLE} a WHERE day >= ?"
    first_day = Day.at(tx.now, LAST_ZONE).since_epoch
    await tx.execute(f"DELETE FROM daily_deals WHERE day >= ? AND day NOT IN ({days_begun})", first_day, first_day)


async def last_begun(db: Reader, user_id: int, earliest: Day) -> Day | None:
    """Return the latest date whose deal this person has begun anywhere, unless it is before `earliest`."""
    for row in await db.fetch(f"{_SELECT_DEALS} WHERE day >= ? ORDER BY day DESC", earliest.since_epoch):
        deal = _deal_from(row)
        sql = "SELECT 1 FROM daily_tickets WHERE day = ? AND ticket = ?"
        if await db.fetch(sql, deal.day.since_epoch, _ticket_hash(deal, user_id)):
            return deal.day
    return None


async def mark_begun(tx: Transaction, deal: Deal, user_id: int) -> None:
    """Save that a person has used their one attempt at a deal, as a hash that does not name them."""
    await tx.execute("INSERT INTO daily_tickets VALUES (?, ?)", deal.day.since_epoch, _ticket_hash(deal, user_id))


async def add_visit(tx: Transaction, guild_id: int, day: Day, user_id: int) -> None:
    """Save that a person opened a date's deal on a server, which puts their attempt on its leaderboard."""
    sql = "INSERT INTO daily_visits VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    await tx.execute(sql, guild_id, day.since_epoch, user_id)


async def servers_visited(db: Reader, user_id: int, day: Day) -> list[int]:
    """Return the ids of the servers on which a person opened a date's deal.

    They are in order, so that two transactions that set the same servers' timers cannot deadlock.
    """
    sql = "SELECT guild_id FROM daily_visits WHERE user_id = ? AND day = ? ORDER BY guild_id"
    rows = await db.fetch(sql, user_id, day.since_epoch)
    return [guild_id for (guild_id,) in rows]


async def last_deadline(db: Reader, guild_id: int, day: Day) -> float:
    """Return the latest deadline of a date's unfinished attempts that were opened on a server, or 0 without any."""
    sql = f"""
        SELECT MAX(a.closes_at) FROM {_VISITS_AND_ATTEMPTS}
        WHERE v.guild_id = ? AND v.day = ? AND a.ended_at IS NULL
    """
    return await db.fetch_number(sql, guild_id, day.since_epoch)


async def streaks(db: Reader, user_id: int, today: Day) -> Streaks:
    """Return a person's current and best daily streaks. One is current while finishing today would carry it on."""
    earliest = Day(today.since_epoch - DAYS_FORGIVEN - 1)
    current = await attempts.latest_streak(db, user_id, earliest)
    return Streaks(current, await attempts.best_streak(db, user_id))


async def server_streak(db: Reader, guild_id: int, last: Day) -> int:
    """Return a server's streak of dates, up to `last`, on which anybody there finished the deal."""
    anybody_finished = f"SELECT 1 {_FROM_FINISHED} AND v.day = d.day LIMIT 1"
    sql = f"SELECT d.day FROM daily_deals d WHERE ({anybody_finished}) = 1 AND d.day <= ? ORDER BY 1 DESC"
    rows = await db.fetch(sql, guild_id, last.since_epoch)
    return streak_length((day for (day,) in rows), last)


async def last_played(db: Reader, guild_id: int) -> Day:
    """Return the latest date whose deal anybody opened on a server, or day 0 if nobody ever has."""
    return Day(await db.fetch_number("SELECT MAX(day) FROM daily_visits WHERE guild_id = ?", guild_id))


async def results(db: Reader, guild_id: int, deal: Deal | None) -> list[DailyResult]:
    """Return a deal's finished attempts on a server, the best first. A date without a deal has none."""
    if not deal:
        return []
    columns = f"a.score, a.stars, v.user_id, {members.profile_columns('n')}"
    sql = f"SELECT {columns} {_FROM_FINISHED} AND v.day = ? ORDER BY a.score DESC, a.ended_at, v.user_id"
    rows = await db.fetch(sql, guild_id, deal.day.since_epoch)
    places = shared_places([points for points, *_ in rows])
    ranked = []
    for place, row in zip(places, rows, strict=True):
        points, stored_stars, user_id, *profile = row
        player = members.person_from(user_id, profile)
        score = DailyScore(points)
        ranked.append(DailyResult(place, player, score, deal.stars_for(score, stored_stars)))
    return ranked


async def placing(db: Reader, guild_id: int, day: Day, user_id: int, score: DailyScore) -> Placing | None:
    """Return where a person's score for a date stands on a server, or None if they are not on its table."""
    counts = "COUNT(*), COUNT(CASE WHEN a.score > ? THEN 1 END), COUNT(CASE WHEN v.user_id = ? THEN 1 END)"
    sql = f"SELECT {counts} {_FROM_FINISHED} AND v.day = ?"
    [(players, players_ahead, is_on_table)] = await db.fetch(sql, score.points, user_id, guild_id, day.since_epoch)
    if not is_on_table:
        return None
    return Placing(players_ahead + 1, players)


async def tallies(db: Reader, guild_id: int, first: Day, last: Day) -> list[Tally]:
    """Add up each person's stars on a server for the deals from `first` to `last`, and return them, the best first."""
    span = (first.since_epoch, last.since_epoch)
    deals = {}
    for row in await db.fetch(f"{_SELECT_DEALS} WHERE day BETWEEN ? AND ?", *span):
        deal = _deal_from(row)
        deals[deal.day.since_epoch] = deal

    stars: Counter[Person] = Counter()
    days_played: Counter[Person] = Counter()
    sql = f"SELECT v.user_id, n.name, v.day, a.score, a.stars {_FROM_FINISHED} AND v.day BETWEEN ? AND ?"
    for user_id, name, day, points, stored_stars in await db.fetch(sql, guild_id, *span):
        player = Person(user_id, name or "")
        stars[player] += deals[day].stars_for(DailyScore(points), stored_stars)
        days_played[player] += 1

    players = sorted(stars, key=lambda player: (-stars[player], player.id))
    places = shared_places([stars[player] for player in players])
    return [
        Tally(place, player, stars[player], days_played[player]) for place, player in zip(places, players, strict=True)
    ]


async def find_schedule(db: Reader, guild_id: int) -> PostSchedule | None:
    """Return the state of a server's daily posts, or None if it has never asked for them."""
    row = await db.fetch_one(f"SELECT {', '.join(PostSchedule._fields)} FROM daily_posts WHERE guild_id = ?", guild_id)
    return PostSchedule._make(row) if row else None


async def save_schedule(tx: Transaction, schedule: PostSchedule) -> None:
    await tx.execute(_SAVE_SCHEDULE, *schedule)


async def find_message(db: Reader, guild_id: int) -> PostMessage | None:
    """Return the message of a server's latest daily post, if it has had one."""
    sql = f"SELECT {', '.join(PostMessage._fields)} FROM daily_post_messages WHERE guild_id = ?"
    row = await db.fetch_one(sql, guild_id)
    return PostMessage._make(row) if row else None


async def save_message(tx: Transaction, message: PostMessage) -> None:
    """Save the message of a server's latest daily post, in place of any earlier one."""
    await tx.execute(_SAVE_MESSAGE, *message)


async def request_post_update(tx: Transaction, guild_id: int) -> None:
    """Have the job that sends and edits a server's daily post run at once, if the server has asked for posts."""
    if await find_schedule(tx, guild_id):
        await timers.set_to(tx, Timer(POST_TIMER_KIND, guild_id, guild_id, lane=guild_id), tx.now)


async def forget_old_tickets(tx: Transaction, before: float) -> None:
    """Forget who has begun the deals that had closed in every zone by that time, since nobody can begin them again."""
    await tx.execute("DELETE FROM daily_tickets WHERE day <= ?", Day.last_revealed(before).since_epoch)


async def erase_visits(tx: Transaction, user_id: int) -> None:
    """Forget on which servers a person opened the daily deal, which takes them off its leaderboards."""
    await tx.execute("DELETE FROM daily_visits WHERE user_id = ?", user_id)


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    """Return a person's daily streaks and where they opened each deal, for the download of their data."""
    visits = await db.fetch("SELECT guild_id, day FROM daily_visits WHERE user_id = ? ORDER BY day", user_id)
    own_streaks = await streaks(db, user_id, Day.at(db.now, UTC))
    return {
        "daily_streak": own_streaks._asdict(),
        "daily_visits": [{"guild_id": str(guild_id), "day": Day(day).salt} for guild_id, day in visits],
    }


def _ticket_hash(deal: Deal, user_id: int) -> int:
    """Return the 60-bit hash that marks a deal as begun by this person.

    It is stored in place of their id so that it can outlast an erasure, which must give no second attempt.
    """
    return int(digest(f"{deal.secret}:{user_id}")[:15], 16)


def _deal_from(row: Row) -> Deal:
    """Build a deal from a row of `_SELECT_DEALS`."""
    day, secret, par, every_zone = row
    if par is None:
        par = _work_out_par(secret, Day(day).salt)
    return Deal(Day(day), secret, DailyScore(par), bool(every_zone))


@lru_cache(maxsize=64)
def _work_out_par(secret: str, salt: str) -> int:
    """Work out par, the score that the best choices reach, for a deal that an earlier release saved without it."""
    return par_of(cards.deal(secret, salt))
