"""A knockout: the bracket that follows from its seeds and its games."""

from functools import cached_property

from bot.features.tournaments.model import Phase
from bot.features.tournaments.progress import LOOK_AGAIN_SECONDS, Attempt, DueGame, Progress
from engine.bracket import NOBODY, Bracket, Pairing
from engine.cards import SEATS

# A stage's field is the number of places in it: 2 in the final, 4 in the semi-finals.
FINAL = 2


def field_of(pairing_number: int, entrant_count: int) -> int:
    """Return the number of places in a pairing's stage: 2 in the final, 4 in the semi-finals.

    Pairings are numbered stage by stage and each puts one player out, so the number tells how many are left.
    """
    left_afterwards = entrant_count - pairing_number
    return 1 << left_afterwards.bit_length()  # the next power of two


class Knockout(Progress):
    """A knockout's progress: whoever loses a pairing is out, and the last one left is the champion."""

    @cached_property
    def latest_games(self) -> dict[int, Attempt]:
        """Return each pairing's latest game, by the pairing's number."""
        return {game.pairing: game for game in self.games}

    @cached_property
    def pairings(self) -> list[Pairing]:
        """Return every pairing of the bracket, with the final last. There are none before the start."""
        if not self.tournament.salt:
            return []
        results = frozenset((number, game.winner) for number, game in self.latest_games.items() if game.is_decided)
        seeds = tuple(entrant.id for entrant in self.tournament.entrants)
        return Bracket(seeds, results).pairings()

    def champions(self, now: float) -> list[int] | None:
        """Return the winner of the final if they have earned the title, or else nobody. None until it is decided."""
        last_standing = self.pairings[-1].winner
        if last_standing is None:
            return None
        return [last_standing] if self._has_earned_title(last_standing) else []

    def is_still_in(self, user_id: int) -> bool:
        return self.next_pairing_of(user_id) is not None

    def next_pairing_of(self, user_id: int) -> Pairing | None:
        """Return the undecided pairing that this person has reached, or None if they have no more games to play."""
        if self.tournament.phase is not Phase.RUNNING:
            return None
        for pairing in self.pairings:
            if pairing.winner is None and user_id in pairing.players:
                return None if self.tournament.entrant(user_id).withdrawn else pairing
        return None

    def due_games(self, now: float) -> list[DueGame]:
        """Return a game for each pairing that needs one: its first, or another after one that had no winner."""
        if self.tournament.phase is not Phase.RUNNING:
            return []
        in_play = {number for number, game in self.latest_games.items() if game.playing}
        needing_a_game = [pairing for pairing in self.pairings if pairing.ready and pairing.number not in in_play]
        return [self._next_game(pairing) for pairing in needing_a_game]

    def is_still_due(self, due: DueGame, now: float) -> bool:
        return due in self.due_games(now)

    def next_look_at(self, now: float) -> float | None:
        """Return a time shortly from now if any game is still to be dealt, or else None."""
        return now + LOOK_AGAIN_SECONDS if self.due_games(now) else None

    def is_done_with_thread_of(self, game: Attempt) -> bool:
        """Return whether the game settled its pairing. Each pairing has a thread of its own."""
        return game.is_decided

    def thread_starters_to_edit(self) -> list[tuple[Pairing, int]]:
        """Return each pairing that is over and whose thread's starter message lacks the result, with that one's id."""
        message_ids = dict(self.tournament.thread_starters)
        ended = [pairing for pairing in self.pairings if pairing.winner is not None or self.tournament.is_over]
        return [(pairing, message_ids[pairing.number]) for pairing in ended if pairing.number in message_ids]

    def _next_game(self, pairing: Pairing) -> DueGame:
        """Return the next game of a pairing whose players are both known.

        A replay stays where the last game was. The tournament's own channel is used instead if the bot could not
        show that game, or if either player cannot post in threads.
        """
        entrants = [self.tournament.entrant(user_id) for user_id in pairing.players if user_id is not None]
        absent = tuple(seat for seat in SEATS if self.has_left(entrants[seat]))
        attempt = 1
        channel_id = None
        unseen_in = None
        if last_game := self.latest_games.get(pairing.number):
            attempt = last_game.number + 1
            channel_id = last_game.channel_id
            if last_game.unseen:
                unseen_in = last_game.channel_id
        if unseen_in or not all(entrant.can_use_threads for entrant in entrants):
            channel_id = self.tournament.place.channel_id
        players = (entrants[0].person, entrants[1].person)
        return DueGame(pairing.number, attempt, players, channel_id, absent, unseen_in)

    def _has_earned_title(self, user_id: int) -> bool:
        """Return whether the last one left is still in, and has a win in this tournament that is on their record."""
        if user_id == NOBODY or self.has_left(self.tournament.entrant(user_id)):
            return False
        for game in self.games:
            if user_id in game.player_ids:
                seat = game.player_ids.index(user_id)
                if game.scores[seat].wins:
                    return True
        return False
