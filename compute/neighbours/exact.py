"""Exact nearest neighbours and ranks, from tiles of distances: never an n x n array."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.neighbours import brute_force, kernels
from mapcheck.compute.neighbours.float32_tiles import Float32Keys
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.neighbours.tile_boxes import TILE_COLUMNS
from mapcheck.compute.progress import Progress, no_progress
from mapcheck.compute.threads import ThreadPool, one_blas_thread

_BLOCK_ROWS = 256
_NO_LIMIT = np.finfo(np.float32).max


def nearest(
    space: Space, width: int, progress: Progress = no_progress, rows: Ints | None = None
) -> Graph:
    """The `width` nearest of some rows, or of all. A narrow graph is a slice of a wide one."""
    if not space.has_norm:
        return brute_force.nearest(space, width, progress, _or_all(space, rows))
    rough, places = Float32Keys(space), _places(space, rows)
    neighbours, keys = np.empty((len(places), width), np.int32), np.empty((len(places), width))

    def visit(block: Ints) -> None:
        lines = len(block)
        limits, nearest_keys = np.full(lines, _NO_LIMIT), np.full((lines, width), np.inf)
        held, (sizes, last) = (
            np.empty((lines, 2 * width + TILE_COLUMNS), np.int32),
            np.zeros((2, lines), np.int32),
        )
        state = limits, sizes, held, np.empty(held.shape, np.float32), nearest_keys, last
        asking = (*_asking(space, places[block]), rough.slack, rough.relative)
        end = np.arange(lines), np.empty(0, np.int64), np.empty((lines, 0), np.float32)
        for tile in chain(rough.tiles(places[block], limits), [end]):
            arguments: Any = (*asking, *tile, *state)
            kernels.gather_nearest(*arguments)
        neighbours[block] = space.tie_order[held[:, :width]]
        keys[block] = space.distances(nearest_keys)

    _in_blocks(rough.boxes.columns[places], visit, progress)
    return Graph(neighbours, keys)


def nearest_among_few(space: Space, width: int) -> Ints32:
    """The same as `nearest`, without the set-up that outweighs the search of a few hundred rows."""
    neighbours, keys = np.empty((len(space), width), np.int32), np.full((len(space), width), np.inf)
    kernels.fill_nearest_plainly(space.points, space.norm, space.tie_order, neighbours, keys)
    return neighbours


def ranks_of(
    space: Space, targets: Ints32, progress: Progress = no_progress, rows: Ints | None = None
) -> Ints32:
    """The rank of row `targets[i, j]` as seen from the ith row, where 1 is the nearest."""
    if not space.has_norm:
        return brute_force.ranks_of(space, targets, progress, _or_all(space, rows))
    rough, places = Float32Keys(space), _places(space, rows)
    ranks = np.empty(targets.shape, np.int32)

    def visit(block: Ints) -> None:
        wanted = targets[block].astype(np.int64)
        keys = keys_of(space, space.tie_order[places[block], None], wanted)
        wanted = space.places[wanted]
        order = _by_key_then_place(keys, wanted) + np.arange(0, keys.size, keys.shape[1])[:, None]
        keys, wanted = keys.take(order), wanted.take(order)
        doubt = rough.slack[places[block], None] + rough.relative * keys
        high = keys + doubt
        starts = np.full((len(keys), kernels.BUCKETS), keys.shape[1] - 1, np.int32)
        kernels.fill_starts(high, starts)
        sought = wanted, keys, keys - doubt, high, starts
        passed = np.zeros((len(keys), keys.shape[1] + 1), np.int32)
        asking = _asking(space, places[block])
        for tile in rough.tiles(places[block], high[:, -1]):
            arguments: Any = (*asking, *tile, *sought, passed)
            kernels.count_passed(*arguments)
        found = np.empty(keys.shape, np.int32)
        found.put(order, 1 + passed[:, :-1].cumsum(axis=1))
        ranks[block] = found

    _in_blocks(rough.boxes.columns[places], visit, progress)
    return ranks


def keys_of(space: Space, first: Ints, second: Ints) -> Floats:
    """As `Space.keys`, compiled. `first` is broadcast to the shape of `second`."""
    keys = np.empty(second.shape)
    pairs = np.broadcast_to(first, second.shape).flatten(), second.flatten()
    if not space.has_norm:
        return space.keys(*pairs).reshape(second.shape)
    kernels.fill_keys(space.points, space.norm, *pairs, keys.ravel())
    return keys


def _asking(space: Space, places: Ints) -> tuple[Any, ...]:
    return space.points, space.norm, space.tie_order, places


def _or_all(space: Space, rows: Ints | None) -> Ints:
    return np.arange(len(space)) if rows is None else rows


def _places(space: Space, rows: Ints | None) -> Ints:
    return space.places if rows is None else space.places[rows]


def _by_key_then_place(keys: Floats, places: Ints) -> Ints:
    """The order of each line. A sort that need not be stable is several times quicker."""
    order = np.argsort(keys, axis=1)
    has_ties = (np.diff(np.sort(keys, axis=1), axis=1) == 0).any(axis=1)
    order[has_ties] = np.lexsort((places[has_ties], keys[has_ties]))
    return order


def _in_blocks(columns: Ints, visit: Callable[[Ints], None], progress: Progress) -> None:
    """The rows of a block lie near each other, and so need the same tiles."""
    blocks = np.split(np.argsort(columns), range(_BLOCK_ROWS, len(columns), _BLOCK_ROWS))
    with ThreadPool() as pool, one_blas_thread():
        pool.run([partial(visit, block) for block in blocks if len(block)], progress)
