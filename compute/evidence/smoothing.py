"""The reference space without two things that fake or hide a boundary: steps, and noise."""

import numpy as np
from scipy.linalg import eigh

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.crew import one_blas_thread

_MOST_LEVELS = 20
_ROWS_SAMPLED = 2000
# Four axes hold any curve, and nearly any sheet, without making it cross itself.
_FEWEST_AXES, _MOST_AXES = 4, 30


def without_steps(matrix: Floats) -> tuple[Floats, float]:
    """Spread each level of a rating or a count over its step, so that the scale is no gap.

    A column of two values keeps them: they are two kinds, with nothing between. The second
    part is the share of the columns that were spread.
    """
    random = np.random.default_rng(0)
    sample = np.sort(matrix[random.permutation(len(matrix))[:_ROWS_SAMPLED]], axis=0)
    levels = 1 + np.count_nonzero(np.diff(sample, axis=0), axis=0)
    stepped = np.flatnonzero((levels > 2) & (levels <= min(_MOST_LEVELS, len(sample) / 4)))
    spread = matrix.copy() if len(stepped) else matrix
    for column in stepped:
        steps = np.sort(np.diff(np.unique(sample[:, column])))
        spread[:, column] += steps[(len(steps) - 1) // 2] * (random.random(len(matrix)) - 0.5)
    return spread, len(stepped) / matrix.shape[1]


def without_noise(points: Floats) -> Floats:
    """On the principal axes that stand above the noise, by Gavish and Donoho's threshold."""
    if points.shape[1] <= _FEWEST_AXES:
        return points
    sample = points[np.random.default_rng(0).permutation(len(points))[:_ROWS_SAMPLED]]
    centre = sample.mean(axis=0)
    sample -= centre
    tall, aspect = len(sample) >= sample.shape[1], min(sample.shape) / max(sample.shape)
    with one_blas_thread():
        variances, axes = eigh(sample.T @ sample if tall else sample @ sample.T)
        floor = np.median(variances) * np.polyval([0.56, -0.95, 1.82, 1.43], aspect) ** 2
        # The threshold takes most axes for noise, which among few they need not be.
        fewest = _FEWEST_AXES if len(variances) < 2 * _FEWEST_AXES else 2
        axes = axes[:, -np.clip((variances > floor).sum(), fewest, _MOST_AXES) :]
        if not tall:
            axes = np.linalg.qr(sample.T @ axes)[0]
        return np.asarray(points @ axes - centre @ axes)
