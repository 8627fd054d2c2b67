"""UMAP's layout, with the forces and the sampling of the classic one, on every core."""

import math
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats, Matrix
from mapcheck.compute.maps.method import FitInputs
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.maps.umap.epoch import ALWAYS, LANES, step_blocks
from mapcheck.compute.maps.umap.fuzzy_graph import curve_for, fuzzy_union
from mapcheck.compute.sampling import is_large
from mapcheck.compute.threads import ThreadPool

_EPOCHS, _EPOCHS_OF_LARGE_DATA = 450, 300
_EPOCHS_PER_FRAME = 10
# Momentum lets a whole island move, which steps against the last epoch's places hold back.
_FIRST_LEARNING_RATE, _MOMENTUM = 0.35, 0.65
# Beyond this the map is so wide that misplaced points need longer steps to get home.
_ROWS_AT_THAT_RATE, _MOST_TIMES_THAT_RATE = 20_000, 1.2
# A start about as wide as the map will be keeps more of its large distances.
_SPAN_PER_FOURTH_ROOT, _WIDEST_SPAN, _RANDOM_SPAN = 4, 70, 10
# With fewer, handing out the work costs more than it saves.
_ROWS_PER_THREAD = 1500


def fit_parallel(method: UMAP, given: FitInputs) -> Floats:
    graph, rows = fuzzy_union(given.graph), len(given.pca)
    random = np.random.default_rng(method.seed)
    start = _start(method, given, graph, random)
    # The lanes of a block then have about as many steps to take.
    order = np.argsort(graph.sum(axis=1), kind="stable")
    place, graph = np.argsort(order).astype(np.int32), graph[order]
    rates = np.round(graph.data / graph.data.max() * ALWAYS).astype(np.uint16)
    edges = graph.indptr.astype(np.int64), place[graph.indices], rates
    again = np.arange(LANES) % rows
    before, after = np.empty((2, rows + LANES, 2), np.float32)
    before[:rows] = after[:rows] = start[order]
    curve, blocks = curve_for(method.min_dist), math.ceil(rows / LANES)
    epochs = _EPOCHS_OF_LARGE_DATA if is_large(rows) else _EPOCHS
    growth = np.clip((rows / _ROWS_AT_THAT_RATE) ** 0.25, 1, _MOST_TIMES_THAT_RATE)
    first_rate = _FIRST_LEARNING_RATE * float(growth)

    with ThreadPool(rows // _ROWS_PER_THREAD) as pool:
        pieces = 1 if pool.size == 1 else 2 * pool.size
        # The last blocks have the most edges, and go first.
        shares = list(pairwise(blocks * n // pieces for n in range(pieces + 1)))[::-1]
        for epoch in range(1, epochs + 1):
            before[rows:] = before[again]
            seeds = random.integers(2**64, size=blocks, dtype=np.uint64)
            state = before.ravel(), after.ravel(), seeds, epoch
            rate = first_rate * (1 - (epoch - 1) / epochs) ** 2
            settings = np.array([rate, _MOMENTUM, *curve], np.float32)
            step: Any = partial(step_blocks, *edges)
            pool.run([partial(step, *state, *settings, *share) for share in shares])
            before, after = after, before
            if epoch % _EPOCHS_PER_FRAME == 0:
                given.watch(before.take(place, axis=0))
            given.progress(epoch / epochs)
    return before[place].astype(float)


def _start(method: UMAP, given: FitInputs, graph: Matrix, random: np.random.Generator) -> Floats:
    """A little noise parts duplicates."""
    start, span = given.pca, min(_SPAN_PER_FOURTH_ROOT * len(given.pca) ** 0.25, _WIDEST_SPAN)
    if method.init == "random":
        start, span = random.uniform(size=start.shape), _RANDOM_SPAN
    elif method.init == "library":
        from mapcheck.compute.maps.umap.umap_learn import spectral_start

        start = spectral_start(given, graph, method.seed)
    start = start + random.normal(0, 1e-5 * np.abs(start).max(), start.shape)
    return np.asarray(span * (start - start.mean(axis=0)) / np.ptp(start, axis=0).max())
