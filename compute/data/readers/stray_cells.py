"""Cut far-off cells out of an .xlsx, as a sheet is read as one rectangle around all its cells."""

import io
import re
import zipfile
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

import numpy as np

from mapcheck.compute.arrays import Ints, Mask
from mapcheck.compute.errors import InputError, counted

# A cell that has contents. One that has only a style closes itself.
_OPENING = rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^>]*+(?<!/)>"""
_CELL = re.compile(_OPENING + rb".*?</(?:\w+:)?c>", re.DOTALL)
_HARMLESS_AREA, _LARGEST_AREA = 1_000_000, 10_000_000
_EMPTY_SHARE = 0.9
_FAR_IN_ROWS, _FAR_IN_COLUMNS = 1000, 100


def without_stray_cells(path: Path) -> tuple[bytes, dict[str, str | InputError]]:
    """The workbook, and by sheet a note on what was cut, or the reason why all of it was."""
    contents = path.read_bytes()
    if not zipfile.is_zipfile(path):
        return contents, {}
    changed, outcomes = {}, dict[str, str | InputError]()
    with zipfile.ZipFile(path) as book:
        for member, name in _sheets_of(book).items():
            if cut := _cut(book.read(member)):
                changed[member], outcomes[name] = cut
        if not changed:
            return contents, {}
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as out:
            for member in book.namelist():
                out.writestr(member, changed.get(member) or book.read(member))
    return copy.getvalue(), outcomes


def _sheets_of(book: zipfile.ZipFile) -> dict[str, str]:
    try:
        sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).findall(".//{*}sheet")
        links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    except (KeyError, ElementTree.ParseError):
        return {}  # Another kind of workbook, or one whose reader will say what is wrong.
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    found = {
        str(PurePosixPath("/xl", targets[value]))[1:]: sheet.get("name", "")
        for sheet in sheets
        for key, value in sheet.items()
        if key.endswith("}id") and value in targets
    }
    return {member: name for member, name in found.items() if member in book.namelist()}


def _cut(xml: bytes) -> tuple[bytes, str | InputError] | None:
    places = re.findall(_OPENING, xml)
    numbers = {letters: _column_number(letters) for letters in {place[0] for place in places}}
    columns = np.array([numbers[letters] for letters, _ in places], np.int64)
    rows = np.array([int(row) for _, row in places], np.int64)
    if not places or not _is_hollow(rows, columns, _HARMLESS_AREA):
        return None
    near = _in_main_run(rows, _FAR_IN_ROWS) & _in_main_run(columns, _FAR_IN_COLUMNS)
    if not near.any() or _is_hollow(rows[near], columns[near], _LARGEST_AREA):
        last = b"".join(places[int(np.argmax(rows * columns))]).decode()
        return _CELL.sub(b"", xml), InputError(
            f"Its {counted(len(places), 'cell')} are scattered as far as {last}. "
            "Copy the table to a new sheet."
        )
    far = [place for place, is_near in zip(places, near, strict=True) if not is_near]
    if not far:
        return None
    unwanted, first = set(far), b"".join(far[0]).decode()
    note = f"Left out {counted(len(far), 'cell')} far from the table, from {first}."
    return _CELL.sub(lambda cell: b"" if cell.groups() in unwanted else cell[0], xml), note


def _is_hollow(rows: Ints, columns: Ints, least_area: int) -> bool:
    area = (int(np.ptp(rows)) + 1) * (int(np.ptp(columns)) + 1)
    return area > least_area and len(rows) < (1 - _EMPTY_SHARE) * area


def _in_main_run(places: Ints, gap: int) -> Mask:
    """Of the runs of rows or columns that no such gap parts, that with the most cells."""
    used = np.unique(places)
    runs = np.searchsorted(used[1:][np.diff(used) > gap], places, "right")
    return np.asarray(runs == np.bincount(runs).argmax())


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
