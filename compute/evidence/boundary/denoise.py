"""The reference space without what fakes or hides a boundary: steps, copies and noise."""

import numpy as np
from scipy.linalg import eigh

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.neighbours.classical_scaling import coordinate_space
from mapcheck.compute.neighbours.metrics import PRECOMPUTED, MetricName
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.threads import one_blas_thread

_MOST_LEVELS = 20
# With more levels, as of whole years, a step shows only if it is this share of the data's spread.
_MOST_FINE_LEVELS, _COARSE = 200, 0.02
# Up to so many levels, this many times as far apart as any other column spreads, are kinds.
_MOST_KINDS, _FAR = 4, 6
# A larger pile of equal rows, such as of zeros, is a fact about the data.
_MOST_COPIES, _FEW_COPIES = 25, 0.05
_ROWS_SAMPLED = 2000
# Four axes hold any curve, and nearly any sheet, without making it cross itself.
_FEWEST_AXES, _MOST_AXES = 4, 30


def steps_of(matrix: Floats, random: np.random.Generator) -> dict[int, float]:
    """The columns that are ratings, counts or rounded, with their usual steps.

    A column of two values is none: they are two kinds, with nothing between.
    """
    sample = _sorted_sample(matrix, random)
    levels, spreads, steps = _levels(sample), sample.std(axis=0), {}
    whole, widest = np.linalg.norm(spreads), np.argsort(spreads)[::-1][:2]
    for column in np.flatnonzero(
        (levels > 2) & (levels <= min(_MOST_FINE_LEVELS, len(sample) / 4))
    ):
        gaps = np.sort(np.diff(np.unique(sample[:, column])))
        step, others = gaps[(len(gaps) - 1) // 2], spreads[widest[widest != column]][:1]
        is_of_kinds = levels[column] <= _MOST_KINDS and 0 < _FAR * others.sum() < step
        if not is_of_kinds and (levels[column] <= _MOST_LEVELS or step > _COARSE * whole):
            steps[int(column)] = float(step)
    return steps


def without_steps(matrix: Floats) -> tuple[Floats, float]:
    """Spread each level over its step, so that a scale is no row of gaps.

    The second part is the share of the columns that were spread.
    """
    random = np.random.default_rng(0)
    steps = steps_of(matrix, random)
    spread = matrix.copy() if steps else matrix
    for column, step in steps.items():
        spread[:, column] += step * (random.random(len(matrix)) - 0.5)
    return spread, len(steps) / matrix.shape[1]


def smooth_space(matrix: Floats, metric: MetricName) -> Space:
    """Coordinates without steps. Given distances have no columns to spread."""
    return coordinate_space(matrix if metric == PRECOMPUTED else without_steps(matrix)[0], metric)


def originals(matrix: Floats) -> Ints:
    """For each row, the first that it copies, or itself. Copies would pass for dense spots.

    Where values are so coarse that rows could be equal by chance, none counts as a copy.
    """
    random, itself = np.random.default_rng(0), np.arange(len(matrix))
    _, first, pile, sizes = np.unique(
        np.einsum("ij,j->i", matrix, random.normal(size=matrix.shape[1])),
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    found = np.where(sizes[pile] <= _MOST_COPIES, first[pile], itself)
    if np.mean(found != itself) < _FEW_COPIES:
        return itself
    levels = _levels(_sorted_sample(matrix, random))
    is_fine = levels.max() > _MOST_LEVELS and np.log(levels).sum() > 1.5 * np.log(len(first))
    return found if is_fine else itself


def _sorted_sample(matrix: Floats, random: np.random.Generator) -> Floats:
    return np.sort(matrix[random.permutation(len(matrix))[:_ROWS_SAMPLED]], axis=0)


def _levels(ordered: Floats) -> Ints:
    return np.asarray(1 + np.count_nonzero(np.diff(ordered, axis=0), axis=0))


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
