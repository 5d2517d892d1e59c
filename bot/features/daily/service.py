"""The daily deal from day to day: picking it, attempts at it, its leaderboards, and when a server's post is due."""

import asyncio
from collections.abc import Collection
from dataclasses import replace
from datetime import date, time
from functools import partial

from bot.core.languages import translatable
from bot.core.paging import page_of
from bot.core.people import Action, Erasure, Person
from bot.core.periods import Period
from bot.core.refusals import Refusal
from bot.core.settings import Settings
from bot.core.times import UTC
from bot.core.wording import LazyText
from bot.features.daily import store, views
from bot.features.daily.model import DAILY_TERMS, DailyBoard, News, TallyBoard, derive_deal
from bot.features.daily.store import PostMessage, PostSchedule
from bot.games.model.achievements import ACHIEVEMENTS, AchievementScope, StatsNote
from bot.games.model.day import FIRST_ZONE, Day
from bot.games.model.match import Match, Status
from bot.games.model.origin import DailyDeal
from bot.games.model.refusals import DAILY_CLOSED
from bot.games.model.result import CountsFor
from bot.games.model.story import review
from bot.games.model.visible import MatchView
from bot.games.service import lifecycle
from bot.games.store import attempts, barriers
from bot.storage import backups, keys, members, timers
from bot.storage.database import Database, Reader, Transaction
from bot.storage.keys import Purpose
from engine.daily import DAILY_ROUNDS
from engine.record import RecordError
from engine.review import Mark

DAILY_USED = translatable("You've had your attempt at today's deal. The next deal comes <t:{next}:R>.")
DAILY_LATER_BEGUN = translatable(
    "You've already begun deal #{number} in a place where the date is ahead, so you can't play an earlier one."
    " Your next deal here comes <t:{next}:R>."
)
DAILY_SHOWN = translatable("Today's deal closed early, because of an update. The next deal comes <t:{next}:R>.")

_PICK_AHEAD_SECONDS = 60 * 60
_MOST_IDLE_DAYS = 7  # a server's posts pause once nobody there has played for longer
_POST_OPTIONS = {"daily_channel", "daily_time", "timezone"}


async def make_deal(db: Database, day: Day) -> None:
    """Give a date a deal, unless it has one. The slow pick is made outside any transaction, so it holds nobody up."""
    while not await store.find_deal(db.read(), day):
        async with db.transaction() as tx:
            key = await keys.find_or_make(tx, Purpose.DAILY)
        deal = await asyncio.to_thread(derive_deal, key, day)
        async with db.transaction() as tx:
            if await keys.find(tx, Purpose.DAILY) == key:  # the key may have been replaced meanwhile
                await store.add_deal(tx, deal)
                await timers.bring_forward(tx, store.DEAL_TIMER, day.ends_at(FIRST_ZONE) - _PICK_AHEAD_SECONDS)


async def keep_a_deal_ready(db: Database) -> float:
    """Pick the next deal an hour before its date begins in any zone, and return when to do so again."""
    async with db.transaction() as tx:
        await store.open_in_every_zone(tx)
    day = Day.at(tx.now + _PICK_AHEAD_SECONDS, FIRST_ZONE)
    await make_deal(db, day)
    return day.ends_at(FIRST_ZONE) - _PICK_AHEAD_SECONDS


async def replace_key(db: Database) -> None:
    """Replace the key that deals are derived from, and drop the coming deals that nobody has begun."""
    async with db.transaction() as tx:
        await keys.save(tx, Purpose.DAILY, tx.new_secret())
        await store.drop_deals_not_begun(tx)


async def today_on(db: Reader, guild_id: int) -> Day:
    """Return today's date in a server's time zone."""
    return Day.at(db.now, await _timezone_of(db, guild_id))


async def open_attempt(db: Database, action: Action, bot: Person) -> Match:
    """Return the caller's unfinished attempt of any date, or else today's, which is begun if they have none.

    Opening an attempt on a server puts it on that server's leaderboard.
    """
    user_id = action.person.id
    async with db.once(action) as tx:
        await barriers.require_allowed(tx, action)
        timezone = await _timezone_of(tx, action.guild_id)
        match = await attempts.find_open(tx, user_id)
        if not match:
            match = await attempts.find(tx, user_id, Day.at(tx.now, timezone))
        if not match:
            match = await _begin_attempt(tx, action, bot, timezone)

        assert match.origin.day
        await members.save(tx, action.guild_id, action.person)
        if not action.outside_servers:
            await store.add_visit(tx, action.guild_id, match.origin.day, user_id)
            if match.daily_score:  # it may have been finished elsewhere, and so be news to this server
                await store.request_post_update(tx, action.guild_id)
        return match.with_player(0, person=action.person)


