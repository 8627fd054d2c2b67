"""A shape: the stated dimension, components or loops, in one half of the rows and in the other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mapcheck.compute.claims.checks import Check, Part, Picture, bars, lacking, series, status_of
from mapcheck.compute.claims.gates.context import ClaimContext, null_of, on_null
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.explain.confounds import factors_named
from mapcheck.compute.evidence.explain.external_variables import centred
from mapcheck.compute.evidence.findings import PERSISTS, Dimension, Topology
from mapcheck.compute.evidence.structure import dimension, topology
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.studies import shape
from mapcheck.compute.studies.variants import on_sample, subsampled

_OF_ANY_BLOB = {"components": 1, "loops": 0}


@dataclass(frozen=True, eq=False)
class _Measuring:
    dimension: Study[Dimension] | None
    topology: Study[Topology] | None


def gate(context: ClaimContext) -> Study[list[Check]]:
    stated = context.claim.model_dump(include={"dimension", *_OF_ANY_BLOB}, exclude_none=True)
    fewest = 2 * (
        topology.FEWEST_ROWS if stated.keys() & _OF_ANY_BLOB else 2 * dimension.FEWEST_ROWS
    )
    problem = "No shape is stated. Give a dimension, a number of components, or of loops."
    if stated and (rows := len(context.reference) - context.reference.repeats) < fewest:
        problem = f"There are {rows} distinct rows, and this needs {fewest}: half are held out."
    elif stated:
        return _Gate(context, stated).study()
    return Study([], lambda _: [lacking("shape", "property", problem)])


def _in_view_of(whole: Check, half: Check) -> Check:
    if half.status == "passed" or whole.status != "passed":
        return half
    finding = f"{half.finding} All the rows together show {whole.found}, "
    finding += "but half of them are too few to test that on."
    return half.model_copy(update={"status": "unknown", "finding": finding})


class _Gate:
    def __init__(self, context: ClaimContext, stated: dict[str, Any]) -> None:
        self._context, self._stated, reference = context, stated, context.reference
        order = np.random.default_rng(0).permutation(len(reference))
        halves = [reference.part(np.sort(rows)) for rows in np.array_split(order, 2)]
        first, held_out = map(subsampled, halves)
        self._sampled = on_sample(first, halves[0])
        self._first, self._held_out = self._measuring(first), self._measuring(held_out)
        self._whole = self._measuring(reference)
        # Shuffled columns keep a split along one of them, and a Gaussian keeps a flat dimension.
        self._null = self._measuring(null_of(first, "shuffled"), null_of(first, "gaussian"))
        first = first.with_coordinates
        self._without = {
            name: self._measuring(replace(first, matrix=first.matrix.mean(axis=0) + within))
            for name in context.claim.nuisance
            for factor in factors_named(reference, name)[:1]
            for within in [centred(first.matrix, factor.codes[reference.rows_of(first)])]
        }

    def study(self) -> Study[list[Check]]:
        every = (self._first, self._held_out, self._whole, self._null, *self._without.values())
        studies = [s for one in every for s in (one.dimension, one.topology) if s]
        return Study([t for study in studies for t in study.tasks], lambda r: list(self._checks(r)))

    def _measuring(self, part: Reference, for_topology: Reference | None = None) -> _Measuring:
        counts = shape.persistent_features(for_topology or part, "", None)
        return _Measuring(
            shape.intrinsic_dimension(part) if "dimension" in self._stated else None,
            counts if self._stated.keys() & _OF_ANY_BLOB else None,
        )

    def _checks(self, result: Results) -> Iterator[Check]:
        first = self._measured(result, self._first, "property")
        held_out = self._measured(result, self._held_out, "outside")
        whole = self._measured(result, self._whole, "property")
        first, held_out = (
            {name: _in_view_of(whole[name], one) for name, one in half.items()}
            for half in (first, held_out)
        )
        left = [
            name
            for name, one in first.items()
            if one.status == held_out[name].status == "passed"
            and self._stated[name] != _OF_ANY_BLOB.get(name)
        ]
        survives = joined([first[name].found for name in left]) or None
        for one in (*first.values(), *held_out.values()):
            yield one.model_copy(update={"survives": survives})
        null = self._measured(result, self._null, "control")
        only = "shuffled columns" if self._null.dimension else "a matched Gaussian"
        yield on_null(
            all(one.status == "passed" for one in null.values()),
            "The dimension was measured on shuffled columns, and the counts on a matched Gaussian."
            if self._null.dimension and self._null.topology
            else f"The same was measured on {only}.",
            **self._in_brief(null, "not the stated shape"),
        )
        for name, measuring in self._without.items():
            after = self._measured(result, measuring, "control")
            lost = [n for n in first if (first[n].status, after[n].status) == ("passed", "failed")]
            how = f"the stated {joined(lost)} no longer show" if lost else "nothing stated is lost"
            yield Check(
                name=f"nuisance {name}",
                part="control",
                status=status_of(not lost),
                finding=f"With the rows centred within {name}, {how}.",
                **self._in_brief(after, "still the stated shape"),
            )
        if not self._context.claim.nuisance:
            yield from self._context.nuisances(lambda _: (0, ""), "")

    def _in_brief(self, checks: dict[str, Check], needed: str) -> dict[str, Any]:
        return {
            "value": float(np.mean([one.status == "passed" for one in checks.values()])),
            "threshold": 1,
            "tolerance": 0.5,
            "found": joined([one.found for one in checks.values()]),
            "needed": needed,
            "picture": bars(
                {name: one.value or 0 for name, one in checks.items()}, "as found there"
            ),
        }

    def _measured(self, result: Results, measuring: _Measuring, part: Part) -> dict[str, Check]:
        found = {}
        if measuring.dimension:
            found["dimension"] = self._dimension(measuring.dimension.conclude(result))
        for name in (name for name in _OF_ANY_BLOB if name in self._stated):
            assert measuring.topology
            found[name] = self._count(name, measuring.topology.conclude(result))
        half = "the held-out half" if part == "outside" else "one random half of the rows"
        return {
            name: Check(
                name=f"held-out {name}" if part == "outside" else name,
                part=part,
                **{**fields, "finding": f"In {half}: {fields['finding']}{self._sampled}"},
            )
            for name, fields in found.items()
        }

    def _dimension(self, found: Dimension) -> dict[str, Any]:
        stated, off = self._stated["dimension"], self._context.claim.thresholds.dimension
        low, high = stated * (1 - off), stated * (1 + off)
        holds = found.levels_off and low <= found.estimate <= high
        # Too few rows can only make the estimate low.
        is_open = not found.enough_rows and found.estimate <= high
        # Noise can only make it high, and has not faded while it still falls.
        is_open |= not found.levels_off and found.estimate >= low
        limit = "" if found.enough_rows else f" {found.on_rows}"
        return {
            "status": "unknown" if is_open else status_of(holds),
            "finding": f"the data has {found.in_words}.{limit}",
            "value": found.estimate,
            "threshold": stated,
            "tolerance": 0.05 * stated,
            "found": f"about {found.estimate:.1f} dimensions",
            "needed": f"{low:.3g} to {high:.3g}, level across scales",
            "picture": Picture(
                kind="lines",
                series=tuple(series(n, np.log2(found.k), c[0]) for n, c in found.curves.items()),
                x="scale: log₂ of the neighbours",
                y="dimensions",
                line=stated,
            ),
        }

    def _count(self, name: str, found: Topology) -> dict[str, Any]:
        stated, noun, runs = self._stated[name], name[:-1], getattr(found.data.runs, name)
        held, usual = int((runs == stated).sum()), getattr(found.data, name)
        shares = {counted(int(n), noun): float(np.mean(runs == n)) for n in np.unique(runs)[:8]}
        return {
            "status": status_of(held >= PERSISTS * len(runs)),
            "finding": f"{held} of {len(runs)} runs, over three scales and four samples, count "
            f"{counted(stated, noun)}.",
            "value": usual,
            "threshold": stated,
            "found": counted(usual, noun),
            "needed": f"{stated}, in two thirds of the runs",
            "picture": bars(shares, "share of the runs", PERSISTS),
        }
