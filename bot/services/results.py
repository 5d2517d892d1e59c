"""Adding a finished game to the records, in the same transaction as its last move, and taking one out again."""

from math import inf, nextafter

from bot.models.achievements import ACHIEVEMENTS, Arena
from bot.models.match import Match
from bot.models.performances import performance
from bot.models.ranking import Period
from bot.services.ratings import book_ratings
from bot.storage.transaction import Transaction
from engine.cards import SEATS, other, with_seat


async def book_result(tx: Transaction, match: Match) -> Match:
    """For a game that ends now. Returns the match with the achievements that it earned."""
    return await _book(tx, match, imported=False)


async def book_imported_result(tx: Transaction, match: Match) -> Match:
    """It keeps its era, so a game from before a reset stays out of the standings."""
    return await _book(tx, match, imported=True)


async def take_back_result(tx: Transaction, match: Match) -> None:
    """From every sum but careers and ratings, which depend on the order of games and so have to be counted again."""
    guild_id, ids = match.guild_id, [each.id for each in match.players]
    if match.counts_for_both:
        for seat in SEATS:
            tx.records.take_from_rivalry(guild_id, ids[seat], ids[other(seat)], match.score_for(seat))
    if match.unranked or match.is_rated or match.era != await _present_era(tx, guild_id):
        return
    for seat in SEATS:
        score = match.score_for(seat)
        if score.wins:
            other_wins = await tx.player_games.times_of_other_wins(match, ids[seat], ids[other(seat)])
            still_beaten = {key for at in other_wins for key in _periods(at)}
            periods = [key for key in _periods(match.since) if key not in still_beaten]
            tx.records.take_conquest(guild_id, periods, ids[seat], ids[other(seat)])
        tx.records.take_from_standings(guild_id, _periods(match.since), ids[seat], score)


async def _book(tx: Transaction, match: Match, *, imported: bool) -> Match:
    if not match.counts:
        return match
    if match.day:
        return await _book_streak(tx, match)
    match = await _book_careers(tx, match)
    if match.counts_for_both:  # a running score shows one's losses as the other's wins
        ids = [each.id for each in match.players]
        for seat in SEATS:
            tx.records.add_to_rivalry(match.guild_id, ids[seat], ids[other(seat)], match.score_for(seat))
    if match.unranked:
        return match
    era = await _present_era(tx, match.guild_id)
    if not imported:
        match = match._replace(era=era)
    if match.era != era:
        return match
    if match.is_rated:
        return await book_ratings(tx, match)
    _book_standings(tx, match)
    return match


async def _book_careers(tx: Transaction, match: Match) -> Match:
    performances = [performance(match, seat) for seat in SEATS]
    if match.practice and not any(performances):
        return match
    careers = [await tx.records.career_and_version(match.guild_id, each.id) for each in match.players]
    # A game is booked strictly after its players' last ones, so that an import counts streaks in this same order.
    booked_at = max(match.since, *(nextafter(career.last_game_at, inf) for career, _ in careers))
    earned: tuple[tuple[str, ...], tuple[str, ...]] = (), ()
    for seat, (player, (before, version)) in enumerate(zip(match.players, careers, strict=True)):
        if me := performances[seat]:
            after = before.after(me, match.credit, booked_at)
            earned = with_seat(earned, seat, after.earned_since(before))
            tx.records.save_career(match.guild_id, player.id, after, version)
    return match._replace(earned=earned, booked_at=booked_at)


async def _book_streak(tx: Transaction, match: Match) -> Match:
    assert match.day
    if not match.daily_score:
        return match
    before = await tx.daily.streaks(match.challenger.id, match.day)
    streak = before.current + 1
    earned = [each.key for each in ACHIEVEMENTS if each.arena is Arena.DAILY and before.best < each.streak <= streak]
    return match._replace(daily_streak=streak, earned=(tuple(earned), ()))


def _book_standings(tx: Transaction, match: Match) -> None:
    periods, ids = _periods(match.since), [each.id for each in match.players]
    for seat in SEATS:
        if match.score_for(seat).games:
            tx.records.add_to_standings(match.guild_id, periods, ids[seat], match.score_for(seat))
    for seat in SEATS:
        if match.score_for(seat).wins:
            tx.records.add_conquest(match.guild_id, periods, ids[seat], ids[other(seat)])


async def _present_era(tx: Transaction, guild_id: int) -> int:
    """If a reset lands before this transaction does, the transaction runs again."""
    era = await tx.moderation.era(guild_id)
    tx.moderation.lose_unless_era(guild_id, era)
    return era


def _periods(at: float) -> list[int]:
    return [period.key(at) for period in Period]
