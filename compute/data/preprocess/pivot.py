"""Widen a long table, which has a line for each value: its row, its feature and the value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.names import names_a_unit, names_an_id, phrase_of
from mapcheck.compute.data.dataset import Column
from mapcheck.compute.data.preprocess.pair_lists import (
    in_both_directions,
    lists_every_pair,
    names_a_measure_of_pairs,
)
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.maps.limits import FEWEST_ROWS

_FEATURE_WORDS = {
    *("variable", "feature", "gene", "analyte", "marker", "metabolite", "protein", "taxon", "otu"),
    *("item", "question", "measure", "metric", "parameter", "indicator", "term", "word", "key"),
    *("assay", "test", "name", "product", "movie", "species", "target", "detector"),
}
# What is written beside a value to say how sure it is.
_UNCERTAINTY_WORDS = {"sd", "se", "sem", "std", "stdev", "err", "error", "cv", "ci", "pvalue"}
_MOST_COLUMNS, _MOST_FEATURES, _MOST_KEYS, _MOST_REPLICATES = 20, 6, 5, 4
_FEWEST_NAMES, _NEARLY_ALL, _LINES_LOOKED_AT = 3, 0.98, 200_000


@dataclass(frozen=True, eq=False)
class PivotedTable(Table):
    width: int = 0
    """How many of its last columns hold the values."""


def long_layout(table: Table, columns: Sequence[Column]) -> tuple[str, ...]:
    """Its row, feature and value columns, if two or three columns together name each line."""
    features = [column.name for column in columns if column.role == "feature"]
    of_pairs = [n for n in features if n in table.unnamed or names_a_measure_of_pairs(n)]
    is_narrow = 1 <= len(features) <= _MOST_FEATURES
    if table.vectors or len(columns) > _MOST_COLUMNS or not (is_narrow or of_pairs):
        return ()
    frame = table.frame.iloc[:_LINES_LOOKED_AT]
    sizes = frame.select_dtypes(exclude=np.floating).nunique()
    keys = list(sizes.index[sizes.between(2, len(frame) / _FEWEST_NAMES)][:_MOST_KEYS])
    # Other numbers may stand beside a distance, as its p-value does.
    for value in [name for name in of_pairs if name not in keys][:1]:
        for first, second in combinations(keys, 2):
            if lists_every_pair(frame, first, second) and _name_each_line(frame, [first], second):
                return first, second, value
    tries = ((2, _name_each_line), (3, _name_each_line), (2, _name_replicates))
    for count, fit in tries if is_narrow else ():
        for names in combinations(keys, count):
            *row, feature = sorted(names, key=lambda name: _likeness_to_features(name, sizes[name]))
            if sizes[feature] >= _FEWEST_NAMES and fit(frame, row, feature):
                values = _values_among(frame, features, row, feature)
                if len(values) == 1:
                    return *sorted(row, key=list(frame.columns).index), feature, values[0]
    return ()


def _name_each_line(frame: pd.DataFrame, row: list[str], feature: str) -> bool:
    repeats, rows = frame.duplicated([*row, feature]).mean(), (~frame.duplicated(row)).sum()
    if repeats > 1 - _NEARLY_ALL or rows < FEWEST_ROWS:
        return False
    # Columns with many values that have nothing to do with each other seldom repeat either.
    filled = len(frame) / (rows * frame[feature].nunique())
    if row[1:]:
        # Without a telling name, a full design of three factors is no long table.
        return bool(_names_features(feature) and filled > 0.5)
    return bool(filled > 0.2 or (_names_features(feature) and not repeats))


def _name_replicates(frame: pd.DataFrame, row: list[str], feature: str) -> bool:
    """A few lines for nearly every pair."""
    lines, rows = frame.groupby([*row, feature]).size(), (~frame.duplicated(row)).sum()
    is_full = rows >= FEWEST_ROWS and len(lines) > 0.9 * rows * frame[feature].nunique()
    return bool(_names_features(feature) and is_full and lines.max() <= _MOST_REPLICATES)


def _values_among(
    frame: pd.DataFrame, numbers: list[str], row: list[str], feature: str
) -> list[str]:
    # An age goes with its row, and a limit of detection with its feature.
    values = [
        name
        for name in numbers
        if name not in (*row, feature)
        and not any(_goes_with(frame, name, by) for by in (row, [feature]))
    ]
    return [n for n in values if _UNCERTAINTY_WORDS.isdisjoint(phrase_of(n).split())] or values


def _names_features(name: str) -> bool:
    return not _FEATURE_WORDS.isdisjoint(phrase_of(name).split())


def _goes_with(frame: pd.DataFrame, name: str, keys: list[str]) -> bool:
    return bool(frame.groupby(keys)[name].nunique().max() <= 1)


def _likeness_to_features(name: str, size: int) -> tuple[bool, bool, int]:
    phrase = phrase_of(name)
    is_row = names_an_id(phrase) or names_a_unit(phrase)
    return _names_features(name), not is_row, -size


def pivoted(table: Table, given: Sequence[str]) -> Table:
    """Other columns are kept where they hold one value for each row."""
    frame = table.frame
    *row, feature, value = _columns_named(frame, given)
    lines = lines_of(frame, [*row, feature, value])
    rows = lines.groupby(row, sort=False).ngroup().to_numpy()
    (features, names), firsts = pd.factorize(lines[feature]), lines.drop_duplicates(row)
    check_size(len(firsts), len(names))
    means = lines[value].groupby(rows * len(names) + features).mean()
    values = np.full((len(firsts), len(names)), np.nan)
    values.flat[means.index.to_numpy()] = means.to_numpy(float)

    notes = []
    if unnamed := int(frame[[*row, feature]].isna().any(axis=1).sum()):
        notes.append(
            f"Left out {counted(unnamed, 'line')} with no {listed(row)} or {quoted(feature)}."
        )
    if repeats := len(lines) - len(means):
        notes.append(f"{counted(repeats, 'line')} repeat a pair, whose values are averaged.")
    if len(means) < values.size and (lines[value] > 0).all() and (lines[value] % 1 == 0).all():
        values = np.nan_to_num(values)
        notes.append(f"The {values.size - len(means):,} pairs that are not listed count as zero.")
    others = frame.columns.drop([*row, feature, value])
    kept = [
        name for name in others if name in lines and lines[name].groupby(rows).nunique().max() <= 1
    ]
    if lost := [name for name in (*others, *table.vectors) if name not in kept]:
        notes.append(f"Left out in pivoting, as they vary within a row: {listed(lost)}.")
    beside = firsts[[*row, *kept]].reset_index(drop=True)
    wide = pd.DataFrame(values, columns=as_text(pd.Series(names)).tolist())
    result = Table.from_frame(pd.concat([beside, wide], axis=1))
    result = replace(result, sheets=table.sheets, doubts=table.doubts, orders=table.orders)
    return PivotedTable(**vars(result.noting(*table.notes, *notes)), width=len(names))


def lines_of(frame: pd.DataFrame, layout: Sequence[str]) -> pd.DataFrame:
    """Those that a pivot by these row, feature and value columns is made of."""
    *row, feature, value = layout
    lines = frame.dropna(subset=[*row, feature])
    return lines if row[1:] else in_both_directions(lines, row[0], feature, value)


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
