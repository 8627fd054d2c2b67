"""The local and the global score of a map, as a search uses them."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.stats import rankdata

from mapcheck.compute.arrays import Floats, Ints, Matrix, near_unit_size
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.evidence.tuning.search_log import Scores
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.neighbours.exact import keys_of
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import Space

# With more, one link may jump between two turns of a roll.
_LINKS = 7
_SOURCES, _MOST_PAIRS = 150, 50_000


class GeodesicRanks:
    """Straight-line distances would reward a map that lays a curved sheet over itself."""

    def __init__(self, space: Space, graph: Graph) -> None:
        rows, random = len(space), np.random.default_rng(0)
        sources = random.permutation(rows)[:_SOURCES]
        lengths = csgraph.dijkstra(_connected_links(space, graph), directed=False, indices=sources)
        source, self._second = np.divmod(random.permutation(lengths.size)[:_MOST_PAIRS], rows)
        self._first = sources[source]
        self._ranks = _centred_ranks(lengths[source, self._second])

    def correlation(self, coords: Floats) -> float:
        plane = near_unit_size(coords)
        ranks = _centred_ranks(np.square(plane[self._first] - plane[self._second]).sum(axis=1))
        spread = np.sqrt((ranks * ranks).sum() * (self._ranks * self._ranks).sum())
        return float((ranks * self._ranks).sum() / spread) if spread else 0.0


def scores_of(fidelity: Fidelity, k: int, geodesic: float) -> Scores:
    """The curves end at the wider neighbourhood."""
    return Scores(
        overlap=fidelity.overlap[k - 1],
        geodesic=geodesic,
        trustworthiness=fidelity.trustworthiness[k - 1],
        wide_trustworthiness=fidelity.trustworthiness[-1],
    )


def _centred_ranks(values: Floats) -> Floats:
    return np.asarray(rankdata(values) - (len(values) + 1) / 2)


def _connected_links(space: Space, graph: Graph) -> Matrix:
    """Each piece of the neighbour graph is linked to the one nearest to it, until one is left."""
    # 1 - cos is the square of a length.
    power = 0.5 if space.metric.is_angular else 1
    lengths = graph.distances[:, :_LINKS] ** power
    # A length of zero would read as no link.
    tiny = 1e-12 * (lengths.max() or 1)
    links = links_of(graph.neighbours[:, :_LINKS], lengths + tiny)

    def nearest(row: int, among: Ints) -> tuple[int, float]:
        keys = keys_of(space, np.array([row]), among)
        return int(among[keys.argmin()]), float(space.distances(keys).min() ** power + tiny)

    while True:
        count, pieces = csgraph.connected_components(links, directed=False)
        if count == 1:
            return links
        added = []
        for piece in range(count):
            inside, outside = np.flatnonzero(pieces == piece), np.flatnonzero(pieces != piece)
            end, _ = nearest(inside[0], outside)
            start, length = nearest(end, inside)
            added.append((length, start, end))
        spans, starts, ends = zip(*added, strict=True)
        links = links.maximum(sparse.csr_array((spans, (starts, ends)), shape=links.shape))
