"""Which rows hang together in a neighbour graph, and by how many threads."""

import math

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mapcheck.compute.arrays import Ints, Ints32, Mask, Matrix
from mapcheck.compute.evidence.profile import ON_ITS_SIDE
from mapcheck.compute.maps.values import Graph

# Of evenly spread rows along a line, the worst case, falling into pieces.
_CHANCE_OF_A_BREAK = 0.005
_THREAD_NEIGHBOURS = 10
# A row that fewer of its neighbours list in turn is on the fringe, and holds nothing together.
_SETTLED = 0.5
_MOST_ASTRAY = 0.25


def neighbours_needed(rows: int) -> int:
    """A line of rows breaks where a hole outspans k of them: at each row, by chance, 2 in 2^k."""
    return min(math.ceil(math.log2(2 * rows / _CHANCE_OF_A_BREAK)), rows - 1)


def links_of(neighbours: Ints32, weights: Matrix = None) -> Matrix:
    rows, k = neighbours.shape
    values = np.ones(neighbours.size, np.int32) if weights is None else weights.flatten()
    starts = np.arange(0, neighbours.size + 1, k)
    return sparse.csr_array((values, neighbours.flatten(), starts), shape=(rows, rows))


def has_thick_way(graph: Graph, a: Ints, b: Ints, quantile: float) -> bool:
    """Whether rows as dense as the groups' own lead from one to the other, by any way round.

    `quantile` is how far into a group's sparser rows still counts as its own.
    """
    reach = graph.distances[:, :_THREAD_NEIGHBOURS][:, -1]
    usual = max(np.quantile(reach[group], quantile) for group in (a, b))
    thick = reach <= usual
    links = links_of(
        graph.neighbours, (graph.distances <= usual) & thick[:, None] & thick[graph.neighbours]
    )
    links.eliminate_zeros()
    count, pieces = csgraph.connected_components(links, directed=False)
    of_a, of_b = (np.bincount(pieces[group], minlength=count) / len(group) for group in (a, b))
    return bool(np.minimum(of_a, of_b).max() >= quantile / 3)


def parting(pieces: Ints, a: Ints, b: Ints) -> tuple[Mask, Mask] | None:
    """The rows of each group's pieces, if the groups are mostly in different ones. -1 is none."""
    size = pieces.max() + 2
    of_a, of_b = (np.bincount(pieces[g] + 1, minlength=size) / len(g) for g in (a, b))
    lead = np.r_[0, (of_a - of_b)[1:]][pieces + 1]
    apart = min((lead[a] > 0).mean(), (lead[b] < 0).mean()) > ON_ITS_SIDE
    mixed = max((lead[a] < 0).mean(), (lead[b] > 0).mean()) > _MOST_ASTRAY
    return (lead > 0, lead < 0) if apart and not mixed else None


class Web:
    """Pieces are what holds together by mutual neighbours, which stray rows never are."""

    def __init__(self, neighbours: Ints32) -> None:
        links = links_of(neighbours)
        mutual = links.multiply(links.T)
        settled = sparse.diags_array(
            mutual.sum(axis=1) >= _SETTLED * neighbours.shape[1], dtype=np.int32
        )
        pieces = csgraph.connected_components(settled @ mutual @ settled, directed=False)[1]
        self._is_core = np.bincount(pieces)[pieces] > neighbours.shape[1]
        # A row outside the large pieces goes with its nearest neighbour inside one.
        first = neighbours[np.arange(len(pieces)), self._is_core[neighbours].argmax(axis=1)]
        self.pieces = np.where(
            self._is_core, pieces, np.where(self._is_core[first], pieces[first], -1)
        )
        near = links_of(neighbours[:, :_THREAD_NEIGHBOURS])
        self._near = near.maximum(near.T)

    def threads(self, side_a: Mask, side_b: Mask) -> int:
        """How many chains of near rows, with no row in common, lead from one side to the other."""
        rows = len(self.pieces)
        starts, ends = (
            sparse.csr_array((s & self._is_core)[None].astype(np.int32)) for s in (side_a, side_b)
        )
        inner = sparse.diags_array(~(side_b & self._is_core), dtype=np.int32) @ self._near
        # Each row has a way in and a way out, joined by an edge that one chain fills.
        network = sparse.block_array(
            [
                [None, sparse.eye_array(rows, dtype=np.int32), None, None],
                [inner, None, None, ends.T],
                [starts, None, sparse.csr_array((1, 1), dtype=np.int32), None],
                [None, None, None, sparse.csr_array((1, 1), dtype=np.int32)],
            ],
            format="csr",
        )
        network.indices, network.indptr = (
            network.indices.astype(np.int32),
            network.indptr.astype(np.int32),
        )
        return int(csgraph.maximum_flow(network, 2 * rows, 2 * rows + 1).flow_value)

    def frontier(self, side_a: Mask, side_b: Mask) -> Ints:
        """The rows of either side that are near a row off that side."""
        off_a, off_b = (self._near @ (~side).astype(np.int32) > 0 for side in (side_a, side_b))
        return np.flatnonzero((side_a & off_a) | (side_b & off_b))
