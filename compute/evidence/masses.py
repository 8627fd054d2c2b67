"""The masses of a crowded space, where other groups stand in any straight view of two.

The rows are cut into cells, with no regard to any map. Two cells that touch are one mass unless a
thin stretch lies between them, so it takes a thin stretch on every way round to part two masses.
"""

from itertools import combinations

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import csgraph

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.evidence.line import in_the_tube, on_the_line
from mapcheck.compute.evidence.profile import Profile
from mapcheck.compute.evidence.routes import Routes
from mapcheck.compute.maps.space import Space

# For all the cells together: along a curve, each step is one more chance of a false cut.
_LEVEL = 0.002
_MOST_NODES = 1500
# A smaller cell can show a thin stretch on neither side, and would join whatever it touches.
_FEWEST_IN_A_CELL = 50


def masses_of(space: Space, signal: Floats, routes: list[Routes]) -> Ints:
    """Each row's mass."""
    links = routes[-1].links
    cells = cells_of(links)
    members = [np.flatnonzero(cells == cell) for cell in range(cells.max() + 1)]
    touching = _contracted(links, cells).toarray()
    joined, level = DisjointSet(range(len(members))), _LEVEL / len(members)

    def is_thin_between(a: Ints, b: Ints) -> bool:
        kept = in_the_tube(signal, a, b)
        if Profile.of("line", on_the_line(space, a, b), kept, a, b).dip.p > level:
            return False
        kept[a] = kept[b] = True
        return all(Profile.of("route", r.places(a, b)[0], kept, a, b).dip.p < level for r in routes)

    for a, b in sorted(combinations(range(len(members)), 2), key=lambda pair: -touching[pair]):
        if touching[a, b] and not (
            joined.connected(a, b) or is_thin_between(members[a], members[b])
        ):
            joined.merge(a, b)
    return np.array([joined[cell] for cell in range(len(members))])[cells]


def cells_of(links: Matrix) -> Ints:
    """Louvain's communities. Many rows are first gathered around some random ones."""
    seeds = np.random.default_rng(0).permutation(links.shape[0])[:_MOST_NODES]
    nearest = csgraph.dijkstra(links, indices=seeds, min_only=True, return_predecessors=True)[2]
    nodes = np.unique(nearest, return_inverse=True)[1]
    network = nx.from_scipy_sparse_array(_contracted(links, nodes))
    cells = np.zeros(len(seeds), np.int64)
    for number, community in enumerate(nx.community.louvain_communities(network, seed=0)):
        cells[list(community)] = number
    cells = cells[nodes]
    while cells.any() and (sizes := np.bincount(cells)).min() < _FEWEST_IN_A_CELL:
        touching = _contracted(links, cells).toarray()[small := sizes.argmin()]
        touching[small] = 0
        cells = np.unique(np.where(cells == small, touching.argmax(), cells), return_inverse=True)[
            1
        ]
    return np.asarray(cells)


def _contracted(links: Matrix, groups: Ints) -> Matrix:
    """How many links there are from each group to each."""
    starts, ends = links.tocoo().coords
    return sparse.csr_array((np.ones(len(starts)), (groups[starts], groups[ends])))
