"""What a report shows of each island's rows: keywords, markers, typical texts and thumbnails."""

import base64

from mapcheck.components.common.elements import Element, element
from mapcheck.compute.data.row_texts import excerpt, texts_at
from mapcheck.compute.evidence.islands.island_report import Island
from mapcheck.compute.evidence.report_content import ReportContent

TEXTS_QUOTED, LONGEST_QUOTE = 4, 200
_MARKERS_NAMED, _IDS_NAMED = 6, 3


def contents_of_island(found: ReportContent, island: Island) -> list[Element]:
    reference, rows = found.reference, island.typical_rows
    parts = []
    if island.keywords:
        parts.append(_line("Keywords", island.keywords))
    if markers := island.markers[:_MARKERS_NAMED]:
        parts.append(_line("Markers", [f"{one.name} ({one.effect:+.1f} sd)" for one in markers]))
    pictures = [
        element(
            "img",
            src=f"data:{one.media_type};base64,{base64.b64encode(one.content).decode()}",
            alt=reference.ids[row],
            title=reference.ids[row],
        )
        for row in rows
        if (one := found.thumbnails.get(row))
    ]
    if pictures:
        parts.append(element("div", *pictures, className="thumbnails"))
    texts = (texts_at(reference.dataset, reference.positions[row]) for row in rows[:TEXTS_QUOTED])
    quotes = [element("q", excerpt(next(iter(t.values())), LONGEST_QUOTE)) for t in texts if t]
    if quotes:
        parts.append(element("div", *quotes, className="quotes"))
    if rows and not pictures and not quotes:
        parts.append(_line("Typical rows", [reference.ids[row] for row in rows[:_IDS_NAMED]]))
    return parts


def _line(heading: str, terms: list[str]) -> Element:
    return element("p", element("b", f"{heading} "), ", ".join(terms))
