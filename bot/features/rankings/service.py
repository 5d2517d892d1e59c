"""Changes to the rankings: recording a game's result, voiding one, and resetting a server."""

from collections.abc import Collection
from math import inf, nextafter

from bot.core.people import Action
from bot.core.periods import Period
from bot.core.settings import Settings
from bot.feature import Feature
from bot.features.rankings import recounting, store
from bot.features.rankings.model import performance_of
from bot.features.rankings.ratings import RatedGame, Rating, discount_for
from bot.games.model.match import Match
from bot.games.model.modes import Ranking
from bot.games.model.result import NO_WEIGHT, Change, CountsFor, Credit
from bot.games.store import results
from bot.storage import timers
from bot.storage.database import Database, Transaction
from bot.storage.timers import Timer
from engine.cards import SEATS, with_seat


async def record_result(tx: Transaction, match: Match) -> Match | None:
    """Add a finished game to its players' careers and, if it is ranked, to the standings and the ratings.

    Return the match with what it earned, or None if it adds nothing here. This runs in the transaction of the game's
    last move, or of its import.
    """
    if match.counts_for is CountsFor.NOBODY or match.origin.day:
        return None
    match = await _update_careers(tx, match)
    if match.origin.unranked:
        return match

    assert match.result
    guild_id = match.place.guild_id
    ended_at = match.clock.since
    reset_count = await store.reset_count(tx, guild_id)
    is_imported = match.result.reset_count is not None
    if is_imported and match.result.reset_count != reset_count:  # it was played before the rankings were reset
        return match
    match = match.with_result(reset_count=reset_count)

    month = Period.MONTH.key(ended_at)
    if not is_imported or month == Period.MONTH.key(tx.now):  # a month that has ended keeps its rule
        await store.save_season_mode(tx, guild_id, month)
    if not is_imported and match.terms.mode.ranking is Ranking.RATING:
        match = match.with_result(discount=discount_for(match.players, ended_at))
    await _update_standings(tx, match, sign=1)
    match match.terms.mode.ranking:
        case Ranking.STANDINGS:
            return match
        case Ranking.RATING:
            return await _update_ratings(tx, match, reset_count)


async def follow_settings(tx: Transaction, action: Action, before: Settings, changed: Collection[str]) -> None:
    """Let the server's new mode decide this month's champions, if an admin has changed it."""
    if "mode" in changed:
        await store.save_season_mode(tx, action.guild_id, Period.MONTH.key(tx.now))


async def open_season(db: Database, guild_id: int) -> None:
    """Save this month's mode, and fill this month's and this week's standings of the rated modes.

    A migration sets the timer for this, on an upgrade from a release in which only Classic had weeks and months.
    """
    async with db.transaction(guild_id) as tx:
        await store.save_season_mode(tx, guild_id, Period.MONTH.key(tx.now))
        for period in (Period.MONTH, Period.WEEK):
            await store.rebuild_rated_standings(tx, guild_id, period)


async def void(tx: Transaction, match: Match) -> tuple[Match, list[Timer]]:
    """Make a finished game count for nobody. Return the match to save, and the timers that finish the work.

    The standings change at once. Careers and ratings depend on the order of many games, so the timers' jobs count
    them again. The game keeps its status and its winner, so a tournament's bracket stands.
    """
    assert match.result
    guild_id = match.place.guild_id
    recount_timers = []
    was_ranked = not match.origin.unranked and match.counts_for is not CountsFor.NOBODY
    if was_ranked and match.result.reset_count == await store.reset_count(tx, guild_id):
        if match.terms.mode.ranking is Ranking.RATING:
            recount_timers.append(recounting.timer(recounting.RERATE, guild_id))
        await _update_standings(tx, match, sign=-1)
        for player in match.players:
            await store.drop_empty_standings(tx, guild_id, player.id)
    if await recounting.mark_careers(tx, match):
        recount_timers.append(recounting.timer(recounting.RECOUNT, guild_id))
    for timer in recount_timers:
        await timers.set_to(tx, timer, tx.now)
    await announce_change(tx, guild_id)
    return match.with_result(credit=Credit.VOIDED, earned=((), ()), rating_changes=None), recount_timers


