"""Taking the daily deal, and looking at how it went."""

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
from bot.core.timezones import UTC
from bot.core.wording import LazyText
from bot.features.daily import store, views
from bot.features.daily.model import DAILY_TERMS, DailyBoard, News, TallyBoard, picked
from bot.features.daily.store import Posting, PostMessage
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


async def make_deal(db: Database, day: Day) -> None:
    """Give that date a deal, unless it has one. The pick is made outside any transaction, so it holds nobody up."""
    while not await store.deal(db.read(), day):
        async with db.transaction() as tx:
            key = await keys.find_or_make(tx, Purpose.DAILY)
        deal = await asyncio.to_thread(picked, key, day)
        async with db.transaction() as tx:
            if await keys.find(tx, Purpose.DAILY) == key:  # it may have been replaced meanwhile
                await store.add_deal(tx, deal)
                await timers.bring_forward(tx, store.TIMER, day.ends_at(FIRST_ZONE) - _PICK_AHEAD_SECONDS)


async def keep_a_deal_ready(db: Database) -> float:
    """Pick each deal an hour before its date begins anywhere. Returns when the next is due."""
    async with db.transaction() as tx:
        await store.open_in_every_zone(tx)
    day = Day.at(tx.now + _PICK_AHEAD_SECONDS, FIRST_ZONE)
    await make_deal(db, day)
    return day.ends_at(FIRST_ZONE) - _PICK_AHEAD_SECONDS


async def replace_key(db: Database) -> None:
    async with db.transaction() as tx:
        await keys.save(tx, Purpose.DAILY, tx.new_secret())
        await store.drop_deals_not_begun(tx)


async def today_on(db: Reader, guild_id: int) -> Day:
    return Day.at(db.now, await _timezone(db, guild_id))


async def open_attempt(db: Database, action: Action, bot: Person) -> Match:
    """Return the attempt that is still open, whatever its date, or else today's: finished, or new."""
    me = action.person.id
    async with db.once(action) as tx:
        await barriers.require_allowed(tx, action)
        timezone = await _timezone(tx, action.guild_id)
        match = await attempts.find_open(tx, me) or await attempts.find(tx, me, Day.at(tx.now, timezone))
        match = match or await _begin(tx, action, bot, timezone)
        assert match.origin.day
        await members.save(tx, action.guild_id, action.person)
        if not action.outside_servers:
            await store.note_visit(tx, action.guild_id, match.origin.day, me)
            if match.daily_score:  # it may have been finished elsewhere
                await store.request_post_update(tx, action.guild_id)
        return match.with_player(0, person=action.person)


async def board(db: Reader, action: Action, day: Day, number: int) -> DailyBoard:
    deal = await store.deal(db, day)
    results = await store.results(db, action.guild_id, deal)
    timezone = await _timezone(db, action.guild_id)
    return DailyBoard(
        day=day,
        next_deal_at=Day.at(db.now, timezone).ends_at(timezone),
        par=deal.par if deal else None,
        page=page_of(results, number),
        own=next((each for each in results if each.player.id == action.person.id), None),
        revealed=await store.deal(db, Day.last_revealed(db.now)),
    )


async def tally_board(db: Reader, action: Action, period: Period, number: int) -> TallyBoard:
    timezone = await _timezone(db, action.guild_id)
    first, last = _dates_of(period, Day.at(db.now, timezone))
    tallies = await store.tallies(db, action.guild_id, first, last)
    own = next((each for each in tallies if each.player.id == action.person.id), None)
    to_move_up = tallies[own.place - 2].stars - own.stars if own and own.place > 1 else None
    return TallyBoard(period, last.ends_at(timezone), page_of(tallies, number), own, to_move_up)


async def winners_of(db: Reader, guild_id: int, month: int) -> list[Person]:
    return [each.player for each in await store.tallies(db, guild_id, *_dates_of_month(month)) if each.place == 1]


async def month_closes_at(db: Reader, guild_id: int, month: int) -> float:
    """Return when its last deal closes on this server, with any attempt that was begun in a later zone."""
    _, last = _dates_of_month(month)
    return max(last.closes_at(await _timezone(db, guild_id)), await store.last_deadline(db, guild_id, last))


