"""Whether outside variables differ between groups, and whether another cause is behind it all."""

from collections.abc import Iterator

import numpy as np
from scipy.special import fdtrc

from mapcheck.compute.arrays import Floats
from mapcheck.compute.claims.checks import USE, Check, Picture, bars, scattered, status_of
from mapcheck.compute.claims.gates.context import SHUFFLES, ClaimContext
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.errors import InputError, joined
from mapcheck.compute.evidence.explain.confounds import Factor, explanation
from mapcheck.compute.evidence.explain.external_variables import (
    FEWEST_ROWS_OF_A_GROUP,
    LARGEST_STEP,
    MOST_ROWS_OF_A_GROUP,
    Groups,
    Step,
    as_columns,
    share_explained,
)
from mapcheck.compute.evidence.explain.outcomes import Outcome, column_of
from mapcheck.compute.evidence.islands.grouping import Grouping

_SHUFFLES_BY_CHANCE = 3
_MOST_LISTED = 8


class Differences:
    def __init__(self, context: ClaimContext, grouping: Grouping) -> None:
        self._context, self._grouping, self._least = context, grouping, context.claim.thresholds
        self._groups = Groups(context.reference.with_coordinates.space.points, grouping.labels)
        self._tested: dict[str, Floats] = {}
        self._passed: dict[str, float] = {}
        self._differing: list[str] = []

    def checks(self) -> list[Check]:
        return list(
            self._context.outside(self._difference, "that should differ between the groups")
        )

    def use_of_the_cuts(self) -> Iterator[Check]:
        """For groups with no boundary. Bands of a continuum can still sort rows usefully."""
        if self._differing:
            cuts = "cuts" if self._grouping.labels_from == "features" else "groups"
            finding = f"The {cuts} may still be useful. {' '.join(self._differing[:2])}"
            yield Check(name=USE, part="outside", status="noted", finding=finding)

    def controls(self) -> Iterator[Check]:
        if self._tested:
            yield self._shuffled()
        yield from self._context.nuisances(self._explained, "share that it explains")

    def _holds(self, step: Step) -> bool:
        return step.beyond >= self._least.effect and step.p <= self._least.p

    def _best(self, steps: list[Step]) -> Step:
        return max(steps, key=lambda step: (self._holds(step), step.beyond, abs(step.whole)))

    def _difference(self, name: str) -> Check:
        outcome, names = Outcome.of(self._context.reference, name), self._grouping.names
        values = as_columns(outcome)[self._groups.rows]
        if not (steps := self._groups.steps(values)):
            raise InputError(f"No two groups have {FEWEST_ROWS_OF_A_GROUP} values of {name} each.")
        best = self._best(steps)
        self._tested[name] = values
        if holds := self._holds(best):
            self._passed[name] = best.beyond
        both, whole = f"{names[best.a]} and {names[best.b]}", f"{abs(best.whole):.2f} sd"
        beyond = f"{best.beyond:.2f} sd beyond any trend"
        if holds and best.beyond > LARGEST_STEP - 1:
            finding, beyond = f"{name} tells {both} apart completely.", "no overlap"
            finding += " That is no evidence if the groups were picked by it."
        elif holds and best.has_trend:
            finding = f"{name} differs by {whole} between {both}, more than its trend along them."
        elif holds:
            finding = (
                f"{name} differs by {whole} between {both}, with no trend along them in sight."
            )
        elif best.has_trend:
            finding = f"{name} differs by {whole}, but it follows a smooth trend within {both}, "
            finding += "and no step beyond that can be told from chance."
        else:
            finding = f"{name} does not differ clearly between the groups: at most {whole}."
        alike = [f"{names[s.a]} from {names[s.b]}" for s in steps if not self._holds(s)]
        if holds and alike:
            more = ", among others" if alike[4:] else ""
            finding += f" It does not tell {joined(alike[:4])}{more}."
        finding += f" {(by_group := self._by_group(outcome, best))}"
        if self._differs_at_all(values, steps):
            self._differing.append(by_group)
        if len(self._groups.rows) < (self._grouping.labels >= 0).sum():
            finding += f" Estimated on up to {MOST_ROWS_OF_A_GROUP:,} random rows a group."
        p = "p < 0.001" if best.p < 0.001 else f"p = {best.p:.3f}"
        return Check(
            name=name,
            part="outside",
            status=status_of(holds),
            finding=finding,
            value=best.beyond,
            threshold=self._least.effect,
            tolerance=0.05,
            found=f"{beyond}, {p}",
            needed=f"at least {self._least.effect:g} sd, p ≤ {self._least.p:g}",
            survives=f"groups that are distinct in these features, with no step in {name}",
            picture=self._picture(outcome, best),
        )

    def _differs_at_all(self, values: Floats, steps: list[Step]) -> bool:
        """By an analysis of variance, with no regard to trends."""
        known = ~np.isnan(values).any(axis=1)
        labels = self._groups.labels[known]
        between = len(np.unique(labels)) - 1
        within = len(labels) - between - 1
        share = min(max(share_explained(column, labels) for column in values[known].T), 1 - 1e-12)
        ratio = 1 + share / (1 - share) * (between + within) / between
        is_clear = fdtrc(between, within, ratio) * values.shape[1] <= self._least.p
        return bool(is_clear) and max(abs(step.whole) for step in steps) >= self._least.effect

    def _means(self, outcome: Outcome, best: Step) -> tuple[str, dict[str, float]]:
        """Each group's mean, or its share of the class that differs most; and which class."""
        labels, marks = self._grouping.labels, as_columns(outcome)
        sides = [np.ma.masked_invalid(marks[labels == n]) for n in range(len(self._grouping.names))]
        means = np.array([side.mean(axis=0).filled(np.nan) for side in sides])
        level = int(np.abs(means[best.a] - means[best.b]).argmax())
        shown = means[:, level]
        if outcome.is_class and marks.shape[1] == 1:
            # Of two classes, the rarer is the event that people count.
            level, shown = 1, 1 - shown
        row = int(np.argmax(outcome.values == level))
        value = as_text(column_of(self._context.reference, outcome.name)).iloc[row]
        named = zip(self._grouping.names, shown.tolist(), strict=True)
        return value, {name: mean for name, mean in named if not np.isnan(mean)}

    def _by_group(self, outcome: Outcome, best: Step) -> str:
        value, means = self._means(outcome, best)
        said = [
            f"{f'{mean:.0%}' if outcome.is_class else f'{mean:z,.{_decimals(means)}f}'} in {name}"
            for name, mean in sorted(means.items(), key=lambda entry: -entry[1])
        ]
        if len(said) > _MOST_LISTED:
            figure = "The share with" if outcome.is_class else "The mean of"
            named = f"{outcome.name} = {value}" if outcome.is_class else outcome.name
            return f"{figure} {named} runs from {said[-1]} to {said[0]}."
        if outcome.is_class:
            return f"{outcome.name} is {value} for {joined(said)}."
        return f"The mean of {outcome.name} is {joined(said)}."

    def _picture(self, outcome: Outcome, best: Step) -> Picture:
        groups, names = self._groups, self._grouping.names
        if outcome.is_class:
            value, shares = self._means(outcome, best)
            return bars(shares, f"share with {outcome.name} = {value}")
        values = outcome.values[groups.rows]
        pair = np.select([groups.labels == best.a, groups.labels == best.b], [0, 1], -1)
        dots = scattered([names[best.a], names[best.b]], pair, groups.along(best.a, best.b), values)
        x = f"from {names[best.a]} (0) to {names[best.b]} (1)"
        return Picture(kind="dots", series=dots, x=x, y=outcome.name)

    def _shuffled(self) -> Check:
        random = np.random.default_rng(0)

        def shuffled(values: Floats) -> Floats:
            """Among the rows that have a value."""
            known, mixed = ~np.isnan(values).any(axis=1), values.copy()
            mixed[known] = random.permutation(values[known])
            return mixed

        def chance_passes(values: Floats) -> int:
            tries = self._groups.steps_of_each([shuffled(values) for _ in range(SHUFFLES)])
            return sum(any(map(self._holds, steps)) for steps in tries)

        passes = {name: chance_passes(values) for name, values in self._tested.items()}
        most = max(passes.values())
        is_sound = most <= _SHUFFLES_BY_CHANCE
        return Check(
            name="shuffled outside variable",
            part="control",
            status="passed" if is_sound else "unknown",
            finding=f"With {joined(list(passes))} shuffled, a difference is found in {most} "
            f"of {SHUFFLES} tries."
            + (" That is too often to mean anything." if not is_sound else ""),
            value=most / SHUFFLES,
            threshold=_SHUFFLES_BY_CHANCE / SHUFFLES,
            tolerance=1 / SHUFFLES,
            found=f"{most} of {SHUFFLES}",
            needed=f"at most {_SHUFFLES_BY_CHANCE}",
            picture=bars(passes, "shuffles that pass", _SHUFFLES_BY_CHANCE),
        )

    def _explained(self, factor: Factor) -> tuple[float, str]:
        found = explanation(factor, self._grouping, None)
        names, worst = self._grouping.names, int(found.each.argmax())
        shares = [(found.overall, "the split into these groups")]
        if len(names) > 2:
            shares.append((float(found.each[worst]), f"which rows are in {names[worst]}"))
        for name, before in self._passed.items():
            values = self._groups.without(self._tested[name], factor.codes[self._groups.rows])
            after = self._best(self._groups.steps(values))
            if not self._holds(after):
                shares.append((max(0, 1 - after.beyond / before), f"the difference in {name}"))
        share, of = max(shares)
        return share, f"{factor.name} explains {share:.0%} of {of}."


def _decimals(means: dict[str, float]) -> int:
    """Enough for two digits of the range."""
    spread = np.ptp([*means.values()]) or 1
    return int(np.clip(1 - np.floor(np.log10(spread)), 0, 12))
