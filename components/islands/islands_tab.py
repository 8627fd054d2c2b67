"""The Islands tab's frame."""

from dash import dcc, html

from mapcheck.components.common.controls import choice, field
from mapcheck.components.common.legend import data
from mapcheck.components.common.map_figure import map_holder
from mapcheck.components.common.status_bar import status_bar


def islands_tab() -> html.Div:
    naming = html.Div(
        [
            dcc.Input(id="lasso-name", placeholder="Name the selected rows"),
            html.Button("Add as an island", id="name-lasso", className="button"),
        ],
        className="naming",
    )
    toolbar = html.Div(
        [
            field(
                "Islands from",
                choice("islands", {}, searchable=True),
                "A map, lassos or a column",
                "wide",
            ),
            field("Or lasso your own", naming, "Drag around points on any map"),
            status_bar("islands"),
        ],
        className="toolbar",
    )
    picture = html.Section(
        [
            html.Div(map_holder("islands"), className="map", **data(map="islands")),
            html.P(
                "Verdicts come from the data, not from this map. A dotted line ties groups that "
                "are one continuum. Rings mark the rows between the chosen pair.",
                className="hint",
            ),
        ],
        className="card picture",
    )
    remedy = html.Section(
        [html.Div(id="remedy-text"), html.Div(id="map-before"), html.Div(id="map-after")],
        className="card remedy",
    )
    return html.Div(
        [
            toolbar,
            html.Section(id="island-verdict", className="card", role="status"),
            picture,
            remedy,
            html.Section(id="island-list", className="card"),
            html.Section(id="island-detail", className="card"),
        ],
        id="islands-tab",
    )
