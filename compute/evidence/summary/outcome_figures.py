"""An outcome's figure for some rows, and whether groups differ in it beyond chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn

# The figure of fewer rows says little, and would give away their own values.
FEWEST_KNOWN = 5
BEYOND_CHANCE = 0.05
_SHUFFLES = 1999
_MOST_DIGITS = 6
_LARGE_NUMBERS = ((1e12, "tn"), (1e9, "bn"), (1e6, "m"))


@dataclass(frozen=True)
class OutcomeFigure:
    value: float
    """A share of the rows, or an amount."""
    known: int
    """How many rows have an outcome."""
    level: str = ""
    """The commonest value, whose share it is."""


def figure_of(outcome: OutcomeColumn, rows: Ints | slice) -> OutcomeFigure | None:
    values = outcome.values[rows]
    values = values[~np.isnan(values)]
    if len(values) < FEWEST_KNOWN:
        return None
    if outcome.kind == "commonest":
        counts = np.bincount(values.astype(np.int64))
        share = float(counts.max() / len(values))
        return OutcomeFigure(share, len(values), outcome.levels[counts.argmax()])
    middle = np.median(values) if outcome.kind == "median" else (values / len(values)).sum()
    return OutcomeFigure(float(values.mean() if outcome.kind == "rate" else middle), len(values))


def p_value_of(outcome: OutcomeColumn, labels: Ints) -> float | None:
    """Of groups that differ this much by chance. None if there are not two to compare."""
    is_known = (labels >= 0) & ~np.isnan(outcome.values)
    is_known &= np.isin(labels, np.flatnonzero(np.bincount(labels[is_known]) >= FEWEST_KNOWN))
    groups, codes = np.unique(labels[is_known], return_inverse=True)
    values = outcome.values[is_known]
    if len(groups) < 2:
        return None
    if values.min() == values.max():
        return 1.0
    if outcome.kind in ("rate", "commonest"):
        return _of_a_table(stats.contingency.crosstab(codes, values).count)
    if outcome.is_skewed:
        values = stats.rankdata(values)
    return _of_means(values / np.abs(values).max(), codes)


def _of_a_table(counts: Ints) -> float:
    """Pearson's statistic among random tables with the same totals, which suits rare events too."""
    expected = stats.contingency.expected_freq(counts)
    tables = stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=0).rvs(_SHUFFLES)
    by_chance = np.array([(np.square(table - expected) / expected).sum() for table in tables])
    found = (np.square(counts - expected) / expected).sum()
    return float(((by_chance >= found * (1 - 1e-9)).sum() + 1) / (_SHUFFLES + 1))


def _of_means(values: Floats, codes: Ints) -> float:
    """One-way analysis of variance, which also allows groups that do not vary."""
    sizes = np.bincount(codes)
    means = np.bincount(codes, values) / sizes
    freedom = len(sizes) - 1, len(values) - len(sizes)
    between = sizes @ np.square(means - values.mean()) / freedom[0]
    within = np.square(values - means[codes]).sum() / freedom[1]
    return float(stats.f.sf(between / within, *freedom)) if within else 0.0


def as_words(outcome: OutcomeColumn, figures: Sequence[OutcomeFigure], differ: bool) -> list[str]:
    """All to the same digits: as few as show how the figures differ, if they do."""
    values = [figure.value for figure in figures]
    spread, largest = max(values) - min(values), max(map(abs, values))
    spread = spread if differ else largest
    if outcome.kind == "commonest":
        return [_percent(value, 0) for value in values]
    if outcome.kind == "rate":
        digits = 0 if spread >= 0.03 or not spread else 1 if spread >= 0.003 else 2
        return [_percent(value, digits) for value in values]
    if not 1e-4 <= largest < 1e15:
        return [f"{value:.3g}" for value in values]
    # A few very large figures must not round the small ones to nothing.
    least = min(abs(value) for value in values if value)
    unit, sign = next(((u, s) for u, s in _LARGE_NUMBERS if least >= u), (1.0, ""))
    step = min(spread or largest, largest, max(least, largest / 100)) / unit
    digits = min(max(0, 1 - math.floor(math.log10(step))), _MOST_DIGITS)
    return [f"{round(value / unit, digits) + 0.0:,.{digits}f}{sign}" for value in values]


def share_in_words(share: float) -> str:
    return _percent(share, 0)


def _percent(share: float, digits: int) -> str:
    """Never 0% for some, or 100% for not all."""
    step = 10.0**-digits
    if 0 < 100 * share <= step / 2:
        return f"<{step:.{digits}f}%"
    if 0 < 100 * (1 - share) <= step / 2:
        return f">{100 - step:.{digits}f}%"
    return f"{share:.{digits}%}"
