"""One reference's islands, as far as the workers have got with them."""

from dataclasses import dataclass
from typing import Any

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.state.lassos import LASSOS, lassos_in, stored_rows
from mapcheck.app.state.url_state import Fits
from mapcheck.compute.data.choices import centring
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.evidence.boundary.pairs import Pairs
from mapcheck.compute.evidence.explain.confounds import (
    Explanation,
    carriers,
    explanations,
    factors_of,
)
from mapcheck.compute.evidence.islands.grouping import Grouping, grouping_by_column
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.studies.island_study import plan_islands
from mapcheck.compute.studies.map_tasks import graph_task
from mapcheck.compute.studies.specs import ReferenceSpec

BY_COLUMN = "column:"


@dataclass(frozen=True, eq=False)
class IslandEvidence:
    reference: Reference
    panel: str
    """The map that the groups are shown on."""
    key: str
    layout: Layout | None = None
    grouping: Grouping | None = None
    explained: list[Explanation] | None = None
    problem: str = ""

    @classmethod
    def into(cls, request: PageRequest, fits: Fits, source: str) -> "IslandEvidence":
        reference = request.runtime.reference(fits.reference)
        specs = fits.maps(reference)
        panel = source if source in specs else "umap"
        task = request.runtime.tasks(specs[panel]).layout
        known = reference, panel, task.key
        if (layout := request.peek(task)) is None:
            return cls(*known, problem=request.problem)
        try:
            grouping = grouping_from(request, reference, source, layout)
        except InputError as error:
            return cls(*known, layout, problem=str(error))
        explained = None
        if graph := request.peek(graph_task(reference, 0)):
            explained = request.memo(_explained, reference, grouping, graph.neighbours)
        return cls(*known, layout, grouping, explained, request.problem)

    def judged(self, request: PageRequest) -> Pairs | None:
        grouping = self.grouping
        return request.peek(plan_islands(self.reference, grouping).pairs) if grouping else None


def remedied(request: PageRequest, remedy: str) -> tuple[Fits, dict[str, Any]]:
    """The view without a batch, and the choices that make it: "centre:site" or "drop:site"."""
    how, _, column = remedy.partition(":")
    choices = request.reference.choices
    if column not in request.reference.dataset.table:
        raise InputError(f"There is no column {quoted(column)}.")
    changes: dict[str, Any] = centring([*choices.batches, column])
    if how == "drop":
        dropped = dict.fromkeys(request.memo(carriers, request.reference, column), "annotation")
        changes = {"roles": {**choices.roles, **dropped}}
    spec = ReferenceSpec(dataset=request.view.reference.dataset, choices=choices.but(**changes))
    return request.view.model_copy(update={"reference": spec}), changes


def _explained(reference: Reference, grouping: Grouping, neighbours: Any) -> list[Explanation]:
    return explanations(factors_of(reference), grouping, neighbours)


def grouping_from(
    request: PageRequest, reference: Reference, source: str, layout: Layout
) -> Grouping:
    if source.startswith(BY_COLUMN):
        column = source.removeprefix(BY_COLUMN)
        return request.memo(grouping_by_column, reference, column, request.view.origin)
    if source != LASSOS:
        return request.memo(Grouping.on_map, layout.coords)
    members = {
        name: stored_rows(request.runtime, request.view.reference, saved)
        for name, saved in lassos_in(request.view.lassos).items()
    }
    lassos = request.memo(Grouping.of_lassos, members, len(reference))
    return request.memo(Grouping.with_origin, lassos, reference, request.view.origin)
