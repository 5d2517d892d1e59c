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
    """The refusal of a challenge that would repeat an earlier one, which is still open."""

    def __init__(self, text: str, earlier: Challenge, link: str) -> None:
        super().__init__(text, link=link)
        self.earlier = earlier

    def render(self, words: Wording) -> Post:
        """Add a button that closes the earlier challenge, since its own message may have been deleted."""
        close = Button(words.say("Close that challenge"), "close_offer", (self.earlier.id,))
        return super().render(words)._replace(buttons=(close,))


async def challenge(
    db: Database, action: Action, opponent: Person | None, asked: Terms, origin: Origin, thread_options: ThreadOptions
) -> AnyGame:
    """Make and save a challenge to a person, to the bot, or with no opponent to anyone.

    Returns the challenge, or a match if a challenge to anyone finds its opponent at once.
    """
    more_scopes = []
    if opponent and not origin.is_against_bot:
        more_scopes.append(opponent.id)  # their name is saved too
    async with db.once(action, *more_scopes) as tx:
        if opponent and opponent.id == action.person.id:
            raise Refusal(refusals.SELF_CHALLENGE)
        new = await lifecycle.new_challenge(tx, action, opponent, _complete_terms(asked, origin), origin)
        if new.terms.is_slow:
            _require_threads(action, new, thread_options)
        if opponent:
            await members.save(tx, action.guild_id, opponent)
        return await _check_and_save(tx, action, new, thread_options)


async def rematch(db: Database, action: Action, match_id: int, step_up: bool, thread_options: ThreadOptions) -> AnyGame:
    """Challenge the other player of a match again, or begin the game if they have already asked for the same one.

    With `step_up` it is at the bot's next level, or in the next mode.
    """
    async with db.once(action) as tx:
        last_match = await lookup.clicked_match(tx, action, match_id)
        seat = seat_of(last_match, action.person, refusals.NOT_YOUR_BUTTON)
        rival = last_match.players[other(seat)]
        if rival.erased:
            raise Refusal(refusals.OPPONENT_ERASED)
        origin = Practice() if last_match.origin.is_against_bot else Friendly()
        terms = last_match.terms
        if step_up:
            harder_terms = one_step_up(terms)
            if harder_terms:
                terms = _complete_terms(harder_terms, origin)

        for waiting in await _challenges_between(tx, action, rival.id):
            is_same_game = waiting.place.channel_id == action.channel_id and waiting.terms == terms
            if waiting.challenger.id == rival.id and is_same_game and not waiting.has_lapsed(tx.now):
                match = await accepting.begin(tx, action, waiting, thread_options)
                return await lifecycle.save(tx, match, answering=action)

        new = await lifecycle.new_challenge(tx, action, rival, terms, origin)
        if last_match.place.parent_id:  # only the last match knows that the bot made this thread
            thread = replace(last_match.place, channel_id=action.channel_id, locale=action.guild_locale)
            new = replace(new, place=thread)
        return await _check_and_save(tx, action, new, thread_options)


async def replace_practice(db: Database, action: Action, match_id: int, asked: Terms, stamp: str) -> Challenge:
    """Resign a game against the bot once its player has confirmed that, and return a new challenge on these terms."""
    async with db.once(action) as tx:
        await barriers.require_allowed(tx, action)
        earlier = await lookup.clicked_match(tx, action, match_id)
        if not earlier.is_open or not earlier.place.is_private or earlier.origin.day:
            raise TooLate(earlier)
        terms = _complete_terms(asked, Practice())
        new_practice_question(match_view(earlier), terms).require_confirmed(stamp, tx.now)
        resigned = earlier.resigned_by(seat_of(earlier, action.person), tx.now)
        await lifecycle.save(tx, resigned, repaint_in=0)
        bot_player = earlier.players[1]
        new = await lifecycle.new_challenge(tx, action, bot_player, terms, Practice())
        return await lifecycle.save(tx, new)


