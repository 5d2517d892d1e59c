"""The daily deal: an attempt's score and stars, a deal's par, and the pick of a deal on which good play wins.

Par is the score of always keeping Review's best card. The player has seat 0, and the Captain seat 1.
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
_KNOCKOUT = 1000  # a knockout scores this less its round, which is more than any lead

MOST_CANDIDATES = 200  # deals tried for one day
RANDOM_ATTEMPTS = 500
MOST_THAT_BEAT_PAR = RANDOM_ATTEMPTS // 100
TRAPS_WANTED = 3  # a trap is a round in which the obvious choice, the highest card, is a poor one
MOST_POOR_FOR_TWO_STARS = 2


class DailyScore(NamedTuple):
    """An attempt's score, as one number that sorts.

    It is the lead in cards. A knockout is above any lead, the sooner the better, and being knocked out is below any.
    """

    points: int

    @classmethod
    def of(cls, game: Game) -> "DailyScore | None":
        """Return the game's score, or None unless it was played to its end."""
        if not game.outcome or game.outcome.ending is Ending.RESIGNED:
            return None
        if game.outcome.ending is Ending.ROUND_LIMIT or game.outcome.winner is None:
            return cls(game.cards[0] - game.cards[1])
        points = _KNOCKOUT - game.rounds_played
        return cls(points if game.outcome.winner == 0 else -points)

    @property
    def knockout_round(self) -> int | None:
        """Return the round in which either seat was knocked out, or None if the score is a lead."""
        number = _KNOCKOUT - abs(self.points)
        return number if number <= DAILY_ROUNDS else None

    @property
    def is_knocked_out(self) -> bool:
        """Return whether the player was knocked out. `knockout_round` is set for either side: the sign says which."""
        return self.knockout_round is not None and self.points < 0

    def stars(self, par: "DailyScore", poor_choices: int) -> int:
        """Return 3 for reaching par, 2 for few poor choices without being knocked out, and otherwise 1."""
        if self >= par:
            return 3
        if poor_choices <= MOST_POOR_FOR_TWO_STARS and not self.is_knocked_out:
            return 2
        return 1


class Pick(NamedTuple):
    """The deal that was picked for a day."""

    secret: str
    par: int  # in the points of a DailyScore


class BestLine(NamedTuple):
    """The attempt that takes Review's best card in every round."""

    points: int
    traps: int


def pick_deal(secrets: Iterable[str], salt: str) -> Pick:
    """Pick the first secret whose deal rewards good play and has a few traps, reading no more secrets than needed.

    If none of the first MOST_CANDIDATES does, pick the first of those that rewards good play, or failing that
    the very first. Raise ValueError if there is no secret.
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
        # Those with enough traps have already failed the test of good play.
        if line.traps < TRAPS_WANTED and rewards_good_play(deal(secret, salt), line.points):
            return Pick(secret, line.points)
    secret, line = passed_over[0]
    return Pick(secret, line.points)


def par_of(decks: Decks) -> int:
    """Return a deal's par, in the points of a DailyScore."""
    return best_line(decks).points


def best_line(decks: Decks) -> BestLine:
    """Play the deal with Review's best card in every round, and count the traps on the way."""
    marks_of_highest = []

    def keep_best(game: Game) -> int:
        position = Position(game, 0, Level.CAPTAIN, LEAD)
        marks_of_highest.append(position.judge(_highest_place(game)).mark)
        return position.best

    points = _play_attempt(decks, keep_best)
    return BestLine(points, marks_of_highest.count(Mark.POOR))


def rewards_good_play(decks: Decks, par: int) -> bool:
    """Return whether par is for good play alone.

    It must beat always keeping the highest card, be reached by every line of choices that Review marks best, and be
    beaten by no more than one random attempt in a hundred.
    """
    if _play_attempt(decks, _highest_place) >= par:
        return False
    if not _best_choices_reach(par, Game.start(decks, DAILY_ROUNDS)):
        return False
    times_beaten = 0
    for number in range(RANDOM_ATTEMPTS):
        if random_attempt(decks, str(number)) > par:
            times_beaten += 1
        if times_beaten > MOST_THAT_BEAT_PAR:
            return False
    return True


def random_attempt(decks: Decks, seed: str) -> int:
    """Return the points of an attempt that chooses at random: by one byte of the seed's hash in each round."""
    random_bytes = bytes.fromhex(digest(seed))
    return _play_attempt(decks, lambda game: random_bytes[game.rounds_played] % OPEN_CARDS)


def _best_choices_reach(par: int, game: Game) -> bool:
    """Return whether every way on from here, by choices that Review marks best, ends at par or better."""
    if score := DailyScore.of(game):
        return score.points >= par
    if not has_choice(game, 0):
        return _best_choices_reach(par, _play_round(game, None))
    position = Position(game, 0, Level.CAPTAIN, LEAD)
    best_places = [place for place in PLACES if position.judge(place).mark is Mark.BEST]
    return all(_best_choices_reach(par, _play_round(game, place)) for place in best_places)


def _play_attempt(decks: Decks, keep: Callable[[Game], int]) -> int:
    """Play the deal to its end and return the points. `keep` gives the player's reserve whenever there is a choice."""
    game = Game.start(decks, DAILY_ROUNDS)
    while not game.outcome:
        reserve = keep(game) if has_choice(game, 0) else None
        game = _play_round(game, reserve)
    score = DailyScore.of(game)
    assert score is not None
    return score.points


def _play_round(game: Game, reserve: Reserve) -> Game:
    """Return the game after a round in which the player keeps this reserve."""
    captains_reserve = _highest_place(game, 1) if has_choice(game, 1) else None
    after, _ = hold(game, (reserve, captains_reserve)).play()
    return after


def _highest_place(game: Game, seat: Seat = 0) -> int:
    """Return the place of the seat's highest card, which is the Captain's choice.

    `choose` gives the same, but builds a view and a hash, which is too slow for thousands of rounds.
    """
    ranks = [card.rank for card in hand(game, seat)]
    return ranks.index(max(ranks))
