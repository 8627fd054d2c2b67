"""Half of a square matrix, as distances are often written. The other half comes out blank."""

import csv
import io
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.cells import is_blank, is_number
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table

# No other table has so many last lines in a row that each gain, or each lose, one cell.
_FEWEST_ROWS = 5


def read_triangle(text: bytes) -> Table | None:
    """None if the text is something else."""
    end, tail = len(text), list[str]()
    while end > 0 and len(tail) < _FEWEST_ROWS:
        start = text.rfind(b"\n", 0, end) + 1
        if line := text[start:end].strip(b" \t,;"):
            tail.insert(0, line.decode())
        end = start - 1
    separator = next((mark for mark in "\t;," if tail and mark in tail[len(tail) // 2]), " ")
    try:
        if not _step([_cells(line, separator) for line in tail]):
            return None
        lines = (line.decode() for line in io.BytesIO(text))
        return from_triangle([_cells(line, separator) for line in lines])
    except csv.Error:
        return None


def from_triangle(rows: Sequence[list[str]]) -> Table | None:
    """With or without a header, names of rows, the diagonal, and PHYLIP's count of rows."""
    rows = [row for row in rows if any(row)]
    if not (step := _step(rows[-_FEWEST_ROWS:])):
        return None
    body = [_filled(row) for row in rows if _filled(row)]
    start = len(body) - 1
    while start and len(body[start]) - len(body[start - 1]) == step:
        start -= 1
    above, body = body[:start], body[start:]
    named = _has_names(body, step)
    # A header or a count can be of just the length that the next row would have.
    if _is_heading(body, step, named):
        above, body = [*above, body[0]], body[1:]
        named = _has_names(body, step)
    names = [row[0] for row in body] if named else []
    try:
        values = [np.array([c.replace(",", ".") for c in row[named:]], float) for row in body]
    except ValueError:
        return None
    if min(map(len, values)) > 1 or sum(len(row) > 1 and is_number(row[-1]) for row in above) > 1:
        return None

    edge = {row[-1 if step > 0 else 0] for row in values if len(row)}
    has_diagonal = all(map(len, values)) and (edge <= {0} or edge == {1})
    header = next((row for row in reversed(above) if len(row) >= len(values) - 1), [])
    is_plain = edge <= {0} or not all(map(len, values))
    if not is_plain and names and header and len({*names} - {*header}) > 1:
        return None  # Its columns are not its rows: cohorts by months, say.
    if not has_diagonal and all(map(len, values)):
        # The row that has nothing to say was left out.
        values.insert(0 if step > 0 else len(values), np.empty(0))
    size = len(values)
    check_size(size, size)
    square = np.full((size, size), np.nan)
    for row, numbers in zip(square, values, strict=True):
        row[slice(len(numbers)) if step > 0 else slice(size - len(numbers), size)] = numbers
    names = _all_names(names, header, size, step)
    frame = pd.DataFrame(square, columns=names or [""] * size)
    if names:
        frame.index = pd.CategoricalIndex(names)
    return Table.from_frame(frame)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if not is_blank(cell)]


def _step(rows: Sequence[list[str]]) -> int:
    """1 for a lower triangle, -1 for an upper one, and 0 for anything else."""
    counts = [count for row in rows if (count := len(_filled(row)))]
    steps = {after - before for before, after in pairwise(counts)}
    return steps.pop() if len(counts) >= _FEWEST_ROWS - 1 and steps in ({1}, {-1}) else 0


def _has_names(body: list[list[str]], step: int) -> bool:
    firsts = [row[0] for row in body[1:]]
    if not all(map(is_number, firsts)) or min(map(len, body)) == 2:
        return True
    seconds = [row[1] for row in body[1:] if len(row) > 1]
    are_ids = all(map(str.isdigit, firsts)) and len(set(firsts)) == len(firsts)
    return are_ids and not all(map(str.isdigit, seconds))


def _is_heading(body: list[list[str]], step: int, named: bool) -> bool:
    first = body[0]
    if step > 0:
        is_count = len(first) == 1 and first[0] in (str(len(body) - 1), str(len(body)))
        return is_count and (not named or first[0] == str(len(body) - 1) != body[1][0])
    names = [row[0] for row in body[2:]]
    return not is_number(first[-1]) or (named and set(names) <= set(first))


def _all_names(names: list[str], header: list[str], size: int, step: int) -> list[str]:
    if not names:
        return header[-size:] if len(header) >= size else []
    if len(names) == size:
        return names
    if step < 0:
        return [*names, header[-1] if header else f"row {size}"]
    # The header names the first row just before the second.
    place = header.index(names[0]) if names[0] in header else 0
    return [header[place - 1] if place else "row 1", *names]
