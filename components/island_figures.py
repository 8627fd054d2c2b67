"""The islands on their map, and the graph of which ones touch."""

import html
from typing import Any

import numpy as np

from mapcheck.components.map_figure import CLEAR, map_figure
from mapcheck.components.paint import paint
from mapcheck.components.theme import FONT, Theme
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.grouping import Grouping
from mapcheck.compute.evidence.pairs import WEAKEST_FIRST
from mapcheck.compute.evidence.report import Report

_LINES = {"none": (5, "solid"), "valley": (1.5, "solid"), "unknown": (1.5, "dot")}
_LONGEST_LABEL = 18
_MOST_RINGED = 1500


def colour_of(island: int, theme: Theme) -> str:
    return theme.categories[island % len(theme.categories)]


def blank() -> dict[str, Any]:
    hidden = {"visible": False}
    return {
        "data": [],
        "layout": {"xaxis": hidden, "yaxis": hidden, "paper_bgcolor": CLEAR, "plot_bgcolor": CLEAR},
    }


def island_map(
    coords: Floats,
    key: str,
    drawn: Ints | slice,
    grouping: Grouping | None,
    chain: Ints | None,
    theme: Theme,
) -> dict[str, Any]:
    figure, count = map_figure(coords[drawn], key), len(grouping.names) if grouping else 0
    labels = grouping.labels if grouping else np.full(len(coords), -1)
    palette = [*(colour_of(n, theme) for n in range(count)), theme.other]
    painted = paint(np.where(labels < 0, count, labels)[drawn], palette)
    figure["layout"]["annotations"] = [
        {
            **dict(zip("xy", middle_of(coords[labels == n]).tolist(), strict=True)),
            "text": as_label(name),
            "showarrow": False,
            "font": {"family": FONT, "size": 13, "weight": 700, "color": theme.ink},
            "bgcolor": theme.paper,
            "bordercolor": palette[n],
            "borderpad": 2,
            "opacity": 0.88,
            "yshift": 16,
        }
        for n, name in enumerate(grouping.names if grouping else ())
    ]
    ringed = coords[:0] if chain is None else coords[chain[:: 1 + len(chain) // _MOST_RINGED]]
    rings = {
        "type": "scattergl",
        "mode": "markers",
        "name": "between",
        "x": ringed[:, 0].tolist(),
        "y": ringed[:, 1].tolist(),
        "marker": {"symbol": "circle-open", "size": 9, "color": theme.ink},
        "hoverinfo": "skip",
    }
    painted["stamp"] += repr(grouping and grouping.names)
    return {**figure, "map": f"islands {key}", "paint": painted, "extra": [rings]}


def touching(report: Report, coords: Floats, theme: Theme) -> dict[str, Any]:
    """A link is left out where a third island gives two that are as strong and shorter."""
    at = {island.name: middle_of(coords[island.rows]) for island in report.islands}
    cost = {
        frozenset((p.a, p.b)): (WEAKEST_FIRST.index(p.boundary), np.linalg.norm(at[p.a] - at[p.b]))
        for p in report.pairs
    }
    traces: list[dict[str, Any]] = []
    for pair in report.pairs:
        ends = {pair.a, pair.b}
        detours = (max(cost[frozenset((end, via))] for end in ends) for via in at.keys() - ends)
        if pair.boundary != "gap" and all(way >= cost[frozenset(ends)] for way in detours):
            (width, dash), (x, y) = _LINES[pair.boundary], np.c_[at[pair.a], at[pair.b]].tolist()
            line = {"width": width, "dash": dash, "color": theme.muted}
            traces.append({"mode": "lines", "name": pair.boundary, "x": x, "y": y, "line": line})
    x, y = np.array(list(at.values())).T.tolist()
    nodes = {
        "mode": "markers+text",
        "x": x,
        "y": y,
        "text": list(map(as_label, at)),
        "textposition": "top center",
        "cliponaxis": False,
        "marker": {"size": 13, "color": [colour_of(n, theme) for n in range(len(at))]},
    }
    layout = {
        **blank()["layout"],
        "margin": {"l": 45, "r": 45, "t": 20, "b": 10},
        "font": {"family": FONT, "size": 11, "color": theme.ink},
        "showlegend": False,
    }
    return {"data": [*traces, nodes], "layout": layout}


def middle_of(points: Floats) -> Floats:
    """One of the points, as the middle of a curved island lies outside it."""
    return np.asarray(points[np.square(points - np.median(points, axis=0)).sum(axis=1).argmin()])


def as_label(label: str) -> str:
    """plotly reads labels as HTML, and as templates."""
    short = label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
    return html.escape(short, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")
