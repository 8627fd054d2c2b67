"""Lines, bars, grids and maps on matplotlib axes, in one style."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from mapcheck.components.common.theme import LIGHT
from mapcheck.components.figures.map_axes import as_chart_axes, as_map_axes, point_style
from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.short_labels import told_apart

SMALL = 8
_LONGEST_LABEL = 32
# So that lines can be told apart in print, and where one covers another.
_DASHES = ("-", "--", "-.", ":")
# The width of an average letter, as a share of the type's size.
_LETTER = 0.56
_MOST_GIVEN_UP = 0.6


def wrapped(ax: Axes, words: str, size: float, most_lines: int, with_key: bool = False) -> str:
    """To about the width of the axes."""
    letters = max(letters_across(ax, size, with_key), 20)
    return textwrap.fill(words, letters, max_lines=most_lines, placeholder=" …")


def letters_across(ax: Axes, size: float, with_key: bool = False) -> int:
    pixels = ax.get_position().width * ax.figure.bbox.width + with_key * _overhang(ax)
    return int(pixels * 72 / ax.figure.dpi / (_LETTER * size))


def _overhang(ax: Axes) -> float:
    """Of a legend on the right, in pixels."""
    legend = ax.get_legend()
    return max(0, legend.get_window_extent().x1 - ax.bbox.x1) if legend else 0


def titled(ax: Axes, words: str, size: float = 10) -> None:
    """Call it last, as long tick labels and legends narrow the axes."""
    if (figure := ax.get_figure(root=True)) and (layout := figure.get_layout_engine()):
        layout.execute(figure)
        if ax.get_adjustable() == "datalim":
            # Each trial of the layout widens a map's limits, and none narrows them again.
            ax.autoscale()
    else:
        _give_up(ax, right=_overhang(ax))
    ax.set_title(
        wrapped(ax, words, size, 3, with_key=True), loc="left", fontsize=size, parse_math=False
    )


def captioned(ax: Axes, words: str) -> None:
    """Under a map, which has no other label there."""
    looks: dict[str, Any] = {"fontsize": SMALL, "color": LIGHT.muted, "multialignment": "left"}
    ax.set_xlabel(wrapped(ax, words, SMALL, 9), loc="left", parse_math=False, **looks)
    if (figure := ax.get_figure(root=True)) and not figure.get_layout_engine():
        # Such a figure leaves room for one line.
        _give_up(ax, below=1.2 * SMALL * ax.get_xlabel().count("\n") * figure.dpi / 72)


def _give_up(ax: Axes, right: float = 0, below: float = 0) -> None:
    """So many pixels of the axes, in a figure that makes no room by itself."""
    box = ax.get_position(original=True)
    across, up = np.clip(np.array([right, below]) / ax.bbox.size, 0, _MOST_GIVEN_UP) * box.size
    ax.set_position((box.x0, box.y0 + up, box.width - across, box.height - up))
    # So that a later tight_layout() still moves it.
    ax.set_in_layout(True)


def with_legend(ax: Axes, **options: Any) -> None:
    legend = ax.legend(frameon=False, fontsize=SMALL, **options)
    for text in legend.get_texts():
        text.set_parse_math(False)


def colour_of_series(name: str, number: int) -> str:
    return LIGHT.methods.get(name) or LIGHT.categories[number % len(LIGHT.categories)]


def lines(ax: Axes, x: ArrayLike, series: Mapping[str, ArrayLike], across: str, up: str) -> None:
    for number, (name, values) in enumerate(series.items()):
        pen = colour_of_series(name, number)
        ax.plot(
            x,
            values,
            label=name,
            color=pen,
            linestyle=_DASHES[number % len(_DASHES)],
            marker="o" if np.size(x) == 1 else "",
        )
    ax.set(xlabel=across, ylabel=up)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    as_chart_axes(ax)


def bars(
    ax: Axes,
    names: Sequence[str],
    values: ArrayLike,
    across: str,
    colours: str | Sequence[str] = LIGHT.plain,
    errors: ArrayLike | None = None,
) -> None:
    """From the top down."""
    places = np.arange(len(names))
    ax.barh(places, values, color=colours, xerr=errors, height=0.7)
    ax.set_yticks(places, told_apart(list(names), _LONGEST_LABEL), parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.set_xlabel(across)
    as_chart_axes(ax)


def grid(ax: Axes, values: Floats, rows: Sequence[str], columns: Sequence[str]) -> None:
    """Of shares, from 0 to 1."""
    ax.imshow(values, vmin=0, vmax=1, cmap="Blues", aspect="auto")
    for axis, names in ((ax.xaxis, columns), (ax.yaxis, rows)):
        labels = told_apart(list(names), _LONGEST_LABEL)
        axis.set_ticks(range(len(names)), labels, parse_math=False, fontsize=SMALL)
    if sum(map(len, columns)) > 50:
        ax.tick_params("x", labelrotation=90)
    for (row, column), value in np.ndenumerate(values):
        if value >= 0.005:
            ink = LIGHT.paper if value > 0.6 else LIGHT.ink
            ax.text(
                column, row, f"{value:.2f}", ha="center", va="center", color=ink, size=SMALL - 1
            )


def spread_of(ax: Axes, series: Mapping[str, Floats], across: str) -> None:
    """Of values from 0 to 1."""
    for number, (name, values) in enumerate(series.items()):
        counts, edges = np.histogram(values[np.isfinite(values)].clip(0, 1), 25, (0, 1))
        ax.stairs(counts, edges, label=name, color=colour_of_series(name, number), linewidth=1.5)
    ax.set(xlabel=across, ylabel="rows")
    as_chart_axes(ax)


def dots(ax: Axes, x: Floats, y: Floats, colour: str = LIGHT.plain, label: str = "") -> None:
    ax.scatter(x, y, color=colour, label=label, **point_style(len(x)))


def bare_map(ax: Axes, coords: Floats) -> None:
    dots(ax, coords[:, 0], coords[:, 1])
    as_map_axes(ax)


def errors_on_map(ax: Axes, coords: Floats, penalties: Floats, kind: str) -> None:
    """`kind` is "false" or "missing". The worst rows are on top, and unscored ones are left out."""
    order = np.argsort(penalties)[: np.isfinite(penalties).sum()]
    ramp = LinearSegmentedColormap.from_list(kind, [LIGHT.faultless, LIGHT.kinds[kind]])
    norm = PowerNorm(0.5, 0, max(float(np.nanquantile(penalties, 0.99)), 1))
    style = point_style(len(order))
    points = ax.scatter(
        coords[order, 0], coords[order, 1], c=penalties[order], cmap=ramp, norm=norm, **style
    )
    bar = ax.figure.colorbar(points, ax=ax, shrink=0.6, extend="max")
    bar.set_label(f"{kind} neighbours: sum of (rank − k)", fontsize=SMALL)
    bar.ax.tick_params(labelsize=SMALL)
    as_map_axes(ax)


def panels_in(ax: Axes, titles: Sequence[str], most_across: int = 4) -> list[Axes]:
    """Small axes that fill the one given."""
    down = math.ceil(len(titles) / most_across)
    across = math.ceil(len(titles) / down)
    ax.set_axis_off()
    panels = []
    for number, title in enumerate(titles):
        row, column = divmod(number, across)
        box = (column / across, 1 - (row + 1) / down, 0.95 / across, 0.78 / down)
        panels.append(ax.inset_axes(box))
        panels[-1].set_title(title, fontsize=SMALL, parse_math=False)
    return panels
