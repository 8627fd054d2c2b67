"""The tasks that compare two spaces of the same rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.preprocess.first_warnings import WHAT_TO_BRING
from mapcheck.compute.data.spaces.matched_spaces import Matched
from mapcheck.compute.evidence.comparing import row_classes
from mapcheck.compute.evidence.comparing.differences_found import Differences
from mapcheck.compute.evidence.comparing.measured import NearBoundaries, NeighbourScores
from mapcheck.compute.evidence.comparing.row_classes import Classes
from mapcheck.compute.jobs.task import Task, task_of
from mapcheck.compute.maps.fit import procrustes_aligned
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import DEFAULT_K, check_k, most_k
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.registry import USUAL_METHOD, method_for
from mapcheck.compute.studies import steps
from mapcheck.compute.studies.map_tasks import fit_task, given_map, graph_task

AS_IT_IS = "as it is"


@dataclass(frozen=True, eq=False)
class ComparePlan:
    matched: Matched
    labels: Classes | None
    batches: Classes | None
    k: int
    method: Method
    width: int | None
    """Of the graphs, for a caller that shares them with nothing else."""
    warnings: tuple[str, ...]

    @classmethod
    def of(
        cls,
        matched: Matched,
        labels: Any = None,
        batch: Any = None,
        k: int | None = None,
        method: Method | None = None,
        is_alone: bool = False,
    ) -> "ComparePlan":
        """A batch of None is guessed, and False stands for none."""
        k = min(DEFAULT_K, most_k(len(matched))) if k is None else k
        check_k("k", k, len(matched))
        classes = batches = None
        if labels is not None:
            classes = row_classes.label_classes(matched.values_of(labels, "labels"))
        if batch is None:
            likely = row_classes.batch_columns(*matched.sides)
            batch = next((n for n in likely if not classes or n != classes.column), False)
        if batch is not False:
            batches = row_classes.batch_classes(matched.values_of(batch, "batch"))
        method = method or method_for(USUAL_METHOD, len(matched))
        width = max(2 * k, method.graph_width) if is_alone else None
        unfair = row_classes.unfair_advantages(matched, classes) if classes else []
        # A map with no data behind it cannot be checked, but it can be compared.
        doubts = dict.fromkeys(
            doubt for side in matched.sides for doubt in side.doubts if WHAT_TO_BRING not in doubt
        )
        return cls(matched, classes, batches, k, method, width, (*unfair, *doubts))

    @cached_property
    def scores(self) -> Task[NeighbourScores]:
        codes = (one.codes if one else None for one in (self.labels, self.batches))
        given = (*self._spaces, *codes, self.k)
        return task_of(steps.compare_neighbours, NeighbourScores, "Comparing neighbours", *given)

    @cached_property
    def layouts(self) -> list[Task[Layout]]:
        return [
            given_map(side.matrix) if name == AS_IT_IS else fit_task(side, self.method, self.width)
            for side, name in zip(self.matched.sides, self.drawn_by, strict=True)
        ]

    @property
    def drawn_by(self) -> list[str]:
        """A space of two dimensions is its own map."""
        return [
            AS_IT_IS
            if (side.matrix.shape[1], side.metric) == (2, "euclidean")
            else self.method.label
            for side in self.matched.sides
        ]

    def boundaries(self, groups: Classes) -> Task[NearBoundaries]:
        given = (*self._spaces, groups.codes)
        return task_of(steps.compare_boundaries, NearBoundaries, "Judging the boundaries", *given)

    def differences(self, scores: NeighbourScores) -> Differences:
        return Differences(self.matched, self.labels, self.batches, scores, self.warnings)

    @cached_property
    def _spaces(self) -> list[Any]:
        return [
            part
            for side in self.matched.sides
            for part in (side, side.metric, graph_task(side, self.k + 1, self.width))
        ]


def facing_alike(first: Layout, second: Layout) -> tuple[Floats, Floats]:
    """The second map is turned to match the first, so that what differs is not its bearing."""
    target = first.coords - np.mean(first.coords, axis=0)
    return first.coords, procrustes_aligned(second.coords, target)
