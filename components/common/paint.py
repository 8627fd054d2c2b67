"""Colours for the points: a small palette, and one byte a row that picks from it."""

import base64
import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def packed(values: ArrayLike, dtype: str) -> dict[str, str]:
    """plotly.js's typed-array form, a third the size of a list."""
    return {
        "dtype": dtype,
        "bdata": base64.b64encode(np.asarray(values, f"<{dtype}").tobytes()).decode(),
    }


def paint(codes: ArrayLike, palette: Sequence[str]) -> dict[str, Any]:
    """Marker settings, with a stamp by which the browser can tell that it has drawn them."""
    stops = [*palette, palette[-1]]
    marker = {
        "color": packed(codes, "u1"),
        "colorscale": [[place / len(palette), colour] for place, colour in enumerate(stops)],
        "cmin": 0,
        "cmax": len(palette),
    }
    return {"marker": marker, "stamp": hashlib.sha256(repr(marker).encode()).hexdigest()[:12]}


def ramp(stops: Sequence[str], steps: int) -> list[str]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops])
    places = np.linspace(0, len(stops) - 1, steps)
    mixed = np.column_stack([np.interp(places, range(len(stops)), part) for part in channels.T])
    return ["#" + bytes(row).hex() for row in mixed.round().astype(np.uint8)]
