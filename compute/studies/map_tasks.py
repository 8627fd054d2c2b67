"""Break a map into tasks: the PCA, the neighbour graph, the fit and its scores."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from mapcheck.compute import sampling
from mapcheck.compute.arrays import Floats, digest_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.jobs.lanes import WORKER_LANES, WorkerLane
from mapcheck.compute.jobs.task import LargeArgument, Task, task_of
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import curve_length
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.maps.registry import DEFAULT_METHODS, METHODS, method_record
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName, metric_named
from mapcheck.compute.storage.cache import key_of
from mapcheck.compute.studies import steps

# A larger matrix stays with the one worker that searches it, which then does all the scoring.
_MOST_BYTES_IN_EVERY_LANE = 128 << 20
# Priorities. The first picture goes first, and then whatever completes a map that is on screen.
_FIRST, _SECOND = 2, 1
_MOST_CELLS_OF_A_LIGHT_PCA = 2_000_000

T = TypeVar("T")
_held: WeakKeyDictionary[Reference, dict[Hashable, Any]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class BareMatrix:
    """A caller's array, which is a reference space as it stands."""

    matrix: Floats
    metric: MetricName

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.matrix)


Points = Reference | BareMatrix


class MapTasks(NamedTuple):
    layout: Task[Layout]
    """The two axes that are drawn."""
    whole: Task[Layout]
    """All the axes, which are scored. The same task, unless the map has three."""
    fidelity: Task[Fidelity]
    preview: Task[Fidelity] | None
    """A quick estimate, where the scores take long."""
    of_a_sample: Task[Layout] | None = None
    """A map of the rows that frames show, where the fit takes long."""


def plan_map(
    reference: Reference, source: MapSpec | Method, exact: bool = False, parts: int = 1
) -> MapTasks:
    """Long scoring is cut into so many `parts`, for a cluster's workers to share."""
    spec = source if isinstance(source, MapSpec) else MapSpec.fitted(source)
    if spec.method is None:
        return _with_scores(reference, *_own_map(reference, spec), exact, parts)
    layout = fit_task(reference, spec.method)
    tasks = _with_scores(reference, layout, layout, exact, parts)
    if layout.lane == "quick" or len(reference) <= sampling.MOST_ROWS_WITHOUT_A_STAND_IN:
        return tasks
    sample = _kept(reference, "sample", partial(_sample_of, reference))
    return tasks._replace(of_a_sample=fit_task(sample, spec.method))


def plan_given_map(reference: Reference, coords: Floats, exact: bool = False) -> MapTasks:
    return _with_scores(reference, *_drawn_and_whole(coords, (0, 1)), exact)


def _own_map(reference: Reference, spec: MapSpec) -> tuple[Task[Layout], Task[Layout]]:
    return _kept(
        reference,
        (spec.columns, spec.axes),
        lambda: _drawn_and_whole(reference.map_coordinates(spec.columns), spec.axes),
    )


def _drawn_and_whole(coords: Floats, axes: tuple[int, int]) -> tuple[Task[Layout], Task[Layout]]:
    whole = given_map(coords)
    is_whole = axes == (0, 1) and coords.shape[1] == 2
    return whole if is_whole else given_map(np.ascontiguousarray(coords[:, axes])), whole


def _sample_of(reference: Reference) -> BareMatrix:
    rows = sampling.sampled_rows(len(reference), sampling.ROWS_OF_A_FRAME)
    return BareMatrix(reference.matrix[rows], reference.metric)


def _kept(reference: Reference, name: Hashable, make: Callable[[], T]) -> T:
    """Every poll plans its maps many times over, and must not copy a million rows for that."""
    held = _held.setdefault(reference, {})
    if name not in held:
        held[name] = make()
    found: T = held[name]
    return found


def _with_scores(
    reference: Reference, layout: Task[Layout], whole: Task[Layout], exact: bool, parts: int = 1
) -> MapTasks:
    priority = 0 if whole.lane == "quick" else _SECOND
    fidelity = _score(reference, whole, sampling.rows_scored(len(reference), exact), priority)
    preview = _preview(reference, whole)
    return MapTasks(layout, whole, _in_parts(fidelity, parts) if preview else fidelity, preview)


def _in_parts(scoring: Task[Fidelity], count: int) -> Task[Fidelity]:
    """With the same key, as the result is the same."""
    if count == 1:
        return scoring
    parts = [
        replace(
            scoring,
            key=key_of(scoring.key, part, count),
            function=partial(steps.score, part=(part, count)),
        )
        for part in range(count)
    ]
    return replace(scoring, function=steps.joined_scores, arguments=tuple(parts), is_light=True)


