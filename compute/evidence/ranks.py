"""Ranks, in which scales and outliers have no say."""

import numpy as np

from mapcheck.compute.arrays import Floats


def percentiles(values: Floats) -> Floats:
    """From 0 to 1. Ties share the mean of theirs."""
    _, level, count = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((count.cumsum() - count / 2)[level] / len(values))


def spearman(first: Floats, second: Floats) -> float:
    """Over the rows where both are known. NaN if either does not vary."""
    known = np.isfinite(first) & np.isfinite(second)
    a, b = (percentiles(values[known]) - 0.5 for values in (first, second))
    spread = np.sqrt((a @ a) * (b @ b))
    return float(a @ b / spread) if spread > 1e-9 else np.nan
