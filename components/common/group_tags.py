"""The names of groups on a map. assets/tags.js finds each a place where it hides no other."""

from typing import Any

import numpy as np

from mapcheck.components.common.elements import Element
from mapcheck.components.common.study_parts import button
from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.short_labels import told_apart
from mapcheck.compute.evidence.islands.grouping import Grouping

_PICTURES = 3
_LONGEST_NAME = 40


def tags_of(
    reference: Reference | None, grouping: Grouping, coords: Floats, with_names: bool = True
) -> list[dict[str, Any]]:
    """Without the reference they have no pictures."""
    tags, short = [], told_apart(grouping.names, _LONGEST_NAME)
    for group, name in enumerate(grouping.names):
        caption = grouping.caption_of(name)
        label, pictures = caption.beside_the_name, []
        if reference and reference.dataset.pictures:
            pictures = reference.positions[list(caption.typical[:_PICTURES])].tolist()
        x, y = middle_of(coords[grouping.labels == group]).tolist()
        shown = short[group] if with_names or caption.basis == "name" else ""
        tags.append(
            {
                "x": x,
                "y": y,
                "name": shown,
                "label": label,
                "brief": caption.in_brief,
                "pictures": pictures,
            }
        )
    return tags


def tags_switch(are_shown: bool) -> Element:
    words, view = ("Hide names", "off") if are_shown else ("Show names", "")
    return button(words, {"tags": view}, className="button", title="Of the groups, on the maps")


def middle_of(points: Floats) -> Floats:
    """One of the points, as the middle of a curved island lies outside it."""
    return np.asarray(points[np.square(points - np.median(points, axis=0)).sum(axis=1).argmin()])
