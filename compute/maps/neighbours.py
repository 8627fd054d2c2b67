"""Exact nearest neighbours and ranks, from blocks of distances: never an n x n array."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from joblib import cpu_count
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from mapcheck.compute.arrays import Floats, Ints32
from mapcheck.compute.maps import kernels
from mapcheck.compute.maps.progress import Progress, unheard
from mapcheck.compute.maps.space import SQUARES, SUM, Space
from mapcheck.compute.maps.values import Graph

_BLOCK_ROWS = 128
_MOST_THREADS = 8


def nearest(space: Space, width: int, progress: Progress = unheard) -> Graph:
    """Each row's `width` nearest other rows. A narrower graph is a slice of a wider one."""
    scan = _Scan.of(space)
    neighbours = np.empty((len(space), width), np.int32)
    keys = np.empty((len(space), width))

    def visit(first: int, rough: Floats) -> None:
        cutoffs = np.array([np.partition(row, width - 1)[width - 1] for row in rough])
        kernels.fill_nearest(
            scan.points, space.combine, first, rough, scan.slack, cutoffs, neighbours, keys
        )

    scan.run(visit, progress)
    place = np.argsort(space.tie_order)
    return Graph(space.tie_order.astype(np.int32)[neighbours[place]], space.distances(keys[place]))


def ranks_of(space: Space, targets: Ints32, progress: Progress = unheard) -> Ints32:
    """The rank of row `targets[i, j]` as seen from row i, where 1 is the nearest."""
    scan = _Scan.of(space)
    place = np.argsort(space.tie_order).astype(np.int32)
    shuffled = np.ascontiguousarray(place[targets[space.tie_order]])
    ranks = np.empty_like(shuffled)

    def visit(first: int, rough: Floats) -> None:
        kernels.fill_ranks(scan.points, space.combine, first, rough, scan.slack, shuffled, ranks)

    scan.run(visit, progress)
    return ranks[place]


@dataclass(frozen=True, eq=False)
class _Scan:
    """A space in tie order, with a quick way to rough keys and a bound on their error."""

    points: Floats
    slack: Floats
    rough_keys: Callable[[slice], Floats]

    @classmethod
    def of(cls, space: Space) -> "_Scan":
        points = space.points[space.tie_order]
        rows, columns = points.shape
        if space.combine != SQUARES:
            name = "cityblock" if space.combine == SUM else "chebyshev"
            return cls(points, np.zeros(rows), lambda part: cdist(points[part], points, name))

        # |a - b|^2 = [-2a, 1, |a|^2] . [b, |b|^2, 1]. Its error grows with |a|^2, so centre first.
        extended = np.ones((rows, columns + 2))
        centred = np.subtract(points, np.median(points[:1001], axis=0), out=extended[:, :columns])
        squares = extended[:, columns] = np.einsum("ij,ij->i", centred, centred)

        def rough_keys(part: slice) -> Floats:
            left = np.column_stack([-2 * centred[part], extended[part, -1], squares[part]])
            return np.asarray(left @ extended.T)

        limits = np.finfo(float)
        return cls(points, 8 * (columns + 4) * limits.eps * squares + limits.tiny, rough_keys)

    def run(self, visit: Callable[[int, Floats], None], progress: Progress) -> None:
        def one_block(first: int) -> None:
            rough = self.rough_keys(slice(first, first + _BLOCK_ROWS))
            np.fill_diagonal(rough[:, first:], np.inf)
            visit(first, rough)

        firsts = range(0, len(self.points), _BLOCK_ROWS)
        pool = ThreadPoolExecutor(min(cpu_count(), _MOST_THREADS))
        with threadpool_limits(1, "blas"):
            try:
                for done, _ in enumerate(pool.map(one_block, firsts), 1):
                    progress(done / len(firsts))
            finally:
                pool.shutdown(cancel_futures=True)
