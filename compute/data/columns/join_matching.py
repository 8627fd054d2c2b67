"""Columns that two tables have in common, and the rows that they match."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
OR_BY_POSITION = "If the rows are in one order, join by position (--join-on position)."
_BETWEEN_PARTS = "\x1f"
_LEADING_ZEROS = r"(^|\D)0+(\d)"


@dataclass(frozen=True, eq=False)
class Key:
    our_columns: tuple["pd.Series[Any]", ...]
    their_columns: tuple["pd.Series[Any]", ...]
    """As the files have them, for messages to quote."""
    our_values: "pd.Series[str]"
    their_values: "pd.Series[str]"
    """In one spelling on both sides. A blank matches nothing."""
    respelled: bool = False

    @classmethod
    def of(cls, ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> "Key":
        key = cls((ours,), (theirs,), folded(ours), folded(theirs))
        # The zero of 1.05 is no padding.
        has_fractions = any(c.dtype.kind == "f" and not is_whole(c) for c in (ours, theirs))
        if has_fractions or key.matches == len(ours):
            return key
        return max(key, key.unpadded(), key=lambda one: one.matches)

    @classmethod
    def composite(cls, parts: Sequence["Key"]) -> "Key":
        def together(columns: list["pd.Series[str]"]) -> "pd.Series[str]":
            values = reduce(lambda start, rest: start + _BETWEEN_PARTS + rest, columns)
            return values.mask(values == _BETWEEN_PARTS * (len(parts) - 1), "")

        return cls(
            tuple(column for part in parts for column in part.our_columns),
            tuple(column for part in parts for column in part.their_columns),
            together([part.our_values for part in parts]),
            together([part.their_values for part in parts]),
            any(part.respelled for part in parts),
        )

    def spelled(self, ours: "pd.Series[str]", theirs: "pd.Series[str]") -> "Key":
        return replace(self, our_values=ours, their_values=theirs, respelled=True)

    def unpadded(self) -> "Key":
        """With A1 for A01 on both sides. Itself if there are no such zeros, or they matter."""
        sides = self.our_values, self.their_values
        ours, theirs = bare = [s.str.replace(_LEADING_ZEROS, r"\1\2", regex=True) for s in sides]
        changed = [(old, new) for old, new in zip(sides, bare, strict=True) if not new.equals(old)]
        if not changed or any(new.nunique() < old.nunique() for old, new in changed):
            return self
        return replace(self, our_values=ours, their_values=theirs)

    @property
    def ours(self) -> tuple[str, ...]:
        return tuple(str(column.name) for column in self.our_columns)

    @property
    def theirs(self) -> tuple[str, ...]:
        return tuple(str(column.name) for column in self.their_columns)

    @property
    def their_name(self) -> str:
        return joined(list(map(quoted, dict.fromkeys(self.theirs))))

    @property
    def flag(self) -> str:
        """That names it."""
        pairs = zip(self.ours, self.theirs, strict=True)
        return f"--join-on {shlex.quote(','.join(a if a == b else f'{a}={b}' for a, b in pairs))}"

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
            raise self._repeat_error()
        found = pd.Index(theirs).get_indexer(pd.Index(ours))
        if (found < 0).all():
            raise InputError(
                f"None of the {len(ours):,} values of {self.name} (such as {self.our_id(0)}) is "
                f"among the {len(theirs):,} of the annotations' {self.their_name} (such as "
                f"{self.their_id(0)}). Do the files belong together?"
            )
        return np.where(found < 0, -1, theirs.index[found])

    def paired_otherwise(self, other: "Key") -> Mask:
        """Our rows that both keys match, but with different rows of the annotations."""
        ours, theirs = self.places(), other.places()
        return np.asarray((ours != theirs) & (ours >= 0) & (theirs >= 0))

    def our_id(self, row: int) -> str:
        return _shown(self.our_columns, row)

    def their_id(self, row: int) -> str:
        return _shown(self.their_columns, row)

    def example(self) -> tuple[str, str]:
        """The last ids that match, as the first sample is number 1 by any way of counting."""
        places = self.places()
        row = int(np.flatnonzero(places >= 0)[-1])
        return self.our_id(row), self.their_id(int(places[row]))

    def _repeat_error(self) -> InputError:
        """An id may repeat in the file, or only in the spelling that we gave it."""
        theirs = self.their_values
        repeats = theirs.duplicated().to_numpy(bool) & (theirs != "").to_numpy(bool)
        wanted = repeats & among(theirs, self.our_values)
        value = theirs.iloc[int((wanted if wanted.any() else repeats).argmax())]
        first, second = (self.their_id(int(row)) for row in np.flatnonzero(theirs == value)[:2])
        if first == second or not self.respelled:
            return InputError(
                f"The annotations give {self.their_name} {first} more than once, so their "
                f"{len(theirs):,} rows cannot be matched to the data's {len(self.our_values):,}. "
                f"Keep one line for each id, or {CHOOSE_A_KEY}."
            )
        rows = np.flatnonzero(self.our_values == value)
        ours = self.our_id(int(rows[0])) if len(rows) else "ids"
        return InputError(
            f"The files spell their ids in two ways, and the data's {ours} could go with {first} "
            f"or with {second} of the annotations' {self.their_name}. Give both files the same "
            f"ids. {OR_BY_POSITION if len(theirs) == len(self.our_values) else ''}".strip()
        )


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


def _shown(columns: Sequence["pd.Series[Any]"], row: int) -> str:
    cells = {column.name: column.iloc[[row]] for column in columns}.values()
    return joined([quoted((folded if is_whole(c) else as_text)(c).iloc[0]) for c in cells])
