"""Lines and symbols over a map, which assets/map_marks.js draws. Sizes are in pixels."""

from typing import Any, Literal

import numpy as np

from mapcheck.components.common.packing import packed
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fidelity.row_neighbours import Neighbourhood

Mark = dict[str, Any]
Symbol = Literal["circle", "square", "cross"]

# As in the table, and so that they cannot be taken for the colours of a column.
_ENDS: dict[str, tuple[Symbol, int]] = {
    "missing": ("circle", 7),
    "true": ("circle", 4),
    "false": ("cross", 6),
}


def lines(
    name: str, ends: Floats, colour: str, width: float, opacity: float = 1, dotted: bool = False
) -> Mark:
    """`ends` has two points for each line."""
    pen = {"colour": colour, "width": width, "opacity": opacity, "dotted": dotted}
    return {"name": name, "xy": packed(ends, "f8", is_kept=False), **pen}


def symbols(
    name: str,
    points: Floats,
    colour: str,
    size: float,
    width: float,
    symbol: Symbol = "circle",
    fill: str | None = None,
) -> Mark:
    pen = {"colour": colour, "width": width, "symbol": symbol, "size": size, "fill": fill}
    return {"name": name, "xy": packed(points, "f8", is_kept=False), **pen}


def neighbour_marks(around: Neighbourhood, name: str, coords: Floats, theme: Theme) -> list[Mark]:
    """From one row to its true, false and missing neighbours. The row's own mark is the last."""
    kinds, marks = np.array(around.kinds(name)), []
    for kind, (symbol, size) in _ENDS.items():
        others, colour = coords[around.others[kinds == kind]], theme.kinds[kind]
        ends = np.stack(np.broadcast_arrays(coords[around.row], others), axis=1)
        fill = colour if kind == "true" else None
        marks.append(lines(kind, ends, colour, 1.3, dotted=kind == "missing"))
        marks.append(symbols(f"{kind} ends", others, colour, size, 1.6, symbol, fill))
    return [*marks, symbols("row", coords[[around.row]], theme.ink, 9, 2.5, fill=theme.paper)]
