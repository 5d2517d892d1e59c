"""The steps that every way into and out of a game shares: dealing, saving and booking the result."""

from bot.models.career import Score
from bot.models.match import Match, Status, Unranked
from bot.models.people import Action, Person
from bot.models.ranking import DAY, RANKED_FROM_ROUNDS, RANKED_GAMES_A_DAY, Period
from bot.models.refusal import Reason, Refusal
from bot.models.story import Story
from bot.services.base import LEASE_SECONDS
from bot.storage.database import Transaction
from engine.cards import other


async def clicked(tx: Transaction, action: Action, match_id: int) -> Match:
    """The offer or game that a button names. Closed offers are forgotten after a while."""
    match = await tx.matches.by_id(match_id)
    if not match or match.guild_id != action.guild_id:
        raise Refusal(Reason.OFFER_CLOSED)
    return match


async def deal(tx: Transaction, offer: Match, salt: int, now: float) -> Match:
    """Start a game in its channel. The caller saves it, in the server's queue: the daily count is per pair."""
    if await tx.matches.playing_in(offer.channel_id):
        raise Refusal(Reason.CHANNEL_BUSY)
    for rival in await tx.matches.offers_in(offer.channel_id):
        if rival.id != offer.id:
            tx.matches.save(rival.closed(Status.SUPERSEDED, now), repaint_at=now)
    return offer._replace(unranked=await why_unranked(tx, offer, now)).dealt(salt, now)


async def why_unranked(tx: Transaction, match: Match, now: float) -> Unranked | None:
    if match.practice:
        return Unranked.PRACTICE
    if match.round_limit and match.round_limit < RANKED_FROM_ROUNDS:
        return Unranked.SHORT
    if match.opponent:
        pair = match.challenger.id, match.opponent.id
        if await tx.matches.dealt_between(match.guild_id, *pair, since=now - now % DAY) >= RANKED_GAMES_A_DAY:
            return Unranked.DAILY_LIMIT
    return None


async def save(tx: Transaction, match: Match, now: float, *, shown_by_caller: bool = True) -> Match:
    """Save a step and all that follows from it. If the step loses a race, so does its result."""
    if match.status is Status.FINISHED:
        match = await book_result(tx, match)
    if match.fixture and match.status is not Status.PLAYING:
        tx.tournaments.wake(match.fixture.tournament_id, now)
    return tx.matches.save(match, repaint_at=now + LEASE_SECONDS if shown_by_caller else now)


async def book_result(tx: Transaction, match: Match) -> Match:
    """Add a finished game to the records. Returns it with the achievements that it earned."""
    if match.unranked is Unranked.WALKOVER:
        return match
    story, guild_id = Story.of(match.record.play()), match.guild_id
    assert story.outcome
    winner = story.outcome.winner
    seats = [
        (seat, player, match.players[other(seat)], Score.of_game(winner, seat))
        for seat, player in enumerate(match.players)
    ]

    earned: list[tuple[str, ...]] = [(), ()]
    for seat, player, _, _ in seats:
        if not match.practice and not player.erased:
            before = await tx.records.career(guild_id, player.id)
            career = before.after(story, seat)
            earned[seat] = career.achievements[len(before.achievements) :]
            tx.records.save_career(guild_id, player.id, career)
    for _, player, rival, result in seats:
        tx.records.add_to_rivalry(guild_id, player.id, rival.id, result)
    if not match.unranked:
        periods = [period.key(match.since) for period in Period]
        for _, player, _, result in seats:
            tx.records.add_to_standings(guild_id, periods, player.id, result)
        if winner is not None:
            tx.records.add_conquest(guild_id, periods, match.players[winner].id, match.players[other(winner)].id)
    return match._replace(earned=(earned[0], earned[1]))


def greet(tx: Transaction, match: Match, person: Person, seat: int) -> Match:
    """Seat a person under the name that they go by now."""
    if (match.challenger, match.opponent)[seat] == person:
        return match
    tx.people.save_name(match.guild_id, person)
    return match.seating(person, seat)
