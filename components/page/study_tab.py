"""The frame that the tabs of the studies share, with its one large map."""

from dash import html

from mapcheck.components.common.legend import data
from mapcheck.components.common.map_figure import map_holder
from mapcheck.components.common.status_bar import status_bar


def study_tab() -> html.Div:
    picture = html.Div(map_holder("study"), className="map", **data(map="study"))
    side = [html.H2(id="study-title"), picture, html.Div(id="study-legend")]
    return html.Div(
        [
            html.Nav(id="study-views"),
            html.Div([html.Div(id="study-controls"), status_bar("study")], className="toolbar"),
            html.Section(id="study-body", className="card"),
            html.Section(side, className="card side"),
            html.Button(id="download-suspects", hidden=True),
        ],
        id="study-tab",
    )
