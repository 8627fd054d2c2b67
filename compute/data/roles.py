"""Guess what each column is for, and say why."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.dataset import Column, Role
from mapcheck.compute.data.table import Table

_ID_WORDS = {"id", "uuid", "guid", "barcode"}
_ID_NAMES = {"index", "idx", "row", "rowid", "rowname", "rownames", "key", "no", "nr", ""}
_NUMBERED_THINGS = {
    "sample",
    "row",
    "record",
    "serial",
    "case",
    "account",
    "order",
    "phone",
    "code",
}
_NUMBER_WORDS = {"number", "no", "nr", "num"}
_OUTCOME_WORDS = {"label", "labels", "class", "target", "outcome"}
_CODE_WORDS = {
    *("cluster", "group", "segment", "category", "type", "species", "variety", "digit"),
    *("quality", "diagnosis", "churn", "survived", "batch", "fold", "split", "site", "replicate"),
    *("subject", "patient", "donor", "year", "zip", "zipcode", "postcode", "leiden", "louvain"),
}
_TIME_NAMES = {"date", "timestamp", "datetime"}
_MOMENT_WORDS = {*_TIME_NAMES, "when", "day", "time", "at", "created", "updated", "dob", "joined"}
_MAP_AXIS = re.compile(r"(x )?(umap|t ?sne) ?[xy012]|(x )?pca ?[xy]")


def guess_roles(table: Table) -> list[Column]:
    frame = table.frame
    names = {" ".join(_words(name)) for name in frame.columns}
    return [
        Column(name=str(name), role=role, reason=reason)
        for name, column in frame.items()
        for role, reason in [_guess(column, table, names)]
    ]


def _guess(column: "pd.Series[Any]", table: Table, names: set[str]) -> tuple[Role, str]:
    words = _words(str(column.name))
    numeric = types.is_numeric_dtype(column)
    values = column.to_numpy(np.float64) if numeric else column.dropna().to_numpy()
    if numeric:
        values = values[np.isfinite(values)]
    if not len(values):
        return "ignored", "empty"
    if (values == values[0]).all():
        if len(values) < len(column) and not numeric:
            return "annotation", "one value, or blank"
        return "ignored", "the same in every row"
    if types.is_datetime64_any_dtype(column):
        return "annotation", "dates"
    if numeric:
        return _guess_numbers(str(column.name), words, values, table, names)
    distinct = column.nunique()
    if _named_as_id(words) and distinct > len(values) / 4:
        return "id", "named like an id"
    if distinct >= 0.95 * len(column) and column.str.len().mean() <= 40:
        return "id", "text that differs from row to row"
    return "annotation", "text"


def _guess_numbers(
    name: str, words: list[str], values: Floats, table: Table, names: set[str]
) -> tuple[Role, str]:
    phrase = " ".join(words)
    if _MAP_AXIS.fullmatch(phrase) and not all(map(_MAP_AXIS.fullmatch, names)):
        return "annotation", "named like the axis of a map"
    if phrase in _OUTCOME_WORDS or (phrase == "y" and "x" not in names):
        return "annotation", "named like an outcome"
    if phrase in _TIME_NAMES:
        return "annotation", "named like a date"
    if not (values == np.round(values)).all():
        return "feature", "numbers"

    distinct = len(np.unique(values))
    first, last = (table.frame.columns[end] for end in (0, -1))
    row_names = name == first and name in table.unnamed and len(table.unnamed) == 1
    if row_names or _named_as_id(words):
        if distinct > len(values) / 4:
            return "id", "row names" if row_names else "named like an id"
        return "annotation", "an id that repeats"
    if len(values) >= 8 and (np.diff(values) == 1).mean() >= 0.85:
        if distinct == len(values):
            return "id", "counts the rows"
        return "annotation", "counts rows or steps"
    if (name == first or name in table.unnamed) and _unique_and_dense(values, distinct):
        return "id", "numbers the rows"
    if named_as_label(name):
        return "annotation", "whole numbers, named like a label"
    if _MOMENT_WORDS & set(words) and _could_be_dates(values):
        return "annotation", "named like a date"
    if name in (first, last) and name in table.unnamed and _lone_codes(table, name, distinct):
        return "annotation", "a few whole numbers beside measurements: likely a label"
    return "feature", "numbers"


def named_as_label(name: str) -> bool:
    words = _words(name)
    return bool(words) and words[-1] in _OUTCOME_WORDS | _CODE_WORDS and "per" not in words


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+", spaced.casefold())


def _named_as_id(words: list[str]) -> bool:
    if " ".join(words) in _ID_NAMES or words[-1] in _ID_WORDS or words[0] in _ID_WORDS:
        return True
    return len(words) > 1 and words[-1] in _NUMBER_WORDS and words[-2] in _NUMBERED_THINGS


def _unique_and_dense(values: Floats, distinct: int) -> bool:
    """Row numbers after a shuffle or a filter. So many measurements so close would repeat."""
    return distinct == len(values) >= 30 and np.ptp(values) < 2 * len(values)


def _could_be_dates(values: Floats) -> bool:
    """As a spreadsheet's day numbers, as 20240131, or as Unix time."""
    spans = ((15_000, 60_000), (19_000_101, 21_001_231), (5e8, 3e9), (5e11, 3e12))
    return any(low <= values.min() and values.max() <= high for low, high in spans)


def _lone_codes(table: Table, name: str, distinct: int) -> bool:
    others = table.frame.head(200).select_dtypes("number").drop(columns=name).fillna(0)
    fractional = (others % 1 != 0).any()
    few = distinct <= min(30, len(table.frame) / 3)
    return bool(few and len(fractional) > 1 and fractional.mean() > 0.8)
