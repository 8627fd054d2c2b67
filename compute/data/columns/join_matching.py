"""Columns that two tables have in common, and the rows that they match."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mapcheck.compute.arrays import Ints, Mask
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.errors import InputError, joined, quoted

CHOOSE_A_KEY = "choose the key (--join-on)"
_BETWEEN_PARTS = "\x1f"


@dataclass(frozen=True, eq=False)
class Key:
    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    our_values: "pd.Series[str]"
    their_values: "pd.Series[str]"
    """In one spelling on both sides. A blank matches nothing."""
    respelled: bool = False

    @classmethod
    def of(cls, ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> "Key":
        sides = [folded(ours), folded(theirs)]
        if ours.dtype != theirs.dtype:
            # One file has lost the leading zeros.
            sides = [side.str.replace(r"^0+(\d+)$", r"\1", regex=True) for side in sides]
        elif _differ_in_padding(*sides):
            sides = list(map(_unpadded, sides))
        return cls((str(ours.name),), (str(theirs.name),), sides[0], sides[1])

    @classmethod
    def composite(cls, parts: Sequence["Key"]) -> "Key":
        def together(columns: list["pd.Series[str]"]) -> "pd.Series[str]":
            values = reduce(lambda start, rest: start + _BETWEEN_PARTS + rest, columns)
            return values.mask(values == _BETWEEN_PARTS * (len(parts) - 1), "")

        return cls(
            tuple(name for part in parts for name in part.ours),
            tuple(name for part in parts for name in part.theirs),
            together([part.our_values for part in parts]),
            together([part.their_values for part in parts]),
            any(part.respelled for part in parts),
        )

    @property
    def name(self) -> str:
        """In the data's words."""
        return joined(list(map(quoted, dict.fromkeys(self.ours))))

    @property
    def in_words(self) -> str:
        pairs = list(zip(self.ours, self.theirs, strict=True))
        between = " = " if len(pairs) > 1 else " and "
        return joined(
            [
                quoted(a) if a.casefold() == b.casefold() else f"{quoted(a)}{between}{quoted(b)}"
                for a, b in pairs
            ]
        )

    @property
    def has_one_name(self) -> bool:
        return [n.casefold() for n in self.ours] == [n.casefold() for n in self.theirs]

    @cached_property
    def matches(self) -> int:
        """How many of our rows have a value that they have too."""
        return int(among(self.our_values[self.our_values != ""], self.their_values).sum())

    @property
    def overlaps(self) -> bool:
        return self.matches > min(len(self.our_values), len(self.their_values)) / 2

    @cached_property
    def is_unique(self) -> bool:
        """In the annotations. In the data, a subject's id may repeat."""
        return self.their_values[self.their_values != ""].is_unique

    @property
    def has_equal_counts(self) -> bool:
        """Whether each value is as frequent on both sides."""
        ours, theirs = (
            side.sort_values(ignore_index=True) for side in (self.our_values, self.their_values)
        )
        return ours.equals(theirs)

    @property
    def is_in_step(self) -> bool:
        """Whether it matches each row with the one in the same position."""
        return self.our_values.equals(self.their_values)

    def places(self) -> Ints:
        """For each of our rows, the row of the annotations with its key, or -1."""
        ours, theirs = self.our_values, self.their_values[self.their_values != ""]
        if self.is_in_step:
            return np.arange(len(ours))
        if not self.is_unique:
            raise InputError(
                f"The annotations give {self.name} {_shown(theirs[theirs.duplicated()].iloc[0])} "
                f"more than once, so their {len(self.their_values):,} rows cannot be matched to "
                f"the data's {len(ours):,}. Keep one line for each id, or {CHOOSE_A_KEY}."
            )
        found = pd.Index(theirs).get_indexer(pd.Index(ours))
        if (found < 0).all():
            raise InputError(
                f"None of the {len(ours):,} values of {self.name} is among the "
                f"{len(theirs):,} in the annotations (such as {_shown(ours.iloc[0])}). "
                "Do the files belong together?"
            )
        return np.where(found < 0, -1, theirs.index[found])


def _unpadded(ids: "pd.Series[str]") -> "pd.Series[str]":
    return ids.str.replace(r"^([a-zA-Z]+)0+(\d+)$", r"\1\2", regex=True)


def _differ_in_padding(ours: "pd.Series[str]", theirs: "pd.Series[str]") -> bool:
    """Whether one file has the well A01 where the other has A1."""
    is_padded = [not side.head(200).equals(_unpadded(side.head(200))) for side in (ours, theirs)]
    padded = ours if is_padded[0] else theirs
    return is_padded[0] != is_padded[1] and _unpadded(padded).nunique() == padded.nunique()


def among(values: "pd.Series[str]", others: "pd.Series[str]") -> Mask:
    """As `isin`, which goes through the others one by one in Python."""
    sides = [pa.array(side, pa.large_string()) for side in (values, others)]
    return np.asarray(pc.is_in(*sides), bool)


def folded(column: "pd.Series[Any]") -> "pd.Series[str]":
    """As text, and in one letter case unless that tells two values apart."""
    if column.dtype.kind == "f" and is_whole(column):
        # A column with a blank holds its ids as floats, which are shown with too few digits.
        return column.astype("Int64").astype(TEXT).fillna("")
    text = as_text(column)
    if column.dtype.kind in "iuf":
        return text
    lower = text.str.casefold()
    return lower if lower.nunique() == text.nunique() else text


def is_whole(column: "pd.Series[Any]") -> bool:
    if column.dtype.kind != "f":
        return column.dtype.kind in "iu"
    values = column.dropna()
    return bool(((values == values.round()) & (values.abs() < 2**63)).all())


def counts_rows(column: Any) -> bool:
    """0, 1, 2, ... or 1, 2, 3, ...: such a column says no more than the position does."""
    starts = column.dtype.kind in "iuf" and column.iloc[0] in (0, 1)
    return starts and bool(column.diff().iloc[1:].eq(1).all())


def _shown(value: str) -> str:
    return joined(list(map(quoted, value.split(_BETWEEN_PARTS))))
