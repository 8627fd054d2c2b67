"""The tasks that judge some groups of a reference."""

from dataclasses import dataclass, replace

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.boundary.pairs import Pairs, unjudged
from mapcheck.compute.evidence.explain.confounds import Explanation, explanations, factors_of
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.evidence.stability.agreement import Recovery, Reruns, recovery
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import Task, task_of
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.studies import steps
from mapcheck.compute.studies.map_tasks import mixing_graph_task
from mapcheck.compute.studies.variants import Variant


@dataclass(frozen=True)
class IslandTasks:
    graph: Task[Graph]
    pairs: Task[Pairs]


def islands_of(spec: MapSpec, layout: Layout) -> Grouping:
    grouping = Grouping.on_map(layout.coords)
    if spec.dimensions == 2:
        return grouping
    across, up = (axis + 1 for axis in spec.axes)
    caveat = f"These are the islands that show on axes {across} and {up} of the map’s three."
    return replace(grouping, caveat=caveat)


def plan_islands(reference: Reference, grouping: Grouping) -> IslandTasks:
    graph = mixing_graph_task(reference)
    if reference.is_only_a_map:
        return IslandTasks(graph, task_of(unjudged, Pairs, "Listing", len(grouping.names)))
    judging = (reference, reference.metric, grouping.labels, True)
    return IslandTasks(graph, task_of(steps.pairs, Pairs, "Judging the boundaries", *judging))


def plan_reruns(reference: Reference, labels: Ints, method: NeighbourEmbedding) -> Study[Reruns]:
    base = Variant.of(reference, method)
    runs = [
        (varied, recovery_task(reference, labels, variant))
        for varied, variants in base.reruns().items()
        for variant in variants
    ]

    def conclude(result: Results) -> Reruns:
        found = [result(task) for _, task in runs]
        return Reruns(
            np.array([varied for varied, _ in runs]),
            np.array([one.jaccard for one in found]),
            np.array([one.merged for one in found]),
            f"{method.label} with {method.in_words(len(base.reference))}",
            len(base.reference) if len(base.reference) < len(reference) else None,
        )

    return Study([task for _, task in runs], conclude)


def recovery_task(reference: Reference, labels: Ints, variant: Variant) -> Task[Recovery]:
    groups, count = labels[reference.rows_of(variant.reference)], int(labels.max() + 1)
    return task_of(recovery, Recovery, "Comparing", groups, count, variant.layout)


def explain(reference: Reference, grouping: Grouping, graph: Graph) -> list[Explanation]:
    return explanations(factors_of(reference), grouping, graph.neighbours)


def assess(
    runner: LocalRunner,
    reference: Reference,
    grouping: Grouping,
    rerun_with: NeighbourEmbedding | None,
) -> Report:
    tasks, reruns = plan_islands(reference, grouping), None
    judged = runner.in_stages(tasks.pairs)
    if rerun_with:
        study = plan_reruns(reference, grouping.labels, rerun_with)
        reruns = runner.run(study, f"Rerunning {rerun_with.label}")
    explained = explain(reference, grouping, runner.result(tasks.graph))
    return report_on(reference, grouping, judged, explained, reruns)
