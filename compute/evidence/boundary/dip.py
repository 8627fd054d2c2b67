"""A scan for a density dip among rows that are laid out along a line."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, betaincinv

from mapcheck.compute.arrays import Floats, Ints

# A dip counts if the density falls below this share of the thinner side's.
REAL_DIP = 0.5
CONFIDENCE = 0.9
# The null hypothesis. It is under 1 as places are estimated, which puts ripples in level data.
_LEVEL_ENOUGH = 0.75
# Of each group, the share that must lie on its own side of a dip.
_ON_ITS_SIDE = 2 / 3
# How many windows fit between the medians of the two groups.
_WINDOWS = (2, 3, 4.5, 7, 11, 17)
_STEPS_PER_WINDOW = 6
# In log-likelihood: the half-width of a 95% interval, and a loss that no chance clump causes.
_LIKELIHOOD_SLACK, _DENSE_REGION = 1.92, 10


@dataclass(frozen=True)
class Dip:
    start: float
    end: float
    rows: int
    rows_beside: int
    """In a window as wide, where the thinner side is densest."""
    tries: float
    """The Bonferroni factor for the search that found it."""

    @property
    def ratio(self) -> float:
        return min(1.0, self.rows / self.rows_beside) if self.rows_beside else 1.0

    @property
    def p(self) -> float:
        """Of so few rows, were the window three quarters as dense as the side."""
        return min(1.0, float(_binomial_p(self.rows, self.rows_beside)) * self.tries)

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's, for the ratio. The search can only make that too small."""
        tail = (1 - CONFIDENCE) / 2
        inside, beside = self.rows, self.rows_beside
        low = betaincinv(inside, beside + 1, tail) if inside else 0
        high = betaincinv(inside + 1, beside, 1 - tail / self.tries) if beside else 1
        low, high = (min(share, 0.5) for share in (low, high))
        return float(low / (1 - low)), float(high / (1 - high))


@dataclass(frozen=True)
class Scan:
    deepest: Dip | None
    """The most significant window, of any width, that has under `REAL_DIP` of its side's rows."""
    widest: Dip
    """The thinnest of the widest windows."""


def scan(places: Floats, first: Floats, second: Floats) -> Scan | None:
    """Between two groups, whose own places are given too. None if no cut parts them."""
    start, end = np.quantile(first, _ON_ITS_SIDE), np.quantile(second, 1 - _ON_ITS_SIDE)
    medians = float(np.median(first)), float(np.median(second))
    if not end - start > 1e-9 * np.ptp(places):
        return None
    places, real, thinnest = np.sort(places), list[Dip](), list[Dip]()
    for windows in _WINDOWS:
        width = (medians[1] - medians[0]) / windows
        centres, inside, beside = _windows(places, (start, end), medians, width)
        p = _binomial_p(inside, beside)
        for found, scores in ((thinnest, p), (real, np.where(inside < REAL_DIP * beside, p, 2))):
            ties = np.flatnonzero(scores == scores.min())
            if scores[at := ties[len(ties) // 2]] <= 1:
                edges = float(centres[at] - width / 2), float(centres[at] + width / 2)
                found.append(Dip(*edges, int(inside[at]), int(beside[at]), (windows / 2) ** 2))
    return Scan(min(real, key=lambda dip: dip.p, default=None), thinnest[0])


def thin_stretch(places: Floats, dip: Dip, first: Floats, second: Floats) -> tuple[float, float]:
    """The whole of the stretch that a dip's window lies in, by the Poisson likelihood ratio."""
    centre, width = (dip.start + dip.end) / 2, dip.end - dip.start
    low, high = np.quantile(first, 0.5, method="lower"), np.quantile(second, 0.5, method="higher")
    places = np.sort(places[(places >= low) & (places <= high)])
    dense = (dip.rows_beside + 1) / width
    thin = dense * (dip.rows + 0.5) / (dip.rows_beside + 1)
    # Each step gains by its length, and loses by the row that it takes in.
    gains = places * (dense - thin) - np.arange(len(places)) * np.log(dense / thin)
    middle = int(np.clip(np.searchsorted(places, centre), 1, len(places) - 1))
    start, end = middle - 1 - _reach(-gains[:middle][::-1]), middle + _reach(gains[middle:])
    return float(places[start]), float(places[end])


def _reach(gains: Floats) -> int:
    """The far end of the likelihood interval, which passes a chance clump but no dense region."""
    is_past_a_peak = np.maximum.accumulate(np.maximum.accumulate(gains) - gains) > _DENSE_REGION
    gains = gains[~is_past_a_peak]
    return int(np.flatnonzero(gains >= gains.max() - _LIKELIHOOD_SLACK)[-1])


def _windows(
    places: Floats, between: tuple[float, float], medians: tuple[float, float], width: float
) -> tuple[Floats, Ints, Ints]:
    """Centres, their counts, and for each the lesser of the highest counts on its two sides."""
    (start, end), step = between, width / _STEPS_PER_WINDOW
    inner = int((end - start) / step) + 1
    # The sides go no farther than the medians, as places are least sure at the ends.
    before, after = (
        max(int(beyond / step), _STEPS_PER_WINDOW)
        for beyond in (start - medians[0], medians[1] - end)
    )
    centres = (start + end) / 2 + step * (np.arange(-before, inner + after) - (inner - 1) / 2)
    counts = np.diff(np.searchsorted(places, [centres - width / 2, centres + width / 2]), axis=0)[0]
    at = np.arange(before, before + inner)
    left = np.maximum.accumulate(counts)[at - _STEPS_PER_WINDOW]
    right = np.maximum.accumulate(counts[::-1])[::-1][at + _STEPS_PER_WINDOW]
    return centres[at], counts[at], np.minimum(left, right)


def _binomial_p(inside: Ints | int, beside: Ints | int) -> Floats:
    """That so few of the rows of two windows fall in one, under the null hypothesis."""
    return np.asarray(bdtr(inside, np.add(inside, beside), _LEVEL_ENOUGH / (1 + _LEVEL_ENOUGH)))
