"""The boundaries between some groups in each of two spaces, the nearest pairs first.

All pairs of many groups would cost more than the maps, so the tests stop at a number of rows.
"""

from contextlib import suppress
from functools import partial

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary.chains import PairTests, Tested
from mapcheck.compute.evidence.boundary.pairs import pairs_of
from mapcheck.compute.evidence.boundary.partition import Partition
from mapcheck.compute.evidence.comparing.measured import NearBoundaries
from mapcheck.compute.evidence.islands.detect import MOST_ISLANDS
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.progress import Progress, no_progress
from mapcheck.compute.threads import ThreadPool, one_blas_thread

# The rows that the tests of one space may look at, in all: so many, or so many for each row.
_ROWS_TESTED, _TESTED_PER_ROW = 30_000, 1.5
_ROWS_OF_THE_CHEAPEST_TEST = 300
_MOST_PAIRS = 45
_NEIGHBOURS, _PARTS_ADJOINING, _ROWS_OF_A_MEAN = 10, 3, 500


def judge_near_pairs(
    matrix_a: Floats,
    metric_a: MetricName,
    graph_a: Graph,
    matrix_b: Floats,
    metric_b: MetricName,
    graph_b: Graph,
    codes: Ints,
    progress: Progress,
) -> NearBoundaries:
    sizes = np.bincount(codes[codes >= 0])
    groups = np.argsort(-sizes, kind="stable")[:MOST_ISLANDS]
    if len(groups) < 2:
        return NearBoundaries(np.empty((0, 2), np.int64), np.empty((2, 0), "U7"), False)
    numbers = np.full(len(sizes) + 1, -1)
    numbers[groups] = np.arange(len(groups))
    with one_blas_thread():
        sides = [
            _LimitedTests(Partition(matrix, metric, numbers[codes]), graph)
            for matrix, metric, graph in (
                (matrix_a, metric_a, graph_a),
                (matrix_b, metric_b, graph_b),
            )
        ]
        pairs = _nearest_first(sides, len(groups))[:_MOST_PAIRS]
        found: list[list[Tested]] = [[], []]
        with ThreadPool(2) as pool:
            work = zip(sides, found, strict=True)
            pool.run([partial(side.judge, pairs, into) for side, into in work], progress)
    count = max(map(len, found))
    kinds = np.full((2, count), "", "U7")
    for line, results in zip(kinds, found, strict=True):
        line[: len(results)] = [one.evidence.kind for one in results]
    is_sampled = any(one.is_sampled for results in found for one in results)
    tested = np.sort(groups[np.array(pairs[:count], np.int64).reshape(-1, 2)], axis=1)
    return NearBoundaries(tested, kinds, is_sampled)


class _OutOfRowsError(Exception):
    pass


class _LimitedTests(PairTests):
    """A chain between two groups is sought only through parts that adjoin."""

    def __init__(self, parts: Partition, graph: Graph) -> None:
        super().__init__(parts, len(pairs_of(parts.groups)), no_progress)
        rows, count = len(graph.neighbours), len(parts.members)
        self._rows_left = max(_ROWS_TESTED, _TESTED_PER_ROW * rows)
        owners = np.full(rows, count)
        for part, members in enumerate(parts.members):
            owners[parts.originals[members]] = part
        links = np.zeros((count + 1, count + 1))
        np.add.at(links, (owners[:, None], owners[graph.neighbours[:, :_NEIGHBOURS]]), 1)
        sizes = np.array([max(1, len(members)) for members in parts.members])
        self.contact = (links + links.T)[:count, :count] / np.minimum.outer(sizes, sizes)
        np.fill_diagonal(self.contact, -1)
        strongest = -np.sort(-self.contact, axis=1)[:, :_PARTS_ADJOINING][:, -1:]
        adjoins = (self.contact > 0) & (self.contact >= strongest)
        self._adjoins = adjoins | adjoins.T

    def nearest_to(self, group: int) -> int:
        """By the neighbours that they have in each other, and else by their means."""
        parts = self._parts
        if not (others := [other for other in parts.testable if other != group]):
            return (group + 1) % parts.groups
        if self.contact[group, others].max() > 0 or group not in parts.testable:
            return others[int(self.contact[group, others].argmax())]
        own, *means = (
            parts.points[parts.members[one][:_ROWS_OF_A_MEAN]].mean(axis=0)
            for one in (group, *others)
        )
        return others[int(np.square(np.array(means) - own).sum(axis=1).argmin())]

    def judge(self, pairs: list[tuple[int, int]], results: list[Tested]) -> None:
        with suppress(_OutOfRowsError):
            for pair in pairs:
                results.append(self.among_the_others(*pair))

    def run(
        self, a: int, b: int, others: tuple[int, ...] = (), axes: Floats | None = None
    ) -> Tested:
        if self._rows_left <= 0:
            raise _OutOfRowsError
        found = super().run(a, b, others, axes)
        if len(found.sides):
            self._rows_left -= max(len(found.sides), _ROWS_OF_THE_CHEAPEST_TEST)
        return found

    def _may_be_one(self, a: int, b: int) -> bool:
        return bool(self._adjoins[a, b]) and super()._may_be_one(a, b)

    def _are_level(self, a: int, b: int) -> bool:
        return bool(self._adjoins[a, b]) and super()._are_level(a, b)

    def _touch(self, a: int, b: int) -> bool:
        return bool(self._adjoins[a, b]) and super()._touch(a, b)


def _nearest_first(sides: list[_LimitedTests], groups: int) -> list[tuple[int, int]]:
    """Each group with its nearest in either space, and then the rest: most in touch first."""
    nearest = [
        (min(group, other), max(group, other))
        for group in range(groups)
        for other in (side.nearest_to(group) for side in sides)
    ]
    contact = np.maximum(*(side.contact[:groups, :groups] for side in sides))
    return sorted(pairs_of(groups), key=lambda pair: (pair not in nearest, -contact[pair]))
