"""Guess what each column is for, and say why."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.choices import MAP_DIMENSIONS, Role
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.numbered_blocks import FEWEST_IN_A_VECTOR, main_block
from mapcheck.compute.data.dataset import Column, Kind
from mapcheck.compute.data.table import Table

Guess = tuple[Role, str]

_MOST_CATEGORIES = 50
_LONGEST_ID = 40
_MOST_AXES = max(MAP_DIMENSIONS)
_CELLS_PER_CHUNK = 1 << 22
_YES_AND_NO = [{"yes", "no"}, {"y", "n"}, {"true", "false"}, {"t", "f"}, {"ja", "nein"}]


def guess_roles(table: Table) -> list[Column]:
    frame = table.frame
    phrases = {name: names.phrase_of(name) for name in frame.columns}
    numbers = _Numbers(table, phrases)
    found: dict[str, tuple[Kind, Role, str]] = {
        name: ("number", *numbers.guess(name, values)) for name, values in _numbers_in(frame)
    }
    for name in phrases.keys() - found.keys():
        found[name] = _guess_other(frame[name], phrases[name], table)
    for name in names.survey_records(phrases):
        kind, role, _ = found[name]
        if role == "feature" or kind == "category":
            # As a label, it stays out when the categories are put to use.
            kind = "label" if kind == "category" else kind
            found[name] = kind, "annotation", "recorded by the survey tool"
    for name in _flags_among_categories(frame, found):
        found[name] = "category", "annotation", "0 or 1, like the columns of yes or no"
    columns = [(name, *found[name]) for name in phrases]
    columns += [(name, "vector", *guess) for name, guess in _guess_vectors(table).items()]

    features = [name for name, _, role, _ in columns if role == "feature"]
    space = [name for name in features if name in table.vectors] or main_block(features)
    if "obs_names" in frame and any(name in table.vectors for name in space):
        beside = "in obs"
    else:
        beside = "beside an embedding"
    aside = set(features) - set(space) if space else set()
    return [
        Column(name=name, kind=kind, role="annotation", reason=beside)
        if name in aside
        else Column(
            name=name, kind=kind, role=role, reason=reason, order=table.orders.get(name, ())
        )
        for name, kind, role, reason in columns
    ]


def _flags_among_categories(
    frame: pd.DataFrame, found: dict[str, tuple[Kind, Role, str]]
) -> list[str]:
    """Columns of 0 and 1, where others say the same with yes and no, and bits are not the data."""
    categories = [name for name, (kind, _, _) in found.items() if kind == "category"]
    if not any(_says_yes_or_no(frame[name]) for name in categories):
        return []
    numbers = [name for name, (_, role, _) in found.items() if role == "feature"]
    head = frame[numbers].iloc[:200]
    likely = head.columns[(head.isin((0, 1)) | head.isna()).all()]
    flags = [name for name in likely if frame[name].dropna().isin((0, 1)).all()]
    return flags if len(flags) <= len(categories) + len(numbers) - len(flags) else []


def _says_yes_or_no(column: "pd.Series[str]") -> bool:
    return {word.casefold() for word in column.dropna().unique()} in _YES_AND_NO


def _numbers_in(frame: pd.DataFrame) -> Iterator[tuple[str, Floats]]:
    """Each numeric column's finite values. A wide table is too slow to take Series by Series."""
    numeric = frame.select_dtypes("number")
    step = max(1, _CELLS_PER_CHUNK // max(1, len(frame)))
    for start in range(0, numeric.shape[1], step):
        part = numeric.iloc[:, start : start + step]
        block = np.ascontiguousarray(part.to_numpy(float).T)
        for name, values, finite in zip(part.columns, block, np.isfinite(block), strict=True):
            yield name, values[finite]


def _guess_other(column: "pd.Series[Any]", phrase: str, table: Table) -> tuple[Kind, Role, str]:
    kind: Kind = "date" if types.is_datetime64_any_dtype(column) else "text"
    filled, distinct = column.count(), column.nunique()
    if not filled:
        return kind, "ignored", "empty"
    if distinct == 1 and filled == len(column):
        return kind, "ignored", "the same in every row"
    if kind == "date":
        return kind, "annotation", "dates"
    if distinct == 1:
        return kind, "annotation", "one value, or blank"
    if names.names_an_id(phrase) and distinct > filled / 4:
        return kind, "id", "named like an id"
    sample = column.dropna().iloc[:2000]
    prose = sample.str.len().mean() > _LONGEST_ID and sample.str.contains(" ").mean() > 0.5
    if distinct >= 0.95 * len(column) and not prose:
        return kind, "id", "text that differs from row to row"
    if distinct > min(_MOST_CATEGORIES, max(2, filled / 2)):
        return kind, "annotation", "free text" if prose else f"text with {distinct:,} values"
    if names.names_a_label(phrase) or (column.name in table.unnamed and len(table.unnamed) == 1):
        return "label", "annotation", f"{distinct} categories: likely a label"
    return "category", "annotation", f"{distinct} categories"


class _Numbers:
    def __init__(self, table: Table, phrases: dict[str, str]) -> None:
        self._table, self._phrases = table, phrases
        labels = list(phrases)
        self._first, self._last = labels[:1], labels[-1:]
        self._leading = labels[:3]
        self._has_x = "x" in phrases.values()
        numeric = table.frame.select_dtypes("number").columns
        # UMAP_1 to UMAP_10 are an embedding to check, not a picture of one.
        maps = [axes for axes in names.axes_by_map(numeric).values() if len(axes) <= _MOST_AXES]
        self._axes = {name for axes in maps for name in axes}
        if len(self._axes) == len(numeric) and not table.vectors:
            self._axes = set()
        self._numeric_ids = _numeric_ids(table)
        self._stems = Counter(map(names.stem_of, numeric))

    def guess(self, name: str, values: Floats) -> Guess:
        phrase = self._phrases[name]
        if not len(values):
            return "ignored", "empty"
        if (values == values[0]).all():
            return "ignored", "the same in every row"
        if name in self._axes:
            return "annotation", "named like the axis of a map"
        if names.names_our_result(phrase):
            return "annotation", "a result from mapcheck"
        if names.names_an_outcome(phrase) or (phrase == "y" and not self._has_x):
            return "annotation", "named like an outcome"
        if names.names_a_date(phrase):
            return "annotation", "named like a date"
        whole = (values == values.round()).all()
        return (whole and self._guess_whole(name, phrase, values)) or ("feature", "numbers")

    def _guess_whole(self, name: str, phrase: str, values: Floats) -> Guess | None:
        unnamed, first = name in self._table.unnamed, name in self._first

        def distinct() -> int:
            return len(pd.unique(values))

        if name in self._numeric_ids:
            if distinct() > len(values) / 4:
                return "id", self._numeric_ids[name]
            return "annotation", "an id that repeats"
        row_names = first and unnamed and len(self._table.unnamed) == 1 < len(self._phrases)
        # Each trip through pandas or R leaves the last row names as one more column.
        leftover = unnamed and 2 * len(self._table.unnamed) < len(self._phrases)
        if (leftover or re.fullmatch(r"X(\.\d)?", name)) and name in self._leading:
            row_names |= distinct() == len(values) and "y" not in self._phrases.values()
        # sku_0 to sku_249 are what was bought, and no ids.
        is_one_of_many = self._stems[names.stem_of(name)] >= FEWEST_IN_A_VECTOR
        if row_names or (names.names_an_id(phrase) and not is_one_of_many):
            if distinct() > len(values) / 4:
                return "id", "row names" if row_names else "named like an id"
            return "annotation", "an id that repeats"
        if len(values) >= 8 and (values[1:] - values[:-1] == 1).mean() >= 0.85:
            if distinct() == len(values):
                return "id", "counts the rows"
            return "annotation", "counts rows or steps"
        # Row numbers after a shuffle or a filter. So many measurements so close would repeat.
        if (
            (first or unnamed)
            and np.ptp(values) < 2 * len(values)
            and distinct() == len(values) >= 30
        ):
            return "id", "numbers the rows"
        if first and _are_serial_numbers(values):
            return "id", "long whole numbers that all differ"
        if names.names_a_code(phrase) or names.names_a_clustering_method(phrase):
            return "annotation", "whole numbers, named like a label"
        if names.hints_at_a_date(phrase) and _could_be_dates(values):
            return "annotation", "named like a date"
        if len(values) >= 20 and _are_recent_times(values):
            return "annotation", "look like Unix times"
        if unnamed and (first or name in self._last) and self._lone_codes(name, distinct()):
            return "annotation", "a few whole numbers beside measurements: likely a label"
        return None

    def _lone_codes(self, name: str, distinct: int) -> bool:
        frame = self._table.frame
        others = frame.head(200).select_dtypes("number").drop(columns=name).fillna(0)
        fractional = (others.to_numpy(float).round() != others.to_numpy(float)).any(axis=0)
        few = distinct <= min(30, len(frame) / 3)
        return bool(few and len(fractional) > 1 and fractional.mean() > 0.8)


def _numeric_ids(table: Table) -> dict[str, str]:
    """Leading columns that the layout shows to be ids, if they hold whole numbers, and why."""
    frame = table.frame
    labels, (rows, width) = list(frame.columns), frame.shape
    if width < 4 or rows < 4:
        return {}
    if width == rows + 1 and (
        as_text(frame[labels[0]]).tolist() == labels[1:]
        or (
            labels[0] in table.unnamed
            and all(frame.iat[row, row + 1] == 0 for row in range(rows))
            and frame[labels[0]].is_unique
        )
    ):
        return {labels[0]: "names the rows of a square matrix"}
    # PLINK writes a family's id and a person's before the components.
    pair, rest = labels[:2], frame.iloc[:200, 2:].select_dtypes("number").abs()
    if [name.upper() for name in pair] == ["FID", "IID"]:
        return dict.fromkeys(pair, "named like an id")
    if table.unnamed.issuperset(pair) and rest.shape[1] >= max(2, width - 3):
        twins = frame[pair[0]].equals(frame[pair[1]]) and frame[pair[0]].is_unique
        small = ((rest < 1) & (rest > 0)).to_numpy().mean() > 0.95
        if twins or (
            small
            and not frame.duplicated(pair).any()
            and (table.is_embedding or frame[pair[1]].is_unique)
        ):
            return dict.fromkeys(pair, "whole numbers before components")
    return {}


def _are_serial_numbers(values: Floats) -> bool:
    """All of one length, all different and in rising order, as measurements seldom are."""
    low, high = values.min(), values.max()
    one_length = low >= 1e4 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return bool(len(values) >= 20 and one_length and (np.diff(values) > 0).all())


def _could_be_dates(values: Floats) -> bool:
    """As a spreadsheet's day numbers, as 20240131, or as Unix time."""
    spans = ((15_000, 60_000), (19_000_101, 21_001_231), (5e8, 3e9), (5e11, 3e12))
    return any(low <= values.min() and values.max() <= high for low, high in spans)


def _are_recent_times(values: Floats) -> bool:
    """All from 2001 to 2036, in seconds, milliseconds or nanoseconds, as amounts seldom are."""
    return any(unit <= values.min() and values.max() <= 2.1 * unit for unit in (1e9, 1e12, 1e18))


def _guess_vectors(table: Table) -> dict[str, Guess]:
    """One column of vectors is the features: principal components if there are any."""
    widths = {name: vectors.width for name, vectors in table.vectors.items()}
    numeric = table.frame.select_dtypes("number").shape[1]
    # A pair of coordinates, or a colour, beside many measurements is not what the table is about.
    rivals = [n for n, width in widths.items() if width > min(4, numeric) or n == "X"]
    rivals = [name for name in rivals if widths[name] > 2] or rivals
    rivals = [name for name in rivals if widths[name] > _MOST_AXES or name == "X"] or rivals

    def merit(name: str) -> tuple[bool, ...]:
        words = names.phrase_of(name).split()
        tokens = not {"ids", "mask", "tokens"}.isdisjoint(words)
        embedding = any(map(names.names_an_embedding, words))
        return names.names_components(name.lower()), name == "X", not tokens, embedding

    main = max(rivals, key=lambda name: (*merit(name), widths[name]), default=None)
    return {
        name: ("feature", f"vectors of {width:,} numbers")
        if name == main
        else ("ignored", "could be a map")
        if width in MAP_DIMENSIONS
        else ("ignored", f"other vectors, of {width:,} numbers")
        for name, width in widths.items()
    }
