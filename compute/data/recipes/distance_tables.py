"""Recognise a table of distances between its rows, and make it square."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.dataset import Column
from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.neighbours import given_distances

# With fewer rows, a table can be symmetric or triangular by chance.
_FEWEST_ROWS, _FEWEST_ROWS_CONDENSED = 5, 20
# With more zeros it is the links of a graph, in which zero means far.
_MOST_ZEROS = 0.25
_MOST_SHORT_CUTS = 0.02
_SYMMETRIC = (
    "This has a number for each pair of rows, but they do not behave as distances do, so they are "
    "taken as plain features. If a larger one does mean farther, say so (--metric precomputed)."
)
_SIMILARITIES = (
    "This looks like similarities between the rows, and they are taken as plain features. To use "
    "them as distances, save 1 - similarity."
)


def as_distances(table: Table, columns: Sequence[Column], is_said: bool) -> tuple[Table, list[str]]:
    """The table, made square if need be, and its columns of distances: none if it has none.

    `is_said` is whether the user says that it has.
    """
    frame, rows = table.frame, len(table.frame)
    for name, vectors in table.vectors.items():
        is_square = vectors.width == rows and not sparse.issparse(vectors.values)
        if is_square and (is_said or _is_plain(given_distances.mirrored(vectors.values))):
            return table, [name]
    if frame.shape[1] == 1 and frame.dtypes.iloc[0].kind in "iuf" and not table.vectors:
        return _from_condensed(table, is_said)
    # A column of a triangle can be empty, and then has no type.
    numbers = [c.name for c in columns if c.kind == "number" or c.reason == "empty"]
    if len(numbers) < rows - 1 or rows < 2:
        return table, []
    ids = as_text(frame.iloc[:, 0]).tolist()
    if (
        len({*ids}) == rows
        and {*ids} <= {*numbers}
        and list(filter({*ids}.__contains__, numbers)) != ids
    ):
        # The same names on both axes, in two orders.
        in_step = frame[[*frame.columns.drop(ids), *ids]]
        if _is_plain(given_distances.mirrored(in_step[ids].to_numpy(float, na_value=np.nan))):
            return replace(table, frame=in_step), ids
    for names in _candidates(frame, columns, numbers):
        block = frame[names].to_numpy(float, na_value=np.nan)
        for above, left, side in _paddings(*block.shape):
            padded = np.full((side, side), np.nan)
            padded[above : above + rows, left : left + len(names)] = block
            if _is_plain(square := given_distances.mirrored(padded)):
                if np.array_equal(square, padded) and side == rows:
                    return table, names
                return _rebuilt(table, names, square, above, left)
        if len(names) == rows and not is_said and (doubt := _doubt_on(block)):
            return table.doubting(doubt), []
    # It has a fault, which the reference will name.
    squares = (names for names in _candidates(frame, columns, numbers) if len(names) == rows)
    return table, next(squares, []) if is_said else []


def _candidates(
    frame: pd.DataFrame, columns: Sequence[Column], numbers: list[str]
) -> list[list[str]]:
    """Beside the distances may stand numeric ids, labels or a map."""
    rows, ids = len(frame), {*as_text(frame.iloc[:, 0])}
    features = [column.name for column in columns if column.role == "feature"]
    options = [numbers, numbers[1:], [n for n in numbers if n in ids], features, numbers[:rows]]
    fitting = (tuple(names) for names in options if names and abs(len(names) - rows) <= 1)
    return [list(names) for names in dict.fromkeys(fitting)]


def _paddings(rows: int, columns: int) -> Iterator[tuple[int, int, int]]:
    """Empty rows above, empty columns to the left, and the side of the square.

    A triangle that is written without its diagonal lacks a row, a column, or both.
    """
    if rows == columns:
        yield from [(0, 0, rows), (1, 0, rows + 1), (0, 1, rows + 1)]
    elif rows > columns:
        yield from [(0, 0, rows), (0, 1, rows)]
    else:
        yield from [(1, 0, columns), (0, 0, columns)]


def _is_plain(square: Floats) -> bool:
    side = len(square)
    if side < _FEWEST_ROWS or not np.isfinite(square).all() or square.min() < -1e-6 * square.max():
        return False
    has_few_zeros = square.size - np.count_nonzero(square) - side <= _MOST_ZEROS * square.size
    return bool(
        has_few_zeros
        and given_distances.has_zero_diagonal(square)
        and given_distances.is_symmetric(square)
        and _has_few_short_cuts(square)
    )


def _has_few_short_cuts(square: Floats) -> bool:
    """Counts of meetings or trade are symmetric too, but a large one there means close.

    A way round by a third row is never under half as long, even in squared or cosine distances.
    """
    start, by, end = np.random.default_rng(0).integers(len(square), size=(3, 2000))
    is_shorter = 2.01 * (square[start, by] + square[by, end]) < square[start, end]
    return bool(is_shorter.mean() <= _MOST_SHORT_CUTS)


def _doubt_on(square: Floats) -> str:
    if len(square) < _FEWEST_ROWS or not given_distances.is_symmetric(square):
        return ""
    if (square.diagonal() >= square.max(axis=1)).all():
        return _SIMILARITIES
    return _SYMMETRIC if given_distances.has_zero_diagonal(square) else ""


def _from_condensed(table: Table, is_said: bool) -> tuple[Table, list[str]]:
    """One column alone makes no map, so a length that fits is reason enough, if the name allows."""
    pairs = table.frame.iloc[:, 0].to_numpy(float)
    side = given_distances.side_of_condensed(len(pairs)) or 0
    name = table.frame.columns[0]
    is_named_so = name in table.unnamed or re.fullmatch(r"0|d|.*dis[st].*", name, re.IGNORECASE)
    if not (is_said or (is_named_so and side >= _FEWEST_ROWS_CONDENSED and pairs.min() >= 0)):
        return table, []
    check_size(side, side)
    square = Table.from_array(given_distances.from_condensed(pairs))
    note = (
        f"Read the {len(pairs):,} numbers as the distances among {side:,} rows, in SciPy’s order."
    )
    return square.noting(*table.notes, note), list(square.frame.columns)


def _rebuilt(
    table: Table, names: list[str], square: Floats, above: int, left: int
) -> tuple[Table, list[str]]:
    side = len(square)
    beside = table.frame.drop(columns=names).reindex(range(-above, side - above))
    labels = ([""] * left + [name if name not in table.unnamed else "" for name in names] + [""])[
        :side
    ]
    if side > len(table.frame) and beside.shape[1] and is_text(beside.dtypes.iloc[0]):
        # The row that the file lacks is named at the head of its column.
        lacking = 0 if above else -1
        beside.iloc[lacking, 0] = labels[lacking] or None
    distances = pd.DataFrame(square, columns=labels)
    whole = Table.from_frame(pd.concat([beside.reset_index(drop=True), distances], axis=1))
    whole = replace(whole, sheets=table.sheets, doubts=table.doubts)
    note = "Blank distances were filled from the other half, and on the diagonal with 0."
    return whole.noting(*table.notes, note), list(whole.frame.columns[-side:])
