"""Points under a metric, and the one rule that orders their distances.

The rule: distances that agree to about twelve digits are tied, ties go by one fixed shuffle of the
rows, and a row is never its own neighbour.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.neighbours.metrics import LARGEST, SQUARES, Metric, MetricName, metric_named

# Bits dropped from a key, so that rounding noise cannot split a true tie.
NOISE_BITS = 12

_TIE_SEED = 0
_CELLS_PER_CHUNK = 1 << 20


@dataclass(frozen=True, eq=False)
class Space:
    """A key is a number that orders like a distance, and is quicker to work out."""

    points: Floats
    metric: Metric
    tie_order: Ints
    """Row numbers, in the order in which they win ties."""

    @classmethod
    def of(cls, matrix: Floats, metric: MetricName = "euclidean") -> "Space":
        """Where it can, this shares the matrix, which may be most of the memory."""
        measure = metric_named(metric)
        # One type of array, so that the compiled loops are compiled once.
        points = np.ascontiguousarray(measure.prepared(matrix)).view()
        points.flags.writeable = False
        return cls(points, measure, tie_order(len(matrix)))

    def __len__(self) -> int:
        return len(self.points)

    @property
    def has_norm(self) -> bool:
        return self.metric.norm is not None

    @property
    def norm(self) -> int:
        if self.metric.norm is None:
            raise TypeError(f"The {self.metric.name} distance is no norm of differences.")
        return self.metric.norm

    @cached_property
    def places(self) -> Ints:
        """Each row's place in the tie order."""
        return np.argsort(self.tie_order)

    def combined(self, gaps: Floats) -> Floats:
        """The key of each row of differences, before it is rounded."""
        if self.norm == SQUARES:
            return np.asarray(np.einsum("ij,ij->i", gaps, gaps))
        return np.asarray((np.max if self.norm == LARGEST else np.sum)(np.abs(gaps), axis=1))

    def keys(self, first: Ints, second: Ints) -> Floats:
        """Of some pairs of rows."""
        keys, points = np.empty(len(first)), self.points
        if self.has_norm:
            step = max(1, _CELLS_PER_CHUNK // points.shape[1])
            for start in range(0, len(first), step):
                part = slice(start, start + step)
                keys[part] = self.combined(points[first[part]] - points[second[part]])
        elif len(first):
            order = np.argsort(first, kind="stable")
            for pairs in np.split(order, np.flatnonzero(np.diff(first[order])) + 1):
                keys[pairs] = self.metric.distances(
                    points[first[pairs[:1]]], points[second[pairs]]
                )[0]
        return without_rounding_noise(keys)

    def distances(self, keys: Floats) -> Floats:
        """The distances that keys stand for, up to one common factor."""
        is_squared = self.metric.norm == SQUARES and not self.metric.is_angular
        return np.sqrt(keys) if is_squared else keys

    def keys_from(self, row: int) -> Floats:
        """To every row. Its own is below all the others."""
        keys = self.keys(np.full(len(self), row), np.arange(len(self)))
        keys[row] = -1
        return keys


def tie_order(rows: int) -> Ints:
    return np.random.default_rng(_TIE_SEED).permutation(rows)


def without_rounding_noise(keys: Floats) -> Floats:
    bits = keys.view(np.int64) + (1 << NOISE_BITS - 1)
    return (bits >> NOISE_BITS << NOISE_BITS).view(np.float64)
