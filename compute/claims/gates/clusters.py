"""Groups: a stable boundary, and an outside variable that steps across it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mapcheck.compute.claims.checks import (
    Check,
    Picture,
    bars,
    lacking,
    scattered,
    series,
    status_of,
)
from mapcheck.compute.claims.gates.context import ClaimContext, null_of, on_null
from mapcheck.compute.claims.gates.differences import Differences
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.boundary.pairs import (
    PARTED,
    WEAKEST_FIRST,
    Kind,
    PairKinds,
    Pairs,
    pairs_of,
)
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.sentences import SHORT_VERDICTS
from mapcheck.compute.evidence.islands.verdicts import pairs_in
from mapcheck.compute.evidence.stability.agreement import Separation, kept_apart, kept_together
from mapcheck.compute.evidence.stability.null_models import KMeansSplit, kmeans_split
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import Task, low_priority, task_of
from mapcheck.compute.studies import steps
from mapcheck.compute.studies.island_study import plan_islands
from mapcheck.compute.studies.variants import Variant, on_sample

_ROWS_OF_A_NULL = 3000
_APART = 0.9


def gate(context: ClaimContext) -> Study[list[Check]]:
    if problem := _untestable(context):
        return Study([], lambda _: [lacking("boundary", "property", problem)])
    return _Gate(context).study()


def _untestable(context: ClaimContext) -> str:
    groups, members = context.claim.groups, context.members
    if not members or min(map(len, members.values())) == len(context.reference):
        return "No groups are named. Name a column, rules or rows that make at least two."
    if isinstance(groups, str) and groups in context.reference.shares:
        return f"{groups} is itself a feature, and would part its own groups. Exclude it."
    return ""


def _grouping_of(context: ClaimContext) -> Grouping:
    grouping, column = (
        Grouping.of_lassos(context.members, len(context.reference)),
        context.claim.groups,
    )
    if isinstance(column, str):
        return replace(grouping, column=column, source="labels").with_origin(
            context.reference, None
        )
    return replace(grouping, source="map") if context.claim.found_as_islands else grouping


class _Gate:
    def __init__(self, context: ClaimContext) -> None:
        self._context, reference = context, context.reference
        self._grouping = _grouping_of(context)
        self._is_of_gaps = context.claim.boundary == "gap"
        self._enough = ("gap",) if self._is_of_gaps else PARTED
        self._wanted = "separate" if self._is_of_gaps else "distinct"
        on_a_map = kept_apart if self._is_of_gaps else kept_together
        self._names, base = self._grouping.names, Variant.of(reference, context.method)
        self._sampled = on_sample(base.reference, reference)
        self._pairs = plan_islands(reference, self._grouping).pairs
        self._maps = {"seeds": base.starts(), "scales": base.scales()}
        self._apart = {
            how: [
                task_of(on_a_map, Separation, "Comparing", self._labels(v.reference), v.layout)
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
        small = Variant.of(reference, context.method, _ROWS_OF_A_NULL)
        self._null = small.on(null_of(small.reference, "copula"))
        null = self._null.reference
        given = null, null.metric, self._null.layout, len(self._names), self._enough
        self._cut = task_of(kmeans_split, KMeansSplit, "Judging a null", *given)

    def study(self) -> Study[list[Check]]:
        judgings = filter(None, (*self._samples.values(), *self._metrics.values()))
        reruns = (task for tasks in self._apart.values() for task in tasks)
        tasks: list[Task[Any]] = [self._pairs, *reruns, *judgings, self._null.layout, self._cut]
        return Study(tasks, lambda result: list(self._checks(result)))

    def _labels(self, part: Reference) -> np.typing.NDArray[np.int64]:
        return self._grouping.labels[self._context.reference.rows_of(part)]

    def _judging(self, part: Reference) -> Task[PairKinds] | None:
        """None where a sample has lost a group."""
        labels = self._labels(part)
        if np.bincount(labels + 1, minlength=len(self._names) + 1)[1:].min() < 2:
            return None
        return low_priority(
            task_of(steps.pair_kinds, PairKinds, "Judging", part, part.metric, labels)
        )

    def _checks(self, result: Results) -> Iterator[Check]:
        def weakest(task: Task[Any] | None) -> Kind:
            kinds: list[Kind] = result(task).kinds.tolist() if task else ["unknown"]
            return min(kinds, key=WEAKEST_FIRST.index)

        def share(task: Task[PairKinds] | None) -> float:
            return float(np.isin(result(task).kinds, self._enough).mean()) if task else 0

        yield self._boundary(result(self._pairs))
        for judge, runs in ((self._on_samples, self._samples), (self._on_metrics, self._metrics)):
            kinds = {name: weakest(task) for name, task in runs.items()}
            yield from judge(kinds, {name: share(task) for name, task in runs.items()})
        # After those on the data, as the first check that fails says what survives.
        for how, tasks in self._apart.items():
            yield self._on_maps(how, [result(task).share for task in tasks])
        differences = Differences(self._context, self._grouping)
        yield from differences.checks()
        if weakest(self._pairs) == "none":
            yield from differences.use_of_the_cuts()
        yield self._on_null(result)
        yield from differences.controls()

    def _boundary(self, judged: Pairs) -> Check:
        pairs, n = pairs_in(self._grouping, judged, []), judged.weakest_first[0]
        pair, enough = pairs[n], sum(one.boundary in self._enough for one in pairs)
        finding = pair.summary
        if len(pairs) > 1:
            finding += f" That is the least distinct of the {len(pairs)} pairs."
        survives = f"two distinct groups, with {counted(len(pair.rows_between), 'row')} between"
        if len(pairs) > 1:
            touching = [f"{p.a} and {p.b}" for p in pairs if p.boundary == "valley" and not p.via]
            survives = f"{len(self._names)} distinct groups, with some rows between"
            survives += f" ({'; '.join(touching[:4])})" if touching else ""
        places = (np.arange(judged.counts.shape[2]) + 0.5) / judged.counts.shape[2]
        parts = zip((pair.a, pair.b, "other rows"), judged.counts[n][[0, 2, 1]], strict=True)
        return Check(
            name="boundary",
            part="property",
            status="unknown" if pair.boundary == "unknown" else status_of(enough == len(pairs)),
            finding=finding,
            value=enough / len(pairs),
            threshold=1,
            found=f"{self._wanted} in {enough} of {counted(len(pairs), 'pair')}",
            needed=f"{self._wanted} in every pair",
            survives=survives if pair.boundary == "valley" else None,
            picture=Picture(
                kind="stacks",
                series=tuple(series(name, places, counts) for name, counts in parts),
                x=f"from {pair.a} to {pair.b}; any thin stretch is shaded",
                y="rows, square root",
                shaded=tuple(judged.stretches[n].tolist()),
            ),
        )

    def _on_maps(self, how: str, shares: list[float]) -> Check:
        held, variants = sum(share >= _APART for share in shares), self._maps[how]
        prefix = f"{variants[0].method.scale_name} " if how == "scales" else ""
        labels = [prefix + variant.label for variant in variants]
        varied = "from random starts" if how == "seeds" else "at other scales"
        where = "islands" if self._is_of_gaps else "regions"
        return self._stability(
            how,
            held,
            len(shares),
            f"The groups keep to {where} of their own on {held} of {len(shares)} "
            f"{self._context.method.label} maps {varied}.",
            f"groups that are {self._wanted} in the data, which maps {varied} do not always show",
            bars(
                dict(zip(labels, shares, strict=True)), f"rows in their own group’s {where}", _APART
            ),
        )

    def _on_samples(self, kinds: dict[str, Kind], shares: dict[str, float]) -> Iterator[Check]:
        held = sum(kind in self._enough for kind in kinds.values())
        unknown = [*kinds.values()].count("unknown")
        finding = f"Every pair is {self._wanted} in {held} of {len(kinds)} random samples of 80%."
        if unknown:
            finding += f" In {unknown} there are too few rows to tell."
        check = self._stability(
            "subsamples",
            held,
            len(kinds),
            finding,
            f"groups that are {self._wanted} among these rows, but not in every sample of them",
            self._bars(kinds, shares),
        )
        could_hold = held + unknown >= self._context.claim.thresholds.stable * len(kinds)
        is_open = check.status == "failed" and could_hold
        yield check.model_copy(update={"status": "unknown"}) if is_open else check

    def _bars(self, kinds: dict[str, Kind], shares: dict[str, float]) -> Picture:
        named = {
            f"{run}: {SHORT_VERDICTS[kind].lower()}": shares[run] for run, kind in kinds.items()
        }
        return bars(named, f"pairs that are {self._wanted}", 1)

    def _stability(
        self, name: str, held: int, runs: int, finding: str, survives: str, picture: Picture
    ) -> Check:
        least = self._context.claim.thresholds.stable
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

    def _on_metrics(self, kinds: dict[str, Kind], shares: dict[str, float]) -> Iterator[Check]:
        own = self._context.reference.metric
        declared = [metric for metric in self._context.claim.metrics if metric != own]
        if unusable := [metric for metric in declared if metric not in kinds]:
            what = (
                f"The features are too few, or of the wrong kind, for {joined(unusable)} distances."
            )
            yield lacking("metrics that cannot be used", "property", what)
        for is_declared in (True, False):
            if not (names := [name for name in kinds if (name in declared) == is_declared]):
                continue
            held = [name for name in names if kinds[name] in self._enough]
            lost = [name for name in names if name not in held]
            under = joined([f"{name} ({SHORT_VERDICTS[kinds[name]].lower()})" for name in lost])
            finding = f"Not every pair is {self._wanted} under {under}"
            if held:
                finding = f"Every pair is {self._wanted} under {joined(held)}"
                finding += f", but not under {under}" if lost else ""
            is_open = bool(lost) and all(kinds[name] == "unknown" for name in lost)
            yield Check(
                name="declared metrics" if is_declared else "other metrics",
                part="property",
                status=("unknown" if is_open else status_of(not lost)) if is_declared else "noted",
                finding=f"{finding}.{self._sampled}",
                value=len(held) / len(names),
                threshold=1 if is_declared else None,
                tolerance=0 if is_declared else 1 / len(names),
                found=f"{len(held)} of {len(names)}",
                needed="all" if is_declared else "sensitivity only",
                survives=f"groups that are {self._wanted} under {joined([own, *held])} only",
                picture=self._bars({name: kinds[name] for name in names}, shares),
            )

    def _on_null(self, result: Results) -> Check:
        cut, count = result(self._cut), len(self._names)
        parted, pairs = int(np.isin(cut.kinds, self._enough).sum()), len(cut.kinds)
        tested = counted(pairs, "pair")
        if pairs < len(pairs_of(count)):
            tested = f"the {pairs} nearest of {len(pairs_of(count))} pairs"
        names = [f"cut {n + 1}" for n in range(count)]
        return on_null(
            parted == pairs,
            "Data with the same skew and correlations, but no groups, was mapped and cut in "
            f"{count} by k-means.",
            value=parted / pairs,
            threshold=1,
            tolerance=0.5,
            found=f"{self._wanted} in {parted} of {tested}",
            needed="not in every pair",
            picture=Picture(
                kind="map", series=scattered(names, cut.labels, *result(self._null.layout).coords.T)
            ),
        )
