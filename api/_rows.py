"""Which row of the user's own table is which row of the data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, quoted

_WITNESSES = 4
# Of a column's values: those that must be the data's for it to be the same column, and then those
# that must stand in the same rows.
_SAME = 0.9


@dataclass(frozen=True, eq=False)
class Rows:
    """Enough of the data to know its rows again. It is light, so that any result can hold it."""

    positions: Ints
    """Of the rows in use."""
    total: int
    index: pd.Index[Any] | None
    """That of the DataFrame or the AnnData which the data came from."""
    ids: pd.Series[Any] | None
    """A column that names each row."""
    witnesses: pd.DataFrame
    """A few columns of numbers, which show up a wrong match."""

    @classmethod
    def of(cls, data: Reference | Rows | int) -> Rows:
        """A number stands for so many rows of a bare array."""
        if isinstance(data, Rows):
            return data
        if isinstance(data, int):
            return cls(np.arange(data), data, None, None, pd.DataFrame())
        table = data.dataset.table
        ids = next((table[n].copy() for n in data.having("id") if table[n].is_unique), None)
        numbers = [c.name for c in data.columns if c.kind == "number" and c.name in table]
        varied = table[numbers[: 10 * _WITNESSES]].head(1000).nunique()
        witnesses = table[varied.sort_values(ascending=False, kind="stable").index[:_WITNESSES]]
        return cls(data.positions, len(table), data.dataset.index, ids, witnesses.copy())

    @property
    def labels(self) -> pd.Index[Any]:
        """An index for the rows in use: the user's own, or else their ids or their positions."""
        if self.index is not None:
            return self.index[self.positions]
        return pd.Index(self.positions if self.ids is None else self.ids.iloc[self.positions])

    def places_in(self, table: pd.DataFrame) -> Ints:
        """For each row of the user's table, its place among the rows in use, or -1."""
        doubted = None
        for positions, needs_witness in self._matches(table):
            agrees = self._is_borne_out(table, positions)
            if agrees or (agrees is None and not needs_witness):
                places = np.full(self.total + 1, -1)
                places[self.positions] = np.arange(len(self.positions))
                return places[positions]
            doubted = doubted or agrees is False
        counts = f"The data had {counted(self.total, 'row')}, and this table has {len(table):,}"
        why = (
            "Its rows seem to be in another order, with a new index" if doubted else "No id matches"
        )
        raise InputError(
            f"{counts}. {why}, so they cannot be lined up. Give the table that was checked, or one "
            "that keeps its index or its ids."
        )

    def in_order(self, values: Any, called: str) -> Any:
        """A Series or a DataFrame goes by its index, where that names the data's rows."""
        if not isinstance(values, pd.Series | pd.DataFrame):
            return values
        own = self.index if self.index is not None else self.ids
        if _is_plain(values.index):
            is_a_part = self._is_a_part_of(values.index)
            return values.iloc[np.asarray(own)[self.positions]] if is_a_part else values
        if own is None or values.index.equals(own) or not values.index.is_unique:
            return values
        found = _find(own, values.index)
        if (found[self.positions] >= 0).all():
            return values.iloc[found[self.positions]]
        if len(values) in (self.total, len(self.positions)) and _is_plain(pd.Index(own)):
            return values
        if (found >= 0).any():
            lacking = pd.Index(own)[self.positions[found[self.positions] < 0]]
            raise InputError(
                f"{called} has {counted(len(values), 'row')} and the data has {self.total:,}: it "
                f"lacks {len(lacking):,} of them, such as {quoted(str(lacking[0]))}."
            )
        return values

    def _is_a_part_of(self, numbers: pd.Index[Any]) -> bool:
        """Whether the data was sorted or filtered from a table that is numbered so."""
        if self.index is None or not types.is_integer_dtype(self.index):
            return False
        # Numbers repeat where tables were stacked, and then they name no row.
        are_stacked = len(numbers) == self.total and not self.index.is_unique
        return not are_stacked and bool(self.index.isin(numbers).all())

    def _matches(self, table: pd.DataFrame) -> Iterator[tuple[Ints, bool]]:
        """Ways to place the table's rows in the data, best first, and whether each needs proof."""
        in_turn, theirs = np.arange(self.total), table.index
        is_named = self.index is not None and not _is_plain(self.index)
        if is_named and theirs.equals(self.index):
            yield in_turn, False
        for ours, keys in self._keys(table):
            if ((found := _find(keys, ours)) >= 0).any():
                yield found, False
        if not is_named and not _is_plain(theirs) and self.index is not None:
            # Some rows of the same frame, or all in another order.
            found = _find(theirs, self.index)
            if (found >= 0).all():
                yield found, False
        has_other_names = types.is_string_dtype(theirs) and (is_named or self.ids is not None)
        if len(table) == self.total:
            yield in_turn, has_other_names
        if types.is_integer_dtype(theirs) and (self.index is None or self.index.is_unique):
            # A plain index may have been reset, and then it says nothing.
            yield (
                _find(theirs, pd.RangeIndex(self.total) if self.index is None else self.index),
                True,
            )

    def _keys(self, table: pd.DataFrame) -> Iterator[tuple[Any, Any]]:
        """Pairs of the data's ids and of what may be the same in the table."""
        is_indexed = not _is_plain(table.index)
        if is_indexed and self.index is not None and not _is_plain(self.index):
            yield self.index, table.index
        if self.ids is not None:
            if (column := _column(table, str(self.ids.name))) is not None:
                yield self.ids, column
            if is_indexed and (table.index.name or not types.is_integer_dtype(table.index)):
                yield self.ids, table.index

    def _is_borne_out(self, table: pd.DataFrame, positions: Ints) -> bool | None:
        """None if the two have no column in common that could tell."""
        matched, verdicts = positions >= 0, []
        if not matched.any():
            return False
        for name, column in self.witnesses.items():
            theirs = _column(table, str(name))
            if theirs is None or not types.is_any_real_numeric_dtype(theirs):
                continue
            # Rounded, as the same file read twice can differ in its last digit.
            with np.errstate(over="ignore"):
                every = column.to_numpy(float).astype(np.float32)
                given = theirs.to_numpy(float, na_value=np.nan)[matched].astype(np.float32)
            ours = every[positions[matched]]
            known = np.isfinite(given) & np.isfinite(ours)
            if (
                known.any()
                and column.nunique() > 1
                and np.isin(given[known], every).mean() >= _SAME
            ):
                verdicts.append(np.mean(given[known] == ours[known]) >= _SAME)
        return bool(2 * sum(verdicts) > len(verdicts)) if verdicts else None


def _is_plain(index: pd.Index[Any]) -> bool:
    """0, 1, 2 and so on, as a table gets where nothing names its rows."""
    return index.equals(pd.RangeIndex(len(index)))


def _column(table: pd.DataFrame, name: str) -> pd.Series[Any] | None:
    names = [" ".join(str(label).split()) for label in table.columns]
    return table.iloc[:, names.index(name)] if name in names else None


def _find(wanted: Any, among: Any) -> Ints:
    """By their text, as one table may hold as numbers what another holds as words."""
    keys, texts = (
        pd.Index(as_text(pd.Series(pd.Index(side).to_flat_index())).str.strip())
        for side in (among, wanted)
    )
    return keys.get_indexer(texts) if keys.is_unique else np.full(len(texts), -1)
