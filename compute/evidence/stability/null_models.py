"""Data with no groups that resembles the real data, and what its maps look like."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary.pairs import pairs_of
from mapcheck.compute.evidence.islands.continua import shown_apart
from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.progress import Progress

Null = Literal["shuffled", "gaussian", "copula"]
NULLS: tuple[Null, ...] = get_args(Null)
NULL_NAMES = {
    "shuffled": "shuffled columns",
    "gaussian": "matched Gaussian",
    "copula": "unimodal copula",
}
NULL_MEANINGS = {
    "shuffled": "Keeps each column’s own values, humps and all, and loses what ties columns "
    "together. To beat it shows only that columns are related.",
    "gaussian": "Keeps the means and covariances, as one ellipsoid. To beat it shows that the data "
    "is no ellipsoid, which is true of any curve or skewed cloud too.",
    "copula": "Keeps the rank correlations and each column’s skew, with one hump to a column. To "
    "beat it shows humps or bends; whether they are groups is for the Islands tab.",
}

_QUANTILES = np.linspace(0, 1, 41)
_CUTS = range(2, 7)
_FEWEST_PAIRS_TESTED = 15


@dataclass(frozen=True, eq=False)
class Clumping:
    """What an eye, and then the test of boundaries, make of a map."""

    islands: int
    masses: int
    """How many of the islands are shown to be distinct from one another."""
    silhouette: float
    """On the map, of its best cut into 2 to 6 by k-means."""


@dataclass(frozen=True, eq=False)
class KMeansSplit:
    labels: Ints
    kinds: np.typing.NDArray[np.str_]
    """The boundary of each pair that was tested, the nearest on the map first."""


def kmeans_split(
    matrix: Floats,
    metric: MetricName,
    layout: Layout,
    count: int,
    parted: Sequence[str],
    progress: Progress,
) -> KMeansSplit:
    """Groups as a hopeful eye would pick them from a map, and what lies between them.

    The question is whether every pair is `parted`, so of many, few are tested once one is not.
    """
    from sklearn.cluster import KMeans

    from mapcheck.compute.evidence.boundary.all_pairs import kinds_of_pairs

    count = min(count, len(np.unique(layout.coords, axis=0)))
    cut = KMeans(count, n_init=3, random_state=0).fit(layout.coords)
    labels, centres = cut.labels_.astype(np.int64), cut.cluster_centers_
    pairs = sorted(pairs_of(count), key=lambda ab: np.linalg.norm(centres[ab[0]] - centres[ab[1]]))
    kinds: list[str] = []
    with closing(kinds_of_pairs(matrix, metric, labels, progress, pairs)) as verdicts:
        for kind in verdicts:
            kinds.append(kind)
            if len(kinds) >= _FEWEST_PAIRS_TESTED and not set(kinds) <= set(parted):
                break
    return KMeansSplit(labels, np.array(kinds, str))


def draw_null(kind: Null, matrix: Floats, seed: int) -> Floats:
    random = np.random.default_rng([NULLS.index(kind), seed])
    if kind == "shuffled":
        return random.permuted(matrix, axis=0)
    if kind == "gaussian":
        return np.asarray(matrix.mean(axis=0) + _gaussian_like(matrix, random))
    from scipy.stats import rankdata

    normal = _gaussian_like(ndtri(rankdata(matrix, axis=0) / (len(matrix) + 1)), random)
    shares = ndtr(_standardised(normal))
    curves = map(_with_one_hump, np.quantile(matrix, _QUANTILES, axis=0).T)
    drawn = [np.interp(at, _QUANTILES, curve) for at, curve in zip(shares.T, curves, strict=True)]
    return np.asarray(
        matrix.mean(axis=0) + matrix.std(axis=0) * _standardised(np.column_stack(drawn))
    )


def clumping_of(matrix: Floats, metric: MetricName, layout: Layout, progress: Progress) -> Clumping:
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs

    coords, labels = layout.coords, find_islands(layout.coords)
    count = int(labels.max() + 1)
    masses = len(shown_apart(judge_pairs(matrix, metric, labels, progress), count))
    distinct = len(np.unique(coords, axis=0))
    cuts = (KMeans(n, n_init=3, random_state=0).fit_predict(coords) for n in _CUTS if n < distinct)
    best = max((silhouette_score(coords, cut) for cut in cuts), default=1.0)
    return Clumping(count, masses, float(best))


def _gaussian_like(matrix: Floats, random: Generator) -> Floats:
    root = np.linalg.qr(matrix - matrix.mean(axis=0), mode="r") / np.sqrt(len(matrix) - 1)
    return np.asarray(random.normal(size=(len(matrix), len(root))) @ root)


def _standardised(matrix: Floats) -> Floats:
    spread = matrix.std(axis=0)
    return np.asarray((matrix - matrix.mean(axis=0)) / np.where(spread > 0, spread, 1))


def _with_one_hump(quantiles: Floats) -> Floats:
    """Of such a density, the steps between quantiles shrink up to the mode and then grow."""
    from scipy.optimize import isotonic_regression

    steps = np.diff(quantiles)
    mode = 2 + int(np.convolve(steps, np.ones(5), "valid").argmin())
    falling = isotonic_regression(steps[:mode], increasing=False).x
    return np.cumsum(np.r_[0, falling, isotonic_regression(steps[mode:]).x])
