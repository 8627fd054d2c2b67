"""Refuse a join that the files themselves speak against, and say where one is in doubt."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints, Mask
from mapcheck.compute.data.columns import join_numbers as numbers
from mapcheck.compute.data.columns import join_spellings as spellings
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.join_ids import ids_in, ids_of, names_a_rank, names_rows
from mapcheck.compute.data.columns.join_matching import CHOOSE_A_KEY, Key, counts_rows, is_whole
from mapcheck.compute.data.columns.join_shared import (
    Shared,
    have_values_in_common,
    namesakes,
)
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, counted, listed, quoted

# Of a standard deviation. One file may hold a measurement with fewer digits.
_ROUNDING = 0.05
_FEWEST_NAMES, _MOST_SAMPLES = 5, 10_000


class NamesColumnsError(InputError):
    """The annotations are of the data's columns."""


@dataclass(frozen=True)
class Disagreement:
    name: str
    rows: int
    example: str

    def __str__(self) -> str:
        return f"The files disagree on {self.name} in {counted(self.rows, 'row')}, {self.example}."


def names_the_columns(data: pd.DataFrame, meta: pd.DataFrame) -> bool:
    """Labels that repeat may be named after columns too, as a row's largest topic is."""
    names = pd.Series(data.columns)
    leading = [column for _, column in meta.iloc[:, :3].items()]
    return any(
        _match_in_some_spelling(Key.of(names, column), len(meta) == len(data))
        for column in leading
        if (len(meta) != len(data) and 2 * column.nunique() > min(len(column), 2 * len(names)))
        or (column.is_unique and not counts_rows(column))
    )


def _match_in_some_spelling(key: Key, has_as_many_rows: bool) -> bool:
    [names], [ids] = key.our_columns, key.their_columns
    if key.overlaps or len(ids) > max(_MOST_SAMPLES, 2 * len(names)):
        return key.overlaps
    # Columns such as a gene's length stand among the samples, without their affix.
    ways = spellings.without_common_affix(key, share=0), spellings.without_added_words(key)
    # A word or two of a long id may be a column's name by chance.
    enough = len(ids) / 2 if has_as_many_rows else min(len(ids) / 2, _FEWEST_NAMES)
    if is_text(ids.dtype) and any(w.overlaps and w.is_unique and w.matches > enough for w in ways):
        return True
    # Features are often numbered, so numbers must match in full, and rows must not.
    if (numbered := names[names.str.contains(r"\d")].reset_index(drop=True)).empty:
        return False
    key = numbers.as_numbers(Key.of(numbered, ids))
    if has_as_many_rows or not (key.is_unique and key.matches == len(ids) and key.overlaps):
        return False
    if numbers.has_a_bare_side(key):
        return names_rows(key.theirs[0]) and not numbers.are_serial(key)
    return names_rows(key.theirs[0]) and numbers.have_one_stem(key)


def check_names_rows(dataset: Dataset, meta: Table) -> None:
    table = dataset.table
    # A table of distances has its rows' ids over its columns too, and transposing changes nothing.
    if names_the_columns(table, meta.frame) and not (
        len(table) <= table.shape[1] and names_the_columns(table, table[ids_of(dataset)])
    ):
        raise NamesColumnsError(
            f"{_counts(dataset, meta)}, with no id column in common. They name the data's "
            "columns, so transpose the data (--transpose)."
        )


def check_as_many_rows(dataset: Dataset, meta: Table) -> None:
    if len(meta.frame) != len(dataset.table):
        raise InputError(f"{_counts(dataset, meta)}, so they cannot be joined by position.")


def check_by_position(dataset: Dataset, meta: Table, shared: Shared) -> None:
    """Where no key was found."""
    rows = len(dataset.table)
    is_as_long = len(meta.frame) == rows
    for key in shared.partly:
        if key.overlaps and not key.is_unique and not key.is_in_step:
            key.places()  # Which names the id that repeats.
        if not key.is_in_step:
            raise InputError(
                f"Only {key.matches:,} of the data's {rows:,} values of {key.name} are in the "
                f"annotations' {quoted(key.theirs[0])}, so the ids match only in part. "
                f"Give both files the same ids, or {CHOOSE_A_KEY}."
            )
    if not is_as_long:
        repeats = "".join(
            f" Both have {key.in_words}, but it repeats in the annotations."
            for key in shared.surely[:1]
            if not key.is_unique
        )
        if len(meta.frame) == rows - 1 and not meta.unnamed:
            first = listed(meta.frame.columns, 3)
            repeats += f" If their first line ({first}) is a row, add a header above it."
        raise InputError(
            f"{_counts(dataset, meta)}, with no id column in common.{repeats} Give both the same "
            f"id column or the same rows in the same order, or {CHOOSE_A_KEY}."
        )
    check_agreement(dataset, meta, shared, np.arange(rows))


