"""t-SNE by openTSNE's affinities and optimiser, from the shared neighbour graph."""

import itertools
from typing import Any

import numpy as np
import openTSNE
from openTSNE import affinity, initialization, nearest_neighbors

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.registry import TSNE
from mapcheck.compute.maps.tsne.gradient import Gradient
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.progress import Progress, Watch
from mapcheck.compute.threads import ThreadPool, cores

_EARLY_ITERATIONS, _LATE_ITERATIONS = 125, 375
_STOCK_ITERATIONS_PER_REPORT = 5
# With fewer, handing out the work costs more than it saves.
_ROWS_PER_THREAD = 600


def fit_tsne(method: TSNE, graph: Graph, start: Floats, progress: Progress, watch: Watch) -> Floats:
    if method.init == "random":
        initial = initialization.random(len(start), random_state=method.seed)
    else:
        initial = initialization.jitter(initialization.rescale(start), random_state=method.seed)
    watch(initial)
    index = nearest_neighbors.PrecomputedNeighbors(graph.neighbours, graph.distances)
    affinities = affinity.PerplexityBasedNN(
        knn_index=index, perplexity=method.perplexity, n_jobs=cores()
    )
    fit = _fit_stock if method.gradient == "stock" else _fit_fast
    return fit(affinities, initial, progress, watch)


def _fit_fast(affinities: Any, initial: Floats, progress: Progress, watch: Watch) -> Floats:
    affinities.P = affinities.P.astype(np.float32)
    # Each of the two stages ends with one more call, for the divergence.
    calls, total = itertools.count(1), _EARLY_ITERATIONS + _LATE_ITERATIONS + 2

    with ThreadPool(len(initial) // _ROWS_PER_THREAD) as pool:
        gradient = Gradient(len(initial), pool)

        # Not a callback, for each of which openTSNE would have the divergence worked out.
        def objective(embedding: Floats, *arguments: Any, **options: Any) -> tuple[float, Floats]:
            watch(embedding)
            progress(next(calls) / total)
            return gradient(embedding, *arguments, **options)

        model = openTSNE.TSNE(
            early_exaggeration_iter=_EARLY_ITERATIONS,
            n_iter=_LATE_ITERATIONS,
            negative_gradient_method=objective,
        )
        return np.array(model.fit(affinities=affinities, initialization=initial))


def _fit_stock(affinities: Any, initial: Floats, progress: Progress, watch: Watch) -> Floats:
    # openTSNE's own count restarts after the early exaggeration.
    iterations = itertools.count(_STOCK_ITERATIONS_PER_REPORT, _STOCK_ITERATIONS_PER_REPORT)

    def report(_iteration: int, _error: float, embedding: Floats) -> None:
        watch(embedding)
        progress(next(iterations) / total)

    # On one thread, its default: two on busy cores can be ten times slower.
    model = openTSNE.TSNE(callbacks=report, callbacks_every_iters=_STOCK_ITERATIONS_PER_REPORT)
    total: int = model.early_exaggeration_iter + model.n_iter
    return np.array(model.fit(affinities=affinities, initialization=initial))
