"""Compiled loops over the links of a small graph. A link is `first[n]` to `second[n]`, once.

A claim about many groups makes thousands of such graphs, where sparse matrices would take longer
to set up than to use. The caller brings all arrays, as numba is slow to compile their making.
"""

import math

import numpy as np
from numba import njit

from mapcheck.compute.arrays import Floats, Ints, Ints32, Singles

_STEPS_PER_ROW = 10


@njit(cache=True, nogil=True)
def count_shared(neighbours: Ints32, marked_by: Ints, shared: Ints) -> None:
    """For each neighbour of each row, how many rows the two have around them, themselves too."""
    rows, width = neighbours.shape
    for row in range(rows):
        marked_by[row] = row
        for n in range(width):
            marked_by[neighbours[row, n]] = row
        for n in range(width):
            other, count = neighbours[row, n], 1
            for m in range(width):
                count += marked_by[neighbours[other, m]] == row
            shared[row, n] = count


@njit(cache=True, nogil=True)
def join_pieces(first: Ints, second: Ints, pieces: Ints) -> None:
    """`pieces` comes as each row's own number, and ends as the least of its connected piece."""
    for link in range(len(first)):
        a, b = first[link], second[link]
        while pieces[a] != a:
            pieces[a] = pieces[pieces[a]]
            a = pieces[a]
        while pieces[b] != b:
            pieces[b] = pieces[pieces[b]]
            b = pieces[b]
        pieces[max(a, b)] = min(a, b)
    for row in range(len(pieces)):
        pieces[row] = pieces[pieces[row]]


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def solve_shifted(
    first: Ints, second: Ints, weights: Floats, diagonal: float, tolerance: float, work: Floats
) -> None:
    """(diagonal - W) x = b, by conjugate gradients. b has length 1.

    `work` comes with the lines 0, b, b and any, and the first becomes x.
    """
    values, left, way, moved = work[0], work[1], work[2], work[3]
    rows, squares = len(values), 1.0
    for _ in range(_STEPS_PER_ROW * rows):
        for row in range(rows):
            moved[row] = diagonal * way[row]
        for link in range(len(first)):
            a, b = np.uint64(first[link]), np.uint64(second[link])
            moved[a] -= weights[link] * way[b]
            moved[b] -= weights[link] * way[a]
        along, before = 0.0, squares
        for row in range(rows):
            along += way[row] * moved[row]
        step, squares = before / along, 0.0
        for row in range(rows):
            values[row] += step * way[row]
            left[row] -= step * moved[row]
            squares += left[row] * left[row]
        if squares < tolerance * tolerance:
            return
        for row in range(rows):
            way[row] = left[row] + squares / before * way[row]


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def lengths_along_gradient(
    lower: Ints, upper: Ints, points: Singles, rises: Floats, zeros: Floats, lengths: Floats
) -> None:
    """Of each link, along the gradient at its two ends and at their neighbours."""
    width = points.shape[1]
    gradients, around = zeros[0], zeros[1]
    for link in range(len(lower)):
        a, b = lower[link], upper[link]
        for axis in range(width):
            slope = (points[b, axis] - points[a, axis]) * rises[link]
            gradients[a, axis] += slope
            gradients[b, axis] += slope
    for link in range(len(lower)):
        a, b = lower[link], upper[link]
        for axis in range(width):
            around[a, axis] += gradients[b, axis]
            around[b, axis] += gradients[a, axis]
    for link in range(len(lower)):
        a, b, along, size = lower[link], upper[link], 0.0, 0.0
        for axis in range(width):
            way = gradients[a, axis] + around[a, axis] + gradients[b, axis] + around[b, axis]
            along += (points[b, axis] - points[a, axis]) * way
            size += way * way
        lengths[link] = abs(along) / math.sqrt(size) if size else 0
