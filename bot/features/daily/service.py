"""Taking the daily deal, and looking at how it went."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from bot.core.languages import translatable
from bot.core.paging import page_of
from bot.core.people import Action, Person
from bot.core.refusals import Refusal
from bot.core.wording import Phrase
from bot.features.daily import store, views
from bot.features.daily.model import DAILY_TERMS, DailyBoard, TallyBoard, picked
from bot.features.rankings import Period
from bot.games import lifecycle
from bot.games.achievements import ACHIEVEMENTS, StatsNote, Theatre
from bot.games.counting import CountsFor
from bot.games.daily import Day
from bot.games.match import Match
from bot.games.origin import DailyDeal
from bot.games.refusals import DAILY_CLOSED
from bot.games.store import barriers, matches
from bot.games.visible import MatchView
from bot.storage import keys, members, timers
from bot.storage.database import Database, Reader, Transaction
from bot.storage.keys import Purpose
from engine.daily import DAILY_ROUNDS
from engine.record import RecordError

DAILY_USED = translatable("You've had your attempt at today's deal. The next deal comes <t:{next}:R>.")


_PICK_AHEAD_SECONDS = 60 * 60


async def make_deal(db: Database, day: Day) -> None:
    """Unless that day has one. The pick is made outside any transaction, so it holds nobody up."""
    while not await store.deal(db.read(), day):
        async with db.transaction() as tx:
            key = await keys.find_or_make(tx, Purpose.DAILY)
        deal = await asyncio.to_thread(picked, key, day)
        async with db.transaction() as tx:
            if await keys.find(tx, Purpose.DAILY) == key:  # it may have been replaced meanwhile
                await store.add_deal(tx, deal)
                await timers.bring_forward(tx, store.TIMER, day.ends_at - _PICK_AHEAD_SECONDS)


async def keep_a_deal_ready(db: Database) -> float:
    """From the first `/daily` on, each deal is picked an hour before its day. Returns when the next is due."""
    day = Day.at(db.read().now + _PICK_AHEAD_SECONDS)
    await make_deal(db, day)
    return day.ends_at - _PICK_AHEAD_SECONDS


async def replace_key(db: Database) -> None:
    async with db.transaction() as tx:
        await keys.make(tx, Purpose.DAILY, tx.new_secret())
        await store.drop_deals_not_begun(tx)


async def take_up(db: Database, action: Action, bot: Person) -> Match:
    """The attempt that is still open, which may be yesterday's, or else today's: finished, or new."""
    me = action.person.id
    async with db.once(action) as tx:
        await barriers.require_allowed(tx, action)
        match = await matches.open_attempt(tx, me) or await store.attempt(tx, me, Day.at(tx.now))
        match = match or await _begin(tx, action, bot)
        assert match.origin.day
        await members.save(tx, action.guild_id, action.person)
        if not action.outside_servers:
            await store.note_visit(tx, action.guild_id, match.origin.day, me)
        return match.with_player(0, person=action.person)


async def board(db: Reader, action: Action, number: int) -> DailyBoard:
    today = Day.at(db.now)
    results, deal = await store.results(db, action.guild_id, today), await store.deal(db, today)
    return DailyBoard(
        day=today,
        par=deal.par if deal else None,
        page=page_of(results, number),
        own=next((each for each in results if each.player.id == action.person.id), None),
        revealed=await store.deal(db, Day.last_closed(db.now)),
    )


async def tally_board(db: Reader, action: Action, period: Period, number: int) -> TallyBoard:
    tallies = await store.tallies(db, action.guild_id, period.span(db.now))
    own = next((each for each in tallies if each.player.id == action.person.id), None)
    to_move_up = tallies[own.place - 2].points - own.points if own and own.place > 1 else None
    return TallyBoard(period, period.span(db.now)[1], page_of(tallies, number), own, to_move_up)


async def winners_of(db: Reader, guild_id: int, month: int) -> list[Person]:
    span = Period.MONTH.span(datetime(month // 100, month % 100, 1, tzinfo=UTC).timestamp())
    return [each.player for each in await store.tallies(db, guild_id, span) if each.place == 1]


async def board_heading(db: Reader, match: MatchView) -> Phrase | None:
    if not match.origin.day or not match.daily_score or not (deal := await store.deal(db, match.origin.day)):
        return None
    return partial(views.against_par, scored=match.daily_score, par=deal.par)


async def own_lines(db: Reader, action: Action) -> list[Phrase]:
    today, me = Day.at(db.now), action.person.id
    streak, attempt = (await store.streaks(db, me, today)).current, await store.attempt(db, me, today)
    if not streak:
        return []
    return [partial(views.own_line, days=streak, next_deal_at=today.ends_at if attempt else None)]


async def book_streak(tx: Transaction, match: Match) -> Match | None:
    if not match.origin.day or not match.daily_score or match.counts_for is CountsFor.NOBODY:
        return None
    before = await store.streaks(tx, match.players[0].id, match.origin.day)
    streak = before.current + 1
    earned = [
        each.key for each in ACHIEVEMENTS if each.theatre is Theatre.DAILY and before.best < each.streak <= streak
    ]
    return match.with_result(daily_streak=streak, earned=(tuple(earned), ()))


async def check_import(tx: Transaction, match: Match) -> None:
    if not (day := match.origin.day):
        return
    deal = await store.deal(tx, day)
    if not deal or (match.play.secret, match.play.salt) != (deal.secret, day.salt):
        raise RecordError(f'no earlier "daily_deal" line for {day.salt} gives the deal of this game')
    if not match.place.is_private or match.terms != DAILY_TERMS:
        raise RecordError(f'a game with a "day" is "private", and {DAILY_ROUNDS} rounds of Tactics against the Captain')


async def stats_note(db: Reader, guild_id: int, user_id: int) -> StatsNote:
    attempt = await matches.open_attempt(db, user_id)  # yesterday's may still carry the streak on
    streaks = await store.streaks(db, user_id, (attempt.origin.day if attempt else None) or Day.at(db.now))
    return StatsNote(partial(views.streaks_line, streaks=streaks), Theatre.DAILY, streaks)


async def _begin(tx: Transaction, action: Action, bot: Person) -> Match:
    today = Day.at(tx.now)
    if not (deal := await store.deal(tx, today)):  # midnight has come since it was made
        raise Refusal(DAILY_CLOSED)
    if not await store.use_ticket(tx, deal, action.person.id):
        raise Refusal(DAILY_USED, next=int(today.ends_at))
    await members.save(tx, action.guild_id, bot)
    anywhere = replace(action, host_id=None)  # it goes from server to server, so it belongs to no host
    challenge = await lifecycle.new_challenge(tx, anywhere, bot, DAILY_TERMS, DailyDeal(today), deal.secret)
    return await lifecycle.save(tx, Match.dealt(challenge, today.salt, tx.now))
