"""Distance keys in single precision, a tile at a time, with a strict bound on their error."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapcheck.compute.arrays import Floats, Ints, Singles
from mapcheck.compute.neighbours import kernels
from mapcheck.compute.neighbours.metrics import SQUARES
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.neighbours.tile_boxes import TILE_COLUMNS, TileBoxes

# From here on a matrix product beats taking differences.
_COLUMNS_FOR_PRODUCT = 5
_SINGLE, _DOUBLE = 2.0**-24, 2.0**-53
_UNDERFLOW = 1e-36
# Of the key to a near row. With more doubt than this, double precision is the quicker.
_MOST_DOUBT = 0.01
_PROBES, _PROBED = 32, 256
_CELLS_PER_COPY = 1 << 18


class Float32Keys:
    """Rows are known by their place in the tie order.

    A rough key from a place is within `slack[place] + relative * key` of the exact one.
    """

    def __init__(self, space: Space) -> None:
        self._space = space
        self._width = space.points.shape[1]
        self._by_product = space.norm == SQUARES and self._width >= _COLUMNS_FOR_PRODUCT
        self.boxes = TileBoxes.of(space)
        self._centre = self.boxes.centre
        single = self._single_serves(space.points[space.tie_order[:_PROBED]] - self._centre)
        self._points, sizes = self._centred(np.float32 if single else np.float64)
        slack, self.relative = self._bounds(sizes, _SINGLE if single else _DOUBLE)
        self.slack = slack[self.boxes.columns]

    def tiles(self, places: Ints, limits: NDArray[Any]) -> Iterator[tuple[Ints, Ints, Singles]]:
        """Which of these rows a tile is for, the places of its columns, and the keys.

        The nearest tiles come first, and each only for the rows that it may have a key within the
        limit of. The caller may lower `limits` meanwhile. A row's key to itself is infinite.
        """
        space, own = self._space, self.boxes.columns[places]
        left = self._points[own] if self._by_product else self._points[:, own].T.copy()
        if self._by_product:
            # |a - b|^2 = [-2a, 1, |a|^2] . [b, |b|^2, 1]
            left = np.column_stack([-2 * left[:, :-2], left[:, -1], left[:, -2]])
        least = self.boxes.least_keys(space.points[space.tie_order[places]], space.norm)
        nearest, whole = least.min(axis=1), np.empty((len(places), TILE_COLUMNS), np.float32)
        for number in np.lexsort((least.sum(axis=1), nearest)).tolist():
            if not len(lines := np.flatnonzero(least[number] <= limits)):
                if nearest[number] > limits.max():
                    return
                continue
            first, tile = number * TILE_COLUMNS, whole[: len(lines)]
            count = min(TILE_COLUMNS, len(space) - first)
            if self._by_product:
                np.matmul(left[lines], self._points[first : first + count].T, out=tile[:, :count])
            else:
                kernels.fill_tile(left[lines], self._points, first, count, space.norm, tile)
            kernels.mask_tile(tile, own[lines], first, count)
            yield lines, self.boxes.places[first : first + count], tile

    def _centred(self, dtype: type[Any]) -> tuple[NDArray[Any], Floats]:
        space, width = self._space, self._width
        if self._by_product:
            stored = by_row = np.ones((len(space), width + 2), dtype)
        else:
            stored = np.empty((width, len(space)), dtype)
            by_row = stored.T
        sizes, rows = np.empty(len(space)), space.tie_order[self.boxes.places]
        step = max(1, _CELLS_PER_COPY // width)
        for start in range(0, len(space), step):
            part = slice(start, start + step)
            by_row[part, :width] = gaps = space.points[rows[part]] - self._centre
            sizes[part] = space.combined(gaps)
        if self._by_product:
            stored[:, width] = sizes
        return stored, sizes

    def _bounds(self, sizes: Floats, rounding: float) -> tuple[Floats, float]:
        """`sizes` are the keys from the origin."""
        if self._by_product:
            # The product is off by at most (width + 8) roundings of (|a| + |b|)^2, and
            # (|a| + |b|)^2 <= 6 |a|^2 + 3 key.
            each = 1.01 * (self._width + 8) * rounding
            return 6 * each * sizes + _UNDERFLOW, 3 * each + 4 * _SINGLE
        # Rounding the points costs 4 |a| sqrt(key) <= |a|^2 / 50 + 200 key roundings of a square,
        # and 2 |a| of a plain difference. The sum costs one for each column.
        share = 0.03 if self._space.norm == SQUARES else 2.1
        return share * rounding * sizes + _UNDERFLOW, 1.01 * (self._width + 210) * _SINGLE

    def _single_serves(self, sample: Floats) -> bool:
        probes = sample[:_PROBES]
        keys = np.empty((len(probes), len(sample)), np.float32)
        kernels.fill_tile(probes, sample.T.copy(), 0, len(sample), self._space.norm, keys)
        near = np.where(keys > 0, keys, np.inf).min(axis=1)
        slack, relative = self._bounds(self._space.combined(probes), _SINGLE)
        return bool(np.quantile(slack / near, 0.75) + relative < _MOST_DOUBT)