async def _begin_attempt(tx: Transaction, action: Action, bot: Person, timezone: str) -> Match:
    """Deal and save the caller's attempt at today's deal, or raise a Refusal if they may not begin it."""
    today = Day.at(tx.now, timezone)
    deal = await store.find_deal(tx, today)
    if not deal:  # midnight has come since the cog made sure that the date has a deal
        raise Refusal(DAILY_CLOSED)
    if day_begun := await store.last_begun(tx, action.person.id, today):
        refusal = DAILY_USED if day_begun == today else DAILY_LATER_BEGUN
        raise Refusal(refusal, number=day_begun.number, next=int(day_begun.ends_at(timezone)))
    if deal.may_have_been_shown(tx.now):
        raise Refusal(DAILY_SHOWN, next=int(today.ends_at(timezone)))

    await store.mark_begun(tx, deal, action.person.id)
    await members.save(tx, action.guild_id, bot)
    without_host = replace(action, host_id=None)  # an attempt goes from server to server, so it belongs to no host
    origin = DailyDeal(today, today.closes_at(timezone))
    challenge = await lifecycle.new_challenge(tx, without_host, bot, DAILY_TERMS, origin, deal.secret)
    return await lifecycle.save(tx, Match.dealt(challenge, today.salt, tx.now))


async def record_attempt(tx: Transaction, match: Match) -> Match | None:
    """Return a finished attempt with its streak, achievements and stars, or None for any other game.

    The daily post is brought up to date on each server where the attempt was opened.
    """
    day = match.origin.day
    if not day or not match.daily_score or match.counts_for is CountsFor.NOBODY:
        return None
    user_id = match.players[0].id
    before = await store.streaks(tx, user_id, day)
    streak = before.current + 1
    earned = []
    for achievement in ACHIEVEMENTS:
        if achievement.scope is AchievementScope.DAILY and before.best < achievement.streak <= streak:
            earned.append(achievement.key)
    match = match.with_result(daily_streak=streak, earned=(tuple(earned), ()))
    if not match.play.just_played:  # it is being imported, and keeps the stars that it has
        return match
    for guild_id in await store.servers_visited(tx, user_id, day):
        await store.request_post_update(tx, guild_id)
    return match.with_result(daily_stars=await _stars_earned(tx, match))


async def _stars_earned(db: Reader, match: Match) -> int:
    """Work out a finished attempt's stars, from its score against par and the poor choices that a review finds."""
    assert match.origin.day and match.daily_score
    deal = await store.find_deal(db, match.origin.day)
    assert deal
    poor_choices = review(match, 0).game.count_marked(Mark.POOR)
    return match.daily_score.stars(deal.par, poor_choices=poor_choices)


async def check_import(tx: Transaction, match: Match) -> None:
    """Raise RecordError if an imported game has a day, but is not a proper attempt at that date's deal."""
    day = match.origin.day
    if not day:
        return
    deal = await store.find_deal(tx, day)
    if not deal or match.play.secret != deal.secret or match.play.salt != day.salt:
        raise RecordError(f'no earlier "daily_deal" line for {day.salt} gives the deal of this game')
    if not match.place.is_private or match.terms != DAILY_TERMS:
        raise RecordError(f'a game with a "day" is "private", and {DAILY_ROUNDS} rounds of Tactics against the Captain')
    if match.origin.closes_at > day.revealed_at:
        raise RecordError('"closes_at" must be no later than 13:00 UTC after its "day", when the secret is shown')


async def erase(tx: Transaction, erasure: Erasure) -> None:
    """Take a person off every server's daily leaderboard, and update the daily posts that may name them."""
    await store.erase_visits(tx, erasure.user_id)
    for guild_id in await members.on_each_server(tx, erasure.user_id):
        await store.request_post_update(tx, guild_id)


