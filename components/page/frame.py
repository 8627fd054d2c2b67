"""The page, empty. Callbacks fill it from the URL."""

from collections.abc import Iterable

from dash import dcc, html

from mapcheck.components.compare.compare_tab import compare_tab
from mapcheck.components.data.data_tab import data_tab
from mapcheck.components.islands.islands_tab import islands_tab
from mapcheck.components.maps.maps_tab import maps_tab
from mapcheck.components.page import menus
from mapcheck.components.page.page_header import header, more_menu
from mapcheck.components.page.study_tab import study_tab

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
    "answered",  # the stamp of the last of those
    "theme",
    "drafted",  # a claim to freeze
    "frozen",
    "report-asked",
    "slide-asked",
)
_WORKING = "Reading the data and building its reference space"


def page(settings: Iterable[str], can_sign_out: bool = False) -> html.Div:
    """Each of `settings` that has no Dash control gets a hidden one, for plain buttons to set."""
    notice = html.Div(
        [html.Span(id="notice"), html.Button("Dismiss", id="dismiss", className="button")],
        className="notice",
        role="alert",
    )
    tabs = [maps_tab(), islands_tab(), study_tab(), compare_tab(), data_tab()]
    top = header()
    shown = set(html.Div([top, *tabs]))
    hidden = [dcc.Input(id=name, type="hidden") for name in settings if name not in shown]
    return html.Div(
        [
            *(dcc.Store(id=name) for name in _STORES),
            top,
            html.Div([html.Div(id="lab-note"), html.Div(id="offers")]),
            html.Main(tabs, id="tabs", className="maps"),
            html.Div(id="furniture"),
            dcc.Store(id="furniture-tree", data=[more_menu(can_sign_out), *menus.furniture()]),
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
