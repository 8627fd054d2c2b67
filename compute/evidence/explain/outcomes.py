"""A column as something to predict, or as a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.columns.names import names_a_code, phrase_of
from mapcheck.compute.data.columns.value_order import order_of, ranks_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted

FOLDS = 5
_MOST_CLASSES = 50
_MOST_NUMBERED_CLASSES = 12


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str
    values: Floats
    """Numbers, or the codes of classes. NaN is unknown."""
    is_class: bool

    @classmethod
    def of(cls, reference: Reference, name: str) -> "Outcome":
        """A class with too few rows to be in every fold counts as unknown."""
        column = column_of(reference, name)
        name, distinct, numbers = str(column.name), column.nunique(), _as_numbers(column)
        is_class = numbers is None or distinct <= 2
        if types.is_numeric_dtype(column) and (column.dropna() % 1 == 0).all():
            is_class |= distinct <= _MOST_NUMBERED_CLASSES
            is_class |= distinct <= _MOST_CLASSES and names_a_code(phrase_of(name))
        if numbers is None or is_class:
            counts = column.value_counts()
            kept = counts.index[counts >= FOLDS][:_MOST_CLASSES]
            codes = kept.get_indexer(pd.Index(column))
            numbers = np.where(codes < 0, np.nan, codes)
        known = numbers[~np.isnan(numbers)]
        if len(known) < 2 * FOLDS or np.ptp(known) == 0:
            raise InputError(
                f"{quoted(name)} cannot be an outcome: it needs {2 * FOLDS} numbers that vary, or "
                f"two values with {FOLDS} rows each."
            )
        return cls(name, numbers, bool(is_class))


def times_of(reference: Reference, name: str) -> Floats:
    """Numbers, dates, an ordered category, or labels such as "Jan 2024", "6h" and "stage 2"."""
    column = column_of(reference, name)
    times = _as_numbers(column)
    if times is None:
        codes, labels = pd.factorize(column)
        order = order_of(reference.dataset, str(column.name))
        try:
            ranks = ranks_of(labels.tolist(), order) if len(labels) > 1 else np.zeros(len(labels))
        except InputError as error:
            raise InputError(f"{quoted(name)} gives no order in time: {error}") from None
        # A blank's code is -1.
        times = np.append(ranks, np.nan)[codes]
    if len(np.unique(times[~np.isnan(times)])) < 2:
        raise InputError(f"{quoted(name)} has only one time. Choose a column that varies.")
    return times


def ends_in_time(times: Floats) -> tuple[Ints, Ints]:
    """The first and the last 5% of the rows, with all that share their times."""
    low, high = np.nanquantile(times, [0.05, 0.95], method="nearest")
    if low == high:
        low, high = np.nanmin(times), np.nanmax(times)
    return np.flatnonzero(times <= low), np.flatnonzero(times >= high)


def column_of(reference: Reference, name: str) -> "pd.Series[Any]":
    found = reference.dataset.find([name])
    if len(found) != 1 or found[0] not in reference.dataset.table:
        raise InputError(f"{quoted(name)} should be one column with a value for each row.")
    return reference.dataset.table[found[0]].iloc[reference.positions]


def _as_numbers(column: "pd.Series[Any]") -> Floats | None:
    if types.is_datetime64_any_dtype(column):
        column = (column - column.min()).dt.total_seconds()
    if not types.is_numeric_dtype(column):
        return None
    values = column.to_numpy(float)
    return np.where(np.isfinite(values), values, np.nan)
