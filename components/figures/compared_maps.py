"""Two spaces' maps side by side, within one matplotlib axes."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mapcheck.components.common.theme import LIGHT
from mapcheck.components.figures.map_axes import as_map_axes, draw_groups, point_style
from mapcheck.components.figures.plain_charts import SMALL
from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.row_texts import excerpt
from mapcheck.compute.evidence.comparing.comparison_words import lead
from mapcheck.compute.evidence.comparing.differences_found import Differences
from mapcheck.compute.evidence.comparing.row_classes import Classes

_LONGEST_NAME = 26
# Of a letter, as a share of the font's size.
_LETTER_WIDTH = 0.6


def draw_comparison(
    ax: Axes,
    found: Differences,
    maps: Sequence[Floats],
    drawn_by: Sequence[str],
    classes: Classes | None,
) -> None:
    """With no classes, the colour is each row's overlap."""
    width, height = np.array(ax.bbox.size) * 72 / ax.figure.dpi
    size = float(np.clip(width / 50, 5.5, 10))
    letters = int(width / (_LETTER_WIDTH * size))
    ax.set_axis_off()
    ax.set_title(textwrap.fill(lead(found), letters), fontsize=size, loc="left", parse_math=False)
    key_height = _key(ax, classes, size, letters) if classes and classes.names else 4.5 * size
    bottom = min(0.4, key_height / height)
    top = 1 - min(0.25, 3.4 * size / height)
    panels = [ax.inset_axes((0.505 * side, bottom, 0.495, top - bottom)) for side in (0, 1)]
    _draw_maps(panels, found, maps, drawn_by, classes, size, letters // 2)
    if not (classes and classes.names):
        _colour_bar(panels[1], ax.inset_axes((0.3, 0.7 * bottom, 0.4, 0.15 * bottom)), found, size)


def draw_on_two_axes(
    panels: Sequence[Axes],
    found: Differences,
    maps: Sequence[Floats],
    drawn_by: Sequence[str],
    classes: Classes | None,
) -> None:
    """With the key under the second, and no sentence."""
    letters = int(panels[1].bbox.width * 72 / panels[1].figure.dpi / (_LETTER_WIDTH * SMALL))
    _draw_maps(panels, found, maps, drawn_by, classes, SMALL + 1, letters)
    if classes and classes.names:
        _key(panels[1], classes, SMALL, letters, loc="upper center", bbox_to_anchor=(0.5, -0.01))
    else:
        _colour_bar(panels[1], panels[1].inset_axes((0.2, -0.06, 0.6, 0.03)), found, SMALL)


def _draw_maps(
    panels: Sequence[Axes],
    found: Differences,
    maps: Sequence[Floats],
    drawn_by: Sequence[str],
    classes: Classes | None,
    size: float,
    letters: int,
) -> None:
    for side, (panel, coords) in enumerate(zip(panels, maps, strict=True)):
        heading = _heading(found, side, drawn_by[side], letters)
        panel.set_title(heading, fontsize=0.95 * size, pad=3, parse_math=False)
        if classes and classes.names:
            shown = _shown(classes)
            codes = np.append(np.where(shown, shown.cumsum() - 1, -1), -1)[classes.codes]
            draw_groups(panel, coords, codes)
        else:
            order = np.argsort(-found.overlap_by_row, kind="stable")
            x, y = coords[order].T
            kept = found.overlap_by_row[order]
            panel.scatter(x, y, c=kept, vmin=0, vmax=1, **point_style(len(coords)))
            as_map_axes(panel)


def _colour_bar(panel: Axes, room: Axes, found: Differences, size: float) -> None:
    bar = panel.figure.colorbar(panel.collections[0], cax=room, orientation="horizontal")
    bar.set_label(f"Share of {found.k} neighbours kept", fontsize=0.9 * size)
    room.tick_params(labelsize=0.9 * size)


def _heading(found: Differences, side: int, drawn_by: str, letters: int) -> str:
    scores = (("accuracy", found.accuracy, ".1%"), ("batch mixing", found.mixing, ".0%"))
    said = ", ".join(f"{name} {values[side]:{form}}" for name, values, form in scores if values)
    name = excerpt(found.matched.names[side], max(8, letters - len(drawn_by) - 3))
    return f"{name} ({drawn_by})\n{said}".strip()


def _shown(classes: Classes) -> np.typing.NDArray[np.bool_]:
    """The commonest, where there are more than colours."""
    return np.argsort(np.argsort(-classes.sizes, kind="stable")) < len(LIGHT.categories)


def _key(ax: Axes, classes: Classes, size: float, letters: int, **place: Any) -> float:
    """Gives its height, in points."""
    shown = np.flatnonzero(_shown(classes))
    names = [excerpt(classes.names[code], _LONGEST_NAME) for code in shown]
    colours = list(LIGHT.categories[: len(names)])
    if not np.isin(classes.codes, shown).all():
        names, colours = [*names, "other or none"], [*colours, LIGHT.blank]
    marks = [Line2D([], [], marker="o", markersize=0.6 * size, ls="", color=c) for c in colours]
    columns = int(np.clip(1.15 * letters // (max(map(len, names)) + 5), 1, len(names)))
    # Matplotlib leaves out a label that starts with an underscore.
    key = ax.legend(
        marks,
        [f" {name}" for name in names],
        **{"loc": "lower center", **place},
        ncols=columns,
        frameon=False,
        fontsize=0.9 * size,
        handletextpad=0,
        columnspacing=1,
        borderaxespad=0,
    )
    for text in key.get_texts():
        text.set_parse_math(False)
    return size * (1.4 * -(-len(names) // columns) + 0.8)
