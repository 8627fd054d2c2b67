"""Callbacks of the page as a whole: open a view, and keep the URL in step with it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from dash import ClientsideFunction, Dash, Input, Output, State, ctx, no_update

from mapcheck.app.scene import Stored
from mapcheck.app.view import OpenView, open_view, rows_key
from mapcheck.components.controls import options
from mapcheck.components.receipt import receipt, summary
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.errors import InputError
from mapcheck.compute.runtime.runtime import Runtime
from mapcheck.compute.runtime.specs import ReferenceSpec

# Each control has the id of the part of the view that it sets.
_REFERENCE = ("data", "scale", "metric")
_SLIDERS = ("perplexity", "n_neighbors", "min_dist", "seed", "k")
_SETTINGS = (*_SLIDERS, "init", "overlay", "colour", "tab")


def register(app: Dash, runtime: Runtime, opening: Mapping[str, str]) -> None:
    """`opening` is the view for an address that names no dataset."""
    targets = [
        *((name, "value") for name in (*_REFERENCE, *_SETTINGS)),
        *((name, part) for name in _SLIDERS for part in ("min", "max", "disabled")),
        *((name, "options") for name in ("data", "colour")),
        *((name, "data") for name in ("opened", "selection")),
        *((name, "children") for name in ("summary", "notice")),
    ]

    @app.callback(
        [Output(*target) for target in targets],
        Input("url", "search"),
        Input("uploaded", "data"),
        *(Input(name, "value") for name in _REFERENCE),
        State("view", "data"),
    )
    def change_reference(
        search: str | None,
        uploaded: Stored,
        data: str,
        scale: str,
        metric: str,
        view: Stored | None,
    ) -> list[Any]:
        if view is None:
            asked: Stored = dict(
                parse_qsl((search or "").removeprefix("?"), keep_blank_values=True)
            )
            asked = asked if "data" in asked else {**opening, **asked}
        elif ctx.triggered_id in ("uploaded", "data"):
            chosen = uploaded["dataset"] if ctx.triggered_id == "uploaded" else data
            asked = {"data": chosen, "overlay": view["overlay"]}
        else:
            asked = {**view, "scale": scale, "metric": metric}
        try:
            changes = _filled(runtime, open_view(runtime, asked))
        except InputError as error:
            if view is None:
                changes = _filled(runtime, open_view(runtime, opening))
            else:
                changes = {(name, "value"): view[name] for name in _REFERENCE}
            changes["notice", "children"] = str(error)
        return [changes.get(target, no_update) for target in targets]

    @app.callback(Output("receipt-tree", "data"), Input("opened", "data"), Input("tab", "value"))
    def fill_receipt(opened: Stored | None, tab: str) -> Any:
        if not opened or tab != "data":
            return []
        return receipt(runtime.reference(ReferenceSpec(**opened["reference"])))

    app.clientside_callback(
        ClientsideFunction("page", "render"), Input("receipt-tree", "data"), State("receipt", "id")
    )
    app.clientside_callback(
        ClientsideFunction("view", "update"),
        Output("view", "data"),
        Output("fits", "data"),
        Output("tabs", "className"),
        Output("seed-note", "hidden"),
        Input("opened", "data"),
        Input("selection-link", "data"),
        *(Input(name, "value") for name in _SETTINGS),
    )
    app.clientside_callback(
        ClientsideFunction("page", "theme"),
        Output("theme", "data"),
        Input("toggle-theme", "n_clicks"),
    )


def _filled(runtime: Runtime, opened: OpenView) -> dict[tuple[str, str], Any]:
    view, reference = opened.view, opened.reference
    about, key = reference.dataset.about, rows_key(view.reference, reference)
    colours = [
        "",
        *about.having("annotation"),
        *about.having("feature"),
        *about.having("id", "ignored"),
    ]
    changes: dict[tuple[str, str], Any] = {
        **{(name, "value"): getattr(view, name) for name in (*_REFERENCE, *_SETTINGS)},
        ("data", "options"): options(_datasets(runtime)),
        ("colour", "options"): options({name: name or "(none)" for name in colours}),
        ("opened", "data"): {
            "reference": view.reference.model_dump(),
            "key": key,
            "name": about.name,
            "link": view.model_dump(include={"row", "selection"}) if opened.selected.size else {},
        },
        ("selection", "data"): {"key": key, "rows": opened.selected.tolist()},
        ("summary", "children"): summary(reference),
        ("notice", "children"): " ".join(opened.problems),
    }
    for name, (low, high) in opened.ranges.items():
        fixed = low == high
        changes |= {(name, "min"): low, (name, "max"): high + fixed, (name, "disabled"): fixed}
    return changes


def _datasets(runtime: Runtime) -> dict[str, str]:
    stored = runtime.workspace.datasets()
    uses = Counter(entry.name for entry in stored)
    return {
        **{e.id: e.name + f" ({e.saved:%d %b %H:%M:%S})" * (uses[e.name] > 1) for e in stored},
        **{name: example.title for name, example in EXAMPLES.items()},
    }
