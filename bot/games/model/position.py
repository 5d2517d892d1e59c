"""Two open hands in Tactics, and what everybody can work out from them."""

from collections import Counter
from typing import NamedTuple

from bot.core.wording import Wording
from engine.cards import Decks, Seat, higher, other
from engine.round import BATTLE, HAND


class Position(NamedTuple):
    """Both hands before a round of Tactics, and the sizes of the decks."""

    hands: Decks
    decks: tuple[int, int]
    known_choice: int | None = None  # the place that seat 1 is sure to keep

    @property
    def shared_ranks(self) -> list[int]:
        """Return the ranks that could start a war, highest first."""
        return sorted(self._pairs, reverse=True)

    def places_of(self, seat: Seat, rank: int) -> list[int]:
        """Return the places at which this seat's hand has a card of this rank that might be flipped."""
        sure_to_keep = self.known_choice if seat == 1 else None
        return [place for place, card in enumerate(self.hands[seat]) if card.rank == rank and place != sure_to_keep]

    def warning(self, words: Wording, names: tuple[str, str]) -> str | None:
        """Return a warning if a player has too few cards for one war, or for as many as these hands could start."""
        fatal_wars = (min(self.decks) - HAND) // BATTLE + 1  # the fewest that the smaller deck cannot fight
        possible_wars = min(self._pairs.total(), HAND)
        if fatal_wars > max(1, possible_wars):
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
        """Return how many matches the hands could make in each rank, leaving out a card that is sure to be kept."""
        theirs = (card.rank for place, card in enumerate(self.hands[1]) if place != self.known_choice)
        return Counter(card.rank for card in self.hands[0]) & Counter(theirs)
