"""A dealt game as a match holds it: the deal, the position, and the choices that led from one to the other."""

from collections import Counter
from typing import NamedTuple, TypeAlias

from bot.core.wording import Wording
from engine.cards import Card, Decks, Seat, higher, other
from engine.game import Game
from engine.round import BATTLE, HAND, Hand, Laid, Round
from engine.rules import play_round
from engine.tactics import Reserve, Reserves, hold

Kept: TypeAlias = tuple[Card | None, Card | None]  # the reserves of one round, as cards
NOTHING_KEPT: Kept = (None, None)


class Choice(NamedTuple):
    """The place in a hand of the card that a seat kept back, and who chose it."""

    place: Reserve
    by_hand: bool = True  # or else by Auto, the clock or the bot


Choices: TypeAlias = tuple[Choice, Choice]


def reserves_of(choices: Choices) -> Reserves:
    """Return the place of the card that each seat kept back in a round."""
    return choices[0].place, choices[1].place


def kept_cards(decks: Decks, reserves: Reserves) -> Kept:
    """Return the card that each seat keeps back, given its place in their deck, or None for a seat that keeps none."""
    first, second = reserves
    first_card = None if first is None else decks[0][first]
    second_card = None if second is None else decks[1][second]
    return first_card, second_card


class Clash(NamedTuple):
    """All that is known of a round with a war once both have flipped, and before any more cards are turned over."""

    number: int
    opening: tuple[Hand, Hand]
    pairs: tuple[tuple[Laid, Laid], ...]
    decks: tuple[int, int]  # their sizes before the round

    @classmethod
    def of(cls, played: Round) -> "Clash":
        """Return what was known of this round before its wars were fought."""
        return cls(played.number, played.opening, tuple(war.pair for war in played.wars), played.cards_before)

    @property
    def at_stake(self) -> int:
        """Return how many cards the round puts on the table, unless a war is tied."""
        return 2 * (HAND + BATTLE * len(self.pairs))


class Move(NamedTuple):
    """One seat's move in a round. The first to be made waits for the other seat's."""

    seat: Seat
    reserve: Reserve = None  # it is secret until the round is settled


class Play(NamedTuple):
    """The cards of a match: how they were dealt, how they stand, and the choices made on the way."""

    secret: str | None  # only an imported game may lack one
    salt: str | None
    dealt: Decks
    game: Game
    before: Decks | None  # the decks before the last round, which stays on show
    started_at: float
    choices: tuple[Choices, ...] = ()  # of each settled round, in a mode that has them
    waiting: Move | None = None
    just_played: Round | None = None

    @property
    def last_round(self) -> Round | None:
        """Return the round that was settled last, or None before the first.

        A round is not stored, since playing it again from the decks before it is quicker than reading it.
        """
        if self.just_played:
            return self.just_played
        if not self.before:
            return None
        decks = self.before
        if self.choices:
            decks = hold(Game.start(decks), reserves_of(self.choices[-1])).decks
        return play_round(decks, self.game.rounds_played)

    @property
    def last_kept(self) -> Kept:
        """Return the cards that the two seats kept back in the last round."""
        if not self.before or not self.choices:
            return NOTHING_KEPT
        return kept_cards(self.before, reserves_of(self.choices[-1]))

    def rounds_on_auto(self, seat: Seat) -> frozenset[int]:
        """Return the numbers of the rounds in which the bot chose for this seat."""
        return frozenset(number for number, choices in enumerate(self.choices, 1) if not choices[seat].by_hand)

    def after_round(self, choices: Choices | None) -> "Play":
        """Return the play after one more round, with these choices in a mode that has them."""
        game = self.game
        all_choices: tuple[Choices, ...] = ()
        if choices:
            game = hold(game, reserves_of(choices))
            all_choices = (*self.choices, choices)
        game, played = game.play()
        return self._replace(game=game, before=self.game.decks, choices=all_choices, waiting=None, just_played=played)

    def rewound_to(self, number: int) -> "Play":
        """Return the play as it stood just after the round with this number, which must have been settled."""
        start = Game.start(self.dealt, self.game.round_limit)
        play = Play(self.secret, self.salt, self.dealt, start, before=None, started_at=self.started_at)
        for index in range(number):
            choices = self.choices[index] if self.choices else None
            play = play.after_round(choices)
        return play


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
