"""Adding a finished game to the records, in the same transaction as its last move, and taking one out again."""

from collections.abc import Collection
from math import inf, nextafter

from bot.core.people import Action
from bot.core.periods import Period
from bot.core.settings import Settings
from bot.feature import Feature
from bot.features.rankings import recounting, store
from bot.features.rankings.careers import performance
from bot.features.rankings.ratings import RatedGame, Rating, discount_for
from bot.games.model.match import Match
from bot.games.model.modes import Ranking
from bot.games.model.result import NO_WEIGHT, Change, CountsFor, Credit
from bot.games.store import results
from bot.storage import timers
from bot.storage.database import Database, Transaction
from bot.storage.timers import Timer
from engine.cards import SEATS, with_seat


async def book(tx: Transaction, match: Match) -> Match | None:
    """Returns it with what it earned. An imported one keeps its era, so a game from before a reset stays unranked."""
    if match.counts_for is CountsFor.NOBODY or match.origin.day:
        return None
    match = await _book_careers(tx, match)
    if match.origin.unranked:
        return match
    assert match.result
    reset_count = await store.reset_count(tx, match.place.guild_id)
    if match.result.reset_count not in (None, reset_count):
        return match
    is_imported, month = match.result.reset_count is not None, Period.MONTH.key(match.clock.since)
    if not is_imported or month == Period.MONTH.key(tx.now):  # a month that has ended keeps its rule
        await store.note_season(tx, match.place.guild_id, month)
    match = match.with_result(reset_count=reset_count)
    if not is_imported and match.terms.mode.ranking is Ranking.RATING:
        match = match.with_result(discount=discount_for(match.players, match.clock.since))
    await _change_standings(tx, match, sign=1)
    match match.terms.mode.ranking:
        case Ranking.STANDINGS:
            return match
        case Ranking.RATING:
            return await _book_ratings(tx, match, reset_count)


async def follow_settings(tx: Transaction, action: Action, before: Settings, changed: Collection[str]) -> None:
    if "mode" in changed:
        await store.note_season(tx, action.guild_id, Period.MONTH.key(tx.now))


async def open_season(db: Database, guild_id: int) -> None:
    """After an upgrade from a release in which only Classic had weeks and months."""
    async with db.transaction(guild_id) as tx:
        await store.note_season(tx, guild_id, Period.MONTH.key(tx.now))
        for period in (Period.MONTH, Period.WEEK):
            await store.count_rated_standings(tx, guild_id, period)


async def void(tx: Transaction, match: Match) -> tuple[Match, list[Timer]]:
    """Make it count for nobody. It keeps its status and its winner, so a tournament's bracket stands.

    What depends on the order of many games is left to the timers that this returns.
    """
    assert match.result
    guild_id, work = match.place.guild_id, []
    was_ranked = not match.origin.unranked and match.counts_for is not CountsFor.NOBODY
    if was_ranked and match.result.reset_count == await store.reset_count(tx, guild_id):
        if match.terms.mode.ranking is Ranking.RATING:
            work.append(recounting.timer(recounting.RERATE, guild_id))
        await _change_standings(tx, match, sign=-1)
        for player in match.players:
            await store.drop_empty_standings(tx, guild_id, player.id)
    if await recounting.mark_careers(tx, match):
        work.append(recounting.timer(recounting.RECOUNT, guild_id))
    for timer in work:
        await timers.set_to(tx, timer, tx.now)
    await announce_change(tx, guild_id)
    return match.with_result(credit=Credit.VOIDED, earned=((), ()), rating_changes=None), work


async def reset(tx: Transaction, guild_id: int) -> None:
    await store.set_reset_count(tx, guild_id, await store.reset_count(tx, guild_id) + 1)
    await announce_change(tx, guild_id)


async def announce_change(tx: Transaction, guild_id: int) -> None:
    for feature in tx.features_with(Feature):
        await feature.on_rankings_changed(tx, guild_id)


async def _book_careers(tx: Transaction, match: Match) -> Match:
    assert match.result
    performances = [performance(match, seat) for seat in SEATS]
    if match.origin.is_against_bot and not any(performances):
        return match
    if match.place.is_outside_servers:  # where a game in any other chat adds to the same careers
        await tx.lock_records([match.players[seat].id for seat in SEATS if performances[seat]])
    before = await store.careers(tx, match.place.guild_id, *(player.id for player in match.players))
    # A game is booked strictly after its players' last ones, so that an import counts streaks in this same order.
    booked_at = max(match.clock.since, *(nextafter(career.last_game_at, inf) for career in before))
    after, earned = {}, match.result.earned
    for seat, me in enumerate(performances):
        if me:
            career = after[match.players[seat].id] = before[seat].after(me, match.result.credit, booked_at)
            earned = with_seat(earned, seat, career.earned_since(before[seat]))
    await store.save_careers(tx, match.place.guild_id, after)
    return match.with_result(earned=earned, booked_at=booked_at)


async def _book_ratings(tx: Transaction, match: Match, reset_count: int) -> Match:
    assert match.result and match.game.outcome
    guild_id, ids = match.place.guild_id, (match.players[0].id, match.players[1].id)
    stored = await store.ratings(tx, guild_id, *ids)
    before = stored.get(ids[0], Rating()), stored.get(ids[1], Rating())
    both_placed = all(rating.has_place for rating in before)
    first_meeting = not both_placed and not await results.have_met(tx, guild_id, reset_count, ids)
    earlier = await results.count_meetings(tx, guild_id, reset_count, ids, Period.MONTH.span(match.clock.since))
    game = RatedGame(ids, match.game.outcome.winner, match.result.credit, match.result.discount)
    after = game.rate(before, first_meeting=first_meeting, earlier=earlier)
    await store.save_ratings(tx, guild_id, {ids[seat]: after[seat] for seat in SEATS if after[seat] != before[seat]})
    return match.with_result(rating_changes=tuple(Change(before[seat].points, after[seat].points) for seat in SEATS))


async def _change_standings(tx: Transaction, match: Match, sign: int) -> None:
    assert match.result
    mode, guild_id, ended_at, rows = match.terms.mode, match.place.guild_id, match.clock.since, []
    periods = list(Period) if mode.ranking is Ranking.STANDINGS else [Period.MONTH, Period.WEEK]
    for seat in SEATS:
        score = match.score_for(seat)
        may_be_new = score.wins and match.result.discount < NO_WEIGHT
        for period in periods if score.games else ():
            is_only_win = may_be_new and not await results.has_another_win(tx, match, seat, period.span(ended_at))
            wins, losses, draws, beaten = (sign * each for each in (*score, bool(is_only_win)))
            rows.append((match.players[seat].id, guild_id, period.key(ended_at), mode.key, wins, losses, draws, beaten))
    await store.add_to_standings(tx, rows)
