"""The rows that one test looks at, with their distances and their neighbour graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array, eye_array
from sklearn.utils.extmath import randomized_svd

from mapcheck.compute.arrays import Floats, Ints32, Matrix, near_unit_size
from mapcheck.compute.evidence.adjacency import links_of, neighbours_needed
from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.metrics import SQUARES, Metric
from mapcheck.compute.neighbours.space import Space

# Fewer rows tell fewer axes from noise.
_FEWEST_COMPONENTS, MOST_COMPONENTS, _ROWS_PER_COMPONENT = 10, 50, 40
_NEIGHBOURS, _SHARED_NEIGHBOURS, _ALWAYS_LINKED = 15, 4, 3


@dataclass(frozen=True, eq=False)
class PointCloud:
    points: NDArray[np.float32]
    neighbours: Ints32

    @classmethod
    def of(cls, points: Floats, metric: Metric) -> "PointCloud":
        """The metric chooses the neighbours. Under an angular one, the rows have unit length."""
        centred = near_unit_size(points - points.mean(axis=0))
        reduced = centred
        count = np.clip(len(points) // _ROWS_PER_COMPONENT, _FEWEST_COMPONENTS, MOST_COMPONENTS)
        if centred.shape[1] > count:
            reduced = centred @ principal_axes(centred, count)
        space = Space.of(reduced) if metric.norm == SQUARES else Space.of(centred, metric.name)
        neighbours = nearest(space, neighbours_needed(len(points))).neighbours
        return cls(reduced.astype(np.float32), neighbours)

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
    def graph(self) -> Matrix:
        """Neighbours that share neighbours, which a chance link in many dimensions does not."""
        links = links_of(self.neighbours[:, :_NEIGHBOURS]).astype(np.float32)
        around = links + eye_array(len(self.points), dtype=np.float32)
        shared = links.multiply(around @ around.T) >= _SHARED_NEIGHBOURS
        nearest_few = links_of(self.neighbours[:, :_ALWAYS_LINKED])
        return self._connected(nearest_few.maximum(shared).astype(np.float32))

    def _connected(self, links: Matrix) -> Matrix:
        """Symmetric, with its pieces joined by their closest rows (Borůvka's method)."""
        while True:
            links = links.maximum(links.T)
            count, pieces = csgraph.connected_components(links, directed=False)
            if count == 1:
                return links
            ends = []
            for piece in np.argsort(np.bincount(pieces), kind="stable")[:-1]:
                inside = np.flatnonzero(pieces == piece)
                outward = np.where(pieces == piece, np.inf, self.squared_distances[inside])
                start, end = divmod(int(outward.argmin()), len(pieces))
                ends.append((inside[start], end))
            links = links + csr_array(
                (np.ones(len(ends), np.float32), np.transpose(ends)), shape=links.shape
            )


def principal_axes(centred: Floats, count: int) -> Floats:
    """One to a column."""
    return np.asarray(randomized_svd(centred, count, n_iter=4, random_state=0)[2].T)