async def accept(db: Database, action: Action, challenge_id: int, thread_options: ThreadOptions) -> Match:
    """Accept a challenge for whoever pressed its button, and return the saved match."""
    async with db.once(action) as tx:
        clicked = await _clicked_open_challenge(tx, action, challenge_id)
        if clicked.origin.is_against_bot:  # practice has no Accept button
            raise Refusal(OUTDATED)
        if clicked.opponent:
            seat_of(clicked, action.person, refusals.NOT_YOUR_CHALLENGE)  # refuses anybody but its two players
        elif await barriers.blocks_by_name(tx, clicked.challenger.id, action.person.id):
            raise Refusal(refusals.NOT_TAKING_CHALLENGES)
        match = await accepting.begin(tx, action, clicked, thread_options)
        return await lifecycle.save(tx, match)


async def decline(db: Database, action: Action, challenge_id: int, *, own_only: bool = False) -> Challenge:
    """Close a challenge, as declined if its opponent asks and as withdrawn if its challenger does, and return it.

    With `own_only`, only the challenger may.
    """
    async with db.once(action) as tx:
        clicked = await _clicked_open_challenge(tx, action, challenge_id)
        if own_only and clicked.challenger.id != action.person.id:
            raise Refusal(refusals.NOT_THE_CHALLENGER)
        seat = seat_of(clicked, action.person, refusals.NOT_YOUR_CHALLENGE)
        return await lifecycle.save(tx, clicked.closed_by(seat, tx.now))


async def close(db: Database, game: AnyGame, status: ChallengeStatus) -> None:
    """Close a challenge without its players asking, unless it has been closed or accepted meanwhile."""
    async with db.transaction(scope_of(game)) as tx:
        stored = await matches.by_id(tx, game.id)
        if not isinstance(stored, Challenge) or not stored.is_open:
            return
        claimed_a_ping = isinstance(stored.origin, Friendly) and stored.origin.pings
        if status is ChallengeStatus.HIDDEN and claimed_a_ping and stored.opponent:
            # The opponent never saw the ping, so it does not count against the challenger's limit.
            await barriers.forget_ping(tx, stored.challenger.id, stored.opponent.id)
        await lifecycle.save(tx, stored.closed(status, tx.now), repaint_in=0)


def _complete_terms(asked: Terms, origin: Origin) -> Terms:
    """Check the terms that a challenger asked for, and fill in the usual round limit and the bot's usual level."""
    if asked.round_limit is not None and not 1 <= asked.round_limit <= MAX_ROUNDS:
        raise Refusal(BAD_OPTION)
    if asked.level and not asked.mode.has_levels:
        raise Refusal(refusals.LEVEL_NEEDS_TACTICS)
    if asked.level and not origin.is_against_bot:
        raise Refusal(refusals.LEVEL_NEEDS_BOT)
    level = None
    if origin.is_against_bot and asked.mode.has_levels:
        level = asked.level or Level.CAPTAIN
    return asked._replace(round_limit=asked.round_limit or asked.mode.usual_round_limit, level=level)


def _require_threads(action: Action, new: Challenge, thread_options: ThreadOptions) -> None:
    """Refuse a slow challenge unless the bot's permissions, the settings and the challenger's all allow a thread."""
    if not thread_options.can_make_thread:
        raise Refusal(refusals.SLOW_NEEDS_THREAD)
    if new.place.settings.threads == Threads.NEVER:
        raise Refusal(refusals.SLOW_THREADS_OFF)
    if not action.can_use_threads:
        raise Refusal(refusals.PLAYER_LACKS_THREADS)


