"""Points under a metric, and the one rule that orders their distances.

The rule: distances that agree to about twelve digits are tied, ties go by one fixed shuffle of the
rows, and a row is never its own neighbour.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.errors import InputError, quoted

Metric = Literal["euclidean", "cosine", "manhattan", "correlation", "chebyshev"]
METRICS: tuple[Metric, ...] = get_args(Metric)

# How the differences of two points combine into a key, which orders like their distance.
SQUARES, SUM, LARGEST = 0, 1, 2
# Bits dropped from a key, so that rounding noise cannot split a true tie.
NOISE_BITS = 12

_TIE_SEED = 0
# Squares of such numbers, and of their last digits, fit in single precision.
_SAFE_SIZE = 2.0**24
_CELLS_PER_CHUNK = 1 << 20


@dataclass(frozen=True, eq=False)
class Space:
    points: Floats
    metric: Metric
    tie_order: Ints
    """Row numbers, in the order in which they win ties."""

    @classmethod
    def of(cls, matrix: Floats, metric: Metric = "euclidean") -> "Space":
        """Where it can, this shares the matrix, which may be most of the memory."""
        if metric in ("cosine", "correlation"):
            matrix = _unit_rows(matrix, metric)
        elif not 1 / _SAFE_SIZE < max(matrix.max(), -matrix.min()) < _SAFE_SIZE:
            matrix = near_unit_size(matrix)
        # One type of array, so that the compiled loops are compiled once.
        points = np.ascontiguousarray(matrix).view()
        points.flags.writeable = False
        return cls(points, metric, tie_order(len(matrix)))

    def __len__(self) -> int:
        return len(self.points)

    @property
    def combine(self) -> int:
        return {"manhattan": SUM, "chebyshev": LARGEST}.get(self.metric, SQUARES)

    @cached_property
    def places(self) -> Ints:
        """Each row's place in the tie order."""
        return np.argsort(self.tie_order)

    def combined(self, gaps: Floats) -> Floats:
        """The key of each row of differences, before it is rounded."""
        if self.combine == SQUARES:
            return np.asarray(np.einsum("ij,ij->i", gaps, gaps))
        return np.asarray((np.max if self.combine == LARGEST else np.sum)(np.abs(gaps), axis=1))

    def keys(self, first: Ints, second: Ints) -> Floats:
        """For each pair of rows, a number that orders like their distance."""
        keys = np.empty(len(first))
        step = max(1, _CELLS_PER_CHUNK // self.points.shape[1])
        for start in range(0, len(first), step):
            part = slice(start, start + step)
            keys[part] = self.combined(self.points[first[part]] - self.points[second[part]])
        bits = keys.view(np.int64) + (1 << NOISE_BITS - 1)
        return (bits >> NOISE_BITS << NOISE_BITS).view(np.float64)

    def distances(self, keys: Floats) -> Floats:
        """The distances that keys stand for, up to one common factor."""
        return np.sqrt(keys) if self.metric == "euclidean" else keys

    def ranks_from(self, row: int) -> Ints:
        """Every row's rank as seen from one row: 1 for the nearest, 0 for the row itself."""
        keys = self.keys(np.full(len(self), row), self.tie_order)
        keys[self.tie_order == row] = -1
        ranks = np.empty(len(self), np.int64)
        ranks[self.tie_order[np.argsort(keys, kind="stable")]] = np.arange(len(self))
        return ranks


def tie_order(rows: int) -> Ints:
    return np.random.default_rng(_TIE_SEED).permutation(rows)


def as_metric(name: str) -> Metric:
    for metric in METRICS:
        if metric == str(name).lower():
            return metric
    raise InputError(f"There is no metric {quoted(name)}. Use one of: {', '.join(METRICS)}.")


def undefined_rows(matrix: Floats, metric: Metric) -> Mask:
    """Rows that have no direction, and so no angle to any other."""
    if metric == "cosine":
        return np.asarray(~matrix.any(axis=1))
    if metric == "correlation":
        return np.asarray(matrix.max(axis=1) == matrix.min(axis=1))
    return np.zeros(len(matrix), bool)


def why_undefined(metric: Metric) -> str:
    return "with every feature zero" if metric == "cosine" else "with every feature equal"


def near_unit_size(matrix: Floats, axis: int | None = None) -> Floats:
    """Scale by a power of two, which is exact, so that squares stay in floating-point range."""
    largest = np.maximum(matrix.max(axis, keepdims=True), -matrix.min(axis, keepdims=True))
    return np.asarray(np.ldexp(matrix, -np.frexp(largest)[1]))


def _unit_rows(matrix: Floats, metric: Metric) -> Floats:
    # Between unit rows |u - v|^2 = 2 (1 - cos), which keeps its digits where 1 - u.v loses them.
    rows = near_unit_size(matrix, axis=1)
    if metric == "correlation":
        rows -= rows.mean(axis=1, keepdims=True)
    aimless = undefined_rows(matrix, metric)
    if aimless.any():
        # They get an axis of their own, at right angles to every other row.
        rows = np.column_stack([rows * ~aimless[:, None], aimless])
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows
