"""What gives way on large data, and the rows that stand in for the rest."""

from functools import lru_cache

import numpy as np

from mapcheck.compute.arrays import Ints

# Beyond this, neighbours are approximate, scores are estimates, and a sample is drawn.
MOST_ROWS_EXACT = 100_000
# The exact scores of more rows take long enough for an estimate to be worth showing first.
MOST_ROWS_WITHOUT_PREVIEW = 20_000
ROWS_OF_A_PREVIEW = 2_000
ROWS_OF_AN_ESTIMATE = 10_000
ROWS_DRAWN = 50_000

_GRAPH_WIDTHS = (100, 300, 600)
_SEED = 1


def sampled_rows(rows: int, size: int) -> Ints:
    """Seeded and random, in file order. A smaller sample is part of a larger one."""
    return np.sort(np.random.default_rng(_SEED).permutation(rows)[:size])


def is_large(rows: int) -> bool:
    return rows > MOST_ROWS_EXACT


@lru_cache(4)
def drawn_rows(rows: int) -> Ints | None:
    """None stands for all."""
    return sampled_rows(rows, ROWS_DRAWN) if is_large(rows) else None


def rows_scored(rows: int, exact: bool) -> int | None:
    """None stands for all."""
    return ROWS_OF_AN_ESTIMATE if is_large(rows) and not exact else None


def rounded_width(needed: int, rows: int) -> int:
    """Graphs come in a few widths, so that most slider moves find theirs ready."""
    return min(next((width for width in _GRAPH_WIDTHS if width >= needed), needed), rows - 1)
