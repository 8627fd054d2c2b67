"""Rows that are copies of one another, which would give their label away in a held-out vote."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mapcheck.compute.arrays import Ints, Mask
from mapcheck.compute.maps.fit import typical_distance
from mapcheck.compute.neighbours.given_distances import NEXT_TO_ZERO
from mapcheck.compute.neighbours.graph import Graph

# Of the usual distance to the kth neighbour. A model gives one text slightly different vectors.
_SAME_POINT = 1e-4


def copies_in(a: Graph, b: Graph, k: int) -> Ints:
    """A number for each row, which its copies share.

    Copies are at one point in both spaces; or at one point in one, and neighbours in the other.
    A pile of more than k rows in only one space is a value of a coarse feature, and no copy.
    """
    rows, piles = np.arange(len(a.neighbours)), [_piles(graph, k) for graph in (a, b)]
    both = np.unique(piles[0] * len(rows) + piles[1], return_index=True, return_inverse=True)
    starts, ends = [rows], [both[1][both[2]]]
    for pile, other in zip(piles, (b, a), strict=True):
        near = other.neighbours[:, :k]
        is_copy = (pile[near] == pile[:, None]) & (np.bincount(pile)[pile] <= k)[:, None]
        starts.append(np.nonzero(is_copy)[0])
        ends.append(near[is_copy])
    return _components(np.concatenate(starts), np.concatenate(ends), len(rows))


def one_of_each(copies: Ints, is_wanted: Mask) -> Mask:
    """At random, so that a file's sorting does not choose among labels that disagree."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(is_wanted))
    is_kept = np.zeros(len(copies), bool)
    is_kept[rows[np.unique(copies[rows], return_index=True)[1]]] = True
    return is_kept


def _piles(graph: Graph, k: int) -> Ints:
    distances = graph.distances[:, :k]
    is_same = distances <= NEXT_TO_ZERO
    if (apart := distances[~is_same[:, -1]]).size:
        is_same = distances <= _SAME_POINT * typical_distance(apart)
    ends = graph.neighbours[:, :k][is_same].astype(np.int64)
    return _components(np.nonzero(is_same)[0], ends, len(distances))


def _components(starts: Ints, ends: Ints, rows: int) -> Ints:
    links = sparse.csr_array((np.ones(len(starts), bool), (starts, ends)), shape=(rows, rows))
    return np.asarray(csgraph.connected_components(links, directed=False)[1], np.int64)
