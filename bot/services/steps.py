"""The steps that every way into and out of a game shares: finding, seating, dealing and saving."""

from bot.models.boards import Board, ExpectedAnswer, Shown, Subject, is_private
from bot.models.daily import DAY
from bot.models.match import Match, Status
from bot.models.pace import SLOW_TURN_SECONDS, Pace, SlowTurns
from bot.models.people import Action, Person, Token
from bot.models.ranking import RANKED_GAMES_A_DAY, why_unranked
from bot.models.refusal import Reason, Refusal
from bot.models.terms import Terms, Unranked
from bot.models.tournament import Phase, Tournament
from bot.services.clock import LEASE_SECONDS
from bot.services.results import book_result
from bot.storage.transaction import Transaction


async def clicked(tx: Transaction, action: Action, match_id: int) -> Match:
    """The offer or game that a button names. Closed offers are forgotten after a while."""
    match = await tx.matches.by_id(match_id)
    if not match or not match.is_found_by(action):
        raise Refusal(Reason.OFFER_CLOSED)
    return match


async def new_offer(
    tx: Transaction, action: Action, opponent: Person | None, terms: Terms, secret: str, now: float, *, practice: bool
) -> Match:
    """Not yet checked or saved."""
    settings = await tx.people.settings(action.guild_id)
    is_slow = terms.pace is Pace.SLOW and not practice  # a game against the bot has no clock anyway
    return Match(
        id=action.id,
        guild_id=action.guild_id,
        channel_id=action.channel_id,
        challenger=action.person,
        opponent=opponent,
        round_limit=terms.round_limit,
        mode=terms.mode,
        level=terms.level,
        unranked=Unranked.PRACTICE if practice else None,
        secret=secret,
        guild_locale=action.own_locale if practice else action.guild_locale,
        settings=settings,
        turn_seconds=SLOW_TURN_SECONDS if is_slow else settings.turn_seconds,
        slow=SlowTurns() if is_slow else None,
        host_id=action.host_id,
        since=now,
        private=practice,
    )


async def deal(tx: Transaction, offer: Match, salt: int, now: float) -> Match:
    """Start a game. The caller saves it."""
    earlier = await games_today(tx, offer, now)
    if not offer.practice and not offer.outside_servers and earlier < RANKED_GAMES_A_DAY:
        tx.matches.claim_meeting(offer.guild_id, [each.id for each in offer.players], int(now // DAY), earlier + 1)
    return offer._replace(unranked=why_unranked(offer, earlier)).dealt(salt, now)


async def games_today(tx: Transaction, match: Match, now: float) -> int:
    if not match.opponent or match.practice or match.outside_servers:
        return 0
    return await tx.matches.dealt_between(match.guild_id, [each.id for each in match.players], int(now // DAY))


async def save(tx: Transaction, match: Match, now: float, *, repaint_in: float = LEASE_SECONDS) -> Match:
    """Save a step and all that follows from it. If the step loses a race, so does its result.

    The caller has `repaint_in` seconds to show it, and after that the scheduler does.
    """
    if match.status is Status.FINISHED:
        match = await book_result(tx, match)
    if match.fixture and match.status is not Status.PLAYING:
        tx.tournaments.wake(match.fixture.tournament_id, now)
    match = tx.matches.save(match)
    tx.boards.changed(Subject.of(match), match.version, now + repaint_in)
    return match


def expect_answer(tx: Transaction, action: Action, shown: Shown, now: float) -> None:
    """The answer will be a new message. Should the bot stop before it notes the id, the token finds it again."""
    in_public_here = shown.channel_id == action.channel_id and not is_private(shown)
    if action.token and in_public_here:
        board = Board.showing(shown)._replace(token=Token.issued(action.token, now))
        tx.boards.expect_answer(ExpectedAnswer(action.id, Subject.of(shown), board), now + LEASE_SECONDS)


def save_tournament(tx: Transaction, tournament: Tournament, now: float, *, repaint_in: float = 0) -> Tournament:
    """Save a change that its message must show."""
    due_at = tournament.next_step_at if tournament.phase is Phase.OPEN else now
    tournament = tx.tournaments.save(tournament, due_at)
    tx.boards.changed(Subject.of(tournament), tournament.version, now + repaint_in)
    return tournament


def drop_entrant(tx: Transaction, tournament: Tournament, user_id: int, now: float) -> None:
    """For somebody who is banned or erased. Once it runs they keep their seed, and their opponent gets a walkover."""
    if tournament.phase is Phase.OPEN:
        tx.tournaments.save_entrants(save_tournament(tx, tournament.without(user_id), now))
    elif tournament.phase is Phase.RUNNING:
        tx.tournaments.wake(tournament.id, now)


def seated(tx: Transaction, match: Match, person: Person, seat: int) -> Match:
    """Seat a person under the name that they go by now."""
    if person in (match.challenger, match.opponent):
        return match
    if not match.day:  # which may be going on under another server's name
        tx.people.save_name(match.guild_id, person)
    return match.seating(person, seat)


async def link_to_board(tx: Transaction, match: Match) -> str:
    """Or to its channel, while it has none."""
    return match.link_to((await tx.boards.of(Subject.of(match))).live_id)
