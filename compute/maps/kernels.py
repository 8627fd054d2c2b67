"""Compiled inner loops of the exact neighbour search and ranking.

Each takes a block of rough keys (one row of it per point, from `first` on), which are within
`slack[point] + RELATIVE_SLACK * key` of the exact ones. An exact key is worked out only where the
rough one leaves the order in doubt. Points come in tie order, so the lower number wins a tie.
"""

import numpy as np
from numba import njit

from mapcheck.compute.arrays import Floats, Ints32
from mapcheck.compute.maps.space import NOISE_BITS, SQUARES, SUM

RELATIVE_SLACK = 1e-9


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _exact_key(points: Floats, a: int, b: int, combine: int) -> float:
    key = 0.0
    if combine == SQUARES:
        for column in range(points.shape[1]):
            gap = points[a, column] - points[b, column]
            key += gap * gap
    elif combine == SUM:
        for column in range(points.shape[1]):
            key += abs(points[a, column] - points[b, column])
    else:
        for column in range(points.shape[1]):
            key = max(key, abs(points[a, column] - points[b, column]))
    bits = np.float64(key).view(np.int64) + (1 << NOISE_BITS - 1)
    return float(np.int64(bits >> NOISE_BITS << NOISE_BITS).view(np.float64))


@njit(cache=True, nogil=True)
def _before(key: float, point: int, other_key: float, other_point: int) -> bool:
    return key < other_key or (key == other_key and point < other_point)


@njit(cache=True, nogil=True)
def fill_nearest(
    points: Floats,
    combine: int,
    first: int,
    rough: Floats,
    slack: Floats,
    cutoffs: Floats,
    neighbours: Ints32,
    keys: Floats,
) -> None:
    """Write each point's nearest, in order. `cutoffs` holds the rough key of the last of them."""
    width = neighbours.shape[1]
    for offset in range(rough.shape[0]):
        point = first + offset
        limit = (cutoffs[offset] + 2 * slack[point]) * (1 + 3 * RELATIVE_SLACK)
        held = 0
        for other in range(rough.shape[1]):
            if rough[offset, other] > limit:
                continue
            key = _exact_key(points, point, other, combine)
            if held == width and key >= keys[point, width - 1]:
                continue
            held = min(held + 1, width)
            slot = held - 1
            while slot > 0 and key < keys[point, slot - 1]:
                keys[point, slot] = keys[point, slot - 1]
                neighbours[point, slot] = neighbours[point, slot - 1]
                slot -= 1
            keys[point, slot] = key
            neighbours[point, slot] = other


@njit(cache=True, nogil=True)
def fill_ranks(
    points: Floats,
    combine: int,
    first: int,
    rough: Floats,
    slack: Floats,
    targets: Ints32,
    ranks: Ints32,
) -> None:
    """Write the rank of each point's targets, by counting the points that come before each."""
    width = targets.shape[1]
    keys = np.empty(width)
    columns = np.empty(width, np.int64)
    low = np.empty(width)
    high = np.empty(width)
    passed = np.empty(width + 1, np.int64)
    for offset in range(rough.shape[0]):
        point = first + offset
        wanted = targets[point]
        for column in range(width):
            key = _exact_key(points, point, wanted[column], combine)
            slot = column
            while slot > 0 and _before(
                key, wanted[column], keys[slot - 1], wanted[columns[slot - 1]]
            ):
                keys[slot] = keys[slot - 1]
                columns[slot] = columns[slot - 1]
                slot -= 1
            keys[slot] = key
            columns[slot] = column
        for slot in range(width):
            low[slot] = keys[slot] * (1 - RELATIVE_SLACK) - slack[point]
            high[slot] = keys[slot] * (1 + RELATIVE_SLACK) + slack[point]
            passed[slot] = 0
        passed[width] = 0

        for other in range(rough.shape[1]):
            guess = rough[offset, other]
            if guess > high[width - 1]:
                continue
            # Bisect for the first target that this point may come before.
            slot, span = 0, width
            while span > 1:
                half = span >> 1
                slot += half * (high[slot + half - 1] < guess)
                span -= half
            if guess >= low[slot]:
                key = _exact_key(points, point, other, combine)
                while slot < width and not _before(key, other, keys[slot], wanted[columns[slot]]):
                    slot += 1
            passed[slot] += 1

        rank = 1
        for slot in range(width):
            rank += passed[slot]
            ranks[point, columns[slot]] = rank
