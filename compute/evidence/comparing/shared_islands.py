"""Groups to compare two spaces by, where there is no label."""

from string import ascii_uppercase

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.evidence.comparing.row_classes import Classes
from mapcheck.compute.evidence.islands.detect import FEWEST_IN_AN_ISLAND, MOST_ISLANDS, find_islands

# Of the smaller island. Fewer rows in two islands at once are strays.
_LEAST_SHARE_OF_AN_ISLAND = 0.1


def shared_islands(first: Floats, second: Floats) -> Classes:
    """The groups that either map shows: the rows that share an island on both."""
    a, b = find_islands(first), find_islands(second)
    is_placed = (a >= 0) & (b >= 0)
    table = np.zeros((a.max() + 1, b.max() + 1), np.int64)
    np.add.at(table, (a[is_placed], b[is_placed]), 1)
    smaller = np.minimum.outer(table.sum(axis=1), table.sum(axis=0))
    table[table < np.maximum(FEWEST_IN_AN_ISLAND, _LEAST_SHARE_OF_AN_ISLAND * smaller)] = 0
    largest = np.argsort(-table.ravel(), kind="stable")[: min((table > 0).sum(), MOST_ISLANDS)]
    numbers = np.full(table.size, -1)
    numbers[largest] = np.arange(len(largest))
    codes = np.where(is_placed, numbers.reshape(table.shape)[a, b], -1)
    names = tuple(f"island {letter}" for letter in ascii_uppercase[: len(largest)])
    return Classes(None, names, codes)
