"""The Data tab's frame."""

from dash import dcc, html


def data_tab() -> html.Div:
    search = dcc.Input(id="column-filter", type="search", placeholder="Find columns", debounce=0.2)
    why = "Every map and score is relative to these columns and the choices on the left."
    what = "A 10x matrix, a Zarr store or Parquet parts. You can also drop it on the page"
    folder = html.Button("Open a folder…", id="open-folder", className="link", title=what)
    heading = [html.H2("Columns"), html.P(why, className="hint"), search]
    columns = html.Section(
        [
            html.Div(id="data-notes"),
            html.Div(heading, className="bar"),
            html.Div(id="receipt"),
        ],
        className="card receipt",
    )
    form = html.Section([folder, html.Div(id="reference-form")], className="card")
    return html.Div([form, columns], id="data-tab")
