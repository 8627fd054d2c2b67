"""A table as it was read, before its columns have roles."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.data.cells import clean_text, typed
from mapcheck.compute.errors import InputError, listed, quoted

MOST_ROWS = 200_000
MOST_COLUMNS = 50_000


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """Unique text names over columns of numbers, dates or text."""
    unnamed: frozenset[str] = frozenset()
    """Columns whose names we made up."""
    notes: tuple[str, ...] = ()

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Table":
        check_size(*frame.shape)
        labels = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
        columns = [column for _, column in frame.items()]
        for level in reversed(range(frame.index.nlevels)):
            index = frame.index.get_level_values(level)
            if index.name is not None or not index.equals(pd.RangeIndex(len(frame))):
                labels.insert(0, "" if index.name is None else str(index.name))
                columns.insert(0, pd.Series(index))
        names, unnamed = unique_names(labels)
        notes: list[str] = []
        values = {
            name: _plain(column.reset_index(drop=True).rename(name), notes)
            for name, column in zip(names, columns, strict=True)
        }
        return cls(pd.DataFrame(values), unnamed, tuple(notes))

    def find(self, wanted: Iterable[str]) -> list[str]:
        """The columns meant by these names, in any letter case."""
        folded = {name.casefold(): name for name in self.frame.columns}
        found = []
        for name in map(str, wanted):
            match = name if name in self.frame else folded.get(name.strip().casefold())
            if match is None:
                raise InputError(
                    f"There is no column {quoted(name)}. The columns are "
                    f"{listed(self.frame.columns, 12)}."
                )
            found.append(match)
        return found


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"The table has more than {MOST_ROWS:,} rows, the most that can be scored exactly. "
            "Open a random sample of it."
        )
    if columns > MOST_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Keep the ones that matter, or reduce them first."
        )


def unique_names(labels: Iterable[str]) -> tuple[list[str], frozenset[str]]:
    """A name for each column, and which of them stand in for a blank."""
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    unnamed = set()
    for number, label in enumerate(labels, 1):
        label = " ".join(label.split())
        blank = not label or label.startswith("Unnamed: ")
        name = stem = f"column {number}" if blank else label
        while name in names:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} ({repeats[stem]})"
        names[name] = None
        if blank:
            unnamed.add(name)
    return list(names), frozenset(unnamed)


def _plain(column: "pd.Series[Any]", notes: list[str]) -> "pd.Series[Any]":
    if types.is_datetime64_any_dtype(column):
        return pd.Series(column.dt.tz_localize(None))
    if types.is_bool_dtype(column) or isinstance(column.dtype, pd.CategoricalDtype):
        return clean_text(column.astype("str"))
    if types.is_integer_dtype(column) and not column.hasnans:
        return column.astype(np.int64)
    if types.is_any_real_numeric_dtype(column):
        return column.astype(np.float64)
    return typed(column.astype("str"), ".", notes)
