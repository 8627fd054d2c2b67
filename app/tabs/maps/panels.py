"""The panels of the Maps tab: which map each shows, and its picture."""

from collections.abc import Mapping

import numpy as np

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.state.map_settings import panels_text
from mapcheck.app.state.url_state import Json
from mapcheck.components.common.map_figure import map_points
from mapcheck.components.maps import map_panel
from mapcheck.components.maps.map_picker import Offer, map_picker
from mapcheck.components.page import menus
from mapcheck.compute.errors import counted
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.registry import METHODS
from mapcheck.compute.maps.tsne import TSNE


def by_panel(maps: Mapping[str, MapSpec]) -> dict[str, MapSpec]:
    """By the id of its panel. A method has its own, and the user's maps take the others in turn."""
    free = iter(map_panel.OWN_PANELS)
    return {spec.method.name if spec.method else next(free): spec for spec in maps.values()}


def headings(request: PageRequest) -> Answer:
    view, maps, rows = request.view, request.maps, len(request.reference)
    enlarged, only = (name if name in maps else "" for name in (view.enlarged, view.only))
    answer = Answer({"map-picker": map_picker(_offers(request), len(maps))})
    answer.trees |= menus.map_choices(maps, only or enlarged)
    answer.props["maps-tab"] = {"className": "enlarged" if enlarged else f"maps-{len(maps)}"}
    answer.props["seed-note"] = {"hidden": view.init == "random" or TSNE.name not in maps}
    for panel, spec in by_panel(maps).items():
        answer.trees |= map_panel.trees(panel, spec, rows, spec.name == enlarged, view.axes)
        answer.props[f"place-{panel}"] = map_panel.place(spec, enlarged, only)
    for panel in map_panel.all_panels():
        answer.props.setdefault(f"place-{panel}", map_panel.place(None, enlarged, only))
    return answer


def pictures(request: PageRequest) -> Answer:
    """A map that is not ready keeps its last picture, which its status dims."""
    shown = by_panel(request.maps)
    points: dict[str, Json | None] = {p: None for p in map_panel.all_panels() if p not in shown}
    for panel, spec in shown.items():
        task = request.tasks_of(spec).layout
        if layout := request.peek(task):
            points[panel] = {"key": request.rows_key, **map_points(layout.coords, task.key)}
        elif not spec.method:
            # Its last picture may be of another map altogether.
            points[panel] = None
    return Answer(maps={f"points-{panel}": one for panel, one in points.items()})


def _offers(request: PageRequest) -> list[Offer]:
    reference, shown, choices = request.reference, list(request.maps), request.reference.choices

    def toggled(name: str) -> str:
        return panels_text([n for n in shown if n != name] if name in shown else [*shown, name])

    offers = []
    for name, spec in reference.own_maps.items():
        unplaced = int((~np.isfinite(reference.dataset.own_map(spec.columns))).any(axis=1).sum())
        about, changes = f"{spec.dimensions}-D", None
        if unplaced and spec.columns != choices.map:
            # All maps are scored on the same rows, so showing it leaves those out of every map.
            others = [columns for columns in choices.more_maps if columns != spec.columns]
            changes = {"more_maps": others if name in shown else [*others, spec.columns]}
            about += f"; leaves out {counted(unplaced, 'row')} that it does not place"
        offers.append(Offer(spec.label, about, name in shown, toggled(name), changes))
    for name, method in METHODS.items():
        if method.is_installed():
            offers.append(Offer(method.label, method.keeps, name in shown, toggled(name)))
        else:
            offers.append(Offer(method.label, f"needs the extra “{method.extra}”", False, None))
    return offers
