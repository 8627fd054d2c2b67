"""Rows laid out from one group to another, and the thinnest stretch among them."""

from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.evidence.dip import Dip, deepest_dip
from mapcheck.compute.evidence.pairs import Along

# Of each group, the share that must lie on its own side of a boundary.
ON_ITS_SIDE = 2 / 3


@dataclass(frozen=True, eq=False)
class Profile:
    along: Along
    rows: Ints
    places: Floats
    dip: Dip

    @classmethod
    def of(cls, along: Along, places: Floats, kept: Mask, a: Ints, b: Ints) -> "Profile":
        dip = deepest_dip(places[kept], places[a], places[b])
        middle = (dip.low + dip.high) / 2
        if min((places[a] < middle).mean(), (places[b] > middle).mean()) < ON_ITS_SIDE:
            dip = Dip(dip.low, dip.high, dip.rows, dip.rows_beside, np.inf)
        return cls(along, np.flatnonzero(kept), places[kept], dip)

    @property
    def rows_between(self) -> Ints:
        inside = np.flatnonzero((self.places >= self.dip.low) & (self.places < self.dip.high))
        return self.rows[inside[np.argsort(self.places[inside])]]

    @property
    def rows_beside(self) -> Ints:
        """The nearest few on both sides of the dip."""
        order = np.argsort(self.places)
        after = np.searchsorted(self.places[order], self.dip.low)
        return self.rows[order[max(0, after - 3) : after + 3]]
