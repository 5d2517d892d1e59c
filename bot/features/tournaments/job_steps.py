"""What a tournament's job changes in the database, one transaction at a time. `jobs.py` talks to Discord in between.

A pairing's game is an ordinary match: this only deals it. A parameter called `seen` is the tournament as the job last
read it. People may have changed it since, so each step loads it again.
"""

from collections.abc import Callable
from dataclasses import replace

from bot.features.tournaments import service, store
from bot.features.tournaments.arena import Arena
from bot.features.tournaments.knockout import Knockout
from bot.features.tournaments.model import MOST_ENTRANTS, TURN_SECONDS, Phase, Schedule, Tournament
from bot.features.tournaments.progress import LOOK_AGAIN_SECONDS, DueGame, Progress
from bot.games.model.challenge import Challenge
from bot.games.model.deadlines import IDLE_SECONDS, deadline
from bot.games.model.match import Match
from bot.games.model.origin import Fixture, Unranked
from bot.games.model.terms import GameClock, Terms
from bot.games.service import accepting, lifecycle
from bot.games.store import matches
from bot.storage import backups, timers
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer
from engine.bracket import pairing_secret
from engine.cards import SEATS, digest


async def bring_up_to_date(db: Database, timer: Timer, connected_since: float) -> Knockout | Arena | None:
    """Save what time and results have done to the timer's tournament, and return it with its games. None if it is gone.

    If that ends a weekly tournament, open the next.
    """
    async with db.transaction(timer.guild_id) as tx:
        stored = await store.by_id(tx, timer.subject_id)
        if not stored:
            return None
        progress = await store.load_progress(tx, stored)

        after_restore = progress.skipped_to_restore(await backups.restored_at(tx))
        if after_restore != stored:  # saved with no new version, so that its message stays as it is
            await store.save(tx, after_restore)
            await store.save_entrants(tx, after_restore)
            progress = replace(progress, tournament=after_restore)

        tournament = progress.brought_up_to(tx.now, connected_since)
        if tournament != after_restore:
            saved = await service.save(tx, tournament)
            progress = replace(progress, tournament=saved)

        if tournament.is_over and not stored.is_over:
            await _open_next_week(tx, progress)
        if isinstance(progress, Knockout) and progress.thread_starters_to_edit():
            await timers.bring_forward(tx, store.results_timer(tournament), tx.now)
        return progress


async def abandon(db: Database, seen: Tournament) -> None:
    """Call off a tournament whose games cannot be shown anywhere. A weekly one still comes back next week."""
    async with db.transaction(seen.place.scope) as tx:
        tournament = await service.load(tx, seen.id)
        if not tournament.is_over:
            await service.call_off(tx, tournament)
            await _open_next_week(tx, await store.load_progress(tx, tournament))


async def successor_schedule(db: Reader, ended: Tournament) -> Schedule | None:
    """Return the schedule of the weekly tournament that was opened when this one ended, if there is one."""
    successor = await store.by_id(db, _derived_id(ended.id, "next"))
    return successor.schedule if successor else None


async def start_scheduled(db: Database, seen: Tournament, salt: int) -> None:
    """Start a scheduled tournament, or let it lapse if too few are left in it.

    `salt` is the id of the message that announced the start.
    """
    async with db.transaction(seen.place.scope) as tx:
        tournament = await service.load(tx, seen.id)
        if tournament.phase is not Phase.OPEN:
            return
        if tournament.has_too_few:
            lapsed = await service.save(tx, tournament._replace(phase=Phase.LAPSED))
            await _open_next_week(tx, Knockout(lapsed))
            return
        if len(tournament.entrants) > tournament.capacity:
            # The bot has lost its threads since so many joined. It tries them again, or else the games take turns.
            tournament = tournament._replace(threads=True)
        # Whatever Discord refused days ago is worth another try, since it has just accepted a post.
        await service.save_and_retry(tx, tournament.started(salt, tx.now))


async def record(db: Database, seen: Tournament, change: Callable[[Tournament], Tournament]) -> Tournament:
    """Apply `change` to the stored tournament, without a repaint, and return the result.

    It records something that has been done on Discord, so that no restart does it again.
    """
    async with db.transaction(seen.place.scope) as tx:
        changed = change(await service.load(tx, seen.id))
        await store.save(tx, changed)
        return changed


async def deal(db: Database, seen: Tournament, due: DueGame, channel_id: int) -> bool:
    """Deal a game in this channel, and return whether the tournament is still on.

    Nothing is dealt if the game is no longer due, or if the channel is busy. If a player is absent it is a walkover.
    """
    async with db.transaction(seen.place.scope) as tx:
        tournament = await service.load(tx, seen.id)
        progress = await store.load_progress(tx, tournament)
        if not progress.is_still_due(due, tx.now):
            is_new_thread = channel_id not in (due.channel_id, tournament.place.channel_id)
            if is_new_thread:  # it was made for this game, and may never be used
                await lifecycle.archive_later(tx, tournament.place.thread(channel_id), last_used_at=0)
            return not tournament.is_over
        if not due.absent and await matches.is_busy(tx, channel_id):
            await _hurry_game_in(tx, channel_id)
            return True

        await service.save(tx, tournament)  # its message is to show the new game
        challenge = _challenge_for(tournament, due, channel_id, tx.now)
        if due.absent:
            match = Match.dealt(challenge, str(tournament.salt), tx.now)
            await matches.save(tx, _as_walkover(match, due, tx.now))
            return True
        challenge = await lifecycle.with_ranking(tx, challenge)
        match = Match.dealt(challenge, str(tournament.salt), tx.now)
        await accepting.close_challenges_to_anyone(tx, match)
        await lifecycle.save(tx, match, repaint_in=0)
        if isinstance(progress, Arena):
            await _repaint_last_boards(tx, progress, due)
        return True


