"""t-SNE by openTSNE's affinities and optimiser, from the shared neighbour graph."""

import itertools
from typing import Any

import numpy as np
import openTSNE
from openTSNE import affinity, initialization, nearest_neighbors

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fit import fit_map
from mapcheck.compute.maps.method import FitInputs
from mapcheck.compute.maps.pca import fit_pca
from mapcheck.compute.maps.transform import distances_to_train
from mapcheck.compute.maps.tsne import EARLY_ITERATIONS, LATE_ITERATIONS, TSNE
from mapcheck.compute.maps.tsne.gradient import Gradient
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.search import neighbour_graph
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, Watch
from mapcheck.compute.threads import ThreadPool, openmp_threads

_STOCK_ITERATIONS_PER_REPORT = 5
# With fewer, handing out the work costs more than it saves.
_ROWS_PER_THREAD = 600
# The defaults of openTSNE's transform.
_PERPLEXITY_OF_NEW_ROWS, _NEIGHBOURS_OF_NEW_ROWS = 5, 25


def fit_tsne(method: TSNE, given: FitInputs) -> Floats:
    graph, start, progress, watch = given.graph, given.pca, given.progress, given.watch
    if method.init == "random":
        initial = initialization.random(len(start), random_state=method.seed)
    else:
        initial = initialization.jitter(initialization.rescale(start), random_state=method.seed)
    watch(initial)
    index = nearest_neighbors.PrecomputedNeighbors(graph.neighbours, graph.distances)
    affinities = affinity.PerplexityBasedNN(
        knn_index=index, perplexity=method.perplexity, n_jobs=openmp_threads()
    )
    fit = _fit_stock if method.gradient == "stock" else _fit_fast
    return fit(affinities, initial, progress, watch)


def fit_and_transform(
    method: TSNE, metric: MetricName, train: Floats, test: Floats
) -> tuple[Floats, Floats]:
    method, (among, to_train) = method.within(len(train)), distances_to_train(metric, train, test)
    graph = neighbour_graph(Space.of(train, metric), method.graph_width)
    coords = fit_map(method, None, metric, graph, fit_pca(train)).coords
    perplexity = method.but(perplexity=_PERPLEXITY_OF_NEW_ROWS).within(len(train)).perplexity
    affinities = affinity.PerplexityBasedNN(among, perplexity=perplexity, metric="precomputed")
    embedding = openTSNE.TSNEEmbedding(coords, affinities, negative_gradient_method="bh")
    k = min(_NEIGHBOURS_OF_NEW_ROWS, len(train) - 1)
    placed = embedding.transform(to_train, perplexity=perplexity, k=k)
    # The transform centres the map that it places rows on.
    return np.array(embedding), np.array(placed)


def _fit_fast(affinities: Any, initial: Floats, progress: Progress, watch: Watch) -> Floats:
    affinities.P = affinities.P.astype(np.float32)
    # Each of the two stages ends with one more call, for the divergence.
    calls, total = itertools.count(1), EARLY_ITERATIONS + LATE_ITERATIONS + 2

    with ThreadPool(len(initial) // _ROWS_PER_THREAD) as pool:
        gradient = Gradient(len(initial), pool)

        # Not a callback, for each of which openTSNE would have the divergence worked out.
        def objective(embedding: Floats, *arguments: Any, **options: Any) -> tuple[float, Floats]:
            watch(embedding)
            progress(next(calls) / total)
            return gradient(embedding, *arguments, **options)

        model = openTSNE.TSNE(
            early_exaggeration_iter=EARLY_ITERATIONS,
            n_iter=LATE_ITERATIONS,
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
