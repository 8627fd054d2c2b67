"""The rows that one test looks at, with their distances and their neighbour graph."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from mapcheck.compute.arrays import Floats, Ints, Ints32, near_unit_size
from mapcheck.compute.evidence.adjacency import neighbours_needed
from mapcheck.compute.evidence.boundary import link_kernels
from mapcheck.compute.neighbours.exact import nearest, nearest_among_few
from mapcheck.compute.neighbours.metrics import SQUARES, Metric
from mapcheck.compute.neighbours.space import Space

# Fewer rows tell fewer axes from noise.
_FEWEST_COMPONENTS, MOST_COMPONENTS, _ROWS_PER_COMPONENT = 10, 50, 40
_NEIGHBOURS, _SHARED_NEIGHBOURS, _ALWAYS_LINKED = 15, 4, 3
_SPARE_AXES, _POWER_ITERATIONS = 10, 4
# Up to this many squared rows times columns, comparing every two rows is the quicker search.
_MOST_WORK_OF_A_PLAIN_SEARCH = 8_000_000


@dataclass(frozen=True, eq=False)
class PointCloud:
    points: NDArray[np.float32]
    space: Space
    """Where neighbours are sought."""

    @classmethod
    def of(cls, points: Floats, metric: Metric) -> "PointCloud":
        """The metric chooses the neighbours. Under an angular one, the rows have unit length."""
        centred = near_unit_size(points - points.mean(axis=0))
        reduced = centred
        count = np.clip(len(points) // _ROWS_PER_COMPONENT, _FEWEST_COMPONENTS, MOST_COMPONENTS)
        if centred.shape[1] > count:
            reduced = centred @ principal_axes(centred, count)
        space = Space.of(reduced) if metric.norm == SQUARES else Space.of(centred, metric.name)
        return cls(np.ascontiguousarray(reduced, np.float32), space)

    @property
    def is_euclidean(self) -> bool:
        """Whether neighbours are sought by `squared_distances`."""
        return self.space.metric.norm == SQUARES

    @cached_property
    def neighbours(self) -> Ints32:
        return self._nearest(neighbours_needed(len(self.points)))

    @property
    def very_nearest(self) -> Ints32:
        return (self.neighbours if "neighbours" in vars(self) else self._nearest(1))[:, 0]

    def _nearest(self, width: int) -> Ints32:
        space = self.space
        if space.has_norm and len(space) * space.points.size <= _MOST_WORK_OF_A_PLAIN_SEARCH:
            return nearest_among_few(space, width)
        return nearest(space, width).neighbours

    @cached_property
    def squared_distances(self) -> NDArray[np.float32]:
        """Infinite from a row to itself."""
        lengths = np.square(self.points).sum(axis=1)
        squares = self.points @ (-2 * self.points.T)
        squares += lengths
        squares += lengths[:, None]
        np.fill_diagonal(squares, np.inf)
        return np.asarray(np.maximum(squares, 0, out=squares))

    @property
    def dimension(self) -> float:
        """Intrinsic, by how the distances to neighbours grow (Levina and Bickel)."""
        squares = np.take_along_axis(self.squared_distances, self.neighbours[:, :_NEIGHBOURS], 1)
        squares = np.sort(squares[squares.min(axis=1) > 0], axis=1)
        growth = np.log(squares[:, -1:] / squares[:, :-1]).mean() / 2 if len(squares) else 0
        return float(1 / growth) if growth else 0

    @cached_property
    def links(self) -> tuple[Ints, Ints]:
        """Neighbours that share neighbours, which a chance link in many dimensions does not.

        Each link's two ends, with the lower first.
        """
        near = np.ascontiguousarray(self.neighbours[:, :_NEIGHBOURS])
        link_kernels.count_shared(
            near, np.full(len(near), -1), shared := np.empty(near.shape, np.int64)
        )
        shared[:, :_ALWAYS_LINKED] = _SHARED_NEIGHBOURS
        starts, places = np.nonzero(shared >= _SHARED_NEIGHBOURS)
        first, second = self._connected(starts.copy(), near[starts, places].astype(np.int64))
        codes = np.sort(np.minimum(first, second) * len(near) + np.maximum(first, second))
        lower, upper = np.divmod(codes[np.diff(codes, prepend=-1) > 0], len(near))
        return lower, upper

    def _connected(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        """With its pieces joined by their closest rows (Borůvka's method)."""
        while True:
            link_kernels.join_pieces(first, second, pieces := np.arange(len(self.points)))
            if not pieces.any():
                return first, second
            sizes, ends = np.bincount(pieces), []
            for piece in np.argsort(sizes, kind="stable")[-np.count_nonzero(sizes) : -1]:
                inside = np.flatnonzero(pieces == piece)
                outward = np.where(pieces == piece, np.inf, self.squared_distances[inside])
                start, end = divmod(int(outward.argmin()), len(pieces))
                ends.append((inside[start], end))
            first, second = np.hstack([[first, second], np.transpose(ends)])


def principal_axes(centred: Floats, count: int) -> Floats:
    """One to a column, by the randomised subspace iteration of Halko, Martinsson and Tropp."""
    is_wide = len(centred) < centred.shape[1]
    tall = centred.T if is_wide else centred
    basis = _random_start(tall.shape[1], int(count) + _SPARE_AXES)
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(tall.T @ (tall @ basis))[0]
    image = np.linalg.qr(tall @ basis)[0]
    left, _, right = np.linalg.svd(image.T @ tall, full_matrices=False)
    return np.asarray(image @ left[:, :count] if is_wide else right[:count].T)


@lru_cache(8)
def _random_start(rows: int, columns: int) -> Floats:
    return np.random.RandomState(0).normal(size=(rows, columns))
