"""The audit of a label column: its suspects, and which labels mix in the data and on a map."""

from dataclasses import replace

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.labels.label_column import Labels, labels_in
from mapcheck.compute.evidence.labels.label_findings import Audit, Mixing, audit_of, mixing_of
from mapcheck.compute.evidence.labels.label_mixing import NearLabels, near_in_data, near_on_map
from mapcheck.compute.evidence.labels.label_votes import Votes, vote
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import Task, task_of
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.studies.map_tasks import graph_task

# With fewer rows labelled, the graph that the maps share may hold too few labelled neighbours.
_LEAST_SHARE_LABELLED = 0.8
_DOING = "Comparing labels"


def suspects(reference: Reference, column: str) -> Study[Audit]:
    labels = labels_in(reference, column)
    graph, rows = _graph_for(reference, labels)
    votes = task_of(vote, Votes, _DOING, graph, labels.codes[rows])

    def conclude(result: Results) -> Audit:
        found = result(votes)
        score, (likely, predicted) = np.zeros(len(reference)), np.full((2, len(reference)), -1)
        score[rows], likely[rows], predicted[rows] = found.score, found.likely, found.predicted
        of_all = replace(found, score=score, likely=likely, predicted=predicted)
        return audit_of(reference, labels, of_all)

    return Study([votes], conclude)


def mixing(
    reference: Reference, column: str, layout: Task[Layout] | None = None, called: str = ""
) -> Study[Mixing]:
    """`called` is the map's name in a sentence. With no map, it is of the data alone."""
    labels = labels_in(reference, column)
    graph, rows = _graph_for(reference, labels)
    near = {"data": task_of(near_in_data, NearLabels, _DOING, graph, labels.codes[rows])}
    if layout:
        near["map"] = task_of(near_on_map, NearLabels, _DOING, layout, labels.codes)

    def conclude(result: Results) -> Mixing:
        found = {where: result(task) for where, task in near.items()}
        return mixing_of(reference, labels, found, called)

    return Study(list(near.values()), conclude)


def run(
    runner: LocalRunner, reference: Reference, column: str, layout: Task[Layout] | None, called: str
) -> tuple[Audit, Mixing]:
    """Both, in this process."""
    audit, mixed = suspects(reference, column), mixing(reference, column, layout, called)
    for task in (*audit.tasks, *mixed.tasks):
        runner.in_stages(task)
    return audit.conclude(runner.result), mixed.conclude(runner.result)


def _graph_for(reference: Reference, labels: Labels) -> tuple[Task[Graph], Ints]:
    """And the rows that it is of."""
    is_shared = len(labels.rows) >= _LEAST_SHARE_LABELLED * len(reference)
    rows = np.arange(len(reference)) if is_shared else labels.rows
    return graph_task(reference.part(rows), 0), rows
