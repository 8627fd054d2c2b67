"""A slide as a PowerPoint file, in which all but the dots can be edited."""

import io
from datetime import UTC, datetime
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_LINE
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Emu, Pt

from mapcheck.components.slide.slide_picture import dots_as_png
from mapcheck.components.slide.slide_shapes import (
    FONTS,
    HEIGHT,
    WIDTH,
    Block,
    Box,
    Shape,
    Slide,
    Stroke,
    Text,
)

_TITLE_ONLY = "Title Only"
_NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_LONGEST_PROPERTY = 255
_ALIGNS = {"left": PP_ALIGN.LEFT, "center": PP_ALIGN.CENTER, "right": PP_ALIGN.RIGHT}
_DASHES = {"solid": MSO_LINE.SOLID, "dashed": MSO_LINE.DASH, "dotted": MSO_LINE.ROUND_DOT}
_LEFTOVERS = (
    RELATIONSHIP_TYPE.THUMBNAIL,
    RELATIONSHIP_TYPE.EXTENDED_PROPERTIES,
    RELATIONSHIP_TYPE.PRINTER_SETTINGS,
)


def as_powerpoint(slide: Slide) -> bytes:
    """The shapes are in the order in which a screen reader should take them."""
    deck = _blank_deck(slide.title.words)
    shapes = deck.slides.add_slide(deck.slide_layouts[0]).shapes
    title = shapes.title
    title.left, title.top, title.width, title.height = _placed(slide.title.box)
    _write(title, slide.title)
    _add(shapes, slide.advice)
    picture = shapes.add_picture(io.BytesIO(dots_as_png(slide.dots)), *_placed(slide.dots.box))
    _describe(picture, "Map", slide.dots.description)
    for shape in slide.on_map:
        _add(shapes, shape)
    _add_table(shapes, slide)
    for shape in (*slide.bars, slide.caveat, slide.small_print):
        _add(shapes, shape)
    deck.save(file := io.BytesIO())
    return file.getvalue()


def _blank_deck(title: str) -> Any:
    """python-pptx's template is 4:3, and has its author's name, thumbnail and printer."""
    deck: Any = Presentation()
    widening = Pt(WIDTH) / deck.slide_width
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    for layout in [one for one in deck.slide_layouts if one.name != _TITLE_ONLY]:
        deck.slide_layouts.remove(layout)
    for holder in deck.slide_master.placeholders:
        holder.left, holder.width = round(holder.left * widening), round(holder.width * widening)
    for owner in (deck.part.package, deck.part):
        for key in [key for key, one in owner._rels.items() if one.reltype in _LEFTOVERS]:
            owner._rels.pop(key)
    about = deck.core_properties
    about.title, about.revision = title[:_LONGEST_PROPERTY], 1
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def _length(points: float) -> Emu:
    return Emu(round(points * Pt(1)))


def _placed(box: Box) -> list[Emu]:
    return [_length(side) for side in (box.x, box.y, box.width, box.height)]


def _colour(code: str) -> Any:
    return RGBColor(*bytes.fromhex(code.removeprefix("#")))  # type: ignore[no-untyped-call]


def _paint(fill: Any, colour: str | None) -> None:
    if colour:
        fill.solid()
        fill.fore_color.rgb = _colour(colour)
    else:
        fill.background()


def _describe(shape: Any, name: str, description: str) -> None:
    shape.name = name
    shape.element.xpath(".//p:cNvPr")[0].set("descr", description)


def _add(shapes: Any, shape: Shape) -> None:
    if isinstance(shape, Text):
        made = shapes.add_textbox(*_placed(shape.box))
        _paint(made.fill, shape.fill)
        if shape.outline:
            made.line.color.rgb, made.line.width = _colour(shape.outline), Pt(1)
        _write(made, shape)
        return
    if isinstance(shape, Block):
        made = shapes.add_shape(MSO_SHAPE.RECTANGLE, *_placed(shape.box))
        _paint(made.fill, shape.fill)
        made.line.fill.background()
    else:
        made = _line(shapes, shape)
    # The template's style would give it a shadow.
    made.element.remove(made.element.find(qn("p:style")))
    _describe(made, shape.name, shape.name)


def _line(shapes: Any, stroke: Stroke) -> Any:
    first, *others = [(_length(x), _length(y)) for x, y in stroke.points.tolist()]
    made = shapes.build_freeform(*first).add_line_segments(others, close=False).convert_to_shape()
    made.fill.background()
    made.line.color.rgb, made.line.width = _colour(stroke.colour), _length(stroke.width)
    made.line.dash_style = _DASHES[stroke.dash]
    return made


def _write(shape: Any, text: Text) -> None:
    shape.name, frame = text.name, shape.text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    _set_out(frame, frame, text)


def _set_out(holder: Any, frame: Any, text: Text) -> None:
    """A cell holds its own margins, where a shape leaves them to its text frame."""
    holder.vertical_anchor = MSO_ANCHOR.MIDDLE
    holder.margin_left = holder.margin_right = _length(text.inset)
    holder.margin_top = holder.margin_bottom = 0
    if not text.paragraphs:
        # An empty cell in the default type would make its row taller.
        frame.paragraphs[0]._p.get_or_add_endParaRPr().set("sz", "900")
    for n, paragraph in enumerate(text.paragraphs):
        made = frame.add_paragraph() if n else frame.paragraphs[0]
        made.alignment, run = _ALIGNS[text.align], made.add_run()
        run.text, font = paragraph.text, run.font
        font.name, font.size, font.bold = FONTS[0], _length(paragraph.size), paragraph.bold
        font.color.rgb = _colour(paragraph.colour)


def _add_table(shapes: Any, slide: Slide) -> None:
    headings = slide.table[0].cells
    frame = shapes.add_table(len(slide.table), len(headings), *_placed(slide.table_box))
    columns = ", ".join(cell.words for cell in headings if cell.words)
    _describe(frame, "Table", f"A table of the groups, with the columns {columns}.")
    table = frame.table
    table.horz_banding = False
    frame.element.xpath(".//a:tableStyleId")[0].text = _NO_TABLE_STYLE
    for column, heading in zip(table.columns, headings, strict=True):
        column.width = _length(heading.box.width)
    for made, row in zip(table.rows, slide.table, strict=True):
        made.height = _length(row.cells[0].box.height)
        for cell, text in zip(made.cells, row.cells, strict=True):
            _set_out(cell, cell.text_frame, text)
            _paint(cell.fill, text.fill)
            if row.rule:
                cell._tc.get_or_add_tcPr().insert(0, _rule(row.rule))


def _rule(colour: str) -> Any:
    """python-pptx has no borders of cells."""
    fill = f'<a:solidFill><a:srgbClr val="{_colour(colour)}"/></a:solidFill>'
    return parse_xml(f'<a:lnB {nsdecls("a")} w="{_length(0.75)}">{fill}</a:lnB>')
