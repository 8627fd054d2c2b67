"""t-SNE by openTSNE, from the shared neighbour graph."""

import itertools

import numpy as np
import openTSNE
from openTSNE import affinity, initialization, nearest_neighbors

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.methods import TSNE
from mapcheck.compute.maps.progress import Progress
from mapcheck.compute.maps.values import Graph

_ITERATIONS_PER_REPORT = 10


def fit_tsne(method: TSNE, graph: Graph, start: Floats, progress: Progress) -> Floats:
    index = nearest_neighbors.PrecomputedNeighbors(graph.neighbours, graph.distances)
    affinities = affinity.PerplexityBasedNN(knn_index=index, perplexity=method.perplexity)
    if method.init == "random":
        initial = initialization.random(len(start), random_state=method.seed)
    else:
        initial = initialization.jitter(initialization.rescale(start), random_state=method.seed)

    # openTSNE's own count restarts after the early exaggeration.
    iterations = itertools.count(_ITERATIONS_PER_REPORT, _ITERATIONS_PER_REPORT)
    model = openTSNE.TSNE(
        # One thread: two on busy cores can be ten times slower.
        n_jobs=1,
        random_state=method.seed,
        callbacks=lambda *_: progress(next(iterations) / total),
        callbacks_every_iters=_ITERATIONS_PER_REPORT,
    )
    total: int = model.early_exaggeration_iter + model.n_iter
    return np.array(model.fit(affinities=affinities, initialization=initial))
