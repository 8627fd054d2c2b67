"""Measure maps against their reference."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.neighbours.exact import keys_of, nearest, ranks_of
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, no_progress, part_of
from mapcheck.compute.sampling import sampled_rows
from mapcheck.compute.threads import ThreadPool

MOST_PAIRS = 200_000


def score_maps(
    reference: Space,
    graph: Graph | None,
    maps: Sequence[Floats],
    max_k: int,
    progress: Progress = no_progress,
    sample: int | None = None,
    part: tuple[int, int] = (0, 1),
) -> list[Fidelity]:
    """An exact graph saves a search. With a sample, only so many rows are ranked, among all.

    `part` is which of how many stretches of those rows to rank.
    """
    total = len(reference)
    rows = None if sample is None or sample >= total else sampled_rows(total, sample)
    if part[1] > 1:
        rows = np.array_split(np.arange(total) if rows is None else rows, part[1])[part[0]]
    searching = graph is None or graph.recall is not None
    # A pass over the reference costs about this many passes over a plane.
    cost = 1 + reference.points.shape[1] / 30
    ends = np.cumsum([0, cost * searching, *[1] * 2 * len(maps), cost])
    steps = (part_of(progress, *ends[n : n + 2] / ends[-1]) for n in range(len(ends) - 1))

    search = next(steps)
    if graph is None or searching:
        true = nearest(reference, max_k, search, rows).neighbours
    else:
        true = graph.neighbours[slice(None) if rows is None else rows, :max_k]
    planes = [Space.of(coords) for coords in maps]
    seen = [nearest(plane, max_k, next(steps), rows).neighbours for plane in planes]
    map_ranks = [ranks_of(plane, true, next(steps), rows) for plane in planes]
    # All maps in one pass, as the reference's distances are most of the cost.
    reference_ranks = np.hsplit(ranks_of(reference, np.hstack(seen), next(steps), rows), len(maps))
    first, second, sampled = pairs_of_rows(total)
    correlations = _distance_correlations(reference, planes, first, second)
    return [
        Fidelity(
            np.asfortranarray(in_reference),
            np.asfortranarray(on_map),
            total,
            rows,
            correlation,
            sampled,
        )
        for in_reference, on_map, correlation in zip(
            reference_ranks, map_ranks, correlations, strict=True
        )
    ]


def pairs_of_rows(rows: int) -> tuple[Ints, Ints, bool]:
    """And whether they are only a seeded sample."""
    if rows * (rows - 1) // 2 <= MOST_PAIRS:
        return *np.triu_indices(rows, 1), False
    random = np.random.default_rng(0)
    first = random.integers(rows, size=MOST_PAIRS)
    return first, (first + random.integers(1, rows, size=MOST_PAIRS)) % rows, True


def _distance_correlations(
    reference: Space, planes: Sequence[Space], first: Ints, second: Ints
) -> list[float | None]:
    """Spearman's."""
    ranks: dict[Space, Floats] = {}

    def rank(space: Space) -> None:
        _, level, count = np.unique(
            keys_of(space, first, second), return_inverse=True, return_counts=True
        )
        # Tied distances share the mean of their ranks. These are centred.
        ranks[space] = (count.cumsum() - (count + len(first)) / 2)[level]

    with ThreadPool() as pool:
        pool.run([partial(rank, space) for space in (reference, *planes)])

    def correlation(a: Floats, b: Floats) -> float | None:
        spread = np.sqrt((a * a).sum() * (b * b).sum())
        return float(np.clip((a * b).sum() / spread, -1, 1)) if spread else None

    return [correlation(ranks[reference], ranks[plane]) for plane in planes]
