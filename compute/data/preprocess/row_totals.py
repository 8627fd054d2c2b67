"""Normalise counts by their row totals. A matrix is dense or CSR, and is changed in place."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Matrix
from mapcheck.compute.data.choices import Normalising
from mapcheck.compute.errors import InputError

NORMALISING_LABELS: dict[Normalising, str] = {
    "none": "no",
    "depth": "to one depth",
    "total": "to the median total",
    "shares": "as shares",
    "clr": "centred log-ratio",
}
_CELLS_PER_BLOCK = 1 << 20
# The common depth is that of the shallow rows, unless those are next to empty.
_SHALLOW, _LEAST_OF_THE_MEDIAN = 0.05, 0.05
# Steps in the logarithm of the variable of integration. They leave an error of about 1e-6.
_STEP = 0.7
_NODES = np.exp(np.arange(-20, 3.6, _STEP))
_LARGE_MEAN, _SMALL_COUNTS = 100, 16


def row_blocks(matrix: Matrix) -> Iterator[slice]:
    """So that no temporary array is as large as the matrix."""
    rows = matrix.shape[0]
    step = max(1, rows * _CELLS_PER_BLOCK // max(1, matrix.size))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def totals_of(matrix: Matrix) -> Floats:
    """Missing cells count as zero."""
    if not sparse.issparse(matrix):
        return np.concatenate([np.nansum(matrix[rows], 1, float) for rows in row_blocks(matrix)])
    totals = np.zeros(matrix.shape[0])
    for rows in row_blocks(matrix):
        ends = matrix.indptr[rows.start : rows.stop + 1]
        is_filled, cells = np.diff(ends) > 0, np.nan_to_num(matrix.data[ends[0] : ends[-1]])
        totals[rows][is_filled] = np.add.reduceat(
            cells, ends[:-1][is_filled] - ends[0], dtype=float
        )
    return totals


def normalise(matrix: Matrix, how: Normalising, totals: Floats, with_log: bool) -> list[str]:
    """Gives notes."""
    if how == "clr":
        return _take_log_ratios(matrix)
    target = {"depth": _common_depth(totals), "total": np.median(totals), "shares": 1}[how]
    (_log_at_depth if with_log else _scale_rows)(matrix, target / totals)
    if how == "shares" or np.allclose(totals, target, rtol=0.001):
        return []
    least, most, each = (
        f"{total:,.0f}" if total >= 100 else f"{total:.3g}"
        for total in (totals.min(), totals.max(), target)
    )
    return [f"Row totals run from {least} to {most}. Each row is brought to {each}."]


def _common_depth(totals: Floats) -> float:
    return float(max(np.quantile(totals, _SHALLOW), _LEAST_OF_THE_MEDIAN * np.median(totals)))


def _scale_rows(matrix: Matrix, factors: Floats) -> None:
    if sparse.issparse(matrix):
        matrix.data *= np.repeat(factors, np.diff(matrix.indptr))
    else:
        matrix *= factors[:, None]


def _take_log_ratios(matrix: Matrix) -> list[str]:
    if sparse.issparse(matrix):
        raise InputError("Log-ratios would fill this large sparse matrix. Keep fewer features.")
    pseudocount = 0 if matrix.all() else matrix[matrix > 0].min() / 2
    np.log(matrix + pseudocount, out=matrix)
    matrix -= matrix.mean(axis=1, keepdims=True)
    return [f"Added {pseudocount:g} to every value, as zero has no log."] if pseudocount else []


def _log_at_depth(matrix: Matrix, rates: Floats) -> None:
    """log(1 + x), averaged over all the ways to keep each count with its row's rate.

    To scale and then take logs leaves depth in the data: the logs of a shallow row are lower on
    average, as more of its counts are zero. This average is the same at any depth.
    """
    for rows in row_blocks(matrix):
        if sparse.issparse(matrix):
            ends = matrix.indptr[rows.start : rows.stop + 1]
            cells, lengths = matrix.data[ends[0] : ends[-1]], np.diff(ends)
        else:
            cells, lengths = matrix[rows].reshape(-1), np.full(len(rates[rows]), matrix.shape[1])
        whose = np.repeat(np.arange(len(lengths)), lengths)
        # Most counts are small, so each row works those out once.
        small = _expected_log(*np.broadcast_arrays(np.arange(_SMALL_COUNTS), rates[rows, None]))
        is_small = (cells < _SMALL_COUNTS) & (cells == np.rint(cells))
        cells[~is_small] = _expected_log(cells[~is_small], rates[rows][whose[~is_small]])
        cells[is_small] = small[whose[is_small], cells[is_small].astype(np.int64)]
        if not sparse.issparse(matrix):
            matrix[rows] = cells.reshape(len(lengths), -1)


def _expected_log(counts: Floats, rates: Floats) -> Floats:
    """E log(1 + B) for binomial B, by Frullani's integral. A rate above 1 just scales the count."""
    means = counts * rates
    found = np.log1p(means) - means * np.maximum(1 - rates, 0) / (2 * (1 + means) ** 2)
    is_exact = (rates < 1) & (means < _LARGE_MEAN)
    trials, chances = counts[is_exact], rates[is_exact]
    found[is_exact] = -_STEP * sum(
        np.exp(-node) * np.expm1(trials * np.log1p(chances * np.expm1(-node))) for node in _NODES
    )
    return np.asarray(found)
