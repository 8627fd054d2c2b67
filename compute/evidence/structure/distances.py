"""Distances, density and connection in the reference, against those on a map."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csgraph

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.evidence.ranks import percentiles, spearman
from mapcheck.compute.evidence.stability.agreement import nearest_on
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress

MOST_K = 30
_BINS = 40
_PAIRS_OF_TWO_ISLANDS = 500


@dataclass(frozen=True, eq=False)
class Shepard:
    counts: Ints
    """Pairs of rows, binned by their distance in the data and on the map."""
    farthest: Floats
    """Where the bins end, in the two spaces."""
    correlation: float
    """Spearman's."""
    estimated: bool
    pairs: int


@dataclass(frozen=True, eq=False)
class Connectivity:
    """One space's large structure."""

    between_islands: Floats
    """The mean distance of each pair of islands, in the order of `combinations`."""
    components: Ints
    """Of the neighbour graph, for k from 1."""


@dataclass(frozen=True, eq=False)
class Density:
    in_data: Floats
    """Each row's percentile, by the distance to its kth nearest. 1 is the densest."""
    on_map: Floats
    correlation: float


def shepard(matrix: Floats, metric: MetricName, layout: Layout, _progress: Progress) -> Shepard:
    from mapcheck.compute.maps.fidelity.scoring import pairs_of_rows

    first, second, sampled = pairs_of_rows(len(matrix))
    spaces = Space.of(matrix, metric), Space.of(layout.coords)
    true, seen = (space.distances(space.keys(first, second)) for space in spaces)
    farthest = np.array([np.quantile(values, 0.999) or 1 for values in (true, seen)])
    counts = np.histogram2d(true, seen, _BINS, [(0, far) for far in farthest])[0].astype(np.int64)
    return Shepard(counts, farthest, spearman(true, seen), sampled, len(first))


def connectivity_of_data(
    matrix: Floats, metric: MetricName, graph: Graph, labels: Ints, _progress: Progress
) -> Connectivity:
    return Connectivity(_between(Space.of(matrix, metric), labels), _components(graph.neighbours))


def connectivity_of_map(layout: Layout, labels: Ints, _progress: Progress) -> Connectivity:
    near = nearest_on(layout.coords, min(MOST_K, len(labels) - 1)).astype(np.int32)
    return Connectivity(_between(Space.of(layout.coords), labels), _components(near))


def density(graph: Graph, layout: Layout, _progress: Progress) -> Density:
    coords, k = layout.coords, min(DEFAULT_K, (len(layout.coords) - 1) // 2)
    radii = (
        graph.distances[:, k - 1],
        np.linalg.norm(coords - coords[nearest_on(coords, k)[:, -1]], axis=1),
    )
    return Density(percentiles(-radii[0]), percentiles(-radii[1]), spearman(*radii))


def _between(space: Space, labels: Ints) -> Floats:
    random = np.random.default_rng(0)
    members = [np.flatnonzero(labels == group) for group in range(labels.max() + 1)]
    pairs = (
        [random.choice(rows, _PAIRS_OF_TWO_ISLANDS) for rows in both]
        for both in combinations(members, 2)
    )
    return np.array([space.distances(space.keys(*ends)).mean() for ends in pairs])


def _components(neighbours: Ints32) -> Ints:
    counts = np.ones(min(MOST_K, neighbours.shape[1]), np.int64)
    for k in range(1, len(counts) + 1):
        counts[k - 1] = csgraph.connected_components(links_of(neighbours[:, :k]), directed=False)[0]
        if counts[k - 1] == 1:
            break
    return counts
