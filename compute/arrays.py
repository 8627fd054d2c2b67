"""Names for the array types that pass between modules."""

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
