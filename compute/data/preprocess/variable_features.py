"""Pick the features that vary most, without making a sparse matrix dense or copying it."""

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.data.preprocess.row_totals import row_blocks

_BINS = 20


def most_variable(matrix: Matrix, count: int, totals: Floats | None) -> Ints:
    """By variance; or with row totals, by dispersion among features of a like mean (Seurat's)."""
    if totals is None:
        _, merit = _moments(matrix, np.ones(matrix.shape[0]))
    else:
        factors = np.median(totals[totals > 0]) / np.where(totals > 0, totals, np.inf)
        means, variances = _moments(matrix, factors)
        merit = _relative_dispersion(means, variances)
    return np.sort(np.argsort(-merit, kind="stable")[:count])


def _moments(matrix: Matrix, factors: Floats) -> tuple[Floats, Floats]:
    """Of each column, once the rows are multiplied by their factors. A factor of 0 drops a row."""
    width = matrix.shape[1]
    sums, squares = np.zeros((2, width))
    for rows in row_blocks(matrix):
        if sparse.issparse(matrix):
            ends = matrix.indptr[rows.start : rows.stop + 1]
            columns = matrix.indices[ends[0] : ends[-1]].astype(np.int64)
            cells = matrix.data[ends[0] : ends[-1]] * np.repeat(factors[rows], np.diff(ends))
            sums += np.bincount(columns, cells, width)
            squares += np.bincount(columns, cells * cells, width)
        else:
            cells = matrix[rows] * factors[rows, None]
            sums += cells.sum(axis=0)
            squares += np.einsum("ij,ij->j", cells, cells)
    used = np.count_nonzero(factors)
    return sums / used, np.maximum(squares - sums**2 / used, 0) / max(1, used - 1)


def _relative_dispersion(means: Floats, variances: Floats) -> Floats:
    varies = (means > 0) & (variances > 0)
    dispersions = pd.Series(
        np.log(variances / means.clip(1e-300), where=varies, out=means * np.nan)
    )
    bins = dispersions.groupby(pd.cut(np.log1p(means), _BINS, labels=False))
    scores = (dispersions - bins.transform("mean")) / bins.transform("std")
    # A feature that is alone in its bin has no others to be set against.
    return np.where(varies, scores.fillna(1), -np.inf)
