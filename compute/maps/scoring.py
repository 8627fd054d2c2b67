"""Measure a map against its reference."""

import numpy as np
from scipy.stats import rankdata

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.maps.fidelity import Fidelity
from mapcheck.compute.maps.neighbours import nearest, ranks_of
from mapcheck.compute.maps.progress import Progress, part_of, unheard
from mapcheck.compute.maps.space import Space
from mapcheck.compute.maps.values import Graph

MOST_PAIRS = 200_000


def score_map(
    reference: Space, graph: Graph, coords: Floats, max_k: int, progress: Progress = unheard
) -> Fidelity:
    plane = Space.of(coords)
    on_map = nearest(plane, max_k, part_of(progress, 0, 0.25))
    map_ranks = ranks_of(plane, graph.neighbours[:, :max_k], part_of(progress, 0.25, 0.5))
    reference_ranks = ranks_of(reference, on_map.neighbours, part_of(progress, 0.5, 1))
    rows = len(reference)
    sampled = rows * (rows - 1) // 2 > MOST_PAIRS
    first, second = _sampled_pairs(rows) if sampled else np.triu_indices(rows, 1)
    correlation = _spearman(reference.keys(first, second), plane.keys(first, second))
    return Fidelity(reference_ranks, map_ranks, correlation, sampled)


def _sampled_pairs(rows: int) -> tuple[Ints, Ints]:
    random = np.random.default_rng(0)
    first = random.integers(rows, size=MOST_PAIRS)
    return first, (first + random.integers(1, rows, size=MOST_PAIRS)) % rows


def _spearman(first: Floats, second: Floats) -> float | None:
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(rankdata(first), rankdata(second))[0, 1])
