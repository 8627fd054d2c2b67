"""One view of the Stability or Structure tab, as it is filled in."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from mapcheck.app.polling.request import Answer, NotYetError, PageRequest
from mapcheck.app.polling.scene import Json, colouring_of
from mapcheck.app.state.url_state import rows_key, selected_in
from mapcheck.components.common import study_parts
from mapcheck.components.common.map_figure import map_figure
from mapcheck.components.common.theme import PANELS
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import TSNE, UMAP

Word = TypeVar("Word", bound=str)
Views = Mapping[str, tuple[str, Callable[["StudyPage"], list[Any]]]]

_MOST_COLUMNS = 300
OUTCOME_WORDS = {"outcome", "target", "label", "class", "diagnosis", "churn", "response"}


class StudyPage:
    def __init__(self, request: PageRequest) -> None:
        self.request, self.view, self.reference, self.theme = (
            request,
            request.view,
            request.reference,
            request.theme,
        )
        self.layouts = {
            name: request.runtime.tasks(spec).layout for name, spec in request.maps.items()
        }
        self.controls: list[Any] = []
        self.title = ""
        self.legend: list[Any] = []
        self.points: Json | None = None

    def choose(
        self, setting: str, label: str, options: Mapping[Word, str], default: Word | None = None
    ) -> Word:
        """Adds a control, and gives its value. One that does not fit this data is passed over."""
        wanted = (getattr(self.view, setting), default, *options)
        chosen = next(word for asked in wanted for word in options if word == asked)
        self.controls.append(study_parts.chooser(setting, label, options, chosen))
        return chosen

    def panel(self, *among: str) -> str:
        names = {name: PANELS[name] for name in among or self.layouts}
        return self.choose("panel", "Map", names, "umap")

    def method(self, panel: str) -> TSNE | UMAP:
        method = self.request.maps[panel].method
        assert isinstance(method, TSNE | UMAP)
        return method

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

    def layout(self, panel: str) -> Layout:
        """The map, which from here on stands beside the view in the page's colours."""
        self.title = PANELS[panel]
        layout = self.request.result(self.layouts[panel])
        self.beside(layout.coords, self.layouts[panel].key)
        return layout

    def islands(self, layout: Layout) -> Grouping:
        return self.request.memo(Grouping.on_map, layout.coords)

    def beside(self, coords: Floats, key: str) -> None:
        self.points = {"map": key, **map_figure(coords[self.reference.drawn], key)}
        self.legend = colouring_of(self.reference, self.view.colour, self.theme).legend()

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
        }
        points = self.points and {
            "key": rows_key(self.view.reference, self.reference),
            **self.points,
        }
        return Answer(trees, {"points-study": {"data": points}})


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
