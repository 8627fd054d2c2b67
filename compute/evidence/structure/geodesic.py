"""Distances along the data, which follow a curve where a straight line would leave it."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints, Mask, Matrix
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.neighbours.graph import Graph

_ANCHORS = 5
# Per piece, when looking for its nearest other piece.
_ROWS_TRIED = 300
_ROWS_SEARCHED = 5000


class Geodesics:
    def __init__(self, points: Floats, graph: Graph, k: int) -> None:
        self._points, self._neighbours = points, graph.neighbours
        # A length of zero would read as no link.
        tiny = 1e-12 * (np.ptp(points) or 1)
        links = links_of(graph.neighbours[:, :k], graph.distances[:, :k] + tiny)
        self.links = _in_one_piece(links.maximum(links.T), points, tiny)
        self._from: dict[bytes, tuple[Floats, Ints]] = {}

    def places(self, a: Ints, b: Ints) -> tuple[Floats, Mask]:
        """Each row's place on the way from a to b, and whether it is on that way at all.

        By the law of cosines: on data that can be unrolled flat, this is a plain projection.
        """
        (from_a, _), (from_b, _) = self._squares_from(a), self._squares_from(b)
        # No more out of the way than the groups' own rows, which leaves out a third group.
        detours = self.detours(a, b)
        usual = max(np.quantile(detours[group], 0.9) for group in (a, b))
        return (from_a - from_b) / (2 * self._length(a, b)), detours <= max(1.3 * usual, 0.15)

    def detours(self, a: Ints, b: Ints) -> Floats:
        """How much longer the way from a to b is through each row, as a share of its length."""
        (from_a, _), (from_b, _) = self._squares_from(a), self._squares_from(b)
        return np.asarray((np.sqrt(from_a) + np.sqrt(from_b)) / self._length(a, b) - 1)

    def middle(self, group: Ints) -> int:
        members = self._points[group]
        return int(group[np.square(members - np.median(members, axis=0)).sum(axis=1).argmin()])

    def _length(self, a: Ints, b: Ints) -> float:
        return float(np.sqrt(self._squares_from(a)[0][self._squares_from(b)[1]].mean())) or 1.0

    def _squares_from(self, group: Ints) -> tuple[Floats, Ints]:
        if (key := group.tobytes()) not in self._from:
            middle = self.middle(group)
            anchors = np.r_[middle, self._neighbours[middle, : _ANCHORS - 1]]
            squares = np.square(csgraph.dijkstra(self.links, indices=anchors)).mean(axis=0)
            self._from[key] = squares, anchors
        return self._from[key]


def _in_one_piece(links: Matrix, points: Floats, tiny: float) -> Matrix:
    """Link each piece to its nearest, until one is left."""
    random = np.random.default_rng(0)
    while True:
        count, pieces = csgraph.connected_components(links, directed=False)
        if count == 1:
            return links
        added = []
        order = np.argsort(pieces, kind="stable")
        members = np.split(order, np.bincount(pieces).cumsum()[:-1])
        for inside in sorted(members, key=len)[:-1]:
            # The closest pair of a sample, and then of what lies around that pair.
            outside = np.flatnonzero(pieces != pieces[inside[0]])
            here = random.permutation(inside)[:_ROWS_TRIED]
            there = random.permutation(outside)[:_ROWS_SEARCHED]
            start = here[KDTree(points[there]).query(points[here])[0].argmin()]
            end = outside[np.square(points[outside] - points[start]).sum(axis=1).argmin()]
            start = inside[np.square(points[inside] - points[end]).sum(axis=1).argmin()]
            added.append((np.linalg.norm(points[start] - points[end]) + tiny, start, end))
        lengths, starts, ends = zip(*added, strict=True)
        bridges = sparse.csr_array((lengths, (starts, ends)), shape=links.shape)
        links = links.maximum(bridges).maximum(bridges.T)
