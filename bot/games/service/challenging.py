"""Making, accepting and declining challenges."""

from dataclasses import replace

from bot.core.people import Action, Person
from bot.core.post import Button, Post
from bot.core.refusals import BAD_OPTION, OUTDATED, Refusal
from bot.core.settings import Threads
from bot.core.wording import Wording
from bot.games.boards.own_games import new_practice_question
from bot.games.model import refusals
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.model.match import AnyGame, Match, scope_of, seat_of
from bot.games.model.origin import Friendly, Origin, Practice
from bot.games.model.terms import Terms, one_step_up
from bot.games.model.visible import match_view
from bot.games.service import accepting, lifecycle, lookup, pairing
from bot.games.service.accepting import ThreadOptions
from bot.games.service.lookup import TooLate
from bot.games.store import barriers, matches
from bot.storage import members
from bot.storage.database import Database, Reader, Transaction
from engine.cards import other
from engine.game import MAX_ROUNDS
from engine.opponents import Level

MOST_OPEN_CHALLENGES = 50  # for each person


class AlreadyChallenged(Refusal):
    def __init__(self, text: str, earlier: Challenge, link: str) -> None:
        super().__init__(text, link=link)
        self.earlier = earlier

    def render(self, words: Wording) -> Post:
        """The challenge's own message, with its buttons, may have been deleted."""
        close = Button(words.say("Close that challenge"), "close_offer", (self.earlier.id,))
        return super().render(words)._replace(buttons=(close,))


async def challenge(
    db: Database, action: Action, opponent: Person | None, asked: Terms, origin: Origin, thread_options: ThreadOptions
) -> AnyGame:
    named = [opponent.id] if opponent and not origin.is_against_bot else []  # whose name it saves too
    async with db.once(action, *named) as tx:
        if opponent and opponent.id == action.person.id:
            raise Refusal(refusals.SELF_CHALLENGE)
        made = await lifecycle.new_challenge(tx, action, opponent, _with_defaults(asked, origin), origin)
        if made.terms.is_slow and not thread_options.can_make_thread:
            raise Refusal(refusals.SLOW_NEEDS_THREAD)
        if made.terms.is_slow and made.place.settings.threads == Threads.NEVER:
            raise Refusal(refusals.SLOW_THREADS_OFF)
        if made.terms.is_slow and not action.can_use_threads:
            raise Refusal(refusals.PLAYER_LACKS_THREADS)
        if opponent:
            await members.save(tx, action.guild_id, opponent)
        return await _make(tx, action, made, thread_options)


async def rematch(db: Database, action: Action, match_id: int, step_up: bool, thread_options: ThreadOptions) -> AnyGame:
    """If the rival has asked for it too, the game begins. With `step_up` it is at the next level or mode."""
    async with db.once(action) as tx:
        last = await lookup.clicked_match(tx, action, match_id)
        rival = last.players[other(seat_of(last, action.person, refusals.NOT_YOUR_BUTTON))]
        if rival.erased:
            raise Refusal(refusals.OPPONENT_ERASED)
        origin = Practice() if last.origin.is_against_bot else Friendly()
        terms = _with_defaults(harder, origin) if step_up and (harder := one_step_up(last.terms)) else last.terms
        for theirs in await _between(tx, action, rival.id):
            is_the_same = (theirs.place.channel_id, theirs.terms) == (action.channel_id, terms)
            if theirs.challenger.id == rival.id and is_the_same and not theirs.has_lapsed(tx.now):
                return await lifecycle.save(
                    tx, await accepting.begin(tx, action, theirs, thread_options), answering=action
                )
        made = await lifecycle.new_challenge(tx, action, rival, terms, origin)
        if last.place.parent_id:
            made = replace(made, place=replace(last.place, channel_id=action.channel_id, locale=action.guild_locale))
        return await _make(tx, action, made, thread_options)


async def replace_practice(db: Database, action: Action, match_id: int, asked: Terms, stamp: str) -> Challenge:
    """Resign that game against the bot, and offer one on these terms."""
    async with db.once(action) as tx:
        await barriers.require_allowed(tx, action)
        earlier = await lookup.clicked_match(tx, action, match_id)
        if not earlier.is_open or not earlier.place.is_private or earlier.origin.day:
            raise TooLate(earlier)
        terms = _with_defaults(asked, Practice())
        new_practice_question(match_view(earlier), terms).require_confirmed(stamp, tx.now)
        await lifecycle.save(tx, earlier.resigned_by(seat_of(earlier, action.person), tx.now), repaint_in=0)
        bot = earlier.players[1]
        return await lifecycle.save(tx, await lifecycle.new_challenge(tx, action, bot, terms, Practice()))


async def accept(db: Database, action: Action, challenge_id: int, thread_options: ThreadOptions) -> Match:
    async with db.once(action) as tx:
        found = await _still_open(tx, action, challenge_id)
        if found.origin.is_against_bot:  # it has no Accept
            raise Refusal(OUTDATED)
        if found.opponent:
            seat_of(found, action.person, refusals.NOT_YOUR_CHALLENGE)
        elif await barriers.blocks_by_name(tx, found.challenger.id, action.person.id):
            raise Refusal(refusals.NOT_TAKING_CHALLENGES)
        return await lifecycle.save(tx, await accepting.begin(tx, action, found, thread_options))


