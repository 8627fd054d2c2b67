"""Tell a header of numbers (hours, years, wavelengths, ids) from a first row of data."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from mapcheck.compute.data.columns import names

_FEWEST_NUMBERS, _MOST_NUMBERS = 3, 300
_FEWEST_ROWS = 4
_CORNER_WORDS = {
    *("name", "compound", "drug", "country", "region", "state", "city", "time", "protein"),
    *("well", "strain", "station", "spectrum", "wavelength", "year", "dose", "otu", "taxon"),
}
_RARE = 0.05


def judge_first_row(
    rows: Sequence[list[str]], numeric: list[int]
) -> Literal["header", "doubtful", "row"]:
    """`numeric` says which columns hold numbers. It takes two signs to make a header."""
    first, rest = rows[0], [row for row in rows[1:] if len(row) >= len(rows[0])]
    if _names_the_rows(first, rest):
        return "header"
    ids = [row[0] for row in rest]
    if not first[0] and len(set(ids)) == len(ids) and all(map(str.isdigit, ids)):
        numeric = [place for place in numeric if place]
    numeric = [
        n for n in numeric[:_MOST_NUMBERS] if n < len(first) and not np.isnan(_number(first[n]))
    ]
    cells = [[row[place] for place in numeric] for row in (first, *rest)]
    values = np.array([[_number(cell) for cell in row] for row in cells]).reshape(len(cells), -1)
    own, others = values[0], values[1:]
    if len(own) < _FEWEST_NUMBERS or len(rest) < _FEWEST_ROWS or len(set(own)) < len(own):
        return "row"
    sorted_alone = _is_sorted(own) and np.mean(list(map(_is_sorted, others))) < _RARE
    rounder = _decimals(cells[0]) < min(map(_decimals, cells[1:])) / 2
    with np.errstate(invalid="ignore"):
        low, high = np.fmin.reduce(others), np.fmax.reduce(others)
        apart = np.mean((own < low - (high - low) / 2) | (own > high + (high - low) / 2)) > 0.6
    corner = 0 not in numeric and _is_a_corner(first[0], ids)
    if corner and names.names_an_id(names.phrase_of(first[0])) and first[0]:
        return "header"
    signs = sum(map(bool, (sorted_alone, rounder, apart, corner)))
    if signs > 1 and (corner or _is_sorted(own)):
        return "header"
    return "doubtful" if signs > 1 or corner or (sorted_alone and len(own) > 5) else "row"


def _names_the_rows(first: list[str], rest: list[list[str]]) -> bool:
    """As the header of a square matrix does."""
    ids = [row[0] for row in rest]
    if len(set(ids)) < max(len(ids), _FEWEST_ROWS):
        return False
    if len(first) < len(rest[0]) and first[: len(ids)] == ids:
        return True
    # The first row of a symmetric matrix repeats its first column too, but starts with a number.
    return bool(np.isnan(_number(first[0]))) and first[1 : len(ids) + 1] == ids


def _is_a_corner(cell: str, ids: list[str]) -> bool:
    """Whether it is the name of the ids below, and not one of them."""
    phrase = names.phrase_of(cell)
    if cell in ids or not all(ids) or re.search(r"\d", cell):
        return False
    known = names.names_an_id(phrase) or names.names_a_unit(phrase) or phrase in _CORNER_WORDS
    numbered = len(set(ids)) == len(ids) and all(re.search(r"\d", one) for one in ids)
    return known or numbered


def _is_sorted(values: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))


def _decimals(cells: list[str]) -> int:
    """How many cells have a fraction."""
    return sum(bool(re.search(r"[.,]\d*[1-9]", cell)) for cell in cells)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan
