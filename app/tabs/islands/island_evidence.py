"""One reference's islands, as far as the workers have got with them."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.state.lassos import BY_COLUMN, LASSOS, lassos_in, stored_rows
from mapcheck.app.state.map_settings import MapSettings
from mapcheck.compute.data.choices import ReferenceSpec, centring
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.evidence.boundary.pairs import Pairs
from mapcheck.compute.evidence.explain.confounds import (
    Explanation,
    carriers,
)
from mapcheck.compute.evidence.islands.grouping import Grouping, grouping_by_column
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.registry import USUAL_METHOD
from mapcheck.compute.studies.island_study import explain, islands_of, plan_islands
from mapcheck.compute.studies.map_tasks import mixing_graph_task, plan_map


@dataclass(frozen=True, eq=False)
class IslandEvidence:
    reference: Reference
    spec: MapSpec
    """The map that the groups are shown on."""
    key: str
    layout: Layout | None = None
    grouping: Grouping | None = None
    explained: list[Explanation] | None = None
    problem: str = ""

    @classmethod
    def gathered(cls, request: PageRequest, settings: MapSettings, source: str) -> "IslandEvidence":
        reference = request.runtime.reference(settings.reference)
        spec = settings.map_named(reference, source if is_a_map(source) else USUAL_METHOD)
        task = plan_map(reference, spec).layout
        layout = grouping = explained = None
        try:
            layout = request.result(task)
            grouping = grouping_from(request, reference, source, spec, layout)
            graph = request.result(mixing_graph_task(reference))
            explained = request.computed(explain, reference, grouping, graph)
        except NotYetError:
            pass
        except InputError as error:
            return cls(reference, spec, task.key, layout, problem=str(error))
        return cls(reference, spec, task.key, layout, grouping, explained, request.problem)

    def judged(self, request: PageRequest) -> Pairs | None:
        grouping = self.grouping
        return request.peek(plan_islands(self.reference, grouping).pairs) if grouping else None


def remedied(request: PageRequest, remedy: str) -> tuple[MapSettings, dict[str, Any]]:
    """The view without a batch, and the choices that make it: "centre:site" or "drop:site"."""
    how, _, column = remedy.partition(":")
    choices = request.reference.choices
    if column not in request.reference.dataset.table:
        raise InputError(f"There is no column {quoted(column)}.")
    changes: dict[str, Any] = centring([*choices.batches, column])
    if how == "drop":
        dropped = dict.fromkeys(request.computed(carriers, request.reference, column), "annotation")
        changes = {"roles": {**choices.roles, **dropped}}
    spec = ReferenceSpec(dataset=request.view.reference.dataset, choices=choices.but(**changes))
    return request.view.model_copy(update={"reference": spec}), changes


def is_a_map(source: str) -> bool:
    return source != LASSOS and not source.startswith(BY_COLUMN)


def source_on_the_maps(request: PageRequest) -> str:
    """The Islands tab's. In place of a map with no panel, or with one island, another on show."""
    source = request.view.islands
    if not is_a_map(source):
        return source
    others = [name for name in reversed(request.maps) if name != source]
    names = [source, *others] if source in request.maps else others
    with suppress(NotYetError, InputError):
        for name in names:
            if len(groups_on_show(request, name).names) > 1:
                return name
    return names[0]


def groups_on_show(request: PageRequest, source: str) -> Grouping:
    """In the page's own reference. Only a map's islands wait for a map."""
    if not is_a_map(source):
        return _given_groups(request, request.reference, source)
    spec = request.map_named(source)
    return request.computed(islands_of, spec, request.result(request.tasks_of(spec).layout))


def grouping_from(
    request: PageRequest, reference: Reference, source: str, spec: MapSpec, layout: Layout
) -> Grouping:
    if is_a_map(source):
        return request.computed(islands_of, spec, layout)
    return _given_groups(request, reference, source)


def _given_groups(request: PageRequest, reference: Reference, source: str) -> Grouping:
    if source.startswith(BY_COLUMN):
        column = source.removeprefix(BY_COLUMN)
        return request.computed(grouping_by_column, reference, column, request.view.origin)
    members = {
        name: stored_rows(request.runtime, request.view.reference, saved)
        for name, saved in lassos_in(request.view.lassos).items()
    }
    lassos = request.computed(Grouping.of_lassos, members, len(reference))
    return request.computed(Grouping.with_origin, lassos, reference, request.view.origin)
