"""A moderator's `/end`: what it can mean in a channel, and carrying that out."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

from bot.core.people import Action
from bot.core.questions import Question
from bot.core.refusals import Refusal
from bot.core.wording import LazyText
from bot.games import hooks
from bot.games.boards import calling_off as texts
from bot.games.hooks import GameHooks
from bot.games.model import refusals
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.model.match import Match
from bot.games.service import lifecycle, lookup
from bot.games.store import matches
from bot.storage.database import Database, Reader, Transaction

# When many challenges close at once their edits are spread out, so as not to use up those that a game needs.
_EDITS_AT_ONCE = 3
_BETWEEN_EDITS_SECONDS = 5
_ONLY_CHALLENGES = 0  # as a target's id


class _Target(NamedTuple):
    """Something that `/end` would call off."""

    id: int
    cost: LazyText  # with that of the channel's challenges, which go too
    call_off: Callable[[Transaction], Awaitable[object]] | None
    report: LazyText  # for the channel, with the moderator's name


async def questions(db: Reader, action: Action) -> list[Question]:
    """Return one for each thing that `/end` may mean here. Challenges alone need none."""
    challenges = await matches.challenges_in(db, action.channel_id)
    return [_question(target, challenges) for target in await _targets(db, action, len(challenges))]


async def call_off(db: Database, action: Action, target_id: int, stamp: str) -> LazyText:
    """Call off what the moderator has confirmed, with the channel's challenges. Returns what to tell the channel."""
    async with db.once(action) as tx:
        challenges = await matches.challenges_in(tx, action.channel_id)
        if not (targets := await _targets(tx, action, len(challenges))):
            raise Refusal(refusals.ALREADY_OVER)
        target = next((each for each in targets if each.id == target_id), targets[0])
        _question(target, challenges).require_confirmed(stamp, tx.now)
        await _close(tx, challenges)
        if target.call_off:
            await target.call_off(tx)
        return target.report


async def close_challenges(db: Database, action: Action) -> int:
    """Close those of the channel, and return how many there were."""
    async with db.once(action) as tx:
        if not (challenges := await matches.challenges_in(tx, action.channel_id)):
            raise Refusal(refusals.NOTHING_TO_END)
        await _close(tx, challenges)
        return len(challenges)


async def _targets(db: Reader, action: Action, challenges: int) -> list[_Target]:
    """Return something that cannot be read, or else the channel's game, or else its tournaments."""

    def with_challenges(cost: LazyText) -> LazyText:
        return partial(texts.with_challenges, cost=cost, count=challenges)

    moderator = action.person
    if damaged := await lookup.unreadable_here(db, action):
        cost = with_challenges(partial(texts.cost_of_removing, subject_id=damaged[0]))
        report = partial(texts.removed, moderator=moderator, subject_id=damaged[0])
        return [_Target(damaged[0], cost, partial(_remove, damaged[0]), report)]
    match = await matches.playing_in(db, action.channel_id)
    tournaments = await hooks.tournaments_on_in(db, action.channel_id)
    if match and not (match.origin.is_in_tournament and tournaments):  # in its own channel, that is meant
        cost = with_challenges(partial(texts.cost_of_game, players=match.players))
        report = partial(texts.game_called_off, moderator=moderator, players=match.players)
        return [_Target(match.id, cost, partial(_call_off_game, match), report)]
    report = partial(texts.tournament_called_off, moderator=moderator)
    targets = [
        _Target(each.id, with_challenges(each.cost_of_calling_off), each.call_off, report) for each in tournaments
    ]
    if targets and challenges:  # a weekly sign-up is always there, and must not be the price of clearing them
        report = partial(texts.challenges_closed, moderator=moderator, count=challenges)
        targets.append(_Target(_ONLY_CHALLENGES, partial(texts.only_challenges, count=challenges), None, report))
    return targets


def _question(target: _Target, challenges: Sequence[Challenge]) -> Question:
    return Question(target.cost, "end", (target.id,), about=tuple(each.id for each in challenges))


async def _call_off_game(match: Match, tx: Transaction) -> None:
    await lifecycle.save(tx, match.called_off(None, tx.now), repaint_in=0)


async def _remove(subject_id: int, tx: Transaction) -> None:
    for feature in tx.features_with(GameHooks):
        await feature.remove_unreadable(tx, subject_id)


async def _close(tx: Transaction, challenges: Sequence[Challenge]) -> None:
    for number, challenge in enumerate(challenges):
        delay = number // _EDITS_AT_ONCE * _BETWEEN_EDITS_SECONDS
        await lifecycle.save(tx, challenge.closed(ChallengeStatus.SUPERSEDED, tx.now), repaint_in=delay)
