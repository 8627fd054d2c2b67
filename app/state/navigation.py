"""Callbacks of the page as a whole: open a view, and keep the URL in step with it."""

import time
from collections import Counter
from collections.abc import Mapping
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, ctx, no_update
from dash.exceptions import PreventUpdate

from mapcheck.app.runtime import Runtime
from mapcheck.app.server.refused_files import notice_of
from mapcheck.app.server.rereading import AnnotationsEdit, edit_annotations, read_again
from mapcheck.app.state.opening import OpenView, in_link, island_sources, open_view
from mapcheck.app.state.selection import as_selection
from mapcheck.app.state.slider_stops import sliders, stops_of
from mapcheck.app.state.url_state import SETTINGS, Json, View, rows_key
from mapcheck.app.state.usable_choices import usable_choices
from mapcheck.app.tabs.maps.colours import colour_options
from mapcheck.components.common.controls import options
from mapcheck.components.data.reference_form import TYPED_LABELS
from mapcheck.components.page.lab_note import lab_note
from mapcheck.components.page.reference_summary import offers, summary
from mapcheck.compute.data.choices import Choices, ReferenceSpec
from mapcheck.compute.data.examples import BRIDGES, EXAMPLES, FIRST_EXAMPLE
from mapcheck.compute.data.expression import may_have_genes
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.errors import InputError, as_input_error, without_flags
from mapcheck.compute.storage.entries import entries

_SLIDERS = (*sliders(), "k")
_KEPT_FOR_OTHER_DATA = ("overlay", "tab", "labels", "stability", "structure", "deck")


def register(app: Dash, runtime: Runtime, opening: Mapping[str, str]) -> None:
    """`opening` is the view for an address that names no dataset."""
    targets = [
        *((name, "value") for name in ("data", "metric", *SETTINGS)),
        *((name, part) for name in _SLIDERS for part in ("min", "max", "disabled")),
        *((name, "options") for name in ("data", "colour", "islands")),
        ("colour", "labels"),
        *((name, "data") for name in ("opened", "selection", "refused")),
        *((name, "children") for name in ("summary", "offers", "notice")),
    ]

    @app.callback(
        [Output(*target) for target in targets],
        Input("url", "search"),
        Input("edited", "data"),
        Input("data", "value"),
        Input("metric", "value"),
        State("view", "data"),
        running=[(Output("working", "className"), "on", "")],
    )
    def change_reference(
        search: str | None, edit: Json, data: str, metric: str, view: Json | None
    ) -> list[Any]:
        if view is not None and ctx.triggered_id in (None, "url"):
            # Going back reloads the page, which then reads its address afresh.
            raise PreventUpdate
        try:
            if view is None:
                asked = in_link(search or "", _still_there(runtime, opening))
            elif ctx.triggered_id == "data":
                asked = _after(runtime, view, {"dataset": data})
            elif ctx.triggered_id == "metric":
                asked = _after(runtime, view, {"choices": {"metric": metric}})
            else:
                edit = _usable_part(view, edit)
                asked = _after(runtime, view, edit)
            changes = _filled(runtime, open_view(runtime, asked))
            if view is not None:
                # What the user has set since asking, such as the tab, is not put back.
                for name in SETTINGS:
                    if changes[name, "value"] == view[name]:
                        del changes[name, "value"]
            if view is not None and ctx.triggered_id == "edited":
                changes["opened", "data"]["answers"] = edit.get("stamp")
                if edit.get("problem"):
                    changes["notice", "children"] = edit["problem"]
                    # So that the Data tab is drawn again, without what was refused.
                    changes["refused", "data"] = time.time()
        except InputError as error:
            if view is None:
                changes = _filled(runtime, _nearest(runtime, search or "", opening))
            else:
                before = view["reference"]
                changes = {
                    ("data", "value"): before["dataset"],
                    ("metric", "value"): before["choices"]["metric"],
                    ("refused", "data"): time.time(),
                }
            changes["notice", "children"] = notice_of(error)
        return [changes.get(target, no_update) for target in targets]

    app.clientside_callback(
        ClientsideFunction("view", "update"),
        Output("view", "data"),
        Output("tabs", "className"),
        Input("opened", "data"),
        Input("selection-link", "data"),
        *(Input(name, "value") for name in SETTINGS),
    )
    app.clientside_callback(
        ClientsideFunction("page", "theme"),
        Output("theme", "data"),
        Input("toggle-theme", "n_clicks"),
    )


