"""A map's neighbourhoods: faithful at k, and alike in an outside variable."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.claims.checks import Check, Picture, bars, lacking, series, status_of
from mapcheck.compute.claims.gates.context import SHUFFLES, ClaimContext, null_of, on_null
from mapcheck.compute.errors import joined
from mapcheck.compute.evidence.explain.confounds import factors_named
from mapcheck.compute.evidence.explain.external_variables import as_shares, centred, sharing
from mapcheck.compute.evidence.explain.outcomes import Outcome
from mapcheck.compute.evidence.stability.agreement import nearest_on
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import low_priority
from mapcheck.compute.maps.limits import most_k
from mapcheck.compute.studies.variants import Variant

_SCORES = {"trustworthiness": "false", "continuity": "missing"}
_ROWS_OF_A_NULL = 3000
_DEVIATIONS_OF_CHANCE = 3


def gate(context: ClaimContext) -> Study[list[Check]]:
    return _Gate(context).study()


class _Gate:
    def __init__(self, context: ClaimContext) -> None:
        assert context.claim.k
        self._context, self._k, self._least = context, context.claim.k, context.claim.thresholds
        self._name = context.spec.label_in_sentence
        everything = [np.arange(len(context.reference))]
        self._rows = np.sort(np.concatenate([*context.members.values()] or everything))
        small = Variant.of(context.reference, context.method, _ROWS_OF_A_NULL)
        self._null = replace(
            context, reference=null_of(small.reference, "shuffled"), method=small.method
        )
        self._values: dict[str, Floats] = {}
        self._passed: list[str] = []

    def study(self) -> Study[list[Check]]:
        real, null = self._context.map, self._null.map
        tasks: list[Any] = [
            real.whole,
            real.fidelity,
            low_priority(null.whole),
            low_priority(null.fidelity),
        ]
        return Study(tasks, lambda result: list(self._checks(result)))

    def _checks(self, result: Results) -> Iterator[Check]:
        yield from self._fidelity(result)
        near = nearest_on(result(self._context.map.whole).coords, self._k)
        self._values, self._passed = {}, []
        yield from self._context.outside(
            lambda n: self._shared(n, near), "that neighbours should share"
        )
        yield self._on_null(result)
        if not self._context.claim.nuisance:
            yield from self._context.nuisances(lambda _: (0, ""), "")
        for name in self._context.claim.nuisance if self._passed else ():
            yield self._without(name, near)

    def _fidelity(self, result: Results) -> Iterator[Check]:
        fidelity, k = result(self._context.map.fidelity), self._k
        if not fidelity.covers(self._rows):
            yield lacking("fidelity", "property", "Too few of these rows were sampled to score.")
            return
        curves = fidelity.curves(self._rows)
        holds = {name: getattr(curves, name) >= getattr(self._least, name) for name in _SCORES}
        survives = None
        if len(both := curves.k[:k][np.all([*holds.values()], axis=0)[:k]]):
            survives = f"neighbourhoods on {self._name} are faithful at k = {both[-1]}"
        elif kept := [error for name, error in _SCORES.items() if holds[name][k - 1]]:
            survives = f"{self._name} has few {kept[0]} neighbours at k = {k}"
        whose = f" for these {len(self._rows):,} rows" if self._context.members else ""
        estimate = (
            f" An estimate from {fidelity.rows_scored:,} random rows." if fidelity.estimated else ""
        )
        for name, error in _SCORES.items():
            scores, least = getattr(curves, name), getattr(self._least, name)
            amount = "few" if holds[name][k - 1] else "too many"
            yield Check(
                name=name,
                part="property",
                status=status_of(holds[name][k - 1]),
                finding=f"At k = {k}, {self._name} has {amount} {error} neighbours{whose}: {name} "
                f"is {scores[k - 1]:.3f}.{estimate}",
                value=scores[k - 1],
                threshold=least,
                tolerance=0.02,
                found=f"{scores[k - 1]:.3f}",
                needed=f"at least {least:g}",
                survives=survives,
                picture=Picture(
                    kind="lines",
                    series=(series(name, curves.k, scores),),
                    x="k",
                    y=name,
                    line=least,
                    shaded=(k - 0.5, k + 0.5),
                ),
            )

    def _shared(self, name: str, near: Ints) -> Check:
        values = self._values[name] = as_shares(Outcome.of(self._context.reference, name))
        random, found = np.random.default_rng(0), sharing(values, near, self._rows)
        chance = [sharing(random.permutation(values), near, self._rows) for _ in range(SHUFFLES)]
        least = max(self._least.sharing, np.mean(chance) + _DEVIATIONS_OF_CHANCE * np.std(chance))
        if found >= least:
            self._passed.append(name)
        how = "share" if found >= least else "do not clearly share"
        return Check(
            name=name,
            part="outside",
            status=status_of(found >= least),
            finding=f"A row’s {self._k} nearest on the map {how} its {name}: {found:.2f}, where 0 "
            "is chance and 1 is always.",
            value=found,
            threshold=least,
            tolerance=0.05,
            found=f"Moran’s I {found:.2f}",
            needed=f"at least {least:.2f}",
            survives=f"neighbourhoods on {self._name} are faithful, but say nothing of {name}",
            picture=bars(
                {name: found, f"best of {SHUFFLES} shuffles": max(chance)}, "sharing", least
            ),
        )

    def _on_null(self, result: Results) -> Check:
        null, least = self._null, self._least
        k = min(self._k, most_k(len(null.reference)))
        fidelity, rows = result(null.map.fidelity), self._context.reference.rows_of(null.reference)
        scores = {name: float(getattr(fidelity, name)[k - 1]) for name in _SCORES}
        passes = all(score >= getattr(least, name) for name, score in scores.items())
        near = nearest_on(result(null.map.whole).coords, k)
        for name, values in self._values.items():
            shared = sharing(values[rows] - values[rows].mean(axis=0), near, np.arange(len(rows)))
            scores[f"sharing of {name}"] = shared
            passes &= shared >= least.sharing
        done = "mapped and scored" if self._context.spec.method else "scored"
        return on_null(
            passes,
            f"Each column was shuffled, and that null was {done} in the same way.",
            value=scores["trustworthiness"],
            threshold=least.trustworthiness,
            tolerance=0.03,
            found=", ".join(f"{name} {score:.2f}" for name, score in scores.items()),
            needed="that it falls short of the claim’s thresholds",
            picture=bars(scores, "on the null"),
        )

    def _without(self, nuisance: str, near: Ints) -> Check:
        levels = [factor.codes for factor in factors_named(self._context.reference, nuisance)]
        left = {
            name: min(
                sharing(values, near, self._rows)
                for values in [centred(self._values[name], one) for one in levels]
                or [self._values[name]]
            )
            for name in self._passed
        }
        least, weakest = self._least.sharing, min(left.values())
        lost = [name for name, shared in left.items() if shared < least]
        how = f"no longer share {joined(lost)}" if lost else f"still share {joined(self._passed)}"
        return Check(
            name=f"nuisance {nuisance}",
            part="control",
            status=status_of(not lost),
            finding=f"Once {nuisance} is allowed for, neighbours {how}.",
            value=weakest,
            threshold=least,
            tolerance=0.05,
            found=f"Moran’s I {weakest:.2f}",
            needed=f"at least {least:g}",
            picture=bars(left, f"sharing within {nuisance}", least),
        )
