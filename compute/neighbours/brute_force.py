"""Neighbours and ranks under any metric, by sorting all the distances from a block of rows."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import Space, without_rounding_noise
from mapcheck.compute.progress import Progress
from mapcheck.compute.threads import ThreadPool

_DISTANCES_PER_BLOCK = 1 << 20


def nearest(space: Space, width: int, progress: Progress, rows: Ints) -> Graph:
    neighbours, distances = np.empty((len(rows), width), np.int32), np.empty((len(rows), width))

    def keep(block: slice, order: Ints, keys: Floats) -> None:
        neighbours[block] = space.tie_order[order[:, :width]]
        distances[block] = np.take_along_axis(keys, order[:, :width], 1)

    _sort_blocks(space, rows, keep, progress)
    return Graph(neighbours, distances)


def ranks_of(space: Space, targets: Ints32, progress: Progress, rows: Ints) -> Ints32:
    ranks = np.empty(targets.shape, np.int32)

    def keep(block: slice, order: Ints, _keys: Floats) -> None:
        by_place = np.empty_like(order)
        np.put_along_axis(by_place, order, np.arange(1, len(space) + 1), 1)
        ranks[block] = np.take_along_axis(by_place, space.places[targets[block]], 1)

    _sort_blocks(space, rows, keep, progress)
    return ranks


def _sort_blocks(
    space: Space, rows: Ints, keep: Callable[[slice, Ints, Floats], None], progress: Progress
) -> None:
    """The columns are in tie order, so that a stable sort settles ties."""
    others, step = space.points[space.tie_order], max(1, _DISTANCES_PER_BLOCK // len(space))

    def visit(block: slice) -> None:
        keys = without_rounding_noise(space.metric.distances(space.points[rows[block]], others))
        keys[np.arange(len(keys)), space.places[rows[block]]] = np.inf
        keep(block, np.argsort(keys, axis=1, kind="stable"), keys)

    with ThreadPool() as pool:
        firsts = range(0, len(rows), step)
        pool.run([partial(visit, slice(first, first + step)) for first in firsts], progress)
