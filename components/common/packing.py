"""Arrays on their way to a browser, where assets/map_arrays.js reads them."""

import base64
import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from plotly.utils import PlotlyJSONEncoder

from mapcheck.compute.arrays import Floats
from mapcheck.compute.sampling import is_large

_FULL = 2**16 - 1
# Of the spread of a map's middle half: the most that single precision may move a point.
_FINEST = 1e-5
_ROWS_FOR_THE_SPREAD = 1000


@dataclass(frozen=True, eq=False)
class Packed:
    dtype: str
    content: bytes
    is_kept: bool
    """Whether the page should hold on to it, as it may be needed again."""

    @cached_property
    def digest(self) -> str:
        return self.dtype + hashlib.sha256(self.content).hexdigest()[:16]

    def by_name(self) -> dict[str, Any]:
        return {"dtype": self.dtype, "digest": self.digest}

    def in_full(self) -> dict[str, Any]:
        return {"dtype": self.dtype, "bdata": base64.b64encode(self.content).decode()}


def packed(values: ArrayLike, dtype: str, is_kept: bool = True) -> Packed:
    return Packed(dtype, np.asarray(values, f"<{dtype}").tobytes(), is_kept)


def packed_points(coords: Floats) -> Packed:
    """x and y in turn. A large map takes half the bytes, where no zoom would show the loss."""
    if not is_large(len(coords)):
        return packed(coords, "f8")
    low, high = np.percentile(coords[:: len(coords) // _ROWS_FOR_THE_SPREAD + 1], [25, 75], axis=0)
    largest, single = max(coords.max(), -coords.min()), np.finfo(np.float32)
    is_fine = largest * float(single.eps) < _FINEST * (high - low).max()
    return packed(coords, "f4" if is_fine and 1e-30 < largest < 1e30 else "f8")


def packed_coarsely(coords: Floats) -> Packed:
    """To a 65,000th of the map, and no longer in its units."""
    low = coords.min(axis=0)
    longest = float((coords.max(axis=0) - low).max()) or 1
    return packed(np.round((coords - low) / longest * _FULL), "u2")


def as_json(value: Any, standing_for: Callable[[Packed], Any]) -> str:
    """Of components, figures and arrays. `standing_for` gives what is written for each array."""

    class Encoder(PlotlyJSONEncoder):  # type: ignore[misc]
        def default(self, obj: Any) -> Any:
            return standing_for(obj) if isinstance(obj, Packed) else super().default(obj)

    return json.dumps(value, cls=Encoder, separators=(",", ":"))
