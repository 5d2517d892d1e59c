"""A dealt game as a match holds it: the deal, the position, and the choices that led from one to the other."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from engine import Card, Game, Level, Round, choose, hold
from engine.cards import Decks, Seat
from engine.opponents import stand_in
from engine.rules import play_round
from engine.tactics import Reserve, Reserves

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


class Play(NamedTuple):
    salt: str | None
    dealt: Decks
    game: Game
    before: Decks | None  # the decks before the last round, which stays on show
    started_at: float
    choices: tuple[Choices, ...] = ()  # of each settled round; none in Classic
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

    def complete(self, by_hand: Mapping[Seat, Reserve], level: Level | None, secret: str | None) -> Choices:
        """The next round's choices. The bot makes those that are missing: at `level` for its own seat, else as Auto."""
        seed = secret or str(self.dealt)  # either is as secret as the decks, so nobody can work a choice out

        def choice_of(seat: Seat) -> Choice:
            if seat in by_hand:
                return Choice(by_hand[seat])
            if level and seat == 1:
                return Choice(choose(level, self.game, seat, seed), by_hand=False)
            return Choice(stand_in(self.game, seat, seed), by_hand=False)

        return choice_of(0), choice_of(1)

    def after_round(self, choices: Choices | None) -> "Play":
        ready = hold(self.game, reserves_of(choices)) if choices else self.game
        game, played = ready.play()
        so_far = (*self.choices, choices) if choices else ()
        return Play(self.salt, self.dealt, game, self.game.decks, self.started_at, so_far, played)
