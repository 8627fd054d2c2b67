"""Distances that the user brings: check them, and put them in the form that is searched.

Each row of the matrix holds its distances to all rows, and is known by the column of its zero. So
any of its rows, in any order, still give the distances among themselves.
"""

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.errors import InputError, counted

# Stands for a zero between two different rows, so that each has only its own.
NEXT_TO_ZERO = np.finfo(float).tiny
# Of the largest distance. Single precision, or few decimals, leave as much.
_ROUNDING = 1e-3


def side_of_condensed(length: int) -> int | None:
    """How many rows have so many pairs."""
    side = round((1 + (1 + 8 * length) ** 0.5) / 2)
    return side if side * (side - 1) == 2 * length else None


def from_condensed(pairs: Floats) -> Floats:
    from scipy.spatial.distance import squareform

    if not side_of_condensed(len(pairs)):
        raise InputError(
            f"There are {len(pairs):,} distances in one list, but no number of rows has so many "
            "pairs. Give each pair once, or give the square matrix."
        )
    return np.asarray(squareform(np.asarray(pairs, float), checks=False))


def mirrored(square: Floats) -> Floats:
    """With an empty half filled from the other, and a blank diagonal as zeros."""
    full, above = square.astype(float), np.tri(len(square), k=-1, dtype=bool).T
    for half in (above, above.T):
        if not np.nan_to_num(full[half]).any():
            full[half] = full.T[half]
            break
    np.fill_diagonal(full, np.nan_to_num(full.diagonal()))
    return full


def has_zero_diagonal(square: Floats) -> bool:
    return bool(np.abs(square.diagonal()).max() <= _ROUNDING * square.max())


def is_symmetric(square: Floats) -> bool:
    return bool((square - square.T).max() <= _ROUNDING * square.max())


def searchable(values: Floats, notes: list[str]) -> Floats:
    rows, columns = values.shape
    if rows != columns:
        raise InputError(
            f"Given distances need a column for each row, but there are {counted(rows, 'row')} and "
            f"{counted(columns, 'feature')}. Give a square, triangular or condensed matrix, or "
            "use another metric."
        )
    square = mirrored(values)
    _check(square)
    if not is_symmetric(square):
        notes.append("The distances differ between the two directions, so their mean is used.")
    square = np.maximum((square + square.T) / 2, 0)
    np.fill_diagonal(square, 0)
    for row in np.flatnonzero(np.count_nonzero(square, axis=1) < rows - 1):
        zeros = np.flatnonzero(square[row] == 0)
        # A true copy can stand for the row, and is then counted among the duplicates.
        others = zeros[(square[zeros] != square[row]).any(axis=1)]
        square[row, others] = NEXT_TO_ZERO
    return square


def _check(square: Floats) -> None:
    if len(lacking := np.argwhere(~np.isfinite(square))):
        row, column = lacking[0] + 1
        raise InputError(
            f"The distances have {counted(len(lacking), 'blank or infinite cell')}, the first "
            f"between rows {row:,} and {column:,}. Every pair needs a distance."
        )
    if not has_zero_diagonal(square):
        raise InputError(
            "A row’s distance to itself must be zero, but the diagonal is not. If these are "
            "similarities, save 1 - similarity; if not, put rows and columns in one order."
        )
    if square.min() < -_ROUNDING * square.max():
        raise InputError(f"A distance cannot be below zero, but one is {square.min():g}.")