def fit_task(points: Points, method: Method, width: int | None = None) -> Task[Layout]:
    """`width` is for a caller that knows the most neighbours that it will ever need."""
    if isinstance(method, PCA):
        return _pca(points)
    method.check_installed()
    matrix, graph = _matrix(points), None
    if method.graph_width:
        graph = graph_task(points, method.graph_width, width)
    library = method.extra and version(method.extra)
    key = key_of("fit", matrix.key, points.metric, method_record(method), library)
    given = method, matrix if method.reads_matrix else None, points.metric, graph, _pca(points)
    return Task(key, Layout, f"Fitting {method.label}", lane_of(method), steps.fit, given)


def given_map(coords: Floats) -> Task[Layout]:
    own = LargeArgument(digest_of(coords), coords)
    key = key_of("own", own.key)
    return Task(key, Layout, "Reading", "quick", steps.as_layout, (own,), is_light=True)


def graph_task(points: Points, needed: int, width: int | None = None) -> Task[Graph]:
    rows, pca = len(points), _pca(points)
    # An approximate graph is no slice of a wider one, and a map must depend on its spec alone.
    if width is None or sampling.is_large(rows):
        width = sampling.rounded_width(needed, rows)
    width = min(max(needed, width), rows - 1)
    key = key_of("graph", points.digest, points.metric, width)
    given = _matrix(points), points.metric, width
    # PCA is the first picture, and must not find its worker taken.
    first: tuple[Task[Any], ...] = (_preview(points, pca) or pca,)
    return Task(key, Graph, "Finding neighbours", "quick", steps.graph, given, _SECOND, first)


def mixing_graph_task(points: Points) -> Task[Graph]:
    """Neighbours to tell how labels mix. Of large data, only those of a sample of its rows."""
    if len(points) <= sampling.MOST_ROWS_WITHOUT_PREVIEW:
        return graph_task(points, 0)
    given = _matrix(points), points.metric, sampling.ROWS_OF_A_PREVIEW
    return task_of(steps.neighbours_of_a_sample, Graph, "Finding neighbours", *given)


def scores_task(
    points: Points, layouts: Sequence[Task[Layout]], max_k: int, exact: bool, width: int = 0
) -> Task[list[Fidelity]]:
    """For this process alone: several maps in one pass, with the graph of their fits' `width`."""
    sample = sampling.rows_scored(len(points), exact)
    is_shared = width >= max_k and not sampling.is_large(len(points))
    graph = graph_task(points, max_k, width) if is_shared else None
    key = key_of("scores", points.digest, points.metric, max_k, sample, [m.key for m in layouts])
    given = _matrix(points), points.metric, graph, max_k, sample, *layouts
    return Task(key, list[Fidelity], "Scoring", "quick", steps.score_several, given)


def lane_of(method: Method) -> WorkerLane:
    if isinstance(method, PCA):
        return "quick"
    return "compiling" if method.compiles_slowly else "fitting"


def preload_tasks() -> list[Task[None]]:
    """For each lane, one that imports the libraries of the methods that every page shows."""
    tasks = []
    for lane in WORKER_LANES:
        methods = [METHODS[name] for name in DEFAULT_METHODS if lane_of(METHODS[name]()) == lane]
        tasks.append(Task(lane, type(None), "Starting up", lane, steps.preload, (methods,), 9))
    return tasks


def _matrix(points: Points) -> LargeArgument:
    return LargeArgument(points.digest, points.matrix)


def _pca(points: Points) -> Task[Layout]:
    given: tuple[Any, ...] = (_matrix(points),)
    if metric_named(points.metric).norm is None:
        key, given = key_of("pcoa", points.digest, points.metric), (*given, points.metric)
        return Task(key, Layout, "Fitting PCA", "quick", steps.principal_coordinates, given, _FIRST)
    key = key_of("pca", points.digest)
    is_light = points.matrix.size <= _MOST_CELLS_OF_A_LIGHT_PCA
    return Task(key, Layout, "Fitting PCA", "quick", steps.pca, given, _FIRST, is_light=is_light)


def _score(
    points: Points, layout: Task[Layout], sample: int | None, priority: int
) -> Task[Fidelity]:
    max_k = curve_length(len(points))
    key = key_of("fidelity", points.digest, points.metric, layout.key, max_k, sample)
    graph = None if sample or sampling.is_large(len(points)) else graph_task(points, max_k)
    lane = "quick" if points.matrix.nbytes > _MOST_BYTES_IN_EVERY_LANE else layout.lane
    given = _matrix(points), points.metric, graph, max_k, sample, layout
    return Task(key, Fidelity, "Scoring", lane, steps.score, given, priority)


def _preview(points: Points, layout: Task[Layout]) -> Task[Fidelity] | None:
    wanted = len(points) > sampling.MOST_ROWS_WITHOUT_PREVIEW
    return _score(points, layout, sampling.ROWS_OF_A_PREVIEW, _FIRST) if wanted else None
