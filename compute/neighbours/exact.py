"""Exact nearest neighbours and ranks, from tiles of distances: never an n x n array."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.neighbours import brute_force, kernels
from mapcheck.compute.neighbours.float32_tiles import TILE_COLUMNS, Float32Keys
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, no_progress
from mapcheck.compute.threads import ThreadPool, one_blas_thread

_BLOCK_ROWS = 192


def nearest(
    space: Space, width: int, progress: Progress = no_progress, rows: Ints | None = None
) -> Graph:
    """The `width` nearest of some rows, or of all. A narrow graph is a slice of a wide one."""
    if not space.has_norm:
        return brute_force.nearest(space, width, progress, _or_all(space, rows))
    rough, places = Float32Keys(space), _places(space, rows)
    neighbours, keys = np.empty((len(places), width), np.int32), np.empty((len(places), width))

    def visit(block: slice) -> None:
        lines = len(places[block])
        limits = np.full(lines, np.finfo(np.float32).max)
        held = np.empty((lines, 2 * width + TILE_COLUMNS), np.int32)
        state = limits, np.zeros(lines, np.int32), held, np.empty(held.shape, np.float32)
        asking = (*_asking(space, places[block]), rough.slack, rough.relative)
        for tile in rough.tiles(places[block]):
            arguments: Any = (*asking, *tile, *state, keys[block])
            kernels.gather_nearest(*arguments)
        neighbours[block] = space.tie_order[held[:, :width]]
        keys[block] = space.distances(keys[block])

    _in_blocks(len(places), visit, progress)
    return Graph(neighbours, keys)


def ranks_of(
    space: Space, targets: Ints32, progress: Progress = no_progress, rows: Ints | None = None
) -> Ints32:
    """The rank of row `targets[i, j]` as seen from the ith row, where 1 is the nearest."""
    if not space.has_norm:
        return brute_force.ranks_of(space, targets, progress, _or_all(space, rows))
    rough, places = Float32Keys(space), _places(space, rows)
    ranks = np.empty(targets.shape, np.int32)

    def visit(block: slice) -> None:
        # In order of place first, so that the stable sort by key settles ties.
        by_place = np.argsort(space.places[targets[block]], axis=1)
        wanted = np.take_along_axis(targets[block], by_place, 1).astype(np.int64)
        keys = keys_of(space, space.tie_order[places[block], None], wanted)
        by_key = np.argsort(keys, axis=1, kind="stable")
        keys = np.take_along_axis(keys, by_key, 1)
        wanted, columns = (np.take_along_axis(part, by_key, 1) for part in (wanted, by_place))
        doubt = rough.slack[places[block], None] + rough.relative * keys
        starts = np.full((len(keys), kernels.BUCKETS), keys.shape[1] - 1, np.int32)
        kernels.fill_starts(keys + doubt, starts)
        sought = space.places[wanted], keys, keys - doubt, keys + doubt, starts
        passed = np.zeros((len(keys), keys.shape[1] + 1), np.int32)
        asking = _asking(space, places[block])
        for tile in rough.tiles(places[block]):
            arguments: Any = (*asking, *tile, *sought, passed)
            kernels.count_passed(*arguments)
        np.put_along_axis(ranks[block], columns, 1 + passed[:, :-1].cumsum(axis=1), 1)

    _in_blocks(len(places), visit, progress)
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


def _in_blocks(rows: int, visit: Callable[[slice], None], progress: Progress) -> None:
    blocks = [slice(first, first + _BLOCK_ROWS) for first in range(0, rows, _BLOCK_ROWS)]
    with ThreadPool() as pool, one_blas_thread():
        pool.run([partial(visit, block) for block in blocks], progress)
