"""The places for maps and charts. assets/maps.js adds a map's colour and the selection."""

from typing import Any

from dash import dcc, html

from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.packing import packed_points
from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.map_spec import MapSpec

CLEAR = "rgba(0,0,0,0)"


def graph(name: str, **config: Any) -> dcc.Graph:
    hidden = {"visible": False}
    layout = {"xaxis": hidden, "yaxis": hidden, "paper_bgcolor": CLEAR, "plot_bgcolor": CLEAR}
    # The cloud button would send the user's data to Plotly.
    settings: Any = {"showSendToCloud": False, "displaylogo": False, "showTips": False, **config}
    return dcc.Graph(
        id=name,
        figure={"data": [], "layout": layout},
        config=settings,
        responsive=True,
        style={"height": "100%"},
    )


def map_holder(panel: str) -> html.Div:
    return html.Div(id=f"map-{panel}", className="points")


def map_points(coords: Floats, key: str) -> dict[str, Any]:
    """Zoom lasts for as long as `key` stays the same."""
    return {"map": key, "xy": packed_points(coords)}


def about_map(spec: MapSpec, rows: int) -> Element:
    """Not shown: assets/export.js captions a figure from it."""
    settings, caution = spec.described(rows), spec.caution
    return element("span", data_label=spec.label, data_settings=settings, data_caution=caution)
