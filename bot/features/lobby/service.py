"""What `/play` shows, and when a server's role is called."""

from functools import partial
from typing import NamedTuple

from bot.core.people import Action
from bot.core.wording import LazyText
from bot.discord_ui.live import store as live_store
from bot.games import hooks
from bot.games.model.challenge import Challenge
from bot.games.model.visible import ChallengeView, MatchView, challenge_view, match_view
from bot.games.service import lookup, pairing
from bot.games.store import barriers, matches
from bot.storage import timers
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer

CALL = "call_role"  # a kind of timer, for a challenge
REST = "role_rests"  # and one for a server, which is not called while it is set
MOST_LISTED = 3  # of each kind, so that the panel fits a phone
_WAIT_SECONDS, _REST_SECONDS = 60, 60 * 60


class Panel(NamedTuple):
    """Only this channel, its public threads and the viewer's own games."""

    own_games: list[tuple[ChallengeView | MatchView, str]]  # each with its link
    summary_rows: list[LazyText]
    looking: list[tuple[ChallengeView, str]]
    to_watch: list[MatchView]
    tournaments: list[LazyText]
    is_on_server: bool
    has_played: bool


async def panel(db: Reader, action: Action) -> Panel:
    me, here = action.person.id, action.channel_id
    on = await hooks.tournaments_on_in(db, here)
    links = {each: each.place.link(await live_store.live_id(db, each.id)) for each in on}
    blockers = await barriers.blockers_of(db, me)
    to_watch = [
        each
        for each in ([] if action.outside_servers else await matches.public_games_on(db, action.guild_id))
        if each.find_seat(me) is None
        and blockers.isdisjoint(player.id for player in each.players)
        and (here in (each.place.channel_id, each.place.parent_id) or any(event.has_game(each) for event in on))
    ]
    left_out = {me, *blockers, *await barriers.blocked_by(db, me)}
    looking = [each for each in await pairing.waiting_in(db, here) if each.challenger.id not in left_out]
    return Panel(
        own_games=await lookup.open_games(db, action),
        summary_rows=await lookup.summary_rows(db, action),
        looking=[(challenge_view(each), await lookup.link_to(db, each)) for each in looking[:MOST_LISTED]],
        to_watch=[match_view(each) for each in to_watch[:MOST_LISTED]],
        tournaments=[
            partial(each.summary, link=link) for each, link in links.items() if not each.summary_row(me, link)
        ],
        is_on_server=not action.outside_servers,
        has_played=await matches.has_played(db, me),
    )


async def call_role_later(tx: Transaction, challenge: Challenge) -> None:
    if challenge.place.ping_role:
        timer = Timer(CALL, challenge.id, challenge.place.guild_id, lane=challenge.place.channel_id)
        await timers.set_to(tx, timer, tx.now + _WAIT_SECONDS)


async def wants_call(db: Reader, challenge_id: int) -> Challenge | None:
    """Return the challenge, if it still waits and its server's role may be called now."""
    challenge = await matches.by_id(db, challenge_id)
    if not isinstance(challenge, Challenge) or not challenge.is_open or challenge.has_lapsed(db.now):
        return None
    if not challenge.place.ping_role or await timers.due_at(db, _rest_timer(challenge)) is not None:
        return None
    return None if await pairing.pair_of(db, challenge) else challenge  # with a partner, it waits only for room


async def claim_call(db: Database, waiting: Challenge) -> Challenge | None:
    """Return the challenge if it still wants the call, and then begin the role's rest."""
    async with db.transaction(waiting.place.scope) as tx:
        if challenge := await wants_call(tx, waiting.id):
            await timers.set_to(tx, _rest_timer(challenge), tx.now + _REST_SECONDS)
        return challenge


def _rest_timer(challenge: Challenge) -> Timer:
    guild_id = challenge.place.guild_id
    return Timer(REST, guild_id, guild_id, lane=guild_id)
