"""What sets one group of rows apart from another."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.data.columns.names import names_a_clustering, phrase_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.decision_rule import Rule, find_rule, predicts_well, rounded
from mapcheck.compute.evidence.explain.variables import (
    IN_SHARES,
    Variables,
    coordinates_in,
    variables_of,
    width_of,
)

_COLUMNS_SHOWN = 6
_MOST_ROWS_A_SIDE, _ROWS_FOR_A_LABEL = 5000, 1000
# Wider data is read by fewer rows.
_CELLS_PER_ROW_ALLOWED = 800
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
    hides_coordinates: bool = False
    """Whether features were passed over because their names say nothing."""


@dataclass(frozen=True, eq=False)
class _Sides:
    """A sample of a group's rows and of the others', shuffled within each."""

    variables: Variables
    inside: Mask
    weights: Floats
    """They undo the sampling."""

    @classmethod
    def of(
        cls,
        reference: Reference,
        rows: Ints,
        others: Ints | None,
        without: Collection[str | None],
        most: int = _MOST_ROWS_A_SIDE,
    ) -> "_Sides | None":
        if others is None:
            others = np.delete(np.arange(len(reference)), rows)
        if min(len(rows), len(others)) < 2:
            return None
        cells = _CELLS_PER_ROW_ALLOWED * most
        most = max(50, min(most, cells // width_of(reference, without)))
        random = np.random.default_rng(0)
        first, second = (random.permutation(group)[:most] for group in (rows, others))
        variables = variables_of(reference, np.r_[first, second], without)
        inside = np.arange(len(variables.values)) < len(first)
        weights = np.where(inside, len(rows) / len(first), len(others) / len(second))
        return cls(variables, inside, weights) if variables.columns else None

    def differences(self) -> list[Difference]:
        effects, means = _effects(self.variables.values, self.inside)
        best: dict[str, int] = {}
        # Of a category's two values, the one that the group has more of.
        for n in np.lexsort((effects < 0, -np.abs(effects).round(9)))[: 200 * _COLUMNS_SHOWN]:
            if effects[n]:
                best.setdefault(self.variables.columns[n], n)
        shown = [*best.values()][:_COLUMNS_SHOWN]
        return [_difference(self.variables, n, self.inside, effects, means) for n in shown]

    def rule(self) -> Rule | None:
        given = self.variables, self.inside, self.weights
        return find_rule(*given, lambda *part: _effects(*part)[0])


def contrast(
    reference: Reference, rows: Ints, others: Ints | None = None, without: str | None = None
) -> Contrast:
    """Against the rest, unless `others` is given. Only what a reader can use is kept."""
    coordinates = coordinates_in(reference)
    are_hidden = not coordinates.isdisjoint(reference.shares)
    if (sides := _Sides.of(reference, rows, others, {without, *coordinates})) is None:
        return Contrast([], None, False, hides_coordinates=are_hidden)
    rule, share = sides.rule(), np.average(sides.inside, weights=sides.weights)
    return Contrast(
        sides.differences(),
        rule if rule and predicts_well(rule.precision, rule.coverage, float(share)) else None,
        bool((sides.weights > 1).any()),
        "" if reference.choices.normalise == "none" else IN_SHARES,
        are_hidden,
    )


def telling_differences(
    reference: Reference, rows: Ints, others: Ints | None, without: str | None
) -> list[Difference]:
    """For a label: from fewer rows, and not by a clustering, whose numbers say nothing."""
    clusterings = [n for n in reference.annotations if names_a_clustering(phrase_of(n))]
    skipped = {without, *coordinates_in(reference), *clusterings}
    sides = _Sides.of(reference, rows, others, skipped, _ROWS_FOR_A_LABEL)
    return sides.differences() if sides else []


def rule_for(reference: Reference, rows: Ints) -> Rule | None:
    """On any features and however poor, for placing new rows."""
    sides = _Sides.of(reference, rows, None, ())
    return sides.rule() if sides else None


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
