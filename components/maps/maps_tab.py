"""The Maps tab's frame: the answer, the controls, the maps, their curves and the side panel."""

import json
from typing import get_args

from dash import dcc, html

from mapcheck.components.common.controls import choice, field, slider, switch
from mapcheck.components.common.legend import data
from mapcheck.components.common.status_bar import status_bar
from mapcheck.components.maps.curve_charts import curves_card
from mapcheck.components.maps.error_overlay import Overlay, RowMeasure
from mapcheck.components.maps.map_panel import all_panels, map_panel
from mapcheck.components.maps.selection_panel import selection_card
from mapcheck.compute.neighbours.metrics import METRICS

_STARTS = {"": "default", "pca": "PCA", "random": "random", "library": "each library’s own"}
_ON_STARTS = "Where the fitted maps start. The default is the PCA, but spectral for the stock UMAP"
_OVERLAYS = {name: name for name in (*get_args(Overlay), *get_args(RowMeasure))}
# The switch shows one of these only while it is chosen.
_OTHER_OVERLAYS = {
    "both": "False and missing neighbours at once",
    "instability": "How much a row’s neighbours change in reruns",
    "density": "Where the map crowds rows, or spreads them",
    "residual": "How far a row lies from the PCA’s plane",
    "labels": "Rows whose label looks wrong",
}


def maps_tab() -> html.Div:
    legends = [
        html.Div(id="colour-legend"),
        html.Div(id="overlay-legend"),
        html.Div([html.Div(id="measure-legend"), status_bar("maps")], className="measure"),
    ]
    search = dcc.Input(id="search", type="search", placeholder="Find rows")
    details = html.Button(
        "Details", id="show-details", className="button", title="Show or hide the side panel"
    )
    return html.Div(
        [
            html.Section(id="main-verdict", role="status"),
            _toolbar(),
            html.Div(legends, className="legend"),
            html.Div([search, details], className="finder"),
            html.Div([map_panel(name) for name in all_panels()], className="panels"),
            curves_card(),
            selection_card(),
        ],
        id="maps-tab",
    )


def _toolbar() -> html.Div:
    overlays = "Colour each row by its false neighbours, or by those that the map misses"
    metrics = choice("metric", {name: name for name in METRICS})
    picker = html.Button(
        "Maps", id="pick-maps", className="button opens", **data(menu="map-picker")
    )
    return html.Div(
        [
            field("Colour", choice("colour", {}, searchable=True), "Any column", "wide"),
            field("Overlay", switch("overlay", _OVERLAYS), overlays),
            slider("k", "How many nearest rows count as neighbours", kind=""),
            field("Metric", metrics, "Distance in the data", "narrow"),
            slider("seed", "For every fitted map but PCA", kind=""),
            html.Div([picker, _options()], className="toolbar-end"),
        ],
        className="toolbar",
    )


def _options() -> html.Details:
    def entry(label: str, about: str, view: dict[str, str]) -> html.Button:
        words = [html.B(label), html.Span(about, className="hint")]
        return html.Button(words, **data(view=json.dumps(view)))

    seed_note = html.P(
        [
            "From the PCA, a seed barely moves t‑SNE. ",
            html.Button("Try random starts", id="random-starts", className="link"),
        ],
        id="seed-note",
        className="hint",
    )
    overlays = [entry(name, about, {"overlay": name}) for name, about in _OTHER_OVERLAYS.items()]
    recommend = html.Button(
        "Recommend settings",
        id="recommend-settings",
        className="button",
        title="Search for a minute for the method and settings that show this data best",
        **data(view=json.dumps({"stability": "recommend", "tab": "stability"})),
    )
    content = [
        html.H2("Other overlays"),
        html.Div(overlays, id="other-overlays", className="entries"),
        html.H2("Fitting"),
        field("Initialisation", choice("init", _STARTS), _ON_STARTS),
        seed_note,
        html.Div([recommend, html.Span(id="names-switch")], className="menu-actions"),
    ]
    summary = html.Summary("Options", id="map-options", className="button opens")
    return html.Details([summary, html.Div(content, className="menu")], className="fold")
