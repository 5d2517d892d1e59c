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
RUN_POINTS = 3
RUN_FROM = 3  # wins in a row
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
        score = game.scores[seat]
        if seat in game.forfeited:
            return self._replace(run=0, forfeits=self.forfeits + 1)
        if score.wins or other(seat) in game.forfeited:
            run = self.run + 1
            points = RUN_POINTS if run >= RUN_FROM else WIN_POINTS
            return self._replace(points=self.points + points, wins=self.wins + score.wins, run=run)
        if score.games:
            return self._replace(points=self.points + DRAW_POINTS * score.draws, run=0)
        return self

    @property
    def may_rejoin(self) -> bool:
        return self.forfeits < MOST_FORFEITS


class Standing(NamedTuple):
    place: int  # equals share one
    entrant: Entrant
    tally: Tally


@dataclass(frozen=True)
class Arena(Progress):
    busy_channels: frozenset[int] = frozenset()  # with any game in play
    time_is_up: bool = False

    @cached_property
    def tallies(self) -> defaultdict[int, Tally]:
        """Return each player's, by their id."""
        tallies = defaultdict[int, Tally](Tally)
        for game in self.games:
            for seat in SEATS:
                player_id = game.player_ids[seat]
                tallies[player_id] = tallies[player_id].after(self._as_scored(game, player_id), seat)
        return tallies

    @cached_property
    def table(self) -> list[Standing]:
        """Return all who have played or are there to play, best first."""
        listed = [
            each
            for each in self.tournament.entrants
            if not self.is_barred(each) and (each.id in self.last_games or not self.has_left(each))
        ]
        listed.sort(key=self._rank, reverse=True)
        places = shared_places([self._rank(each) for each in listed])
        return [Standing(place, each, self.tallies[each.id]) for place, each in zip(places, listed, strict=True)]

    @cached_property
    def last_games(self) -> dict[int, Attempt]:
        """By player."""
        return {user_id: game for game in self.games for user_id in game.player_ids}

    def standing_of(self, user_id: int) -> Standing | None:
        return next((each for each in self.table if each.entrant.id == user_id), None)

    def champions(self, now: float) -> list[int] | None:
        if self.tournament.takes_entrants(now) or self._has_game_in_play:
            return None
        return [each.entrant.id for each in self.table if each.place == 1 and each.tally.wins]

    def is_still_in(self, user_id: int) -> bool:
        tournament = self.tournament
        is_entered = tournament.phase is Phase.RUNNING and tournament.has_entrant(user_id)
        return is_entered and not self.has_left(tournament.entrant(user_id))

    def is_waiting(self, user_id: int) -> bool:
        return not self.time_is_up and super().is_waiting(user_id)

    @property
    def is_idle(self) -> bool:
        present = [each for each in self.tournament.entrants if not self.has_left(each)]
        return super().is_idle or (len(present) < 2 and not self._has_game_in_play)

    @property
    def thread_count(self) -> int:
        return len({each.channel_id for each in self.games} - {self.tournament.place.channel_id})

    def due_games(self, now: float) -> list[DueGame]:
        """Whoever has waited longest gets the first choice."""
        free = self._free(now)
        if not free or self._waited(free[0], now) < _GATHER_SECONDS:
            return []
        threads, waiting = self._free_threads(), list[DueGame]()
        first_number = self.games[-1].pairing + 1 if self.games else 1
        own_channel = self.tournament.place.channel_id
        in_use = {each.channel_id for each in self.games if each.playing}
        while free := [each for each in free if each.can_use_threads or own_channel not in in_use]:
            first, *free = free
            if second := self._opponent_for(first, free, now, is_game_on=bool(in_use or waiting)):
                free.remove(second)
                players, channel_id = (first.person, second.person), self._take_channel(first, second, threads)
                waiting.append(DueGame(first_number + len(waiting), 1, players, channel_id))
                if channel_id:
                    in_use.add(channel_id)
        return waiting

    def may_deal(self, pairing: DueGame, now: float) -> bool:
        are_free = {each.id for each in pairing.players} <= {each.id for each in self._free(now)}
        return are_free and all(each.pairing < pairing.number for each in self.games)

    def next_look_at(self, now: float) -> float | None:
        if len(free := self._free(now)) >= 2:
            until_rematch = _REMATCH_SECONDS - self._waited(free[0], now)
            return now + (until_rematch if 0 < until_rematch < LOOK_AGAIN_SECONDS else LOOK_AGAIN_SECONDS)
        watch_at = now + _WATCH_SECONDS if self._has_game_in_play else None
        ends_at = self.tournament.ends_at if self.tournament.takes_entrants(now) else None
        return min(filter(None, (watch_at, ends_at)), default=None)

    def is_done_with_thread_of(self, game: Attempt) -> bool:
        """They are used again, since Discord allows few new ones."""
        return False

    @property
    def _has_game_in_play(self) -> bool:
        return any(each.playing for each in self.games)

    def _as_scored(self, game: Attempt, player_id: int) -> Attempt:
        """Return the game as it counts for this player. In the first edition a forfeit only ended an absentee's run."""
        if self.tournament.edition == FIRST_EDITION and player_id not in game.stayed_away:
            return game._replace(forfeited=())
        return game

    def _rank(self, entrant: Entrant) -> tuple[bool, int]:
        """Return what the table is sorted by, the higher the better: having won a played game, and then points."""
        tally = self.tallies[entrant.id]
        return self.tournament.edition != FIRST_EDITION and tally.wins > 0, tally.points

    def _free(self, now: float) -> list[Entrant]:
        """The longest wait first."""
        if self.tournament.phase is not Phase.RUNNING or not self.tournament.takes_entrants(now):
            return []
        playing = {user_id for user_id, game in self.last_games.items() if game.playing}
        free = [each for each in self.tournament.entrants if each.id not in playing and not self.has_left(each)]
        return sorted(free, key=lambda each: -self._waited(each, now))

    def _waited(self, entrant: Entrant, now: float) -> float:
        last = self.last_games.get(entrant.id)
        since = max(entrant.joined_at, (last.ended_at if last else None) or 0)
        return abs(now - since)  # the system clock may have gone back

    def _opponent_for(self, entrant: Entrant, others: list[Entrant], now: float, *, is_game_on: bool) -> Entrant | None:
        """Return the nearest in points of those who cause no rematch, or None if it is better to wait."""

        def drawbacks(opponent: Entrant) -> tuple[bool, bool, int]:
            rest = [each for each in others if each is not opponent]
            has_last_pair = self.tournament.threads and len(rest) == 2  # without threads only the first is dealt
            return (
                self._just_met(entrant, opponent),
                has_last_pair and self._just_met(*rest),
                abs(self.tallies[entrant.id].points - self.tallies[opponent.id].points),
            )

        best = min(others, key=drawbacks, default=None)
        may_wait = is_game_on and self._waited(entrant, now) < _REMATCH_SECONDS
        return None if best and may_wait and self._just_met(entrant, best) else best

    def _just_met(self, one: Entrant, another: Entrant) -> bool:
        lasts = self.last_games.get(one.id), self.last_games.get(another.id)
        return any(game and {one.id, another.id} == set(game.player_ids) for game in lasts)

    def _free_threads(self) -> list[int]:
        if not self.tournament.threads:
            return []
        last_in = {each.channel_id: each for each in self.games}
        taken = self.busy_channels | {self.tournament.place.channel_id}
        return [channel_id for channel_id, game in last_in.items() if channel_id not in taken and not game.unseen]

    def _take_channel(self, first: Entrant, second: Entrant, threads: list[int]) -> int | None:
        """Out of `threads`, and if possible the one in which either player already is."""
        if not (first.can_use_threads and second.can_use_threads):
            return self.tournament.place.channel_id
        own = [self.last_games[each.id].channel_id for each in (first, second) if each.id in self.last_games]
        chosen = next((each for each in own + threads if each in threads), None)
        if chosen:
            threads.remove(chosen)
        return chosen
