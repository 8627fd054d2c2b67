"""An outcome's figure for some rows, and its wording."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn

# The figure of fewer rows says little, and would give away their own values.
FEWEST_KNOWN = 5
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
    unit, sign = next(
        ((u, s) for u, s in _LARGE_NUMBERS if largest >= u and least >= u / 100), (1.0, "")
    )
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
