"""Where each part of a summary goes on its slide."""

from mapcheck.components.common.theme import LIGHT
from mapcheck.components.slide.slide_map import map_of
from mapcheck.components.slide.slide_shapes import WIDTH, Box, Paragraph, Slide, Text
from mapcheck.components.slide.slide_table import table_of
from mapcheck.components.slide.text_fitting import fitted
from mapcheck.compute.evidence.summary.plain_text import plain
from mapcheck.compute.evidence.summary.summary_content import Summary

_MARGIN, _TOP, _BODY_BOTTOM = 36, 24, 472
_ROOM = WIDTH - 2 * _MARGIN
_MAP_WIDTH, _GUTTER = 350, 18
_CAVEAT_INK, _CAVEAT_PAPER, _CAVEAT_INSET = "#6b4500", "#fff4da", 10


def laid_out(summary: Summary) -> Slide:
    # One line if that is nearly as large, and three only as a last resort.
    for lines, size, least in ((1, 24, 22), (2, 24, 19), (3, 19, 13)):
        heading = Paragraph(summary.title, size, bold=True)
        if (verdict := fitted(heading, _ROOM, lines, least)).text == plain(heading.text):
            break
    title = Text("Title", Box(_MARGIN, _TOP, _ROOM, max(verdict.height, 44) + 2), (verdict,))
    words = fitted(Paragraph(summary.advice, 13, LIGHT.muted), _ROOM, 2, 10)
    advice = Text("Advice", Box(_MARGIN, title.box.bottom + 6, _ROOM, words.height + 2), (words,))
    top, beside = advice.box.bottom + 12, _MAP_WIDTH + _GUTTER
    map_box = Box(_MARGIN, top, _MAP_WIDTH, _BODY_BOTTOM - top)
    table = table_of(summary, Box(_MARGIN + beside, top, _ROOM - beside, _BODY_BOTTOM - top - 2))
    notes = fitted(Paragraph(summary.small_print, 8.5, LIGHT.muted), _ROOM, 2, 7)
    small_print = Text("Source", Box(_MARGIN, 509, _ROOM, 22), (notes,))
    drawn = map_of(summary, map_box)
    return Slide(summary, title, advice, *drawn, map_box, *table, _caveat(summary), small_print)


def _caveat(summary: Summary) -> Text:
    words = Paragraph(f"Keep in mind: {summary.caveat}", 12.5, _CAVEAT_INK)
    line = fitted(words, _ROOM - 2 * _CAVEAT_INSET, least=9)
    box = Box(_MARGIN, _BODY_BOTTOM + 7, _ROOM, 28)
    return Text("Caveat", box, (line,), inset=_CAVEAT_INSET, fill=_CAVEAT_PAPER)