def check_agreement(dataset: Dataset, meta: Table, shared: Shared, places: Ints) -> None:
    """For a join by position, or by a key that says no more than the position does."""
    renamed = [key for key in shared.surely if not key.has_one_name and _is_one_column(key)]
    respelled = [key for key in shared.surely if key.has_one_name and key.respelled]
    for found in disagreements(dataset, meta, places, *renamed, *respelled):
        raise InputError(
            f"{found} Their rows may be in another order, and no shared columns tell them apart. "
            f"Give both files the same ids, or {CHOOSE_A_KEY}. If the order is right, join by "
            "position (--join-on position)."
        )


def disagreements(
    dataset: Dataset, meta: Table, places: Ints, *others: Key
) -> Iterator[Disagreement]:
    """In columns of one name that hold the same values, and in these others."""
    table, extra, rows = dataset.table, meta.frame, np.flatnonzero(places >= 0)
    pairs = [(ours, theirs, None) for ours, theirs in namesakes(dataset, meta)]
    for ours, theirs, key in (*pairs, *((k.ours[0], k.theirs[0], k) for k in others)):
        if counts_rows(table[ours]) and counts_rows(extra[theirs]):
            continue
        a, b = table[ours].iloc[rows], extra[theirs].iloc[places[rows]]
        if key is None and a.dtype.kind in "iuf" and b.dtype.kind in "iuf" and not _are_whole(a, b):
            differ = _measurements_differ(a, b)
        elif have_values_in_common(key := key or Key.of(table[ours], extra[theirs])):
            x, y = key.our_values.to_numpy()[rows], key.their_values.to_numpy()[places[rows]]
            differ = (x != y) & (x != "") & (y != "")
        else:
            continue
        if differ.any():
            first = int(differ.argmax())
            here, there = (quoted(as_text(side.iloc[[first]]).iloc[0]) for side in (a, b))
            example = f"first {here} and {there} in row {rows[first] + 1:,}"
            name = quoted(ours) + (f" and {quoted(theirs)}" if key and not key.has_one_name else "")
            yield Disagreement(name, int(differ.sum()), example)


def doubts_by_position(dataset: Dataset, meta: Table, shared: Shared) -> list[str]:
    table, extra = dataset.table, meta.frame
    ours = [name for name in ids_of(dataset) if not counts_rows(table[name])]
    theirs = [name for name in ids_in(meta) if not counts_rows(extra[name])]
    unmatched = [*zip(ours[:1], theirs[:1], strict=False)]
    unmatched += [(a, b) for a, b in namesakes(dataset, meta) if _are_unrelated(table[a], extra[b])]
    unmatched += [(key.ours[0], key.theirs[0]) for key in shared.perhaps if _seems_shuffled(key)]
    return [
        f"Joined the annotations by position, as their {quoted(b)} does not match the data's "
        f"{quoted(a)}. If the rows are in another order, give both files the same ids, or "
        f"{CHOOSE_A_KEY}."
        for a, b in unmatched[:1]
    ]


def _are_unrelated(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> bool:
    """M and F beside male and female go together row by row, if the rows are in one order."""
    if any(side.dtype.kind == "f" and not is_whole(side) for side in (ours, theirs)):
        return False
    pairs = pd.DataFrame({"ours": ours, "theirs": theirs}).dropna().drop_duplicates()
    return not (pairs["ours"].is_unique or pairs["theirs"].is_unique)


def _seems_shuffled(key: Key) -> bool:
    """The factors of a balanced design have equal counts too, and so has a rank."""
    if key.is_in_step or not key.has_equal_counts or any(map(names_a_rank, key.ours + key.theirs)):
        return False
    return key.is_unique or key.our_values.value_counts().nunique() > 1


def _is_one_column(key: Key) -> bool:
    """Unlike the towns that trips start and end in, it has each value as often on both sides."""
    return key.has_equal_counts or (key.is_unique and key.our_values.is_unique)


def _are_whole(*columns: "pd.Series[Any]") -> bool:
    return all(map(is_whole, columns))


def _measurements_differ(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> Mask:
    """Only if they are the same numbers in another order: x may be two things in two files."""
    a, b = ours.to_numpy(float), theirs.to_numpy(float)
    x, y = np.sort(a[np.isfinite(a)]), np.sort(b[np.isfinite(b)])
    if not len(x) or len(x) != len(y) or np.abs(x - y).max() > (step := _ROUNDING * x.std()):
        return np.zeros(len(a), bool)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.abs(a - b) > 2 * step)


def _counts(dataset: Dataset, meta: Table) -> str:
    rows = counted(len(dataset.table), "row")
    return f"The data has {rows} and the annotations have {len(meta.frame):,}"
