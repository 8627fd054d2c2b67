"""Break a map into tasks, each keyed by exactly what its result depends on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from mapcheck.compute.data.reference import Reference, digest_of
from mapcheck.compute.maps.fidelity import Fidelity
from mapcheck.compute.maps.methods import PCA, Limits, Method
from mapcheck.compute.maps.values import Graph, Layout
from mapcheck.compute.runtime import work
from mapcheck.compute.runtime.cache import key_of

T = TypeVar("T")
# Each lane has workers of its own, so PCA never queues behind t-SNE, nor t-SNE behind UMAP.
Lane = Literal["pca", "tsne", "umap"]

LARGEST_K = 100
# Graphs come in a few widths, so that most slider moves find theirs ready.
_GRAPH_WIDTHS = (LARGEST_K, 300, 600)


@dataclass(frozen=True, eq=False)
class Shipped:
    """A large argument, which travels to the cluster once."""

    key: str
    value: Any


@dataclass(frozen=True, eq=False)
class Task(Generic[T]):
    key: str
    kind: type[T]
    doing: str
    lane: Lane
    function: Callable[..., T]
    arguments: tuple[Any, ...]
    """A Task among them stands for its result."""
    priority: int = 0
    after: tuple["Task[Any]", ...] = ()
    """Tasks that go first, though their results are not used."""

    @property
    def needs(self) -> list["Task[Any]"]:
        return [part for part in (*self.arguments, *self.after) if isinstance(part, Task)]

    def with_needs(self) -> Iterator["Task[Any]"]:
        yield self
        for need in self.needs:
            yield from need.with_needs()


@dataclass(frozen=True)
class MapTasks:
    layout: Task[Layout]
    fidelity: Task[Fidelity]


def plan(reference: Reference, method: Method | None) -> MapTasks:
    matrix, metric = Shipped(reference.digest, reference.matrix), reference.metric

    def graph(needed: int) -> Task[Graph]:
        width = min(next((w for w in _GRAPH_WIDTHS if w >= needed), needed), len(reference) - 1)
        key = key_of("graph", matrix.key, metric, width)
        arguments = (matrix, metric, width)
        # PCA is the first picture, and must not find its worker taken.
        return Task(key, Graph, "Finding neighbours", "pca", work.graph, arguments, 1, (pca,))

    layout = pca = Task(key_of("pca", matrix.key), Layout, "Fitting", "pca", work.pca, (matrix,), 2)
    if method is None:
        assert reference.own_map is not None
        own = Shipped(digest_of(reference.own_map), reference.own_map)
        layout = Task(key_of("own", own.key), Layout, "Reading", "pca", work.as_layout, (own,), 2)
    elif not isinstance(method, PCA):
        key = key_of("fit", matrix.key, metric, method.model_dump())
        arguments = (method, matrix, graph(method.graph_width), pca)
        layout = Task(key, Layout, "Fitting", method.name, work.fit, arguments)

    max_k = min(LARGEST_K, Limits(len(reference)).k)
    key = key_of("fidelity", matrix.key, metric, layout.key, max_k)
    scored = (matrix, metric, graph(max_k), layout, max_k)
    # Ahead of other fits in its lane, as it completes a map that is already on screen.
    priority = int(layout.lane != "pca")
    return MapTasks(
        layout, Task(key, Fidelity, "Scoring", layout.lane, work.score, scored, priority)
    )
