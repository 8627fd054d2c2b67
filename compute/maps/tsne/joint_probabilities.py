"""t-SNE's affinities, from the shared neighbour graph."""

import math

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Matrix, Singles
from mapcheck.compute.maps.bandwidths import decay_rates
from mapcheck.compute.neighbours.graph import Graph

# Smaller weights would be subnormal further on, and so slow, and they move nothing.
_LEAST_EXPONENT = -40


def conditional_probabilities(distances: Floats, perplexity: float) -> Singles:
    """The chance that each row picks each of its neighbours, who come nearest first."""
    gaps = np.square(distances)
    gaps -= gaps[:, :1].copy()
    gaps *= -decay_rates(gaps, _entropy, math.log(perplexity))[:, None]
    weights = np.exp(np.maximum(gaps, _LEAST_EXPONENT, dtype=np.float32))
    return np.asarray(np.divide(weights, weights.sum(axis=1, keepdims=True), out=weights))


def joint_probabilities(graph: Graph, perplexity: float) -> Matrix:
    """A symmetric CSR matrix that sums to 1."""
    weights, rows = conditional_probabilities(graph.distances, perplexity), len(graph.distances)
    weights /= 2 * rows
    starts = np.arange(0, weights.size + 1, graph.width)
    starts = starts.astype(sparse.get_index_dtype(maxval=2 * weights.size))
    picks = sparse.csr_array((weights.ravel(), graph.neighbours.ravel(), starts), (rows, rows))
    # Transposing sorts each row, and sorted rows add quickly.
    back = picks.T.tocsr()
    return back + back.T.tocsr()


def _entropy(weights: Singles, logs: Singles) -> Singles:
    total = weights.sum(axis=0)
    return np.asarray(np.log(total) - np.einsum("ij,ij->j", weights, logs) / total)
