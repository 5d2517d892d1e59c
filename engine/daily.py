"""The daily deal: an attempt's score and stars, a deal's par, and the pick of a deal on which good play wins.

The player has seat 0, and the Captain seat 1.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from engine.cards import Decks, Seat, deal, digest
from engine.game import Ending, Game
from engine.measures import LEAD
from engine.opponents import Level
from engine.review import Mark, Position
from engine.tactics import OPEN_CARDS, PLACES, Reserve, hand, has_choice, hold

DAILY_ROUNDS = 12
_KNOCKOUT = 1000  # more than any lead

MOST_CANDIDATES = 200
RANDOM_ATTEMPTS = 500
MOST_THAT_BEAT_PAR = RANDOM_ATTEMPTS // 100
TRAPS_WANTED = 3
MOST_POOR_FOR_TWO_STARS = 2


class DailyScore(NamedTuple):
    """One number that sorts: a knockout above any lead, the sooner the better, and being knocked out below."""

    points: int

    @classmethod
    def of(cls, game: Game) -> "DailyScore | None":
        """None unless it was played to its end."""
        if not game.outcome or game.outcome.ending is Ending.RESIGNED:
            return None
        if game.outcome.ending is Ending.ROUND_LIMIT or game.outcome.winner is None:
            return cls(game.cards[0] - game.cards[1])
        points = _KNOCKOUT - game.rounds_played
        return cls(points if game.outcome.winner == 0 else -points)

    @property
    def knockout_round(self) -> int | None:
        number = _KNOCKOUT - abs(self.points)
        return number if number <= DAILY_ROUNDS else None

    @property
    def is_knocked_out(self) -> bool:
        return self.knockout_round is not None and self.points < 0

    def stars(self, par: "DailyScore", poor_choices: int) -> int:
        if self >= par:
            return 3
        return 2 if poor_choices <= MOST_POOR_FOR_TWO_STARS and not self.is_knocked_out else 1


class Pick(NamedTuple):
    secret: str
    par: int  # in the points of a DailyScore


class BestLine(NamedTuple):
    """The attempt that takes Review's best card in every round."""

    points: int
    traps: int  # the rounds in which the obvious choice, the highest card, is a poor one


def pick_deal(secrets: Iterable[str], salt: str) -> Pick:
    """The first secret whose deal rewards good play and has a few traps. It reads no more of them than it must.

    If none of the first MOST_CANDIDATES does, it takes the first of those that rewards good play, or failing that
    the very first. Raises ValueError if there is no secret.
    """
    passed_over: list[tuple[str, BestLine]] = []
    for secret in islice(secrets, MOST_CANDIDATES):
        decks = deal(secret, salt)
        line = best_line(decks)
        if line.traps >= TRAPS_WANTED and rewards_good_play(decks, line.points):
            return Pick(secret, line.points)
        passed_over.append((secret, line))
    if not passed_over:
        raise ValueError("there is no secret to pick from")
    for secret, line in passed_over:
        if line.traps < TRAPS_WANTED and rewards_good_play(deal(secret, salt), line.points):
            return Pick(secret, line.points)
    secret, line = passed_over[0]
    return Pick(secret, line.points)


def par_of(decks: Decks) -> int:
    """In the points of a DailyScore."""
    return best_line(decks).points


def best_line(decks: Decks) -> BestLine:
    obvious_marks = []

    def keep_best(game: Game) -> int:
        position = Position(game, 0, Level.CAPTAIN, LEAD)
        obvious_marks.append(position.judge(_highest(game)).mark)
        return position.best

    points = _attempt(decks, keep_best)
    return BestLine(points, obvious_marks.count(Mark.POOR))


def rewards_good_play(decks: Decks, par: int) -> bool:
    """Return whether par is for good play alone.

    It must beat always keeping the highest card, be reached by every line of choices that Review marks best, and be
    beaten by no more than one random attempt in a hundred.
    """
    if _attempt(decks, _highest) >= par or not _best_choices_reach(par, Game.start(decks, DAILY_ROUNDS)):
        return False
    beaten = 0
    for number in range(RANDOM_ATTEMPTS):
        beaten += random_attempt(decks, str(number)) > par
        if beaten > MOST_THAT_BEAT_PAR:
            return False
    return True


def random_attempt(decks: Decks, seed: str) -> int:
    """Its points. Each round's choice comes from one byte of the seed's hash."""
    dice = bytes.fromhex(digest(seed))
    return _attempt(decks, lambda game: dice[game.rounds_played] % OPEN_CARDS)


def _best_choices_reach(par: int, game: Game) -> bool:
    """Return whether every way on from here, by choices that Review marks best, ends at par or better."""
    if score := DailyScore.of(game):
        return score.points >= par
    if not has_choice(game, 0):
        return _best_choices_reach(par, _after(game, None))
    position = Position(game, 0, Level.CAPTAIN, LEAD)
    best = [place for place in PLACES if position.judge(place).mark is Mark.BEST]
    return all(_best_choices_reach(par, _after(game, place)) for place in best)


def _attempt(decks: Decks, keep: Callable[[Game], int]) -> int:
    game = Game.start(decks, DAILY_ROUNDS)
    while (score := DailyScore.of(game)) is None:
        game = _after(game, keep(game) if has_choice(game, 0) else None)
    return score.points


def _after(game: Game, mine: Reserve) -> Game:
    """Return the game after a round in which the player keeps this card."""
    captains = _highest(game, 1) if has_choice(game, 1) else None
    return hold(game, (mine, captains)).play()[0]


def _highest(game: Game, seat: Seat = 0) -> int:
    """The Captain's rule. `choose` gives the same, but builds a view and a hash that thousands of rounds can spare."""
    ranks = [card.rank for card in hand(game, seat)]
    return ranks.index(max(ranks))
