"""Labels and suspects on the maps: colours, rings, notes for the hover, and their legends."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.components.common import legend
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.map_marks import Mark, symbols
from mapcheck.components.common.packing import packed
from mapcheck.components.common.paint import TOP_LAYER, paint
from mapcheck.components.common.plotly_text import shortened
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.short_labels import told_apart
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.labels.label_column import Labels
from mapcheck.compute.evidence.labels.label_findings import Audit

_COMMONEST_COLOURED = 12
_LONGEST_NAME = 40
# More would blot out the map.
_MOST_RINGS, _MOST_BOLD_RINGS = 1000, 300


@dataclass(frozen=True, eq=False)
class LabelColours:
    """The same on the tab, in its tables and in the overlay."""

    labels: Labels
    coloured: Ints
    """The labels that have a colour of their own."""
    theme: Theme

    @classmethod
    def of(cls, labels: Labels, theme: Theme) -> "LabelColours":
        most = len(theme.categories)
        most = most if len(labels.names) <= most else _COMMONEST_COLOURED
        return cls(labels, np.sort(np.argsort(-labels.sizes, kind="stable")[:most]), theme)

    def places(self, codes: Ints) -> Ints:
        """In a palette of the coloured labels, then the others, then no label."""
        table = np.full(len(self.labels.names) + 1, len(self.coloured))
        table[self.coloured], table[-1] = np.arange(len(self.coloured)), len(self.coloured) + 1
        return table[codes]

    def palette(self, other: str, blank: str) -> list[str]:
        return [*self.theme.categories[: len(self.coloured)], other, blank]

    def swatch(self, code: int) -> Any:
        palette = self.palette(self.theme.other, self.theme.blank)
        return legend.swatch(palette[int(self.places(np.array(code)))])

    @cached_property
    def _short_names(self) -> list[str]:
        return told_apart(self.labels.names, _LONGEST_NAME)

    def named(self, code: int) -> Element:
        name = self.labels.names[code]
        # An exported figure can follow a line break only between two pieces of text.
        pieces = re.findall(r"[^\s/_…-]{1,13}[\s/_…-]*|[\s/_…-]+", self._short_names[code])
        words = element("span", *(part for piece in pieces for part in (piece, element("wbr"))))
        return element("span", self.swatch(code), words, title=name, className="label-name")

    def entries(self, codes: Ints, palette: list[str], blank: str) -> list[Element]:
        names = [*(self._short_names[code] for code in self.coloured), "other labels", blank]
        counts = np.bincount(self.places(codes), minlength=len(palette))
        return [
            _entry(legend.swatch(colour), name, int(count))
            for colour, name, count in zip(palette, names, counts, strict=True)
            if count
        ]


def _entry(mark: Any, name: str, count: int) -> Element:
    label = element("span", name, className="legend-label", title=name)
    number = element("span", f"{count:,}", className="count")
    return element("span", mark, label, number, className="legend-entry")


def by_label(colours: LabelColours, audit: Audit) -> tuple[dict[str, Any], list[Any]]:
    """Paint for the tab's map, and its legend."""
    labels, palette = colours.labels, colours.palette(colours.theme.other, colours.theme.blank)
    painted = paint(colours.places(labels.codes), palette) | {"notes": _notes(audit)}
    return painted, [
        legend.title(labels.column),
        *colours.entries(labels.codes, palette, "no label"),
    ]


def rings(
    coords: Floats, rows: Ints, selected: Ints, called: str, theme: Theme
) -> tuple[list[Mark], Element]:
    """Around the first of these rows, and a large one for a single selected row. With a legend."""
    seen = rows[:_MOST_RINGS]
    if len(seen) < len(rows):
        called = f"top {len(seen):,} of the {called}"
    size, width = (9, 1.3) if len(seen) <= _MOST_BOLD_RINGS else (5, 0.6)
    marks = [symbols("marked", coords[seen], theme.ink, size, width)]
    if len(selected) == 1:
        marks.append(symbols("selected", coords[selected], theme.kinds["false"], 20, 3))
    return marks, _entry(element("span", "○", className="ring-key"), called, len(rows))


def overlay(colours: LabelColours, audit: Audit) -> tuple[dict[str, Any], list[Any]]:
    """Suspects in the colour of their likely label and on top of the rest, and the legend."""
    codes = np.full(len(audit.likely), -1)
    codes[audit.suspects] = audit.likely[audit.suspects]
    palette = colours.palette(colours.theme.ink, colours.theme.faultless)
    layers = [*[TOP_LAYER] * (len(palette) - 1), 0]
    painted = paint(colours.places(codes), palette, layers) | {"notes": _notes(audit)}
    title = f"{counted(len(audit.suspects), 'suspect')} in {audit.labels.column}"
    return painted, [legend.title(title), *colours.entries(codes, palette, "other rows")]


def _notes(audit: Audit) -> dict[str, Any]:
    """For the hover: the point at each place reads `texts[codes[place]]`, which may be empty."""
    rows, count = audit.suspects, len(audit.labels.names)
    places, pairs = pd.factorize(audit.labels.codes[rows] * count + audit.likely[rows])
    codes = np.zeros(len(audit.likely), np.int64)
    codes[rows] = places + 1
    names = [shortened(name, _LONGEST_NAME) for name in audit.labels.names]
    texts = [f"labelled {names[pair // count]}, likely {names[pair % count]}" for pair in pairs]
    return {"texts": ["", *texts], "codes": packed(codes, "u4")}