async def archive_spent_threads(db: Database, progress: Progress) -> None:
    """Have the threads that the tournament has no more use for archived, like any game's."""
    last_games = progress.threads_to_archive()
    if not last_games:
        return
    async with db.transaction(progress.tournament.place.scope) as tx:
        tournament = await service.load(tx, progress.tournament.id)
        archived = tournament.archived | {game.channel_id for game in last_games}
        await store.save(tx, tournament._replace(archived=archived))
        for game in last_games:
            await lifecycle.archive_later(tx, tournament.place.thread(game.channel_id), game.ended_at or tx.now)


def _as_walkover(match: Match, due: DueGame, now: float) -> Match:
    """Return the match resigned by the player who is absent, or called off if both are."""
    if len(due.absent) == len(SEATS):
        return match.called_off(None, now)
    return match.resigned_by(due.absent[0], now)


async def _repaint_last_boards(tx: Transaction, before: Arena, dealt: DueGame) -> None:
    """Repaint the board of each player's last game in an arena, so that it links to the game just dealt."""
    match_ids = {before.last_games[player.id].match_id for player in dealt.players if player.id in before.last_games}
    for match_id in match_ids:
        if match := await matches.match_by_id(tx, match_id):
            await lifecycle.show_again(tx, match)


async def _open_next_week(tx: Transaction, progress: Progress) -> None:
    """Open the sign-up that follows a weekly tournament, with its regulars entered. Do nothing if none follows.

    Call it in the transaction that ends the tournament, so that exactly one follows it.
    """
    ended = progress.tournament
    schedule = ended.next_schedule(tx.now)
    if not schedule:
        return
    successor = Tournament(
        id=_derived_id(ended.id, "next"),
        place=ended.place,
        opener_id=ended.opener_id,
        secret=tx.new_secret(),
        opened_at=tx.now,
        entrants=tuple(progress.next_weeks_entrants()[:MOST_ENTRANTS]),
        threads=ended.threads,
        name=ended.name,
        mode=ended.mode,
        minutes=ended.minutes,
        schedule=schedule,
    )
    # The short wait puts its message below the announcement of this one's end.
    await service.save(tx, successor, repaint_in=LOOK_AGAIN_SECONDS)


async def _hurry_game_in(tx: Transaction, channel_id: int) -> None:
    """Shorten the clock of the game in play in a channel that a tournament is waiting for."""
    match = await matches.playing_in(tx, channel_id)
    if not match:
        return
    hurried = _hurried(match, tx.now)
    if hurried != match:
        await lifecycle.save(tx, hurried, repaint_in=0)


def _hurried(match: Match, now: float) -> Match:
    """Return the match with its turns, and any idle wait, cut to the length of a tournament's turn.

    Neither a day-long clock nor a game that nobody is playing may hold up a tournament that needs the channel.
    """
    if match.clock.turn_seconds > TURN_SECONDS:
        match = match.with_clock(turn_seconds=TURN_SECONDS).waiting_from(now)
    due_at = deadline(match)
    if match.on_turn_clock or match.clock.reminded or due_at is None or due_at <= now + TURN_SECONDS:
        return match
    # An idle game's wait has a fixed length, so it ends sooner by having begun earlier.
    return match.waiting_from(now + TURN_SECONDS - IDLE_SECONDS)


def _derived_id(*parts: object) -> int:
    """Return an id that is always the same for these parts, for something that no interaction gives one to.

    It has 56 bits, which puts it far below any id that Discord hands out today.
    """
    text = ":".join(str(part) for part in parts)
    return int(digest(text)[:14], 16)


def _challenge_for(tournament: Tournament, due: DueGame, channel_id: int, now: float) -> Challenge:
    """Return the challenge that a tournament's game is dealt from. Its secret follows from the tournament's."""
    assert tournament.salt
    unranked = Unranked.WALKOVER if due.absent else None
    return Challenge(
        id=_derived_id(tournament.id, due.number, due.attempt),
        place=replace(tournament.place, channel_id=channel_id),
        terms=Terms(tournament.mode, tournament.mode.usual_round_limit),
        origin=Fixture(tournament_id=tournament.id, pairing=due.number, attempt=due.attempt, unranked=unranked),
        challenger=due.players[0],
        opponent=due.players[1],
        secret=pairing_secret(tournament.secret, tournament.salt, due.number, due.attempt),
        clock=GameClock(TURN_SECONDS, now),
    )
