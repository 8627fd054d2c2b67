"""Break a map into tasks, each keyed by exactly what its result depends on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from mapcheck.compute.data.reference import Reference, digest_of
from mapcheck.compute.maps import sampling
from mapcheck.compute.maps.fidelity import Fidelity
from mapcheck.compute.maps.methods import PCA, Limits, Method
from mapcheck.compute.maps.values import Graph, Layout
from mapcheck.compute.runtime import work
from mapcheck.compute.runtime.cache import key_of

T = TypeVar("T")
# Each lane has workers of its own, so PCA never queues behind t-SNE, nor t-SNE behind UMAP.
Lane = Literal["pca", "tsne", "umap"]

LARGEST_K = 100
# A larger matrix stays with the one worker that searches it, which then does all the scoring.
_MOST_BYTES_IN_EVERY_LANE = 128 << 20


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
    preview: Task[Fidelity] | None
    """A quick estimate, where the scores take long."""


def plan(reference: Reference, method: Method | None, exact: bool = False) -> MapTasks:
    matrix, metric = Shipped(reference.digest, reference.matrix), reference.metric
    rows = len(reference)
    max_k = min(LARGEST_K, Limits(rows).k)

    def graph(needed: int) -> Task[Graph]:
        width = sampling.rounded_width(needed, rows)
        key = key_of("graph", matrix.key, metric, width)
        arguments = (matrix, metric, width)
        # PCA is the first picture, and must not find its worker taken.
        first: tuple[Task[Any], ...] = (preview(pca) or pca,)
        return Task(key, Graph, "Finding neighbours", "pca", work.graph, arguments, 1, first)

    def score(layout: Task[Layout], sample: int | None, priority: int) -> Task[Fidelity]:
        key = key_of("fidelity", matrix.key, metric, layout.key, max_k, sample)
        shared = None if sample or sampling.is_large(rows) else graph(max_k)
        lane = "pca" if reference.matrix.nbytes > _MOST_BYTES_IN_EVERY_LANE else layout.lane
        arguments = (matrix, metric, shared, layout, max_k, sample)
        return Task(key, Fidelity, "Scoring", lane, work.score, arguments, priority)

    def preview(layout: Task[Layout]) -> Task[Fidelity] | None:
        wanted = rows > sampling.MOST_ROWS_WITHOUT_PREVIEW
        return score(layout, sampling.ROWS_OF_A_PREVIEW, 2) if wanted else None

    layout = pca = Task(key_of("pca", matrix.key), Layout, "Fitting", "pca", work.pca, (matrix,), 2)
    if method is None:
        assert reference.own_map is not None
        own = Shipped(digest_of(reference.own_map), reference.own_map)
        layout = Task(key_of("own", own.key), Layout, "Reading", "pca", work.as_layout, (own,), 2)
    elif not isinstance(method, PCA):
        key = key_of("fit", matrix.key, metric, method.model_dump())
        arguments = (
            method,
            matrix if method.reads_matrix else None,
            graph(method.graph_width),
            pca,
        )
        layout = Task(key, Layout, "Fitting", method.name, work.fit, arguments)

    # Ahead of other fits in its lane, as it completes a map that is already on screen.
    priority = int(layout.lane != "pca")
    return MapTasks(
        layout, score(layout, sampling.rows_scored(rows, exact), priority), preview(layout)
    )
