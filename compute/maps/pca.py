"""The first two principal components."""

import numpy as np
from sklearn.decomposition import PCA

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.crew import one_blas_thread
from mapcheck.compute.maps.values import Layout

_MOST_COLUMNS_FOR_COVARIANCE = 1000


def fit_pca(matrix: Floats) -> Layout:
    rows, columns = matrix.shape
    # The covariance solver centres too late for data far from the origin, and squares can overflow.
    centred = np.ascontiguousarray(matrix - matrix.mean(axis=0))
    exponent = np.frexp(max(centred.max(), -centred.min()))[1]
    np.ldexp(centred, -exponent, out=centred)
    solver = "covariance_eigh" if columns <= _MOST_COLUMNS_FOR_COVARIANCE else "arpack"
    model = PCA(min(2, columns), svd_solver=solver, random_state=0, copy=False)
    coords = np.zeros((rows, 2))
    # t-SNE starts from here and magnifies the last digit, which depends on the thread count.
    with one_blas_thread():
        coords[:, : min(2, columns)] = np.ldexp(model.fit_transform(centred), exponent)
    return Layout(coords, min(1.0, float(model.explained_variance_ratio_.sum())))
