"""Spreadsheets. A sheet has a text file's titles, blank rows and totals, so it is read as one."""

import csv
import io
from dataclasses import replace
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.readers.delimited import read_delimited
from mapcheck.compute.data.readers.sheet_cleanup import fill_merged, without_jottings
from mapcheck.compute.data.readers.sheets import named_sheet
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted

# A sheet this much smaller than the largest is a cover page or a key.
_MINOR_SHARE = 0.1


def read_workbook(path: Path, reading: Reading) -> Table:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in sheets]
            shown = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names
            wanted = shown if reading.sheet is None else [named_sheet(reading.sheet, names)]
            opened = [book.get_sheet_by_name(name) for name in wanted]
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(f"The workbook cannot be read: {error}.") from None
    largest = max((sheet.height * sheet.width for sheet in opened), default=0)
    if not largest:
        raise InputError(f"The sheet {listed(wanted)} is empty.")
    sheet = next(s for s in opened if s.height * s.width >= _MINOR_SHARE * largest)
    check_size(sheet.height - 1, sheet.width)

    text = io.StringIO()
    rows, corner = [list(map(_as_text, row)) for row in sheet.to_python()], sheet.start or (0, 0)
    fill_merged(rows, sheet.merged_cell_ranges or (), corner)
    rows, notes = without_jottings(rows, corner)
    if len(rows[0]) > 1:
        csv.writer(text, lineterminator="\n").writerows(rows)
    else:
        # It may be a whole CSV file that was pasted in.
        text.writelines(f"{cell}\n" for [cell] in rows)
    others = [name for name in names if name != sheet.name]
    try:
        separator = "," if len(rows[0]) > 1 else None
        table = read_delimited(text.getvalue().encode(), reading.header, separator).noting(*notes)
    except InputError as error:
        raise InputError(f"Sheet {quoted(sheet.name)}: {error}") from None
    if not others:
        return table
    note = f"Read the sheet {quoted(sheet.name)}. The workbook also has {listed(others)} (--sheet)."
    return replace(table, sheets=(sheet.name, *others)).noting(note)


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return str(cell).replace("\r", " ").replace("\n", " ")
