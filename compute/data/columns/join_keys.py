"""Find the column by which annotations belong to a dataset's rows, and match the two."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, quoted

_COLUMNS_TRIED = 50


@dataclass(frozen=True, eq=False)
class Key:
    ours: str
    theirs: str
    our_values: "pd.Series[str]"
    their_values: "pd.Series[str]"
    respelled: bool = False

    @property
    def overlaps(self) -> bool:
        return overlap(self.our_values, self.their_values)

    def places(self) -> Ints:
        """For each of our rows, the row of the annotations with its id, or -1."""
        ours, theirs = self.our_values, self.their_values[self.their_values != ""]
        if ours.equals(self.their_values):
            return np.arange(len(ours))
        if theirs.duplicated().any():
            raise InputError(
                f"The annotations give {quoted(self.ours)} "
                f"{quoted(theirs[theirs.duplicated()].iloc[0])} more than once, so their "
                f"{len(self.their_values):,} rows cannot be matched to the data's {len(ours):,}. "
                "Keep one line for each id."
            )
        found = pd.Index(theirs).get_indexer(pd.Index(ours))
        if (found < 0).all():
            raise InputError(
                f"None of the {len(ours):,} values of {quoted(self.ours)} is among the "
                f"{len(theirs):,} in the annotations (such as {quoted(ours.iloc[0])}). "
                "Do the files belong together?"
            )
        return np.where(found < 0, -1, theirs.index[found])


def find_key(dataset: Dataset, meta: Table) -> Key | None:
    """Ids of one name are the key even if they disagree, which is then an error."""
    table, extra = dataset.table, meta.frame
    candidates = [_key(table[ours], extra[theirs]) for ours, theirs in _pairs(dataset, meta)]
    if key := next((key for key in candidates if key.overlaps), None):
        return key
    if key := next((key for key in map(_respelled, candidates) if key.overlaps), None):
        return key
    ids = ids_of(dataset)
    alike = (key for key in candidates if key.ours.casefold() == key.theirs.casefold())
    return next((key for key in alike if key.ours in ids and key.theirs not in meta.unnamed), None)


def ids_of(dataset: Dataset) -> list[str]:
    return [c.name for c in dataset.about.columns if c.role == "id" and c.name in dataset.table]


def overlap(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> bool:
    common = _folded(ours).isin(_folded(theirs)).sum()
    return bool(common > min(len(ours), len(theirs)) / 2)


def counts_rows(column: Any) -> bool:
    """0, 1, 2, ... or 1, 2, 3, ...: such a column says no more than the position does."""
    starts = column.dtype.kind in "iuf" and column.iloc[0] in (0, 1)
    return starts and bool(column.diff().iloc[1:].eq(1).all())


def _pairs(dataset: Dataset, meta: Table) -> Iterator[tuple[str, str]]:
    """Best first."""
    table, extra = dataset.table, meta.frame
    named = {name.casefold(): name for name in extra.columns if name not in meta.unnamed}
    our_ids = sorted(
        ids_of(dataset), key=lambda n: (counts_rows(table[n]), not is_text(table[n].dtype))
    )
    their_ids = [column.name for column in guess_roles(meta) if column.role == "id"]
    distinct = [name for name in extra.columns[:_COLUMNS_TRIED] if _could_be_a_key(extra[name])]
    # A row counter in each file would join them by position, whatever their real ids say.
    theirs_in_order = sorted(
        dict.fromkeys(their_ids + distinct), key=lambda n: counts_rows(extra[n])
    )

    def by_name(ours: str) -> list[tuple[str, str]]:
        return [(ours, named[ours.casefold()])] if ours.casefold() in named else []

    def by_values(ours: str) -> Iterator[tuple[str, str]]:
        for theirs in theirs_in_order:
            phrase = names.phrase_of(theirs)
            is_id = (
                theirs in meta.unnamed or names.names_an_id(phrase) or names.names_a_unit(phrase)
            )
            # Two columns of numbers can share values by chance: a rank holds every row number.
            if is_text(table[ours].dtype) or is_id:
                yield ours, theirs

    counters = [name for name in our_ids if counts_rows(table[name])]
    for find in (by_name, by_values):
        for ours in our_ids[: len(our_ids) - len(counters)]:
            yield from find(ours)
    # A subject's id repeats in the data, and is a key only in the annotations.
    for column in dataset.about.columns:
        if column.name in table and column.role in ("annotation", "feature"):
            yield from (pair for pair in by_name(column.name) if pair[1] in distinct)
    for find in (by_name, by_values):
        for ours in counters:
            yield from find(ours)


def _could_be_a_key(column: "pd.Series[Any]") -> bool:
    return bool(column.dtype.kind != "f" or (column % 1 == 0).all()) and column.is_unique


def _key(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> Key:
    sides = [_folded(ours), _folded(theirs)]
    if ours.dtype != theirs.dtype:
        # One file has lost the leading zeros.
        sides = [side.str.replace(r"^0+(\d+)$", r"\1", regex=True) for side in sides]
    return Key(str(ours.name), str(theirs.name), sides[0], sides[1])


def _respelled(key: Key) -> Key:
    """Without what one file adds to every id, as in AAC-1 and AAC, or R's X12.a and 12-a."""
    sides = [
        side.str.replace(r"[-._ /:]", "-", regex=True)
        for side in (key.our_values, key.their_values)
    ]
    for longer, shorter in ((0, 1), (1, 0)):
        bounds = [sides[longer].min(), sides[longer].max()]
        start = names.common_prefix(bounds)
        end = sides[longer].iloc[0].rpartition("-")[2]
        trimmed = [sides[longer].str.slice(cut) for cut in range(min(len(start), 20) + 1)]
        for side in (*trimmed, *(side.str.removesuffix(f"-{end}") for side in trimmed)):
            if side.head(200).isin(sides[shorter]).mean() > 0.9 and side.is_unique:
                sides[longer] = side
                return Key(key.ours, key.theirs, sides[0], sides[1], respelled=True)
    return key


def _folded(column: "pd.Series[Any]") -> "pd.Series[str]":
    text = as_text(column)
    folded = text.str.casefold()
    return folded if folded.nunique() == text.nunique() else text
