"""The atlas of small maps, and the stability surface."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.paint import ramp
from mapcheck.components.common.small_map import dots
from mapcheck.components.common.theme import Theme
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.findings import Atlas, SmallMap, Surface

_SHADES = 21


def atlas(found: Atlas, present: Mapping[str, Any]) -> list[Element]:
    """`present` holds the method's parameters and the reference's choices."""
    tiles = element("div", *(_tile(one, present) for one in found.maps), className="tiles")
    key = study_parts.hint(
        "Click a map to adopt it. T: trustworthiness. C: continuity. Alike: the Jaccard overlap of "
        "each row’s nearest with those on the present map. A selection shows in all of them."
    )
    return study_parts.finding(found, tiles, key)


def _tile(one: SmallMap, present: Mapping[str, Any]) -> Element:
    is_present = {**one.settings, **one.choices}.items() <= present.items()
    heading = element(
        "b", one.label, element("span", (" · now" if is_present else ""), className="hint")
    )
    if one.coords is None or one.islands is None:
        return element(
            "div", heading, study_parts.hint("On its way…", "on-its-way"), className="tile"
        )
    scores = (
        f"T {study_parts.score(one.trustworthiness, 3)} · C {study_parts.score(one.continuity, 3)}",
        f"{counted(one.islands, 'island')} · alike {study_parts.score(one.agreement)}",
    )
    return element(
        "button",
        heading,
        dots(one.coords, one.rows),
        *(element("span", line, className="hint") for line in scores),
        className="tile" + (" chosen" if is_present else ""),
        data_set=json.dumps(one.choices) if one.choices else None,
        data_typed=json.dumps(one.settings) if one.settings else None,
    )


def surface(found: Surface, theme: Theme) -> list[Element]:
    colours = ramp([theme.kinds["false"], theme.paper, theme.kinds["missing"]], 2 * _SHADES - 1)

    def cell(value: float) -> Element:
        if np.isnan(value):
            return element("td", "…", className="on-its-way")
        # Well short of the full colours, which would swallow the figures.
        shade = np.interp(value, [0, found.threshold, 1], [-0.65, 0, 0.65])
        style = {"background": colours[round((1 + shade) * (_SHADES - 1))]}
        return element("td", f"{value:.2f}", style=style)

    lines = zip(found.scales, found.values, strict=True)
    grid = study_parts.table(["", *found.columns], ([n, *map(cell, v)] for n, v in lines), "heat")
    alone = study_parts.table(
        ["", *found.means], [["mean", *map(cell, found.means.values())]], "heat"
    )
    return study_parts.finding(
        found,
        study_parts.figure("Two things varied", f"orange is under {found.threshold:.2f}", grid),
        study_parts.figure("One thing varied", "which the sentence rests on", alone),
        study_parts.actions(
            ("Show each row’s instability", {"overlay": "instability", "tab": "maps"})
        ),
    )
