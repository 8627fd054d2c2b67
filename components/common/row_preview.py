"""A row as its owner would know it. assets/rows.js fetches the pictures that come into view."""

import re
from collections.abc import Iterable
from typing import Any

from mapcheck.components.common.elements import Element, element
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import excerpt, texts_at

_LONGEST_TEXT, _LONGEST_TITLE, _LONGEST_ID = 140, 400, 32


def picture(reference: Reference, row: int, size: str = "small") -> Element | None:
    if not reference.dataset.pictures:
        return None
    return element("mc-picture", data_position=int(reference.positions[row]), data_size=size)


def text_of(reference: Reference, row: int, found: re.Pattern[str] | None = None) -> list[Any]:
    """Its opening words; or, with the matches marked, those around the first."""
    texts = list(texts_at(reference.dataset, reference.positions[row]).values())
    for text in texts:
        if found and (first := found.search(text)):
            parts = re.split(
                f"({found.pattern})", excerpt(text, _LONGEST_TEXT, first.start()), flags=found.flags
            )
            return [element("mark", part) if n % 2 else part for n, part in enumerate(parts)]
    return [excerpt(text, _LONGEST_TEXT) for text in texts[:1]]


def row_preview(
    reference: Reference,
    row: int,
    found: re.Pattern[str] | None = None,
    mark: Any = None,
    with_id: bool = True,
) -> Element:
    """A button that selects the row. `mark` stands before its words."""
    name, words = reference.ids[row], text_of(reference, row, found)
    texts = [*texts_at(reference.dataset, reference.positions[row]).values()]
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


def gallery(reference: Reference, rows: Iterable[int], tag: str = "ul") -> Element:
    """Pictures side by side, and texts one under another."""
    if not reference.dataset.pictures:
        lines = [element("li", row_preview(reference, row)) for row in rows]
        return element(tag, *lines, className="row-list")
    tiles = [
        element("button", picture(reference, row), title=reference.ids[row], data_row=int(row))
        for row in rows
    ]
    return element("div", *tiles, className="gallery")
