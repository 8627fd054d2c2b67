"""One text to a line, or a CSV of one column of them. Its commas and spaces separate nothing."""

import csv
import io
import re

import pandas as pd

from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table

FIRST_LINE_AS_A_ROW = "The first line holds a sentence, so it was read as a row (--header)."
_HEAD_BYTES, _HEAD_LINES, _LONGEST_LOOKED_AT = 1 << 20, 200, 2000
_MARKS = ",;\t|"
_MOST = 0.8
_LONGEST_NAME_IN_WORDS, _MOST_BESIDE_A_SENTENCE = 3, 3
# Two words in a row, or a run of a script without spaces.
_WORDING = re.compile(r"[^\s\d,;|_]{2}[,;]? [^\W\d_]|[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{4}")
_QUOTED = re.compile(r'(?:^|(?<=[,;\t|])) ?"(?:[^"]|"")*+"(?=[,;\t|]|$)', re.MULTILINE)


def read_prose(text: bytes, header: bool | None, suffix: str) -> Table | None:
    """None if the text is something else. An empty line is a row, so that rows keep their place."""
    if not _is_prose(text[:_HEAD_BYTES].decode(errors="ignore")):
        return None
    check_size(text.count(b"\n") // 2 if b'"' not in text else 0, 1)
    cells = _cells_in(text.decode().strip("\n"))
    if sum(not cell for cell in cells) > len(cells) / 3 and all(c for c in cells[::2]):
        cells = [cell for cell in cells if cell]  # Paragraphs, with a line between them.
    longest = 1 if suffix == ".txt" else _LONGEST_NAME_IN_WORDS
    is_named = _is_a_name(cells[0], longest) if header is None else header
    name = cells[0] if is_named else "text"
    table = Table.from_frame(pd.DataFrame({name: pd.Series(cells[is_named:], dtype=TEXT)}))
    if is_named or header is not None or suffix == ".txt":
        return table
    return table.noting(FIRST_LINE_AS_A_ROW)


def starts_with_a_row(table: Table) -> bool:
    """Whether the supposed header is a label that comes again, beside a sentence."""
    frame = table.frame
    sentences = [name for name in frame.columns if not _is_a_name(name, _LONGEST_NAME_IN_WORDS)]
    if not sentences or frame.shape[1] > _MOST_BESIDE_A_SENTENCE + 1 or len(sentences) > 1:
        return False
    labels = frame.columns.drop(sentences)
    return len(labels) > 0 and all(frame[name].eq(name).any() for name in labels)


def _is_prose(head: str) -> bool:
    # A quoted cell counts as its words, with no separator or line break among them.
    plain = _QUOTED.sub(lambda cell: re.sub(f"[{_MARKS}\n]", " ", cell[0]), head)
    lines = [line.strip(" ") for line in plain.split("\n") if line.strip()][:_HEAD_LINES]
    lines = [line for line in lines if not line.startswith("#")] or lines
    if len(lines) < 2 or _has_a_header(lines):
        return False
    ends_in_numbers = re.search(r"(^| )-?[\d.]+( |$)", lines[-1])
    if ends_in_numbers and len({len(line.split()) for line in lines}) == 1:
        return False  # Columns between spaces.
    # Either half may be a table, under a long title or above its footnotes.
    return _are_sentences(lines[: len(lines) // 2 + 1]) and _are_sentences(lines[len(lines) // 2 :])


def _are_sentences(lines: list[str]) -> bool:
    starts = [line[:_LONGEST_LOOKED_AT] for line in lines]
    if sum(bool(_WORDING.search(start)) for start in starts) < len(lines) / 2:
        return False
    whole = "".join(starts)
    if sum(map(str.isdigit, whole)) > sum(map(str.isalpha, whole)) / 3:
        return False
    return not any(_separates(mark, lines) for mark in _MARKS)


def _has_a_header(lines: list[str]) -> bool:
    """Of several short names, over lines with as many cells."""
    for mark in _MARKS:
        names = lines[0].split(mark)
        are_names = len(names) > 1 and all(_is_a_name(n, _LONGEST_NAME_IN_WORDS) for n in names)
        as_wide = sum(line.count(mark) >= len(names) - 1 for line in lines)
        if are_names and as_wide >= _MOST * len(lines):
            return True
    return False


def _separates(mark: str, lines: list[str]) -> bool:
    """In a sentence, a space follows a comma."""
    pattern = re.compile(f"{mark}(?! )|^[\\d.]+{mark}" if mark in ",;" else re.escape(mark))
    return sum(bool(pattern.search(line)) for line in lines) > len(lines) / 2


def _is_a_name(cell: str, most_words: int) -> bool:
    cell = cell.strip().strip('"')
    is_short = len(cell.split()) <= most_words and len(cell.encode()) <= 10 + 10 * most_words
    return is_short and not cell.endswith(tuple(".!?。！？"))


def _cells_in(text: str) -> list[str]:
    """Unquoted as in a CSV, if that is how every line reads."""
    csv.field_size_limit(max(csv.field_size_limit(), 4 * _HEAD_BYTES))
    try:
        records = list(csv.reader(io.StringIO(text), strict=True))
        if all(len(record) <= 1 for record in records):
            return ["".join(record).strip() for record in records]
    except csv.Error:
        pass
    return [line.strip() for line in text.split("\n")]
