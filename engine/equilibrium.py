"""How to mix one's choices in a game where both choose at once, and what one gains the other loses."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

# A weight for each choice. Whole numbers keep a choice the same on every machine.
Mix: TypeAlias = tuple[int, ...]


def solve(gains: Sequence[Sequence[int]]) -> tuple[Mix, Mix]:
    """The mixes of rows and of columns that neither side can better. `gains` are those of the one who picks a row.

    This is the simplex method. With every gain made positive, the columns' weights are the largest in sum that
    hold each row's gain to 1, and the rows' weights are the prices of those limits.
    """
    rows, columns = len(gains), len(gains[0])
    lift = 1 - min(map(min, gains))
    limits = [
        [gain + lift for gain in gains[row]] + [int(slack == row) for slack in range(rows)] + [1] for row in range(rows)
    ]
    tableau = [*limits, [-1] * columns + [0] * (rows + 1)]
    basis = list(range(columns, columns + rows))
    divisor = 1
    while min(tableau[-1]) < 0:
        # Taking the first that will do, to enter and to leave, is Bland's rule: it cannot go round in circles.
        entering = next(column for column, price in enumerate(tableau[-1]) if price < 0)
        binding = [row for row in range(rows) if tableau[row][entering] > 0]
        leaving = min(binding, key=lambda row: (Fraction(tableau[row][-1], tableau[row][entering]), basis[row]))
        tableau = _pivot(tableau, leaving, entering, divisor)
        basis[leaving], divisor = entering, tableau[leaving][entering]
    weights = {variable: tableau[row][-1] for row, variable in enumerate(basis)}
    return tuple(tableau[-1][columns:-1]), tuple([weights.get(column, 0) for column in range(columns)])


def _pivot(tableau: list[list[int]], leaving: int, entering: int, divisor: int) -> list[list[int]]:
    """Clear the entering column from the other rows. The last pivot is the divisor, and always divides exactly."""
    pivot_row = tableau[leaving]
    pivot = pivot_row[entering]
    return [
        row
        if row is pivot_row
        else [(cell * pivot - row[entering] * above) // divisor for cell, above in zip(row, pivot_row, strict=True)]
        for row in tableau
    ]
