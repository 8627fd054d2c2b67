"""Colours for the points: a small palette, and one byte a row that picks from it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mapcheck.components.common.packing import packed

TOP_LAYER = 7


def paint(codes: ArrayLike, palette: Sequence[str], layers: ArrayLike = ()) -> dict[str, Any]:
    """`layers` has one for each colour, up to `TOP_LAYER`. Points of a higher one are on top."""
    on_top = np.asarray(layers, int).tolist()
    return {"codes": packed(codes, "u1"), "palette": list(palette), "layers": on_top}


def ramp(stops: Sequence[str], steps: int) -> list[str]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops])
    places = np.linspace(0, len(stops) - 1, steps)
    mixed = np.column_stack([np.interp(places, range(len(stops)), part) for part in channels.T])
    return ["#" + bytes(row).hex() for row in mixed.round().astype(np.uint8)]
