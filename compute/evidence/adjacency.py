"""A neighbour graph as a sparse matrix."""

import math

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Ints32, Matrix

# Of evenly spread rows along a line, the worst case, falling into pieces.
_CHANCE_OF_A_BREAK = 0.005


def neighbours_needed(rows: int) -> int:
    """A line of rows breaks where a hole outspans k of them: at each row, by chance, 2 in 2^k."""
    return min(math.ceil(math.log2(2 * rows / _CHANCE_OF_A_BREAK)), rows - 1)


def links_of(neighbours: Ints32, weights: Matrix = None) -> Matrix:
    rows, k = neighbours.shape
    values = np.ones(neighbours.size, np.int32) if weights is None else weights.flatten()
    starts = np.arange(0, neighbours.size + 1, k)
    return sparse.csr_array((values, neighbours.flatten(), starts), shape=(rows, rows))
