"""Maps on matplotlib axes. Users' text needs `parse_math=False`, or "$1 to $2" is a formula."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from mapcheck.components.common.theme import LIGHT
from mapcheck.compute.arrays import Floats, Ints

# Beyond this a PDF or an SVG holds the points as one picture, so that it stays quick to open.
_MOST_VECTOR_POINTS = 5_000


def as_map_axes(ax: Axes) -> None:
    """Equal scales and no ticks, as positions on most maps are not measurements."""
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.08)
    ax.set_xticks([])
    ax.set_yticks([])
    for spine in ax.spines.values():
        spine.set_color(LIGHT.blank)


def as_chart_axes(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)


def point_style(rows: int) -> dict[str, Any]:
    """Keywords of `scatter`."""
    area = float(np.clip(12_000 / max(rows, 1), 0.5, 22))
    return {"s": area, "linewidths": 0, "rasterized": rows > _MOST_VECTOR_POINTS}


def colour_of_group(group: int) -> str:
    return LIGHT.blank if group < 0 else LIGHT.categories[group % len(LIGHT.categories)]


def draw_groups(ax: Axes, coords: Floats, labels: Ints, colours: Sequence[str] = ()) -> None:
    """`labels` holds each row's group, or -1. Shuffled, so that no group hides another."""
    palette = colours or [colour_of_group(group) for group in range(labels.max() + 1)]
    paint = to_rgba_array([*palette, LIGHT.blank])[labels]
    order = np.random.default_rng(0).permutation(len(coords))
    ax.scatter(coords[order, 0], coords[order, 1], c=paint[order], **point_style(len(coords)))
    as_map_axes(ax)