async def decline(db: Database, action: Action, challenge_id: int, *, own_only: bool = False) -> Challenge:
    """From the challenger it is a withdrawal."""
    async with db.once(action) as tx:
        found = await _still_open(tx, action, challenge_id)
        if own_only and found.challenger.id != action.person.id:
            raise Refusal(refusals.NOT_THE_CHALLENGER)
        return await lifecycle.save(
            tx, found.closed_by(seat_of(found, action.person, refusals.NOT_YOUR_CHALLENGE), tx.now)
        )


async def close(db: Database, game: AnyGame, status: ChallengeStatus) -> None:
    """Close a challenge by no wish of its players, unless it has been closed or taken up meanwhile."""
    async with db.transaction(scope_of(game)) as tx:
        found = await matches.by_id(tx, game.id)
        if isinstance(found, Challenge) and found.is_open:
            pinged = found.opponent if isinstance(found.origin, Friendly) and found.origin.pings else None
            if pinged and status is ChallengeStatus.HIDDEN:
                await barriers.forget_ping(tx, found.challenger.id, pinged.id)
            await lifecycle.save(tx, found.closed(status, tx.now), repaint_in=0)


def _with_defaults(asked: Terms, origin: Origin) -> Terms:
    if asked.round_limit is not None and not 1 <= asked.round_limit <= MAX_ROUNDS:
        raise Refusal(BAD_OPTION)
    if asked.level and not asked.mode.has_levels:
        raise Refusal(refusals.LEVEL_NEEDS_TACTICS)
    if asked.level and not origin.is_against_bot:
        raise Refusal(refusals.LEVEL_NEEDS_BOT)
    level = (asked.level or Level.CAPTAIN) if origin.is_against_bot and asked.mode.has_levels else None
    return asked._replace(round_limit=asked.round_limit or asked.mode.usual_round_limit, level=level)


async def _make(tx: Transaction, action: Action, made: Challenge, thread_options: ThreadOptions) -> AnyGame:
    me = action.person.id
    await barriers.require_allowed(tx, action, None if made.origin.is_against_bot else made.opponent)
    if made.origin.is_against_bot:
        await _make_way_for_practice(tx, action, made.terms)
    elif sum(each.challenger.id == me for each in await _open_challenges(tx, me)) >= MOST_OPEN_CHALLENGES:
        raise Refusal(refusals.TOO_MANY_CHALLENGES, most=MOST_OPEN_CHALLENGES)
    elif made.opponent:
        if await barriers.refuses(tx, made.opponent.id, me):
            raise Refusal(refusals.NOT_TAKING_CHALLENGES)
        await _require_no_other(tx, action, made.opponent.id)
        made = replace(made, origin=Friendly(pings=await barriers.claim_ping(tx, me, made.opponent.id)))
    elif earlier := await pairing.own_on_these_terms(tx, made):
        raise AlreadyChallenged(refusals.ALREADY_LOOKING, earlier, await lookup.link_to(tx, earlier))
    await members.save(tx, action.guild_id, action.person)
    if not made.opponent:
        return await pairing.open_to_anyone(tx, action, made, thread_options)
    return await lifecycle.save(tx, await lifecycle.with_ranking(tx, made), answering=action)


async def _make_way_for_practice(tx: Transaction, action: Action, wanted: Terms) -> None:
    """A person has one game against the bot. If it has begun they are asked, and otherwise it gives way."""
    for game_id in await matches.unreadable_practice(tx, action.guild_id, action.person.id):
        await matches.remove(tx, game_id)  # no moderator can reach it in a DM, and it would bar every other
    earlier = await matches.practice_of(tx, action.guild_id, action.person.id)
    if isinstance(earlier, Match):
        raise new_practice_question(match_view(earlier), wanted).asked(tx.now)
    if earlier:
        await lifecycle.save(tx, earlier.closed(ChallengeStatus.SUPERSEDED, tx.now), repaint_in=0)


async def _require_no_other(tx: Transaction, action: Action, opponent_id: int) -> None:
    for earlier in await _between(tx, action, opponent_id):
        if not earlier.has_lapsed(tx.now):
            text = (
                refusals.ALREADY_CHALLENGED if earlier.challenger.id == action.person.id else refusals.CHALLENGED_FIRST
            )
            raise AlreadyChallenged(text, earlier, await lookup.link_to(tx, earlier))
        await lifecycle.save(tx, earlier.closed(ChallengeStatus.LAPSED, tx.now), repaint_in=0)


async def _open_challenges(db: Reader, user_id: int) -> list[Challenge]:
    return [game for game in await matches.open_for(db, user_id) if isinstance(game, Challenge)]


async def _between(db: Reader, action: Action, other_id: int) -> list[Challenge]:
    """The pair's open challenges, either way round: on this server, or outside servers in this chat."""
    return [
        each
        for each in await _open_challenges(db, action.person.id)
        if each.find_seat(other_id) is not None
        and each.place.guild_id == action.guild_id
        and (not action.outside_servers or each.place.channel_id == action.channel_id)
    ]


async def _still_open(tx: Transaction, action: Action, challenge_id: int) -> Challenge:
    game = await lookup.clicked(tx, action, challenge_id)
    if isinstance(game, Match):
        seat_of(game, action.person, refusals.CHALLENGE_TAKEN)
        raise TooLate(game)
    accepting.require_open(game, tx.now)
    return game
