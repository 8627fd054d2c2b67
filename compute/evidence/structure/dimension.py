"""How many dimensions the data fills, by how the distances to neighbours grow."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.errors import InputError
from mapcheck.compute.neighbours.classical_scaling import coordinate_space
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress

ESTIMATORS = ("ratio of two radii", "Levina and Bickel")
FEWEST_ROWS = 20
_SCALES = 2 ** np.arange(1, 9)
# The largest of these scales is mostly edge, and counts only while the estimate falls steeply.
_ROWS_PER_NEIGHBOUR, _STEEP = 4, 0.85
_MOST_ROWS_MEASURED = 5000
_REGIONS = 40
# Noise fills more dimensions than the data does, and fades with each doubling of the scale.
_LEVELS = (0.95, 0.9)
_A_LINE = 1.2
# With less of the variance above the noise, what is left out would be more than noise.
_SIGNAL = 0.8


@dataclass(frozen=True, eq=False)
class DimensionCurves:
    k: Ints
    values: Floats
    """Estimators by scales; likewise the ends of their 95% intervals."""
    low: Floats
    high: Floats
    rows: int
    """The distinct ones."""
    axes: int
    """How many stood above a floor of noise, which was left out; or 0."""

    @property
    def plateau(self) -> int | None:
        """The first scale after which the ratio estimate stops falling steeply."""
        values = self.values[0]
        for least in _LEVELS:
            level = values[1:] > least * values[:-1]
            # One level step can be the top of the noise, before the fall.
            stays = level & np.r_[level[1:], True] & (values[:-1] < 1.7 * values[-1])
            if stays.any():
                return int(stays.argmax())
        # It cannot fall much further.
        return len(values) - 1 if values[-1] < _A_LINE else None


def growth(matrix: Floats, metric: MetricName, progress: Progress) -> DimensionCurves:
    from mapcheck.compute.evidence.boundary.denoise import without_noise
    from mapcheck.compute.neighbours.exact import nearest

    # Dimension does not depend on how the differences of two points are combined.
    points, axes = coordinate_space(matrix, metric).points, 0
    signal = without_noise(points)
    is_most = signal.var(axis=0).sum() >= _SIGNAL * points.var(axis=0).sum()
    if is_most and 2 * signal.shape[1] < points.shape[1]:
        points, axes = signal, signal.shape[1]
    space = Space.of(points)
    random = np.random.default_rng(0)
    # A copy is at no distance, which would read as no dimension.
    distinct = np.unique(
        space.points @ random.normal(size=space.points.shape[1]), return_index=True
    )[1]
    if len(distinct) < FEWEST_ROWS:
        raise InputError(
            f"The data has {len(distinct)} distinct rows, and a dimension needs {FEWEST_ROWS}."
        )
    if len(distinct) < len(space):
        space = Space.of(points[np.sort(distinct)])
    scales = _SCALES[max(4, len(space) // _ROWS_PER_NEIGHBOUR) >= _SCALES]
    usual = max(2, int((scales <= len(space) // (2 * _ROWS_PER_NEIGHBOUR)).sum()))
    rows = random.permutation(len(space))[:_MOST_ROWS_MEASURED]
    radii = nearest(space, int(scales[-1]), progress, rows).distances
    logs = np.log(np.maximum(radii, 1e-150))
    # Both estimate one over the dimension, which unlike the dimension can be averaged.
    inverses = np.array(
        [
            [
                (logs[:, k - 1] - logs[:, k // 2 - 1]) / (digamma(k) - digamma(k // 2))
                for k in scales
            ],
            [(logs[:, k - 1 : k] - logs[:, : k - 1]).mean(axis=1) for k in scales],
        ]
    )
    mean, margin = inverses.mean(axis=2), 1.96 * _standard_error(inverses, space, rows)
    values, low, high = (
        1 / np.maximum(mean + side * margin, 1 / (2 * matrix.shape[1])) for side in (0, 1, -1)
    )
    last = len(scales) if values[0, usual - 1] < _STEEP * values[0, usual - 2] else usual
    return DimensionCurves(
        scales[:last], values[:, :last], low[:, :last], high[:, :last], len(space), axes
    )


def _standard_error(values: Floats, space: Space, rows: Ints) -> Floats:
    """Neighbours share their distances, so it is taken over regions of the data, not rows."""
    centres = rows[: min(_REGIONS, len(rows) // 4)]
    keys = [space.keys(rows, np.full(len(rows), centre)) for centre in centres]
    members = np.argmin(keys, axis=0)[:, None] == np.arange(len(centres))
    sums = (values - values.mean(axis=2, keepdims=True)) @ members
    return np.asarray(
        np.sqrt(np.square(sums).sum(axis=2) * len(centres) / (len(centres) - 1)) / len(rows)
    )
