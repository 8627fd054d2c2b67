"""Places for the names on a map: inside it, apart from each other, and off the dots if possible."""

import numpy as np
import scipy

from mapcheck.components.slide.slide_shapes import Box
from mapcheck.components.slide.territories import CELL, Territories
from mapcheck.compute.arrays import Floats

# In points.
_EDGE, _APART = 4, 3
# What each is worth, in points of distance from the group.
_HIDING_ALL, _HIDING_A_CELL, _CROSSING_A_LINE, _NEARER_ANOTHER = 500, 0.25, 1.5, 18
_ON_OTHERS_GROUND = 90


class NamePlacer:
    def __init__(self, box: Box, territories: Territories, lines: list[Floats]) -> None:
        self._box, self._homes = box, np.array(territories.homes)
        self._shape = int(box.height // CELL), int(box.width // CELL)
        self._owners = territories.owners[: self._shape[0], : self._shape[1]]
        self._taken = np.zeros(self._shape)
        self._cost = np.zeros(self._shape)
        for line in lines:
            self._cost += _CROSSING_A_LINE * (self._counts(line) > 0)

    def _counts(self, points: Floats) -> Floats:
        box = self._box
        extent = (box.y, box.y + CELL * self._shape[0]), (box.x, box.x + CELL * self._shape[1])
        return np.histogram2d(points[:, 1], points[:, 0], self._shape, extent)[0]

    def keep_clear(self, points: Floats) -> None:
        """Of one group. A name may lie on a large one, but must not hide a small one."""
        if (cells := scipy.ndimage.binary_dilation(self._counts(points) > 0, iterations=2)).any():
            self._cost += cells * (_HIDING_ALL / cells.sum() + _HIDING_A_CELL)

    def place(self, group: int, width: float, height: float) -> Box | None:
        """None if there is no room left."""
        box, (x, y) = self._box, self._homes[group]
        across, down = (int(np.ceil(side / CELL)) for side in (width, height))
        cost = _sums(self._cost, down, across)
        top = box.y + CELL * np.arange(cost.shape[0])[:, None]
        left = box.x + CELL * np.arange(cost.shape[1])[None, :]

        def distance(x: float, y: float) -> Floats:
            sideways = np.maximum(np.abs(left + width / 2 - x) - width / 2, 0)
            return np.hypot(sideways, np.maximum(np.abs(top + height / 2 - y) - height / 2, 0))

        own = distance(x, y)
        cost += own + 0.15 * np.hypot(left + width / 2 - x, top + height / 2 - y)
        cost += _NEARER_ANOTHER * np.any([distance(*home) < own for home in self._homes], axis=0)
        cost += (
            _ON_OTHERS_GROUND * _sums(1.0 * (self._owners != group), down, across) / down / across
        )
        is_inside = (left >= box.x + _EDGE) & (left + width <= box.right - _EDGE)
        is_inside = is_inside & (top >= box.y + _EDGE) & (top + height <= box.bottom - _EDGE)
        cost[~is_inside | (_sums(self._taken, down, across) > 0)] = np.inf
        row, column = map(int, np.unravel_index(cost.argmin(), cost.shape))
        if np.isinf(cost[row, column]):
            return None
        apart = int(np.ceil(_APART / CELL))
        rows = slice(max(row - apart, 0), row + down + apart)
        self._taken[rows, max(column - apart, 0) : column + across + apart] = 1
        found = Box(float(left[0, column]), float(top[row, 0]), width, height)
        # Later names should not cover the line that leads to this one.
        start, end = leader_of(found, self._homes[group])
        leader = np.linspace(start, end, 40)
        self._cost += 4 * _CROSSING_A_LINE * (self._counts(leader) > 0)
        return found


def leader_of(name: Box, home: Floats) -> Floats:
    """From the nearest point of a name's box."""
    return np.array([np.clip(home, [name.x, name.y], [name.right, name.bottom]), home])


def _sums(values: Floats, down: int, across: int) -> Floats:
    """Of every window of that size, by its top left cell."""
    total = np.pad(values.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    strips = total[down:] - total[:-down]
    return np.asarray(strips[:, across:] - strips[:, :-across])
