"""Widen a long table, which has a line for each value: its row, its feature and the value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.names import names_a_unit, names_an_id, phrase_of
from mapcheck.compute.data.dataset import Column
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.maps.limits import FEWEST_ROWS

_FEATURE_WORDS = {
    *("variable", "feature", "gene", "analyte", "marker", "metabolite", "protein", "taxon", "otu"),
    *("item", "question", "measure", "metric", "parameter", "indicator", "term", "word", "key"),
    *("assay", "test", "name", "product", "movie", "species"),
}
_MOST_COLUMNS, _MOST_FEATURES, _MOST_KEYS = 20, 6, 5
_FEWEST_NAMES, _NEARLY_ALL, _LINES_LOOKED_AT = 3, 0.98, 200_000


@dataclass(frozen=True, eq=False)
class PivotedTable(Table):
    width: int = 0
    """How many of its last columns hold the values."""


def long_layout(table: Table, columns: Sequence[Column]) -> tuple[str, ...]:
    """Its row, feature and value columns, if two or three columns together name each line once."""
    features = [column.name for column in columns if column.role == "feature"]
    if table.vectors or len(columns) > _MOST_COLUMNS or not 1 <= len(features) <= _MOST_FEATURES:
        return ()
    frame = table.frame.iloc[:_LINES_LOOKED_AT]
    sizes = frame.nunique()
    keys = [
        name
        for name in frame.columns
        if 2 <= sizes[name] <= len(frame) / _FEWEST_NAMES and frame[name].dtype.kind != "f"
    ][:_MOST_KEYS]
    for names in (*combinations(keys, 2), *combinations(keys, 3)):
        *row, feature = sorted(names, key=lambda name: _likeness_to_features(name, sizes[name]))
        if sizes[feature] < _FEWEST_NAMES or not _name_each_line(frame, row, feature):
            continue
        # An age goes with its row, and a limit of detection with its feature.
        values = [
            name
            for name in features
            if name not in names and not any(_goes_with(frame, name, by) for by in (row, [feature]))
        ]
        if len(values) == 1:
            return *sorted(row, key=list(frame.columns).index), feature, values[0]
    return ()


def _name_each_line(frame: pd.DataFrame, row: list[str], feature: str) -> bool:
    repeats, rows = frame.duplicated([*row, feature]).mean(), (~frame.duplicated(row)).sum()
    if repeats > 1 - _NEARLY_ALL or rows < FEWEST_ROWS:
        return False
    # Columns with many values that have nothing to do with each other seldom repeat either.
    filled = len(frame) / (rows * frame[feature].nunique())
    is_named = not _FEATURE_WORDS.isdisjoint(phrase_of(feature).split())
    if row[1:]:
        # Without a telling name, a full design of three factors is no long table.
        return bool(is_named and filled > 0.5)
    return bool(filled > 0.2 or (is_named and not repeats))


def _goes_with(frame: pd.DataFrame, name: str, keys: list[str]) -> bool:
    return bool(frame.groupby(keys)[name].nunique().max() <= 1)


def _likeness_to_features(name: str, size: int) -> tuple[bool, bool, int]:
    phrase = phrase_of(name)
    is_row = names_an_id(phrase) or names_a_unit(phrase)
    return bool(_FEATURE_WORDS.intersection(phrase.split())), not is_row, -size


def pivoted(table: Table, given: Sequence[str]) -> Table:
    """Other columns are kept where they hold one value for each row."""
    frame = table.frame
    *row, feature, value = _columns_named(frame, given)
    lines = frame.dropna(subset=[*row, feature])
    rows = lines.groupby(row, sort=False).ngroup().to_numpy()
    (features, names), firsts = pd.factorize(lines[feature]), lines.drop_duplicates(row)
    check_size(len(firsts), len(names))
    means = lines[value].groupby(rows * len(names) + features).mean()
    values = np.full((len(firsts), len(names)), np.nan)
    values.flat[means.index.to_numpy()] = means.to_numpy(float)

    notes = []
    if unnamed := len(frame) - len(lines):
        notes.append(
            f"Left out {counted(unnamed, 'line')} with no {listed(row)} or {quoted(feature)}."
        )
    if repeats := len(lines) - len(means):
        notes.append(f"{counted(repeats, 'line')} repeat a pair, whose values are averaged.")
    if len(means) < values.size and (lines[value] > 0).all() and (lines[value] % 1 == 0).all():
        values = np.nan_to_num(values)
        notes.append(f"The {values.size - len(means):,} pairs that are not listed count as zero.")
    others = frame.columns.drop([*row, feature, value])
    kept = [name for name in others if lines[name].groupby(rows).nunique().max() <= 1]
    if lost := [name for name in (*others, *table.vectors) if name not in kept]:
        notes.append(f"Left out in pivoting, as they vary within a row: {listed(lost)}.")
    beside = firsts[[*row, *kept]].reset_index(drop=True)
    wide = pd.DataFrame(values, columns=as_text(pd.Series(names)).tolist())
    result = Table.from_frame(pd.concat([beside, wide], axis=1))
    result = replace(result, sheets=table.sheets, doubts=table.doubts, orders=table.orders)
    return PivotedTable(**vars(result.noting(*table.notes, *notes)), width=len(names))


def _columns_named(frame: pd.DataFrame, given: Sequence[str]) -> list[str]:
    names = given if len(given) >= 3 else [n.strip() for one in given for n in one.split(",")]
    spellings = {name.casefold(): name for name in frame.columns}
    found = [name if name in frame else spellings.get(name.casefold(), "") for name in names]
    if len(found) < 3 or len({*found}) < len(found) or not all(found):
        raise InputError(
            "A pivot needs three columns: the row, the feature and the value, not "
            f"{listed(names)}. "
            f"The columns are {listed(frame.columns, 12)}."
        )
    if frame[found[-1]].dtype.kind not in "iuf":
        raise InputError(f"{quoted(found[-1])} must hold numbers to be the values of a pivot.")
    return found
