"""The Data tab's frame."""

from dash import dcc, html


def data_tab() -> html.Div:
    search = dcc.Input(id="column-filter", type="search", placeholder="Find columns", debounce=0.2)
    why = "Every map and score is relative to these columns and the choices on the left."
    columns = html.Section(
        [
            html.Div(id="data-notes"),
            html.Div([html.H2("Columns"), html.P(why, className="hint"), search], className="bar"),
            html.Div(id="receipt"),
        ],
        className="card receipt",
    )
    return html.Div([html.Section(id="reference-form", className="card"), columns], id="data-tab")
