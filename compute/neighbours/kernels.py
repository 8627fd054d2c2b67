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
from mapcheck.compute.neighbours.metrics import LARGEST, SQUARES, SUM
from mapcheck.compute.neighbours.space import NOISE_BITS

BUCKETS = 256
_LANES = 64
# Unsigned, so that an index is not checked for being negative.
_STEP = np.uint64(1)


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


@njit(cache=True, nogil=True)
def fill_nearest_plainly(
    points: Floats, norm: int, order: Ints, neighbours: Ints32, keys: Floats
) -> None:
    """By comparing every two rows. Each meets the others in tie order. `keys` comes infinite."""
    last = keys.shape[1] - 1
    for place in range(len(order)):
        for earlier in range(place):
            row, other = order[place], order[earlier]
            key = _exact_key(points, row, other, norm)
            for _ in range(2):
                if key < keys[row, last]:
                    at = last
                    while at and keys[row, at - 1] > key:
                        keys[row, at], neighbours[row, at] = (
                            keys[row, at - 1],
                            neighbours[row, at - 1],
                        )
                        at -= 1
                    keys[row, at], neighbours[row, at] = key, other
                row, other = other, row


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


@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def fill_box_keys(
    seen: Floats, padding: Floats, low: Floats, high: Floats, norm: int, keys: Floats
) -> None:
    """The key from each point to each box. All but `keys`, which comes zeroed, go axis by axis."""
    for box in range(len(keys)):
        found = keys[box]
        for axis in range(len(seen)):
            at, least, most = seen[axis], low[axis, box], high[axis, box]
            for n in range(len(found)):
                gap = max(max(least - at[n], at[n] - most) - padding[n], 0.0)
                added = found[n] + (gap * gap if norm == SQUARES else gap)
                found[n] = max(found[n], gap) if norm == LARGEST else added


@njit(cache=True, nogil=True)
def mask_tile(tile: Singles, own: Ints, first: int, count: int) -> None:
    """Put out of reach each row's own key, and the unused end of the last lanes."""
    for line in range(len(own)):
        if first <= own[line] < first + count:
            tile[line, own[line] - first] = np.inf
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
    lines: Ints,
    others: Ints,
    tile: Singles,
    limits: Singles,
    sizes: Ints32,
    held: Ints32,
    guesses: Singles,
    keys: Floats,
    last: Ints32,
) -> None:
    """Add a tile's candidates to those held. With no `others`, put the nearest first, in order.

    `keys` comes infinite. Its last column and `last` give the row that a candidate must beat.
    """
    width, is_over = keys.shape[1], len(others) == 0
    found, exact = np.empty(held.shape[1], np.int32), np.empty(held.shape[1])
    kept = np.empty(held.shape[1], np.float32)
    for at in range(len(lines)):
        line = lines[at]
        mine, rough, size = held[line], guesses[line], np.uint64(sizes[line])
        for n in range(_within(tile[at], len(others), limits[line], found)):
            column = np.uint32(found[n])
            mine[size], rough[size] = others[column], tile[at, column]
            size += _STEP
        if size > width + width // 2 or is_over:
            highest = np.float32(0)
            for n in range(size):
                highest = max(highest, rough[n])
            cutoff = _cutoff(rough, int(size), width, highest)
            limit = np.float32((cutoff + 2 * slack[places[line]]) * (1 + 3 * relative))
            limits[line], before, size = min(limit, limits[line]), size, np.uint64(0)
            for n in range(before):
                guess = rough[n]
                mine[size], rough[size] = mine[n], guess
                size += np.uint64(guess <= limit)
        if size > 2 * width or is_over:
            # Only exact keys can tell the rest apart.
            row, bar, before, size = order[places[line]], keys[line, -1], size, np.uint64(0)
            for n in range(before):
                key = _exact_key(points, row, order[mine[n]], norm)
                exact[size], found[size], kept[size] = key, mine[n], rough[n]
                size += np.uint64((key < bar) | ((key == bar) & (mine[n] <= last[line])))
            for n in range(size):
                # Counting is vectorised, and so quicker than sorting.
                key, place, slot = exact[n], found[n], 0
                for m in range(size):
                    slot += (exact[m] < key) | ((exact[m] == key) & (found[m] < place))
                if slot < width:
                    keys[line, slot], mine[slot], rough[slot] = key, place, kept[n]
            size, last[line] = np.uint64(width), mine[width - 1]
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
    lines: Ints,
    others: Ints,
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
    for at in range(len(lines)):
        line = np.uint64(lines[at])
        top = high[line, width - 1]
        for n in range(_within(tile[at], len(others), np.float32(top), found)):
            column = np.uint32(found[n])
            guess = min(np.float64(tile[at, column]), top)
            slot = np.uint64(starts[line, np.uint64(_bucket(guess, top))])
            while high[line, slot] < guess:
                slot += _STEP
            if guess >= low[line, slot]:
                other, key = others[column], keys[line, slot]
                if other != targets[line, slot]:
                    key = _exact_key(points, order[places[line]], order[other], norm)
                while slot < width and (key, other) >= (keys[line, slot], targets[line, slot]):
                    slot += _STEP
            passed[line, slot] += 1
