"""The page, empty. Callbacks fill it from the URL."""

from collections.abc import Iterable
from typing import Literal, get_args

from dash import dcc, html

from mapcheck.components.common.controls import choice, field, slider, switch
from mapcheck.components.common.legend import data
from mapcheck.components.common.status_bar import status_bar
from mapcheck.components.compare.compare_tab import compare_tab
from mapcheck.components.data.data_tab import data_tab
from mapcheck.components.islands.islands_tab import islands_tab
from mapcheck.components.maps.curve_charts import curves_card
from mapcheck.components.maps.error_overlay import Overlay, RowMeasure
from mapcheck.components.maps.map_panel import all_panels, map_panel
from mapcheck.components.maps.selection_panel import selection_card
from mapcheck.components.page import menus
from mapcheck.components.page.study_tab import study_tab
from mapcheck.compute.data.size_limits import most_bytes, too_big
from mapcheck.compute.neighbours.metrics import METRICS

_STORES = (
    "opened",  # the reference on show, and what its rows are called
    "view",  # all that the URL holds
    "tags-data",  # the names on each map
    "renamed",
    "found",  # by a search
    "offered",  # a file to fetch
    "markers-asked",
    "selection",
    "data-trees",
    "selection-link",
    "edited",  # an upload, another way to read the file, or new choices
    "refused",  # when the last of those failed
    "theme",
    "drafted",  # a claim to freeze
    "frozen",
    "report-asked",
    "slide-asked",
    "deck-views",
    "deck-edited",
)
_STARTS = {"": "default", "pca": "PCA", "random": "random", "library": "each library’s own"}
_ON_STARTS = "Where the fitted maps start. The default is the PCA, but spectral for the stock UMAP"
_OVERLAYS = {name: name for name in (*get_args(Overlay), *get_args(RowMeasure))}
_WORKING = "Reading the data and building its reference space"
Tab = Literal[
    "maps", "islands", "labels", "compare", "stability", "structure", "claims", "summary", "data"
]
_TABS = {name: name.capitalize() for name in get_args(Tab)}


def page(settings: Iterable[str]) -> html.Div:
    """Each of `settings` that has no Dash control gets a hidden one, for plain buttons to set."""
    notice = html.Div(
        [html.Span(id="notice"), html.Button("Dismiss", id="dismiss", className="button")],
        className="notice",
        role="alert",
    )
    tabs = [_maps_tab(), islands_tab(), study_tab(), compare_tab(), data_tab()]
    header = _header()
    shown = set(html.Div([header, *tabs]))
    hidden = [dcc.Input(id=name, type="hidden") for name in settings if name not in shown]
    return html.Div(
        [
            dcc.Location(id="url", refresh=False),
            *(dcc.Store(id=name) for name in _STORES),
            header,
            html.Div([html.Div(id="lab-note"), html.Div(id="offers")]),
            html.Main(tabs, id="tabs", className="maps"),
            html.Div(id="furniture"),
            dcc.Store(id="furniture-tree", data=menus.furniture()),
            html.Div(
                [*hidden, html.Div(id="about-islands"), html.Div(id="about-study")], hidden=True
            ),
            notice,
            html.Div(
                [html.Progress(title=_WORKING), html.Span(_WORKING)], id="working", role="status"
            ),
            html.Div(
                "Drop a file or a folder to open it, or two: data and annotations",
                className="drop-hint",
            ),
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
            "From PCA, a seed barely moves t‑SNE. ",
            html.Button("Try random", id="random-starts", className="link"),
        ],
        id="seed-note",
        className="hint",
    )
    picker = html.Button("Choose…", id="pick-maps", className="button", **data(menu="map-picker"))
    toolbar = html.Div(
        [
            field("Maps", picker, "Which of your maps and ours have a panel"),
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
            field("Initialisation", choice("init", _STARTS), _ON_STARTS, "narrow"),
            slider("seed", "For every fitted map but PCA", kind=""),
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
            html.Div([map_panel(name) for name in all_panels()], className="panels"),
            curves_card(),
            selection_card(),
        ],
        id="maps-tab",
    )
