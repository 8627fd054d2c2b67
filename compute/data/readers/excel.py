"""Spreadsheets. A sheet has a text file's titles, blank rows and totals, so it is read as one."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.readers.delimited import read_delimited
from mapcheck.compute.data.readers.opendocument import merged_ranges
from mapcheck.compute.data.readers.sheet_cleanup import CellRange, fill_merged, without_jottings
from mapcheck.compute.data.readers.sheets import named_sheet
from mapcheck.compute.data.readers.stray_cells import without_stray_cells
from mapcheck.compute.data.readers.triangles import from_triangle
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted
from mapcheck.compute.maps.limits import FEWEST_ROWS

# A sheet this much smaller than the largest is a cover page or a key.
_MINOR_SHARE = 0.1
# And one this much smaller may only describe the rows of the other.
_DOUBTFUL_SHARE = 0.5


class _Sheet(NamedTuple):
    cells: CalamineSheet
    merged: Iterable[CellRange]


def read_workbook(path: Path, reading: Reading, annotates: bool = False) -> Table:
    """The sheet that is asked for, or else the first sizeable one that can be mapped."""
    contents, cuts = without_stray_cells(path)
    with _opened(contents) as book:
        sheets = _worksheets(book)
        names = [sheet.name for sheet in sheets]
        shown = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names
        wanted = shown if reading.sheet is None else [named_sheet(reading.sheet, names)]
        opened = {name: _sheet_of(book, name, contents) for name in wanted}
    sizes = {name: cells.height * cells.width for name, (cells, _) in opened.items()}
    largest = max(sizes.values(), default=0)
    filled = [name for name in wanted if sizes[name] or name in cuts]
    if not filled:
        raise InputError(f"The sheet {listed(wanted)} is empty.{_also(names, wanted)}")
    in_turn = [name for name in filled if name in cuts or sizes[name] >= _MINOR_SHARE * largest]

    outcomes: dict[str, Table | InputError] = {}
    for name in in_turn:
        outcomes[name] = table = _table_or_refusal(opened[name], cuts.get(name), reading)
        if annotates or len(in_turn) == 1 or (isinstance(table, Table) and _can_be_mapped(table)):
            break
    else:
        name = in_turn[0]
    if isinstance(table := outcomes[name], InputError):
        raise InputError(f"Sheet {quoted(name)}: {table}{_also(names, [name])}")
    if not (others := [other for other in names if other != name]):
        return table
    first = outcomes[in_turn[0]]
    if isinstance(first, InputError):
        table = table.doubting(f"The sheet {quoted(in_turn[0])} could not be read. {first}")
    elif name != in_turn[0]:
        table = table.noting(f"The sheet {quoted(in_turn[0])} has no measurements to map.")
    unread = [other for other in wanted if other not in outcomes]
    if larger := [other for other in unread if sizes[name] < _DOUBTFUL_SHARE * sizes[other]]:
        table = table.doubting(
            f"Most of the workbook is in {listed(larger)}, but the sheet {quoted(name)} was read, "
            "as it comes first. If the data is elsewhere, choose that sheet (--sheet)."
        )
    note = f"Read the sheet {quoted(name)}. The workbook also has {listed(others)} (--sheet)."
    return replace(table, sheets=(name, *others)).noting(note)


def sheet_names(path: Path) -> list[str]:
    with _opened(path.read_bytes()) as book:
        return [sheet.name for sheet in _worksheets(book)]


@contextmanager
def _opened(contents: bytes) -> Iterator[CalamineWorkbook]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(contents)) as book:
            yield book
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(f"The workbook cannot be read: {error}.") from None


def _worksheets(book: CalamineWorkbook) -> list[SheetMetadata]:
    return [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _sheet_of(book: CalamineWorkbook, name: str, contents: bytes) -> _Sheet:
    try:
        cells = book.get_sheet_by_name(name, load_merged_cells=True)
        return _Sheet(cells, cells.merged_cell_ranges)
    except MergedCellsNotSupported:
        cells = book.get_sheet_by_name(name, load_merged_cells=False)
        return _Sheet(cells, merged_ranges(contents, name))


def _also(names: list[str], tried: list[str]) -> str:
    others = [name for name in names if name not in tried]
    return f" The workbook also has {listed(others)} (--sheet)." if others else ""


def _can_be_mapped(table: Table) -> bool:
    return len(table.frame) >= FEWEST_ROWS and any(c.role == "feature" for c in guess_roles(table))


def _table_or_refusal(
    sheet: _Sheet, cut: str | InputError | None, reading: Reading
) -> Table | InputError:
    if isinstance(cut, InputError):
        return cut
    try:
        return _table_in(sheet, reading).noting(*filter(None, [cut]))
    except InputError as error:
        return error


def _table_in(sheet: _Sheet, reading: Reading) -> Table:
    cells = sheet.cells
    check_size(cells.height - 1, cells.width)
    rows, corner = [list(map(_as_text, row)) for row in cells.to_python()], cells.start or (0, 0)
    if triangle := from_triangle(rows):
        return triangle
    fill_merged(rows, sheet.merged, corner)
    rows, notes = without_jottings(rows, corner)
    text = io.StringIO()
    if len(rows[0]) > 1:
        csv.writer(text, lineterminator="\n").writerows(rows)
    else:
        # It may be a whole CSV file that was pasted in.
        text.writelines(f"{cell}\n" for [cell] in rows)
    separator = "," if len(rows[0]) > 1 else None
    return read_delimited(text.getvalue().encode(), reading.header, separator).noting(*notes)


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return str(cell).replace("\r", " ").replace("\n", " ")
