"""A table as it was read, before its columns have roles."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.columns.cells import tidy_words, typed
from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.pictures.picture_cells import paths_in_records, pictures_in_column
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.vectors import Vectors, from_objects, from_text
from mapcheck.compute.errors import InputError

# What pandas, Arrow and readr call a column that had no name.
_STAND_IN = re.compile(r"Unnamed: .*|__index_level_.*|\.\.\.\d+")


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """Unique text names over columns of numbers, dates or text."""
    unnamed: frozenset[str] = frozenset()
    """Columns whose names we made up."""
    notes: tuple[str, ...] = ()
    vectors: Mapping[str, Vectors] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    """The tables that the file holds, where there are several. The first is this one."""
    is_embedding: bool = False
    """Whether the format says that its numbers are the axes of one space."""
    doubts: tuple[str, ...] = ()
    """Reasons to think that the file was misread."""
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values of each ordered category, in their order."""
    pictures: Mapping[str, Pictures] = field(default_factory=dict)
    row_shape: tuple[int, ...] = ()
    """Where the frame is one array that was flattened, the shape that each row had."""

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, decimal: str = ".") -> "Table":
        check_size(*frame.shape)
        labels = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
        index = frame.index
        if index.nlevels > 1 or index.name or not index.equals(pd.RangeIndex(len(frame))):
            labels[:0] = ["" if name is None else str(name) for name in index.names]
            parts = [index.set_names([None] * index.nlevels).to_frame(index=False), frame]
            parts = [part.reset_index(drop=True) for part in parts if part.shape[1]]
            frame = pd.concat(parts, axis=1)
        names, unnamed = unique_names(labels)
        frame = frame.set_axis(names, axis=1).reset_index(drop=True)

        frame, pictures = _split_off_pictures(frame)
        names = list(frame.columns)
        notes: list[str] = []
        vectors, changed = {}, {}
        for name, dtype in zip(names, frame.dtypes, strict=True):
            if isinstance(dtype, np.dtype) and dtype.kind in "iuf" and dtype != np.float16:
                continue
            if found := _vectors_in(name, frame[name], notes):
                vectors[name] = found
            else:
                changed[name] = _plain(frame[name], decimal, notes)
        orders = {
            name: _order_of(frame[name], changed[name])
            for name in changed
            if getattr(frame[name].dtype, "ordered", False)
        }
        kept = frame.drop(columns=[*vectors, *changed])
        frame = pd.concat([kept, pd.DataFrame(changed, index=frame.index)], axis=1)
        frame = frame[[name for name in names if name not in vectors]]
        return cls(frame, unnamed, tuple(notes), vectors, orders=orders, pictures=pictures)

    @classmethod
    def from_array(cls, values: Matrix, labels: Iterable[str] | None = None) -> "Table":
        names = [""] * values.shape[1] if labels is None else list(labels)
        return cls.from_frame(pd.DataFrame(values, columns=names, copy=False))

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=(*notes, *self.notes))

    def doubting(self, *doubts: str) -> "Table":
        return replace(self, doubts=(*self.doubts, *doubts))

    def with_vectors(self, vectors: Mapping[str, Vectors]) -> "Table":
        names, _ = unique_names([*self.frame.columns, *self.vectors, *vectors])
        added = dict(zip(names[len(names) - len(vectors) :], vectors.values(), strict=True))
        return replace(self, vectors={**self.vectors, **added})

    def with_pictures(self, pictures: Mapping[str, Pictures]) -> "Table":
        return replace(self, pictures={**self.pictures, **pictures})

    def check_has_rows(self) -> "Table":
        if not len(self.frame):
            raise InputError("The table has no rows.")
        return self


def unique_names(labels: Iterable[str]) -> tuple[list[str], frozenset[str]]:
    """A name for each column, and which of them stand in for a blank."""
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    unnamed = set()
    for number, label in enumerate(labels, 1):
        label = " ".join(label.split())
        blank = not label or _STAND_IN.fullmatch(label)
        name = stem = f"column {number}" if blank else label
        while name in names:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} ({repeats[stem]})"
        names[name] = None
        if blank:
            unnamed.add(name)
    return list(names), frozenset(unnamed)


def _split_off_pictures(frame: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Pictures]]:
    """A record's path stays, as a column."""
    pictures = {}
    for name in [str(name) for name, dtype in frame.dtypes.items() if dtype.kind in "OSU"]:
        if found := pictures_in_column(frame[name]):
            pictures[name], paths = found, paths_in_records(frame[name])
            place, frame = list(frame.columns).index(name), frame.drop(columns=name)
            if paths.count() and f"{name}.path" not in frame:
                frame.insert(place, f"{name}.path", paths)
    return frame, pictures


def _vectors_in(name: str, column: "pd.Series[Any]", notes: list[str]) -> Vectors | None:
    if isinstance(column.dtype, pd.ArrowDtype):
        column = column.astype(object)
    if column.dtype == object and (found := from_objects(name, column, notes)):
        return found
    return from_text(name, column.astype(TEXT), notes) if types.is_string_dtype(column) else None


def _plain(column: "pd.Series[Any]", decimal: str, notes: list[str]) -> "pd.Series[Any]":
    if types.is_datetime64_any_dtype(column):
        return pd.Series(pd.to_datetime(column).dt.tz_localize(None))
    if types.is_timedelta64_dtype(column):
        notes.append(f"{column.name!r}: durations were read as seconds.")
        return pd.Series(column.dt.total_seconds())
    if types.is_bool_dtype(column) or isinstance(column.dtype, pd.CategoricalDtype):
        return tidy_words(column.astype(TEXT), notes)
    if types.is_integer_dtype(column) and not column.hasnans:
        return column.astype(np.int64)
    if types.is_any_real_numeric_dtype(column):
        return column.astype(np.float64)
    if column.dtype == object:
        column = column.map(_as_words, na_action="ignore")
    return typed(column.astype(TEXT), decimal, notes)


def _order_of(categories: "pd.Series[Any]", words: "pd.Series[Any]") -> tuple[str, ...]:
    """In the spelling that tidying left."""
    return tuple(words.iloc[np.argsort(categories.cat.codes, kind="stable")].dropna().unique())


def _as_words(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell[:1000].decode(errors="replace")
    return str(cell.tolist() if isinstance(cell, np.ndarray) else cell)
