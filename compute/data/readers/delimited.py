"""Read delimited text as people save it."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import clevercsv
import pandas as pd

from mapcheck.compute.data.columns.cells import decimal_marks, is_blank, is_code, is_number
from mapcheck.compute.data.columns.names import names_a_unit, names_an_id, phrase_of
from mapcheck.compute.data.pandas_versions import EXACT_FLOATS, TEXT
from mapcheck.compute.data.readers.header import HeaderLayout, Record, find_header
from mapcheck.compute.data.readers.row_checks import (
    OpenQuoteError,
    check_shape,
    too_many_cells,
    without_extra_rows,
)
from mapcheck.compute.data.size_limits import check_size, most_rows
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import is_bit_string
from mapcheck.compute.errors import InputError, counted, quoted

_NO_SEPARATOR = "\x1f"
_MOST_ROWS_OF_UNITS = 2
_LONGEST_SNIFFED, _CELLS_SNIFFED = 1 << 19, 1000
_HEAD_LINES, _HEAD_BYTES, _SNIFF_BYTES = 400, 1 << 20, 40_000


def read_delimited(text: bytes, header: bool | None = None, separator: str | None = None) -> Table:
    """What is not given is worked out from the text."""
    if b'"' not in text:
        # Refused before it is parsed. Where there are quotes, a line need not be a row.
        check_size(text.count(b"\n") - text.count(b"\n\n") - _HEAD_LINES, 0)
    # A cell may hold a whole vector.
    csv.field_size_limit(max(csv.field_size_limit(), 4 * _HEAD_BYTES))
    lines = _head(text)
    separator = separator or _separator(lines)
    # In tab- and space-separated words, a quote mark is often just a word.
    styles = (csv.QUOTE_MINIMAL, csv.QUOTE_NONE) if separator in "\t " else (csv.QUOTE_MINIMAL,)
    if separator == "\t" and _has_lone_quotes(text):
        styles = (csv.QUOTE_NONE,)
    for quoting in styles:
        try:
            return _parse(text, lines, separator, quoting, header)
        except OpenQuoteError as error:
            unclosed = error
    raise unclosed


def _has_lone_quotes(text: bytes) -> bool:
    """Whether a quote opens a cell and stays open, though every line is a whole row."""
    if b'"' not in text or not re.search(rb'(?m)(?:^|\t)"(?:[^"\n]|"")*+$', text):
        return False
    return len({line.count(b"\t") for line in io.BytesIO(text) if line.strip()}) == 1


def _head(text: bytes) -> list[str]:
    stream, lines = io.BytesIO(text), list[str]()
    while len(lines) < _HEAD_LINES and (stream.tell() < _HEAD_BYTES or len(lines) < 12):
        if not (line := stream.readline()):
            break
        lines.append(line.decode())
    return lines


def _separator(lines: list[str]) -> str:
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?\n', lines[0], re.IGNORECASE)):
        return declared[1]
    filled = [line for line in lines if line.strip()]
    filled = [line for line in filled if not line.startswith("#")] or filled
    enough = max(4, min(60, _SNIFF_BYTES * len(filled) // max(1, sum(map(len, filled)))))
    # The separators inside a written-out list are not the table's.
    sample = re.sub(r'("?)\[[^\]"]*(\]"?|$)', "list", "".join(filled[:enough]))
    # The sniffer takes seconds for each megabyte.
    sample = _shortened(sample)
    # Columns padded with spaces look ragged to the sniffer.
    sample = re.sub(r"(?m)^ +| +$|(?<=[ ,;\t|]) +", "", sample)
    # Nor can it tell that the commas in "1,5 2,5" are inside the numbers.
    with_commas = [word for word in re.split(r'[;\t| \n"]', sample) if "," in word]
    inside = re.search(r"\d[;\t| ]-?\d", sample) and all(map(is_number, with_commas))
    marks = list(";\t| " if inside else ",;\t| ")
    dialect = clevercsv.Detector().detect(sample, delimiters=marks) if sample else None
    separator = str(dialect.delimiter or "") if dialect else ""
    if separator == " " and not all(any(map(is_number, line.split())) for line in filled[-3:-1]):
        return _NO_SEPARATOR  # One column of phrases.
    return separator or _NO_SEPARATOR


def _shortened(sample: str) -> str:
    """Long lines are cut after one number of cells, so that they stay alike."""
    lines = sample.split("\n")
    if len(longest := max(lines, key=len)) <= _LONGEST_SNIFFED:
        return sample
    mark = max("\t;|, ", key=lambda mark: longest.count(mark) >= _CELLS_SNIFFED)
    cut = (mark.join(line.split(mark, _CELLS_SNIFFED)[:_CELLS_SNIFFED]) for line in lines)
    return "\n".join(line[:_LONGEST_SNIFFED] for line in cut)


def _records(lines: list[str], separator: str, quoting: Any) -> list[Record]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip(" \n") + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True)
    records, line = [], 0
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                records.append(Record(line, [cell.strip() for cell in cells]))
            line = reader.line_num
    except csv.Error:
        raise OpenQuoteError(f"on line {line + 1:,}") from None
    return records


def _parse(
    text: bytes, lines: list[str], separator: str, quoting: Any, header: bool | None
) -> Table:
    notes: list[str] = []
    records = _records(lines, separator, quoting)
    if not records:
        raise InputError("The file is empty.")
    check_size(0, max(record.extent for record in records))
    top = find_header(records, separator == " ", header)
    if not top.data:
        raise InputError("The file has a header but no rows.")
    if top.skipped:
        line = top.skipped[0].line
        notes.append(
            f"Skipped {counted(len(top.skipped), 'line')} of title, comment or units, "
            f"from line {line + 1}: {quoted(lines[line].strip().rstrip(separator))}."
        )
    if top.numbers_as_labels:
        notes.append("The first line holds numbers, but was read as the names (--no-header).")

    decimal = _decimal_mark(top, separator, notes)
    cells = _read_cells(text, top, separator, quoting, decimal)
    read = int(cells.notna().any(axis=1).sum())
    cells = without_extra_rows(cells, notes)
    check_shape(cells, len(top.labels), separator)
    cells = cells.iloc[:, : len(top.labels)]
    table = Table.from_frame(cells.set_axis(top.labels, axis=1), decimal)
    filled = table.frame.notna().any()
    padding = [name for name in filled.index[~filled] if name in table.unnamed]
    table = replace(table, frame=table.frame.drop(columns=padding)).noting(*notes)
    return table.doubting(*_doubts(top, lines, read, len(cells)))


def _doubts(top: HeaderLayout, lines: list[str], read: int, kept: int) -> Iterator[str]:
    if top.doubtful:
        yield (
            f"The first line, {quoted(lines[top.data[0].line].strip())}, was read as a row, but it "
            "could be the names of the columns. If so, say that there is a header (--header)."
        )
    # Comments and titles are short. What is as wide as the table is part of it.
    wide = [r for r in top.skipped if r.extent >= len(top.labels) > 2 and not r.is_comment]
    if len(wide) > _MOST_ROWS_OF_UNITS:
        yield (
            f"{len(wide) + 1:,} lines look like headers, and {len(wide):,} of them were skipped. "
            "If the columns have the wrong names, keep one line of names above the numbers."
        )
    elif read - kept > kept:
        yield (
            f"Only {kept:,} of {read:,} lines were read as rows; the rest look like comments, "
            "footnotes or totals. If they are rows, remove what marks them so."
        )


def _decimal_mark(top: HeaderLayout, separator: str, notes: list[str]) -> str:
    cells = itertools.chain.from_iterable(record.cells for record in top.data)
    points, commas, either = decimal_marks(itertools.islice(cells, 20_000))
    if points or commas or either is None:
        return "," if commas > points else "."
    if "," not in either:
        return _meaning_of_points(top, separator, either, notes)
    decimal = "." if separator == "," else ","
    role = "thousands mark" if decimal == "." else "decimal mark"
    notes.append(
        f"The comma in {quoted(either)} could mark decimals or thousands, and was read as a "
        f"{role}. If that is wrong, save the numbers without thousands marks."
    )
    return decimal


def _meaning_of_points(top: HeaderLayout, separator: str, example: str, notes: list[str]) -> str:
    """The decimal mark, where every point has three digits after it, as in 1.605."""
    columns = itertools.zip_longest(*(record.cells for record in top.data), fillvalue="")
    # Nobody measures 1.605 and 909 in one column.
    grouped = separator != "," and any(
        any(re.fullmatch(r"\d{3}", cell) for cell in cells)
        and any(re.fullmatch(r"\d\d?\.\d{3}", cell) for cell in cells)
        for cells in columns
    )
    if grouped or separator == ";":
        role = "thousands mark" if grouped else "decimal mark"
        notes.append(
            f"The point in {quoted(example)} could mark decimals or thousands, and was read as a "
            f"{role}. If that is wrong, save the numbers without thousands marks."
        )
    return "," if grouped else "."


def _read_cells(
    text: bytes, top: HeaderLayout, separator: str, quoting: Any, decimal: str
) -> pd.DataFrame:
    """Plain numbers come back as numbers, and all else as text."""
    start = top.data[0].line
    stream = io.BytesIO(text)
    for _ in range(start):
        stream.readline()
    width = max(len(top.labels), *(len(record.cells) for record in top.data))
    columns = itertools.zip_longest(*(record.cells for record in top.data), fillvalue="")
    plain = {place for place, cells in enumerate(columns) if _is_plain(cells)}
    dotted = [place for place in plain & {0, 1} if _are_dotted_ids(top, place)]
    plain -= {*dotted}
    try:
        frame: pd.DataFrame = pd.read_csv(
            stream,
            sep=r"\s+" if separator == " " else separator,
            header=None,
            names=range(width),
            index_col=False,
            dtype=dict.fromkeys(set(range(width)) - plain, TEXT),
            keep_default_na=False,
            na_values=[""],
            quoting=quoting,
            decimal=decimal if separator != "," else ".",
            skipinitialspace=True,
            low_memory=False,
            nrows=2 * most_rows(),
            **EXACT_FLOATS,
        )
    except pd.errors.ParserError as error:
        if found := re.search(r"in line (\d+), saw (\d+)", str(error)):
            raise too_many_cells(f"Line {start + int(found[1]):,}", int(found[2]), width) from None
        found = re.search(r"starting at row (\d+)", str(error))
        raise OpenQuoteError(f"near line {start + int(found[1]) + 1:,}" if found else "") from None
    odd: Any = [
        name for name, dtype in frame.dtypes.items() if str(dtype) in ("object", "uint64", "bool")
    ]
    # As categories, they are not taken for numbers later either.
    frame = frame.astype(dict.fromkeys(dotted, "category")) if dotted else frame
    # The copy gathers the columns into blocks, without which a wide table is slow at every step.
    return (frame.astype(dict.fromkeys(odd, TEXT)) if len(odd) else frame).copy()


def _are_dotted_ids(top: HeaderLayout, place: int) -> bool:
    """Such as 10317.000063190, or 1.1 and 1.10, which as numbers would lose digits and merge."""
    cells = ["".join(record.cells[place : place + 1]) for record in top.data]
    are_dotted = all(re.fullmatch(r"\d+\.\d+", cell) for cell in cells)
    if not are_dotted or len({*cells}) < len(cells) or all(cell.endswith(".0") for cell in cells):
        return False
    phrase = phrase_of("".join(top.labels[place : place + 1]))
    if not phrase:
        are_padded = all(re.fullmatch(r"[1-9]\d+\.000\d{3,}", cell) for cell in cells)
        return place == 0 and (are_padded or {*cells} <= {*top.labels})
    # A refractive index is a number, and so is a pipe's ID beside its OD.
    is_vague = phrase in ("index", "key", "no") or (phrase == "id" and place > 0)
    return not is_vague and (names_an_id(phrase) or names_a_unit(phrase.removesuffix(" name")))


def _is_plain(cells: tuple[str, ...]) -> bool:
    sample = [cell for cell in cells[:3] + cells[-3:] if not is_blank(cell)]
    if sample and all(map(is_bit_string, sample)):
        return False
    return all(map(is_number, sample)) and not any(c[:1] == "0" and is_code(c) for c in cells)
