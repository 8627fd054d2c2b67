"""A picture as SVG, which needs no script and so also prints."""

import math
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.theme import FONT, Theme
from mapcheck.compute.arrays import Floats
from mapcheck.compute.claims.checks import Picture
from mapcheck.compute.data.short_labels import told_apart

_WIDTH, _LINE = 340, 17
_LETTER, _LINE_OF_TEXT = 6.4, 13
_LONGEST_LABEL, _LETTERS_ACROSS = 26, 52


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def over(cls, values: ArrayLike, start: float, end: float, room: float = 0.04) -> "_Axis":
        low, high = (float(np.min(values)), float(np.max(values))) if np.size(values) else (0, 1)
        margin = room * (high - low) if high > low else abs(low) / 10 or 1
        return cls(low - margin, high + margin, start, end)

    def __call__(self, values: ArrayLike) -> Floats:
        shares = (np.asarray(values, float) - self.low) / (self.high - self.low)
        return np.asarray(self.start + shares * (self.end - self.start)).round(1)

    def ticks(self) -> list[float]:
        decade = 10 ** math.floor(math.log10((self.high - self.low) / 2.2))
        step = next(n * decade for n in (5, 2, 1) if n * decade <= (self.high - self.low) / 2.2)
        return [n * step for n in range(math.ceil(self.low / step), int(self.high // step) + 1)]


def svg(picture: Picture, colours: Mapping[str, str], theme: Theme, height: int = 104) -> Element:
    """`colours` is by the names of the series. Others get the next of the theme's."""
    spare = iter((theme.plain,) if len(picture.series) == 1 else theme.categories * 2)
    pens = [colours.get(one.name) or next(spare, theme.plain) for one in picture.series]
    if picture.kind == "bars":
        marks, height = _bars(picture, colours, theme)
    elif picture.kind == "map":
        marks = _map(picture, pens, height)
    else:
        marks = _plot(picture, pens, theme, height)
    # Labels take as many lines as they need, above and below the marks.
    above = [_text(0, 0, line) for line in _wrapped(picture.y)] + _key(picture, pens)
    below = [_text(_WIDTH / 2, 0, line, "middle") for line in _wrapped(picture.x)]
    top = -_LINE_OF_TEXT * len(above)
    for start, lines in ((top, above), (height, below)):
        for n, line in enumerate(lines):
            line["props"]["y"] = start + _LINE_OF_TEXT * n + 10
    marks += [*above, *below]
    told = ", ".join(filter(None, (picture.y, picture.x))) or "A small map"
    looks = {"font_family": FONT, "font_size": 11, "fill": theme.muted, "className": "sketch"}
    box = f"0 {top} {_WIDTH} {height - top + _LINE_OF_TEXT * len(below) + 1}"
    return element("svg", *marks, viewBox=box, role="img", aria_label=told, **looks)


def _key(picture: Picture, pens: list[str]) -> list[Element]:
    """Its lines."""
    if picture.kind in ("bars", "map") or len(picture.series) < 2:
        return []
    names = told_apart([one.name for one in picture.series], _LETTERS_ACROSS - 4)
    lines, used = list[Element](), _LETTERS_ACROSS
    for one, name, pen in zip(picture.series, names, pens, strict=True):
        if not any(one.y):
            continue
        if (used := used + len(name) + 3) > _LETTERS_ACROSS:
            lines.append(element("text", x=_WIDTH, text_anchor="end"))
            used = len(name) + 3
        lines[-1]["props"]["children"] += [element("tspan", " ● ", fill=pen), name]
    return lines


def _bars(picture: Picture, colours: Mapping[str, str], theme: Theme) -> tuple[list[Element], int]:
    """And their height."""
    labels = [_wrapped(one.name, _LONGEST_LABEL) for one in picture.series]
    values = [one.x[0] for one in picture.series]
    left = round(_LETTER * max(16, *(len(line) for label in labels for line in label)) + 10)
    x = _Axis.over([0, 1, picture.line or 0, *values], left, _WIDTH - 34, 0)
    marks, top = [], 5
    for one, label, value in zip(picture.series, labels, values, strict=True):
        start, end = sorted(x([0, value]))
        marks += [
            *(_text(left - 6, top + 10 + _LINE_OF_TEXT * n, t, "end") for n, t in enumerate(label)),
            _box(x.start, top + 1, x.end - x.start, 10, theme.grid),
            _box(start, top + 1, end - start, 10, colours.get(one.name, theme.plain)),
            _text(_WIDTH, top + 10, f"{value:.{int(value != round(value)) * 2}f}", "end"),
        ]
        top += _LINE + _LINE_OF_TEXT * max(len(label) - 1, 0)
    if picture.line is not None:
        at = float(x(picture.line))
        marks.append(_rule(at, 1, at, top, theme))
    return marks, top


def _map(picture: Picture, pens: list[str], height: int) -> list[Element]:
    both = np.hstack([np.array([one.x, one.y]) for one in picture.series])
    middle, spans = (both.min(axis=1) + both.max(axis=1)) / 2, np.ptp(both, axis=1)
    reach = max(spans / [_WIDTH - 10, height - 10]) or 1
    x, y = (
        _Axis(centre - reach * size / 2, centre + reach * size / 2, start, size - start)
        for centre, size, start in zip(middle, (_WIDTH, height), (0, height), strict=True)
    )
    return [_dots(x(s.x), y(s.y), pen) for s, pen in zip(picture.series, pens, strict=True)]


def _plot(picture: Picture, pens: list[str], theme: Theme, height: int) -> list[Element]:
    heights = [np.array(one.y) for one in picture.series]
    if picture.kind == "stacks":
        # A square root, so that a thin chain shows beside a dense island.
        heights = list(np.sqrt(np.cumsum(heights, axis=0)))
    levels = (
        [0] if picture.kind == "stacks" else ([picture.line] if picture.line is not None else [])
    )
    y = _Axis.over(np.concatenate([*heights, levels]), height - 17, 7)
    x = _Axis.over(np.concatenate([one.x for one in picture.series]), 42, _WIDTH - 14)
    marks = []
    if picture.shaded:
        start, end = x(picture.shaded)
        marks.append(_box(start, y.end, end - start, y.start - y.end, theme.grid))
    for tick in y.ticks() if picture.kind != "stacks" else [0]:
        at = float(y(tick))
        marks.append(_box(x.start, at, x.end - x.start, 1, theme.grid))
        marks.append(_text(x.start - 4, at + 4, _number(tick), "end"))
    marks += [_text(float(x(tick)), y.start + 13, _number(tick), "middle") for tick in x.ticks()]
    for one, values, pen in reversed(list(zip(picture.series, heights, pens, strict=True))):
        across, up = x(one.x), y(values)
        if picture.kind == "dots":
            marks.append(_dots(across, up, pen))
        elif picture.kind == "lines":
            path = " ".join(f"{a},{b}" for a, b in zip(across, up, strict=True))
            marks.append(element("polyline", points=path, fill="none", stroke=pen, stroke_width=2))
        else:
            half = (across[1] - across[0]) / 2
            steps = "".join(f"V{b}H{a + half:.1f}" for a, b in zip(across, up, strict=True))
            outline = f"M{across[0] - half:.1f} {y(0)}{steps}V{y(0)}Z"
            marks.append(element("path", d=outline, fill=pen))
    if picture.line is not None:
        marks.append(_rule(x.start, float(y(picture.line)), x.end, float(y(picture.line)), theme))
    return marks + (_readouts(picture, x, y) if picture.kind == "lines" else [])


def _readouts(picture: Picture, x: _Axis, y: _Axis) -> list[Element]:
    """Clear strips, whose titles give the values under the pointer."""
    places, strips = picture.series[0].x, []
    width = (x.end - x.start) / len(places)
    for n, place in enumerate(places):
        values = (f"{one.name} {one.y[n]:.3f}" for one in picture.series if n < len(one.y))
        title = element("title", f"{picture.x} {place:g}: {', '.join(values)}")
        box = {"x": f"{x(place) - width / 2:.1f}", "y": y.end, "height": y.start - y.end}
        strips.append(element("rect", title, width=f"{width:.1f}", fill="none", **box))
    return [element("g", *strips, className="readouts")]


def _dots(x: Floats, y: Floats, colour: str) -> Element:
    path = "".join(f"M{a} {b}h0" for a, b in zip(x, y, strict=True))
    pen = {"stroke": colour, "stroke_width": 3.4, "stroke_linecap": "round", "stroke_opacity": 0.75}
    return element("path", d=path, **pen)


def _box(x: float, y: float, width: float, height: float, colour: str) -> Element:
    return element("rect", x=x, y=y, width=round(width, 1), height=height, fill=colour)


def _rule(x1: float, y1: float, x2: float, y2: float, theme: Theme) -> Element:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=theme.ink, stroke_dasharray="3 2")


def _text(x: float, y: float, words: str, anchor: str = "start") -> Element:
    return element("text", words, x=x, y=y, text_anchor=anchor)


def _number(value: float) -> str:
    return f"{value + 0:.4g}" if abs(value) < 1e4 else f"{value:.2g}".replace("e+0", "e")


def _wrapped(words: str, letters: int = _LETTERS_ACROSS) -> list[str]:
    return textwrap.wrap(words, letters)
