"""The rows' order along a path, against their time."""

import numpy as np

from mapcheck.components.common import charts, study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.map_marks import Mark, lines, symbols
from mapcheck.components.common.plotly_text import as_label
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.findings import Trajectory

_MOST_DOTS, _MOST_STAGES, _MOST_STEPS = 1500, 12, 40
_HOW = (
    "To choose your own ends, lasso some rows on the map and pick them under From; "
    "then lasso others, and pick them under To."
)


def path_on(coords: Floats, found: Trajectory, theme: Theme) -> list[Mark]:
    path = coords[found.path]
    return [
        lines("path", np.stack([path[:-1], path[1:]], axis=1), theme.ink, 1.5),
        symbols("start", path[:1], theme.ink, 11, 2.5, "circle", theme.paper),
        symbols("end", path[-1:], theme.ink, 11, 2.5, "square", theme.paper),
    ]


def trajectory(
    found: Trajectory, reference: Reference, time: str | None, theme: Theme
) -> list[Element]:
    order, across = found.order[found.on_the_way], charts.axis("order: 0 is the start, 1 the end")
    counts, edges = np.histogram(order, 30)
    bars = charts.trace(edges[:-1] + np.diff(edges) / 2, counts, type="bar")
    spread = charts.chart([bars | {"marker": {"color": theme.plain}}], across, {}, theme)
    figures = [study_parts.figure("Rows along the way", "a dip is a thin stretch", spread)]
    if time and found.times is not None:
        traces, up = _against_time(found, found.times, reference, time, theme)
        figures.insert(
            0, study_parts.figure("Order against time", "", charts.chart(traces, across, up, theme))
        )
    steps = found.path[np.unique(np.linspace(0, len(found.path) - 1, _MOST_STEPS).astype(int))]
    links = (study_parts.row_link(reference.ids[row], int(row)) for row in steps)
    chain = element(
        "details",
        element("summary", f"The shortest chain, from ○ to □, has {len(found.path):,} rows"),
        element("p", *links, className="links"),
    )
    return study_parts.finding(
        found, study_parts.across(*figures, kind="tall"), chain, study_parts.hint(_HOW)
    )


def _against_time(
    found: Trajectory, times: Floats, reference: Reference, time: str, theme: Theme
) -> tuple[list[charts.Trace], charts.Trace]:
    random, known = np.random.default_rng(0), np.flatnonzero(~np.isnan(times))
    rows = random.permutation(known[found.on_the_way[known]])[:_MOST_DOTS]
    stages, first = np.unique(times[known], return_index=True)
    heights = np.searchsorted(stages, times[rows]).astype(float)
    if len(stages) <= _MOST_STAGES:
        heights += random.uniform(-0.2, 0.2, len(rows))
    ticks = np.unique(np.linspace(0, len(stages) - 1, _MOST_STAGES).round().astype(int))
    column = column_of(reference, time).iloc[known[first[ticks]]]
    texts = [f"{v:.4g}" for v in column] if column.dtype.kind == "f" else list(as_text(column))
    if column.dtype.kind in "OTU" and column_of(reference, time).nunique() > len(stages):
        # Several labels, such as "64 TE" and "64 PE", hold one time.
        numbers = [f"{stage:g}" for stage in stages[ticks]]
        texts = numbers if all(map(str.startswith, texts, numbers)) else texts
    up = charts.axis(as_label(time), tickvals=ticks.tolist(), ticktext=list(map(as_label, texts)))
    marker = {"color": theme.plain, "size": 4, "opacity": 0.6}
    dots = charts.trace(found.order[rows], heights, mode="markers", marker=marker)
    return [dots | {"hoverinfo": "skip", "hovertemplate": ""}], up
