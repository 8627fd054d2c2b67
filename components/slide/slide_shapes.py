"""The description of a slide, in points from its top left corner."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from mapcheck.components.common.theme import LIGHT
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.summary.summary_content import Summary

WIDTH, HEIGHT = 960, 540
LEADING = 1.2
FONTS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")
"""Text is fitted in the last, which is the widest and comes with matplotlib."""
PANEL, RULE = "#f5f7fa", "#dde2e9"
Align = Literal["left", "center", "right"]
Dash = Literal["solid", "dashed", "dotted"]
# In widths of the line, as PowerPoint has them.
DASHES: dict[Dash, tuple[float, ...]] = {"solid": (), "dashed": (4, 3), "dotted": (1, 1)}


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


@dataclass(frozen=True)
class Paragraph:
    text: str
    size: float
    colour: str = LIGHT.ink
    bold: bool = False
    broken: tuple[str, ...] = ()
    """Its lines, if it takes more than one. PowerPoint and browsers break them anew."""

    @property
    def lines(self) -> tuple[str, ...]:
        return self.broken or (self.text,)

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING


@dataclass(frozen=True)
class Text:
    """Midway between the top and the bottom of its box."""

    name: str
    box: Box
    paragraphs: tuple[Paragraph, ...]
    align: Align = "left"
    inset: float = 0
    fill: str | None = None
    outline: str | None = None

    @property
    def words(self) -> str:
        return " ".join(paragraph.text for paragraph in self.paragraphs)

    def baselines(self) -> Iterator[tuple[str, float, float, Paragraph]]:
        """Each line, and the place that it is aligned on."""
        box = self.box
        across = {"left": 0, "center": 0.5, "right": 1}[self.align]
        x = box.x + self.inset + across * (box.width - 2 * self.inset)
        y = box.y + (box.height - sum(paragraph.height for paragraph in self.paragraphs)) / 2
        for paragraph in self.paragraphs:
            for line in paragraph.lines:
                yield line, x, y + 0.95 * paragraph.size, paragraph
                y += paragraph.size * LEADING


@dataclass(frozen=True)
class Block:
    name: str
    box: Box
    fill: str


@dataclass(frozen=True, eq=False)
class Stroke:
    name: str
    points: Floats
    colour: str
    width: float
    dash: Dash = "solid"


Shape = Text | Block | Stroke


@dataclass(frozen=True, eq=False)
class Dots:
    box: Box
    points: Floats
    """In the order in which they are drawn."""
    codes: Ints
    palette: list[str]
    diameter: float
    description: str


@dataclass(frozen=True)
class TableRow:
    cells: tuple[Text, ...]
    rule: str | None
    """The colour of the line below it."""


@dataclass(frozen=True, eq=False)
class Slide:
    summary: Summary = field(repr=False)
    title: Text
    advice: Text = field(repr=False)
    dots: Dots = field(repr=False)
    on_map: list[Shape] = field(repr=False)
    """Boundaries, names and the key."""
    map_box: Box = field(repr=False)
    """Around the dots and the key."""
    table: list[TableRow] = field(repr=False)
    """The first row has the headings, and the last is that of all the groups."""
    bars: list[Shape] = field(repr=False)
    caveat: Text = field(repr=False)
    small_print: Text = field(repr=False)

    @property
    def shapes(self) -> list[Shape]:
        """All but the dots, from back to front."""
        cells = [cell for row in self.table for cell in row.cells]
        words = [self.caveat, self.small_print]
        return [self.title, self.advice, *self.on_map, *cells, *self.bars, *words]

    @property
    def letters(self) -> frozenset[str]:
        return frozenset("".join(one.words for one in self.shapes if isinstance(one, Text)))

    @property
    def table_box(self) -> Box:
        first, last = self.table[0].cells[0].box, self.table[-1].cells[-1].box
        return Box(first.x, first.y, last.right - first.x, last.bottom - first.y)
