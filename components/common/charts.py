"""Small charts in the page's look, which assets/pictures.js draws."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.map_figure import CLEAR
from mapcheck.components.common.theme import FONT, Theme

Trace = dict[str, Any]


def chart(traces: list[Trace], x: Trace, y: Trace, theme: Theme, **more: Any) -> Element:
    """Any text of the user's in it must have been through `as_label`."""
    plain: Trace = {
        "fixedrange": True,
        "zeroline": False,
        "gridcolor": theme.grid,
        "automargin": True,
    }
    plain |= {"ticks": "", "ticklabelstandoff": 4}
    layout = {
        "xaxis": plain | x,
        "yaxis": plain | y,
        "margin": {"l": 10, "r": 10, "t": 8, "b": 10},
        "font": {"family": FONT, "size": 11, "color": theme.muted},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": theme.paper, "font": {"color": theme.ink}},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "showlegend": any("name" in trace for trace in traces),
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        **more,
    }
    return element("mc-chart", payload={"data": traces, "layout": layout})


def axis(title: str, **more: Any) -> Trace:
    return {"title": {"text": title, "standoff": 4}, **more}


def log_axis(title: str, ticks: ArrayLike) -> Trace:
    return axis(title, type="log", tickvals=numbers(ticks))


def numbers(values: ArrayLike) -> Any:
    """Five digits keep an answer small."""
    flat = [float(f"{value:.5g}") for value in np.ravel(values)]
    return np.reshape(flat, np.shape(values)).tolist()


def trace(x: ArrayLike, y: ArrayLike, name: str = "", **style: Any) -> Trace:
    label = {"name": name} if name else {"showlegend": False}
    hover = f"{name} %{{x:.3~g}}: %{{y:.3~g}}<extra></extra>"
    return {"x": numbers(x), "y": numbers(y), "hovertemplate": hover, **label, **style}


def line(x: ArrayLike, y: ArrayLike, name: str, colour: str, dash: str = "solid") -> Trace:
    mode = "lines+markers" if np.size(x) <= 16 and dash == "solid" else "lines"
    return trace(x, y, name, mode=mode, line={"color": colour, "width": 2, "dash": dash})


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> Trace:
    around = trace(np.r_[x, np.flip(x)], np.r_[low, np.flip(high)], mode="none", fill="toself")
    return around | {"fillcolor": colour, "opacity": 0.2, "hoverinfo": "skip", "hovertemplate": ""}


def heat(counts: ArrayLike, ends: ArrayLike, colour: str) -> Trace:
    """Counts in even bins from 0 to `ends`, across by up. The square root keeps thin bins seen."""
    shades = np.sqrt(np.transpose(counts))
    dx, dy = np.divide(ends, np.shape(counts)).tolist()
    return {
        "type": "heatmap",
        "z": numbers(np.where(shades > 0, shades, np.nan)),
        "x0": dx / 2,
        "dx": dx,
        "y0": dy / 2,
        "dy": dy,
        "zmin": 0,
        "colorscale": [[0, _see_through(colour, 0.04)], [1, _see_through(colour, 1)]],
        "showscale": False,
        "hoverinfo": "skip",
    }


def _see_through(colour: str, opacity: float) -> str:
    return f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},{opacity})"
