"""All that follows from the neighbours in two spaces: overlap, accuracy and batch mixing."""

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Ints32, Mask
from mapcheck.compute.evidence.comparing import held_out
from mapcheck.compute.evidence.comparing.measured import NeighbourScores
from mapcheck.compute.evidence.comparing.repeated_rows import copies_in, one_of_each
from mapcheck.compute.neighbours.exact import ranks_of
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.space import Space, tie_order
from mapcheck.compute.progress import Progress

MOVED_ROWS = 20
_ROWS_RANKED = 200
# Distances this close are tied: embeddings are mostly stored in single precision.
_TIED = 1e-5
# With fewer different rows to a class the features are coarse, and equal rows are no copies.
_FEWEST_DIFFERENT = 10
# Of the neighbours. With less to expect from other batches, mixing cannot be measured.
_LEAST_EXPECTED = 0.02


def score_neighbours(
    matrix_a: Floats,
    metric_a: MetricName,
    graph_a: Graph,
    matrix_b: Floats,
    metric_b: MetricName,
    graph_b: Graph,
    labels: Ints | None,
    batches: Ints | None,
    k: int,
    progress: Progress,
) -> NeighbourScores:
    sides, rows = ((matrix_a, metric_a, graph_a), (matrix_b, metric_b, graph_b)), len(matrix_a)
    neighbours = np.stack([graph.neighbours[:, :k] for graph in (graph_a, graph_b)])
    shared = np.minimum(_kept(neighbours[0], *sides[1]), _kept(neighbours[1], *sides[0]))
    moved = _moved_most([side[:2] for side in sides], neighbours, shared)
    progress(0.3)

    codes = np.zeros(rows, np.int64) if labels is None else labels
    is_used = one_of_each(copies_in(graph_a, graph_b, k), codes >= 0)
    copies, classes = int((codes >= 0).sum() - is_used.sum()), int(codes.max()) + 1
    fewest = max(2 * classes, min(_FEWEST_DIFFERENT * classes, (codes >= 0).sum() // 10), k + 1)
    if counts_copies := bool(copies and is_used.sum() < fewest):
        is_used = codes >= 0
    correct, predicted = np.full((2, rows), np.nan), np.full((2, rows), -1)
    margin, voters, mixing = np.nan, 0, np.full(2, np.nan)
    if labels is not None or batches is not None:
        width = min(k, int(is_used.sum()) - 1)
        near = [held_out.neighbours_among(*side, is_used, width) for side in sides]
        progress(0.8)
        if labels is not None:
            voters = held_out.voters_for(codes[is_used], width)
            votes = [held_out.held_out_votes(one[:, :voters], codes[is_used]) for one in near]
            correct[:, is_used] = [one.correct for one in votes]
            predicted[:, is_used] = [one.predicted for one in votes]
            margin = held_out.paired_margin(*votes)
        if batches is not None:
            mixing = np.array([_mixing(one, codes[is_used], batches[is_used]) for one in near])
    recalls = [graph.recall for graph in (graph_a, graph_b) if graph.recall is not None]
    return NeighbourScores(
        *(neighbours, shared, moved, correct, predicted, margin, voters, mixing),
        *(copies, counts_copies, min(recalls, default=None)),
    )


def _kept(others: Ints32, matrix: Floats, metric: MetricName, graph: Graph) -> Ints:
    """How many of the other space's neighbours are among each row's k nearest in this one.

    A row that is tied with the kth counts, so that a copy is equal however its ties were broken.
    """
    k = others.shape[1]
    together = np.sort(np.hstack([others, graph.neighbours[:, :k]]), axis=1)
    kept = np.asarray((together[:, 1:] == together[:, :-1]).sum(axis=1))
    is_tied = graph.distances[:, k] <= graph.distances[:, k - 1] * (1 + _TIED)
    if len(rows := np.flatnonzero(is_tied & (kept < k))):
        asked = np.column_stack([others[rows], graph.neighbours[rows, k - 1]])
        keys = Space.of(matrix, metric).keys(np.repeat(rows, k + 1), asked.ravel().astype(np.int64))
        keys = keys.reshape(asked.shape)
        kept[rows] = (keys[:, :k] <= keys[:, k:] * (1 + 2 * _TIED)).sum(axis=1)
    return kept


def _moved_most(spaces: list[tuple[Floats, MetricName]], neighbours: Ints32, shared: Ints) -> Ints:
    """Those that keep fewest; and among equals, those whose neighbours went farthest."""
    order = tie_order(len(shared))
    rows = order[np.argsort(shared[order], kind="stable")[:_ROWS_RANKED]]
    if not len(rows := rows[shared[rows] < neighbours.shape[2]]):
        return np.empty(0, np.int64)
    away = sum(
        np.log(ranks_of(Space.of(*space), theirs[rows], rows=rows)).mean(axis=1)
        for space, theirs in zip(spaces, neighbours[::-1], strict=True)
    )
    return np.asarray(rows[np.lexsort((-np.asarray(away), shared[rows]))[:MOVED_ROWS]])


def _mixing(neighbours: Ints32, labels: Ints, batches: Ints) -> float:
    """Neighbours from other batches, as a share of what perfect mixing would give.

    Only neighbours with the row's own label count, as batches seldom hold the labels evenly, and
    to mix different kinds of rows is no merit.
    """
    is_known: Mask = batches >= 0
    counts = (labels[neighbours] == labels[:, None]) & is_known[neighbours] & is_known[:, None]
    cells = np.unique(labels * (batches.max() + 2) + batches + 1, return_inverse=True)[1]
    peers = np.bincount(labels, is_known)[labels]
    elsewhere = (peers - np.bincount(cells)[cells]) / np.maximum(peers - 1, 1)
    expected = float(counts.sum(axis=1) @ elsewhere)
    if expected <= _LEAST_EXPECTED * counts.sum():
        return np.nan
    return min(1.0, float((counts & (batches[neighbours] != batches[:, None])).sum()) / expected)
