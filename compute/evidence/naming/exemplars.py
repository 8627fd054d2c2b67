"""The rows that stand for a group, and those at its edge, in the reference space."""

from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.neighbours.metrics import SQUARES
from mapcheck.compute.neighbours.space import Space

_ROWS_SAMPLED = 400
# For the metrics that have no matrix product, and for very wide data.
_MOST_OPERATIONS, _FEWEST_SAMPLED = 40_000_000, 60
_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Members:
    typical: Ints
    """The most central row, and then those that best stand for the rows that it does not."""
    edge: Ints
    """Those that lie nearest to other rows, for their distance from the group's own."""
    estimated: bool
    """Whether they were chosen among a seeded sample."""


def typical_rows(space: Space, rows: Ints, most: int) -> Ints:
    """Greedy k-medoids, so that a group of several kinds of row shows each kind."""
    own = _sample(space, rows)
    distances, chosen = _distances(space, own, own), list[int]()
    nearest = np.full(len(own), np.inf)
    for _ in range(min(most, len(own))):
        costs = np.minimum(distances, nearest).sum(axis=1)
        costs[chosen] = np.inf
        chosen.append(int(costs.argmin()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    return own[chosen]


def members_of_group(space: Space, rows: Ints, most: int) -> Members:
    typical, own = typical_rows(space, rows, most), _sample(space, rows)
    others = _sample(space, np.delete(np.arange(len(space)), rows))
    # The first is the row itself.
    inside = np.sort(_distances(space, own, own), axis=1)[:, : _NEIGHBOURS + 1].sum(axis=1)
    outside = np.ones(len(own))
    if len(others):
        outside = np.sort(_distances(space, own, others), axis=1)[:, :_NEIGHBOURS].sum(axis=1)
    order = own[np.argsort(-inside / np.maximum(outside, 1e-300), kind="stable")]
    return Members(typical, order[~np.isin(order, typical)][:most], len(own) < len(rows))


def _sample(space: Space, rows: Ints) -> Ints:
    allowed = _MOST_OPERATIONS * (20 if space.metric.norm == SQUARES else 1)
    most = np.clip(np.sqrt(allowed / space.points.shape[1]), _FEWEST_SAMPLED, _ROWS_SAMPLED)
    return np.sort(np.random.default_rng(0).permutation(rows)[: int(most)])


def _distances(space: Space, first: Ints, second: Ints) -> Floats:
    if space.metric.norm != SQUARES:
        keys = space.keys(np.repeat(first, len(second)), np.tile(second, len(first)))
        return space.distances(keys).reshape(len(first), len(second))
    centre = space.points[first].mean(axis=0)
    a, b = space.points[first] - centre, space.points[second] - centre
    squares = np.square(a).sum(axis=1)[:, None] + np.square(b).sum(axis=1) - 2 * a @ b.T
    return np.asarray(np.sqrt(squares.clip(0)))
