"""Running a tournament. A pairing is an ordinary match; this only decides which to deal, and when it is over."""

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
    async with db.transaction(timer.guild_id) as tx:
        if not (before := await store.by_id(tx, timer.subject_id)):
            return None
        progress = await store.load_progress(tx, before)
        skipped = progress.without_what_was_due(await backups.restored_at(tx))
        if skipped != before:  # its message stays as it is
            await store.save(tx, skipped)
            await store.save_entrants(tx, skipped)
            progress = replace(progress, tournament=skipped)
        tournament = progress.brought_up_to(tx.now, connected_since)
        if tournament != skipped:
            progress = replace(progress, tournament=await service.save(tx, tournament))
        if tournament.is_over and not before.is_over:
            await _open_next(tx, progress)
        if isinstance(progress, Knockout) and progress.lines_owed_a_result():
            await timers.bring_forward(tx, store.results_timer(tournament), tx.now)
        return progress


async def abandon(db: Database, seen: Tournament) -> None:
    """Its games cannot be shown anywhere. That is no reason to end the weeks to come."""
    async with db.transaction(seen.place.scope) as tx:
        tournament = await service.load(tx, seen.id)
        if not tournament.is_over:
            await service.call_off(tx, tournament)
            await _open_next(tx, await store.load_progress(tx, tournament))


async def following(db: Reader, tournament: Tournament) -> Schedule | None:
    """Of the weekly one that was opened as this ended."""
    found = await store.by_id(db, _made_up_id(tournament.id, "next"))
    return found.schedule if found else None


async def start_on_time(db: Database, seen: Tournament, salt: int) -> None:
    """`salt` is the id of the message that said so."""
    async with db.transaction(seen.place.scope) as tx:
        tournament = await service.load(tx, seen.id)
        if tournament.phase is not Phase.OPEN:
            return
        if tournament.has_too_few:
            await _open_next(tx, Knockout(await service.save(tx, tournament._replace(phase=Phase.LAPSED))))
            return
        # If the bot has lost its threads since the field grew, it finds out again, and the games take turns.
        tournament = tournament._replace(threads=tournament.threads or len(tournament.entrants) > tournament.capacity)
        # Whatever Discord refused days ago, it has just taken a post.
        await service.wake(tx, tournament.started(salt, tx.now))


async def note(db: Database, seen: Tournament, change: Callable[[Tournament], Tournament]) -> Tournament:
    """Of something done on Discord, so that no restart does it again."""
    async with db.transaction(seen.place.scope) as tx:
        await store.save(tx, changed := change(await service.load(tx, seen.id)))
        return changed


async def deal(db: Database, seen: Tournament, pairing: DueGame, channel_id: int) -> bool:
    """Unless the channel is busy, or the pairing no longer waits. False if the tournament is off."""
    async with db.transaction(seen.place.scope) as tx:
        tournament = await service.load(tx, seen.id)
        progress = await store.load_progress(tx, tournament)
        if not progress.may_deal(pairing, tx.now):
            if channel_id not in (pairing.channel_id, tournament.place.channel_id):  # nobody may use its new thread
                await lifecycle.archive_later(tx, tournament.place.thread(channel_id), last_used_at=0)
            return not tournament.is_over
        if not pairing.absent and await matches.is_busy(tx, channel_id):
            in_the_way = await matches.playing_in(tx, channel_id)
            if in_the_way and (hurried := _hurried(in_the_way, tx.now)) != in_the_way:
                await lifecycle.save(tx, hurried, repaint_in=0)
            return True
        await service.save(tx, tournament)
        challenge = _challenge_for(tournament, pairing, channel_id, tx.now)
        if not pairing.absent:
            match = Match.dealt(await lifecycle.with_ranking(tx, challenge), str(tournament.salt), tx.now)
            await accepting.close_challenges_to_anyone(tx, match)
            await lifecycle.save(tx, match, repaint_in=0)
            if isinstance(progress, Arena):
                await _link_last_boards(tx, progress, pairing)
            return True
        match = Match.dealt(challenge, str(tournament.salt), tx.now)
        both_left = len(pairing.absent) == len(SEATS)
        await matches.save(
            tx, match.called_off(None, tx.now) if both_left else match.resigned_by(pairing.absent[0], tx.now)
        )
        return True


async def hand_over_threads(db: Database, progress: Progress) -> None:
    """Those that it has no more use for are archived like any game's."""
    if spent := progress.spent_threads():
        async with db.transaction(progress.tournament.place.scope) as tx:
            tournament = await service.load(tx, progress.tournament.id)
            await store.save(
                tx, tournament._replace(archived=tournament.archived | {each.channel_id for each in spent})
            )
            for game in spent:
                await lifecycle.archive_later(tx, tournament.place.thread(game.channel_id), game.ended_at or tx.now)


async def _link_last_boards(tx: Transaction, before: Arena, pairing: DueGame) -> None:
    """To the game that has just been dealt."""
    last_ids = {before.last_games[each.id].match_id for each in pairing.players if each.id in before.last_games}
    for match_id in last_ids:
        if match := await matches.match_by_id(tx, match_id):
            await lifecycle.show_again(tx, match)


async def _open_next(tx: Transaction, progress: Progress) -> None:
    """In the transaction that ends a weekly one, so that there is exactly one to follow it."""
    ended = progress.tournament
    if schedule := ended.next_schedule(tx.now):
        next_weeks = Tournament(
            id=_made_up_id(ended.id, "next"),
            place=ended.place,
            opener_id=ended.opener_id,
            secret=tx.new_secret(),
            opened_at=tx.now,
            entrants=tuple(progress.regulars()[:MOST_ENTRANTS]),
            threads=ended.threads,
            name=ended.name,
            mode=ended.mode,
            minutes=ended.minutes,
            schedule=schedule,
        )
        await service.save(tx, next_weeks, repaint_in=LOOK_AGAIN_SECONDS)  # below this one's last word


def _hurried(match: Match, now: float) -> Match:
    """Neither a day-long clock nor a game that nobody is playing may hold up the evening."""
    if match.clock.turn_seconds > TURN_SECONDS:
        match = match.with_clock(turn_seconds=TURN_SECONDS).waiting_from(now)
    due = deadline(match)
    if match.on_turn_clock or match.clock.reminded or due is None or due <= now + TURN_SECONDS:
        return match
    # An idle game's wait has a fixed length, so it ends sooner by having begun earlier.
    return match.waiting_from(now + TURN_SECONDS - IDLE_SECONDS)


def _made_up_id(*parts: object) -> int:
    """Far below any id that Discord hands out today."""
    return int(digest(":".join(map(str, parts)))[:14], 16)


def _challenge_for(tournament: Tournament, pairing: DueGame, channel_id: int, now: float) -> Challenge:
    assert tournament.salt
    unranked = Unranked.WALKOVER if pairing.absent else None
    return Challenge(
        id=_made_up_id(tournament.id, pairing.number, pairing.attempt),
        place=replace(tournament.place, channel_id=channel_id),
        terms=Terms(tournament.mode, tournament.mode.usual_round_limit),
        origin=Fixture(tournament_id=tournament.id, pairing=pairing.number, attempt=pairing.attempt, unranked=unranked),
        challenger=pairing.players[0],
        opponent=pairing.players[1],
        secret=pairing_secret(tournament.secret, tournament.salt, pairing.number, pairing.attempt),
        clock=GameClock(TURN_SECONDS, now),
    )
