"""One epoch of UMAP's stochastic gradient descent, compiled, in single precision.

Each point takes its steps one after another, as in the classic layout, but sees the others where
the last epoch left them. So points step side by side in the lanes of a vector, and in any number
of threads, with the same result.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mapcheck.compute.arrays import Ints, Ints32, Singles

LANES = 64
ALWAYS = 1 << 15
"""The rate of an edge that is followed in every epoch."""

_compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_F = np.float32
# With the classic five, this layout keeps neighbours less well than the classic one.
_NEGATIVE_SAMPLES = 7
_LONGEST_STEP, _SOFTENING, _TINY = _F(4), _F(1e-3), _F(1e-12)


@_compiled
def _power(base: np.float32, exponent: np.float32) -> np.float32:
    """To about 0.1%, by polynomials on the bits of a float. The library's is not vectorised."""
    bits = _F(base).view(np.int32)
    part = _F(np.int32(bits & 0x7FFFFF)) * _F(2**-23)
    log = _F(np.int32(bits >> 23)) - _F(127)
    log += part * (_F(1.42286) + part * (_F(-0.58208) + part * _F(0.15922)))
    biased = min(max(exponent * log + _F(127), _F(1)), _F(200))
    whole = np.int32(biased)
    part = biased - _F(whole)
    rest = _F(1) + part * (_F(0.69583) + part * (_F(0.22606) + part * _F(0.07811)))
    return _F(np.int32(whole << 23).view(np.float32) * rest)


@_compiled
def _clipped(step: np.float32) -> np.float32:
    return min(max(step, -_LONGEST_STEP), _LONGEST_STEP)


@_compiled
def _attract(own: Singles, others: Singles, a: np.float32, b: np.float32) -> None:
    """`own` holds the lanes' x, y and learning rate in turn, and `others` pairs of x and y."""
    for lane in range(LANES):
        dx, dy = own[lane] - others[2 * lane], own[LANES + lane] - others[2 * lane + 1]
        square = dx * dx + dy * dy + _TINY
        raised = a * _power(square, b)
        force = _F(-2) * b * raised / (square * (_F(1) + raised))
        own[lane] += own[2 * LANES + lane] * _clipped(force * dx)
        own[LANES + lane] += own[2 * LANES + lane] * _clipped(force * dy)


@_compiled
def _repel(own: Singles, others: Singles, a: np.float32, b: np.float32) -> None:
    for lane in range(LANES):
        dx, dy = own[lane] - others[2 * lane], own[LANES + lane] - others[2 * lane + 1]
        square = dx * dx + dy * dy + _TINY
        force = _F(2) * b / ((_SOFTENING + square) * (_F(1) + a * _power(square, b)))
        own[lane] += own[2 * LANES + lane] * _clipped(force * dx)
        own[LANES + lane] += own[2 * LANES + lane] * _clipped(force * dy)


@_compiled
def step_blocks(
    starts: Ints,
    ends: Ints32,
    rates: NDArray[np.uint16],
    before: Singles,
    after: Singles,
    seeds: NDArray[np.uint64],
    epoch: int,
    learning_rate: np.float32,
    momentum: np.float32,
    a: np.float32,
    b: np.float32,
    first: int,
    last: int,
) -> None:
    """Move the points of some blocks of lanes. The graph is a CSR matrix, and `seeds` one a block.

    `before` holds pairs of x and y, and runs on past the last point with the first ones again.
    """
    rows, pairs = len(starts) - 1, before.view(np.int64)
    longest = 0
    for point in range(first * LANES, min(last * LANES, rows)):
        longest = max(longest, starts[point + 1] - starts[point])
    fetched, counts = np.zeros((longest + 1) * LANES, np.int64), np.zeros(LANES, np.int64)
    neighbours, own = fetched.view(np.float32), np.zeros(3 * LANES, np.float32)
    for block in range(first, last):
        lanes, rounds, state = min(LANES, rows - block * LANES), 0, seeds[block]
        for lane in range(lanes):
            point, count = block * LANES + lane, 0
            for edge in range(np.uint64(starts[point]), np.uint64(starts[point + 1])):
                fetched[np.uint64(count * LANES + lane)] = pairs[np.uint32(ends[edge])]
                count += (epoch * rates[edge]) & (ALWAYS - 1) < rates[edge]
            counts[lane], rounds = count, max(rounds, count)
            own[lane], own[LANES + lane] = before[2 * point], before[2 * point + 1]
        for turn in range(rounds):
            for lane in range(LANES):
                own[2 * LANES + lane] = learning_rate if turn < counts[lane] else 0
            # The classic layout moves both ends of an edge, which is listed from both.
            _attract(own, neighbours[2 * LANES * turn :], a, b)
            for _ in range(_NEGATIVE_SAMPLES):
                # A run of points from a random place gives each lane a uniform draw.
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                place = (state >> np.uint64(32)) * np.uint64(rows) >> np.uint64(32)
                _repel(own, before[2 * np.int64(place) :], a, b)
            _attract(own, neighbours[2 * LANES * turn :], a, b)
        for lane in range(lanes):
            point = block * LANES + lane
            for axis in range(2):
                at = 2 * point + axis
                # `after` still holds the epoch before the last.
                after[at] = own[axis * LANES + lane] + momentum * (before[at] - after[at])
