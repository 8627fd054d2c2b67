"""The density along the border of two groups, by each row's nearest-neighbour margin.

The profile takes one way through the data. This follows a border of any shape, as between
interleaved arms, or classes that each lie in several patches.
"""

from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats, Mask
from mapcheck.compute.evidence.boundary.cloud import Cloud
from mapcheck.compute.evidence.boundary.contact import strays_allowed
from mapcheck.compute.evidence.boundary.dip import REAL_DIP, Dip

# A chance hole in a curve has few rows beside it; interleaved arms have many.
_FEWEST_ON_A_BANK = 20
# Each strip takes in this many times the rows of the last, up to a share of the smaller side.
_GROWTH, _MOST_IN_A_STRIP = 1.4, 0.3


@dataclass(frozen=True, eq=False)
class Border:
    margins: Floats
    """How much nearer each row is to the second side than to the first."""
    channel: Dip | None
    """A strip along it that holds only strays."""
    deepest: Dip | None
    """The most significant strip that has under `REAL_DIP` of the rows on its banks."""

    @classmethod
    def between(cls, cloud: Cloud, in_a: Mask, in_b: Mask) -> "Border":
        """Rows in neither group go with the nearer."""
        margins = _margins(cloud, in_a, in_b)
        on_b = in_b | (~in_a & (margins > 0))
        if not (in_a | in_b).all():
            margins = _margins(cloud, ~on_b, on_b)
        counts, most = [strays_allowed(on_b)], _MOST_IN_A_STRIP * min(on_b.sum(), (~on_b).sum())
        while counts[-1] * _GROWTH < most:
            counts.append(round(counts[-1] * _GROWTH))
        own = np.where(on_b, margins, -margins)
        strips = [_strip(own, on_b, count, len(counts)) for count in counts]
        real = [strip for strip in strips if strip.rows < REAL_DIP * strip.rows_beside]
        channel = strips[0] if strips[0].rows_beside >= 2 * _FEWEST_ON_A_BANK else None
        return cls(margins, channel, min(real, key=lambda strip: strip.p, default=None))


def _margins(cloud: Cloud, in_a: Mask, in_b: Mask) -> Floats:
    to_a, to_b = (np.sqrt(cloud.squared_distances[side].min(axis=0)) for side in (in_a, in_b))
    return np.asarray(to_a - to_b, float)


def _strip(own: Floats, on_b: Mask, rows: int, tries: int) -> Dip:
    """The one that holds so many rows, those on the wrong side among them, and its thinner bank."""
    reach = float(np.partition(own, rows)[rows])
    is_on_a_bank = (own >= reach) & (own < 2 * reach)
    bank = int(min(is_on_a_bank[on_b].sum(), is_on_a_bank[~on_b].sum()))
    edge = float(np.nextafter(reach, 0))
    return Dip(-edge, edge, int((own < reach).sum()), 2 * bank, tries)
