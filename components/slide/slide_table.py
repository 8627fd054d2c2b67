"""The table of a slide: each group's size, verdict and outcome, with bars for the outcome."""

import numpy as np

from mapcheck.components.common.theme import LIGHT
from mapcheck.components.common.verdict_marks import SIGNS
from mapcheck.components.slide.slide_map import colours_of
from mapcheck.components.slide.slide_shapes import (
    PANEL,
    RULE,
    Align,
    Block,
    Box,
    Paragraph,
    Shape,
    Stroke,
    TableRow,
    Text,
)
from mapcheck.components.slide.text_fitting import first_terms, fitted, measured
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn
from mapcheck.compute.evidence.summary.outcome_figures import share_in_words
from mapcheck.compute.evidence.summary.plain_text import brief, capitalised, plain
from mapcheck.compute.evidence.summary.summary_content import Summary
from mapcheck.compute.evidence.summary.table_lines import PART_OF_ONE, TableLine

_HEADING_HEIGHT, _TALLEST_ROW, _INSET = 32, 78, 5
_SWATCH, _SIZE, _ANSWER, _OUTCOME = 20, 66, 146, 132
_SHORTEST_BAR_ROOM, _TALL_ROW = 30, 42


def table_of(summary: Summary, box: Box) -> tuple[list[TableRow], list[Shape]]:
    """Its rows, and the bars that lie on them."""
    facts, outcome = summary.facts, summary.facts.outcome
    widths: list[float] = [_SWATCH, 0, _SIZE, _ANSWER, *([_OUTCOME] if outcome else [])]
    widths[1] = box.width - sum(widths)
    room = [width - 2 * _INSET for width in widths]
    height = min(_TALLEST_ROW, (box.height - _HEADING_HEIGHT) / len(facts.lines))
    size = float(np.clip(height // 2.7, 10.5, 14))

    def row(y: float, height: float, cells: list[list[Paragraph]], fill: str | None) -> list[Text]:
        lefts = box.x + np.cumsum([0, *widths])
        aligns: list[Align] = ["center", "left", "right", "left", "left"]
        insets = [0, _INSET, 2 * _INSET, _INSET, _INSET]
        return [
            Text(
                "Cell", Box(lefts[n], y, widths[n], height), tuple(cell), aligns[n], insets[n], fill
            )
            for n, cell in enumerate(cells)
        ]

    room[2] -= 2 * _INSET
    titles = ["", "Group", "Size", "Natural cluster?", *([_heading(outcome)] if outcome else [])]
    headings = [
        [fitted(Paragraph(title, 10.5, LIGHT.muted, True), room[n], 2, 9)] if title else []
        for n, title in enumerate(titles)
    ]
    if outcome and outcome.kind == "rate":
        counts = Paragraph(f"share with “{brief(outcome.event)}”", 8.5, LIGHT.muted)
        called = Paragraph(titles[-1], 10.5, LIGHT.muted, True)
        headings[-1] = [fitted(one, room[-1], least=8) for one in (called, counts)]
    rows = [TableRow(tuple(row(box.y, _HEADING_HEIGHT, headings, None)), LIGHT.ink)]
    colours = [_colour(line, colours_of(summary)) for line in facts.lines]
    for n, (line, colour) in enumerate(zip(facts.lines, colours, strict=True)):
        cells = [
            [Paragraph("●", size, colour)] if line.kind != "all" else [],
            _name(line, size, room[1], height),
            _size(line, facts.whole.size, size, room[2]),
            _answer(line, size, room[3], height >= _TALL_ROW),
            *([_figure(line, size, room[4])] if outcome else []),
        ]
        fill = PANEL if line.kind == "all" else None
        made = row(box.y + _HEADING_HEIGHT + n * height, height, cells, fill)
        rows.append(TableRow(tuple(made), None if line.kind == "all" else RULE))
    has_bars = outcome is not None and outcome.kind != "commonest"
    return rows, _bars(facts.lines, [r.cells[-1] for r in rows[1:]], colours) if has_bars else []


def _heading(outcome: OutcomeColumn) -> str:
    name = brief(outcome.name)
    if outcome.kind == "rate":
        return capitalised(f"{name} rate") if outcome.counts_a_yes else name
    lead = {"mean": "Average", "median": "Typical", "commonest": "Commonest"}[outcome.kind]
    return f"{lead} {name}"


def _colour(line: TableLine, of_groups: list[str]) -> str:
    if line.groups:
        return of_groups[line.groups[0]]
    return LIGHT.muted if line.kind == "all" else LIGHT.blank


def _note(text: str, size: float) -> Paragraph:
    return Paragraph(text, max(9, size - 4), LIGHT.muted)


def _name(line: TableLine, size: float, room: float, height: float) -> list[Paragraph]:
    is_main = line.kind in ("group", "all")
    name = Paragraph(line.name, size, LIGHT.ink if is_main else LIGHT.muted, is_main)
    if line.description:
        title, note = fitted(name, room, least=10), _note(line.description, size)
        if (whole := fitted(note, room, least=8.5)).text == note.text:
            return [title, whole]
        first, _, rest = note.text.partition(", ")
        if rest and title.height + 2 * note.height + 6 <= height:
            return [title, *(first_terms(_note(part, size), room) for part in (f"{first},", rest))]
        return [title, first_terms(note, room)]
    if measured(name) <= room:
        return [name]
    return [fitted(Paragraph(name.text, min(size, 11), name.colour, name.bold), room, 2, 9.5)]


def _size(line: TableLine, total: int, size: float, room: float) -> list[Paragraph]:
    count = fitted(Paragraph(f"{line.size:,}", size, bold=line.kind == "all"), room, least=7)
    share = _note(share_in_words(line.size / total), size)
    return [count] if line.kind == "all" else [count, share]


def _answer(line: TableLine, size: float, room: float, is_tall: bool) -> list[Paragraph]:
    if line.boundary is None:
        words = Paragraph(line.answer, min(size, 12), LIGHT.muted)
    elif line.answer == PART_OF_ONE:
        words = Paragraph(line.answer, min(size, 13), bold=True)
    else:
        marked = f"{SIGNS[line.boundary]} {line.answer}"
        words = Paragraph(marked, min(size, 13), LIGHT.verdicts[line.boundary], True)
    reason = fitted(_note(line.reason, size), room, least=8.5)
    if reason.text != plain(line.reason):
        reason = fitted(Paragraph(line.reason, 8.5, LIGHT.muted), room, 2 if is_tall else 1)
    return [one for one in (fitted(words, room, least=9), reason) if one.text]


def _figure(line: TableLine, size: float, room: float) -> list[Paragraph]:
    if not line.figure:
        return [_note("too few to say", size)]
    if line.figure.level:
        level = fitted(Paragraph(line.figure.level, min(size, 12), bold=True), room, least=9)
        return [level, _note(line.figure_in_words, size)]
    is_main = line.kind in ("group", "all")
    return [fitted(Paragraph(line.figure_in_words, size + 1, bold=is_main), room, least=8)]


def _bars(lines: list[TableLine], cells: list[Text], colours: list[str]) -> list[Shape]:
    """From zero, with a line through them at the figure of all the rows."""
    drawn = [(n, line.figure.value) for n, line in enumerate(lines) if line.figure]
    if not drawn:
        return []
    widest = max(measured(cells[n].paragraphs[0]) for n, _ in drawn)
    left, right = cells[0].box.x + widest + 2 * _INSET, cells[0].box.right - _INSET
    low, high = min(0, *(value for _, value in drawn)), max(0, *(value for _, value in drawn))
    if right - left < _SHORTEST_BAR_ROOM or low == high:
        return []

    def at(value: float) -> float:
        return left + (value - low) / (high - low) * (right - left)

    shapes = list[Shape]()
    for n, value in drawn:
        cell, (start, end) = cells[n].box, sorted([at(0), at(value)])
        thickness = min(14, cell.height / 3)
        bar = Box(start, cell.y + (cell.height - thickness) / 2, max(end - start, 0.75), thickness)
        # Colour would suggest a difference.
        colour = colours[n] if lines[n].stands_out or lines[n].kind == "all" else LIGHT.blank
        shapes.append(Block(f"Bar: {brief(lines[n].name)}", bar, colour))
    x = at(drawn[-1][1])
    ends = np.array([[x, cells[0].box.y + 4], [x, cells[-1].box.bottom - 4]])
    return [*shapes, Stroke("Overall figure", ends, LIGHT.muted, 0.6)]
