"""Leave-one-out neighbour votes, and a paired interval for the difference between two spaces."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Ints32, Mask
from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.search import neighbour_graph
from mapcheck.compute.neighbours.space import Space

_Z_95 = 1.96
# Two rows that vote on each other raise the variance by about half. The estimate of that is noisy
# where few rows differ, so it is never taken to be less.
_LEAST_INFLATION = 1.4
# As if one more row differed, so that the interval keeps a width where none does.
_ROWS_ADDED = 1


@dataclass(frozen=True, eq=False)
class HeldOut:
    correct: Floats
    """1 or 0, or a share where the vote is tied."""
    predicted: Ints
    """In a tie, the label of the nearest of those tied."""
    sway: Floats
    """How many other rows each row's vote puts right, less those that it puts wrong."""
    own_squares: float
    """The part of the squares of `sway` that each voted-on row would give alone."""


def neighbours_among(
    matrix: Floats, metric: MetricName, graph: Graph, is_used: Mask, k: int
) -> Ints32:
    """The k nearest of each used row among the used, all numbered by their place among those."""
    rows, places = np.flatnonzero(is_used), (np.cumsum(is_used) - 1).astype(np.int32)
    near = graph.neighbours[rows]
    usable = is_used[near]
    lacking = np.flatnonzero(usable.sum(axis=1) < k)
    first = np.argsort(~usable, axis=1, kind="stable")[:, :k]
    found = places[np.take_along_axis(near, first, 1)]
    if 2 * len(lacking) > len(rows):
        return neighbour_graph(Space.of(matrix[rows], metric), k).neighbours
    if len(lacking):
        found[lacking] = nearest(Space.of(matrix[rows], metric), k, rows=lacking).neighbours
    return found


def voters_for(codes: Ints, k: int) -> int:
    """Fewer than k where a typical row's class is too small to win a vote of k."""
    return int(np.clip(np.median(np.bincount(codes)[codes]) - 1, 1, k))


def held_out_votes(voters: Ints32, codes: Ints) -> HeldOut:
    rows, theirs = np.arange(len(codes)), codes[voters]
    askers = np.repeat(rows, voters.shape[1])
    tally = sparse.csr_array((np.ones(theirs.size, np.int32), (askers, theirs.ravel())))
    # For each voter, how many votes its label got.
    votes = tally[askers, theirs.ravel()].reshape(theirs.shape)
    agrees, most = theirs == codes[:, None], votes.max(axis=1)
    own, rival = agrees.sum(axis=1), np.where(agrees, 0, votes).max(axis=1)
    winners = (votes == most[:, None]).sum(axis=1) / most

    def wins(lead: Ints) -> Floats:
        return np.asarray((np.sign(lead) + 1) / 2)

    lead = (own - rival)[:, None]
    without = np.where(agrees, lead - 1, lead + (votes == rival[:, None]))
    sway = wins(lead) - wins(without)
    sway -= sway.mean(axis=1, keepdims=True)
    return HeldOut(
        (own == most) / winners,
        theirs[rows, votes.argmax(axis=1)],
        np.bincount(voters.ravel(), sway.ravel(), len(codes)).astype(float),
        float(np.square(sway).sum()),
    )


def paired_margin(a: HeldOut, b: HeldOut) -> float:
    """Half the 95% interval of the difference in accuracy.

    A row counts twice: it is right or wrong, and it votes on others. In many dimensions a few hubs
    vote on hundreds, so rows are far from independent. The variance is that of each row's whole
    effect, as in a jackknife, less the squares that this counts again.
    """
    gains = b.correct - a.correct
    gains -= gains.mean()
    alone = np.square(gains).sum()
    together = np.square(gains + b.sway - a.sway).sum() - a.own_squares - b.own_squares
    return float(
        _Z_95 * np.sqrt(max(_LEAST_INFLATION * alone, together) + _ROWS_ADDED) / len(gains)
    )
