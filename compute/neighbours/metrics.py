"""The metrics. To add one, list it in `METRICS`: `Metric("canberra")` is enough for SciPy's.

A metric with a `norm` is searched by compiled loops. Any other goes the slow, general way, through
`Metric.distances`. None is ever taken for another.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator

from mapcheck.compute.arrays import Floats, Mask, near_unit_size
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.neighbours import given_distances

# How the compiled loops combine the differences of two points.
SQUARES, SUM, LARGEST = 0, 1, 2
# Squares of such numbers, and of their last digits, fit in single precision.
_SAFE_SIZE = 2.0**24


@dataclass(frozen=True)
class Metric:
    name: str
    norm: int | None = None
    """The norm of the differences between `prepared` rows that orders like this distance."""
    fewest_columns: int = 1
    suits_any_data: bool = False
    """Whether sweeps and claims try it as an alternative, unasked."""
    why_undefined: str = ""
    """Describes the `undefined_rows`."""
    is_angular: bool = False
    recodes_values: bool = False
    """Whether its matrix comes from `recoded`, and so is of no use to another metric."""
    takes_plain_values: bool = False
    """Whether any scaling, log or centring would spoil it."""

    def recoded(self, values: Floats, notes: list[str]) -> Floats:
        """Done once, on all the rows. `prepared` is done again on each part of them."""
        return values

    def distances(self, rows: Floats, others: Floats) -> Floats:
        """From each of some prepared rows to each of some others."""
        from scipy.spatial.distance import cdist  # Slow to import, and the usual metrics skip it.

        return np.asarray(np.nan_to_num(cdist(rows, others, self.name)))

    def prepared(self, matrix: Floats) -> Floats:
        return matrix

    def undefined_rows(self, matrix: Floats) -> Mask:
        return np.zeros(len(matrix), bool)

    def check(self, matrix: Floats) -> None:
        """Refuse values that it gives no meaning to."""


@dataclass(frozen=True)
class _Minkowski(Metric):
    suits_any_data: bool = True

    def prepared(self, matrix: Floats) -> Floats:
        is_safe = 1 / _SAFE_SIZE < max(matrix.max(), -matrix.min()) < _SAFE_SIZE
        return matrix if is_safe else near_unit_size(matrix)


@dataclass(frozen=True)
class _Angular(Metric):
    """Between unit rows |u - v|^2 = 2 (1 - cos), which keeps its digits where 1 - u.v does not."""

    norm: int | None = SQUARES
    suits_any_data: bool = True
    is_angular: bool = True
    centres_rows: bool = False

    def prepared(self, matrix: Floats) -> Floats:
        rows = near_unit_size(matrix, axis=1)
        if self.centres_rows:
            rows -= rows.mean(axis=1, keepdims=True)
        undefined = self.undefined_rows(matrix)
        if undefined.any():
            # They get an axis of their own, at right angles to every other row.
            rows = np.column_stack([rows * ~undefined[:, None], undefined])
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
        return rows

    def undefined_rows(self, matrix: Floats) -> Mask:
        if self.centres_rows:
            return np.asarray(matrix.max(axis=1) == matrix.min(axis=1))
        return np.asarray(~matrix.any(axis=1))


@dataclass(frozen=True)
class _OfAmounts(Metric):
    """For counts and proportions."""

    why_undefined: str = "with every feature zero"

    def prepared(self, matrix: Floats) -> Floats:
        # A null model can draw amounts below zero.
        return near_unit_size(np.maximum(matrix, 0))

    def undefined_rows(self, matrix: Floats) -> Mask:
        return np.asarray(~matrix.any(axis=1))

    def check(self, matrix: Floats) -> None:
        if matrix.min() < 0:
            raise InputError(
                f"The {self.name} distance is for amounts, but some values are below zero. "
                "Leave the features unscaled and unreduced, or use another metric."
            )


@dataclass(frozen=True)
class _Jaccard(Metric):
    """Of the features that either row has, the share that only one has."""

    recodes_values: bool = True
    takes_plain_values: bool = True

    def recoded(self, values: Floats, notes: list[str]) -> Floats:
        if ((values != 0) & (values != 1)).any():
            notes.append("For the Jaccard distance, any value but zero counts as present.")
        return np.asarray(values != 0, float)

    def prepared(self, matrix: Floats) -> Floats:
        # A null model draws values between 0 and 1.
        return (matrix > 0.5).astype(float)

    def distances(self, rows: Floats, others: Floats) -> Floats:
        both = rows @ others.T
        either = rows.sum(axis=1)[:, None] + others.sum(axis=1) - both
        return np.asarray((either - both) / np.maximum(either, 1))


@dataclass(frozen=True)
class _Gower(Metric):
    """The mean difference, each as a share of its column's range."""

    norm: int | None = SUM
    recodes_values: bool = True

    def recoded(self, values: Floats, notes: list[str]) -> Floats:
        ranges = np.ptp(values, axis=0)
        return np.asarray((values - values.min(axis=0)) / np.where(ranges > 0, ranges, 1))


@dataclass(frozen=True)
class _Precomputed(Metric):
    recodes_values: bool = True
    takes_plain_values: bool = True

    def recoded(self, values: Floats, notes: list[str]) -> Floats:
        return given_distances.searchable(values, notes)

    def distances(self, rows: Floats, others: Floats) -> Floats:
        if len(rows) > len(others):
            return np.ascontiguousarray(self.distances(others, rows).T)
        found = np.ascontiguousarray(others[:, rows.argmin(axis=1)].T)
        return np.where(found > given_distances.NEXT_TO_ZERO, found, 0)


PRECOMPUTED = "precomputed"
METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        _Minkowski("euclidean", SQUARES),
        _Angular("cosine", why_undefined="with every feature zero"),
        _Minkowski("manhattan", SUM),
        _Angular(
            "correlation",
            fewest_columns=3,
            why_undefined="with every feature equal",
            centres_rows=True,
        ),
        _Minkowski("chebyshev", LARGEST),
        _OfAmounts("braycurtis"),
        _Jaccard("jaccard"),
        _Gower("gower"),
        _Precomputed(PRECOMPUTED),
    )
}


def metric_named(name: str) -> Metric:
    if (metric := METRICS.get(_spelling(name))) is None:
        raise InputError(f"There is no metric {quoted(name)}. Use one of: {', '.join(METRICS)}.")
    return metric


def _spelling(name: object) -> str:
    return str(name).lower().replace("-", "")


def _known(name: object) -> str:
    if _spelling(name) not in METRICS:
        raise ValueError(f"should be one of: {', '.join(METRICS)}")
    return _spelling(name)


MetricName = Annotated[str, BeforeValidator(_known)]
"""How a metric is written in choices, links, cards and the keys of results."""
