"""A label or a batch as classes, and what must be said of it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.cells import as_text, in_natural_order
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.spaces.matched_spaces import Matched
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.evidence.islands.grouping import unassigned_among
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.sampling import sampled_rows

_MOST_STEPS_OF_A_SCALE, _RANGES = 20, 4
_ROWS_SAMPLED, _FEWEST_IN_A_BATCH = 500, 5


@dataclass(frozen=True, eq=False)
class Classes:
    column: str | None
    names: tuple[str, ...] = field(repr=False)
    codes: Ints = field(repr=False)
    """For each row, the place of its class among the names, or -1."""
    notes: tuple[str, ...] = ()

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]

    def in_words(self, codes: Ints) -> "pd.Categorical":
        return pd.Categorical.from_codes(codes, pd.Index(self.names, dtype=object))


def label_classes(values: "pd.Series[Any]") -> Classes:
    """Amounts are cut into ranges. A label of one row cannot be held out, and counts as none."""
    column, notes = _name_of(values), []
    called = quoted(column) if column else "The label"
    if is_amount := _is_amount(values):
        values = _in_ranges(values)
        notes.append(
            f"{called} is an amount, so it was cut into {values.nunique()} ranges of about equal "
            "size. A near miss counts as much as a far one."
        )
    text = as_text(values).str.strip()
    counts = text[text != ""].value_counts()
    marks = unassigned_among(counts.index)
    counts = counts.drop(marks)
    kept = counts.index[counts > 1]
    if len(kept) < 2 or counts[kept].sum() < max(FEWEST_ROWS, counts.sum() / 2):
        raise InputError(
            f"{called} has {counted(len(counts), 'value')} in "
            f"{counted(int(counts.sum()), 'labelled row')}. A comparison needs two classes or "
            "more, whose values repeat. Choose another label."
        )
    kept = pd.Index(values.cat.categories) if is_amount else kept.sort_values(key=in_natural_order)
    if blank := len(text) - int(counts.sum()):
        kinds = " or ".join(["blank"] * bool((text == "").any()) + [*map(quoted, marks[:3])])
        notes.append(f"Not scored, for having no label: {counted(blank, 'row')} ({kinds}).")
    if alone := int((counts == 1).sum()):
        notes.append(f"Not scored, as no other row has the same label: {counted(alone, 'row')}.")
    codes = kept.get_indexer(pd.Index(text)).astype(np.int64)
    return Classes(column, tuple(kept), codes, tuple(notes))


def batch_classes(values: "pd.Series[Any]") -> Classes:
    column, text = _name_of(values), as_text(values).str.strip()
    kept = pd.Index(text[text != ""].unique()).sort_values(key=in_natural_order)
    if not 2 <= len(kept) <= len(text) / 2:
        raise InputError(
            f"{quoted(column) if column else 'The batch'} has {counted(len(kept), 'value')} in "
            f"{len(text):,} rows. Mixing needs two batches or more, whose values repeat. Choose "
            "another column."
        )
    return Classes(column, tuple(kept), kept.get_indexer(pd.Index(text)).astype(np.int64))


def batch_columns(*sides: Reference) -> list[str]:
    """The likeliest first: those that a side is centred by, then those named like a batch."""
    centred = [name for side in sides for name in side.choices.batches]
    named = [
        name
        for side in sides
        for name in side.annotations
        if names.is_named_as_a_batch(name)
        and 2
        <= side.dataset.table[name].iloc[side.positions].nunique()
        <= len(side) / _FEWEST_IN_A_BATCH
        and not _is_amount(side.dataset.table[name])
    ]
    named.sort(key=lambda name: "batch" not in names.phrase_of(name).split())
    return [*dict.fromkeys([*centred, *named])]


def unfair_advantages(matched: Matched, labels: Classes) -> list[str]:
    """Ways in which the more accurate space may not be the better one."""
    called = quoted(labels.column) if labels.column else "The label"
    found = [
        f"{called} is itself a feature of {name}, so the accuracy there is no fair test. Leave it "
        "out of the features."
        for side, name in zip(matched.sides, matched.called, strict=True)
        if labels.column in side.shares or _is_a_dimension(side, labels)
    ]
    if names.names_a_clustering(names.phrase_of(labels.column or "")):
        found.append(f"By its name {called} is a clustering, which favours the space it came from.")
    if names.is_named_as_a_batch(labels.column or ""):
        found.append(
            f"By its name {called} is a batch. If so, higher accuracy means a stronger batch "
            "effect: give it as the batch, and not as the label."
        )
    return found


def _is_a_dimension(side: Reference, labels: Classes) -> bool:
    """Whether some dimension is the same throughout each class, and differs between them."""
    rows = np.flatnonzero(labels.codes >= 0)
    rows = rows[sampled_rows(len(rows), _ROWS_SAMPLED)]
    _, first, place = np.unique(labels.codes[rows], return_index=True, return_inverse=True)
    if len(rows) < 2 * len(first) + 2 * FEWEST_ROWS:
        return False
    values = side.matrix[rows]
    follows = (values == values[first[place]]).all(axis=0)
    # In sparse data, a column may be set in one row of a rare class and in no other.
    common = values[first[np.bincount(place) >= FEWEST_ROWS]]
    return bool((follows & (common != common[:1]).any(axis=0)).any())


def _name_of(values: "pd.Series[Any]") -> str | None:
    return None if values.name is None else str(values.name)


def _is_amount(values: "pd.Series[Any]") -> bool:
    is_date = types.is_datetime64_any_dtype(values)
    if not (is_date or types.is_any_real_numeric_dtype(values)):
        return False
    counts = values.value_counts()
    if is_date or (counts.index.to_numpy(float) % 1 != 0).any():
        return len(counts) > min(_MOST_STEPS_OF_A_SCALE, len(values) / 3)
    if len(counts) <= _MOST_STEPS_OF_A_SCALE or names.names_a_code(
        names.phrase_of(f"{values.name}")
    ):
        return bool(2 * (counts == 1).sum() > counts.sum())
    # Whole numbers are taken for classes if they count them, from 0 or 1, and nearly all repeat.
    are_counted = counts.index.min() in (-1, 0, 1) and counts.index.max() <= len(counts)
    return not (are_counted and 4 * (counts == 1).sum() <= len(counts))


def _in_ranges(values: "pd.Series[Any]") -> "pd.Series[Any]":
    if not types.is_datetime64_any_dtype(values):
        values = values.astype(float).replace([np.inf, -np.inf], np.nan)
    shares = values.rank(method="min", pct=True).to_numpy(float)
    places = pd.factorize(np.ceil(shares * _RANGES), sort=True)[0]
    ends = values[places >= 0].groupby(places[places >= 0]).agg(["min", "max"])
    for spelling in (
        ("{:.3g}", "{:.6g}", "{}") if values.dtype.kind == "f" else ("{:%Y-%m-%d}", "{}")
    ):
        words = [f"{spelling} to {spelling}".format(*pair) for pair in ends.to_numpy(object)]
        if len({*words}) == len(words) and "e+" not in "".join(words):
            break
    return pd.Series(pd.Categorical.from_codes(places, pd.Index(words)))
