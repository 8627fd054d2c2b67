"""The neighbourhoods that t-SNE and UMAP start from, by the libraries' own routines."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Mask, Matrix
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.evidence.stability.agreement import nearest_on
from mapcheck.compute.maps.fit import in_typical_units, typical_distance
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.tsne.joint_probabilities import conditional_probabilities
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.maps.umap.fuzzy_graph import bandwidths
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName, metric_named
from mapcheck.compute.progress import Progress

STRONG, TORN = 0.5, 5
_MOST_LISTED = 60
_MOST_TORN_DRAWN, _MOST_OTHERS_DRAWN = 1500, 6000


@dataclass(frozen=True, eq=False)
class RowAffinities:
    """One row's links. The arrays are over `others`, its nearest first."""

    others: Ints
    distances: Floats
    p_out: Floats
    """t-SNE's chance that the row picks the other; `p_in` is the reverse."""
    p_in: Floats
    rho: float
    sigma: float
    membership_out: Floats
    membership_in: Floats

    @property
    def union(self) -> Floats:
        return fuzzy_union(self.membership_out, self.membership_in)


@dataclass(frozen=True, eq=False)
class Edges:
    """Of UMAP's graph. The counts are of all; the arrays, of a sample if there are many."""

    ends: Ints
    weights: Floats
    is_torn: Mask
    count: int
    strong: int
    torn: int


def membership(distances: Floats, rho: Floats, sigma: Floats) -> Floats:
    return np.exp(-np.maximum(distances - rho, 0) / sigma)


def fuzzy_union(a: Floats, b: Floats) -> Floats:
    return a + b - a * b


def row_affinities(
    graph: Graph, metric: MetricName, tsne: TSNE, umap: UMAP, row: int, _progress: Progress
) -> RowAffinities:
    directed, rho, sigma = _memberships(graph, umap)
    listing = np.flatnonzero((graph.neighbours[:, : umap.graph_width] == row).any(axis=1))
    own = graph.neighbours[row, : max(umap.graph_width, min(tsne.graph_width, _MOST_LISTED // 2))]
    listing = np.setdiff1d(listing, own)
    far = graph.distances[listing][graph.neighbours[listing] == row]
    distances = np.r_[graph.distances[row, : len(own)], far]
    nearest = np.argsort(distances, kind="stable")[:_MOST_LISTED]
    others = np.r_[own, listing][nearest].astype(np.int64)

    rows, width = np.r_[row, others], tsne.graph_width
    units = in_typical_units(graph.distances[:, :width].copy())[rows]
    chances = conditional_probabilities(units, tsne.perplexity).astype(float)
    picked = graph.neighbours[rows, :width]
    # The graph holds the squared chord between unit rows, which is twice such a distance.
    unit = 0.5 if metric_named(metric).is_angular else 1
    return RowAffinities(
        others,
        unit * distances[nearest],
        (picked[0] == others[:, None]) @ chances[0],
        ((picked[1:] == row) * chances[1:]).sum(axis=1),
        unit * float(rho[row]),
        unit * float(sigma[row]),
        directed[[row]][:, others].toarray().ravel(),
        directed[others][:, [row]].toarray().ravel(),
    )


def fuzzy_edges(graph: Graph, umap: UMAP, layout: Layout, _progress: Progress) -> Edges:
    directed, coords = _memberships(graph, umap)[0], layout.coords
    union = sparse.triu(directed + directed.T - directed.multiply(directed.T))
    ends, weights = np.column_stack(union.coords).astype(np.int64), union.data
    reach = np.hypot(*(coords - coords[nearest_on(coords, umap.graph_width)[:, -1]]).T)
    lengths = np.hypot(*(coords[ends[:, 0]] - coords[ends[:, 1]]).T)
    is_torn = (weights >= STRONG) & (lengths > TORN * reach[ends].max(axis=1))
    order = np.random.default_rng(0).permutation(len(weights))
    drawn = np.r_[
        order[~is_torn[order]][:_MOST_OTHERS_DRAWN], order[is_torn[order]][:_MOST_TORN_DRAWN]
    ]
    counts = len(weights), int((weights >= STRONG).sum()), int(is_torn.sum())
    return Edges(ends[drawn], weights[drawn], is_torn[drawn], *counts)


def _memberships(graph: Graph, umap: UMAP) -> tuple[Matrix, Floats, Floats]:
    distances = graph.distances[:, : umap.graph_width]
    unit, typical = typical_distance(distances), in_typical_units(distances.copy())
    rho, sigma = bandwidths(typical)
    weights = membership(
        typical.astype(np.float32), rho[:, None], np.maximum(sigma, 1e-30)[:, None]
    )
    return links_of(graph.neighbours[:, : umap.graph_width], weights), unit * rho, unit * sigma
