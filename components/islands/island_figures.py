"""The islands on their map, each with its verdict."""

from typing import Any

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from mapcheck.components.common.map_figure import map_figure
from mapcheck.components.common.paint import paint
from mapcheck.components.common.plotly_text import as_label, as_plain_text, shortened
from mapcheck.components.common.theme import FONT, Theme
from mapcheck.components.common.verdict_marks import SIGNS, marked
from mapcheck.components.islands.tag_placement import free_places
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.islands import sentences
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report

_MOST_IN_WORDS, _LONGEST_MATES = 12, 10
_MOST_RINGED = 1500


def colour_of(island: int, theme: Theme) -> str:
    return theme.categories[island % len(theme.categories)]


def island_map(
    coords: Floats,
    key: str,
    drawn: Ints | slice,
    grouping: Grouping | None,
    chain: Ints | None,
    theme: Theme,
    report: Report | None = None,
) -> dict[str, Any]:
    figure, count = map_figure(coords[drawn], key), len(grouping.names) if grouping else 0
    labels = grouping.labels if grouping else np.full(len(coords), -1)
    palette = [*(colour_of(n, theme) for n in range(count)), theme.other]
    painted = paint(np.where(labels < 0, count, labels)[drawn], palette)
    names = grouping.names if grouping else ()
    at = {name: middle_of(coords[labels == n]) for n, name in enumerate(names)}
    figure["layout"] |= {
        "annotations": _tags(at, report, coords[drawn], theme),
        "shapes": _ties(report, at, theme) if report else [],
    }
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
    painted["stamp"] += repr(figure["layout"]["annotations"])
    return {**figure, "map": f"islands {key}", "paint": painted, "extra": [rings]}


def _tags(
    at: dict[str, Floats], report: Report | None, coords: Floats, theme: Theme
) -> list[dict[str, Any]]:
    """Each group's name, and its verdict in as many words as there is room for."""
    verdicts = {one.name: one.boundary for one in report.islands} if report and report.pairs else {}
    words = {name: shortened(name) for name in at}
    marks = {name: marked(kind) for name, kind in verdicts.items()}
    if len(at) > _MOST_IN_WORDS:
        marks = {name: SIGNS[kind] for name, kind in verdicts.items()}
    for one in report.continua if report else ():
        # Said once for a continuum, whose other pieces are tied to this one.
        marks |= dict.fromkeys(one.groups[1:], SIGNS["none"])
        if (
            len(at) <= _MOST_IN_WORDS
            and len(mates := sentences.named(one.groups[1:])) <= _LONGEST_MATES
        ):
            marks[one.groups[0]] += f" with {mates}"
    texts = [f"{words[name]} {marks.get(name, '')}" for name in at]
    offsets = free_places(np.array([*at.values()]), texts, coords) if at else []
    tags = []
    for name, (right, up) in zip(at, offsets, strict=True):
        colour = theme.verdicts[verdicts.get(name, "unknown")]
        mark = (
            f' <span style="color:{colour}">{as_plain_text(marks[name])}</span>'
            if name in marks
            else ""
        )
        tags.append(
            {
                **dict(zip("xy", at[name].tolist(), strict=True)),
                "text": f"<b>{as_label(name)}</b>{mark}",
                "ax": right,
                "ay": -up,
                "arrowhead": 0,
                "arrowwidth": 1,
                "arrowcolor": theme.muted,
                "font": {"family": FONT, "size": 12, "color": theme.ink},
                "bgcolor": theme.paper,
                "bordercolor": colour,
                "borderpad": 2,
                "opacity": 0.94,
            }
        )
    return tags


def _ties(report: Report, at: dict[str, Floats], theme: Theme) -> list[dict[str, Any]]:
    """As few lines as join the groups of each continuum, by those that touch in the data."""
    joined, lines = DisjointSet(at), []
    pairs = [pair for pair in report.pairs if pair.boundary == "none"]
    for pair in sorted(pairs, key=lambda p: (bool(p.via), np.linalg.norm(at[p.a] - at[p.b]))):
        if joined.merge(pair.a, pair.b):
            ends = dict(
                zip(("x0", "y0", "x1", "y1"), np.r_[at[pair.a], at[pair.b]].tolist(), strict=True)
            )
            pen = {"color": theme.verdicts["none"], "width": 2, "dash": "dot"}
            lines.append({"type": "line", **ends, "line": pen})
    return lines


def middle_of(points: Floats) -> Floats:
    """One of the points, as the middle of a curved island lies outside it."""
    return np.asarray(points[np.square(points - np.median(points, axis=0)).sum(axis=1).argmin()])
