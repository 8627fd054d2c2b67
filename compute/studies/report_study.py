"""The maps, scores and verdicts of a report."""

from collections.abc import Callable, Mapping
from typing import Any

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.confounds import explanations, factors_of
from mapcheck.compute.evidence.explain.contrast import contrast
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.evidence.report_content import ReportContent, ScoredMap
from mapcheck.compute.jobs.study import Study
from mapcheck.compute.maps.registry import MAP_NAMES, TSNE, UMAP, Limits, Method
from mapcheck.compute.studies.island_study import plan_islands, plan_reruns
from mapcheck.compute.studies.map_tasks import LARGEST_K, Task, plan_map


def gather_report(
    conclude: Callable[..., Any],
    reference: Reference,
    methods: Mapping[str, Method | None],
    k: int,
    source: str,
    grouping: Grouping | None,
    rerun_with: TSNE | UMAP | None,
) -> ReportContent:
    """`conclude(doing, plan, *arguments)` runs a study. Without a grouping, `source` is a map."""
    Limits(len(reference)).check("k", k, LARGEST_K)
    maps = {}
    for name, method in methods.items():
        tasks = plan_map(reference, method)
        found = conclude(f"Mapping with {MAP_NAMES[name]}", _all, tasks.layout, tasks.fidelity)
        maps[name] = ScoredMap(method, *found)
    origin = f"the column {grouping.column}" if grouping and grouping.column else "named lassos"
    if grouping is None:
        grouping = Grouping.on_map(maps[source].layout.coords)
        origin = MAP_NAMES[source].replace("Your", "the data’s own")
    judging, reruns = plan_islands(reference, grouping), None
    graph, judged = conclude("Judging the boundaries", _all, judging.graph, judging.pairs)
    if rerun_with:
        reruns = conclude("Testing stability", plan_reruns, reference, grouping.labels, rerun_with)
    explained = explanations(factors_of(reference), grouping, graph.neighbours)
    verdicts = report_on(reference, grouping, judged, explained, reruns)
    contrasts = [contrast(reference, one.rows, without=grouping.column) for one in verdicts.islands]
    return ReportContent(reference, k, maps, origin, grouping, verdicts, contrasts)


def _all(*tasks: Task[Any]) -> Study[list[Any]]:
    return Study(list(tasks), lambda result: list(map(result, tasks)))