async def board_heading(db: Reader, match: MatchView) -> LazyText | None:
    day = match.origin.day
    if not day or not (deal := await store.deal(db, day)):
        return None
    if match.status is Status.PLAYING:
        return partial(views.target if match.rounds_played else views.what_stars_take, par=deal.par)
    if not match.daily_score:
        return None
    placing = await store.placing(db, match.place.guild_id, day, match.players[0].id, match.daily_score)
    return partial(views.standing, placing=placing, par=deal.par)


async def summary_rows(db: Reader, action: Action) -> list[LazyText]:
    timezone = await _timezone(db, action.guild_id)
    today = Day.at(db.now, timezone)
    if not (streak := (await store.streaks(db, action.person.id, today)).current):
        return []
    begun = await store.last_begun(db, action.person.id, today)
    return [partial(views.own_line, days=streak, next_deal_at=begun.ends_at(timezone) if begun else None)]


async def book(tx: Transaction, match: Match) -> Match | None:
    """Give a finished attempt its streak, its achievements and its stars, and have the servers' posts tell of it."""
    day = match.origin.day
    if not day or not match.daily_score or match.counts_for is CountsFor.NOBODY:
        return None
    before = await store.streaks(tx, match.players[0].id, day)
    streak = before.current + 1
    earned = [
        each.key
        for each in ACHIEVEMENTS
        if each.scope is AchievementScope.DAILY and before.best < each.streak <= streak
    ]
    match = match.with_result(daily_streak=streak, earned=(tuple(earned), ()))
    if not match.play.just_played:  # it is being imported, and keeps the stars that it has
        return match
    for guild_id in await store.servers_visited(tx, match.players[0].id, day):
        await store.request_post_update(tx, guild_id)
    return match.with_result(daily_stars=await _stars_earned(tx, match))


async def check_import(tx: Transaction, match: Match) -> None:
    if not (day := match.origin.day):
        return
    deal = await store.deal(tx, day)
    if not deal or (match.play.secret, match.play.salt) != (deal.secret, day.salt):
        raise RecordError(f'no earlier "daily_deal" line for {day.salt} gives the deal of this game')
    if not match.place.is_private or match.terms != DAILY_TERMS:
        raise RecordError(f'a game with a "day" is "private", and {DAILY_ROUNDS} rounds of Tactics against the Captain')
    if match.origin.closes_at > day.revealed_at:
        raise RecordError('"closes_at" must be no later than 13:00 UTC after its "day", when the secret is shown')


async def stats_note(db: Reader, guild_id: int, user_id: int) -> StatsNote:
    day = await today_on(db, guild_id)
    if attempt := await attempts.find_open(db, user_id):  # yesterday's may still carry the streak on
        day = min(day, attempt.origin.day or day)
    streaks = await store.streaks(db, user_id, day)
    return StatsNote(partial(views.streaks_line, streaks=streaks), AchievementScope.DAILY, streaks)


async def erase(tx: Transaction, erasure: Erasure) -> None:
    await store.erase_visits(tx, erasure.user_id)
    for guild_id in await members.on_each_server(tx, erasure.user_id):  # whose latest post may name them
        await store.request_post_update(tx, guild_id)


async def _begin(tx: Transaction, action: Action, bot: Person, timezone: str) -> Match:
    today = Day.at(tx.now, timezone)
    if not (deal := await store.deal(tx, today)):  # midnight has come since it was made
        raise Refusal(DAILY_CLOSED)
    if begun := await store.last_begun(tx, action.person.id, today):
        refusal = DAILY_USED if begun == today else DAILY_LATER_BEGUN
        raise Refusal(refusal, number=begun.number, next=int(begun.ends_at(timezone)))
    if deal.may_have_been_shown(tx.now):
        raise Refusal(DAILY_SHOWN, next=int(today.ends_at(timezone)))
    await store.use_ticket(tx, deal, action.person.id)
    await members.save(tx, action.guild_id, bot)
    anywhere = replace(action, host_id=None)  # it goes from server to server, so it belongs to no host
    origin = DailyDeal(today, today.closes_at(timezone))
    challenge = await lifecycle.new_challenge(tx, anywhere, bot, DAILY_TERMS, origin, deal.secret)
    return await lifecycle.save(tx, Match.dealt(challenge, today.salt, tx.now))


