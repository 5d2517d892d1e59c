"""A dealt game as a match holds it: the deal, the position, and the choices that led from one to the other."""

from typing import NamedTuple, TypeAlias

from engine.cards import Card, Decks, Seat
from engine.game import Game
from engine.round import BATTLE, HAND, Hand, Laid, Round
from engine.rules import play_round
from engine.tactics import Reserve, Reserves, hold

Kept: TypeAlias = tuple[Card | None, Card | None]  # the reserves of one round, as cards
NOTHING_KEPT: Kept = (None, None)


class Choice(NamedTuple):
    place: Reserve
    by_hand: bool = True  # or else by Auto, the clock or the bot


Choices: TypeAlias = tuple[Choice, Choice]


def reserves_of(choices: Choices) -> Reserves:
    return choices[0].place, choices[1].place


def kept_cards(decks: Decks, reserves: Reserves) -> Kept:
    first, second = (None if place is None else deck[place] for deck, place in zip(decks, reserves, strict=True))
    return first, second


class Clash(NamedTuple):
    """All that is known of a round with a war once both have flipped, and before any more cards are turned over."""

    number: int
    opening: tuple[Hand, Hand]
    pairs: tuple[tuple[Laid, Laid], ...]
    decks: tuple[int, int]  # their sizes before the round

    @classmethod
    def of(cls, played: Round) -> "Clash":
        return cls(played.number, played.opening, tuple(war.pair for war in played.wars), played.cards_before)

    @property
    def at_stake(self) -> int:
        """How many cards these wars call for, unless one is tied."""
        return 2 * (HAND + BATTLE * len(self.pairs))


class Move(NamedTuple):
    """One that waits for the other seat's."""

    seat: Seat
    reserve: Reserve = None  # it is secret until the round is settled


class Play(NamedTuple):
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
        """The engine's record is not stored, since playing the round again is quicker than reading it."""
        if self.just_played or not self.before:
            return self.just_played
        decks = hold(Game.start(self.before), reserves_of(self.choices[-1])).decks if self.choices else self.before
        return play_round(decks, self.game.rounds_played)

    @property
    def last_kept(self) -> Kept:
        return kept_cards(self.before, reserves_of(self.choices[-1])) if self.before and self.choices else NOTHING_KEPT

    def rounds_on_auto(self, seat: Seat) -> frozenset[int]:
        """Return the numbers of the rounds in which the bot chose for this seat."""
        return frozenset(number for number, choices in enumerate(self.choices, 1) if not choices[seat].by_hand)

    def after_round(self, choices: Choices | None) -> "Play":
        ready = hold(self.game, reserves_of(choices)) if choices else self.game
        game, played = ready.play()
        so_far = (*self.choices, choices) if choices else ()
        return self._replace(game=game, before=self.game.decks, choices=so_far, waiting=None, just_played=played)

    def rewound_to(self, number: int) -> "Play":
        """Return it as it stood just after that round, which is one of those settled."""
        start = Game.start(self.dealt, self.game.round_limit)
        play = Play(self.secret, self.salt, self.dealt, start, None, self.started_at)
        for index in range(number):
            play = play.after_round(self.choices[index] if self.choices else None)
        return play
