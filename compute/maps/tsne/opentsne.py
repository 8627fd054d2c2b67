"""The stock t-SNE, by openTSNE from the shared neighbour graph; and placing new rows."""

import itertools

import numpy as np
import openTSNE
from openTSNE import affinity, nearest_neighbors

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fit import fit_map
from mapcheck.compute.maps.method import FitInputs
from mapcheck.compute.maps.pca import fit_pca
from mapcheck.compute.maps.transform import distances_to_train
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.tsne.descent import start_of
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.search import neighbour_graph
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.threads import openmp_threads

_ITERATIONS_PER_REPORT = 5
# The defaults of openTSNE's transform.
_PERPLEXITY_OF_NEW_ROWS, _NEIGHBOURS_OF_NEW_ROWS = 5, 25


def fit_stock(method: TSNE, given: FitInputs) -> Floats:
    initial = start_of(method, given)
    given.watch(initial)
    index = nearest_neighbors.PrecomputedNeighbors(given.graph.neighbours, given.graph.distances)
    affinities = affinity.PerplexityBasedNN(
        knn_index=index, perplexity=method.perplexity, n_jobs=openmp_threads()
    )
    # openTSNE's own count restarts after the early exaggeration.
    iterations = itertools.count(_ITERATIONS_PER_REPORT, _ITERATIONS_PER_REPORT)

    def report(_iteration: int, _error: float, embedding: Floats) -> None:
        given.watch(embedding)
        given.progress(next(iterations) / total)

    # On one thread, its default: two on busy cores can be ten times slower.
    model = openTSNE.TSNE(callbacks=report, callbacks_every_iters=_ITERATIONS_PER_REPORT)
    total: int = model.early_exaggeration_iter + model.n_iter
    return np.array(model.fit(affinities=affinities, initialization=initial))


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
