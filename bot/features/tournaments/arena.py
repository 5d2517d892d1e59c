"""An arena: its table, and who plays whom next."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bot.core.paging import shared_places
from bot.features.tournaments.model import FIRST_EDITION, Entrant, Phase
from bot.features.tournaments.progress import LOOK_AGAIN_SECONDS, Attempt, DueGame, Progress
from engine.cards import SEATS, Seat, other

DRAW_POINTS = 1
WIN_POINTS = 2
RUN_POINTS = 3  # for a win, from the RUN_FROM-th in a row
RUN_FROM = 3
MOST_FORFEITS = 2  # after which a player cannot come back
_GATHER_SECONDS = 4  # to read the result, and for others to come free so that there is a choice
_REMATCH_SECONDS = 45  # before the last opponent will do, if a game in play may still bring another
_WATCH_SECONDS = 15  # between looks for a game that Discord refuses to show


class Tally(NamedTuple):
    """What one player's games in an arena add up to."""

    points: int = 0
    wins: int = 0  # of played games
    run: int = 0  # wins in a row, by forfeit too
    forfeits: int = 0

    def after(self, game: Attempt, seat: Seat) -> "Tally":
        """Return the tally with one more game added, in which the player had this seat.

        An opponent's forfeit scores like a win. A game that is in play, or that did not count, changes nothing.
        """
        score = game.scores[seat]
        if seat in game.forfeited:
            return self._replace(run=0, forfeits=self.forfeits + 1)
        if score.wins or other(seat) in game.forfeited:
            run = self.run + 1
            points = RUN_POINTS if run >= RUN_FROM else WIN_POINTS
            return self._replace(points=self.points + points, wins=self.wins + score.wins, run=run)
        if score.games:  # a draw or a loss
            return self._replace(points=self.points + DRAW_POINTS * score.draws, run=0)
        return self

    @property
    def may_rejoin(self) -> bool:
        return self.forfeits < MOST_FORFEITS


class Standing(NamedTuple):
    """One row of an arena's table."""

    place: int  # equals share one
    entrant: Entrant
    tally: Tally


