"""Distances and density in the data, against those on each map."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from mapcheck.components.common import charts, study_parts
from mapcheck.components.common.elements import Element
from mapcheck.components.common.plotly_text import as_label
from mapcheck.components.common.theme import Theme
from mapcheck.compute.evidence.findings import Densities, Distances
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.umap import UMAP

_BINS = 20


def distances(
    found: Distances, specs: Sequence[MapSpec], islands: Sequence[str], theme: Theme
) -> list[Element]:
    maps = {spec.name: spec for spec in specs}
    diagrams = [
        study_parts.figure(
            maps[name].label,
            "Shepard diagram · "
            f"{'≈ ' if one.estimated else ''}{study_parts.score(one.correlation, 3)}",
            charts.chart(
                [charts.heat(one.counts, one.farthest, theme.colour_of_map(maps[name]))],
                charts.axis("distance in the data", showgrid=False),
                charts.axis("on the map", showgrid=False, showticklabels=False),
                theme,
            ),
        )
        for name, one in found.shepard.items()
    ]
    below = _between_islands(found, maps, islands, theme), _components(found, maps, theme)
    return study_parts.finding(found, study_parts.across(*diagrams), study_parts.across(*below))


def _between_islands(
    found: Distances, maps: Mapping[str, MapSpec], islands: Sequence[str], theme: Theme
) -> Element:
    title, true = "Between islands", found.between_islands["data"]
    if len(islands) < 3:
        problem = f"Distances can be compared from three islands on; this map has {len(islands)}."
        return study_parts.figure(title, "", study_parts.hint(problem))
    pairs = [f"{as_label(a)} and {as_label(b)}" for a, b in combinations(islands, 2)]
    traces = []
    for name, correlation in found.island_correlation.items():
        label = as_label(maps[name].label) + (
            f" {correlation:.2f}" if not np.isnan(correlation) else ""
        )
        seen = found.between_islands[name]
        marker = {"color": theme.colour_of_map(maps[name]), "size": 6, "opacity": 0.75}
        dots = charts.trace(true, seen / (seen.max() or 1), label, mode="markers", marker=marker)
        traces.append(dots | {"text": pairs, "hovertemplate": "%{text}<extra></extra>"})
    axes = charts.axis("distance in the data"), charts.axis("share of the longest", range=[0, 1.06])
    gloss = "a dot for each pair, on each map"
    return study_parts.figure(title, gloss, charts.chart(traces, *axes, theme))


def _components(found: Distances, maps: Mapping[str, MapSpec], theme: Theme) -> Element:
    traces = [
        charts.line(
            np.arange(len(counts)) + 1,
            counts,
            as_label(maps[name].label),
            theme.colour_of_map(maps[name]),
        )
        if name in maps
        else charts.line(np.arange(len(counts)) + 1, counts, "the data", theme.ink, "dash")
        for name, counts in reversed(found.components.items())
    ]
    counts = charts.log_axis("components", [1, 3, 10, 30, 100, 300, 1000, 10_000])
    chart = charts.chart(traces, charts.axis("k"), counts, theme)
    return study_parts.figure("Connected components", "of the graph of each row’s k nearest", chart)


def density(found: Densities, specs: Sequence[MapSpec], theme: Theme) -> list[Element]:
    maps, figures = {spec.name: spec for spec in specs}, []
    is_densmap = any(isinstance(s.method, UMAP) and s.method.densmap for s in specs)
    for name, on_map in found.on_map.items():
        counts = np.histogram2d(found.in_data, on_map, _BINS, [(0, 1)] * 2)[0]
        chart = charts.chart(
            [charts.heat(counts, [100, 100], theme.colour_of_map(maps[name]))],
            charts.axis("percentile of density in the data", showgrid=False),
            charts.axis("on the map", showgrid=False),
            theme,
        )
        title = "densMAP" if name == UMAP.name and is_densmap else maps[name].label
        figures.append(study_parts.figure(title, study_parts.score(found.correlation[name]), chart))
    steps = study_parts.actions(
        ("Back to plain UMAP" if is_densmap else "Try densMAP", {"densmap": not is_densmap}),
        ("Show it on every map", {"overlay": "density", "tab": "maps"}),
    )
    reading = study_parts.hint("Where a map keeps density, its rows lie along the rising diagonal.")
    return study_parts.finding(found, study_parts.across(*figures), reading, steps)
