"""What gives way on large data, and the rows that stand in for the rest."""

from functools import lru_cache

import numpy as np

from mapcheck.compute.arrays import Ints

# Beyond this, neighbours are approximate and scores are estimates.
MOST_ROWS_EXACT = 100_000
# The exact scores of more rows take long enough for an estimate to be worth showing first.
MOST_ROWS_WITHOUT_PREVIEW = 20_000
ROWS_OF_A_PREVIEW = 2_000
ROWS_OF_AN_ESTIMATE = 10_000
# Of a map that is still settling, and of the one that stands in while a large map is fitted.
ROWS_OF_A_FRAME = 10_000
MOST_ROWS_WITHOUT_A_STAND_IN = 50_000

_GRAPH_WIDTHS = (100, 300, 600)
_SEED = 1


def sampled_rows(rows: int, size: int) -> Ints:
    """Seeded and random, in file order. A smaller sample is part of a larger one."""
    return np.sort(_shuffled(rows, _SEED)[:size])


@lru_cache(2)
def _shuffled(rows: int, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(rows)


def is_large(rows: int) -> bool:
    return rows > MOST_ROWS_EXACT


def rows_scored(rows: int, exact: bool) -> int | None:
    """None stands for all."""
    return ROWS_OF_AN_ESTIMATE if is_large(rows) and not exact else None


def rounded_width(needed: int, rows: int) -> int:
    """Graphs come in a few widths, so that most slider moves find theirs ready."""
    return min(next((width for width in _GRAPH_WIDTHS if width >= needed), needed), rows - 1)
