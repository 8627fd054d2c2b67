"""The islands on their map, each with its verdict."""

from typing import Any

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from mapcheck.components.common.group_tags import tags_of
from mapcheck.components.common.map_figure import map_points
from mapcheck.components.common.map_marks import lines, symbols
from mapcheck.components.common.paint import paint
from mapcheck.components.common.theme import Theme
from mapcheck.components.common.verdict_marks import SIGNS, marked
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.reference import Reference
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
    grouping: Grouping | None,
    chain: Ints | None,
    theme: Theme,
    report: Report | None = None,
    reference: Reference | None = None,
) -> dict[str, Any]:
    """With the reference, the tags show its pictures."""
    over, count = [], len(grouping.names) if grouping else 0
    labels = grouping.labels if grouping else np.full(len(coords), -1)
    palette = [*(colour_of(n, theme) for n in range(count)), theme.other]
    painted = paint(np.where(labels < 0, count, labels), palette)
    tags = tags_of(reference, grouping, coords) if grouping else []
    if report and report.pairs:
        at = {
            one.name: np.array([tag["x"], tag["y"]])
            for one, tag in zip(report.islands, tags, strict=True)
        }
        ties = np.array(ties_of(report, at))
        over.append(lines("ties", ties, theme.verdicts["none"], 2, dotted=True))
        marks = _marks(report)
        for island, tag in zip(report.islands, tags, strict=True):
            tag |= {"verdict": island.boundary, "mark": marks[island.name]}
    ringed = coords[:0] if chain is None else coords[chain[:: 1 + len(chain) // _MOST_RINGED]]
    over.append(symbols("between", ringed, theme.ink, 9, 1))
    return map_points(coords, f"islands {key}") | {"paint": painted, "marks": over, "tags": tags}


def _marks(report: Report) -> dict[str, str]:
    """Each group's verdict, in as many words as there is room for."""
    is_roomy = len(report.islands) <= _MOST_IN_WORDS
    marks = {
        one.name: marked(one.boundary) if is_roomy else SIGNS[one.boundary]
        for one in report.islands
    }
    for one in report.continua:
        # Said once for a continuum, whose other pieces are tied to this one.
        marks |= dict.fromkeys(one.groups[1:], SIGNS["none"])
        if is_roomy and len(mates := sentences.named(one.groups[1:])) <= _LONGEST_MATES:
            marks[one.groups[0]] += f" with {mates}"
    return marks


def ties_of(report: Report, at: dict[str, Floats]) -> list[Floats]:
    """The ends of as few lines as join each continuum, by the groups that touch in the data."""
    joined = DisjointSet(at)
    pairs = [pair for pair in report.pairs if pair.boundary == "none"]
    pairs.sort(key=lambda p: (bool(p.via), np.linalg.norm(at[p.a] - at[p.b])))
    return [np.array([at[pair.a], at[pair.b]]) for pair in pairs if joined.merge(pair.a, pair.b)]
