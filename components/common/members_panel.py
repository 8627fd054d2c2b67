"""What a group holds: its keywords, its typical rows, and those at its edge."""

from collections.abc import Sequence
from typing import Any

from mapcheck.components.common.elements import element
from mapcheck.components.common.row_preview import gallery, row_preview
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_search import pattern_for
from mapcheck.compute.data.row_texts import text_columns_of
from mapcheck.compute.evidence.naming.exemplars import Members

_TEXTS, _TEXTS_AT_THE_EDGE = 5, 3
_HITS_LISTED, _PICTURES_LISTED = 100, 48
_ON_TYPICAL = "The most central row, and then those that best stand for the others"
_ON_EDGE = "Those nearest to other rows, for their distance from the group’s own"


def members_panel(reference: Reference, members: Members, keywords: Sequence[str]) -> list[Any]:
    parts = [element("p", element("b", "Keywords "), ", ".join(keywords))] if keywords else []
    sample = element("span", "of a random sample", className="hint") if members.estimated else None
    kinds = (
        ("Typical rows", _ON_TYPICAL, members.typical, _TEXTS),
        ("At its edge", _ON_EDGE, members.edge, _TEXTS_AT_THE_EDGE),
    )
    for heading, meaning, rows, most in (kind for kind in kinds if len(kind[2])):
        shown = gallery(reference, rows if reference.dataset.pictures else rows[:most])
        parts += [element("h3", heading, sample, title=meaning), shown]
    return parts


def hits_panel(reference: Reference, rows: Ints, search: str) -> list[Any]:
    """The rows themselves, with the words that were searched for marked."""
    found = pattern_for(search)
    if text_columns_of(reference.dataset):
        listed = rows[:_HITS_LISTED]
        lines = [element("li", row_preview(reference, row, found)) for row in listed]
        shown = element("ul", *lines, className="row-list hits")
    else:
        shown = gallery(reference, listed := rows[:_PICTURES_LISTED])
    more = f"These are the first {len(listed)}. The download has them all."
    return [shown, element("p", more, className="hint")] if len(listed) < len(rows) else [shown]
