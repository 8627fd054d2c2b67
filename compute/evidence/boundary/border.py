"""The density along the border of two groups, by each row's distance from it.

The profile takes one way through the data. This follows a border of any shape, as between
interleaved arms, or classes that each lie in several patches.
"""

from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats, Mask
from mapcheck.compute.evidence.boundary.contact import strays_allowed
from mapcheck.compute.evidence.boundary.dip import REAL_DIP, Dip
from mapcheck.compute.evidence.boundary.point_cloud import PointCloud

# Banks of an empty channel: their width, in its half-widths, and the rows that each must hold.
# A chance hole in a curve has few rows beside it. Interleaved arms have many, and small groups
# that lie far apart have all of theirs close by.
_BANKS = ((1, 20), (0.25, 8))
# Each strip takes in this many times the rows of the last, up to a share of the smaller side.
_GROWTH, _MOST_IN_A_STRIP = 1.4, 0.3
_FOLDS, _RIDGE = 5, 0.01


@dataclass(frozen=True, eq=False)
class Border:
    margins: Floats
    """Each row's distance from the border, negative on the first group's side."""
    on_b: Mask

    @classmethod
    def by_neighbours(cls, cloud: PointCloud, in_a: Mask, in_b: Mask) -> "Border":
        """Rows in neither group go with the nearer."""
        margins = _nearer_by(cloud, in_a, in_b)
        on_b = in_b | (~in_a & (margins > 0))
        return cls(margins if (in_a | in_b).all() else _nearer_by(cloud, ~on_b, on_b), on_b)

    @classmethod
    def flat(cls, cloud: PointCloud, on_b: Mask) -> "Border":
        """Fisher's discriminant, cross-fitted, for sheets that lie closer than their own rows."""
        points, margins = cloud.points.astype(float), np.zeros(len(on_b))
        # Each group's rows come in a random order.
        folds = np.arange(len(on_b)) % _FOLDS
        for fold in range(_FOLDS):
            first, second = (points[side & (folds != fold)] for side in (~on_b, on_b))
            start, end = first.mean(axis=0), second.mean(axis=0)
            within = np.vstack([first - start, second - end])
            scatter = within.T @ within
            scatter += (_RIDGE * np.trace(scatter) / len(scatter) or 1) * np.eye(len(scatter))
            way = np.linalg.solve(scatter, end - start)
            way /= np.linalg.norm(way) or 1
            margins[folds == fold] = (points[folds == fold] - (start + end) / 2) @ way
        return cls(margins, on_b)

    def channel(self) -> Dip | None:
        """A strip along it that holds only strays."""
        for width, fewest in _BANKS:
            strip = self._strip(strays_allowed(self.on_b), width, tries=1)
            if strip.rows_beside >= 2 * fewest:
                return strip
        return None

    def deepest(self) -> Dip | None:
        """The most significant strip that has under `REAL_DIP` of the rows on its banks."""
        counts, smaller = [strays_allowed(self.on_b)], min(self.on_b.sum(), (~self.on_b).sum())
        while counts[-1] * _GROWTH < _MOST_IN_A_STRIP * smaller:
            counts.append(round(counts[-1] * _GROWTH))
        strips = (self._strip(count, 1, len(counts)) for count in counts)
        real = [strip for strip in strips if strip.rows < REAL_DIP * strip.rows_beside]
        return min(real, key=lambda strip: strip.p, default=None)

    def _strip(self, rows: int, bank_width: float, tries: int) -> Dip:
        """The one that holds so many rows, those on the wrong side among them."""
        own = np.where(self.on_b, self.margins, -self.margins)
        reach = float(np.partition(own, rows)[rows])
        is_on_a_bank = (own >= reach) & (own < (1 + bank_width) * reach)
        thinner = int(min(is_on_a_bank[self.on_b].sum(), is_on_a_bank[~self.on_b].sum()))
        edge = float(np.nextafter(reach, 0))
        return Dip(-edge, edge, int((own < reach).sum()), 2 * thinner, tries)


def _nearer_by(cloud: PointCloud, in_a: Mask, in_b: Mask) -> Floats:
    to_a, to_b = (np.sqrt(cloud.squared_distances[side].min(axis=0)) for side in (in_a, in_b))
    return np.asarray(to_a - to_b, float)