async def _check_and_save(tx: Transaction, action: Action, new: Challenge, thread_options: ThreadOptions) -> AnyGame:
    """Check a new challenge against bans, blocks and its challenger's other challenges, and then save it.

    Returns the challenge, or a match if a challenge to anyone finds its opponent at once.
    """
    challenger_id = action.person.id
    if new.origin.is_against_bot:
        await barriers.require_allowed(tx, action)
        await _clear_earlier_practice(tx, action, new.terms)
    else:
        await barriers.require_allowed(tx, action, new.opponent)
        await _require_under_the_limit(tx, challenger_id)
        if new.opponent:
            if await barriers.refuses(tx, new.opponent.id, challenger_id):
                raise Refusal(refusals.NOT_TAKING_CHALLENGES)
            await _require_no_challenge_between(tx, action, new.opponent.id)
            may_ping = await barriers.claim_ping(tx, challenger_id, new.opponent.id)
            new = replace(new, origin=Friendly(pings=may_ping))
        elif earlier := await pairing.own_on_these_terms(tx, new):
            raise AlreadyChallenged(refusals.ALREADY_LOOKING, earlier, await lookup.link_to(tx, earlier))

    await members.save(tx, action.guild_id, action.person)
    if not new.opponent:
        return await pairing.open_to_anyone(tx, action, new, thread_options)
    new = await lifecycle.with_ranking(tx, new)
    return await lifecycle.save(tx, new, answering=action)


async def _clear_earlier_practice(tx: Transaction, action: Action, wanted: Terms) -> None:
    """Close the person's earlier challenge to the bot, since they may have only one such game on a server.

    If that game has begun, raise the question of whether to resign it.
    """
    for game_id in await matches.unreadable_practice(tx, action.guild_id, action.person.id):
        await matches.remove(tx, game_id)  # no moderator can reach it in a DM, and it would bar every other
    earlier = await matches.practice_of(tx, action.guild_id, action.person.id)
    if isinstance(earlier, Match):
        raise new_practice_question(match_view(earlier), wanted).asked(tx.now)
    if earlier:
        await lifecycle.save(tx, earlier.closed(ChallengeStatus.SUPERSEDED, tx.now), repaint_in=0)


async def _require_under_the_limit(db: Reader, challenger_id: int) -> None:
    """Raise a refusal if this person has made as many open challenges as one person may."""
    challenges = await _open_challenges(db, challenger_id)
    made_by_them = [challenge for challenge in challenges if challenge.challenger.id == challenger_id]
    if len(made_by_them) >= MOST_OPEN_CHALLENGES:
        raise Refusal(refusals.TOO_MANY_CHALLENGES, most=MOST_OPEN_CHALLENGES)


async def _require_no_challenge_between(tx: Transaction, action: Action, opponent_id: int) -> None:
    """Raise AlreadyChallenged if either of the two is waiting for the other's answer. Close any lapsed challenge."""
    for earlier in await _challenges_between(tx, action, opponent_id):
        if earlier.has_lapsed(tx.now):
            await lifecycle.save(tx, earlier.closed(ChallengeStatus.LAPSED, tx.now), repaint_in=0)
            continue
        is_own = earlier.challenger.id == action.person.id
        text = refusals.ALREADY_CHALLENGED if is_own else refusals.CHALLENGED_FIRST
        raise AlreadyChallenged(text, earlier, await lookup.link_to(tx, earlier))


async def _open_challenges(db: Reader, user_id: int) -> list[Challenge]:
    """Return the open challenges from this person and to them, on every server."""
    return [game for game in await matches.open_for(db, user_id) if isinstance(game, Challenge)]


async def _challenges_between(db: Reader, action: Action, other_id: int) -> list[Challenge]:
    """Return the open challenges between the caller and another person, whichever of them made each.

    Only this server's count, or outside servers only this chat's.
    """
    between = []
    for challenge in await _open_challenges(db, action.person.id):
        if challenge.find_seat(other_id) is None or challenge.place.guild_id != action.guild_id:
            continue
        if action.outside_servers and challenge.place.channel_id != action.channel_id:
            continue
        between.append(challenge)
    return between


async def _clicked_open_challenge(tx: Transaction, action: Action, challenge_id: int) -> Challenge:
    """Return the challenge that a button names, or refuse if it is closed.

    If it has become a match, its players get TooLate, which shows them the game.
    """
    game = await lookup.clicked_game(tx, action, challenge_id)
    if isinstance(game, Match):
        seat_of(game, action.person, refusals.CHALLENGE_TAKEN)  # refuses anybody but its two players
        raise TooLate(game)
    accepting.require_open(game, tx.now)
    return game
