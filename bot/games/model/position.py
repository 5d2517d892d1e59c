"""Two open hands in Tactics, and what everybody can work out from them."""

from collections import Counter
from typing import NamedTuple

from bot.core.wording import Wording
from engine.cards import Decks, Seat, higher, other
from engine.round import BATTLE, HAND


class Position(NamedTuple):
    hands: Decks
    decks: tuple[int, int]
    known_choice: int | None = None  # the place that seat 1 is sure to keep

    @property
    def shared_ranks(self) -> list[int]:
        """The ranks that could start a war, highest first."""
        return sorted(self._pairs, reverse=True)

    def places_of(self, seat: Seat, rank: int) -> list[int]:
        """Return where a hand has cards of that rank which might be flipped."""
        places = [place for place, card in enumerate(self.hands[seat]) if card.rank == rank]
        return [place for place in places if (seat, place) != (1, self.known_choice)]

    def warning(self, words: Wording, names: tuple[str, str]) -> str | None:
        """Say so if one war, or as many as these hands could start, would take more cards than a player has."""
        fatal_wars = (min(self.decks) - HAND) // BATTLE + 1
        if fatal_wars > max(1, min(self._pairs.total(), HAND)):
            return None
        ahead = higher(self.decks)
        if ahead is None:
            return words.plural("{n} war ends it in a draw", "{n} wars end it in a draw", fatal_wars)
        player = names[other(ahead)]
        if fatal_wars == 1:
            return words.say("A war knocks {player} out", player=player)
        return words.say("{number} wars knock {player} out", number=fatal_wars, player=player)

    @property
    def _pairs(self) -> Counter[int]:
        theirs = (card.rank for place, card in enumerate(self.hands[1]) if place != self.known_choice)
        return Counter(card.rank for card in self.hands[0]) & Counter(theirs)
