"""Each row's nearest labelled rows vote on its label. docs/labels.md has the method."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.neighbours.given_distances import NEXT_TO_ZERO
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.progress import Progress, no_progress

VOTERS = 20
SUSPECT_FROM = 0.7

# The nearest has about five times the say of the last.
_WEIGHTS = 1 / (np.arange(VOTERS) + 5)
_WEIGHTS /= _WEIGHTS.sum()
# The most that so many rows can win.
_ATTAINABLE = np.r_[0, _WEIGHTS.cumsum()]
# Keeps a rival with few votes from a full score.
_SMOOTHING = 0.1
_BLOCK_ROWS = 8192


@dataclass(frozen=True, eq=False)
class Votes:
    """A row with no label has a score of 0, and -1 for its likely label."""

    score: Floats
    likely: Ints
    predicted: Ints
    """The winner of the vote, with no benefit of the doubt for the row's own label."""
    contradicted: int
    """How many rows are at no distance from one with another label."""
    recall: float | None
    """That of the graph."""


def vote(graph: Graph, codes: Ints, progress: Progress = no_progress) -> Votes:
    """`codes` holds each row's label, from 0, or -1 for none."""
    sizes, labelled = np.bincount(codes[codes >= 0]), np.flatnonzero(codes >= 0)
    score, contradicted = np.zeros(len(codes)), 0
    likely, predicted = codes.copy(), codes.copy()
    for start in range(0, len(labelled), _BLOCK_ROWS):
        rows = labelled[start : start + _BLOCK_ROWS]
        given, (voters, distances, weights) = codes[rows], _voters(graph, codes, rows)
        theirs = codes[voters]
        agrees = theirs == given[:, None]
        peers = sizes[given] - 1
        own = (weights * agrees).sum(axis=1) / _ATTAINABLE[peers.clip(1, VOTERS)]
        rival, support = _strongest(theirs, weights * ~agrees, sizes)
        predicted[rows] = np.where(support > own, rival, given)
        if (alone := peers == 0).any():
            is_among = distances[alone] <= _reach(graph, codes, voters[alone])
            own[alone] = 1 - (weights[alone] * is_among).sum(axis=1)
        own = own.clip(0, 1)
        # The places that a small class cannot fill say nothing against it.
        support = np.minimum(support, 1 - own)
        score[rows] = (1 + _SMOOTHING) * support / (support + own + _SMOOTHING)
        likely[rows] = np.where(support > own + 1e-9, rival, given)
        is_twin = (distances <= NEXT_TO_ZERO) & (theirs >= 0) & ~agrees
        contradicted += int(is_twin.any(axis=1).sum())
        progress((start + len(rows)) / len(labelled))
    # Rounding noise must not order the rows.
    return Votes(score.round(6), likely, predicted, contradicted, graph.recall)


def _voters(graph: Graph, codes: Ints, rows: Ints) -> tuple[Ints32, Floats, Floats]:
    """Neighbours, distances and weights. Those at one distance share their weights equally."""
    voters, distances = graph.neighbours[rows], graph.distances[rows]
    has_label = codes[voters] >= 0
    ranks = has_label.cumsum(axis=1, dtype=np.int16) - has_label
    farthest = np.where(ranks < VOTERS, distances, 0).max(axis=1, keepdims=True)
    width = int((distances <= farthest).sum(axis=1).max())
    voters, distances, has_label = voters[:, :width], distances[:, :width], has_label[:, :width]
    weights = np.append(_WEIGHTS, 0)[ranks[:, :width].clip(max=VOTERS)] * has_label
    ties = (np.diff(distances, axis=1, prepend=-np.inf) != 0).cumsum() - 1
    shared = np.bincount(ties, weights.ravel()) / np.bincount(ties, has_label.ravel()).clip(min=1)
    return voters, distances, shared[ties].reshape(weights.shape) * has_label


def _strongest(theirs: Ints, weights: Floats, sizes: Ints) -> tuple[Ints, Floats]:
    """For each row, the label that has won most of what its size allows, and that share."""
    rows, places = np.nonzero(weights)
    labels = theirs[rows, places]
    # One row is too few to make a full case.
    shares = weights[rows, places] / _ATTAINABLE[sizes[labels].clip(2, VOTERS)]
    tally = sparse.csr_array((shares, (rows, labels)), shape=(len(theirs), len(sizes))).tocoo()
    rival, support = np.zeros(len(theirs), np.int64), np.zeros(len(theirs))
    np.maximum.at(support, tally.row, tally.data)
    winners = np.flatnonzero(tally.data == support[tally.row])
    won, first = np.unique(tally.row[winners], return_index=True)
    rival[won] = tally.col[winners[first]]
    return rival, support


def _reach(graph: Graph, codes: Ints, rows: Ints32) -> Floats:
    """How far each of these rows finds its own label among its nearest.

    A label of one row has no peers to vouch for it. It is doubted only as far as it lies within
    this reach of its neighbours, as a misspelt label does and a rare kind does not.
    """
    distinct, places = np.unique(rows, return_inverse=True)
    agrees = codes[graph.neighbours[distinct, :VOTERS]] == codes[distinct, None]
    reach = np.where(agrees, graph.distances[distinct, :VOTERS], -1).max(axis=1)
    return np.asarray(reach[places].reshape(rows.shape))
