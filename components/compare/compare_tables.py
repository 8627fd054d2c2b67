"""A comparison by group, its boundaries in each space, and its notes."""

from typing import Any

import numpy as np

from mapcheck.components.common import study_parts, verdict_marks
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.legend import swatch
from mapcheck.components.common.theme import Theme
from mapcheck.components.compare.map_pair import colouring_for
from mapcheck.compute.evidence.comparing import comparison_words as words
from mapcheck.compute.evidence.comparing.differences_found import Differences, pairs_in_order
from mapcheck.compute.evidence.comparing.measured import NearBoundaries
from mapcheck.compute.evidence.comparing.row_classes import Classes

_MOST_GROUPS = 100


def by_group(found: Differences, groups: Classes, theme: Theme) -> list[Element]:
    table, colouring = found.by_group(groups, None), colouring_for(found, groups, theme)
    paints = np.zeros(len(groups.names) + 1, np.int64)
    paints[groups.codes] = colouring.codes
    largest = np.sort(np.argsort(-groups.sizes, kind="stable")[:_MOST_GROUPS])
    lines = []
    for code in largest.tolist():
        rows, overlap, *accuracy = table.iloc[code].tolist()
        name = _group_button(groups, code, swatch(colouring.palette[paints[code]]))
        bar = element(
            "td",
            f"{overlap:.0%}",
            className="overlap-bar",
            style={"backgroundSize": f"{overlap:.0%} 60%"},
        )
        lines.append(
            [name, f"{rows:,.0f}", bar, *("–" if np.isnan(a) else f"{a:.0%}" for a in accuracy)]
        )
    headings: list[Any] = ["Group", "Rows", "Overlap"]
    headings += [_two_lines("Accuracy in", name) for name in found.matched.names if found.labels]
    said = f"Overlap is the share of a row’s {found.k} nearest rows that are the same in both."
    if not found.labels:
        said += " With no label, the groups are the rows that share an island on both maps."
    if rest := len(groups.names) - len(largest):
        said += f" {rest:,} smaller groups are not listed; the download has every row."
    return [study_parts.table(headings, lines, "by-group"), study_parts.hint(said)]


def boundaries(found: Differences, groups: Classes, judged: NearBoundaries) -> list[Element]:
    lines = [
        [
            element(
                "button",
                " and ".join(names := [groups.names[code] for code in judged.pairs[pair]]),
                title=f"Select: {' and '.join(names)}",
                data_groups=",".join(map(str, judged.pairs[pair])),
            ),
            *(
                verdict_marks.badge(kind)
                if kind
                else element("span", "Not tested", className="hint")
                for kind in judged.kinds[:, pair].tolist()
            ),
        ]
        for pair in pairs_in_order(judged)
    ]
    table = study_parts.table(["Between", *found.matched.names], lines, "by-pair")
    return [element("p", words.on_boundaries(found, groups, judged)), table if lines else None]


def notes(found: Differences) -> list[Element]:
    return [element("ul", *(element("li", note) for note in words.notes(found)))]


def _group_button(groups: Classes, code: int, mark: Any) -> Element:
    name = groups.names[code]
    return element("button", mark, name, title=f"Select: {name}", data_groups=code)


def _two_lines(first: str, name: str) -> Element:
    return element("span", first, element("br"), name, title=f"{first} {name}")
