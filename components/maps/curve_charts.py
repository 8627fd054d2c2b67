"""Trustworthiness, continuity and overlap over k."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from dash import html

from mapcheck.components.common.legend import data
from mapcheck.components.common.map_figure import CLEAR, graph
from mapcheck.components.common.plotly_text import as_label
from mapcheck.components.common.theme import FONT, Theme
from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fidelity.curves import Curves
from mapcheck.compute.maps.map_spec import MapSpec

MEASURES = {
    "trustworthiness": ("Trustworthiness", "few false neighbours"),
    "continuity": ("Continuity", "few missing neighbours"),
    "overlap": ("Neighbour overlap", "share kept"),
}
_STRETCHED_TICKS = (0, 0.5, 0.8, 0.95, 0.99, 1)
# Keeps a perfect score on a log scale.
_SMALLEST_ERROR = 0.004


def curves_card() -> html.Section:
    charts = [
        html.Div(
            [
                html.H3([title, html.Span(gloss, className="hint")]),
                html.Div(graph(f"curve-{measure}", displayModeBar=False), className="chart"),
            ],
            className="curve",
            **data(caption="" if measure == "overlap" else "The axis is a log scale of 1 − score."),
        )
        for measure, (title, gloss) in MEASURES.items()
    ]
    return html.Section([*charts, html.Div(id="curve-key")], className="card curves")


def curve_key(
    maps: Iterable[MapSpec], selected: bool, estimated: bool, theme: Theme
) -> list[html.Span]:
    def line(label: str, colour: str, style: str = "solid") -> html.Span:
        sample = html.Span(className="line", style={"borderTop": f"2px {style} {colour}"})
        return html.Span([sample, label], title=label)

    return [
        *(line(spec.label, theme.colour_of_map(spec)) for spec in maps),
        *([line("selection", "currentColor", "dashed")] if selected else []),
        line("chance", theme.muted, "dotted"),
        html.Span(
            "Bands: estimates, 95% intervals" if estimated else "First two: log scale of 1 − score",
            className="hint",
            **data(caption="Bands are the 95% intervals of estimates." if estimated else ""),
        ),
    ]


def curve_figure(
    measure: str,
    maps: Mapping[str, MapSpec],
    whole: Mapping[str, Curves],
    selected: Mapping[str, Curves],
    chance: Curves,
    k: int,
    theme: Theme,
) -> dict[str, Any]:
    stretched = measure != "overlap"
    colours = {name: theme.colour_of_map(spec) for name, spec in maps.items()}

    def height(scores: Floats) -> list[float]:
        # Good maps differ in the second decimal, yet chance, near 0.5, must be in view too.
        heights: list[float] = (
            -np.log10(1 + _SMALLEST_ERROR - scores) if stretched else scores
        ).tolist()
        return heights

    def trace(curves: Curves, label: str, colour: str, **line: Any) -> dict[str, Any]:
        scores, about = getattr(curves, measure), ("≈ " if curves.margin else "")
        return {
            "type": "scatter",
            "mode": "lines",
            "name": label,
            "x": curves.k.tolist(),
            "y": height(scores),
            "customdata": scores.tolist(),
            "hovertemplate": f"{label} {about}%{{customdata:.3f}}<extra></extra>",
            "line": {"color": colour, **line},
        }

    def band(curves: Curves, colour: str) -> dict[str, Any]:
        scores, margin = getattr(curves, measure), getattr(curves.margin, measure)
        return {
            "type": "scatter",
            "mode": "none",
            "name": "band",
            "x": [*curves.k.tolist(), *curves.k[::-1].tolist()],
            "y": height(np.r_[scores + margin, (scores - margin)[::-1]].clip(0, 1)),
            "fill": "toself",
            "fillcolor": colour,
            "opacity": 0.25,
            "hoverinfo": "skip",
        }

    traces = [trace(chance, "chance", theme.muted, width=1.2, dash="dot")]
    for name, curves in whole.items():
        label = as_label(maps[name].label)
        traces.append(trace(curves, label, colours[name], width=2))
        if name in selected:
            traces[-1]["opacity"] = 0.45
            # One line of the tooltip for both, or it outgrows the chart.
            own = getattr(selected[name], measure)
            traces[-1]["text"] = [f"{score:.3f}" for score in own]
            traces[-1]["hovertemplate"] = "%{customdata:.3f}, selection %{text}<extra></extra>"
            label += ", selection"
            traces.append(trace(selected[name], label, colours[name], width=2, dash="4px,3px"))
            traces[-1] |= {"hoverinfo": "skip", "hovertemplate": None}
    estimates = [(name, c) for part in (whole, selected) for name, c in part.items() if c.margin]
    traces = [*(band(curves, colours[name]) for name, curves in estimates), *traces]
    lowest = min(min(line["y"]) for line in traces) if stretched else 0
    highest = max(lowest + 1, *(max(line["y"]) for line in traces)) if stretched else 1
    ticks = np.array(_STRETCHED_TICKS if stretched else (0, 0.25, 0.5, 0.75, 1))
    axis = {"fixedrange": True, "zeroline": False, "gridcolor": theme.grid, "ticklabelstandoff": 3}
    marker = {"color": theme.ink, "width": 1}
    layout = {
        "xaxis": {
            **axis,
            "range": [0.5, len(chance.k) + 0.5],
            "showgrid": False,
            "tick0": 0,
            "dtick": next(step for step in (1, 2, 5, 10, 20) if len(chance.k) <= 6 * step),
        },
        "yaxis": {
            **axis,
            "range": [lowest - 0.04 * highest, 1.05 * highest],
            "tickvals": height(ticks),
            "ticktext": [f"{tick:g}" for tick in ticks],
        },
        "shapes": [
            {"type": "line", "x0": k, "x1": k, "yref": "paper", "y0": 0, "y1": 1, "line": marker}
        ],
        "annotations": [
            {
                "text": f"k = {k}",
                "x": k,
                "yref": "paper",
                "y": 1,
                "yanchor": "bottom",
                "showarrow": False,
                "borderpad": 0,
                "font": {"color": theme.ink},
            }
        ],
        "margin": {"l": 34, "r": 14, "t": 15, "b": 18},
        "font": {"family": FONT, "size": 11, "color": theme.muted},
        "hovermode": "x unified",
        "hoverlabel": {"bgcolor": theme.paper, "bordercolor": theme.grid, "font": {"size": 11}},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "showlegend": False,
    }
    return {"data": traces, "layout": layout}
