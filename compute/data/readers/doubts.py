"""Say when most of a file's numbers were not read as numbers, or its ids are in doubt."""

import re

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.pandas_versions import text_columns
from mapcheck.compute.data.readers.layouts import with_layout_named
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import listed, quoted

_ROWS_LOOKED_AT = 200
_MOST_COLUMNS_SEARCHED = 200
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?![\w.])")
# More than a date and time, or an address, holds.
_FEWEST_IN_A_CELL = 10
_FEWEST_ROWS = 30


def with_doubts(table: Table) -> Table:
    return with_layout_named(table).doubting(*_on_numbers_in_text(table), *_on_ids(table))


def _on_numbers_in_text(table: Table) -> list[str]:
    """Such as lists of unequal lengths, or dictionaries."""
    if any(vectors.width >= _FEWEST_IN_A_CELL for vectors in table.vectors.values()):
        return []
    head, held = table.frame.iloc[:_ROWS_LOOKED_AT], {}
    for name in text_columns(head)[:_MOST_COLUMNS_SEARCHED]:
        cells = [cell[:10_000] for cell in head[name].dropna()]
        numbers = [number for cell in cells for number in _NUMBER.findall(cell)]
        not_prose = sum(map(len, numbers)) > sum(map(len, cells)) / 4
        if not_prose and len(numbers) >= _FEWEST_IN_A_CELL * len(head):
            held[name] = len(numbers) / len(head)
    if sum(held.values()) <= head.select_dtypes("number").shape[1]:
        return []
    return [
        f"Most of the file's numbers are inside the cells of {listed(held)}, which were read as "
        "text. To map them, save one list of the same length for each row, or a column for each."
    ]


def _on_ids(table: Table) -> list[str]:
    """A first column with no name, of whole numbers that all differ, beside fractions."""
    frame = table.frame
    if len(frame) < _FEWEST_ROWS or frame.shape[1] < 3 or frame.columns[0] not in table.unnamed:
        return []
    first, rest = frame.iloc[:, 0], frame.iloc[:_ROWS_LOOKED_AT, 1:].select_dtypes("number")
    if not pd.api.types.is_integer_dtype(first) or not first.is_unique or rest.empty:
        return []
    values = rest.to_numpy(float)
    fractional = (np.isfinite(values) & (values != values.round())).any(axis=0)
    if fractional.mean() <= 0.8 or guess_roles(table)[0].role != "feature":
        return []
    return [
        f"{quoted(first.name)} is read as a feature, but its whole numbers all differ, as ids do. "
        "If they are ids, give the column that role (--exclude)."
    ]
