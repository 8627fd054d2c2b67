"""What runs on the workers. They get values and give values, and share no disk with the server.

Imports are inside the functions because the web process names these functions, but must not load
what they need.
"""

import importlib
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from distributed import get_worker

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fidelity import Fidelity
from mapcheck.compute.maps.methods import TSNE, UMAP
from mapcheck.compute.maps.progress import Progress
from mapcheck.compute.maps.space import Metric, Space
from mapcheck.compute.maps.values import Graph, Layout

TOPIC = "mapcheck-progress"
_SECONDS_BETWEEN_REPORTS = 0.1


class AbandonedError(Exception):
    """Nobody waits for this result any more."""


def run(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function below, telling the server how it is getting on."""
    worker = get_worker()
    key = worker.get_current_task()
    last = 0.0

    def report(share: float | None, compiled: int = 0) -> None:
        worker.log_event(TOPIC, {"key": key, "share": share, "compiled": compiled})

    def progress(share: float) -> None:
        nonlocal last
        # Cancelling does not stop a running task; it only marks it.
        if worker.state.tasks[key].state == "cancelled":
            raise AbandonedError
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            report(share)

    report(None)
    with _on_compile(lambda count: report(None, count)):
        return function(*arguments, progress)


def _on_compile(hear: Callable[[int], None]) -> AbstractContextManager[None]:
    """numba sends these events only for code that is not in its cache."""
    from numba.core import event

    class Counter(event.Listener):
        count = 0

        def on_start(self, _event: event.Event) -> None:
            self.count += 1
            hear(self.count)

        def on_end(self, _event: event.Event) -> None:
            return

    listening: AbstractContextManager[None] = event.install_listener("numba:compile", Counter())
    return listening


def warm_up(module: str, _progress: Progress) -> None:
    importlib.import_module(module)


def pca(matrix: Floats, _progress: Progress) -> Layout:
    from mapcheck.compute.maps.pca import fit_pca

    return fit_pca(matrix)


def graph(matrix: Floats, metric: Metric, width: int, progress: Progress) -> Graph:
    from mapcheck.compute.maps.neighbours import nearest

    return nearest(Space.of(matrix, metric), width, progress)


def fit(
    method: TSNE | UMAP, matrix: Floats, neighbours: Graph, start: Layout, progress: Progress
) -> Layout:
    from mapcheck.compute.maps.fit import fit_map

    return fit_map(method, matrix, neighbours, start, progress)


def as_layout(coords: Floats, _progress: Progress) -> Layout:
    return Layout(coords)


def score(
    matrix: Floats,
    metric: Metric,
    neighbours: Graph,
    layout: Layout,
    max_k: int,
    progress: Progress,
) -> Fidelity:
    from mapcheck.compute.maps.scoring import score_map

    return score_map(Space.of(matrix, metric), neighbours, layout.coords, max_k, progress)
