"""Separate groups: a stable gap, and an outside variable that steps across it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mapcheck.compute.claims.checks import (
    Check,
    Picture,
    Status,
    bars,
    lacking,
    scattered,
    series,
    status_of,
)
from mapcheck.compute.claims.gates.case import Case, null_of, on_null
from mapcheck.compute.claims.gates.differences import Differences
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.grouping import Grouping
from mapcheck.compute.evidence.nulls import Cut, cut_of
from mapcheck.compute.evidence.pairs import WEAKEST_FIRST, Pairs, pairs_of
from mapcheck.compute.evidence.report import report_on
from mapcheck.compute.evidence.stability import Apart, kept_apart
from mapcheck.compute.runtime import work
from mapcheck.compute.runtime.studies.islands import plan_islands
from mapcheck.compute.runtime.studies.study import Results, Study, behind, step
from mapcheck.compute.runtime.studies.variants import Variant, on_sample
from mapcheck.compute.runtime.tasks import Task

_ROWS_OF_A_NULL = 3000
_APART = 0.9


def gate(case: Case) -> Study[list[Check]]:
    if problem := _untestable(case):
        return Study([], lambda _: [lacking("boundary", "property", problem)])
    return _Gate(case).study()


def _untestable(case: Case) -> str:
    groups, members = case.claim.groups, case.members
    if not members or min(map(len, members.values())) == len(case.reference):
        return "No groups are named. Name a column, rules or rows that make at least two."
    if isinstance(groups, str) and groups in case.reference.shares:
        return f"{groups} is itself a feature, and would part its own groups. Exclude it."
    return ""


class _Gate:
    def __init__(self, case: Case) -> None:
        self._case, reference = case, case.reference
        self._grouping = Grouping.of_lassos(case.members, len(reference))
        self._names, base = self._grouping.names, Variant.of(reference, case.method)
        self._sampled = on_sample(base.reference, reference)
        self._pairs = plan_islands(reference, self._grouping).pairs
        self._maps = {"seeds": base.starts(), "scales": base.scales()}
        self._apart = {
            how: [
                step(kept_apart, Apart, "Comparing", self._labels(v.reference), v.layout)
                for v in variants
            ]
            for how, variants in self._maps.items()
        }
        self._samples = {v.label: self._judging(v.reference) for v in base.subsamples()}
        self._metrics = {
            v.label: self._judging(v.reference)
            for v in base.metrics()
            if v.label != reference.metric
        }
        small = Variant.of(reference, case.method, _ROWS_OF_A_NULL)
        self._null = small.on(null_of(small.reference, "copula"))
        given = self._null.reference, reference.metric, self._null.layout, len(self._names)
        self._cut = step(cut_of, Cut, "Judging a null", *given)

    def study(self) -> Study[list[Check]]:
        judgings = filter(None, (*self._samples.values(), *self._metrics.values()))
        reruns = (task for tasks in self._apart.values() for task in tasks)
        tasks: list[Task[Any]] = [self._pairs, *reruns, *judgings, self._null.layout, self._cut]
        return Study(tasks, lambda result: list(self._checks(result)))

    def _labels(self, part: Reference) -> np.typing.NDArray[np.int64]:
        return self._grouping.labels[self._case.reference.rows_of(part)]

    def _judging(self, part: Reference) -> Task[Pairs] | None:
        """None where a sample has lost a group."""
        labels = self._labels(part)
        if np.bincount(labels + 1, minlength=len(self._names) + 1)[1:].min() < 2:
            return None
        return behind(step(work.pairs, Pairs, "Judging", part, part.metric, None, labels))

    def _checks(self, result: Results) -> Iterator[Check]:
        def weakest(task: Task[Pairs] | None) -> str:
            return str(min(result(task).kinds, key=WEAKEST_FIRST.index)) if task else "unknown"

        def gaps(task: Task[Pairs] | None) -> float:
            return float(np.mean(result(task).kinds == "gap")) if task else 0

        yield self._boundary(result(self._pairs))
        for how, tasks in self._apart.items():
            yield self._on_maps(how, [result(task).share for task in tasks])
        for judge, runs in ((self._on_samples, self._samples), (self._on_metrics, self._metrics)):
            kinds = {name: weakest(task) for name, task in runs.items()}
            yield from judge(kinds, {name: gaps(task) for name, task in runs.items()})
        differences = Differences(self._case, self._grouping)
        yield from differences.checks()
        yield self._on_null(result)
        yield from differences.controls()

    def _boundary(self, judged: Pairs) -> Check:
        pairs = report_on(self._case.reference, self._grouping, judged, [], None).pairs
        pair = min(pairs, key=lambda one: (WEAKEST_FIRST.index(one.boundary), one.distance))
        n, gaps = pairs.index(pair), sum(one.boundary == "gap" for one in pairs)
        statuses: dict[str, Status] = {"gap": "passed", "unknown": "unknown"}
        joining = joined(
            [
                f"{one.a} and {one.b} by {counted(len(one.rows_between), 'row')}"
                for one in pairs
                if one.boundary == "valley"
            ][:4]
        )
        survives = f"{len(self._names)} dense regions, with thinner chains that join {joining}"
        if len(pairs) == 1:
            survives = f"two dense regions joined by {counted(len(pair.rows_between), 'row')}"
        places = (np.arange(judged.counts.shape[2]) + 0.5) / judged.counts.shape[2]
        parts = zip((pair.a, pair.b, "other rows"), judged.counts[n][[0, 2, 1]], strict=True)
        return Check(
            name="boundary",
            part="property",
            status=statuses.get(pair.boundary, "failed"),
            finding=pair.summary
            + f" No other pair of the {len(pairs)} has less." * (len(pairs) > 1),
            value=gaps / len(pairs),
            threshold=1,
            found=f"{pair.boundary}; gaps in {gaps} of {counted(len(pairs), 'pair')}",
            needed="a gap in every pair",
            survives=survives if pair.boundary == "valley" else None,
            picture=Picture(
                kind="stacks",
                series=tuple(series(name, places, counts) for name, counts in parts),
                x=f"shaded: the thinnest stretch from {pair.a} to {pair.b}",
                y="rows, square root",
                shaded=tuple(judged.dips[n].tolist()),
            ),
        )

    def _on_maps(self, how: str, shares: list[float]) -> Check:
        held, variants = sum(share >= _APART for share in shares), self._maps[how]
        prefix = f"{variants[0].scale_name} " * (how == "scales")
        labels = [prefix + variant.label for variant in variants]
        varied = "from random starts" if how == "seeds" else "at other scales"
        return self._stability(
            how,
            held,
            len(shares),
            f"The groups keep to islands of their own on {held} of {len(shares)} "
            f"{self._case.method.label} maps {varied}.",
            f"a gap in the reference space, which the maps {varied} do not always show",
            bars(
                dict(zip(labels, shares, strict=True)), "rows on their own group’s islands", _APART
            ),
        )

    def _on_samples(self, kinds: dict[str, str], gaps: dict[str, float]) -> Iterator[Check]:
        held, unknown = ([*kinds.values()].count(kind) for kind in ("gap", "unknown"))
        check = self._stability(
            "subsamples",
            held,
            len(kinds),
            f"Every gap holds in {held} of {len(kinds)} random samples of 80% of the rows."
            + f" In {unknown} there are too few rows to tell." * bool(unknown),
            "a gap among these rows, which is too slight to show in every sample of them",
            bars({f"{n}: {kinds[n]}": gaps[n] for n in kinds}, "pairs with a gap", 1),
        )
        is_open = check.status == "failed" and held + unknown == len(kinds)
        yield check.model_copy(update={"status": "unknown"}) if is_open else check

    def _stability(
        self, name: str, held: int, runs: int, finding: str, survives: str, picture: Picture
    ) -> Check:
        least = self._case.claim.thresholds.stable
        return Check(
            name=name,
            part="property",
            status=status_of(held >= least * runs),
            finding=finding + self._sampled,
            value=held / runs,
            threshold=least,
            tolerance=1 / runs,
            found=f"{held} of {runs}",
            needed=f"at least {least:.0%}",
            survives=survives,
            picture=picture,
        )

    def _on_metrics(self, kinds: dict[str, str], gaps: dict[str, float]) -> Iterator[Check]:
        own = self._case.reference.metric
        declared = [metric for metric in self._case.claim.metrics if metric != own]
        if unusable := [metric for metric in declared if metric not in kinds]:
            what = f"There are too few features for {joined(unusable)} distances to mean anything."
            yield lacking("metrics that cannot be used", "property", what)
        for is_declared in (True, False):
            if not (names := [name for name in kinds if (name in declared) == is_declared]):
                continue
            held = [name for name in names if kinds[name] == "gap"]
            lost = [f"{name} ({kinds[name]})" for name in names if name not in held]
            finding = f"Every gap holds under {joined([own, *held])}"
            finding += f", but not under {joined(lost)}" * bool(lost)
            if not held:
                finding = f"Not every pair has a gap under {joined(lost)}"
            yield Check(
                name="declared metrics" if is_declared else "other metrics",
                part="property",
                status=status_of(not lost) if is_declared else "noted",
                finding=f"{finding}.{self._sampled}",
                value=len(held) / len(names),
                threshold=1 if is_declared else None,
                tolerance=0 if is_declared else 1 / len(names),
                found=f"{len(held)} of {len(names)}",
                needed="all" if is_declared else "sensitivity only",
                survives=f"a gap under {joined([own, *held])} distances only",
                picture=bars({f"{n}: {kinds[n]}": gaps[n] for n in names}, "pairs with a gap", 1),
            )

    def _on_null(self, result: Results) -> Check:
        cut, count = result(self._cut), len(self._names)
        gaps, pairs = int((cut.kinds == "gap").sum()), len(pairs_of(count))
        names = [f"cut {n + 1}" for n in range(count)]
        return on_null(
            gaps == pairs,
            "A null with the same skew and correlations, but one hump to a column, was mapped "
            f"and cut in {count} by k-means.",
            value=gaps / pairs,
            threshold=1,
            tolerance=0.5,
            found=f"gaps in {gaps} of {counted(pairs, 'pair')}",
            needed="not in every pair",
            picture=Picture(
                kind="map", series=scattered(names, cut.labels, *result(self._null.layout).coords.T)
            ),
        )
