"""The merged cells of an OpenDocument spreadsheet, which calamine does not report."""

import io
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.sheet_cleanup import CellRange

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merged_ranges(contents: bytes, sheet: str) -> Iterator[CellRange]:
    """The first and last cell of each range that spans rows, counted from 0."""
    latest_in_column: dict[int, CellRange] = {}
    with refusing_damage("OpenDocument"):
        with zipfile.ZipFile(io.BytesIO(contents)) as book:
            xml = book.read("content.xml")
        # Most files have none, and need not be parsed again.
        if b"number-rows-spanned" not in xml:
            return
        for row, column, cell in _filled_cells(xml, sheet):
            if column in latest_in_column:
                # pandas writes spans that run on past the next value.
                first, (bottom, right) = latest_in_column.pop(column)
                yield first, (min(bottom, row - 1), right)
            height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if height > 1:
                latest_in_column[column] = (row, column), (row + height - 1, column + width - 1)
    yield from latest_in_column.values()


def _filled_cells(xml: bytes, sheet: str) -> Iterator[tuple[int, int, Element]]:
    in_sheet, row, column = False, 0, 0
    for event, element in iterparse(io.BytesIO(xml), ("start", "end")):
        tag = element.tag.removeprefix(_TABLE)
        if event == "start" and tag == "table":
            in_sheet, row = element.get(f"{_TABLE}name") == sheet, 0
        elif event == "end" and tag == "table-row":
            row, column = row + _count(element, "rows-repeated"), 0
            element.clear()
        elif event == "end" and tag in ("table-cell", "covered-table-cell"):
            if in_sheet and tag == "table-cell" and len(element):
                yield row, column, element
            column += _count(element, "columns-repeated")


def _count(element: Element, of: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{of}", 1)))
