"""From a link, which may be stale or edited, to the nearest view that can be shown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.lassos import BY_COLUMN, LASSOS
from mapcheck.app.state.map_settings import maps_offered, panels_in, panels_text
from mapcheck.app.state.slider_stops import slider_ranges
from mapcheck.app.state.url_state import View, selected_in
from mapcheck.app.state.usable_choices import usable_choices
from mapcheck.components.maps.map_panel import MOST_PANELS
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import ReferenceSpec, choices_in
from mapcheck.compute.data.colour_columns import most_telling_annotation
from mapcheck.compute.data.expression import is_a_column_or_gene
from mapcheck.compute.data.reference import Reference, map_named
from mapcheck.compute.errors import InputError, as_input_error, quoted
from mapcheck.compute.maps.limits import curve_length, most_k
from mapcheck.compute.maps.parameters import NeighbourhoodSize
from mapcheck.compute.maps.registry import METHODS, USUAL_METHOD, page_settings


@dataclass(frozen=True)
class Problem:
    """Something that was asked for and could not be given."""

    cause: str
    instead: str = ""

    def __str__(self) -> str:
        return f"{self.cause} {self.instead}".strip()


@dataclass(frozen=True, eq=False)
class OpenView:
    view: View
    reference: Reference
    selected: Ints
    problems: list[Problem]

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        rows = len(self.reference)
        return {**slider_ranges(self.view, rows), "k": (1, curve_length(rows))}


def in_link(search: str, opening: Mapping[str, str]) -> dict[str, Any]:
    """What a link asks for. `opening` fills in one that names no dataset."""
    pairs = parse_qsl(search.removeprefix("?"), keep_blank_values=True)
    asked = {**dict(pairs), **choices_in(pairs)}
    return asked if "data" in asked else {**opening, **asked}


def open_view(runtime: Runtime, asked: Mapping[str, Any]) -> OpenView:
    """`asked` holds `data`, choices and settings. Raises only if there is no reference to show."""
    dataset, problems = str(asked["data"]), list[Problem]()
    choices, causes = usable_choices(runtime.dataset(dataset).about.choices, asked)
    problems += (Problem(cause, "Using the default.") for cause in causes)
    values: dict[str, Any] = {"reference": ReferenceSpec(dataset=dataset, choices=choices)}
    for name in (n for n in View.model_fields if asked.get(n) is not None and n != "reference"):
        try:
            with as_input_error():
                values[name] = getattr(View(**{**values, name: asked[name]}), name)
        except InputError as error:
            problems.append(Problem(str(error), "Using the default."))

    reference = runtime.reference(values["reference"])
    view = View(**_as_recorded(reference) | values)
    changes = _within_the_rows(view, len(reference), values.keys(), problems)
    changes |= _among_the_maps(view, reference, problems)
    unknown = view.colour and not is_a_column_or_gene(reference.dataset, view.colour)
    if unknown:
        problems.append(Problem(f"There is no column {quoted(view.colour)} to colour by."))
    if unknown or "colour" not in values:
        changes["colour"] = runtime.jobs.computed(most_telling_annotation, reference) or ""
    try:
        selected = selected_in(runtime, view, reference)
    except InputError as error:
        problems.append(Problem(str(error)))
        selected = np.empty(0, np.int64)
    return OpenView(view.model_copy(update=changes), reference, selected, problems)


def island_sources(reference: Reference) -> dict[str, str]:
    columns = [
        c
        for c in reference.columns
        if c.kind in ("category", "label") or (c.role == "annotation" and c.kind != "vector")
    ]
    maps = maps_offered(reference)
    return {
        USUAL_METHOD: maps[USUAL_METHOD],
        **maps,
        LASSOS: "Your lassos",
        **{BY_COLUMN + column.name: f"Column: {column.name}" for column in columns},
    }


def _as_recorded(reference: Reference) -> dict[str, Any]:
    """The islands are those of the file's own map, and the sliders start where it had them."""
    own = reference.chosen_maps
    return ({"islands": own[0].name} if own else {}) | {
        setting: value
        for setting, one in page_settings().items()
        if (value := reference.method_parameters(one.method, {}).get(one.name)) is not None
    }


def _within_the_rows(
    view: View, rows: int, given: Iterable[str], problems: list[Problem]
) -> dict[str, Any]:
    limits = {
        name: one.control.most(rows)
        for name, one in page_settings().items()
        if isinstance(one.control, NeighbourhoodSize)
    }
    limits["k"] = most_k(rows)
    over = {name: most for name, most in limits.items() if getattr(view, name) > most}
    problems += (
        Problem(f"{name} is {getattr(view, name):g}, but {rows:,} rows allow at most {most}.")
        for name, most in over.items()
        if name in given
    )
    return over


def _among_the_maps(view: View, reference: Reference, problems: list[Problem]) -> dict[str, Any]:
    changes, names = {}, []
    for name in panels_in(view.panels):
        try:
            names.append(map_named(reference, name, {}).name)
        except InputError as error:
            problems.append(Problem(str(error)))
    if len(set(names)) > MOST_PANELS:
        problems.append(Problem(f"The page has room for {MOST_PANELS} maps at a time."))
    changes["panels"] = panels_text(list(dict.fromkeys(names))[:MOST_PANELS])
    if view.islands not in island_sources(reference):
        cause = f"There are no islands from {quoted(view.islands)}."
        problems.append(Problem(cause, f"Using {METHODS[USUAL_METHOD].label}’s."))
        changes["islands"] = USUAL_METHOD
    return changes
