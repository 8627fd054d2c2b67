"""Reduce the features to their leading principal components."""

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Matrix
from mapcheck.compute.threads import one_blas_thread

_MOST_COLUMNS_FOR_COVARIANCE = 2000


def reduced(matrix: Matrix, components: int) -> tuple[Floats, Floats, float]:
    """The scores, the variance that each dimension keeps in them, and the share kept in all.

    The matrix is spoilt.
    """
    from sklearn.decomposition import PCA  # Slow to import, and seldom needed here.

    rows, columns = matrix.shape
    solver, exponent = "arpack", 0
    if not sparse.issparse(matrix):
        matrix -= matrix.mean(axis=0)
        exponent = np.frexp(max(matrix.max(), -matrix.min()))[1]
        np.ldexp(matrix, -exponent, out=matrix)
        if min(rows, columns) <= _MOST_COLUMNS_FOR_COVARIANCE:
            solver = "covariance_eigh" if columns <= rows else "full"
    model = PCA(components, svd_solver=solver, random_state=0)
    # The last digit depends on the thread count, and a map must depend on its spec alone.
    with one_blas_thread():
        scores = np.ascontiguousarray(np.ldexp(model.fit_transform(matrix), exponent))
    kept = model.explained_variance_ @ np.square(model.components_)
    return scores, kept, min(1.0, float(model.explained_variance_ratio_.sum()))
