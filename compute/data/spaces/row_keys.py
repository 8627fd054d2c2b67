"""Which row of one table is which of another: by id, else by row number, else by position."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.names import names_an_id, phrase_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, counted, quoted

# What an index with no name of its own is called once it is read.
_INDEX_NAMES = ("column 1", "obs_names", "index")
_INDEX = "the index"
_MOST_IDS_TRIED = 6
_BY_POSITION = "If the rows are in the same order, give them without ids."


@dataclass(frozen=True, eq=False)
class RowKeys:
    rows: int
    ids: Mapping[str, "pd.Index[str]"]
    numbers: Ints | None = None
    """An index of whole numbers with no name. Sorting and filtering keep it, until it is reset."""

    @property
    def is_fresh(self) -> bool:
        """Whether its numbers only count the rows, and so say nothing of where they came from."""
        numbers = self.numbers
        return numbers is None or bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())

    @classmethod
    def of(cls, reference: Reference, levels: int = 0) -> "RowKeys":
        """Of all the dataset's rows. Its first `levels` columns are known to have been an index."""
        about, table = reference.dataset.about, reference.dataset.table
        likely = [
            name
            for name in reference.having("annotation")
            if name in _INDEX_NAMES[:2] or names_an_id(phrase_of(name))
        ]
        is_frame = about.format is None and about.name == "DataFrame"
        return _keys_in(table, [*reference.having("id"), *likely], levels, is_frame)

    @classmethod
    def of_index(cls, index: "pd.Index[Any]") -> "RowKeys":
        table = Table.from_frame(pd.DataFrame({"value": 0}, index=index)).frame
        return _keys_in(table, [], index_levels(index), True)


@dataclass(frozen=True, eq=False)
class Pairing:
    places: Ints
    """For each row of the first table, its place in the second, or -1."""
    by: str | None
    """None stands for position."""
    ambiguous: int = 0
    """Rows of the first that were left out, as their id repeats."""


def index_levels(index: "pd.Index[Any]") -> int:
    """How many columns it becomes when its table is read."""
    is_plain = not index.name and index.equals(pd.RangeIndex(len(index)))
    return 0 if is_plain and index.nlevels == 1 else index.nlevels


def paired_by_key(first: RowKeys, second: RowKeys, called: Sequence[str]) -> Pairing | None:
    """None where the keys say nothing, and only position is left."""
    counts = f"{called[0]} has {counted(first.rows, 'row')} and {called[1]} has {second.rows:,}"
    alike = [name for name in first.ids if name in second.ids]
    tried = [
        (_paired(first.ids[ours], second.ids[theirs], ours), ours, theirs)
        for ours, theirs in product(first.ids, second.ids)
    ]
    tried.sort(key=lambda one: (-_matches(one[0]), one[1] != one[2]))
    for found, ours, theirs in tried:
        # Columns of different names may share a few values by chance.
        fewest = 0 if ours == theirs else min(first.rows, second.rows) / 2
        if _matches(found) > max(found.ambiguous, fewest):
            is_same = first.ids[ours].equals(second.ids[theirs])
            return Pairing(np.arange(first.rows), ours) if is_same else found
    for name in alike:
        if not first.ids[name].isin(second.ids[name]).any():
            raise InputError(
                f"{counts}, but they share none by {_in_words(name)}: one starts with "
                f"{quoted(first.ids[name][0])} and the other with {quoted(second.ids[name][0])}. "
                f"Give both the same ids. {_BY_POSITION}"
            )
    if by_numbers := _paired_by_numbers(first, second):
        return by_numbers
    for name in alike:
        if not first.ids[name].equals(second.ids[name]):
            raise InputError(
                f"{counts}, but they cannot be matched by {_in_words(name)}: its values repeat, "
                f"and not in the same order. Give each row an id of its own. {_BY_POSITION}"
            )
    return None


def how_matched(by: str | None) -> str:
    return f"by {_in_words(by)}" if by else "by position"


def _keys_in(table: pd.DataFrame, names: Iterable[str], levels: int, is_frame: bool) -> RowKeys:
    ids: dict[str, pd.Index[str]] = {}
    numbers = np.arange(len(table)) if is_frame else None
    if levels > 1:
        parts = (as_text(table.iloc[:, level]) for level in range(levels))
        ids[_INDEX] = pd.Index(["\x1f".join(row) for row in zip(*parts, strict=True)])
    for name in [*dict.fromkeys([*table.columns[: int(levels == 1)], *names])][:_MOST_IDS_TRIED]:
        if name in _INDEX_NAMES and table[name].dtype.kind in "iu":
            numbers = table[name].to_numpy(np.int64)
        else:
            ids.setdefault(_INDEX if name in _INDEX_NAMES else name, pd.Index(_spelt(table[name])))
    return RowKeys(len(table), ids, numbers)


def _spelt(column: "pd.Series[Any]") -> "pd.Series[str]":
    """One blank turns whole numbers into floats, which must keep all their digits."""
    if column.dtype.kind == "f" and (column.dropna() % 1 == 0).all():
        return as_text(column.map("{:.0f}".format, na_action="ignore").astype(object))
    return as_text(column)


def _paired_by_numbers(first: RowKeys, second: RowKeys) -> Pairing | None:
    """A fresh index is the source of another only if it holds all of the other's numbers."""
    if first.is_fresh and second.is_fresh:
        return None

    def is_reset(keys: RowKeys) -> bool:
        """Numbers from 1 may as well be a slice."""
        return keys.is_fresh and (keys.numbers is None or not keys.numbers[0])

    def rivals(keys: RowKeys) -> list["pd.Index[str]"]:
        numbers = [] if keys.numbers is None else [pd.Index(as_text(pd.Series(keys.numbers)))]
        return [*numbers, *keys.ids.values()] if keys.is_fresh else numbers

    for ours, theirs in product(rivals(first), rivals(second)):
        if ours.equals(theirs):
            return Pairing(np.arange(first.rows), _INDEX)
        found = _paired(ours, theirs, _INDEX)
        needed = first.rows if is_reset(second) else second.rows if is_reset(first) else 1
        if _matches(found) + found.ambiguous >= needed and _matches(found) >= found.ambiguous:
            return found
    return None


def _paired(ours: "pd.Index[str]", theirs: "pd.Index[str]", by: str) -> Pairing:
    usable = np.flatnonzero(~theirs.duplicated(keep=False) & (theirs != ""))
    places = np.append(usable, -1)[theirs[usable].get_indexer(ours)]
    places[ours.duplicated(keep=False)] = -1
    return Pairing(places, by, int(((places < 0) & ours.isin(theirs) & (ours != "")).sum()))


def _matches(pairing: Pairing) -> int:
    return int((pairing.places >= 0).sum())


def _in_words(name: str) -> str:
    return name if name == _INDEX else quoted(name)