async def day_board(db: Reader, action: Action, day: Day, page_number: int) -> DailyBoard:
    """Return a page of the server's results for one date's deal, with the caller's own."""
    deal = await store.find_deal(db, day)
    results = await store.results(db, action.guild_id, deal)
    timezone = await _timezone_of(db, action.guild_id)
    return DailyBoard(
        day=day,
        next_deal_at=Day.at(db.now, timezone).ends_at(timezone),
        par=deal.par if deal else None,
        page=page_of(results, page_number),
        own=next((result for result in results if result.player.id == action.person.id), None),
        revealed=await store.find_deal(db, Day.last_revealed(db.now)),
    )


async def tally_board(db: Reader, action: Action, period: Period, page_number: int) -> TallyBoard:
    """Return a page of the server's totals of stars for this week or month, with the caller's own."""
    timezone = await _timezone_of(db, action.guild_id)
    first_day, last_day = _dates_of_period(period, Day.at(db.now, timezone))
    tallies = await store.tallies(db, action.guild_id, first_day, last_day)
    own = next((tally for tally in tallies if tally.player.id == action.person.id), None)
    stars_to_move_up = None
    if own and own.place > 1:
        next_up = tallies[own.place - 2]  # places count from 1, so this is the last of those who are ahead
        stars_to_move_up = next_up.stars - own.stars
    return TallyBoard(period, last_day.ends_at(timezone), page_of(tallies, page_number), own, stars_to_move_up)


async def winners_of(db: Reader, guild_id: int, month: int) -> list[Person]:
    """Return those with the most stars on a server in a month, which is given like 202612."""
    tallies = await store.tallies(db, guild_id, *_dates_of_month(month))
    return [tally.player for tally in tallies if tally.place == 1]


async def month_closes_at(db: Reader, guild_id: int, month: int) -> float:
    """Return when a month's last deal closes on a server, counting any attempt that was begun in a later zone."""
    _, last_day = _dates_of_month(month)
    closes_here_at = last_day.closes_at(await _timezone_of(db, guild_id))
    return max(closes_here_at, await store.last_deadline(db, guild_id, last_day))


async def board_heading(db: Reader, match: MatchView) -> LazyText | None:
    """Return the text above an attempt's board, or None for any other game and for an attempt that was not finished.

    It says what each star takes before the first round, then gives par, and at the end the player's place too.
    """
    day = match.origin.day
    if not day:
        return None
    deal = await store.find_deal(db, day)
    if not deal:
        return None
    if match.status is Status.PLAYING:
        if match.rounds_played:
            return partial(views.target, par=deal.par)
        return partial(views.what_stars_take, par=deal.par)
    if not match.daily_score:
        return None
    placing = await store.placing(db, match.place.guild_id, day, match.players[0].id, match.daily_score)
    return partial(views.standing, placing=placing, par=deal.par)


async def summary_rows(db: Reader, action: Action) -> list[LazyText]:
    """Return a row about the caller's daily streak for `/games` and `/play`, if they have a streak."""
    timezone = await _timezone_of(db, action.guild_id)
    today = Day.at(db.now, timezone)
    streaks = await store.streaks(db, action.person.id, today)
    if not streaks.current:
        return []
    day_begun = await store.last_begun(db, action.person.id, today)
    next_deal_at = day_begun.ends_at(timezone) if day_begun else None
    return [partial(views.summary_row, days=streaks.current, next_deal_at=next_deal_at)]


async def stats_note(db: Reader, guild_id: int, user_id: int) -> StatsNote:
    """Return the line for `/stats` with a player's current and best daily streaks."""
    day = await today_on(db, guild_id)
    attempt = await attempts.find_open(db, user_id)
    if attempt and attempt.origin.day:  # an open attempt of yesterday's may still carry the streak on
        day = min(day, attempt.origin.day)
    streaks = await store.streaks(db, user_id, day)
    return StatsNote(partial(views.streaks_line, streaks=streaks), AchievementScope.DAILY, streaks)


async def follow_settings(tx: Transaction, action: Action, before: Settings, changed: Collection[str]) -> None:
    """Plan a server's next daily post, if an admin has changed its channel, time or time zone.

    A change brings no post at once, and never a second for one date.
    """
    settings = await members.settings(tx, action.guild_id)
    if not settings.daily_channel or _POST_OPTIONS.isdisjoint(changed):
        return
    earlier = await store.find_schedule(tx, action.guild_id)
    message = await store.find_message(tx, action.guild_id)
    posted_at = 0.0
    if earlier and not earlier.refused:
        posted_at = earlier.posted_at
    last_posted = Day(message.day) if message else Day.at(posted_at, before.timezone)
    last_due = _last_day_due(settings, tx.now)
    schedule = PostSchedule(
        action.guild_id,
        action.guild_locale,
        first_day=last_due.since_epoch,
        last_day=max(last_due, last_posted).since_epoch,
        posted_at=posted_at,
    )
    await store.save_schedule(tx, schedule)
    await store.request_post_update(tx, action.guild_id)


