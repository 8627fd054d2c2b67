"""The page, empty. Callbacks fill it from the URL."""

from typing import get_args

from dash import dcc, html

from mapcheck.components.common.controls import choice, field, slider, switch
from mapcheck.components.common.legend import data
from mapcheck.components.common.status_bar import status_bar
from mapcheck.components.common.theme import PANELS
from mapcheck.components.data.data_tab import data_tab
from mapcheck.components.islands.islands_tab import islands_tab
from mapcheck.components.maps.curve_charts import curves_card
from mapcheck.components.maps.error_overlay import Overlay, RowMeasure
from mapcheck.components.maps.map_panel import map_panel
from mapcheck.components.maps.selection_panel import selection_card
from mapcheck.components.page import menus
from mapcheck.components.page.study_tab import study_tab
from mapcheck.compute.data.limits import most_bytes, too_big
from mapcheck.compute.neighbours.space import METRICS

_STORES = (
    "opened",  # the reference on show, and what its rows are called
    "view",  # all that the URL holds
    "fits",  # the part of the view that needs workers
    "poll",  # set by the browser, to ask after running fits
    "pending",  # whether it should ask again
    "shown",  # which results the page has
    "scores-shown",  # a stamp of what the curves were drawn from
    "colours",
    "penalties",
    "lines",
    "zoom",  # whether the maps close in on the selected row
    "selection",
    "selection-tree",
    "measures",  # an overlay that takes workers
    "asked",  # the browser's request for the evidence on the open tab
    "answer",
    "data-trees",
    "selection-link",
    "edited",  # an upload, another way to read the file, or new choices
    "refused",  # when the last of those failed
    "theme",
    "drafted",  # a claim to freeze
    "frozen",
    "report-asked",
    "deck-views",
    "deck-edited",
)
_STARTS = {"pca": "matched (PCA)", "random": "random", "library": "each library’s own"}
_OVERLAYS = {name: name for name in (*get_args(Overlay), *get_args(RowMeasure))}
_TABS = {
    name: name.capitalize()
    for name in ("maps", "islands", "stability", "structure", "claims", "data")
}
# The parts of the view that plain buttons and lists set.
HIDDEN_SETTINGS = (
    *("lassos", "island", "against", "remedy", "stability", "structure", "panel", "vary", "even"),
    *("by", "measure", "null", "round", "guess", "outcome", "across", "up", "time", "start", "end"),
    *("card", "kind", "groups", "include", "deck", "only", "origin"),
)


def page() -> html.Div:
    notice = html.Div(
        [html.Span(id="notice"), html.Button("Dismiss", id="dismiss", className="button")],
        className="notice",
        role="alert",
    )
    tabs = [_maps_tab(), islands_tab(), study_tab(), data_tab()]
    return html.Div(
        [
            dcc.Location(id="url", refresh=False),
            *(dcc.Store(id=name) for name in _STORES),
            _header(),
            html.Div(id="lab-note"),
            html.Main(tabs, id="tabs", className="maps"),
            html.Div(id="furniture"),
            dcc.Store(id="furniture-tree", data=menus.furniture()),
            html.Div([dcc.Input(id=name, type="hidden") for name in HIDDEN_SETTINGS], hidden=True),
            notice,
            html.Div("Drop a file to open it, or two: data and annotations", className="drop-hint"),
        ],
        className="page",
    )


def _header() -> html.Header:
    limit = data(limit=most_bytes(), refusal=too_big())
    return html.Header(
        [
            html.H1("mapcheck"),
            switch("tab", _TABS, kind="tabs"),
            field("Dataset", choice("data", {}, searchable=True), "", "bare"),
            html.Button("Open file…", id="open-file", className="button", **limit),
            html.Div(id="summary"),
            *menus.buttons(),
            html.Button("◐", id="toggle-theme", className="button", title="Light or dark"),
        ]
    )


def _maps_tab() -> html.Div:
    seed_note = html.P(
        [
            "From a PCA start the seed barely moves t‑SNE. ",
            html.Button("Use random starts", id="random-starts", className="link"),
        ],
        id="seed-note",
        className="hint",
    )
    toolbar = html.Div(
        [
            field("Colour", choice("colour", {}, searchable=True), "Any column", "wide"),
            field(
                "Overlay", switch("overlay", _OVERLAYS), "Colour each row by what a map gets wrong"
            ),
            slider("k", "How many nearest rows count as neighbours", kind=""),
            field(
                "Metric",
                choice("metric", {m: m for m in METRICS}),
                "Distance in the data",
                "narrow",
            ),
            field("Initialisation", choice("init", _STARTS), "Where t-SNE and UMAP start", "wide"),
            slider("seed", "For t-SNE and UMAP", kind=""),
            seed_note,
        ],
        className="toolbar",
    )
    legends = [
        html.Div(id="colour-legend"),
        html.Div(id="overlay-legend"),
        html.Div([html.Div(id="measure-legend"), status_bar("maps")], className="measure"),
    ]
    return html.Div(
        [
            toolbar,
            html.Div(legends, className="legend"),
            html.Div([map_panel(name) for name in PANELS], className="panels"),
            curves_card(),
            selection_card(),
        ],
        id="maps-tab",
    )
