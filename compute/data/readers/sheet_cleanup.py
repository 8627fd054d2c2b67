"""What a sheet can hold and a text file cannot: merged cells, and jottings beside the table."""

from collections.abc import Iterable

import numpy as np

from mapcheck.compute.errors import counted

Corner = tuple[int, int]
CellRange = tuple[Corner, Corner]

# Of the rows of the fullest column.
_SPARSE = 0.25
_HEADER_ROWS = 3


def fill_merged(rows: list[list[str]], merged: Iterable[CellRange], at: Corner) -> None:
    """A cell that spans rows belongs to each. `at` is where the rows start on the sheet."""
    for (top, left), (bottom, right) in merged:
        top, bottom, column = top - at[0], bottom - at[0], left - at[1]
        if left == right and 0 <= top < len(rows) and 0 <= column < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[column] = rows[top][column]


def without_jottings(rows: list[list[str]], at: Corner) -> tuple[list[list[str]], list[str]]:
    """Cut off nearly empty columns to the right, if a gap parts them or they have no name."""
    filled = np.array([list(map(bool, row)) for row in rows])
    counts = filled.sum(axis=0)
    dense = counts >= _SPARSE * counts.max()
    top = np.flatnonzero(filled[:, dense].mean(axis=1) >= 0.5)[:_HEADER_ROWS]
    is_named = [
        any(row[n] and not _is_float(row[n]) for row in map(rows.__getitem__, top))
        for n in range(len(counts))
    ]
    width = int(np.flatnonzero(dense)[-1]) + 1
    while width < len(counts) and is_named[width]:
        width += 1
    # A named column past empty ones is kept, if the name is on the header's own line.
    for column in np.flatnonzero(counts[width:] > 1) + width:
        if len(top) and filled[top[0], column] and counts[column] > 2 * _HEADER_ROWS:
            width = int(column) + 1
    if not (outside := np.argwhere(filled[:, width:])).size:
        return rows, []
    row, column = outside[0] + at + (0, width)
    first = f"{_letters(column)}{row + 1}"
    note = f"Left out {counted(len(outside), 'cell')} beside the table, from {first}."
    return [row[:width] for row in rows], [note]


def _is_float(cell: str) -> bool:
    return cell.lstrip("-").replace(".", "", 1).isdigit()


def _letters(column: int) -> str:
    rest, last = divmod(column, 26)
    return (_letters(rest - 1) if rest else "") + chr(ord("A") + last)
