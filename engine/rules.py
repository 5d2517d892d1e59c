"""One round, in the steps that docs/rules.md numbers."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from engine.cards import SEATS, Decks, Seat, higher, other
from engine.round import BATTLE, HAND, Battle, Hand, Laid, Result, Round, War, totals

SET_SIZE = 3  # matching cards that fall together

# The cards on the table in table order, each with the seat that takes it if it survives.
Table = list[tuple[Laid, Seat]]

_laid = cache(Laid)  # there are only a few thousand, and finding one is quicker than making it


def play_round(decks: Decks, number: int) -> Round:
    """Play a round from decks that hold at least three cards each."""
    opening = _lay(decks, 0)  # step 1
    wars = _fight(decks, _matches(opening))  # step 3
    if any(war.winner is None for war in wars):
        sizes = len(decks[0]), len(decks[1])
        return Round(number, opening, wars, Result.UNFINISHED, None, (), ((), ()), sizes)

    if wars:  # step 4
        winner = higher(sum(war.winner == seat for war in wars) for seat in SEATS)
        result = Result.SPLIT if winner is None else Result.WON
    else:  # step 2
        winner = higher(totals(opening))
        result = Result.STALEMATE if winner is None else Result.WON

    table = _table_order(opening, wars, winner)
    casualties = _casualties([laid for laid, _ in table]) if wars else ()  # step 5
    taken = _collect(table, casualties)  # step 6
    depth = len(table) // 2
    sizes = len(decks[0]) - depth + len(taken[0]), len(decks[1]) - depth + len(taken[1])
    return Round(number, opening, wars, result, winner, casualties, taken, sizes)


def _lay(decks: Decks, depth: int) -> tuple[Hand, Hand]:
    """Return the three cards of each deck that start at this depth."""
    depths = range(depth, depth + HAND)
    return (
        tuple([_laid(decks[0][at], 0, at) for at in depths]),
        tuple([_laid(decks[1][at], 1, at) for at in depths]),
    )


def _matches(opening: tuple[Hand, Hand]) -> list[tuple[Laid, Laid]]:
    """Return the opening's matched pairs, highest rank first. Cards pair off one to one, the first flipped first."""
    pairs = []
    unpaired = list(opening[1])
    for mine in opening[0]:
        for theirs in unpaired:
            if mine.card.rank == theirs.card.rank:
                pairs.append((mine, theirs))
                unpaired.remove(theirs)
                break
    return sorted(pairs, key=lambda pair: -pair[0].card.rank)


def _fight(decks: Decks, pairs: Iterable[tuple[Laid, Laid]]) -> tuple[War, ...]:
    """Lay battles for each war until it has a winner, or until a deck cannot give six more cards."""
    wars = []
    depth = HAND
    shorter_deck = min(map(len, decks))
    for pair in pairs:
        war = War(pair, ())
        while war.winner is None and depth + BATTLE <= shorter_deck:
            down = _lay(decks, depth)
            up = _lay(decks, depth + HAND)
            war = War(pair, (*war.battles, Battle(down, up, totals(up))))
            depth += BATTLE
        wars.append(war)
    return tuple(wars)


def _table_order(opening: tuple[Hand, Hand], wars: tuple[War, ...], winner: Seat | None) -> Table:
    """Return the table in order: each war's cards, then the unmatched ones.

    In each group the taker's own come first.
    """
    table: Table = []
    for war in wars:
        taker = war.winner if winner is None else winner
        assert taker is not None
        table += [(laid, taker) for laid in war.laid_by(taker) + war.laid_by(other(taker))]
    matched = [laid for war in wars for laid in war.pair]
    first = 0 if winner is None else winner
    for laid in opening[first] + opening[other(first)]:
        if laid not in matched:
            taker = laid.seat if winner is None else winner
            table.append((laid, taker))
    return table


def _casualties(table: list[Laid]) -> Hand:
    """Return the cards that fall: only whole sets, and of each rank the first in table order."""
    counts = Counter([laid.card.rank for laid in table])
    to_fall = {rank: count - count % SET_SIZE for rank, count in counts.items()}
    fallen = []
    for laid in table:
        if to_fall[laid.card.rank]:
            to_fall[laid.card.rank] -= 1
            fallen.append(laid)
    return tuple(fallen)


def _collect(table: Table, casualties: Hand) -> tuple[Hand, Hand]:
    """Return the survivors that each seat takes, in table order."""
    fallen = set(casualties)
    taken: tuple[list[Laid], list[Laid]] = [], []
    for laid, taker in table:
        if laid not in fallen:
            taken[taker].append(laid)
    return tuple(taken[0]), tuple(taken[1])
