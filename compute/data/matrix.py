"""Check an array that comes from a caller."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.errors import InputError, counted


def as_matrix(values: ArrayLike, what: str, *, finite: bool = True) -> Floats:
    if sparse.issparse(values):
        check_size(*np.shape(values))
        values = sparse.csr_array(values).toarray()
    try:
        if np.iscomplexobj(values):
            raise TypeError("it holds complex ones")
        matrix = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{what} must hold only real numbers ({error}). Open a mixed table with mapcheck.load."
        ) from None
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{what} must have rows and columns, but its shape is {matrix.shape}.")
    check_size(*matrix.shape)
    if finite:
        check_finite(matrix, what)
    return matrix


def check_finite(matrix: Floats, what: str) -> None:
    if len(bad := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
        raise InputError(
            f"{what} has NaN or infinity in {counted(len(bad), 'row')} (the first is at position "
            f"{bad[0]}). Drop or fill them; mapcheck.load does so for features."
        )
