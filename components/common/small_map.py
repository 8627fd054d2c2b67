"""A small map, which assets/placed_maps.js draws."""

from typing import Any

from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.packing import packed, packed_coarsely
from mapcheck.compute.arrays import Floats, Ints


def dots(coords: Floats, rows: Ints | None = None, paint: dict[str, Any] | None = None) -> Element:
    """With the reference's `rows`, it follows the page's colour and selection."""
    payload = {"xy": packed_coarsely(coords), "paint": paint}
    if rows is not None:
        # A point that is no row, which is -1, becomes a place past the end of any data.
        payload["rows"] = packed(rows % 2**32, "u4")
    return element("mc-dots", payload=payload, role="img", aria_label="A small map")
