"""Log, batch centring, scaling and weights. A matrix is changed in place."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Mask, Matrix
from mapcheck.compute.data.choices import Scale
from mapcheck.compute.errors import InputError

SCALE_LABELS: dict[Scale, str] = {
    "none": "unscaled",
    "standard": "standardised",
    "robust": "robustly scaled",
    "unit": "rows of unit length",
}
_CELLS_PER_CHUNK = 1 << 22
_MOST_TURNS = 200
_ROUNDING = 1e-11


def take_log(matrix: Matrix, dimensions: Mask) -> None:
    """log(1 + x), mirrored for negative x, so that zeros and negative numbers have a place."""
    if sparse.issparse(matrix):
        cells, chosen = matrix.data, dimensions[matrix.indices]
    else:
        cells, chosen = matrix, dimensions
    if dimensions.any():
        np.copysign(np.log1p(np.abs(cells)), cells, out=cells, where=chosen)


def take_arcsinh(matrix: Matrix, cofactor: float, dimensions: Mask) -> None:
    is_sparse = sparse.issparse(matrix)
    cells, chosen = (matrix.data, dimensions[matrix.indices]) if is_sparse else (matrix, dimensions)
    np.arcsinh(cells / cofactor, out=cells, where=chosen)


def centre_within(matrix: Floats, groupings: Sequence[Ints]) -> None:
    """Move each batch's mean to the mean of all rows, in every grouping at once.

    Where groupings are unbalanced, centring within one shifts the means of another, so they take
    turns until none moves. This is backfitting, and equals a regression on them all.
    """
    if not groupings:
        return
    rows, before, size = len(matrix), matrix.mean(axis=0), np.zeros(matrix.shape[1])
    averaging = [
        sparse.csr_array((1 / np.bincount(batches)[batches], (batches, np.arange(rows))))
        for batches in groupings
    ]
    for _ in range(_MOST_TURNS if len(groupings) > 1 else 1):
        for batches, average in zip(groupings, averaging, strict=True):
            means = average @ matrix
            matrix -= means[batches]
            moved = np.abs(means).max(axis=0)
            size = np.maximum(size, moved)
        if (moved <= _ROUNDING * size / 10).all():
            break
    # What only the batches decided is now rounding noise, which scaling would blow up.
    matrix[:, np.maximum(matrix.max(axis=0), -matrix.min(axis=0)) <= _ROUNDING * size] = 0
    matrix += before


def scale_columns(matrix: Matrix, scale: Scale, owners: Ints, is_indicator: Mask) -> None:
    """A category's indicators are scaled together, so that it weighs as much as one number."""
    if scale not in ("standard", "robust"):
        return
    if sparse.issparse(matrix):
        if scale == "robust":
            raise InputError("A large sparse matrix has no robust scale. Use another scaling.")
        # Not centred, which would fill it. The reduction that follows centres it.
        variance = np.maximum(matrix.power(2).mean(axis=0) - matrix.mean(axis=0) ** 2, 0)
        variance[is_indicator] = np.bincount(owners, variance)[owners[is_indicator]]
        matrix.data /= np.sqrt(np.where(variance > 0, variance, 1))[matrix.indices]
        return
    indicators = matrix[:, is_indicator]
    step = max(1, _CELLS_PER_CHUNK // len(matrix))
    for start in range(0, matrix.shape[1], step):
        part = slice(start, start + step)
        matrix[:, part] = _scaled(np.ascontiguousarray(matrix[:, part].T), scale).T
    if indicators.size:
        whose = owners[is_indicator]
        variance = np.bincount(whose, indicators.var(axis=0))[whose]
        spread = np.sqrt(np.where(variance > 0, variance, 1))
        matrix[:, is_indicator] = (indicators - indicators.mean(axis=0)) / spread


def weigh(matrix: Matrix, weights: Floats) -> None:
    if sparse.issparse(matrix):
        matrix.data *= weights[matrix.indices]
    else:
        matrix *= weights


def to_unit_length(matrix: Matrix) -> None:
    if sparse.issparse(matrix):
        lengths = np.sqrt(matrix.power(2).sum(axis=1))
        matrix.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(matrix.indptr))
        return
    _to_unit_size(matrix)
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    matrix /= np.where(lengths > 0, lengths, 1)[:, None]


def _scaled(columns: Floats, scale: Scale) -> Floats:
    """One column to a row."""
    _to_unit_size(columns)
    # From one of its own values, a constant column is exactly zero; from the mean it may not be.
    columns -= columns[:, :1].copy() if scale == "standard" else np.median(columns, 1)[:, None]
    spread = columns.std(axis=1)
    if scale == "standard":
        columns -= columns.mean(axis=1, keepdims=True)
    else:
        quartile_range = np.subtract(*np.percentile(columns, [75, 25], axis=1))
        spread = np.where(quartile_range > 0, quartile_range, spread)
    columns /= np.where(spread > 0, spread, 1)[:, None]
    return columns


def _to_unit_size(rows: Floats) -> None:
    """By a power of two, which is exact, so that squares stay in floating-point range."""
    largest = np.maximum(rows.max(axis=1), -rows.min(axis=1))
    np.ldexp(rows, -np.frexp(largest)[1][:, None], out=rows)
