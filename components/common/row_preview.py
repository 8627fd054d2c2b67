"""A row as its owner would know it. assets/rows.js fetches the pictures that come into view."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.legend import swatch
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import excerpt, texts_at

_LONGEST_TEXT, _LONGEST_TITLE, _LONGEST_ID = 140, 400, 32


def picture(reference: Reference, row: int, size: str = "small") -> Element | None:
    if not reference.dataset.pictures:
        return None
    return element("mc-picture", data_position=int(reference.positions[row]), data_size=size)


def with_matches(text: str, most: int, found: re.Pattern[str] | None) -> list[Any]:
    """Its opening words; or, with the matches marked, those from just before the first."""
    if not found or not (first := found.search(text)):
        return [excerpt(text, most)]
    parts = re.split(f"({found.pattern})", excerpt(text, most, first.start()), flags=found.flags)
    return [element("mark", part) if n % 2 else part for n, part in enumerate(parts)]


def row_preview(
    reference: Reference,
    row: int,
    found: re.Pattern[str] | None = None,
    mark: Any = None,
    with_id: bool = True,
) -> Element:
    """A button that selects the row. `mark` stands before its words."""
    name, texts = (
        reference.ids[row],
        [*texts_at(reference.dataset, reference.positions[row]).values()],
    )
    shown = [text for text in texts if found and found.search(text)] or texts
    words = with_matches(shown[0], _LONGEST_TEXT, found) if shown else []
    is_id_useful = with_id and reference.having("id") and name not in texts
    if not words:
        words = [name]
    elif is_id_useful and len(name) <= _LONGEST_ID:
        words += [" ", element("span", name, className="row-id")]
    return element(
        "button",
        picture(reference, row),
        element("span", mark, *words, className="row-words"),
        className="row-preview",
        title=excerpt(": ".join(dict.fromkeys([name, *texts[:1]])), _LONGEST_TITLE),
        data_row=int(row),
    )


def gallery(
    reference: Reference, rows: Iterable[int], colours: Mapping[int, str] | None = None
) -> Element:
    """Pictures side by side, and texts one under another. `colours` are of the rows' groups."""
    marks = {row: swatch(colour) for row, colour in (colours or {}).items()}
    if not reference.dataset.pictures:
        lines = [element("li", row_preview(reference, row, mark=marks.get(row))) for row in rows]
        return element("ul", *lines, className="row-list")
    tiles = [
        element(
            "button",
            picture(reference, row),
            marks.get(row),
            title=reference.ids[row],
            data_row=int(row),
        )
        for row in rows
    ]
    return element("div", *tiles, className="gallery")
