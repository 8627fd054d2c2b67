"""A small map, which assets/pictures.js draws."""

from collections.abc import Sequence

import numpy as np

from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.paint import packed
from mapcheck.compute.arrays import Floats, Ints

_FULL = 2**16 - 1


def dots(
    coords: Floats, rows: Ints | None = None, colours: tuple[Ints, Sequence[str]] | None = None
) -> Element:
    """With the reference's `rows`, it follows the page's colour and selection."""
    low, high = coords.min(axis=0), coords.max(axis=0)
    longest = float((high - low).max()) or 1
    x, y = np.round(((coords - (low + high) / 2) / longest + 0.5).clip(0, 1) * _FULL).T
    reach = np.maximum((high - low) / longest, 0.01).round(4).tolist()
    payload = {"x": packed(x, "u2"), "y": packed(y, "u2"), "reach": reach}
    if rows is not None:
        payload["rows"] = packed(rows % 2**32, "u4")
    if colours:
        payload |= {"codes": packed(colours[0], "u1"), "palette": list(colours[1])}
    return element("mc-dots", payload=payload, role="img", aria_label="A small map")
