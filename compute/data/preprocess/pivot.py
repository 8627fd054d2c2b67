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
    *("test", "name", "product", "movie", "species"),
}
_MOST_COLUMNS, _MOST_FEATURES = 12, 3
_FEWEST_NAMES, _NEARLY_ALL = 3, 0.98


@dataclass(frozen=True, eq=False)
class PivotedTable(Table):
    width: int = 0
    """How many of its last columns hold the values."""


def long_layout(table: Table, columns: Sequence[Column]) -> tuple[str, ...]:
    """Its row, feature and value columns, if two columns together name each line once."""
    frame, features = table.frame, [c.name for c in columns if c.role == "feature"]
    if table.vectors or len(columns) > _MOST_COLUMNS or not 1 <= len(features) <= _MOST_FEATURES:
        return ()
    value, sizes = features[-1], frame.nunique()
    keys = [
        name
        for name in frame.columns.drop(value)
        if _FEWEST_NAMES <= sizes[name] <= len(frame) / _FEWEST_NAMES
        and frame[name].dtype.kind != "f"
    ]
    for pair in combinations(keys, 2):
        is_all_there_is = len({*features} - {*pair}) == 1
        if is_all_there_is and _name_each_line(frame, list(pair)):
            row, feature = sorted(pair, key=lambda name: _likeness_to_features(name, sizes[name]))
            if sizes[row] >= FEWEST_ROWS:
                return row, feature, value
    return ()


def _name_each_line(frame: pd.DataFrame, pair: list[str]) -> bool:
    repeats = frame.duplicated(pair).mean()
    # Two columns with many values that have nothing to do with each other seldom repeat either.
    filled = len(frame) / (frame[pair[0]].nunique() * frame[pair[1]].nunique())
    is_named = any(_FEATURE_WORDS.intersection(phrase_of(name).split()) for name in pair)
    return bool(repeats <= 1 - _NEARLY_ALL and (filled > 0.2 or (is_named and not repeats)))


def _likeness_to_features(name: str, size: int) -> tuple[bool, bool, int]:
    phrase = phrase_of(name)
    is_row = names_an_id(phrase) or names_a_unit(phrase)
    return bool(_FEATURE_WORDS.intersection(phrase.split())), not is_row, -size


def pivoted(table: Table, given: Sequence[str]) -> Table:
    """Other columns are kept where they hold one value for each row."""
    frame = table.frame
    row, feature, value = _columns_named(frame, given)
    lines = frame[frame[row].notna() & frame[feature].notna()]
    (rows, _), (features, names) = (pd.factorize(lines[name]) for name in (row, feature))
    firsts = lines.drop_duplicates(row)
    check_size(len(firsts), len(names))
    means = lines[value].groupby(rows * len(names) + features).mean()
    values = np.full((len(firsts), len(names)), np.nan)
    values.flat[means.index.to_numpy()] = means.to_numpy(float)

    notes = []
    if unnamed := len(frame) - len(lines):
        notes.append(
            f"Left out {counted(unnamed, 'line')} with no {quoted(row)} or {quoted(feature)}."
        )
    if repeats := len(lines) - len(means):
        notes.append(f"{counted(repeats, 'line')} repeat a pair, whose values are averaged.")
    if len(means) < values.size and (lines[value] > 0).all() and (lines[value] % 1 == 0).all():
        values = np.nan_to_num(values)
        notes.append(f"The {values.size - len(means):,} pairs that are not listed count as zero.")
    others = frame.columns.drop([row, feature, value])
    kept = [name for name in others if lines[name].groupby(rows).nunique().max() <= 1]
    if lost := [name for name in (*others, *table.vectors) if name not in kept]:
        notes.append(f"Left out in pivoting, as they vary within a row: {listed(lost)}.")
    beside = firsts[[row, *kept]].reset_index(drop=True)
    wide = pd.DataFrame(values, columns=as_text(pd.Series(names)).tolist())
    result = Table.from_frame(pd.concat([beside, wide], axis=1))
    result = replace(result, sheets=table.sheets, doubts=table.doubts, orders=table.orders)
    return PivotedTable(**vars(result.noting(*table.notes, *notes)), width=len(names))


def _columns_named(frame: pd.DataFrame, given: Sequence[str]) -> list[str]:
    names = given if len(given) == 3 else [n.strip() for one in given for n in one.split(",")]
    spellings = {name.casefold(): name for name in frame.columns}
    found = [name if name in frame else spellings.get(name.casefold(), "") for name in names]
    if len({*found}) != 3 or len(found) != 3 or not all(found):
        raise InputError(
            "A pivot needs three columns: the row, the feature and the value, not "
            f"{listed(names)}. "
            f"The columns are {listed(frame.columns, 12)}."
        )
    if frame[found[2]].dtype.kind not in "iuf":
        raise InputError(f"{quoted(found[2])} must hold numbers to be the values of a pivot.")
    return found