async def message_to_send(db: Database, guild_id: int) -> PostMessage | None:
    """Return a server's daily post for today if it is due. It stays due until it is tried, so no crash loses it.

    Today is skipped if nobody there has played for over a week, or if the post fell due before a backup was restored.
    """
    async with db.transaction(guild_id) as tx:
        schedule = await store.find_schedule(tx, guild_id)
        settings = await members.settings(tx, guild_id)
        if not schedule or not settings.daily_channel:
            return None
        today = Day.at(tx.now, settings.timezone)
        due_at = _post_due_at(settings, today)
        if today.since_epoch <= schedule.last_day or tx.now < due_at:
            return None

        last_played = await store.last_played(tx, guild_id)
        idle_days = today.since_epoch - max(last_played.since_epoch, schedule.first_day)
        if idle_days > _MOST_IDLE_DAYS or due_at <= await backups.restored_at(tx):
            await store.save_schedule(tx, schedule._replace(last_day=today.since_epoch))
            return None
        is_first = not schedule.posted_at and not await store.find_message(tx, guild_id)
        return PostMessage(guild_id, today.since_epoch, settings.daily_channel, is_first=is_first)


async def record_post_attempt(db: Database, message: PostMessage) -> None:
    """Record that a server's daily post was tried for its date. A message with no id is one that Discord refused."""
    async with db.transaction(message.guild_id) as tx:
        schedule = await store.find_schedule(tx, message.guild_id)
        if not schedule:  # the server has been forgotten meanwhile
            return
        schedule = schedule._replace(last_day=max(schedule.last_day, message.day), refused=not message.message_id)
        if message.message_id:
            schedule = schedule._replace(posted_at=tx.now)
            await store.save_message(tx, message._replace(checked_at=tx.now))
        await store.save_schedule(tx, schedule)


async def note_checked(db: Database, message: PostMessage) -> None:
    """Save a daily post's message as checked just now, if it is still its server's latest."""
    async with db.transaction(message.guild_id) as tx:
        latest = await store.find_message(tx, message.guild_id)
        if latest and latest.day == message.day:
            await store.save_message(tx, message._replace(checked_at=tx.now))


async def news_for(db: Reader, message: PostMessage) -> News:
    """Gather what a daily post tells: who has finished its date's deal, and how the date before went."""
    day = Day(message.day)
    deal_before = await store.find_deal(db, day.before)
    deal = await store.find_deal(db, day)
    return News(
        day=day,
        is_first=message.is_first,
        results=await store.results(db, message.guild_id, deal),
        results_before=await store.results(db, message.guild_id, deal_before),
        par_before=deal_before.par if deal_before else None,
        streak=await store.server_streak(db, message.guild_id, day.before),
    )


def next_post_at(settings: Settings, now: float) -> float:
    """Return the first time after `now` at which a server's daily post falls due."""
    return _post_due_at(settings, _last_day_due(settings, now).after)


def _last_day_due(settings: Settings, now: float) -> Day:
    """Return the latest date whose time for the daily post has come: today, or else yesterday."""
    today = Day.at(now, settings.timezone)
    if _post_due_at(settings, today) <= now:
        return today
    return today.before


def _post_due_at(settings: Settings, day: Day) -> float:
    """Return when a date's post is due, by the server's `daily_time` and time zone."""
    return day.moment(time.fromisoformat(settings.daily_time), settings.timezone)


async def _timezone_of(db: Reader, guild_id: int) -> str:
    return (await members.settings(db, guild_id)).timezone


def _dates_of_period(period: Period, day: Day) -> tuple[Day, Day]:
    """Return the first and the last date of the week or month that holds this date."""
    day_begins = day.before.ends_at(UTC)
    period_begins, period_ends = period.span(day_begins)
    return Day.at(period_begins, UTC), Day.at(period_ends, UTC).before


def _dates_of_month(month: int) -> tuple[Day, Day]:
    """Return the first and the last date of a month, which is given like 202612."""
    year, month_of_year = divmod(month, 100)
    return _dates_of_period(Period.MONTH, Day.of(date(year, month_of_year, 1)))
