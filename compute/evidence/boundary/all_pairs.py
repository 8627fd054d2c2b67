"""Test every pair of some groups, and gather the results as arrays."""

from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary.chains import PairTests, Tested
from mapcheck.compute.evidence.boundary.pairs import BINS, Kind, Pairs, pairs_of
from mapcheck.compute.evidence.boundary.partition import Partition
from mapcheck.compute.evidence.boundary.point_cloud import MOST_COMPONENTS
from mapcheck.compute.evidence.islands.continua import weakest_pairs
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.progress import Progress, no_progress
from mapcheck.compute.threads import one_blas_thread

_FEWEST_COMPONENTS = 3
_ROWS_OF_A_MEAN = 2000


def judge_pairs(
    matrix: Floats,
    metric: MetricName,
    labels: Ints,
    progress: Progress = no_progress,
    vary_components: bool = False,
) -> Pairs:
    """`vary_components` tests each group's weakest pair again on fewer principal components."""
    pairs = pairs_of(int(labels.max() + 1))
    if not pairs:
        return _as_arrays([], [], 1)
    with one_blas_thread():
        parts = Partition(matrix, metric, labels)
        tests = PairTests(parts, len(pairs), progress)
        results = [tests.among_the_others(a, b) for a, b in pairs]
        found = _as_arrays(results, _distances(parts), parts.groups)
        width = min(matrix.shape[1], parts.points.shape[1])
        if not (vary_components and (counts := _fewer_components(width))):
            return found
        axes, kinds = parts.principal_axes(counts[0]), np.full((len(pairs), len(counts)), "", "U7")
        for n in sorted(set(weakest_pairs(found, np.bincount(labels[labels >= 0])))):
            if results[n].evidence.decided_by != "size":
                again = (tests.run(*pairs[n], results[n].taken_in, axes[:, :c]) for c in counts)
                kinds[n] = [one.evidence.kind for one in again]
    return replace(found, components=np.array(counts), kinds_on_components=kinds)


def kinds_of_pairs(
    matrix: Floats,
    metric: MetricName,
    labels: Ints,
    progress: Progress = no_progress,
    pairs: Sequence[tuple[int, int]] | None = None,
) -> Generator[Kind, None, None]:
    """The verdicts alone, which is quicker, of all pairs or of these. Each comes when asked for."""
    every = pairs_of(int(labels.max() + 1))
    with one_blas_thread():
        tests = PairTests(Partition(matrix, metric, labels), len(every), progress, kinds_only=True)
        for a, b in every if pairs is None else pairs:
            yield tests.among_the_others(a, b).evidence.kind


def _fewer_components(width: int) -> list[int]:
    used = min(width, MOST_COMPONENTS)
    return [count for count in (used // 2, used // 5) if count >= _FEWEST_COMPONENTS]


def _distances(parts: Partition) -> list[float]:
    samples = [rows[:_ROWS_OF_A_MEAN] for rows in parts.members[: parts.groups]]
    means = [parts.points[rows].sum(axis=0) / max(1, len(rows)) for rows in samples]
    return [float(np.linalg.norm(means[a] - means[b])) for a, b in pairs_of(parts.groups)]


def _as_arrays(results: list[Tested], distances: list[float], groups: int) -> Pairs:
    dips, profiles = [one.evidence.dip for one in results], [*map(_binned, results)]
    via = np.full((len(results), max([1, *(len(one.via) for one in results)])), -1)
    for n, one in enumerate(results):
        via[n, : len(one.via)] = np.minimum(one.via, groups)
    return Pairs(
        kinds=np.array([one.evidence.kind for one in results], str),
        decided_by=np.array([one.evidence.decided_by for one in results], str),
        ratios=np.array([dip.ratio if dip else np.nan for dip in dips]),
        intervals=np.array([dip.interval if dip else (np.nan, np.nan) for dip in dips]),
        p_values=np.array([dip.p if dip else np.nan for dip in dips]),
        overlaps=np.array([one.overlap for one in results]),
        distances=np.array(distances),
        is_sampled=np.array([one.is_sampled for one in results], bool),
        via=via,
        chain_ends=np.cumsum([len(one.rows_between) for one in results], dtype=np.int64),
        chains=np.concatenate([np.empty(0, np.int64), *(one.rows_between for one in results)]),
        counts=np.array([counts for counts, _ in profiles], np.int64),
        stretches=np.array([stretch for _, stretch in profiles]),
        astray=np.array(
            [one.evidence.astray(one.sides == 0, one.sides == 1).sum() for one in results], np.int64
        ),
        components=np.empty(0, np.int64),
        kinds_on_components=np.empty((len(results), 0), str),
    )


def _binned(tested: Tested) -> tuple[Ints, Floats]:
    """The profile's counts, and its thin stretch as shares of its length."""
    places, sides = tested.evidence.places, tested.sides
    if not len(places):
        return np.zeros((3, BINS), np.int64), np.zeros(2)
    low, high = np.quantile(places[sides < 2], [0.005, 0.995])
    length = high - low if high - low > 1e-9 * abs(high) else 1
    shares, edges = (places - low) / length, np.linspace(0, 1, BINS + 1)
    counts = [np.histogram(shares[part], edges)[0] for part in (sides == 0, sides > 1, sides == 1)]
    stretch = (np.array(tested.evidence.stretch or (low, low)) - low) / length
    return np.array(counts), stretch.clip(0, 1)
