"""Rows cut into tiles by a k-d tree, so that a search can pass over the tiles that are too far."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.neighbours import kernels
from mapcheck.compute.neighbours.metrics import SQUARES
from mapcheck.compute.neighbours.space import Space

TILE_COLUMNS = 512
_AXES = 12
_ROWS_SAMPLED, _ROWS_PER_SPLIT, _POWER_ITERATIONS = 512, 128, 3
# Of a row's distance from the centre. Far more than a projection's rounding error.
_PADDING = 1e-9
_CELLS_PER_COPY = 1 << 18

_made: WeakKeyDictionary[Space, "TileBoxes"] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class TileBoxes:
    """Each tile's bounding box, on a few axes along which no distance is longer than in full."""

    places: Ints
    """The place in the tie order of each column. Tiles are runs of columns."""
    columns: Ints
    """The column of each place."""
    low: Floats
    """Axes by tiles; likewise `high`."""
    high: Floats
    axes: Floats
    centre: Floats

    @classmethod
    def of(cls, space: Space) -> "TileBoxes":
        if space not in _made:
            _made[space] = cls._fitted(space)
        return _made[space]

    @classmethod
    def _fitted(cls, space: Space) -> "TileBoxes":
        sample = space.points[space.tie_order[:_ROWS_SAMPLED]]
        # Errors grow with the distance from the origin, so it goes amid the rows.
        centre = np.median(sample, axis=0)
        axes = _widest_axes(sample - centre, space.norm)
        seen, padding = _projected(space.points, centre, axes)
        rows = _in_tree_order(seen, space.tie_order.copy())
        firsts, seen = np.arange(0, len(space), TILE_COLUMNS), seen.take(rows, axis=1)
        pad = np.maximum.reduceat(padding[rows], firsts)
        low, high = (end.reduceat(seen, firsts, axis=1) for end in (np.minimum, np.maximum))
        places, columns = space.places[rows], np.empty(len(space), np.int64)
        columns[places] = np.arange(len(space))
        return cls(places, columns, low - pad, high + pad, axes, centre)

    def least_keys(self, points: Floats, norm: int) -> Floats:
        """Tiles by points: no row of the tile is nearer."""
        keys = np.zeros((self.low.shape[1], len(points)))
        seen, padding = _projected(points, self.centre, self.axes)
        kernels.fill_box_keys(seen, padding, self.low, self.high, norm, keys)
        return keys * (1 - _PADDING)


def _widest_axes(sample: Floats, norm: int) -> Floats:
    """Orthonormal, one to a column. Only Euclidean distances survive a rotation."""
    width = sample.shape[1]
    widest = np.argsort(-sample.std(axis=0))[:_AXES]
    axes: Floats = (np.arange(width)[:, None] == widest).astype(float)
    if norm != SQUARES or width <= 2:
        return axes
    for _ in range(_POWER_ITERATIONS):
        axes = np.linalg.qr(sample.T @ (sample @ axes))[0]
    return axes


def _projected(points: Floats, centre: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """Axes by points, and each point's padding."""
    seen, padding = np.empty((axes.shape[1], len(points))), np.empty(len(points))
    step = max(1, _CELLS_PER_COPY // points.shape[1])
    for first in range(0, len(points), step):
        part = slice(first, first + step)
        gaps = points[part] - centre
        seen[:, part] = (gaps @ axes).T
        padding[part] = _PADDING * np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
    return seen, padding


def _in_tree_order(seen: Floats, rows: Ints) -> Ints:
    """Sorts in place, halving along the widest axis until a part is one tile."""
    tiles = -(-len(rows) // TILE_COLUMNS)
    if tiles > 1:
        axis = seen[:, rows[:: len(rows) // _ROWS_PER_SPLIT or 1]].std(axis=1).argmax()
        half = tiles // 2 * TILE_COLUMNS
        rows[:] = rows[np.argpartition(seen[axis, rows], half)]
        _in_tree_order(seen, rows[:half])
        _in_tree_order(seen, rows[half:])
    return rows
