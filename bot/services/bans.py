"""Keeping a banned member from playing on the server that banned them."""

from bot.models.credit import Credit
from bot.models.match import Match, Status
from bot.models.people import Action, Person
from bot.models.refusal import Reason, Refusal
from bot.services import steps
from bot.storage.transaction import Transaction


async def require_allowed(tx: Transaction, action: Action, opponent: Person | None = None) -> None:
    """Call it before anybody makes or takes an offer. It also catches a ban that lands before this commit."""
    for person, reason in ((action.person, Reason.BANNED), (opponent, Reason.OPPONENT_BANNED)):
        if person:
            if await tx.moderation.is_banned(action.guild_id, person.id):
                raise Refusal(reason)
            tx.moderation.lose_if_banned(action.guild_id, person.id)


async def take_out_of_play(tx: Transaction, guild_id: int, player: Person, now: float) -> None:
    """None of it goes on anybody's record, so that lifting the ban leaves no trace of it."""
    tx.champions.wake(guild_id, now)
    for match_id in await tx.player_games.open_ids(guild_id, player.id):
        match = await tx.matches.by_id(match_id)
        # The daily deal is no one server's to take away.
        if match and match.is_open and match.find_seat(player.id) is not None and not match.day:
            await steps.save(tx, _without(match, player, now), now, repaint_in=0)
    for tournament in await tx.tournaments.entered_by(player.id):
        if tournament.guild_id == guild_id:
            steps.drop_entrant(tx, tournament, player.id, now)


def _without(match: Match, player: Person, now: float) -> Match:
    if not match.is_dealt:
        return match.closed(Status.SUPERSEDED, now)
    if match.fixture:  # the bracket needs a winner
        return match.left_by(match.seat_of(player), now)._replace(credit=Credit.VOIDED)
    return match.closed(Status.VOID, now)
