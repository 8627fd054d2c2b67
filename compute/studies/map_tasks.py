"""Break a map into tasks, each keyed by exactly what its result depends on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from mapcheck.compute import sampling
from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.reference import Reference, digest_of
from mapcheck.compute.jobs.lanes import Lane
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import PCA, Limits, Method
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.storage.cache import key_of
from mapcheck.compute.studies import steps

T = TypeVar("T")

LARGEST_K = 100
# A larger matrix stays with the one worker that searches it, which then does all the scoring.
_MOST_BYTES_IN_EVERY_LANE = 128 << 20


@dataclass(frozen=True, eq=False)
class LargeArgument:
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


def plan_map(reference: Reference, method: Method | None, exact: bool = False) -> MapTasks:
    matrix = _matrix(reference)
    layout = pca = _pca(reference)
    if method is None:
        assert reference.own_map is not None
        layout = given_map(reference.own_map)
    elif not isinstance(method, PCA):
        key = key_of("fit", matrix.key, reference.metric, method.model_dump())
        graph = graph_task(reference, method.graph_width)
        arguments = (method, matrix if method.reads_matrix else None, graph, pca)
        layout = Task(key, Layout, f"Fitting {method.label}", method.name, steps.fit, arguments)

    # Ahead of other fits in its lane, as it completes a map that is already on screen.
    priority, sample = int(layout.lane != "pca"), sampling.rows_scored(len(reference), exact)
    return MapTasks(
        layout, _score(reference, layout, sample, priority), _preview(reference, layout)
    )


def given_map(coords: Floats) -> Task[Layout]:
    own = LargeArgument(digest_of(coords), coords)
    return Task(key_of("own", own.key), Layout, "Reading", "pca", steps.as_layout, (own,), 2)


def graph_task(reference: Reference, needed: int) -> Task[Graph]:
    width, pca = sampling.rounded_width(needed, len(reference)), _pca(reference)
    key = key_of("graph", reference.digest, reference.metric, width)
    arguments = (_matrix(reference), reference.metric, width)
    # PCA is the first picture, and must not find its worker taken.
    first: tuple[Task[Any], ...] = (_preview(reference, pca) or pca,)
    return Task(key, Graph, "Finding neighbours", "pca", steps.graph, arguments, 1, first)


def _matrix(reference: Reference) -> LargeArgument:
    return LargeArgument(reference.digest, reference.matrix)


def _pca(reference: Reference) -> Task[Layout]:
    key = key_of("pca", reference.digest)
    return Task(key, Layout, "Fitting", "pca", steps.pca, (_matrix(reference),), 2)


def _score(
    reference: Reference, layout: Task[Layout], sample: int | None, priority: int
) -> Task[Fidelity]:
    max_k = min(LARGEST_K, Limits(len(reference)).k)
    key = key_of("fidelity", reference.digest, reference.metric, layout.key, max_k, sample)
    graph = None if sample or sampling.is_large(len(reference)) else graph_task(reference, max_k)
    lane = "pca" if reference.matrix.nbytes > _MOST_BYTES_IN_EVERY_LANE else layout.lane
    arguments = (_matrix(reference), reference.metric, graph, layout, max_k, sample)
    return Task(key, Fidelity, "Scoring", lane, steps.score, arguments, priority)


def _preview(reference: Reference, layout: Task[Layout]) -> Task[Fidelity] | None:
    wanted = len(reference) > sampling.MOST_ROWS_WITHOUT_PREVIEW
    return _score(reference, layout, sampling.ROWS_OF_A_PREVIEW, 2) if wanted else None
