"""What sets one group of rows apart from another."""

from dataclasses import dataclass, field

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.decision_rule import Rule, find_rule, rounded
from mapcheck.compute.evidence.explain.variables import IN_SHARES, Variables, variables_of, width_of

_COLUMNS_SHOWN = 6
_MOST_ROWS_A_SIDE, _MOST_CELLS_A_SIDE = 5000, 4_000_000
_BINS = 24


@dataclass(frozen=True, eq=False)
class Difference:
    column: str
    level: str | None
    """For a category, the value whose shares the means are."""
    is_feature: bool
    effect: float
    """The difference of the means, in standard deviations within the groups."""
    means: tuple[float, float]
    histograms: Floats = field(repr=False)
    """Of each group, on the same bins."""

    @property
    def values(self) -> tuple[str, str]:
        first, second = self.means
        if self.level is not None:
            return f"{first:.0%}", f"{second:.0%}"
        return rounded(first, second - first), rounded(second, second - first)

    @property
    def in_words(self) -> str:
        return "no overlap" if abs(self.effect) >= 100 else f"{self.effect:+.1f} sd"

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column} is {self.level}"


@dataclass(frozen=True, eq=False)
class Contrast:
    differences: list[Difference]
    rule: Rule | None
    estimated: bool
    """Whether it comes from a seeded sample of the rows."""
    on_units: str = ""
    """A sentence, if the features are not as they stand in the file."""


def contrast(
    reference: Reference, rows: Ints, others: Ints | None = None, without: str | None = None
) -> Contrast:
    """Against the rest, unless `others` is given."""
    if others is None:
        others = np.delete(np.arange(len(reference)), rows)
    if min(len(rows), len(others)) < 2:
        return Contrast([], None, False)
    most = max(50, min(_MOST_ROWS_A_SIDE, _MOST_CELLS_A_SIDE // width_of(reference)))
    random = np.random.default_rng(0)
    first, second = (random.permutation(group)[:most] for group in (rows, others))
    variables = variables_of(reference, np.r_[first, second], without)
    inside = np.arange(len(variables.values)) < len(first)
    effects, means = _effects(variables.values, inside)
    best: dict[str, int] = {}
    # Of a category's two values, the one that the group has more of.
    for n in np.lexsort((effects < 0, -np.abs(effects).round(9)))[: 200 * _COLUMNS_SHOWN]:
        if effects[n]:
            best.setdefault(variables.columns[n], n)
    differences = [
        _difference(variables, n, inside, effects, means) for n in [*best.values()][:_COLUMNS_SHOWN]
    ]
    weights = np.where(inside, len(rows) / len(first), len(others) / len(second))
    rule = find_rule(variables, inside, weights, lambda *part: _effects(*part)[0])
    is_sampled = len(first) + len(second) < len(rows) + len(others)
    on_units = "" if reference.choices.normalise == "none" else IN_SHARES
    return Contrast(differences, rule, is_sampled, on_units)


def _effects(values: Floats, inside: Mask) -> tuple[Floats, Floats]:
    sides = [np.ma.masked_invalid(values[side], copy=False) for side in (inside, ~inside)]
    means = np.array([side.mean(axis=0).filled(np.nan) for side in sides])
    gap = np.nan_to_num(means[0] - means[1])
    spread = np.sqrt(sum(side.var(axis=0).filled(0) for side in sides) / 2)
    # Where neither group varies, the effect is endless: it is capped at 100.
    spread = np.maximum(
        spread, np.maximum(np.abs(gap) / 100, 1e-12 * np.nan_to_num(np.abs(means[0])))
    )
    return (gap / np.where(spread > 0, spread, 1)).round(3), means


def _difference(
    variables: Variables, n: int, inside: Mask, effects: Floats, means: Floats
) -> Difference:
    values = variables.values[:, n]
    sides = [values[side & np.isfinite(values)] for side in (inside, ~inside)]
    ends = np.array([np.quantile(side, [0.01, 0.99]) for side in sides])
    low, high = ends.min(), ends.max()
    edges = np.linspace(low, high if high > low else low + abs(low) + 1, _BINS + 1)
    counts = np.array([np.histogram(side.clip(low, high), edges)[0] for side in sides])
    return Difference(
        variables.columns[n],
        variables.levels[n],
        bool(variables.is_feature[n]),
        float(effects[n]),
        (float(means[0, n]), float(means[1, n])),
        counts / counts.max(axis=1, keepdims=True),
    )
