"""UMAP's weights between rows, and the curve that stands for them on the map."""

import math
from functools import lru_cache

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Matrix
from mapcheck.compute.maps.bandwidths import decay_rates
from mapcheck.compute.neighbours.graph import Graph

# As a share of a row's mean distance. This and the curve's samples are as in umap-learn.
_LEAST_SIGMA = 1e-3
_CURVE_SAMPLES = np.linspace(0, 3, 300)[1:]
_CURVE_STEPS = 30


def bandwidths(distances: Floats) -> tuple[Floats, Floats]:
    """Each row's rho, the distance to its nearest that is no copy, and its sigma."""
    rho = np.where(distances > 0, distances, np.inf).min(axis=1)
    rho[np.isinf(rho)] = 0
    # UMAP counts the row itself.
    count = distances.shape[1] + 1
    gaps = np.maximum(distances - rho[:, None], 0)
    sigma = 1 / decay_rates(gaps, lambda weights, _: weights.sum(axis=0), math.log2(count))
    means = distances.sum(axis=1) / count
    return rho, np.maximum(sigma, _LEAST_SIGMA * np.where(rho > 0, means, means.mean()))


def fuzzy_union(graph: Graph) -> Matrix:
    rho, sigma = bandwidths(graph.distances)
    gaps = np.maximum(graph.distances - rho[:, None], 0)
    weights = np.exp(-gaps / sigma[:, None]).astype(np.float32)
    starts = np.arange(0, weights.size + 1, graph.width)
    shape = (len(weights), len(weights))
    one_way = sparse.csr_array((weights.ravel(), graph.neighbours.ravel(), starts), shape=shape)
    back = one_way.T.tocsr()
    return one_way + back - one_way * back


@lru_cache(64)
def curve_for(min_dist: float) -> tuple[float, float]:
    """The a and b with which 1 / (1 + a d^2b) is nearest to a plateau and then a decay.

    By Gauss-Newton, as scipy.optimize takes longer to import than a small map takes to fit.
    """
    logs, wanted = 2 * np.log(_CURVE_SAMPLES), np.exp(np.minimum(min_dist - _CURVE_SAMPLES, 0))
    log_a, b = 0.0, 1.0
    for _ in range(_CURVE_STEPS):
        curve = 1 / (1 + np.exp(log_a + b * logs))
        slope = curve * (curve - 1)
        step = np.linalg.lstsq(np.column_stack([slope, slope * logs]), wanted - curve)[0]
        log_a, b = log_a + step[0], b + step[1]
    return math.exp(log_a), float(b)
