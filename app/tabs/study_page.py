"""One view of the Labels, Stability, Structure or Claims tab, as it is filled in."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.state.map_settings import maps_offered
from mapcheck.app.state.renaming import with_names
from mapcheck.app.state.url_state import Json, selected_in
from mapcheck.app.tabs.maps.colours import colouring_of
from mapcheck.components.common import study_parts
from mapcheck.components.common.map_figure import about_map, map_points
from mapcheck.components.islands.island_figures import island_map
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.jobs.task import Task
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.maps.registry import USUAL_METHOD, rerunnable
from mapcheck.compute.studies.island_study import islands_of
from mapcheck.compute.studies.map_tasks import MapTasks

Word = TypeVar("Word", bound=str)
Views = Mapping[str, tuple[str, Callable[["StudyPage"], list[Any]]]]

_MOST_COLUMNS = 300
OUTCOME_WORDS = {"outcome", "target", "label", "class", "diagnosis", "churn", "response"}


class StudyPage:
    def __init__(self, request: PageRequest) -> None:
        self.request, self.view = request, request.view
        self.reference, self.theme = request.reference, request.theme
        self.controls: list[Any] = []
        self.title = ""
        self.legend: list[Any] = []
        self.points: Json | None = None
        self._about: list[Any] = []

    def choose(
        self, setting: str, label: str, options: Mapping[Word, str], default: Word | None = None
    ) -> Word:
        """Adds a control, and gives its value. One that does not fit this data is passed over."""
        wanted = (getattr(self.view, setting), default, *options)
        chosen = next(word for asked in wanted for word in options if word == asked)
        self.controls.append(study_parts.chooser(setting, label, options, chosen))
        return chosen

    def choose_map(self) -> MapSpec:
        """Any that the data or the registry has, whether or not it has a panel."""
        return self._chosen(maps_offered(self.reference))

    def choose_method(self) -> tuple[MapSpec, NeighbourEmbedding]:
        spec = self._chosen({name: method.label for name, method in rerunnable().items()})
        return spec, self.request.rerun_method(spec)

    def _chosen(self, labels: Mapping[str, str]) -> MapSpec:
        shown = [name for name in self.request.maps if name in labels]
        default = shown[-1] if shown and USUAL_METHOD not in shown else USUAL_METHOD
        spec = self.request.map_named(self.choose("panel", "Map", labels, default))
        self._about = [about_map(spec, len(self.reference))]
        return spec

    def maps_with(self, *more: MapSpec) -> list[tuple[MapSpec, MapTasks]]:
        """Those on the Maps tab, and these."""
        specs = self.request.maps | {spec.name: spec for spec in more}
        return [(spec, self.request.tasks_of(spec)) for spec in specs.values()]

    @property
    def methods_on_show(self) -> dict[str, NeighbourEmbedding]:
        methods = {name: spec.method for name, spec in self.request.maps.items()}
        return {name: one for name, one in methods.items() if isinstance(one, NeighbourEmbedding)}

    def column(self, setting: str, label: str, default: str | None, unset: str = "") -> str | None:
        """With `unset`, the label of having none."""
        names = [*self.reference.annotations, *self.reference.having("feature")]
        held = [name for name in (getattr(self.view, setting), default) if name in names]
        options = {name: name for name in (*names[:_MOST_COLUMNS], *held)}
        if not options:
            return None
        none = {study_parts.NONE: unset} if unset else {}
        chosen = self.choose(setting, label, {**none, **options}, default)
        return None if chosen == study_parts.NONE else chosen

    def outcome(self, unset: str = "") -> str | None:
        annotations = self.reference.annotations
        named = [name for name in annotations if OUTCOME_WORDS & {*phrase_of(name).split()}]
        default = next(iter(named), self.view.colour if self.view.colour in annotations else None)
        return self.column("outcome", "Outcome", default, unset)

    @property
    def selected(self) -> Ints:
        return selected_in(self.request.runtime, self.view, self.reference)

    def layout_task(self, name: str) -> Task[Layout]:
        return self.request.tasks_of(self.request.map_named(name)).layout

    def layout(self, spec: MapSpec) -> Layout:
        """The map, which from here on stands beside the view in the page's colours."""
        self.title, task = spec.label, self.request.tasks_of(spec).layout
        layout = self.request.result(task)
        self.beside(layout.coords, task.key)
        return layout

    def islands(self, spec: MapSpec) -> Grouping:
        return self.request.computed(
            islands_of, spec, self.request.result(self.layout_task(spec.name))
        )

    def mark_islands(self, spec: MapSpec) -> None:
        self.mark_groups(spec, with_names(self.request, self.islands(spec)))

    def mark_groups(self, spec: MapSpec, grouping: Grouping) -> None:
        task = self.layout_task(spec.name)
        coords = self.request.result(task).coords
        self.mark(island_map(coords, task.key, grouping, None, self.theme), [])

    def beside(self, coords: Floats, key: str) -> None:
        self.points = map_points(coords, key)
        colouring = self.request.computed(
            colouring_of, self.reference, self.view.colour, self.theme
        )
        self.legend = colouring.legend()

    def mark(self, additions: Json, legend: list[Any] | None = None) -> None:
        """Paint or lines for the map beside the view."""
        assert self.points
        self.points |= additions
        self.legend = self.legend if legend is None else legend

    def answer(self, menu: list[Any], body: list[Any]) -> Answer:
        trees = {
            "study-views": menu,
            "study-controls": self.controls,
            "study-body": body,
            "study-title": [self.title] if self.title else [],
            "study-legend": self.legend,
            "about-study": self._about,
        }
        points = self.points and {
            "key": self.request.rows_key,
            **self.points,
        }
        return Answer(trees, maps={"points-study": points})


def answer_with(request: PageRequest, setting: str, views: Views) -> Answer:
    page, asked = StudyPage(request), getattr(request.view, setting)
    name = asked if asked in views else next(iter(views))
    try:
        body = views[name][1](page)
    except NotYetError:
        body = study_parts.standing(views[name][0], request.problem)
    except InputError as error:
        body = study_parts.standing(views[name][0], str(error))
    labels = {key: label for key, (label, _) in views.items()}
    return page.answer(study_parts.pills(setting, labels, name), body)
