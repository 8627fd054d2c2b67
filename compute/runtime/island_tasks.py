"""The tasks that judge some groups of a reference."""

from dataclasses import dataclass

from mapcheck.compute.data.reference import Reference, digest_of
from mapcheck.compute.evidence.grouping import Grouping
from mapcheck.compute.evidence.pairs import Pairs
from mapcheck.compute.evidence.stability import Reruns
from mapcheck.compute.maps.methods import TSNE, UMAP
from mapcheck.compute.maps.values import Graph
from mapcheck.compute.runtime import work
from mapcheck.compute.runtime.cache import key_of
from mapcheck.compute.runtime.tasks import Shipped, Task, graph_task


@dataclass(frozen=True)
class IslandTasks:
    graph: Task[Graph]
    pairs: Task[Pairs]
    reruns: Task[Reruns]


def plan_islands(reference: Reference, grouping: Grouping, method: TSNE | UMAP) -> IslandTasks:
    matrix, metric = Shipped(reference.digest, reference.matrix), reference.metric
    labels = Shipped(key_of("labels", digest_of(grouping.labels)), grouping.labels)
    graph = graph_task(reference, 0)
    key = key_of("pairs", matrix.key, metric, labels.key)
    arguments = (matrix, metric, graph, labels)
    pairs = Task(key, Pairs, "Judging the boundaries", "pca", work.pairs, arguments, 1)
    key = key_of("reruns", matrix.key, metric, labels.key, method.model_dump())
    # Behind every slider, and after the boundaries, which are wanted first.
    rerun = (matrix, metric, method, labels)
    reruns = Task(key, Reruns, "Rerunning", method.name, work.reruns, rerun, -1, (pairs,))
    return IslandTasks(graph, pairs, reruns)
