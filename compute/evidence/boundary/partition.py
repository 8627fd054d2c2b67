"""All the rows, in parts: first the groups, then cells of the rows that are in no group."""

import warnings

import numpy as np
from scipy.sparse import csgraph

from mapcheck.compute.arrays import Floats, Ints, near_unit_size
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.evidence.boundary.denoise import originals, smooth_space
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP, MOST_ROWS_OF_A_TEST
from mapcheck.compute.evidence.boundary.point_cloud import MOST_COMPONENTS, principal_axes
from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.space import Space

_ROWS_PER_CELL, _MOST_CELLS = 100, 10
_ROWS_FITTED = 3000
_VOTERS = 15
# A sample leaves a smaller group this many rows, if it has them.
_KEPT_OF_A_GROUP = 300
_MOST_IN_A_CHAIN = 1.5
_ANCHORS = 30


class Partition:
    def __init__(self, matrix: Floats, metric: MetricName, labels: Ints) -> None:
        self.originals, place = np.unique(originals(matrix), return_inverse=True)
        if len(self.originals) < len(matrix):
            matrix = matrix[self.originals]
        space = smooth_space(matrix, metric)
        self.points, self.metric = space.points, space.metric
        self.groups = int(labels.max() + 1)

        # Copies that are in different groups go to any one of them.
        shuffled = np.random.default_rng(0).permutation(len(labels))
        labelled = shuffled[labels[shuffled] >= 0]
        own = np.full(len(matrix), -1)
        own[place[labelled]] = labels[labelled]
        sizes = np.bincount(own + 1, minlength=self.groups + 1)[1:]
        self.testable = np.flatnonzero(sizes >= FEWEST_IN_A_GROUP).tolist()

        # In a random order, so that the first so many of a part are a sample of it.
        order = np.random.default_rng(0).permutation(len(matrix))
        self.is_scattered = np.zeros(len(matrix), bool)
        """Whether a row is in no group, but counts towards the density of one around it."""
        self._fitted = order[:_ROWS_FITTED]
        self.members = [order[own[order] == group] for group in range(self.groups)]
        if len(self.testable) > 1 and not (is_tested := np.isin(own, self.testable)).all():
            self._add_loose_rows(order, np.where(is_tested, own, -1)[order])

    @property
    def cells(self) -> list[int]:
        return list(range(self.groups, len(self.members)))

    def principal_axes(self, count: int) -> Floats:
        sample = self.points[self._fitted]
        return principal_axes(sample - sample.mean(axis=0), count)

    def sample(self, a: int, b: int, others: tuple[int, ...]) -> dict[int, Ints]:
        """Of each part, at one rate, as unequal rates would make a dip where the parts meet.

        Where that would leave a small group too few rows, the larger is cut down to its rows
        that lie nearest to the small one.
        """
        parts = {part: self.members[part] for part in (a, b, *others)}
        small, large = sorted((a, b), key=lambda part: len(parts[part]))
        even_rate = MOST_ROWS_OF_A_TEST / sum(map(len, parts.values()))
        rate = min(1, max(even_rate, _KEPT_OF_A_GROUP / len(parts[small])))
        if others:
            # Cutting a part down would break the chain, so there the rate gives way.
            rate = min(rate, _MOST_IN_A_CHAIN * even_rate)
        for part, rows in parts.items():
            parts[part] = rows[: max(FEWEST_IN_A_GROUP, int(rate * len(rows)))]
        room = MOST_ROWS_OF_A_TEST - len(parts[small])
        if not others and len(parts[large]) > room:
            parts[large] = self._nearest(parts[large], parts[small], room)
        return parts

    def _nearest(self, rows: Ints, others: Ints, count: int) -> Ints:
        from sklearn.metrics import pairwise_distances_argmin_min

        anchors = self.points[others[:_ANCHORS]]
        centre = anchors.mean(axis=0)
        away = pairwise_distances_argmin_min(self.points[rows] - centre, anchors - centre)[1]
        return rows[np.sort(np.argsort(away, kind="stable")[:count])]

    def _add_loose_rows(self, rows: Ints, groups: Ints) -> None:
        """Those that are scattered among a group's rows count with it, and the rest make cells.

        With cells, a test can take in the rows on its way and leave other clusters out.
        """
        # Imported only where there are such rows, as it takes a second.
        from sklearn.metrics import pairwise_distances_argmin
        from sklearn.neighbors import NearestNeighbors

        points, loose = self.points, groups < 0
        if points.shape[1] > MOST_COMPONENTS:
            points = points @ self.principal_axes(MOST_COMPONENTS)
        # Only these are copied: the voters, and then the loose rows.
        points = points[np.r_[rows[:_ROWS_FITTED], rows[loose]]] - points.mean(axis=0)
        voters, points = np.split(near_unit_size(points), [min(_ROWS_FITTED, len(rows))])
        search = NearestNeighbors(n_neighbors=min(_VOTERS, len(rows))).fit(voters)
        around = groups[search.kneighbors(points, return_distance=False)]
        nearest_group = around[np.arange(len(around)), (around >= 0).argmax(axis=1)]
        groups[loose] = np.where((around < 0).sum(axis=1) < FEWEST_IN_A_GROUP, nearest_group, -1)
        self.is_scattered[rows[loose & (groups >= 0)]] = True
        for group in self.testable:
            self.members[group] = rows[groups == group]

        rows, points = rows[groups < 0], points[groups[loose] < 0]
        cells = np.zeros(len(rows), np.int64)
        if len(rows) >= 2 * FEWEST_IN_A_GROUP:
            cells = _connected_k_means(sample := points[:MOST_ROWS_OF_A_TEST])
            if len(sample) < len(points):
                cells = cells[pairwise_distances_argmin(points, sample)]
        self.members += [rows[cells == cell] for cell in np.unique(cells)]


def _connected_k_means(points: Floats) -> Ints:
    """A cluster that lies in several places, as on two folds of a sheet, is split into them."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.metrics import pairwise_distances_argmin

    count = np.clip(len(points) // _ROWS_PER_CELL, 1, _MOST_CELLS)
    # Piles of equal rows can give fewer clusters than were asked for, which does no harm.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = KMeans(count, n_init=1, random_state=0).fit_predict(points)
    neighbours = nearest(Space.of(points), FEWEST_IN_A_GROUP - 1).neighbours
    links = links_of(neighbours, clusters[neighbours] == clusters[:, None])
    links.eliminate_zeros()
    pieces = csgraph.connected_components(links, directed=False)[1]
    sizes = np.bincount(pieces)
    is_kept = (sizes >= FEWEST_IN_A_GROUP) & (sizes >= np.sort(sizes)[-2 * _MOST_CELLS :][0])
    kept = np.flatnonzero(is_kept[pieces])
    if not len(kept):
        return np.asarray(clusters)
    return np.asarray(pieces[kept][pairwise_distances_argmin(points, points[kept])])
