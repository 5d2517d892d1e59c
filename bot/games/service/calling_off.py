"""A moderator's `/end`: finding what it could call off in a channel, and calling that off."""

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
_ONLY_CHALLENGES = 0  # the id of the target that closes the channel's challenges and nothing else


class _Target(NamedTuple):
    """Something that `/end` would call off."""

    id: int
    cost: LazyText  # what would be lost, including the channel's challenges, which close too
    call_off: Callable[[Transaction], Awaitable[object]] | None
    report: LazyText  # what the channel is told afterwards, with the moderator's name


async def questions(db: Reader, action: Action) -> list[Question]:
    """Return a question to confirm each thing that `/end` may mean in this channel. Challenges alone need none."""
    challenges = await matches.challenges_in(db, action.channel_id)
    targets = await _find_targets(db, action, len(challenges))
    return [_question_about(target, challenges) for target in targets]


async def call_off(db: Database, action: Action, target_id: int, stamp: str) -> LazyText:
    """Call off what the moderator has confirmed, close the channel's challenges, and return a report for the channel.

    If things have changed since the moderator was asked, the stamp does not fit, and they are asked again.
    """
    async with db.once(action) as tx:
        challenges = await matches.challenges_in(tx, action.channel_id)
        targets = await _find_targets(tx, action, len(challenges))
        if not targets:
            raise Refusal(refusals.ALREADY_OVER)
        target = next((target for target in targets if target.id == target_id), targets[0])
        _question_about(target, challenges).require_confirmed(stamp, tx.now)
        await _close_all(tx, challenges)
        if target.call_off:
            await target.call_off(tx)
        return target.report


async def close_challenges(db: Database, action: Action) -> int:
    """Close the channel's open challenges, and return how many there were. Refuse if there are none."""
    async with db.once(action) as tx:
        challenges = await matches.challenges_in(tx, action.channel_id)
        if not challenges:
            raise Refusal(refusals.NOTHING_TO_END)
        await _close_all(tx, challenges)
        return len(challenges)


async def _find_targets(db: Reader, action: Action, challenge_count: int) -> list[_Target]:
    """Return what `/end` could call off here: something unreadable, or else the game, or else the tournaments."""

    def with_challenges(cost: LazyText) -> LazyText:
        return partial(texts.with_challenges, cost=cost, count=challenge_count)

    moderator = action.person
    if unreadable_ids := await lookup.unreadable_here(db, action):
        subject_id = unreadable_ids[0]
        cost = with_challenges(partial(texts.cost_of_removing, subject_id=subject_id))
        report = partial(texts.removed, moderator=moderator, subject_id=subject_id)
        return [_Target(subject_id, cost, partial(_remove_unreadable, subject_id), report)]

    match = await matches.playing_in(db, action.channel_id)
    tournaments = await hooks.tournaments_on_in(db, action.channel_id)
    # In a tournament's own channel, `/end` means the tournament, and not its game there.
    if match and not (match.origin.is_in_tournament and tournaments):
        cost = with_challenges(partial(texts.cost_of_game, players=match.players))
        report = partial(texts.game_called_off, moderator=moderator, players=match.players)
        return [_Target(match.id, cost, partial(_call_off_game, match), report)]

    targets = []
    report = partial(texts.tournament_called_off, moderator=moderator)
    for tournament in tournaments:
        cost = with_challenges(tournament.cost_of_calling_off)
        targets.append(_Target(tournament.id, cost, tournament.call_off, report))
    if targets and challenge_count:  # a weekly sign-up is always there, and must not be the price of closing challenges
        cost = partial(texts.only_challenges, count=challenge_count)
        report = partial(texts.challenges_closed, moderator=moderator, count=challenge_count)
        targets.append(_Target(_ONLY_CHALLENGES, cost, None, report))
    return targets


def _question_about(target: _Target, challenges: Sequence[Challenge]) -> Question:
    """Return the question that confirms `/end` for this target. It holds only while the same challenges are open."""
    challenge_ids = tuple(challenge.id for challenge in challenges)
    return Question(target.cost, "end", (target.id,), about=challenge_ids)


async def _call_off_game(match: Match, tx: Transaction) -> None:
    await lifecycle.save(tx, match.called_off(None, tx.now), repaint_in=0)


async def _remove_unreadable(subject_id: int, tx: Transaction) -> None:
    """Have whichever feature owns this unreadable game or tournament delete it."""
    for feature in tx.features_with(GameHooks):
        await feature.remove_unreadable(tx, subject_id)


async def _close_all(tx: Transaction, challenges: Sequence[Challenge]) -> None:
    """Close the challenges, and have their messages edited a few at a time."""
    for index, challenge in enumerate(challenges):
        batch = index // _EDITS_AT_ONCE
        closed = challenge.closed(ChallengeStatus.SUPERSEDED, tx.now)
        await lifecycle.save(tx, closed, repaint_in=batch * _BETWEEN_EDITS_SECONDS)
