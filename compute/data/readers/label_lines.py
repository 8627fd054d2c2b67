"""One label to a line, as in TensorBoard's metadata.tsv. A label may be blank, or any sign."""

import csv

import pandas as pd

from mapcheck.compute.data.columns.cells import is_number, typed
from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.table import Table, unique_names
from mapcheck.compute.errors import quoted

_MOST = 0.9


def read_labels(text: bytes, rows: int, tabs_only: bool) -> Table | None:
    """None unless the text has one column, and a line for each of the rows."""
    lines = text.decode().removesuffix("\n").split("\n")
    while len(lines) > rows and not lines[-1].strip():
        lines.pop()
    if len(lines) not in (rows, rows + 1):
        return None
    quoted_lines = all(
        len(line) > 1 and line[0] == line[-1] == '"' for line in lines[:200] if '"' in line
    )
    if quoted_lines and not tabs_only:
        records = [next(csv.reader([line]), [""]) or [""] for line in lines]
        if any(
            len(record) > 1 and '"' in line for record, line in zip(records, lines, strict=True)
        ):
            return None
    for mark in "\t" if tabs_only else "\t,;|":
        if sum(mark in line for line in lines) > _MOST * len(lines):
            return None
    if len({line.count(" ") for line in lines[1:]}) == 1 and " " in lines[-1] and len(lines) > rows:
        return None  # Columns between spaces, under their header.
    if quoted_lines and not tabs_only:
        lines = [",".join(record) for record in records]

    named = len(lines) > rows or _starts_with_header(lines)
    [name], _ = unique_names([lines[0] if named else "label"])
    notes = (
        [f"The first line, {quoted(lines[0])}, was read as a row, not a header."]
        if not named
        else []
    )
    column = pd.Series(lines[named:], name=name, dtype=TEXT)
    # Among tokens that all differ, "null" and "NA" are tokens too.
    tokens = column.nunique() > _MOST * len(column) and column.map(is_number).mean() < 0.5
    return Table(pd.DataFrame({name: column if tokens else typed(column, ".", notes)})).noting(
        *notes
    )


def _starts_with_header(lines: list[str]) -> bool:
    first, rest = lines[0], pd.Series(lines[1:])
    if not is_number(first) and rest.map(is_number).all():
        return True
    counts = rest.value_counts()
    return first not in counts.index and bool((counts > 1).all())
