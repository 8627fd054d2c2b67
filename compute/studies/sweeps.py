"""Vary one thing at a time: the atlas, the stability surface, and each row's instability."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.findings import Atlas, PerRow, SmallMap, Surface
from mapcheck.compute.evidence.stability.agreement import HOLDS, Agreement, agreement
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import Task, task_of
from mapcheck.compute.maps.fit import procrustes_aligned
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.studies.island_study import recovery_task
from mapcheck.compute.studies.map_tasks import plan_map
from mapcheck.compute.studies.variants import Variant, on_sample

Across = Literal["seed", "metric", "sample"]
ACROSS: tuple[Across, ...] = get_args(Across)
Measure = Literal["neighbours", "partition"]
MEASURES = {
    "neighbours": "Jaccard overlap of each row’s nearest with those on the present map",
    "partition": "adjusted Rand index of the islands against those of the present map",
}
_CAUSES = {
    "scale": "scale",
    "seed": "the optimiser",
    "metric": "the metric",
    "sample": "the sample",
}
# At this Jaccard overlap, two lists share half their rows.
_HALF_SHARED = 1 / 3


def atlas(
    reference: Reference,
    method: NeighbourEmbedding,
    varied: str,
    k: int,
    even_by: str | None = None,
) -> Study[Atlas]:
    base, present = Variant.of(reference, method), plan_map(reference, method).layout
    variants = [(v, _agreeing(reference, method, v)) for v in base.sweep(varied, even_by)]

    def small(result: Results, variant: Variant, compared: Task[Agreement]) -> SmallMap:
        rows = reference.rows_of(variant.reference)
        known = (variant.label, variant.settings, variant.choices, rows)
        needed: list[Task[Any]] = [present, variant.layout, variant.fidelity, compared]
        if any(result(task) is None for task in needed):
            return SmallMap(*known)
        first, scores, agreed = result(present).coords, result(variant.fidelity), result(compared)
        target = np.where(rows[:, None] >= 0, first[rows], first.mean(axis=0))
        coords = procrustes_aligned(result(variant.layout).coords, target)
        at = min(k, len(scores.k)) - 1
        kept = float(scores.trustworthiness[at]), float(scores.continuity[at])
        return SmallMap(*known, coords, *kept, agreed.islands, agreed.mean)

    def conclude(result: Results) -> Atlas:
        maps = [small(result, *both) for both in variants]
        caveat = (
            f"The maps are turned to match the present one, and scored at k = {k}, each against "
            "its own reference. A continuum can look the same in all of them."
        )
        return Atlas(
            _on_atlas(maps, method, varied), caveat + on_sample(base.reference, reference), maps
        )

    tasks: list[Task[Any]] = [
        t for v, compared in variants for t in (v.layout, v.fidelity, compared)
    ]
    return Study([present, *tasks], conclude, is_gradual=True)


def _on_atlas(maps: list[SmallMap], method: NeighbourEmbedding, varied: str) -> str:
    counts = [one.islands for one in maps if one.islands is not None]
    if len(counts) < len(maps):
        return f"Drawing {len(maps)} {method.label} maps that differ only in {varied}."
    least = min(maps, key=lambda one: one.agreement or 0)
    seen = f"always shows {counted(counts[0], 'island')}"
    if min(counts) < max(counts):
        seen = f"shows from {min(counts)} to {max(counts)} islands"
    what = "the seed and the start change" if varied == "seed" else f"{varied} changes"
    return f"As {what}, {method.label} {seen}. Least like the present map: {least.label}."


def surface(
    reference: Reference,
    method: NeighbourEmbedding,
    across: Across,
    measure: Measure | Ints,
    name: str = "These rows",
) -> Study[Surface]:
    """`measure` may be some rows, to see whether they come back as an island."""
    base = Variant.of(reference, method)
    scales = sorted(
        {v.method.scale: v for v in (*base.scales(), base.scaled(1))}.values(),
        key=lambda v: v.method.scale,
    )
    if across == "metric":
        base.check_has_other_metrics()
    spreads = {"seed": Variant.starts, "metric": Variant.metrics, "sample": Variant.subsamples}
    alone = {
        "scale": [variant for variant in scales if variant.method.scale != base.method.scale],
        **{how: spread(base) for how, spread in spreads.items()},
    }
    alone["metric"] = [v for v in alone["metric"] if v.reference.metric != reference.metric]

    def task_of(variant: Variant) -> Task[Any]:
        if isinstance(measure, str):
            return _agreeing(reference, method, variant)
        labels = np.isin(np.arange(len(reference)), measure) - 1
        return recovery_task(reference, labels, variant)

    def value_of(found: Any) -> float:
        if found is None:
            return np.nan
        if not isinstance(measure, str):
            return float(found.jaccard[0])
        return float(found.mean if measure == "neighbours" else found.partition)

    single = {how: list(map(task_of, variants)) for how, variants in alone.items() if variants}
    grid = [list(map(task_of, spreads[across](scale))) for scale in scales]
    threshold = _HALF_SHARED if isinstance(measure, str) and measure == "neighbours" else HOLDS
    subject, meaning = name, "Jaccard overlap with the island that is most like it"
    if isinstance(measure, str):
        subject = "The neighbourhoods" if measure == "neighbours" else "The split into islands"
        meaning = MEASURES[measure]

    def conclude(result: Results) -> Surface:
        means = {
            how: float(np.mean([value_of(result(t)) for t in ts])) for how, ts in single.items()
        }
        shaky = [how for how, mean in means.items() if mean < threshold]
        caveat = (
            f"Each cell is the {meaning}. A mean under {threshold:.2f}, with one thing varied, "
            "counts as sensitive. A continuum can be stable too."
            + on_sample(base.reference, reference)
        )
        return Surface(
            _on_surface(f"{subject} on {method.label}", means, shaky),
            caveat,
            [f"{method.scale_name} {scale.label}" for scale in scales],
            [variant.label for variant in spreads[across](base)],
            np.array([[value_of(result(task)) for task in line] for line in grid]),
            means,
            threshold,
            shaky,
        )

    tasks = [task for line in (*single.values(), *grid) for task in line]
    return Study(tasks, conclude, is_gradual=True)


def _on_surface(subject: str, means: dict[str, float], shaky: list[str]) -> str:
    if np.isnan(list(means.values())).any():
        return f"{subject}: varying the scale, the seed, the metric and the sample in turn."
    sensitive, steady = (
        ", ".join(f"{_CAUSES[how]} ({means[how]:.2f})" for how in means if (how in shaky) == wanted)
        for wanted in (True, False)
    )
    if not shaky:
        return f"{subject}: not sensitive to any of {steady}."
    return (
        f"{subject}: sensitive to {sensitive}" + (f"; but not to {steady}" if steady else "") + "."
    )


def instability(reference: Reference, methods: Mapping[str, NeighbourEmbedding]) -> Study[PerRow]:
    runs, part = {}, reference
    for name, method in methods.items():
        base = Variant.of(reference, method)
        variants, part = [v for some in base.reruns().values() for v in some], base.reference
        runs[name] = [(v, _agreeing(reference, method, v)) for v in variants]

    def conclude(result: Results) -> PerRow:
        values = {}
        for name, reruns in runs.items():
            total, count = np.zeros((2, len(reference)))
            for variant, task in reruns:
                rows = reference.rows_of(variant.reference)
                total[rows] += result(task).neighbours
                count[rows] += 1
            values[name] = 1 - total / np.where(count, count, np.nan)
        means = " and ".join(
            f"{np.nanmean(v):.2f} on {methods[n].label}" for n, v in values.items()
        )
        caveat = (
            f"One less the Jaccard overlap of a row’s {DEFAULT_K} nearest, over 12 reruns with "
            "other starts, scales and samples. PCA and your own maps are not rerun."
        )
        return PerRow(
            f"The mean instability is {means}.", caveat + on_sample(part, reference), values
        )

    return Study([task for reruns in runs.values() for _, task in reruns], conclude)


def _agreeing(
    reference: Reference, method: NeighbourEmbedding, variant: Variant
) -> Task[Agreement]:
    maps = plan_map(reference, method).layout, variant.layout
    return task_of(agreement, Agreement, "Comparing", *maps, reference.rows_of(variant.reference))
