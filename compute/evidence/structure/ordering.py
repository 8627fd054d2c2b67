"""Rows in order along the way from one group to another, through the neighbour graph."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.sparse import csgraph

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP
from mapcheck.compute.evidence.ranks import spearman
from mapcheck.compute.evidence.structure.geodesic import Geodesics
from mapcheck.compute.neighbours.classical_scaling import coordinate_space
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName, metric_named
from mapcheck.compute.progress import Progress

NEIGHBOURS = 10
_OTHER_NEIGHBOURS = (5, 7, 15, 30)
_SUBSAMPLES, _SHARE = 4, 0.8
RERUNS = (
    *(f"{k} neighbours" for k in _OTHER_NEIGHBOURS),
    *(f"sample {n + 1}" for n in range(_SUBSAMPLES)),
)
_ROWS_OF_AN_END = 10
# Rows of one end that are this share of the way apart lie on different branches.
_OWN_BRANCH = 0.5
_SLIGHT_DETOUR = 0.1
_ROWS_JUDGED, _SHARE_OF_AN_END = 5000, 0.15
_SMALLEST_TIP, _FEWEST_IN_A_TIP = 0.1, 5


@dataclass(frozen=True, eq=False)
class Ordering:
    places: Floats
    """Each row's, from 0 at the start to 1 at the end."""
    on_the_way: Mask
    path: Ints
    """The shortest chain of neighbours."""
    is_connected: bool
    valley: float
    """The place of a thin stretch between the ends, or NaN."""
    reruns: Floats
    """The rank correlation with each other graph's order: by k, then by subsample."""


def ordering(
    matrix: Floats,
    metric: MetricName,
    graph: Graph,
    start: Ints | None,
    end: Ints | None,
    progress: Progress,
) -> Ordering:
    """An end that is not given is the farthest place from the other."""
    points = coordinate_space(matrix, metric).points
    lengths = np.sqrt(graph.distances) if metric_named(metric).is_angular else graph.distances
    graph = Graph(graph.neighbours, lengths)
    routes = Geodesics(points, graph, NEIGHBOURS)
    if start is None:
        anywhere = _farthest(routes, graph, np.arange(len(points)))
        start = _farthest(routes, graph, anywhere if end is None else end)
    end = _farthest(routes, graph, start) if end is None else end
    starts, ends = _tips(routes, start, end), _tips(routes, end, start)
    places, on_the_way = _places(routes, starts, ends)
    first, last = routes.middle(starts[0]), routes.middle(ends[0])
    before = csgraph.dijkstra(routes.links, indices=last, return_predecessors=True)[1]
    path = [first]
    while path[-1] != last:
        path.append(before[path[-1]])
    pieces = csgraph.connected_components(links_of(graph.neighbours[:, :NEIGHBOURS]), False)[1]

    random, reruns = np.random.default_rng(0), []
    every = np.ones(len(points), bool)
    trials = [(k, every) for k in _OTHER_NEIGHBOURS]
    trials += [(NEIGHBOURS, random.random(len(points)) < _SHARE) for _ in range(_SUBSAMPLES)]
    for k, drawn in trials:
        kept = drawn.copy()
        kept[start] = kept[end] = True
        place = kept.cumsum() - 1
        tips = ([place[tip] for tip in side] for side in (starts, ends))
        again = _places(Geodesics(points[kept], _among(graph, kept, k), k), *tips)[0]
        reruns.append(spearman(places[kept & on_the_way], again[on_the_way[kept]]))
        progress(len(reruns) / len(trials))
    has_gap, valley = _thinning(matrix, metric, places, on_the_way)
    return Ordering(
        places,
        on_the_way,
        np.array(path, np.int64),
        bool(pieces[first] == pieces[last]) and not has_gap,
        valley,
        np.array(reruns),
    )


def _thinning(
    matrix: Floats, metric: MetricName, places: Floats, on_the_way: Mask
) -> tuple[bool, float]:
    """Whether a gap lies between the ends, and where a valley does. One stray links any graph."""
    from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs

    rows = np.sort(np.random.default_rng(0).permutation(len(places))[:_ROWS_JUDGED])
    way = np.flatnonzero(on_the_way[rows])
    way = way[np.argsort(places[rows[way]], kind="stable")]
    if (size := round(_SHARE_OF_AN_END * len(way))) < FEWEST_IN_A_GROUP:
        return False, np.nan
    ends = np.full(len(rows), -1)
    ends[way[:size]], ends[way[-size:]] = 0, 1
    found = judge_pairs(matrix[rows], metric, ends)
    is_valley = found.kinds[0] == "valley" and len(found.chains)
    place = np.median(places[rows[found.chains]]) if is_valley else np.nan
    return bool(found.kinds[0] == "gap"), float(place)


def _tips(routes: Geodesics, group: Ints, other: Ints) -> list[Ints]:
    """The places in which one end lies: the latest rows may be on several branches."""
    away, left = list[Floats](), group
    while not away or len(left) >= max(_FEWEST_IN_A_TIP, _SMALLEST_TIP * len(group)):
        away.append(csgraph.dijkstra(routes.links, indices=routes.middle(left)))
        left = left[away[-1][left] > _OWN_BRANCH * np.median(away[0][other])]
        if len(away) > 1 / _SMALLEST_TIP:
            # It is spread everywhere, and has no tips.
            return [group]
    nearest = np.argmin(away, axis=0)[group]
    return [group[nearest == tip] for tip in np.unique(nearest)]


def _places(routes: Geodesics, starts: list[Ints], ends: list[Ints]) -> tuple[Floats, Mask]:
    """Along the branch that a row is on. Before a fork it is on several, and takes their mean."""
    shares, ways, detours = [], [], []
    for start, end in product(starts, ends):
        places, on_the_way = routes.places(start, end)
        low, high = np.median(places[start]), np.median(places[end])
        shares.append((places - low) / (high - low or 1))
        ways.append(on_the_way)
        detours.append(routes.detours(start, end))
    weights = np.exp((np.min(detours, axis=0) - detours) / _SLIGHT_DETOUR)
    return np.average(shares, axis=0, weights=weights), np.any(ways, axis=0)


def _farthest(routes: Geodesics, graph: Graph, group: Ints) -> Ints:
    """By the middle of each row's neighbours, as the farthest single row is a stray."""
    away = csgraph.dijkstra(routes.links, indices=routes.middle(group))
    around = graph.neighbours[:, : min(_ROWS_OF_AN_END, len(away) // 3)]
    return np.asarray(around[np.median(away[around], axis=1).argmax()], np.int64)


def _among(graph: Graph, kept: Mask, k: int) -> Graph:
    """Of some rows alone. One with too few of its neighbours left is linked to itself."""
    neighbours = graph.neighbours[kept]
    first = np.argsort(~kept[neighbours], axis=1, kind="stable")[:, :k]
    neighbours = np.take_along_axis(neighbours, first, axis=1)
    itself = np.arange(len(neighbours))[:, None]
    renumbered = np.where(kept[neighbours], (kept.cumsum() - 1)[neighbours], itself)
    return Graph(
        renumbered.astype(np.int32), np.take_along_axis(graph.distances[kept], first, axis=1)
    )
