"""Places from which three or more long arms of the data lead away."""

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.progress import Progress

_NEIGHBOURS = 10
_PLACES_TRIED = 50
# As shares of the data's length. The shell from one radius to twice that must fall into arms.
_RADII = (0.06, 0.1, 0.15)
_SHELL, _REACH = 2.3, 2.1
_SMALLEST_ARM = 0.015
_FEWEST_IN_AN_ARM = 5
_SAME_PLACE = 0.15
_RAREST = 0.25


def branch_points(
    points: Floats, samples: list[Ints], progress: Progress
) -> tuple[Ints, Ints, Floats]:
    """A row at each, its number of arms, and the share of the samples in which it recurs."""
    found: list[tuple[int, int, int, float]] = []
    for run, sample in enumerate(samples):
        found += [(run, sample[row], arms, near) for row, arms, near in _in_one(points[sample])]
        progress((run + 1) / len(samples))
    runs, rows, arms = (np.array([one[part] for one in found], np.int64) for part in range(3))
    apart = np.linalg.norm(points[rows, None] - points[rows], axis=2)
    is_near = apart <= np.array([one[3] for one in found])[:, None]
    kept, left = [], np.ones(len(found), bool)
    while left.any():
        company = (is_near & left).sum(axis=1) * left
        members = np.flatnonzero(is_near[company.argmax()] & left)
        left[members] = False
        if (share := len(set(runs[members])) / len(samples)) >= _RAREST:
            middle = members[apart[np.ix_(members, members)].sum(axis=1).argmin()]
            kept.append((rows[middle], np.bincount(arms[members]).argmax(), share))
    table = np.array(kept, float).reshape(-1, 3)
    return table[:, 0].astype(np.int64), table[:, 1].astype(np.int64), table[:, 2]


def _in_one(points: Floats) -> list[tuple[int, int, float]]:
    """Each branch point's row, its arms, and how near another must be to count as the same."""
    distances, neighbours = KDTree(points).query(points, _NEIGHBOURS + 1)
    links = links_of(neighbours[:, 1:], distances[:, 1:] + 1e-12 * np.ptp(points))
    links = links.maximum(links.T)
    places, ways, nearest = [0], [], np.full(len(points), np.inf)
    # Each next place is the farthest from those before, so that they cover the data.
    for _ in range(_PLACES_TRIED):
        ways.append(csgraph.dijkstra(links, indices=places[-1]))
        nearest = np.minimum(nearest, ways[-1])
        places.append(int(nearest.argmax()))
    along = np.array(ways)
    length = np.quantile(along[np.isfinite(along)], 0.995)
    found: list[tuple[int, int, float]] = []
    for radius in _RADII:
        arms = np.array([_arms(links, way, radius * length) for way in along])
        for place in np.argsort(-arms, kind="stable")[: (arms > 2).sum()]:
            if all(along[place, row] > (_SAME_PLACE + radius) * length for row, *_ in found):
                around = along[(arms > 2) & (along[:, places[place]] <= 2 * radius * length)]
                middle = int(np.square(around).sum(axis=0).argmin())
                found.append((middle, int(arms[place]), _SAME_PLACE * length))
    return found


def _arms(links: Matrix, way: Floats, radius: float) -> int:
    shell = np.flatnonzero((way > radius) & (way <= _SHELL * radius))
    if not len(shell):
        return 0
    pieces = csgraph.connected_components(links[shell][:, shell], directed=False)[1]
    is_long = np.bincount(pieces, way[shell] >= _REACH * radius) > 0
    is_full = np.bincount(pieces) >= max(_FEWEST_IN_AN_ARM, _SMALLEST_ARM * len(way))
    return int((is_long & is_full).sum())
