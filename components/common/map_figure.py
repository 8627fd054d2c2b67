"""A map's figure, and the lines from one row. The browser adds size, colour and the selection."""

from typing import Any

import numpy as np
from dash import dcc

from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.paint import packed
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fidelity.row_neighbours import Neighbourhood
from mapcheck.compute.maps.map_spec import MapSpec

CLEAR = "rgba(0,0,0,0)"
_DASHES = {"missing": "dot", "true": "solid", "false": "solid"}
# As in the table, and so that they cannot be taken for the colours of a column.
_MARKS: dict[str, dict[str, Any]] = {
    "missing": {"symbol": "circle-open", "size": 7, "line": {"width": 1.5}},
    "true": {"size": 5},
    "false": {"symbol": "x", "size": 7},
}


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


def map_graph(name: str) -> dcc.Graph:
    return graph(
        name, scrollZoom=True, modeBarButtons=[["lasso2d", "pan2d", "zoom2d", "autoScale2d"]]
    )


def map_figure(coords: Floats, revision: str) -> dict[str, Any]:
    """Zoom lasts for as long as `revision` stays the same."""
    points = {
        "type": "scattergl",
        "mode": "markers",
        "x": packed(coords[:, 0], "f8"),
        "y": packed(coords[:, 1], "f8"),
        # The page draws its own hover, in which users' text cannot be taken for markup.
        "hoverinfo": "none",
        "marker": {"opacity": 0.85},
        "selected": {"marker": {"opacity": 1}},
    }
    layout = {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False, "scaleanchor": "x", "scaleratio": 1},
        "margin": {"l": 4, "r": 4, "t": 4, "b": 4},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "showlegend": False,
        "dragmode": "lasso",
        "hovermode": "closest",
        "hoverdistance": 12,
        "modebar": {"bgcolor": CLEAR, "color": "#8a94a3", "activecolor": "#4a6cf0"},
        "newselection": {"line": {"color": "#8a94a3"}},
        "uirevision": revision,
    }
    return {"data": [points], "layout": layout}


def neighbour_traces(
    around: Neighbourhood, name: str, coords: Floats, theme: Theme
) -> list[dict[str, Any]]:
    kinds = np.array(around.kinds(name))
    traces = []
    for kind, dash in _DASHES.items():
        ends = coords[around.others[kinds == kind]]
        # Row, neighbour, break; row, neighbour, break.
        path = np.full((len(ends), 3, 2), np.nan)
        path[:, 0], path[:, 1] = coords[around.row], ends
        colour = theme.kinds[kind]
        line = {"color": colour, "width": 1.3, "dash": dash}
        traces.append(trace_of(path.reshape(-1, 2), name=kind, mode="lines", line=line))
        traces.append(trace_of(ends, mode="markers", marker={"color": colour, **_MARKS[kind]}))
    ring = {"color": theme.paper, "size": 9, "line": {"color": theme.ink, "width": 2.5}}
    return [*traces, trace_of(coords[[around.row]], mode="markers", marker=ring)]


def trace_of(points: Floats, **style: Any) -> dict[str, Any]:
    return {
        "type": "scattergl",
        "x": points[:, 0].tolist(),
        "y": points[:, 1].tolist(),
        "hoverinfo": "skip",
        "unselected": {"marker": {"opacity": 1}},
        **style,
    }


def about_map(spec: MapSpec, rows: int) -> Element:
    """Not shown: assets/export.js captions a figure from it."""
    settings, caution = spec.described(rows), spec.caution
    return element("span", data_label=spec.label, data_settings=settings, data_caution=caution)
