"""Errors for every part of a map, estimated from the rows that were scored."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.maps.fidelity.curves import RowErrors

ROWS_AVERAGED = 8
_SIDE = 256
# Farther points share the cells at the edge, lest a few of them squeeze the rest into one.
_PERCENTILES = (0.1, 99.9)


@dataclass(frozen=True, eq=False)
class MapCells:
    """The cells of a grid over a map that have any rows."""

    of_rows: Ints
    nearest: Ints
    """For each cell, the places in the sample of the scored rows that are nearest on the map."""

    @classmethod
    def of(cls, coords: Floats, sample: Ints) -> "MapCells":
        low, high = np.percentile(coords[sample], _PERCENTILES, axis=0)
        side = float((high - low).max()) / _SIDE or 1
        across, up = np.clip((coords - low) / side, 0, _SIDE - 1).astype(np.int64).T
        cells = across * _SIDE + up
        is_used = np.bincount(cells, minlength=_SIDE**2) > 0
        centres = np.column_stack(np.divmod(np.flatnonzero(is_used), _SIDE)) + 0.5
        tree = KDTree((coords[sample] - low) / side)
        nearest = tree.query(centres, range(1, min(ROWS_AVERAGED, len(sample)) + 1))[1]
        return cls((is_used.cumsum() - 1)[cells], np.asarray(nearest))

    def averaged(self, errors: RowErrors) -> RowErrors:
        """Of each cell, from those of the sample."""
        parts = errors.count, errors.false_penalty, errors.missing_penalty
        means = (part[self.nearest].mean(axis=1).round().astype(np.int64) for part in parts)
        return RowErrors(np.arange(len(self.nearest)), *means)
