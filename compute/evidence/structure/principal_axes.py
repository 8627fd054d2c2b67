"""The principal components, beyond the two that the map shows."""

from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.pca import leading_axes
from mapcheck.compute.progress import Progress
from mapcheck.compute.threads import one_blas_thread

_MOST_COMPONENTS = 100
_FEWEST_COMPONENTS = 20
_MOST_SCORES = 5_000_000


@dataclass(frozen=True, eq=False)
class Axes:
    variances: Floats
    total_variance: float
    loadings: Floats
    """Dimensions by components."""
    scores: Floats
    """Rows by components."""
    squares: Floats
    """Each row's squared distance from the mean."""

    @property
    def shares(self) -> Floats:
        return self.variances / self.total_variance

    def reconstruction_error(self, components: tuple[int, int]) -> Floats:
        """Each row's distance from the plane of two components, counted from 0."""
        shown = np.square(self.scores[:, list(set(components))]).sum(axis=1)
        left = self.squares - shown
        return np.asarray(np.sqrt(np.where(left > 1e-12 * self.squares, left, 0)))


def component_count(rows: int, width: int) -> int:
    most = np.clip(_MOST_SCORES // max(rows, width), _FEWEST_COMPONENTS, _MOST_COMPONENTS)
    return min(int(most), rows, width)


def principal_axes(matrix: Floats, _progress: Progress) -> Axes:
    centred = matrix - matrix.mean(axis=0)
    with one_blas_thread():
        loadings = leading_axes(centred, component_count(*matrix.shape))
    scores, squares = centred @ loadings, np.einsum("ij,ij->i", centred, centred)
    total = float(squares.sum() / (len(matrix) - 1))
    return Axes(scores.var(axis=0, ddof=1), total, loadings, scores, squares)


def carried(axes: Axes, outcome: Floats, is_class: bool) -> Floats:
    """For each component, the share of its variance that goes with the outcome, beyond chance."""
    known = ~np.isnan(outcome)
    values, scores = outcome[known], axes.scores[known] - axes.scores[known].mean(axis=0)
    design = values[:, None] == np.unique(values) if is_class else (values - values.mean())[:, None]
    between = (
        np.square(design.T @ scores) / np.square(design, dtype=float).sum(axis=0)[:, None]
    ).sum(axis=0)
    total = np.square(scores).sum(axis=0)
    # Past the data's rank, a component is rounding noise.
    shares = np.where(total > 1e-20 * total.max(), between / np.maximum(total, 1e-300), 0)
    free = design.shape[1] - is_class
    # What the luckiest of many unrelated components would reach.
    by_luck = (np.sqrt(free) + np.sqrt(2 * np.log(1 + len(total))) + 1) ** 2 / len(values)
    return np.where(shares > min(by_luck, 0.9), shares, 0)