async def reset(tx: Transaction, guild_id: int) -> None:
    """Empty a server's standings and ratings. Its careers and its games stay."""
    await store.save_reset(tx, guild_id, await store.reset_count(tx, guild_id) + 1)
    await announce_change(tx, guild_id)


async def announce_change(tx: Transaction, guild_id: int) -> None:
    """Tell every feature that a server's rankings have changed, other than by a game's result."""
    for feature in tx.features_with(Feature):
        await feature.on_rankings_changed(tx, guild_id)


async def _update_careers(tx: Transaction, match: Match) -> Match:
    """Add a finished game to its players' careers, and return the match with the achievements that it earned."""
    assert match.result
    guild_id = match.place.guild_id
    performances = [performance_of(match, seat) for seat in SEATS]
    if match.origin.is_against_bot and not any(performances):
        return match
    if match.place.is_outside_servers:  # a game in any other chat adds to the same careers
        await tx.lock_records([match.players[seat].id for seat in SEATS if performances[seat]])
    before = await store.careers(tx, guild_id, *(player.id for player in match.players))

    # A game is recorded strictly after its players' last ones, so that an import counts streaks in this same order.
    latest_game_at = max(career.last_game_at for career in before)
    recorded_at = max(match.clock.since, nextafter(latest_game_at, inf))

    updated = {}
    earned = match.result.earned
    for seat, performance in enumerate(performances):
        if performance:
            career = before[seat].with_game(performance, match.result.credit, recorded_at)
            updated[match.players[seat].id] = career
            earned = with_seat(earned, seat, career.earned_since(before[seat]))
    await store.save_careers(tx, guild_id, updated)
    return match.with_result(earned=earned, booked_at=recorded_at)


async def _update_ratings(tx: Transaction, match: Match, reset_count: int) -> Match:
    """Rate a finished game, save its players' new ratings, and return the match with their changes in points."""
    assert match.result and match.game.outcome
    guild_id = match.place.guild_id
    pair = (match.players[0].id, match.players[1].id)
    stored = await store.ratings(tx, guild_id, *pair)
    before = (stored.get(pair[0], Rating()), stored.get(pair[1], Rating()))

    first_meeting = False
    if not all(rating.has_place for rating in before):  # only a provisional rating counts its rivals
        first_meeting = not await results.have_met(tx, guild_id, reset_count, pair)
    earlier = await results.count_meetings(tx, guild_id, reset_count, pair, Period.MONTH.span(match.clock.since))

    game = RatedGame(pair, match.game.outcome.winner, match.result.credit, match.result.discount)
    after = game.rate(before, first_meeting=first_meeting, earlier=earlier)
    await store.save_ratings(tx, guild_id, {pair[seat]: after[seat] for seat in SEATS if after[seat] != before[seat]})
    return match.with_result(rating_changes=tuple(Change(before[seat].points, after[seat].points) for seat in SEATS))


async def _update_standings(tx: Transaction, match: Match, sign: int) -> None:
    """Add a ranked game to the standings of each period that holds it, or with a `sign` of -1 take it out again."""
    assert match.result
    mode = match.terms.mode
    guild_id = match.place.guild_id
    ended_at = match.clock.since
    periods = list(Period)
    if mode.ranking is Ranking.RATING:  # its table for all time is the ratings
        periods.remove(Period.ALL)

    rows = []
    for seat in SEATS:
        score = match.score_for(seat)
        if not score.games:
            continue
        is_win_with_weight = score.wins > 0 and match.result.discount < NO_WEIGHT
        for period in periods:
            # An opponent counts as beaten once in a period, however many wins there are over them.
            beaten = 0
            if is_win_with_weight and not await results.has_another_win(tx, match, seat, period.span(ended_at)):
                beaten = 1
            changes = [sign * number for number in (score.wins, score.losses, score.draws, beaten)]
            rows.append((match.players[seat].id, guild_id, period.key(ended_at), mode.key, *changes))
    await store.add_to_standings(tx, rows)
