"""A guess at whether labels were computed from the features, which changes what they mean."""

from typing import Literal

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.columns.names import (
    names_a_clustering,
    names_an_outcome,
    names_our_result,
    phrase_of,
)
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted

LabelsFrom = Literal["features", "elsewhere"]
ORIGINS: dict[LabelsFrom, str] = {
    "features": "these features (a clustering, a map or a lasso)",
    "elsewhere": "somewhere else (known classes)",
}
_ROWS_SAMPLED = 3000
_AS_BY_K_MEANS = 0.95
# So many groups fall in order of size by chance less than one time in a hundred.
_GROUPS_IN_ORDER = 5


def as_origin(word: str) -> LabelsFrom:
    for origin in ORIGINS:
        if origin == str(word).strip().lower():
            return origin
    raise InputError(f"Labels come from 'features' or from 'elsewhere', not from {quoted(word)}.")


def guess_origin(
    reference: Reference, column: str | None, names: tuple[str, ...], labels: Ints
) -> LabelsFrom:
    phrase = phrase_of(column or "")
    if column in reference.shares or names_a_clustering(phrase) or names_our_result(phrase):
        return "features"
    are_codes = all(name.isdecimal() or name.lower() in ("true", "false") for name in names)
    if names_an_outcome(phrase) or not are_codes:
        return "elsewhere"
    # Leiden and Louvain number their clusters from the largest.
    sizes = np.bincount(labels[labels >= 0])
    is_by_size = len(sizes) >= _GROUPS_IN_ORDER and (np.diff(sizes) < 0).all()
    is_by_means = (
        _share_nearest_own_mean(reference.with_coordinates.matrix, labels) >= _AS_BY_K_MEANS
    )
    return "features" if is_by_size or is_by_means else "elsewhere"


def _share_nearest_own_mean(matrix: Floats, labels: Ints) -> float:
    rows = np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))[:_ROWS_SAMPLED]
    points, own = matrix[rows] - matrix[rows[0]], np.unique(labels[rows], return_inverse=True)[1]
    points /= np.abs(points).max() or 1
    means = np.array([points[own == group].mean(axis=0) for group in range(own.max() + 1)])
    nearest = (np.square(means).sum(axis=1) - 2 * points @ means.T).argmin(axis=1)
    return float(np.mean(nearest == own))
