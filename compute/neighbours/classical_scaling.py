"""Coordinates for evidence that needs them, under a metric that has none of its own."""

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.neighbours.metrics import PRECOMPUTED, MetricName, metric_named
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.threads import one_blas_thread

_LANDMARKS, _MOST_AXES, _ROWS_PER_BLOCK = 1000, 50, 4096
# Of the largest eigenvalue. Smaller ones are rounding noise.
_SMALLEST = 1e-9


def coordinate_space(matrix: Floats, metric: MetricName) -> Space:
    """The space itself if its metric is a norm; or else Euclidean points that mimic it."""
    space = Space.of(matrix, metric)
    if space.has_norm:
        return space
    # The last digit depends on the thread count, and a map must depend on its spec alone.
    with one_blas_thread():
        return Space.of(_landmark_mds(space))


def coordinates_of(matrix: Floats, metric: MetricName) -> Floats:
    """For work on columns: the features, or classical scaling where only distances are given."""
    return coordinate_space(matrix, metric).points.copy() if metric == PRECOMPUTED else matrix


def note_on_scaling(metric: MetricName) -> str:
    """For a result that rests on `coordinate_space`."""
    if metric_named(metric).norm is not None:
        return ""
    which = "given" if metric == PRECOMPUTED else metric
    return f"This uses classical scaling of the {which} distances, which keeps them only roughly."


def _landmark_mds(space: Space) -> Floats:
    """De Silva and Tenenbaum's: scale some rows, and place every row by its distances to those."""
    landmarks = space.points[space.tie_order[:_LANDMARKS]]
    squares = space.metric.distances(landmarks, landmarks) ** 2
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    kept = np.flatnonzero(values > _SMALLEST * values[-1])[::-1][:_MOST_AXES]
    if not len(kept):
        return np.zeros((len(space), 1))
    placing = vectors[:, kept] / (2 * np.sqrt(values[kept]))
    blocks = np.array_split(space.points, -(-len(space) // _ROWS_PER_BLOCK))
    return np.vstack(
        [(means - space.metric.distances(b, landmarks) ** 2) @ placing for b in blocks]
    )
