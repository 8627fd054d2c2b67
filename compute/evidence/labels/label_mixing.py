"""Which labels lie among each other's nearest rows, in the data or on a map."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints, Ints32, Matrix, near_unit_size
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import tie_order
from mapcheck.compute.progress import Progress, no_progress

_BLOCK_ROWS = 8192


@dataclass(frozen=True, eq=False)
class NearLabels:
    codes: Ints32
    """For each labelled row, the labels of its nearest labelled rows. -1 fills up a short list."""
    recall: float | None = None
    """That of the graph, if they are from one."""

    def counts(self, own: Ints) -> Matrix:
        """Sparse: how many neighbours of each label's rows carry each label."""
        rows, places = np.nonzero(self.codes >= 0)
        pairs, labels = (own[rows], self.codes[rows, places]), own.max() + 1
        return sparse.csr_array((np.ones(len(rows)), pairs), shape=(labels, labels))


def near_in_data(graph: Graph, codes: Ints, _progress: Progress = no_progress) -> NearLabels:
    labelled, blocks = np.flatnonzero(codes >= 0), []
    for start in range(0, len(labelled), _BLOCK_ROWS):
        theirs = codes[graph.neighbours[labelled[start : start + _BLOCK_ROWS]]]
        first = np.argsort(theirs < 0, axis=1, kind="stable")[:, :DEFAULT_K]
        blocks.append(np.take_along_axis(theirs, first, axis=1).astype(np.int32))
    return NearLabels(_cut_to_size(np.concatenate(blocks), codes[labelled]), graph.recall)


def near_on_map(layout: Layout, codes: Ints, _progress: Progress = no_progress) -> NearLabels:
    own, coords = codes[codes >= 0], near_unit_size(layout.coords[codes >= 0])
    k = min(DEFAULT_K, len(own) - 1)
    # Of many rows on one spot, a few stand for all: a tree is quadratic in them. The shuffle keeps
    # the file's order from choosing which.
    shuffled = tie_order(len(own))
    spots = np.unique(coords[shuffled], axis=0, return_inverse=True)[1].ravel()
    order = np.argsort(spots, kind="stable")
    turn = np.arange(len(order)) - np.searchsorted(spots[order], spots[order])
    held = shuffled[order[turn <= k]]
    found = held[KDTree(coords[held]).query(coords, k + 1)[1]]
    others = np.argsort(found == np.arange(len(own))[:, None], axis=1, kind="stable")[:, :k]
    theirs = own[np.take_along_axis(found, others, axis=1)].astype(np.int32)
    return NearLabels(_cut_to_size(theirs, own))


def _cut_to_size(theirs: Ints32, own: Ints) -> Ints32:
    """A label of five rows has four neighbours that count, or it would always seem to mix."""
    peers = np.bincount(own)[own] - 1
    theirs[np.arange(theirs.shape[1]) >= peers[:, None]] = -1
    return theirs


def shares_of(counts: Matrix) -> Matrix:
    totals: Floats = counts.sum(axis=1)
    return sparse.csr_array(sparse.diags_array(1 / totals.clip(min=1)) @ counts)


def between_labels(matrix: Matrix) -> Matrix:
    """Without its diagonal."""
    return sparse.csr_array(sparse.triu(matrix, 1) + sparse.tril(matrix, -1))


def most_mixed(counts: list[Matrix], named: Ints, most: int) -> Ints:
    """The named labels, and those of the pairs that mix most in these, in their own order."""
    pairs = between_labels(sum(counts[1:], counts[0])).tocoo()
    order = np.argsort(-pairs.data, kind="stable")
    by_size = np.argsort(-counts[0].sum(axis=1), kind="stable")
    ranked = np.r_[named, np.c_[pairs.row[order], pairs.col[order]].ravel(), by_size]
    first = np.sort(np.unique(ranked, return_index=True)[1])
    return np.sort(ranked[first[:most]]).astype(np.int64)
