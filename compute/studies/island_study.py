"""The tasks that judge some groups of a reference."""

from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.boundary.pairs import Pairs
from mapcheck.compute.evidence.explain.confounds import explanations, factors_of
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.evidence.stability.agreement import Recovery, Reruns, recovery
from mapcheck.compute.jobs.study import LocalRunner, Results, Study, step
from mapcheck.compute.maps.registry import TSNE, UMAP
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.studies import steps
from mapcheck.compute.studies.map_tasks import Task, graph_task
from mapcheck.compute.studies.variants import Variant, on_sample


@dataclass(frozen=True)
class IslandTasks:
    graph: Task[Graph]
    pairs: Task[Pairs]


def plan_islands(reference: Reference, grouping: Grouping) -> IslandTasks:
    graph = graph_task(reference, 0)
    judging = (reference, reference.metric, grouping.labels, True)
    return IslandTasks(graph, step(steps.pairs, Pairs, "Judging the boundaries", *judging))


def plan_reruns(reference: Reference, labels: Ints, method: TSNE | UMAP) -> Study[Reruns]:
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
            on_sample(base.reference, reference),
        )

    return Study([task for _, task in runs], conclude)


def recovery_task(reference: Reference, labels: Ints, variant: Variant) -> Task[Recovery]:
    groups, count = labels[reference.rows_of(variant.reference)], int(labels.max() + 1)
    return step(recovery, Recovery, "Comparing", groups, count, variant.layout)


def assess(
    runner: LocalRunner, reference: Reference, grouping: Grouping, rerun_with: TSNE | UMAP | None
) -> Report:
    tasks, reruns = plan_islands(reference, grouping), None
    judged = runner.shown(tasks.pairs)
    if rerun_with:
        study = plan_reruns(reference, grouping.labels, rerun_with)
        reruns = runner.run(study, f"Rerunning {rerun_with.label}")
    explained = explanations(factors_of(reference), grouping, runner.result(tasks.graph).neighbours)
    return report_on(reference, grouping, judged, explained, reruns)
