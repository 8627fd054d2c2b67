"""Names for the array types that pass between modules, and two helpers that all layers use."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
# For the n x k tables, where size counts.
Ints32 = NDArray[np.int32]
Mask = NDArray[np.bool_]
# Of any type of number, and dense or sparse.
Matrix = Any


def near_unit_size(matrix: Floats, axis: int | None = None) -> Floats:
    """Scale by a power of two, which is exact, so that squares stay in floating-point range."""
    largest = np.maximum(matrix.max(axis, keepdims=True), -matrix.min(axis, keepdims=True))
    return np.asarray(np.ldexp(matrix, -np.frexp(largest)[1]))


def digest_of(array: Floats | Ints) -> str:
    digest = hashlib.sha256(str(array.shape).encode())
    digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
