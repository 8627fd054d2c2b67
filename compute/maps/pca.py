"""The first two principal components. scikit-learn takes longer to import than this to run."""

from typing import ClassVar

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.method import Method
from mapcheck.compute.threads import one_blas_thread

_MOST_COLUMNS_FOR_COVARIANCE = 1000


class PCA(Method):
    """Every other method starts from it and is turned to match it, so `fit_pca` runs first."""

    name: ClassVar[str] = "pca"
    label: ClassVar[str] = "PCA"
    keeps: ClassVar[str] = "keeps linear variance"
    caution: ClassVar[str] = (
        "Far on this map is far in the data, but close need not be close: it shows two directions "
        "only."
    )
    colours: ClassVar[tuple[str, str]] = ("#0b8a74", "#35c4a8")

    @classmethod
    def preload(cls) -> None:
        import scipy.linalg  # noqa: F401


def fit_pca(matrix: Floats) -> Layout:
    # Centred first and scaled, so that data far from the origin keeps its digits and its range.
    centred = np.ascontiguousarray(matrix - matrix.mean(axis=0))
    exponent = np.frexp(max(centred.max(), -centred.min()))[1]
    np.ldexp(centred, -exponent, out=centred)
    coords = np.zeros((len(matrix), 2))
    # t-SNE starts from here and magnifies the last digit, which depends on the thread count.
    with one_blas_thread():
        axes = leading_axes(centred, 2)
        coords[:, : axes.shape[1]] = centred @ axes
        share = np.vdot(coords, coords) / np.vdot(centred, centred)
    return Layout(np.ldexp(coords, exponent), min(1.0, float(share)))


def leading_axes(centred: Floats, count: int) -> Floats:
    """One to a column, each with its largest loading positive."""
    rows, columns = centred.shape
    count = min(count, columns, rows - 1)
    if columns <= max(count, _MOST_COLUMNS_FOR_COVARIANCE):
        # All of them, as LAPACK's solver for a few can return none where variances are tied.
        axes = np.linalg.eigh(centred.T @ centred)[1][:, columns - count :]
    else:
        from scipy.sparse.linalg import svds

        start = np.random.default_rng(0).normal(size=min(rows, columns))
        _, spreads, directions = svds(centred, count, v0=start)
        axes = directions[np.argsort(spreads)].T
    axes = axes[:, ::-1]
    return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(count)]))
