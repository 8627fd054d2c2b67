"""The fast t-SNE: gradient descent with gains and momentum, at openTSNE's settings."""

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.maps.method import FitInputs
from mapcheck.compute.maps.tsne import EARLY_ITERATIONS, LATE_ITERATIONS, TSNE, forces
from mapcheck.compute.maps.tsne.gradient import Gradient
from mapcheck.compute.maps.tsne.joint_probabilities import joint_probabilities
from mapcheck.compute.threads import ThreadPool

_EXAGGERATION = 12
_SPREAD_OF_THE_START, _JITTER = 1e-4, 0.01
_ITERATIONS_PER_FRAME = 10
# With fewer, handing out the work costs more than it saves.
_ROWS_PER_THREAD = 1000
_STRIP_PER_ROOT = 12


def fit_fast(method: TSNE, given: FitInputs) -> Floats:
    rows, start = len(given.pca), start_of(method, given)
    given.watch(start)
    affinities = joint_probabilities(given.graph, method.perplexity)
    # The coordinates, their last steps and their gains.
    state = np.array([start, np.zeros_like(start), np.ones_like(start)], np.float32)
    place, done, total = np.arange(rows, dtype=np.int32), 0, EARLY_ITERATIONS + LATE_ITERATIONS

    with ThreadPool(rows // _ROWS_PER_THREAD) as pool:
        for exaggeration, iterations in (_EXAGGERATION, EARLY_ITERATIONS), (1, LATE_ITERATIONS):
            order = _near_rows_together(state[0] if done else given.pca)
            moved_to = np.argsort(order).astype(np.int32)
            affinities, state, place = affinities[order], state.take(order, 1), moved_to[place]
            affinities.indices = moved_to[affinities.indices]
            (xy, steps, gains), gradient = state, Gradient(affinities, pool)
            rate = np.float32(rows / exaggeration)
            for _ in range(iterations):
                forces.descend(xy, gradient(xy, exaggeration), steps, gains, rate)
                done += 1
                if done % _ITERATIONS_PER_FRAME == 0:
                    given.watch(xy.take(place, axis=0))
                given.progress(done / total)
    return np.asarray(state[0, place], float)


def start_of(method: TSNE, given: FitInputs) -> Floats:
    """A speck. Jitter parts duplicates, and gives data with one feature a second axis."""
    noise = np.random.RandomState(method.seed).normal(size=given.pca.shape)
    start = (
        noise if method.init == "random" else given.pca / given.pca[:, 0].std() + _JITTER * noise
    )
    return _SPREAD_OF_THE_START * start


def _near_rows_together(xy: Matrix) -> Ints:
    """An order in which most of a row's neighbours are in the processor's cache."""
    strips = np.argsort(np.argsort(xy[:, 0], kind="stable")) // (_STRIP_PER_ROOT * len(xy) ** 0.5)
    return np.lexsort((xy[:, 1], strips))
