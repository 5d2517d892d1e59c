"""A solver for zero-sum games: those in which both choose at once, and what one gains the other loses."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

# How often to make each choice, as weights of any sum. Whole numbers keep a choice the same on every machine.
Mix: TypeAlias = tuple[int, ...]


def solve(gains: Sequence[Sequence[int]]) -> tuple[Mix, Mix]:
    """Return the mixes of rows and of columns that neither side can better. `gains` are the row player's.

    This is the simplex method. With every gain made positive, the columns' weights are the largest in sum that
    hold each row's gain to 1, and the rows' weights are the prices of those limits.
    """
    rows = len(gains)
    columns = len(gains[0])
    tableau = _first_tableau(gains)
    basis = list(range(columns, columns + rows))  # the variable that each row solves for: at first its own slack
    last_pivot = 1
    while min(tableau[-1]) < 0:
        # Taking the first that will do, to enter and to leave, is Bland's rule: it cannot go round in circles.
        entering = next(column for column, price in enumerate(tableau[-1]) if price < 0)
        binding = [row for row in range(rows) if tableau[row][entering] > 0]
        leaving = min(binding, key=lambda row: (Fraction(tableau[row][-1], tableau[row][entering]), basis[row]))
        tableau = _pivot(tableau, leaving, entering, last_pivot)
        basis[leaving] = entering
        last_pivot = tableau[leaving][entering]
    weights = {variable: tableau[row][-1] for row, variable in enumerate(basis)}
    row_mix = tuple(tableau[-1][columns:-1])
    column_mix = tuple([weights.get(column, 0) for column in range(columns)])
    return row_mix, column_mix


def _first_tableau(gains: Sequence[Sequence[int]]) -> list[list[int]]:
    """Return a row for each row's limit, and then a row of prices.

    A limit has the row's gains, all raised to at least 1, then a slack variable for each row, and then its bound of 1.
    """
    rows = len(gains)
    columns = len(gains[0])
    offset = 1 - min(map(min, gains))
    tableau = []
    for row in range(rows):
        slacks = [0] * rows
        slacks[row] = 1
        tableau.append([gain + offset for gain in gains[row]] + slacks + [1])
    tableau.append([-1] * columns + [0] * (rows + 1))
    return tableau


def _pivot(tableau: list[list[int]], leaving: int, entering: int, last_pivot: int) -> list[list[int]]:
    """Return the tableau with the entering column cleared from all rows but the leaving one.

    The last pivot always divides the new cells exactly, which keeps them whole and small.
    """
    pivot_row = tableau[leaving]
    pivot = pivot_row[entering]
    cleared = []
    for row in tableau:
        if row is pivot_row:
            cleared.append(row)
            continue
        factor = row[entering]
        pairs = zip(row, pivot_row, strict=True)
        cleared.append([(cell * pivot - factor * pivot_cell) // last_pivot for cell, pivot_cell in pairs])
    return cleared
