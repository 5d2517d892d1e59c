"""Gathering what `/play` shows, and deciding when to call a server's role, which is to ping it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bot.core.people import Action
from bot.core.wording import LazyText
from bot.discord_ui.live import store as live_store
from bot.games import hooks
from bot.games.hooks import ChannelTournament
from bot.games.model.challenge import Challenge
from bot.games.model.match import Match
from bot.games.model.visible import ChallengeView, MatchView, challenge_view, match_view
from bot.games.service import lookup, pairing
from bot.games.store import barriers, matches
from bot.storage import timers
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer

CALL_TIMER = "call_role"  # a kind of timer, set for a challenge
COOLDOWN_TIMER = "role_rests"  # a kind of timer, set for a server. Its role is not called meanwhile
MOST_LISTED = 3  # of each kind, so that the panel fits a phone
_WAIT_SECONDS = 60
_COOLDOWN_SECONDS = 60 * 60


class Panel(NamedTuple):
    """What `/play` shows one person: their own games, and what is on in this channel and its public threads."""

    own_games: list[tuple[ChallengeView | MatchView, str]]  # each with its link
    summary_rows: list[LazyText]  # other features' lines about this person, such as their daily streak
    looking: list[tuple[ChallengeView, str]]  # others' challenges to anyone, each with its link
    to_watch: list[MatchView]
    tournaments: list[LazyText]  # a line for each one that they are not in
    is_on_server: bool
    has_played: bool


async def panel(db: Reader, action: Action) -> Panel:
    """Return what `/play` shows the caller in this channel."""
    user_id = action.person.id
    tournaments = await hooks.tournaments_on_in(db, action.channel_id)
    tournament_lines = await _tournament_lines(db, tournaments, user_id)
    blocker_ids = await barriers.blockers_of(db, user_id)
    to_watch = await _games_to_watch(db, action, tournaments, blocker_ids)
    looking = await _challenges_to_accept(db, action, blocker_ids)
    return Panel(
        own_games=await lookup.open_games(db, action),
        summary_rows=await lookup.summary_rows(db, action),
        looking=[(challenge_view(challenge), await lookup.link_to(db, challenge)) for challenge in looking],
        to_watch=[match_view(match) for match in to_watch],
        tournaments=tournament_lines,
        is_on_server=not action.outside_servers,
        has_played=await matches.has_played(db, user_id),
    )


async def _tournament_lines(db: Reader, tournaments: Sequence[ChannelTournament], user_id: int) -> list[LazyText]:
    """Return a line for each of these tournaments, but for those that are already among this person's own games."""
    lines: list[LazyText] = []
    for tournament in tournaments:
        link = tournament.place.link(await live_store.live_id(db, tournament.id))
        if not tournament.summary_row(user_id, link):
            lines.append(partial(tournament.summary, link=link))
    return lines


async def _games_to_watch(
    db: Reader, action: Action, tournaments: Sequence[ChannelTournament], blocker_ids: set[int]
) -> list[Match]:
    """Return a few of other people's games in this channel, its threads and its tournaments.

    A game is left out if either of its players is in `blocker_ids`, which holds those who block the caller.
    """
    if action.outside_servers:
        return []
    to_watch = []
    for match in await matches.public_games_on(db, action.guild_id):
        player_ids = {player.id for player in match.players}
        if action.person.id in player_ids or player_ids & blocker_ids:
            continue
        is_here = action.channel_id in (match.place.channel_id, match.place.parent_id)
        if is_here or any(tournament.has_game(match) for tournament in tournaments):
            to_watch.append(match)
    return to_watch[:MOST_LISTED]


async def _challenges_to_accept(db: Reader, action: Action, blocker_ids: set[int]) -> list[Challenge]:
    """Return the oldest few of other people's challenges to anyone in this channel, with no block either way."""
    blocked_ids = await barriers.blocked_by(db, action.person.id)
    left_out = {action.person.id, *blocker_ids, *blocked_ids}
    waiting = await pairing.waiting_in(db, action.channel_id)
    acceptable = [challenge for challenge in waiting if challenge.challenger.id not in left_out]
    return acceptable[:MOST_LISTED]


async def call_role_later(tx: Transaction, challenge: Challenge) -> None:
    """Set a timer to ping the server's role about this new challenge, if the server has chosen a role."""
    if challenge.place.ping_role:
        timer = Timer(CALL_TIMER, challenge.id, challenge.place.guild_id, lane=challenge.place.channel_id)
        await timers.set_to(tx, timer, tx.now + _WAIT_SECONDS)


async def challenge_needing_call(db: Reader, challenge_id: int) -> Challenge | None:
    """Return the challenge, if it still waits for an opponent and its server's role may be pinged now."""
    challenge = await matches.by_id(db, challenge_id)
    if not isinstance(challenge, Challenge) or not challenge.is_open or challenge.has_lapsed(db.now):
        return None
    if not challenge.place.ping_role:
        return None
    if await timers.due_at(db, _cooldown_timer(challenge)) is not None:
        return None
    if await pairing.pair_of(db, challenge):  # it has an opponent, and waits only for a thread or a free channel
        return None
    return challenge


async def claim_call(db: Database, waiting: Challenge) -> Challenge | None:
    """Start the role's cooldown and return the challenge as it stands, or return None if it needs no ping any more."""
    async with db.transaction(waiting.place.scope) as tx:
        challenge = await challenge_needing_call(tx, waiting.id)
        if challenge:
            await timers.set_to(tx, _cooldown_timer(challenge), tx.now + _COOLDOWN_SECONDS)
        return challenge


def _cooldown_timer(challenge: Challenge) -> Timer:
    """Return the timer that, while it is set, keeps the role of this challenge's server from being pinged."""
    guild_id = challenge.place.guild_id
    return Timer(COOLDOWN_TIMER, guild_id, guild_id, lane=guild_id)
