"""A slide drawn by matplotlib, as PNG or as SVG whose text stays text."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from mapcheck.components.common.theme import LIGHT
from mapcheck.components.slide.slide_fonts import fonts_for
from mapcheck.components.slide.slide_shapes import (
    DASHES,
    FONTS,
    HEIGHT,
    PANEL,
    WIDTH,
    Block,
    Box,
    Dots,
    Shape,
    Slide,
    Stroke,
)

_POINTS_PER_INCH, _PNG_DPI, _DOTS_DPI = 72, 144, 288
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "slide", "font.sans-serif": list(FONTS)}
# matplotlib's settings belong to the whole process.
_drawing = threading.Lock()


def as_png(slide: Slide) -> bytes:
    about = {"Software": None, "Title": slide.title.words}
    with _own_settings():
        return _saved(_figure(slide, fonts_for(slide.letters)[0]), "png", _PNG_DPI, about)


def as_svg(slide: Slide) -> bytes:
    about = {"Creator": None, "Date": None, "Title": slide.title.words}
    with _own_settings():
        return _saved(_figure(slide, ["sans-serif"]), "svg", _DOTS_DPI, about)


def dots_as_png(dots: Dots) -> bytes:
    with _own_settings():
        figure, ax = _page(dots.box)
        _draw_dots(ax, dots)
        return _saved(figure, "png", _DOTS_DPI, {"Software": None})


@contextmanager
def _own_settings() -> Iterator[None]:
    """Whatever style the user's notebook has. `font_note` speaks of missing characters."""
    with _drawing, style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _saved(figure: Figure, kind: str, dpi: int, about: dict[str, Any]) -> bytes:
    figure.savefig(file := io.BytesIO(), format=kind, dpi=dpi, metadata=about)
    return file.getvalue()


def _page(box: Box) -> tuple[Figure, Axes]:
    inches = box.width / _POINTS_PER_INCH, box.height / _POINTS_PER_INCH
    figure = Figure(inches, facecolor=LIGHT.paper)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(box.x, box.right), ylim=(box.bottom, box.y))
    ax.set_axis_off()
    return figure, ax


def _figure(slide: Slide, fonts: list[str]) -> Figure:
    figure, ax = _page(Box(0, 0, WIDTH, HEIGHT))
    _draw_dots(ax, slide.dots)
    shapes, box = slide.shapes, slide.table_box
    for row in slide.table:
        y = row.cells[0].box.bottom
        if row.rule:
            shapes.append(Stroke("Rule", np.array([[box.x, y], [box.right, y]]), row.rule, 0.75))
    for depth, shape in enumerate(shapes, 2):
        _draw(ax, shape, fonts, depth)
    return figure


def _draw_dots(ax: Axes, dots: Dots) -> None:
    _fill(ax, dots.box, PANEL, None, 0)
    paint = to_rgba_array(dots.palette)[dots.codes]
    x, y = dots.points.T
    ax.scatter(x, y, dots.diameter**2, paint, linewidths=0, rasterized=True, zorder=1)


def _fill(ax: Axes, box: Box, fill: str, outline: str | None, depth: int) -> None:
    look: dict[str, Any] = {"facecolor": fill, "edgecolor": outline or "none", "linewidth": 1}
    ax.add_patch(Rectangle((box.x, box.y), box.width, box.height, zorder=depth, **look))


def _draw(ax: Axes, shape: Shape, fonts: list[str], depth: int) -> None:
    if isinstance(shape, Stroke):
        x, y = shape.points.T
        dashes: Any = (0, DASHES[shape.dash]) if DASHES[shape.dash] else "solid"
        line = Line2D(x, y, linewidth=shape.width, linestyle=dashes, color=shape.colour)
        line.set(zorder=depth, solid_capstyle="butt")
        ax.add_line(line)
    elif isinstance(shape, Block):
        _fill(ax, shape.box, shape.fill, None, depth)
    else:
        if shape.fill:
            _fill(ax, shape.box, shape.fill, shape.outline, depth)
        for words, across, down, paragraph in shape.baselines():
            ax.text(
                across,
                down,
                words,
                color=paragraph.colour,
                family=fonts,
                size=paragraph.size,
                weight="bold" if paragraph.bold else "normal",
                horizontalalignment=shape.align,
                parse_math=False,
                zorder=depth,
            )
