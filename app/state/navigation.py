"""Callbacks of the page as a whole: open a view, and keep the URL in step with it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from dash import ClientsideFunction, Dash, Input, Output, State, no_update
from dash.exceptions import PreventUpdate

from mapcheck.app.polling.replies import in_plain_words
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.refused_files import notice_of
from mapcheck.app.state.opening import OpenView, in_link, island_sources, open_view
from mapcheck.app.state.selection import as_selection, selected_rows
from mapcheck.app.state.slider_stops import sliders, stops_of
from mapcheck.app.state.url_state import SETTINGS, Json, rows_key
from mapcheck.app.state.view_edits import asked_by, usable_part
from mapcheck.app.tabs.maps.colours import colour_options
from mapcheck.components.common.controls import options
from mapcheck.components.page.lab_note import lab_note
from mapcheck.components.page.reference_summary import notes_sign, offers, summary
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.examples import EXAMPLES, FIRST_EXAMPLE
from mapcheck.compute.data.expression import may_have_genes
from mapcheck.compute.errors import InputError, without_flags
from mapcheck.compute.storage.entries import entries

_Changes = dict[tuple[str, str], Any]
"""By the id and the property of each output."""

_SLIDERS = (*sliders(), "k")


def register(app: Dash, runtime: Runtime, opening: Mapping[str, str]) -> None:
    """`opening` is the view for an address that names no dataset."""
    targets = [
        *((name, "value") for name in SETTINGS),
        *((name, part) for name in _SLIDERS for part in ("min", "max", "disabled")),
        *((name, "options") for name in ("data", "colour", "islands")),
        ("colour", "labels"),
        *((name, "data") for name in ("opened", "selection", "answered")),
        *((name, "children") for name in ("summary", "reference-notes", "offers", "notice")),
    ]

    @app.callback([Output(*target) for target in targets], Input("edited", "data"))
    def change_reference(edit: Json | None) -> list[Any]:
        """assets/edits.js sends one edit at a time, each with the view that it is an edit of."""
        if not edit:
            raise PreventUpdate
        view = edit.get("view")
        try:
            changes = _answer(runtime, edit) if view else _first(runtime, edit["link"], opening)
        except Exception as error:
            cause = notice_of(error) if isinstance(error, InputError) else in_plain_words(error)
            changes = {("notice", "children"): cause}
        changes["answered", "data"] = edit.get("stamp")
        return [changes.get(target, no_update) for target in targets]

    app.clientside_callback(
        ClientsideFunction("edits", "first"), Output("edited", "data"), Input("furniture", "id")
    )
    app.clientside_callback(
        ClientsideFunction("edits", "hearControls"),
        Input("data", "value"),
        Input("metric", "value"),
    )
    app.clientside_callback(
        ClientsideFunction("page", "render"),
        Input("furniture-tree", "data"),
        State("furniture", "id"),
    )
    app.clientside_callback(
        ClientsideFunction("view", "update"),
        Output("view", "data"),
        Output("tabs", "className"),
        Input("opened", "data"),
        Input("selection-link", "data"),
        Input("answered", "data"),
        *(Input(name, "value") for name in SETTINGS),
    )
    app.clientside_callback(
        ClientsideFunction("page", "theme"),
        Output("theme", "data"),
        Input("toggle-theme", "n_clicks"),
    )


def _first(runtime: Runtime, search: str, opening: Mapping[str, str]) -> _Changes:
    try:
        return _filled(runtime, open_view(runtime, in_link(search, _still_there(runtime, opening))))
    except InputError as error:
        cause = {("notice", "children"): notice_of(error)}
        return _filled(runtime, _nearest(runtime, search, opening)) | cause


def _answer(runtime: Runtime, edit: Json) -> _Changes:
    view = edit["view"]
    edit = usable_part(view, edit)
    opened = open_view(runtime, asked_by(runtime, view, edit))
    is_of_the_same_rows = False
    if held := edit.get("selected"):
        opened, is_of_the_same_rows = _with_selection(runtime, opened, held)
    changes = _filled(runtime, opened)
    # What the user has set or selected since asking, such as the tab, is not put back.
    for name in SETTINGS:
        if changes[name, "value"] == view[name]:
            del changes[name, "value"]
    if is_of_the_same_rows:
        del changes["selection", "data"]
    if edit.get("problem"):
        changes["notice", "children"] = edit["problem"]
    return changes


def _with_selection(runtime: Runtime, opened: OpenView, held: Json) -> tuple[OpenView, bool]:
    """The page's selection, among the rows now in use, and whether those are the same as then."""
    spec, now = ReferenceSpec(**held["reference"]), opened.view.reference
    if spec.dataset != now.dataset:
        return opened, False
    before = runtime.reference(spec)
    key = rows_key(spec, before)
    positions = before.positions[selected_rows(held["selection"], key, len(before))]
    rows = np.flatnonzero(np.isin(opened.reference.positions, positions))
    return replace(opened, selected=rows), key == rows_key(now, opened.reference)


def _nearest(runtime: Runtime, search: str, opening: Mapping[str, str]) -> OpenView:
    """For a link whose reference cannot be built: its dataset as it opens, if there is one."""
    try:
        return open_view(runtime, {"data": in_link(search, opening)["data"]})
    except InputError:
        return open_view(runtime, _still_there(runtime, opening))


def _still_there(runtime: Runtime, opening: Mapping[str, str]) -> Mapping[str, str]:
    return opening if runtime.has(opening["data"]) else {"data": FIRST_EXAMPLE}


def _filled(runtime: Runtime, opened: OpenView) -> _Changes:
    view, reference = opened.view, opened.reference
    about, key = reference.dataset.about, rows_key(view.reference, reference)
    search = "Type a column or a gene" if may_have_genes(reference.dataset) else "Search"
    changes: _Changes = {
        **{(name, "value"): getattr(view, name) for name in SETTINGS},
        ("data", "options"): options(_datasets(runtime, view.reference.dataset)),
        ("colour", "options"): colour_options(reference, view.colour),
        ("colour", "labels"): {"search": search},
        ("islands", "options"): options(island_sources(reference)),
        ("opened", "data"): {
            "reference": view.reference.model_dump(),
            "key": key,
            "rows": len(reference),
            "metric": reference.metric,
            "summary": reference.summary,
            "name": about.name,
            "note": lab_note(view.reference.dataset),
            "stops": stops_of(view, len(reference)),
            "query": reference.choices.query(about.choices),
            "link": view.model_dump(include={"row", "selection"}) if opened.selected.size else {},
        },
        ("selection", "data"): as_selection(opened.selected, key, len(reference)),
        ("summary", "children"): summary(reference),
        ("reference-notes", "children"): notes_sign(reference),
        ("offers", "children"): offers(reference),
        ("notice", "children"): without_flags(" ".join(map(str, opened.problems))),
    }
    for name, (low, high) in opened.ranges.items():
        fixed = low == high
        changes |= {(name, "min"): low, (name, "max"): high + fixed, (name, "disabled"): fixed}
    return changes


def _datasets(runtime: Runtime, present: str) -> dict[str, str]:
    # A link may name an earlier reading of a file, which then stands in for the latest.
    stored = [
        next((entry for entry in one.earlier if entry.id == present), one.latest)
        for one in entries(runtime.workspace)
    ]
    uses = Counter(entry.name for entry in stored)
    return {
        **{
            e.id: e.name + (f" ({e.saved:%d %b %H:%M:%S})" if uses[e.name] > 1 else "")
            for e in stored
        },
        **{name: e.title for name, e in EXAMPLES.items() if e.is_listed or name == present},
    }