async def _stars_earned(db: Reader, match: Match) -> int:
    assert match.origin.day and match.daily_score
    deal = await store.deal(db, match.origin.day)
    assert deal
    return match.daily_score.stars(deal.par, poor_choices=review(match, 0).game.count_marked(Mark.POOR))


async def _timezone(db: Reader, guild_id: int) -> str:
    return (await members.settings(db, guild_id)).timezone


def _dates_of(period: Period, day: Day) -> tuple[Day, Day]:
    """Return the first and the last date of the week or month that holds this one."""
    begins, ends = period.span(day.before.ends_at(UTC))
    return Day.at(begins, UTC), Day.at(ends, UTC).before


def _dates_of_month(month: int) -> tuple[Day, Day]:
    return _dates_of(Period.MONTH, Day.of(date(month // 100, month % 100, 1)))


_REST_AFTER_DAYS = 7
_OPTIONS = {"daily_channel", "daily_time", "timezone"}


async def follow_settings(tx: Transaction, action: Action, before: Settings, changed: Collection[str]) -> None:
    """Plan the next post. A change brings none at once, and never a second for one date."""
    settings = await members.settings(tx, action.guild_id)
    if not settings.daily_channel or _OPTIONS.isdisjoint(changed):
        return
    earlier = await store.find_posting(tx, action.guild_id)
    message = await store.find_message(tx, action.guild_id)
    posted_at = earlier.posted_at if earlier and not earlier.refused else 0
    last_posted = message.day if message else Day.at(posted_at, before.timezone).since_epoch
    last_due = _last_due(settings, tx.now).since_epoch
    posting = Posting(action.guild_id, action.guild_locale, last_due, max(last_due, last_posted), posted_at)
    await store.save_posting(tx, posting)
    await store.request_post_update(tx, action.guild_id)


async def message_to_send(db: Database, guild_id: int) -> PostMessage | None:
    """Return today's post if it is due. It stays due until `note_sent`, so that no stop loses it."""
    async with db.transaction(guild_id) as tx:
        posting = await store.find_posting(tx, guild_id)
        settings = await members.settings(tx, guild_id)
        today = Day.at(tx.now, settings.timezone)
        due_at = _due_at(settings, today)
        if not posting or not settings.daily_channel or today.since_epoch <= posting.last_day or tx.now < due_at:
            return None
        last_played = await store.last_played(tx, guild_id)
        is_resting = today.since_epoch - max(last_played.since_epoch, posting.first_day) > _REST_AFTER_DAYS
        if is_resting or due_at <= await backups.restored_at(tx):
            await store.save_posting(tx, posting._replace(last_day=today.since_epoch))
            return None
        is_first = not posting.posted_at and not await store.find_message(tx, guild_id)
        return PostMessage(guild_id, today.since_epoch, settings.daily_channel, is_first=is_first)


async def note_sent(db: Database, message: PostMessage) -> None:
    """Note that a date has had its post, or if the message has no id, that Discord refused it."""
    async with db.transaction(message.guild_id) as tx:
        if not (posting := await store.find_posting(tx, message.guild_id)):  # its server has been forgotten
            return
        posting = posting._replace(last_day=max(posting.last_day, message.day), refused=not message.message_id)
        if message.message_id:
            posting = posting._replace(posted_at=tx.now)
            await store.save_message(tx, message._replace(checked_at=tx.now))
        await store.save_posting(tx, posting)


async def note_checked(db: Database, message: PostMessage) -> None:
    async with db.transaction(message.guild_id) as tx:
        current = await store.find_message(tx, message.guild_id)
        if current and current.day == message.day:
            await store.save_message(tx, message._replace(checked_at=tx.now))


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
