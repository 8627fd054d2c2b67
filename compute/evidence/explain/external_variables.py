"""How a variable that the map never saw goes with groups, or with neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from scipy.special import chdtrc, stdtr

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.evidence.explain.outcomes import Outcome
from mapcheck.compute.evidence.ranks import percentiles
from mapcheck.compute.maps.pca import leading_axes

MOST_ROWS_OF_A_GROUP = 2000
FEWEST_ROWS_OF_A_GROUP = 5
# In standard deviations, for a variable that has no spread within the groups.
LARGEST_STEP = 100
_MOST_LEVELS = 12
_OTHER_AXES, _ROWS_PER_AXIS = 10, 20
# One-sided, for all pairs together. Across a wide gap, a slope of chance would explain anything.
_TREND_LEVEL = 0.02
# Just enough of a penalty to keep a fit finite where one group has only one value.
_LOOSE = 100
# Values past these quantiles of a group are drawn in to them.
_KEPT = np.array([0.01, 0.99])
_BYTES_OF_DESIGNS = 200 << 20


@dataclass(frozen=True)
class Step:
    """Of one variable between two groups, in standard deviations within them."""

    a: int
    b: int
    whole: float
    beyond: float
    """What a trend within the groups leaves of that, if one shows."""
    p: float
    """Of what is left, allowing for the number of pairs and levels."""
    has_trend: bool


class _Design(NamedTuple):
    """A regression on two groups: their levels, their slopes along the way, and other axes."""

    rows: Ints
    in_b: Ints
    columns: Floats
    solver: Floats
    reach: Floats
    """Each group's sum of squares along the way."""

    @classmethod
    def of(cls, rows: Ints, points: Floats, is_in_b: Mask) -> "_Design":
        in_b = is_in_b.astype(np.int64)
        sides, within = np.eye(2)[in_b], centred(points, in_b)
        way = points[is_in_b].mean(axis=0) - points[~is_in_b].mean(axis=0)
        place = within @ way[:, None] / (way @ way or 1)
        across = np.linalg.svd(within - place * way, full_matrices=False)
        is_real = 1e-6 * np.linalg.norm(within) < across.S
        others = across.U[:, is_real][:, : len(rows) // _ROWS_PER_AXIS]
        columns = np.c_[sides, sides * place, others]
        reach = (sides.T @ np.square(place))[:, 0]
        return cls(rows, in_b, columns, np.linalg.pinv(columns, rcond=1e-8), reach)


class Groups:
    """Some groups' rows, along the ways between the groups and along their own main axes."""

    def __init__(self, points: Floats, labels: Ints) -> None:
        random, self.count = np.random.default_rng(0), int(labels.max() + 1)
        members = [np.flatnonzero(labels == group) for group in range(self.count)]
        self.rows = np.concatenate([random.permutation(m)[:MOST_ROWS_OF_A_GROUP] for m in members])
        self.labels, points = labels[self.rows], points[self.rows]
        means = np.array([points[self.labels == group].mean(axis=0) for group in range(self.count)])
        within = points - means[self.labels]
        axes = leading_axes(within, min(_OTHER_AXES, *within.shape))
        self._points = (points - means[0]) @ np.linalg.qr(np.c_[(means[1:] - means[0]).T, axes])[0]
        self._designs = LRUCache[tuple[int, int, bytes], _Design](
            _BYTES_OF_DESIGNS, lambda design: 2 * design.columns.nbytes
        )

    def along(self, a: int, b: int) -> Floats:
        """Each row's place, from 0 at the first group's mean to 1 at the second's."""
        first, second = (self._points[self.labels == group].mean(axis=0) for group in (a, b))
        way = second - first
        return np.asarray((self._points - first) @ way / (way @ way or 1))

    def steps(self, values: Floats) -> list[Step]:
        """`values` has a line for each of `rows`. Each pair gives its clearest column."""
        return self.steps_of_each([values])[0]

    def steps_of_each(self, variables: Sequence[Floats]) -> list[list[Step]]:
        """Of variables of one shape that lack the same rows, with one regression for a pair."""
        together = np.hstack(variables)
        known = np.asarray(~np.isnan(together).any(axis=1))
        enough = np.bincount(self.labels[known], minlength=self.count) >= FEWEST_ROWS_OF_A_GROUP
        pairs = list(combinations(np.flatnonzero(enough).tolist(), 2))
        fits = [np.hsplit(self._fit(together, known, *pair), len(variables)) for pair in pairs]
        return [
            self._clearest(values, known, pairs, [fit[n] for fit in fits])
            for n, values in enumerate(variables)
        ]

    def _clearest(
        self, values: Floats, known: Mask, pairs: list[tuple[int, int]], fits: list[Floats]
    ) -> list[Step]:
        tries = len(pairs) * values.shape[1]
        has_trend = np.any([fit[1] < _TREND_LEVEL / tries for fit in fits], axis=0)
        steps = []
        for (a, b), (whole, _, p_whole, beyond, p_beyond) in zip(pairs, fits, strict=True):
            left, p = (
                np.where(has_trend, beyond, np.abs(whole)),
                np.where(has_trend, p_beyond, p_whole),
            )
            n = int(np.lexsort((-left, p))[0])
            if has_trend[n] and p[n] < _TREND_LEVEL and len(np.unique(values[known, n])) == 2:
                p[n] = max(p[n], self._p_beyond_odds(values[:, n], known, a, b))
            p_of_all = min(1.0, float(p[n]) * tries)
            steps.append(Step(a, b, float(whole[n]), float(left[n]), p_of_all, bool(has_trend[n])))
        return steps

    def without(self, values: Floats, levels: Ints) -> Floats:
        """Less what some levels account for within the groups."""
        known = np.asarray(~np.isnan(values).any(axis=1))
        common = np.argsort(-np.bincount(levels), kind="stable")[: min(100, known.sum() // 5)]
        marks = (levels[:, None] == common).astype(float)
        both = centred(np.c_[marks, values][known], self.labels[known])
        slopes = np.linalg.lstsq(both[:, : len(common)], both[:, len(common) :], rcond=1e-6)[0]
        return np.asarray(values - marks @ slopes)

    def _p_beyond_odds(self, marks: Floats, known: Mask, a: int, b: int) -> float:
        """Smoothly rising odds are flat at both ends, where a straight trend would miss them."""
        from sklearn.linear_model import LogisticRegression

        used = known & np.isin(self.labels, (a, b))
        y, points = marks[used] > marks[known].min(), self._points[used]
        if y.all() or not y.any():
            return 1.0
        points = (points - points.mean(axis=0)) / (points.std() or 1)
        deviances = []
        for x in (points, np.c_[points, self.labels[used] == b]):
            model = LogisticRegression(C=_LOOSE, solver="newton-cholesky").fit(x, y)
            odds = model.decision_function(x)
            deviances.append(2 * np.logaddexp(0, np.where(y, -odds, odds)).sum())
        return float(chdtrc(1, max(deviances[0] - deviances[1], 0)))

    def _design(self, known: Mask, a: int, b: int) -> _Design:
        """Kept, as it depends only on which rows have values, and not on the values."""
        key = a, b, np.packbits(known).tobytes()
        if key not in self._designs:
            used = np.flatnonzero(known & ((self.labels == a) | (self.labels == b)))
            self._designs[key] = _Design.of(used, self._points[used], self.labels[used] == b)
        return self._designs[key]

    def _fit(self, values: Floats, known: Mask, a: int, b: int) -> Floats:
        """The whole difference; the p-values of a trend and of it; what is left, and its p."""
        used, in_b, design, solver, reach = self._design(known, a, b)
        sides, y = design[:, :2], values[used]
        difference, slopes = solver[1] - solver[0], solver[2:4]
        # A column of two values has no outliers.
        is_graded = ((y != y.min(axis=0)) & (y != y.max(axis=0))).any(axis=0)
        for side in (in_b == 0, in_b == 1) if is_graded.any() else ():
            ordered = np.sort(y[side], axis=0)
            drawn_in = y[side].clip(*ordered[np.round(_KEPT * (len(ordered) - 1)).astype(int)])
            y[side] = np.where(is_graded, drawn_in, y[side])
        within = y - (sides.T @ y / sides.sum(axis=0)[:, None])[in_b]
        gap, spreads = (
            difference @ y,
            sides.T @ np.square(within) / sides.sum(axis=0)[:, None],
        )
        unit = np.maximum(np.sqrt(spreads.mean(axis=0)), np.abs(gap) / LARGEST_STEP + 1e-300)

        def tested(weights: Floats, errors: Floats, free: int) -> tuple[Floats, Floats]:
            """In the direction of the difference. A rare level has no errors in a small group."""
            squares = np.square(errors) * len(y) / free
            variance = np.maximum(weights**2 @ squares, weights @ weights * squares.mean(axis=0))
            size = np.sign(gap) * (weights @ y)
            return size / unit, stdtr(free, -size / np.maximum(np.sqrt(variance), 1e-9 * unit))

        fitted = y - design @ (solver @ y), len(y) - design.shape[1]
        common = reach @ slopes / (reach.sum() or 1)
        # The mean of the two slopes follows a trend that bends; the common one is surer.
        lefts = [tested(difference - trend, *fitted) for trend in (common, slopes.mean(axis=0))]
        left, p_left = np.min(lefts, axis=0)[0].clip(0), np.max(lefts, axis=0)[1]
        p_whole = 2 * tested(difference, within, len(y) - 2)[1]
        return np.array([gap / unit, tested(common, *fitted)[1], p_whole, left, 2 * p_left])


def as_columns(outcome: Outcome) -> Floats:
    """A number as it is, and a class as marks for its commonest values. Unknown is NaN."""
    values = outcome.values[:, None]
    if not outcome.is_class:
        return values
    count = int(np.nanmax(values)) + 1
    marks = values == np.arange(1 if count == 2 else min(count, _MOST_LEVELS))
    return np.where(np.isnan(values), np.nan, marks)


def as_shares(outcome: Outcome) -> Floats:
    """The same about their means, with numbers ranked. Unknown is 0."""
    values, known = as_columns(outcome).copy(), ~np.isnan(outcome.values)
    if not outcome.is_class:
        values[known, 0] = percentiles(outcome.values[known])
    return np.asarray(np.nan_to_num(values - np.nanmean(values, axis=0)))


def sharing(values: Floats, neighbours: Ints, rows: Ints) -> float:
    """Moran's I over some rows: 0 by chance, and 1 if neighbours are always alike."""
    around = links_of(neighbours.astype(np.int32))[rows] @ values / neighbours.shape[1]
    own = values[rows]
    if len(rows) < len(values):
        own, around = own - own.mean(axis=0), around - own.mean(axis=0)
    spread = np.square(own).sum()
    return float((own * around).sum() / spread) if spread > 1e-12 else 0.0


def centred(values: Floats, levels: Ints) -> Floats:
    sums = np.zeros((levels.max() + 1, values.shape[1]))
    np.add.at(sums, levels, values)
    return np.asarray(values - sums[levels] / np.bincount(levels)[levels, None])


def share_explained(values: Floats, levels: Ints) -> float:
    """Of the variance, beyond what so many levels would explain by chance."""
    free = len(values) - len(np.unique(levels))
    if free < 1 or not values.var():
        return 0.0
    within = np.square(centred(values[:, None], levels)).sum() / free
    return max(0.0, float(1 - within / values.var(ddof=1)))
