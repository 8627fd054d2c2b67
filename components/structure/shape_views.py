"""Intrinsic dimension over scales, and the features that persist."""

from typing import Any

import numpy as np

from mapcheck.components.common import charts, study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.map_marks import Mark, symbols
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.findings import Dimension, Features, Topology

_BARS = 10


def dimension(found: Dimension, columns: int, theme: Theme) -> list[Element]:
    traces = []
    for (name, (values, low, high)), colour in zip(
        found.curves.items(), theme.categories, strict=False
    ):
        traces += [charts.band(found.k, low, high, colour)]
        traces += [charts.line(found.k, values, name, colour)]
    traces.append(charts.line(found.k[[0, -1]], [found.estimate] * 2, "quoted", theme.ink, "dot"))
    axes = (
        charts.log_axis("scale: k nearest", found.k),
        charts.axis("dimensions", rangemode="tozero"),
    )
    lines = [
        [int(k), *("{:.1f} ({:.1f} to {:.1f})".format(*c[:, n]) for c in found.curves.values())]
        for n, k in enumerate(found.k)
    ]
    gloss = f"of the {columns:,} in the reference space · bands: 95% intervals"
    figure = study_parts.figure("Dimension over scale", gloss, charts.chart(traces, *axes, theme))
    table = study_parts.table(["k", *found.curves], lines)
    return study_parts.finding(found, study_parts.across(figure, table, kind="tall"))


def branch_marks(coords: Floats, data: Features, theme: Theme) -> tuple[list[Mark], list[Any]]:
    """Rings for the map, and their legend."""
    rows = [point.row for point in data.branch_points]
    key = [element("span", "◯ branch point of the data", className="legend-entry")]
    rings = symbols("branch", coords[rows], theme.ink, 22, 2.5)
    return [rings], key if rows else []


def topology(found: Topology, label: str, reference: Reference, theme: Theme) -> list[Element]:
    assert found.map
    sides = {"The data": found.data, label: found.map}
    barcodes = [
        study_parts.figure(name, "one typical run · long bars count", _barcode(side, theme))
        for name, side in sides.items()
    ]
    counts = [
        [
            name,
            f"{side.components} (in {side.recurrence[0]:.0%} of the runs)",
            f"{side.loops} (in {side.recurrence[1]:.0%})",
            len(side.branch_points),
        ]
        for name, side in sides.items()
    ]
    branches = [
        [
            element("td", f"{name}: near ", study_parts.row_link(reference.ids[one.row], one.row)),
            counted(one.arms, "arm"),
            f"{one.recurrence:.0%}"
            + (", too seldom to count" if one not in side.branch_points else ""),
        ]
        for name, side in sides.items()
        for one in (*side.branch_points, *side.doubtful_branch_points)
    ]
    return study_parts.finding(
        found,
        study_parts.table(["", "components", "loops", "branch points"], counts),
        study_parts.across(*barcodes),
        *([study_parts.table(["branch point", "", "recurs in"], branches)] if branches else []),
    )


def _barcode(side: Features, theme: Theme) -> Element:
    traces, top = [], 0
    for order, name in enumerate(("a piece, until it joins another", "a loop, until it fills")):
        bars = side.runs.bars[side.runs.bars[:, 0] == order]
        bars = bars[np.argsort(bars[:, 1] - bars[:, 2])][: max(_BARS, int(bars[:, 3].sum()) + 3)]
        marker = {"color": theme.categories[order], "opacity": (0.3 + 0.7 * bars[:, 3]).tolist()}
        lives = charts.trace(bars[:, 2] - bars[:, 1], top - np.arange(len(bars)), name)
        shape = {"type": "bar", "orientation": "h", "base": charts.numbers(bars[:, 1])}
        traces.append(lives | shape | {"marker": marker, "hoverinfo": "skip", "hovertemplate": ""})
        top -= len(bars) + 1
    across = charts.axis("radius, in typical spacings", rangemode="tozero")
    return charts.chart(traces, across, {"visible": False}, theme, barmode="overlay")
