"""The page, empty. Callbacks fill it from the URL."""

from dash import dcc, html

from mapcheck.components.controls import choice, field, slider, switch
from mapcheck.components.curves import curves_card
from mapcheck.components.data_tab import data_tab
from mapcheck.components.islands_tab import islands_tab
from mapcheck.components.legend import data
from mapcheck.components.map_panel import map_panel
from mapcheck.components.selection_panel import selection_card
from mapcheck.components.theme import PANELS
from mapcheck.compute.data.limits import most_bytes, too_big
from mapcheck.compute.maps.space import METRICS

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
    "islands-asked",
    "islands-poll",
    "islands-answer",
    "reruns-off",
    "data-trees",
    "selection-link",
    "edited",  # an upload, another way to read the file, or new choices
    "refused",  # when the last of those failed
    "theme",
)
_STARTS = {"pca": "matched (PCA)", "random": "random", "library": "each library’s own"}
_OVERLAYS = {name: name for name in ("none", "false", "missing", "both")}


def page() -> html.Div:
    notice = html.Div(
        [html.Span(id="notice"), html.Button("Dismiss", id="dismiss", className="button")],
        className="notice",
        role="alert",
    )
    return html.Div(
        [
            dcc.Location(id="url", refresh=False),
            *(dcc.Store(id=name) for name in _STORES),
            _header(),
            html.Main([_maps_tab(), islands_tab(), data_tab()], id="tabs", className="maps"),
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
            switch("tab", {"maps": "Maps", "islands": "Islands", "data": "Data"}, kind="tabs"),
            field("Dataset", choice("data", {}, searchable=True), "", "bare"),
            html.Button("Open file…", id="open-file", className="button", **limit),
            html.Div(id="summary"),
            html.Button("Copy link", id="copy-link", className="button"),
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
            field("Neighbour errors", switch("overlay", _OVERLAYS), "Colour by rank penalty"),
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
    return html.Div(
        [
            toolbar,
            html.Div(
                [html.Div(id="colour-legend"), html.Div(id="overlay-legend")], className="legend"
            ),
            html.Div([map_panel(name) for name in PANELS], className="panels"),
            curves_card(),
            selection_card(),
        ],
        id="maps-tab",
    )
