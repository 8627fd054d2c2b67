"""What runs on the workers. They get values and give values, and share no disk with the server.

Imports are inside the functions because the web process names these functions, but must not load
what they need.
"""

import importlib
import threading
from collections.abc import Callable
from typing import Any

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary.pairs import Pairs
from mapcheck.compute.jobs.scatter import MissingOnWorker, WorkerCopies
from mapcheck.compute.jobs.worker_progress import WorkerProgress
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import TSNE, UMAP
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import Metric, Space
from mapcheck.compute.progress import Progress, no_progress

# numba's parallel code is not safe to enter from two threads, which a team's workers may have.
_ONE_AT_A_TIME = threading.Lock()


def run(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function below, telling the server how it is getting on."""
    values = [value.value() if isinstance(value, WorkerCopies) else value for value in arguments]
    for lacking in (value for value in values if isinstance(value, MissingOnWorker)):
        return lacking
    with _ONE_AT_A_TIME:
        reporter = WorkerProgress()
        with reporter.reporting_compiles():
            return function(*values, reporter)


def warm_up(module: str, _progress: Progress) -> None:
    importlib.import_module(module)


def pca(matrix: Floats, _progress: Progress) -> Layout:
    from mapcheck.compute.maps.pca import fit_pca

    return fit_pca(matrix)


def graph(matrix: Floats, metric: Metric, width: int, progress: Progress) -> Graph:
    from mapcheck.compute.neighbours.search import neighbour_graph

    return neighbour_graph(Space.of(matrix, metric), width, progress)


def fit(
    method: TSNE | UMAP, matrix: Floats | None, neighbours: Graph, start: Layout, progress: Progress
) -> Layout:
    from mapcheck.compute.maps.fit import fit_map

    frames = progress.frame if isinstance(progress, WorkerProgress) else no_progress
    return fit_map(method, matrix, neighbours, start, progress, frames)


def as_layout(coords: Floats, _progress: Progress) -> Layout:
    return Layout(coords)


def score(
    matrix: Floats,
    metric: Metric,
    neighbours: Graph | None,
    layout: Layout,
    max_k: int,
    sample: int | None,
    progress: Progress,
) -> Fidelity:
    from mapcheck.compute.maps.fidelity.scoring import score_maps

    space = Space.of(matrix, metric)
    return score_maps(space, neighbours, [layout.coords], max_k, progress, sample)[0]


def pairs(
    matrix: Floats, metric: Metric, labels: Ints, vary_components: bool, progress: Progress
) -> Pairs:
    from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs

    return judge_pairs(matrix, metric, labels, progress, vary_components)