def _nearest(runtime: Runtime, search: str, opening: Mapping[str, str]) -> OpenView:
    """For a link whose reference cannot be built: its dataset as it opens, if there is one."""
    try:
        return open_view(runtime, {"data": in_link(search, opening)["data"]})
    except InputError:
        return open_view(runtime, _still_there(runtime, opening))


def _still_there(runtime: Runtime, opening: Mapping[str, str]) -> Mapping[str, str]:
    return opening if runtime.has(opening["data"]) else {"data": FIRST_EXAMPLE}


def _usable_part(view: Json, edit: Json) -> Json:
    """One choice that cannot be used must not undo the others, or bring back a default."""
    if "choices" not in edit:
        return edit
    before = ReferenceSpec(**view["reference"]).choices
    choices, causes = usable_choices(before, edit["choices"], TYPED_LABELS)
    return {**edit, "choices": choices.model_dump(), "problem": without_flags(" ".join(causes))}


def _with_what_follows(before: Choices, changes: Json) -> Json:
    """A metric that is chosen on its own, and not by a recipe, clears what it cannot follow."""
    after = before.but(**changes)
    if after.metric != before.metric and after.but(metric=before.metric) == before:
        return before.with_metric(after.metric).model_dump()
    return changes


def _after(runtime: Runtime, view: Json, edit: Json) -> Json:
    """What an upload, another way to read the file, new choices, a value or a link asks for."""
    dataset, choices = view["reference"]["dataset"], view["reference"]["choices"]
    if "choices" in edit:
        changes = _with_what_follows(Choices(**choices), edit["choices"])
        return {**view, "data": dataset, **choices, **changes}
    if "link" in edit:
        return {**in_link(edit["link"], {"data": dataset}), "deck": view["deck"]}
    if "bridge" in edit:
        of_its_rows = dict.fromkeys(("row", "selection", "lassos", "start", "end"))
        return {**view, **choices, **of_its_rows, "data": BRIDGES[edit["bridge"]]}
    if "typed" in edit:
        # Checked here, as a typed value that cannot be used should not bring back the default.
        with as_input_error():
            View(**{**view, **edit["typed"]})
        return {**view, "data": dataset, **choices, **edit["typed"]}
    kept, spec = (
        {name: view[name] for name in _KEPT_FOR_OTHER_DATA},
        ReferenceSpec(**view["reference"]),
    )
    if "reading" in edit:
        if {"embed", "model"} & set(edit["reading"]):
            raise InputError("The page cannot name a model. Embed with the Data tab's buttons.")
        with as_input_error():
            reading = Reading(**{**dict(runtime.dataset(dataset).about.reading), **edit["reading"]})
        # The page holds choices that the view lacks while an earlier edit is being answered.
        held, _ = usable_choices(spec.choices, edit.get("held", {}))
        spec = read_again(runtime, ReferenceSpec(dataset=dataset, choices=held), reading)
    elif "annotations" in edit:
        with as_input_error():
            change = AnnotationsEdit.model_validate(edit["annotations"])
        spec = edit_annotations(runtime, spec, change)
    else:
        return {"data": edit["dataset"], **kept, "tab": edit.get("tab", view["tab"])}
    return {"data": spec.dataset, **spec.choices.model_dump(), **kept}


def _filled(runtime: Runtime, opened: OpenView) -> dict[tuple[str, str], Any]:
    view, reference = opened.view, opened.reference
    about, key = reference.dataset.about, rows_key(view.reference, reference)
    search = "Type a column or a gene" if may_have_genes(reference.dataset) else "Search"
    changes: dict[tuple[str, str], Any] = {
        **{(name, "value"): getattr(view, name) for name in SETTINGS},
        ("data", "value"): view.reference.dataset,
        ("metric", "value"): reference.metric,
        ("data", "options"): options(_datasets(runtime, view.reference.dataset)),
        ("colour", "options"): colour_options(reference, view.colour),
        ("colour", "labels"): {"search": search},
        ("islands", "options"): options(island_sources(reference)),
        ("opened", "data"): {
            "reference": view.reference.model_dump(),
            "key": key,
            "rows": len(reference),
            "name": about.name,
            "note": lab_note(view.reference.dataset),
            "stops": stops_of(view, len(reference)),
            "query": reference.choices.query(about.choices),
            "link": view.model_dump(include={"row", "selection"}) if opened.selected.size else {},
        },
        ("selection", "data"): as_selection(opened.selected, key, len(reference)),
        ("summary", "children"): summary(reference),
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
