"""A knockout: the bracket that follows from its seeds and its games."""

from functools import cached_property

from bot.features.tournaments.model import Phase
from bot.features.tournaments.progress import LOOK_AGAIN_SECONDS, Attempt, DueGame, Progress
from engine.bracket import NOBODY, Bracket, Pairing
from engine.cards import SEATS

FINAL = 2  # as a field


def field_of(pairing: int, entrants: int) -> int:
    """2 in the final, 4 in the semi-finals. Each pairing puts one player out, and they are numbered stage by stage."""
    return 1 << (entrants - pairing).bit_length()


class Knockout(Progress):
    @cached_property
    def latest(self) -> dict[int, Attempt]:
        """By pairing."""
        return {each.pairing: each for each in self.games}

    @cached_property
    def pairings(self) -> list[Pairing]:
        """None until it has started."""
        results = frozenset((number, each.winner) for number, each in self.latest.items() if each.is_decided)
        seeds = tuple(each.id for each in self.tournament.entrants)
        return Bracket(seeds, results).pairings() if self.tournament.salt else []

    def champions(self, now: float) -> list[int] | None:
        if (last_standing := self.pairings[-1].winner) is None:
            return None
        return [last_standing] if self._earned_title(last_standing) else []

    def is_still_in(self, user_id: int) -> bool:
        return self.next_pairing_of(user_id) is not None

    def next_pairing_of(self, user_id: int) -> Pairing | None:
        if self.tournament.phase is not Phase.RUNNING:
            return None
        theirs = next((each for each in self.pairings if each.winner is None and user_id in each.players), None)
        return theirs if theirs and not self.tournament.entrant(user_id).withdrawn else None

    def due_games(self, now: float) -> list[DueGame]:
        """The pairings that need a game: a first one, or another after one that had no winner."""
        if self.tournament.phase is not Phase.RUNNING:
            return []
        in_play = {number for number, each in self.latest.items() if each.playing}
        return [self._next_game(each) for each in self.pairings if each.ready and each.number not in in_play]

    def may_deal(self, pairing: DueGame, now: float) -> bool:
        return pairing in self.due_games(now)

    def next_look_at(self, now: float) -> float | None:
        return now + LOOK_AGAIN_SECONDS if self.due_games(now) else None

    def is_done_with_thread_of(self, game: Attempt) -> bool:
        return game.is_decided

    def lines_owed_a_result(self) -> list[tuple[Pairing, int]]:
        """Return each pairing that is over and whose line does not say so, with the id of that message."""
        starters = dict(self.tournament.starters)
        over = [each for each in self.pairings if each.winner is not None or self.tournament.is_over]
        return [(each, starters[each.number]) for each in over if each.number in starters]

    def _next_game(self, pairing: Pairing) -> DueGame:
        last = self.latest.get(pairing.number)
        entrants = [self.tournament.entrant(each) for each in pairing.players if each is not None]
        absent = tuple(seat for seat in SEATS if self.has_left(entrants[seat]))
        unseen_in = last.channel_id if last and last.unseen else None
        channel_id = last.channel_id if last else None
        if unseen_in or not all(each.can_use_threads for each in entrants):
            channel_id = self.tournament.place.channel_id
        players = entrants[0].person, entrants[1].person
        return DueGame(pairing.number, last.number + 1 if last else 1, players, channel_id, absent, unseen_in)

    def _earned_title(self, user_id: int) -> bool:
        """Return whether they are still in, and have a win in this tournament that is on the record."""
        if user_id == NOBODY or self.has_left(self.tournament.entrant(user_id)):
            return False
        theirs = (game for game in self.games if user_id in game.player_ids)
        return any(game.scores[game.player_ids.index(user_id)].wins for game in theirs)
