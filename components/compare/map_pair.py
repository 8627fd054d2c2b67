"""The two linked maps, which assets/placed_maps.js draws, and their legend."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.components.common import legend
from mapcheck.components.common.colouring import Colouring, colour_by
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.packing import packed, packed_points
from mapcheck.components.common.paint import ramp
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.errors import without_flags
from mapcheck.compute.evidence.comparing.differences_found import Differences
from mapcheck.compute.evidence.comparing.row_classes import Classes


def colouring_for(found: Differences, classes: Classes | None, theme: Theme) -> Colouring:
    """With no classes, by each row's overlap."""
    if classes is None or not classes.names:
        palette, ticks = ramp(theme.ramp, found.k + 1), ["none", "half", f"all {found.k}"]
        return Colouring("Neighbours kept", found.scores.shared, palette, {}, ticks)
    values = pd.Series(classes.in_words(classes.codes)).astype(TEXT)
    return replace(colour_by(values, theme, classes.names), name=classes.column or "Islands")


def key(colouring: Colouring) -> list[Any]:
    counts = np.bincount(colouring.codes, minlength=len(colouring.palette))
    entries = [
        element(
            "button",
            legend.swatch(colouring.palette[code]),
            element("span", label, className="legend-label"),
            element("span", f"{counts[code]:,}", className="count"),
            className="legend-entry",
            title=f"Select: {label}",
            data_paint=code,
        )
        for code, label in colouring.labels.items()
        if counts[code]
    ]
    bar = [legend.bar(colouring.palette, colouring.ticks)] if colouring.ticks else []
    return [legend.title(colouring.name), *bar, *entries]


def maps(
    found: Differences,
    coords: Sequence[Floats],
    drawn_by: Sequence[str],
    places: Ints,
    colouring: Colouring,
    groups: Classes | None,
) -> list[Element]:
    """`places` are the rows as the rest of the page numbers them."""
    of_rows: dict[str, Any] = {"rows": packed(places, "u4"), "paint": colouring.paint()}
    of_rows |= {"shared": packed(found.scores.shared, "u1"), "k": found.k}
    of_rows["labels"] = {str(code): label for code, label in colouring.labels.items()}
    if groups:
        of_rows["groups"] = packed(groups.codes + 1, "u4")
    figures = []
    for side, points in enumerate(coords):
        picture = element(
            "mc-linked-map",
            payload={"xy": packed_points(points), **of_rows},
            role="img",
            aria_label=f"A map of {found.matched.names[side]}",
        )
        figures.append(_figure(found, side, drawn_by[side], picture))
    return figures


def waiting(found: Differences, problem: str) -> list[Element]:
    words = without_flags(problem) or "Fitting the map…"
    return [_figure(found, side, "", element("p", words, className="hint")) for side in (0, 1)]


def _figure(found: Differences, side: int, how: str, picture: Element) -> Element:
    name, space = found.matched.names[side], ", ".join(found.matched.sides[side].summary[1:])
    scores = (("Accuracy", found.accuracy, ".1%"), ("Batch mixing", found.mixing, ".0%"))
    figures = [
        element("span", f"{what} ", element("b", f"{values[side]:{form}}"))
        for what, values, form in scores
        if values
    ]
    is_better = found.better == side
    mark = element("span", "✓ Better", className="badge valley") if is_better else None
    heading = element("h3", name, element("span", how, className="hint"), title=f"{name}: {space}")
    return element(
        "figure",
        heading,
        element("p", *figures, mark, className="space-scores"),
        picture,
        data_space=f"{name}: {space}",
    )