@dataclass(frozen=True)
class Arena(Progress):
    """An arena's progress: whoever is free is paired until time is up, and the table decides the title."""

    busy_channels: frozenset[int] = frozenset()  # those of the server with any game in play
    time_is_up: bool = False

    @cached_property
    def tallies(self) -> defaultdict[int, Tally]:
        """Return each player's tally, by their id. Somebody who has not played has an empty one."""
        tallies = defaultdict[int, Tally](Tally)
        for game in self.games:
            for seat in SEATS:
                player_id = game.player_ids[seat]
                tallies[player_id] = tallies[player_id].after(self._as_scored(game, player_id), seat)
        return tallies

    @cached_property
    def table(self) -> list[Standing]:
        """Return the standings of all who have played or are there to play, best first, unless erased or banned."""
        listed = []
        for entrant in self.tournament.entrants:
            has_played = entrant.id in self.last_games
            if not self.is_barred(entrant) and (has_played or not entrant.withdrawn):
                listed.append(entrant)
        listed.sort(key=self._rank, reverse=True)
        places = shared_places([self._rank(entrant) for entrant in listed])
        return [
            Standing(place, entrant, self.tallies[entrant.id]) for place, entrant in zip(places, listed, strict=True)
        ]

    @cached_property
    def last_games(self) -> dict[int, Attempt]:
        """Return each player's latest game, which may still be in play, by their id."""
        return {user_id: game for game in self.games for user_id in game.player_ids}

    def standing_of(self, user_id: int) -> Standing | None:
        """Return this person's row of the table, if they have one."""
        return next((standing for standing in self.table if standing.entrant.id == user_id), None)

    def champions(self, now: float) -> list[int] | None:
        """Return all in first place who have won a played game. None until time is up and the last game has ended."""
        if self.tournament.takes_entrants(now) or self._has_game_in_play:
            return None
        return [standing.entrant.id for standing in self.table if standing.place == 1 and standing.tally.wins]

    def is_still_in(self, user_id: int) -> bool:
        """Return whether the arena is running, and this person has joined it and not left."""
        tournament = self.tournament
        if tournament.phase is not Phase.RUNNING or not tournament.has_entrant(user_id):
            return False
        return not self.has_left(tournament.entrant(user_id))

    def is_waiting(self, user_id: int) -> bool:
        """Return whether this person is between games, with time left to be dealt another."""
        return not self.time_is_up and super().is_waiting(user_id)

    @property
    def is_idle(self) -> bool:
        """Return whether the arena is still signing up, or has no game in play and too few present to deal one."""
        present = [entrant for entrant in self.tournament.entrants if not self.has_left(entrant)]
        return super().is_idle or (len(present) < 2 and not self._has_game_in_play)

    @property
    def thread_count(self) -> int:
        """Return how many threads the arena's games have used."""
        channel_ids = {game.channel_id for game in self.games}
        return len(channel_ids - {self.tournament.place.channel_id})

    def due_games(self, now: float) -> list[DueGame]:
        """Pair the entrants who are free, and return their games. Whoever has waited longest gets the first choice."""
        queue = self._free_entrants(now)
        if not queue or self._seconds_waited(queue[0], now) < _GATHER_SECONDS:
            return []

        free_threads = self._free_threads()
        channels_in_use = {game.channel_id for game in self.games if game.playing}
        first_number = self.games[-1].pairing + 1 if self.games else 1
        due_games: list[DueGame] = []
        while True:
            if self.tournament.place.channel_id in channels_in_use:  # the only place for those who lack threads
                queue = [entrant for entrant in queue if entrant.can_use_threads]
            if not queue:
                return due_games
            first = queue.pop(0)
            second = self._opponent_for(first, queue, now, is_game_on=bool(channels_in_use or due_games))
            if not second:
                continue
            queue.remove(second)
            channel_id = self._take_channel(first, second, free_threads)
            if channel_id:
                channels_in_use.add(channel_id)
            number = first_number + len(due_games)
            due_games.append(DueGame(number, attempt=1, players=(first.person, second.person), channel_id=channel_id))

    def is_still_due(self, due: DueGame, now: float) -> bool:
        """Return whether both players are still free, and no game has been dealt with this number or a later one."""
        free_ids = {entrant.id for entrant in self._free_entrants(now)}
        are_both_free = all(player.id in free_ids for player in due.players)
        return are_both_free and all(game.pairing < due.number for game in self.games)

    def next_look_at(self, now: float) -> float | None:
        """Return when the arena's job should run again: soon if two are free, or else to check its games or end it."""
        free = self._free_entrants(now)
        if len(free) >= 2:
            until_rematch = _REMATCH_SECONDS - self._seconds_waited(free[0], now)
            if 0 < until_rematch < LOOK_AGAIN_SECONDS:
                return now + until_rematch
            return now + LOOK_AGAIN_SECONDS

        times = []
        if self._has_game_in_play:
            times.append(now + _WATCH_SECONDS)
        if self.tournament.ends_at and self.tournament.takes_entrants(now):
            times.append(self.tournament.ends_at)
        return min(times, default=None)

    def is_done_with_thread_of(self, game: Attempt) -> bool:
        """Return False: an arena uses its threads again, since Discord allows few new ones."""
        return False

    @property
    def _has_game_in_play(self) -> bool:
        return any(game.playing for game in self.games)

    def _as_scored(self, game: Attempt, player_id: int) -> Attempt:
        """Return the game as it counts for this player, by the edition of the rules that the arena has.

        In the first edition a forfeit gave no points, and counted only against a player who made no first move.
        """
        if self.tournament.edition == FIRST_EDITION and player_id not in game.no_show_ids:
            return game._replace(forfeited=())
        return game

    def _rank(self, entrant: Entrant) -> tuple[bool, int]:
        """Return what the table is sorted by, the higher the better: having won a played game, and then points."""
        tally = self.tallies[entrant.id]
        if self.tournament.edition == FIRST_EDITION:  # which went by points alone
            return False, tally.points
        return tally.wins > 0, tally.points

    def _free_entrants(self, now: float) -> list[Entrant]:
        """Return the entrants who could be dealt a game now, the longest wait first."""
        if self.tournament.phase is not Phase.RUNNING or not self.tournament.takes_entrants(now):
            return []
        playing_ids = {user_id for user_id, game in self.last_games.items() if game.playing}
        present = [entrant for entrant in self.tournament.entrants if not self.has_left(entrant)]
        free = [entrant for entrant in present if entrant.id not in playing_ids]
        return sorted(free, key=lambda entrant: -self._seconds_waited(entrant, now))

    def _seconds_waited(self, entrant: Entrant, now: float) -> float:
        """Return how long it is since the entrant joined or their last game ended, whichever is later."""
        since = entrant.joined_at
        last_game = self.last_games.get(entrant.id)
        if last_game and last_game.ended_at:
            since = max(since, last_game.ended_at)
        return abs(now - since)  # the system clock may have gone back

    def _opponent_for(self, entrant: Entrant, others: list[Entrant], now: float, *, is_game_on: bool) -> Entrant | None:
        """Return the nearest in points of the `others` who cause no rematch, or None if it is better to wait.

        If only a rematch is possible, the entrant waits a while for a game that is on to free somebody else.
        """

        def drawbacks(opponent: Entrant) -> tuple[bool, bool, int]:
            """Return what speaks against an opponent, worst first, so that the lowest is the best."""
            is_rematch = self._just_met(entrant, opponent)
            rest = [candidate for candidate in others if candidate is not opponent]
            # Without threads only the first pair is dealt, so who is left over does not matter.
            leaves_rematch = self.tournament.threads and len(rest) == 2 and self._just_met(*rest)
            points_apart = abs(self.tallies[entrant.id].points - self.tallies[opponent.id].points)
            return is_rematch, leaves_rematch, points_apart

        if not others:
            return None
        best = min(others, key=drawbacks)
        may_wait = is_game_on and self._seconds_waited(entrant, now) < _REMATCH_SECONDS
        if may_wait and self._just_met(entrant, best):
            return None
        return best

    def _just_met(self, one: Entrant, another: Entrant) -> bool:
        """Return whether the last game of either entrant was against the other."""
        for entrant in (one, another):
            last_game = self.last_games.get(entrant.id)
            if last_game and set(last_game.player_ids) == {one.id, another.id}:
                return True
        return False

    def _free_threads(self) -> list[int]:
        """Return the ids of the arena's threads that have no game in play, and whose last game the bot could show."""
        if not self.tournament.threads:
            return []
        last_game_by_channel = {game.channel_id: game for game in self.games}
        taken = self.busy_channels | {self.tournament.place.channel_id}
        return [
            channel_id
            for channel_id, game in last_game_by_channel.items()
            if channel_id not in taken and not game.unseen
        ]

    def _take_channel(self, first: Entrant, second: Entrant, free_threads: list[int]) -> int | None:
        """Return where two entrants are to play, or None if they need a new thread.

        A thread is removed from `free_threads`, and if possible is the one in which either player already is.
        """
        if not (first.can_use_threads and second.can_use_threads):
            return self.tournament.place.channel_id
        for entrant in (first, second):
            last_game = self.last_games.get(entrant.id)
            if last_game and last_game.channel_id in free_threads:
                free_threads.remove(last_game.channel_id)
                return last_game.channel_id
        return free_threads.pop(0) if free_threads else None
