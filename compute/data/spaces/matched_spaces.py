"""Two references, cut to the rows that they share and put in one order."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.spaces.row_keys import Pairing, RowKeys, how_matched, paired_by_key
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.maps.limits import FEWEST_ROWS

UNNAMED = ("a", "b")
ONE_TABLE = "as rows of one table"


@dataclass(frozen=True, eq=False)
class Matched:
    names: tuple[str, str]
    sides: tuple[Reference, Reference] = field(repr=False)
    """Row for row, in the order of the first."""
    keys: tuple[RowKeys, RowKeys] = field(repr=False)
    counts: tuple[int, int]
    """The rows that each had in use."""
    by: str
    """Such as "by position"."""
    ambiguous: int = 0

    def __len__(self) -> int:
        return len(self.sides[0])

    @property
    def called(self) -> list[str]:
        return in_a_sentence(self.names)

    @property
    def mismatch(self) -> str:
        """Blank if every row of each has its match."""
        if self.counts == (len(self), len(self)):
            return ""
        a, b = self.called
        repeats = f" Left out, as their id repeats: {self.ambiguous:,}." * bool(self.ambiguous)
        return (
            f"The rows differ: {a} has {self.counts[0]:,} and {b} has {self.counts[1]:,}. "
            f"This is of the {len(self):,} that they share, matched {self.by}.{repeats}"
        )

    def values_of(self, given: Any, what: str) -> "pd.Series[Any]":
        """For each shared row: from a column of either side, a Series or an array."""
        if isinstance(given, str | int):
            return self._column(str(given))
        if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
            given = given.iloc[:, 0]
        if not isinstance(given, pd.Series):
            given = given if isinstance(given, pd.Categorical) else np.asarray(given, object)
            given = given[:, 0] if given.shape[1:] == (1,) else given
            if given.ndim != 1:
                raise InputError(
                    f"{what} has the shape {given.shape}. Give a column's name, or one value for "
                    f"each of the {self.keys[0].rows:,} rows."
                )
            return self._by_position(pd.Series(given).infer_objects(), what)
        if not len(given):
            return self._by_position(given, what)
        theirs, refusals = RowKeys.of_index(given.index), []
        for side, keys, called in zip(self.sides, self.keys, self.called, strict=True):
            try:
                if found := paired_by_key(keys, theirs, (called, what)):
                    places = found.places[side.positions]
                    return given.reset_index(drop=True).reindex(places).reset_index(drop=True)
            except InputError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]
        return self._by_position(given, what)

    def _column(self, name: str) -> "pd.Series[Any]":
        columns = [
            side.dataset.table[found].iloc[side.positions].reset_index(drop=True)
            for side in self.sides
            if (found := column_named(side, name))
        ]
        if columns[1:] and self.by == how_matched(None) and _are_reordered(*columns):
            raise InputError(
                f"Both spaces have {quoted(name)} with the same values, but in another order, and "
                "there is no id to match their rows by. Sort both alike, or give both an id."
            )
        if columns:
            return columns[0]
        others = dict.fromkeys(name for side in self.sides for name in side.annotations)
        remedy = f"Use one of {listed(others, 12)}" if others else "Give a value for each row"
        raise InputError(f"Neither space has a column {quoted(name)}. {remedy}.")

    def _by_position(self, values: "pd.Series[Any]", what: str) -> "pd.Series[Any]":
        for side, keys in zip(self.sides, self.keys, strict=True):
            if len(values) == keys.rows:
                return values.iloc[side.positions].reset_index(drop=True)
        if len(values) != len(self):
            raise InputError(
                f"{what} has {counted(len(values), 'value')}, but {self.called[0]} has "
                f"{counted(self.keys[0].rows, 'row')}. Give one for each row."
            )
        return values.reset_index(drop=True)


def _are_reordered(first: "pd.Series[Any]", second: "pd.Series[Any]") -> bool:
    ours, theirs = as_text(first), as_text(second)
    return not ours.equals(theirs) and sorted(ours) == sorted(theirs)


def in_a_sentence(names: Sequence[str]) -> list[str]:
    """A lone "a" would read as the article."""
    return [f"space {name}" if len(name) == 1 else name for name in names]


def column_named(reference: Reference, name: str) -> str | None:
    """In any letter case."""
    table = reference.dataset.table
    alike = (column for column in table.columns if column.casefold() == name.strip().casefold())
    return name if name in table else next(alike, None)


def match_rows(
    a: Reference,
    b: Reference,
    names: tuple[str, str] = UNNAMED,
    levels: Sequence[int] = (0, 0),
    within: Ints | None = None,
) -> Matched:
    """`levels` are for `RowKeys.of`. `within` holds the only positions of `a` to be used."""
    if names[0] == names[1]:
        raise InputError(f"Both spaces are called {quoted(names[0])}. Name two different ones.")
    keys, called = (RowKeys.of(a, levels[0]), RowKeys.of(b, levels[1])), in_a_sentence(names)
    is_one_table = a.dataset.table is b.dataset.table
    pairing = None if is_one_table else paired_by_key(*keys, called)
    pairing = pairing or _by_position(a, b, called)
    in_b = np.full(keys[1].rows + 1, -1)
    in_b[b.positions] = np.arange(len(b))
    rows_b = in_b[pairing.places[a.positions]]
    if within is not None:
        rows_b[~np.isin(a.positions, within)] = -1
    rows_a = np.flatnonzero(rows_b >= 0)
    by = ONE_TABLE if is_one_table else how_matched(pairing.by)
    if len(rows_a) < FEWEST_ROWS:
        raise InputError(
            f"The rows differ: {called[0]} has {len(a):,} and {called[1]} has {len(b):,}, and "
            f"matched {by} they share {len(rows_a)}. A comparison needs {FEWEST_ROWS}. Give two "
            "spaces of the same rows."
        )
    sides = _taken(a, rows_a), _taken(b, rows_b[rows_a])
    return Matched(names, sides, keys, (len(a), len(b)), by, pairing.ambiguous)


def _by_position(a: Reference, b: Reference, called: Sequence[str]) -> Pairing:
    """An array may have been made from the rows that the other side has in use."""
    whole_a, whole_b = len(a.dataset.table), len(b.dataset.table)
    if whole_a == whole_b:
        return Pairing(np.arange(whole_a), None)
    if len(a) != len(b) or (len(a) < whole_a and len(b) < whole_b):
        raise InputError(
            f"The rows differ: {called[0]} has {whole_a:,} and {called[1]} has {whole_b:,}, and "
            "there is no id in both to match them by. Give the same rows in the same order, or "
            "give both an id."
        )
    places = np.full(whole_a, -1)
    places[a.positions] = b.positions
    return Pairing(places, None)


def _taken(reference: Reference, rows: Ints) -> Reference:
    if np.array_equal(rows, np.arange(len(reference))):
        return reference
    return replace(reference, matrix=reference.matrix[rows], positions=reference.positions[rows])
