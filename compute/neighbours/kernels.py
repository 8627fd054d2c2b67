"""Compiled inner loops of the exact neighbour search and ranking.

They read tiles of rough keys, and work out an exact key only where those leave the order in doubt.
A row is known by its place in the tie order, so the lower place wins a tie; `order` gives the row.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from mapcheck.compute.arrays import Floats, Ints, Ints32, Singles
from mapcheck.compute.neighbours.metrics import SQUARES, SUM
from mapcheck.compute.neighbours.space import NOISE_BITS

BUCKETS = 256
_LANES = 64


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _exact_key(points: Floats, a: int, b: int, norm: int) -> float:
    key = 0.0
    if norm == SQUARES:
        for column in range(points.shape[1]):
            gap = points[a, column] - points[b, column]
            key += gap * gap
    elif norm == SUM:
        for column in range(points.shape[1]):
            key += abs(points[a, column] - points[b, column])
    else:
        for column in range(points.shape[1]):
            key = max(key, abs(points[a, column] - points[b, column]))
    bits = np.float64(key).view(np.int64) + (1 << NOISE_BITS - 1)
    return float(np.int64(bits >> NOISE_BITS << NOISE_BITS).view(np.float64))


@njit(cache=True, nogil=True)
def fill_keys(points: Floats, norm: int, first: Ints, second: Ints, keys: Floats) -> None:
    for pair in range(len(keys)):
        keys[pair] = _exact_key(points, first[pair], second[pair], norm)


@njit(cache=True, nogil=True, fastmath={"contract", "nnan", "nsz"})
def fill_tile(
    left: NDArray[Any], columns: NDArray[Any], first: int, count: int, norm: int, tile: Singles
) -> None:
    """Rough keys by taking differences. `columns` has one row for each dimension."""
    for line in range(len(left)):
        keys = tile[line]
        for n in range(count):
            keys[n] = 0
        for dimension in range(left.shape[1]):
            here, there = left[line, dimension], columns[dimension, first : first + count]
            if norm == SQUARES:
                for n in range(count):
                    gap = np.float32(here - there[n])
                    keys[n] += gap * gap
            elif norm == SUM:
                for n in range(count):
                    keys[n] += abs(np.float32(here - there[n]))
            else:
                for n in range(count):
                    keys[n] = max(keys[n], abs(np.float32(here - there[n])))


@njit(cache=True, nogil=True)
def mask_tile(tile: Singles, places: Ints, first: int, count: int) -> None:
    """Put out of reach each row's own key, and the unused end of the last lanes."""
    for line in range(len(places)):
        if first <= places[line] < first + count:
            tile[line, places[line] - first] = np.inf
        for n in range(count, -(-count // _LANES) * _LANES):
            tile[line, n] = np.inf


@intrinsic
def _hits(_context: Any, keys: Any, start: Any, limit: Any) -> Any:
    """One bit for each of the next keys: is it within the limit? LLVM will not vectorise a loop."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        lanes = ir.VectorType(ir.FloatType(), _LANES)
        data = context.make_array(keys)(context, builder, values[0]).data
        loaded = builder.load(builder.bitcast(builder.gep(data, [values[1]]), lanes.as_pointer()))
        loaded.align = 4
        one = builder.insert_element(lanes(None), values[2], ir.IntType(32)(0))
        limits = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), _LANES)(None))
        return builder.bitcast(builder.fcmp_ordered("<=", loaded, limits), ir.IntType(_LANES))

    return types.uint64(keys, types.int64, types.float32), emit


@intrinsic
def _trailing_zeros(_context: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.uint64), emit


@njit(cache=True, nogil=True)
def _within(keys: Singles, count: int, limit: np.float32, found: Ints32) -> int:
    """List the columns up to a limit. Most lanes hold none, and are passed with one branch."""
    total = 0
    for start in range(0, count, _LANES):
        hits: Any = _hits(keys, start, limit)  # type: ignore[call-arg]
        while hits:
            found[np.uint64(total)] = start + _trailing_zeros(hits)
            total += 1
            hits &= hits - np.uint64(1)
    return total


@njit(cache=True, nogil=True)
def _cutoff(guesses: Singles, count: int, width: int, high: np.float32) -> np.float32:
    """A key with at least `width` of the guesses up to it, and few more. `high` has all."""
    low = np.float32(0)
    for _ in range(40):
        middle, under = np.float32(0.5) * (low + high), np.int32(0)
        for n in range(count):
            under = np.int32(under + (guesses[n] <= middle))
        if under < width:
            low = middle
            continue
        high = middle
        if under <= width + width // 16:
            break
    return high


@njit(cache=True, nogil=True)
def gather_nearest(
    points: Floats,
    norm: int,
    order: Ints,
    places: Ints,
    slack: Floats,
    relative: float,
    first: int,
    count: int,
    tile: Singles,
    limits: Singles,
    sizes: Ints32,
    held: Ints32,
    guesses: Singles,
    keys: Floats,
) -> None:
    """Add a tile's candidates to those held. After the last tile, the nearest lead, in order."""
    width, is_last = keys.shape[1], first + count == len(order)
    found = np.empty(tile.shape[1], np.int32)
    for line in range(len(places)):
        mine, rough, size = held[line], guesses[line], sizes[line]
        for n in range(_within(tile[line], count, limits[line], found)):
            mine[size], rough[size] = first + found[n], tile[line, found[n]]
            size += 1
        if size > 2 * width or is_last:
            highest = np.float32(0)
            for n in range(size):
                highest = max(highest, rough[n])
            cutoff = _cutoff(rough, size, width, highest)
            limit = np.float32((cutoff + 2 * slack[places[line]]) * (1 + 3 * relative))
            limits[line], before, size = min(limit, limits[line]), size, 0
            for n in range(before):
                guess = rough[n]
                mine[size], rough[size] = mine[n], guess
                size += guess <= limit
        if size > 2 * width or is_last:
            # Only exact keys can tell the rest apart. The sort is stable, which settles ties.
            exact, row, before, size = keys[line], order[places[line]], size, 0
            for n in range(before):
                other, guess = mine[n], rough[n]
                key = _exact_key(points, row, order[other], norm)
                if size == width and key >= exact[width - 1]:
                    continue
                size = min(size + 1, width)
                slot = size - 1
                while slot > 0 and key < exact[slot - 1]:
                    exact[slot], mine[slot] = exact[slot - 1], mine[slot - 1]
                    rough[slot] = rough[slot - 1]
                    slot -= 1
                exact[slot], mine[slot], rough[slot] = key, other, guess
        sizes[line] = size


@njit(cache=True, nogil=True)
def _bucket(key: float, top: float) -> int:
    return int(min(max(key, 0.0) * ((BUCKETS - 1) / top), BUCKETS - 1))


@njit(cache=True, nogil=True)
def fill_starts(high: Floats, starts: Ints32) -> None:
    """For each bucket of keys, the first target that a key in it may come before."""
    for line in range(len(high)):
        bucket = 0
        for slot in range(high.shape[1]):
            reach = _bucket(high[line, slot], high[line, -1])
            while bucket <= reach:
                starts[line, bucket] = slot
                bucket += 1


@njit(cache=True, nogil=True, error_model="numpy")
def count_passed(
    points: Floats,
    norm: int,
    order: Ints,
    places: Ints,
    first: int,
    count: int,
    tile: Singles,
    targets: Ints,
    keys: Floats,
    low: Floats,
    high: Floats,
    starts: Ints32,
    passed: Ints32,
) -> None:
    """Count each column under the first target that it comes before. Targets come in order."""
    width = keys.shape[1]
    found = np.empty(tile.shape[1], np.int32)
    for line in range(len(places)):
        top = high[line, width - 1]
        for n in range(_within(tile[line], count, np.float32(top), found)):
            other = first + found[n]
            guess = min(np.float64(tile[line, found[n]]), top)
            slot = starts[line, _bucket(guess, top)]
            while high[line, slot] < guess:
                slot += 1
            if guess >= low[line, slot]:
                key = keys[line, slot]
                if other != targets[line, slot]:
                    key = _exact_key(points, order[places[line]], order[other], norm)
                while slot < width and (key, other) >= (keys[line, slot], targets[line, slot]):
                    slot += 1
            passed[line, slot] += 1
