"""Tell the rows of a delimited file from what only looks like rows."""

import re

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.cells import is_number
from mapcheck.compute.data.pandas_versions import text_columns
from mapcheck.compute.data.readers.totals import summary_rows
from mapcheck.compute.data.size_limits import check_size, most_rows
from mapcheck.compute.errors import InputError, counted, quoted

_SUMMARY = re.compile(r"(grand )?totals?|sum|summe|gesamt|mean|average", re.IGNORECASE)


class OpenQuoteError(InputError):
    def __init__(self, where: str) -> None:
        super().__init__(f'A quote mark (") opens {where} and is not closed. Close or remove it.')


def without_extra_rows(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop empty rows, comments, and the footnotes and totals under a table."""
    if len(cells) == 2 * most_rows():
        check_size(len(cells), 0)
    words: pd.DataFrame = cells[text_columns(cells)].apply(
        lambda column: column.str.strip(" \t").replace("", None)
    )
    filled = cells.select_dtypes("number").count(axis=1) + words.count(axis=1)
    extra, used = pd.Series(False, cells.index), filled > 0
    numbers = cells.select_dtypes("number")
    extra[used] = summary_rows(
        numbers if used.all() else numbers[used], words.reindex(cells.index)[used]
    )
    if cells.shape[1] > 1 and 0 in words:
        extra |= words[0].str.match(r"(#(\s|#|$)|//\s|```)") & (
            filled.lt(cells.shape[1]) | (_rare(words[0]) & ~_are_tokens(words[0]))
        )
    for row in reversed(cells.index[filled > 0][-10:]):
        values = [str(value).strip() for value in cells.loc[row].dropna()]
        footnote = filled[row] == 1 < filled.median() and 0 in words and pd.notna(words[0][row])
        summary = _SUMMARY.fullmatch(values[0].rstrip(":")) and (
            (words == values[0]).to_numpy().sum() == 1
        )
        if not (extra[row] or summary or (footnote and _is_prose(values[0], words[0]))):
            break
        extra[row] = True
    if extra.any():
        first = str(cells[extra].iloc[0].dropna().iloc[0])
        notes.append(
            f"Skipped {counted(int(extra.sum()), 'line')} of comment, footnote or totals, "
            f"from {quoted(first)}."
        )
    kept = cells[(filled > 0) & ~extra].reset_index(drop=True)
    check_size(len(kept), 0)
    return kept


def _rare(first_cells: "pd.Series[str]") -> bool:
    return bool(first_cells.str.startswith("#").mean() < 0.1)


def _are_tokens(first_cells: "pd.Series[str]") -> "pd.Series[bool]":
    """A lone #, and the pieces of words in a vocabulary, such as ##ing."""
    pieces = first_cells.str.fullmatch(r"##[^\s#\d]\S*").eq(True)
    return first_cells.eq("#") | (pieces & (pieces.sum() > 2))


def _is_prose(cell: str, column: "pd.Series[str]") -> bool:
    """Whether a lone cell is unlike the ids above it, and so not a row with every value missing."""
    above = column.dropna().iloc[:50]
    if above.map(is_number).mean() > 0.5:
        return not is_number(cell)
    return (column == cell).sum() == 1 and cell.count(" ") > above.str.count(" ").median()


def check_shape(cells: pd.DataFrame, width: int, separator: str) -> None:
    """Refuse rows whose values would land in the wrong columns."""
    if cells.empty:
        raise InputError("The file has a header but no rows.")
    words: pd.DataFrame = cells[text_columns(cells)]
    for _, column in words.items():
        is_list = column.str.endswith("]") | column.str.endswith(")")
        broken = column.str.contains("\n", regex=False) & ~is_list
        for row, cell in column[broken].items():
            if cell.count(separator) >= width - 1 and sum(map(is_number, cell.split(separator))):
                raise OpenQuoteError(f"in row {int(str(row)) + 1:,}")
    counts = cells.notna().to_numpy()
    if len(long := np.flatnonzero(counts[:, width:].any(axis=1))):
        row = long[0]
        raise too_many_cells(f"Row {row + 1:,}", np.flatnonzero(counts[row])[-1] + 1, width)
    if separator == " " and len(short := np.flatnonzero(~counts[:, width - 1])):
        raise InputError(
            f"Row {short[0] + 1:,} has {counted(counts[short[0]].sum(), 'cell')}, but the table "
            f"has {width:,} columns. Between spaces, write a missing value as NA."
        )


def too_many_cells(where: str, found: int, width: int) -> InputError:
    return InputError(
        f"{where} has {found:,} cells, but the table has {counted(width, 'column')}. "
        "Put quotes around any value that holds the separator."
    )
