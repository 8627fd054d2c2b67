"""Look for a thin stretch among rows that are laid out along a line."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from mapcheck.compute.arrays import Floats, Ints

# How many windows fit between the middles of the two groups.
# Narrow ones are many, and their p-values pay for it.
_WINDOWS = (2, 2.5, 3.2, 4.5, 7, 11, 17, 26)
_STEPS_PER_WINDOW = 6
# A stretch counts as thinner only below this share of the thinner side.
_MARGIN = 0.85
# The rows whose spacing an empty stretch is measured against, on each side.
_ROWS_BESIDE = 5


@dataclass(frozen=True)
class Dip:
    low: float
    high: float
    rows: int
    rows_beside: int
    """In a window as wide, where the thinner side is thickest."""
    p: float
    """Of so deep a dip by chance, allowing for the search over places and widths."""

    @property
    def ratio(self) -> float:
        return self.rows / self.rows_beside if self.rows_beside else 1.0


def deepest_dip(places: Floats, first: Floats, second: Floats) -> Dip:
    """Between the middles of two groups, whose own places are given too."""
    start, end = float(np.median(first)), float(np.median(second))
    best = Dip((start + end) / 2, (start + end) / 2, 0, 0, np.inf)
    if not end > start:
        return best
    places, reach = np.sort(places), (np.quantile(first, 0.1), np.quantile(second, 0.9))
    for windows in _WINDOWS:
        width = (end - start) / windows
        step, inner = width / _STEPS_PER_WINDOW, round(windows * _STEPS_PER_WINDOW)
        before, after = (
            int(np.clip(beyond / step, _STEPS_PER_WINDOW, 2 * inner))
            for beyond in (start - reach[0], reach[1] - end)
        )
        centres = start + step * np.arange(-before, inner + after + 1)
        counts = np.searchsorted(places, centres + width / 2) - np.searchsorted(
            places, centres - width / 2
        )
        at = np.arange(before, before + inner + 1)
        left = np.maximum.accumulate(counts)[at - _STEPS_PER_WINDOW]
        right = np.maximum.accumulate(counts[::-1])[::-1][at + _STEPS_PER_WINDOW]
        beside = np.minimum(left, right)
        # Level data gives two middling sides most often, so two count for less than one does.
        sides = sum(np.sqrt(_mid_p(counts[at], counts[at] + side)) for side in (left, right))
        p = sides**2 * max(1, windows / 3) ** 2.5
        ties = np.flatnonzero(p == p.min())
        found = ties[len(ties) // 2]
        if p[found] < best.p:
            low = float(centres[at[found]] - width / 2)
            best = Dip(
                low, low + width, int(counts[at[found]]), int(beside[found]), float(p[found])
            )
    return best


def rows_to_show(level: float) -> float:
    """The fewest in a group beside which even an empty stretch could reach this level."""
    # About two in three of a group's rows fall in one window.
    return float(1.5 * np.log(2 / level) / np.log1p(_MARGIN))


def _mid_p(inside: Ints, both: Ints) -> Floats:
    """That so few of the rows of two windows fall in one. Half of a tie counts, as rows are few."""
    share = _MARGIN / (1 + _MARGIN)
    fewer = np.where(inside > 0, bdtr(np.maximum(inside - 1, 0), both, share), 0)
    return np.asarray((bdtr(inside, both, share) + fewer) / 2)


def emptiness(places: Floats, dip: Dip, strays: int) -> float:
    """The longest empty stretch in a dip, strays aside, in spacings of its sparser side."""
    places, reach = np.sort(places), strays + 1
    at = np.arange(_ROWS_BESIDE, len(places) - reach - _ROWS_BESIDE)
    at = at[(places[at] <= dip.high) & (places[at + reach] >= dip.low)]
    lengths = places[at + reach] - places[at]
    left = places[at] - places[at - _ROWS_BESIDE]
    right = places[at + reach + _ROWS_BESIDE] - places[at + reach]
    spacing = np.maximum(np.maximum(left, right) / _ROWS_BESIDE, 1e-9 * (dip.high - dip.low))
    # Between two clumps of copies, any hair's breadth would be many spacings.
    wide = lengths >= (dip.high - dip.low) / 4
    return float((lengths / spacing / np.sqrt(reach))[wide].max(initial=0))
