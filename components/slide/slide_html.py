"""A slide as elements, for the page and the report. assets/slide.css stacks them on a phone."""

from collections.abc import Iterable, Iterator

import numpy as np

from mapcheck.components.common.elements import Element, element
from mapcheck.components.slide.slide_shapes import (
    DASHES,
    HEIGHT,
    PANEL,
    WIDTH,
    Block,
    Box,
    Dots,
    Paragraph,
    Shape,
    Slide,
    Stroke,
    Text,
)

# The dots are drawn in so many rounds, so that no colour lies wholly over another.
_ROUNDS = 8
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def slide_view(slide: Slide) -> Element:
    on_map = [*_dots(slide.dots), *_marks(slide.on_map)]
    page = element(
        "div",
        _text("h2", slide.title, "slide-title"),
        _text("p", slide.advice, "slide-advice"),
        _svg(
            slide.map_box,
            on_map,
            className="slide-map",
            role="img",
            aria_label=slide.dots.description,
        ),
        _table(slide),
        _svg(slide.table_box, _marks(slide.bars), className="slide-bars", aria_hidden="true"),
        _text("p", slide.caveat, "slide-caveat"),
        _text("p", slide.small_print, "slide-source"),
        className="slide-page",
    )
    return element("div", page, className="slide")


def _length(points: float) -> str:
    return f"{100 * points / WIDTH:.3f}cqw"


def _placed(box: Box) -> dict[str, str]:
    across = {"left": _length(box.x), "width": _length(box.width)}
    return {**across, "top": f"{box.y / HEIGHT:.3%}", "height": _length(box.height)}


def _look(text: Text) -> dict[str, str]:
    look = {"textAlign": text.align, "padding": f"0 {_length(text.inset)}"}
    return look | ({"background": text.fill} if text.fill else {})


def _span(paragraph: Paragraph) -> Element:
    weight = "700" if paragraph.bold else "400"
    style = {"fontSize": _length(paragraph.size), "color": paragraph.colour, "fontWeight": weight}
    # The space keeps the words of two paragraphs apart when they are copied or read aloud.
    return [element("span", paragraph.text, style=style), " "]


def _text(tag: str, text: Text, kind: str) -> Element:
    style = _placed(text.box) | _look(text)
    return element(tag, *map(_span, text.paragraphs), style=style, className=kind)


def _table(slide: Slide) -> Element:
    rows = []
    for n, row in enumerate(slide.table):
        cells = [
            element(
                "td" if n or not cell.words else "th",
                *map(_span, cell.paragraphs),
                style={**_look(cell), "width": _length(cell.box.width)},
            )
            for cell in row.cells
        ]
        style = {"height": _length(row.cells[0].box.height)}
        style |= {"borderBottom": f"1px solid {row.rule}"} if row.rule else {}
        rows.append(element("tr", *cells, style=style))
    parts = element("thead", rows[0]), element("tbody", *rows[1:])
    return element("table", *parts, style=_placed(slide.table_box))


def _svg(box: Box, content: Iterable[Element], **attributes: str) -> Element:
    view = f"{box.x:g} {box.y:g} {box.width:g} {box.height:g}"
    return element("svg", *content, viewBox=view, style=_placed(box), **attributes)


def _rectangle(box: Box, fill: str, outline: str | None = None) -> Element:
    sides = {name: f"{getattr(box, name):.2f}" for name in ("x", "y", "width", "height")}
    return element("rect", fill=fill, stroke=outline, **sides)


def _dots(dots: Dots) -> Iterator[Element]:
    """A line of no length with round ends is a dot, in a dozen characters."""
    yield _rectangle(dots.box, PANEL)
    for rows in np.array_split(np.arange(len(dots.codes)), _ROUNDS):
        for code in np.unique(dots.codes[rows]):
            points = dots.points[rows[dots.codes[rows] == code]].tolist()
            yield element(
                "path",
                d="".join(f"M{x:.1f} {y:.1f}h0" for x, y in points),
                stroke=dots.palette[code],
                stroke_width=f"{dots.diameter:.2f}",
                stroke_linecap="round",
            )


def _marks(shapes: Iterable[Shape]) -> Iterator[Element]:
    for shape in shapes:
        if isinstance(shape, Stroke):
            yield element(
                "polyline",
                points=" ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points.tolist()),
                fill="none",
                stroke=shape.colour,
                stroke_width=shape.width,
                stroke_dasharray=" ".join(f"{n * shape.width:g}" for n in DASHES[shape.dash])
                or None,
            )
        elif isinstance(shape, Block):
            yield _rectangle(shape.box, shape.fill)
        else:
            if shape.fill:
                yield _rectangle(shape.box, shape.fill, shape.outline)
            for words, x, y, paragraph in shape.baselines():
                yield element(
                    "text",
                    words,
                    x=f"{x:.1f}",
                    y=f"{y:.1f}",
                    fill=paragraph.colour,
                    font_size=paragraph.size,
                    font_weight="700" if paragraph.bold else None,
                    text_anchor=_ANCHORS[shape.align],
                )
