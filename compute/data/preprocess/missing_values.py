"""Missing and impossible cells. The matrix is changed in place."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Ints, Mask, Matrix
from mapcheck.compute.data.choices import Missing
from mapcheck.compute.errors import counted

NamesOf = Callable[[Ints], str]
"""The names of the columns that these dimensions come from, for a message."""

_HUGE = 1e15
_FAR_BEYOND = 1e6
_CODES = {sign * (10**digits - 1) for sign in (-1, 1) for digits in range(2, 10)} | {-9}
_FAR_IN_SPANS = 100
_FEWEST_OTHERS = 10
_MOST_COLUMNS_SEARCHED = 300


def cells_of(matrix: Matrix) -> Matrix:
    return matrix.data if sparse.issparse(matrix) else matrix


def has_no_bad_cells(matrix: Matrix) -> bool:
    cells = cells_of(matrix)
    return bool(cells.size and cells.min() > -_HUGE and cells.max() < _HUGE)


def set_aside_bad_cells(matrix: Matrix, names_of: NamesOf) -> list[str]:
    """Infinities, and stand-ins for them such as 1e30, become missing."""
    cells = matrix.data if sparse.issparse(matrix) else matrix.reshape(-1)
    places = np.flatnonzero((cells >= _HUGE) | (cells <= -_HUGE))
    columns = matrix.indices[places] if sparse.issparse(matrix) else places % matrix.shape[1]
    infinite = np.isinf(cells[places])
    absurd = np.zeros(len(places), bool)
    for column in np.unique(columns[~infinite]):
        values = matrix[:, [column]]
        sizes = np.abs(values.toarray() if sparse.issparse(values) else values)
        huge, rest = sizes[np.isfinite(sizes) & (sizes >= _HUGE)], sizes[sizes < _HUGE]
        # A column of masses or national debts is huge throughout, or rises there by degrees.
        if len(huge) < len(rest) and huge.min() / _FAR_BEYOND > rest.max():
            absurd |= (columns == column) & ~infinite
    notes = []
    if infinite.any():
        found = counted(int(infinite.sum()), "infinite cell")
        notes.append(f"Counted {found} as missing, in {names_of(columns[infinite])}.")
    if absurd.any():
        notes.append(
            f"Counted {counted(int(absurd.sum()), 'cell')} such as {cells[places[absurd][0]]:.3g} "
            f"as missing: far beyond all else in {names_of(columns[absurd])}."
        )
    cells[places[infinite | absurd]] = np.nan
    return notes


def on_far_cells(matrix: Matrix, names_of: NamesOf) -> list[str]:
    """Name the values that look like a code for "missing", or like a slip. They are kept."""
    if sparse.issparse(matrix) or matrix.shape[1] > _MOST_COLUMNS_SEARCHED:
        return []
    found = []
    for place, column in enumerate(matrix.T):
        values = column[~np.isnan(column)]
        for value in (values.min(), values.max()) if len(values) else ():
            rest = values[values != value]
            if len(rest) < max(_FEWEST_OTHERS, len(values) / 2) or not (span := np.ptp(rest)):
                continue
            gap = max(rest.min() - value, value - rest.max())
            is_code = value in _CODES and (gap > span or value < 0 <= rest.min())
            if is_code or gap > _FAR_IN_SPANS * span:
                found.append(
                    f"{names_of(np.array([place]))} has {value:g} in "
                    f"{counted(len(values) - len(rest), 'row')}, far from all its other values. It "
                    "counts as a number; if it means missing, leave those cells blank."
                )
    return found[:3] + (
        [f"{counted(len(found) - 3, 'more column')} like those."] if len(found) > 3 else []
    )


def missing_per_row(matrix: Matrix) -> Ints:
    if not sparse.issparse(matrix):
        return np.asarray(np.isnan(matrix).sum(axis=1))
    rows = np.searchsorted(matrix.indptr, np.flatnonzero(np.isnan(matrix.data)), "right") - 1
    return np.bincount(rows, minlength=matrix.shape[0])


def fill_missing(matrix: Matrix, how: Missing, names_of: NamesOf) -> list[str]:
    per_row = missing_per_row(matrix)
    if not per_row.any():
        return []
    if sparse.issparse(matrix):
        how, missing = "zero", np.isnan(matrix.data)
        holed = np.unique(matrix.indices[missing])
        matrix.data[missing] = 0
    else:
        holes: Mask = np.isnan(matrix)
        holed = np.flatnonzero(holes.any(axis=0))
        for place in holed:
            known = matrix[~holes[:, place], place]
            middle = np.median if how == "median" else np.mean
            matrix[holes[:, place], place] = middle(known) if known.size and how != "zero" else 0
    filling = "zero" if how == "zero" else f"the {how} of the column"
    return [
        f"Filled {counted(int(per_row.sum()), 'missing cell')} in "
        f"{counted(int(np.count_nonzero(per_row)), 'row')} with {filling}: {names_of(holed)}."
    ]
