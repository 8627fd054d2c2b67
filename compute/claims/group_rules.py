"""Which rows meet a rule such as "mass > 4,500 and island is Biscoe"."""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.arrays import Floats, Mask
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.times import plain_times_in
from mapcheck.compute.data.columns.value_order import order_of, places_in
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted

_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys((" is not ", "!="), operator.ne),
    **dict.fromkeys((">=", "≥"), operator.ge),
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys((" is ", "==", "="), operator.eq),
    ">": operator.gt,
    "<": operator.lt,
}
_SIGN = re.compile("|".join(_TESTS), re.IGNORECASE)
_AND = re.compile(r"(\s+and\s+)", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class _Condition:
    column: "pd.Series[Any]"
    sign: str
    value: str
    order: tuple[str, ...]
    """Of the column's values, if it is an ordered category."""

    def rows(self) -> Mask:
        column, test, value = self.column, _TESTS[self.sign], self.value.strip().strip("'\"")
        is_number = types.is_numeric_dtype(column) and not types.is_bool_dtype(column)
        with suppress(ValueError, TypeError):
            if types.is_datetime64_any_dtype(column):
                return np.asarray(test(column, pd.Timestamp(value)) & column.notna())
            if is_number and _NUMBER.fullmatch(value):
                return np.asarray(test(column, float(value.replace(",", ""))) & column.notna())
        if test not in (operator.eq, operator.ne):
            if (ranks := self._ranks(value)) is not None:
                return np.asarray(test(ranks[:-1], ranks[-1]))
            raise InputError(
                f"A rule cannot compare {quoted(column.name)} with {quoted(value)} by "
                f"{self.sign}. That takes numbers, such as 1,200.5, dates, times such as 6h, or a "
                "value of an ordered category."
            )
        text = as_text(column).replace("", "(blank)")
        if not (text == value).any():
            text, value = text.str.casefold(), value.casefold()
        return np.asarray(test(text, value))

    def _ranks(self, value: str) -> Floats | None:
        """Of each row and then of the value, where words have an order."""
        codes, labels = pd.factorize(as_text(self.column).where(self.column.notna()))
        spelt = {one.casefold(): one for one in self.order}
        given = [*labels, value if value in self.order else spelt.get(value.casefold(), value)]
        ranks = places_in(self.order, given) if self.order else plain_times_in(given)
        if ranks is None:
            return None
        return np.append(np.where(codes < 0, np.nan, ranks[codes]), ranks[-1])


def meeting(reference: Reference, rule: str) -> Mask:
    return np.asarray(np.all([one.rows() for one in _conditions(reference, rule)], axis=0))


def columns_in(reference: Reference, rule: str) -> list[str]:
    return [str(one.column.name) for one in _conditions(reference, rule)]


def _conditions(reference: Reference, rule: str) -> list[_Condition]:
    """A name or a value may hold an "and" itself, so the columns decide where a condition ends."""
    pieces, found = _AND.split(rule), list[_Condition]()
    start = 0
    while start < len(pieces):
        for end in range(start + 1, len(pieces) + 1, 2):
            if condition := _condition(reference, "".join(pieces[start:end])):
                found.append(condition)
                start = end + 1
                break
        else:
            if not found or _SIGN.search(pieces[start]):
                raise InputError(
                    f"{quoted(pieces[start])} is no condition on a column of this data. "
                    "A rule is such as 'mass > 4500 and island is Biscoe'."
                )
            last = found.pop()
            longer = last.value + "".join(pieces[start - 1 : start + 1])
            found.append(replace(last, value=longer))
            start += 2
    return found


def _condition(reference: Reference, text: str) -> _Condition | None:
    for sign in _SIGN.finditer(text):
        if (column := _column(reference, text[: sign.start()].strip())) is not None:
            order = order_of(reference.dataset, str(column.name))
            return _Condition(column, sign[0].lower(), text[sign.end() :], order)
    return None


def _column(reference: Reference, name: str) -> "pd.Series[Any] | None":
    dataset = reference.dataset
    with suppress(InputError):
        found = dataset.find([name])
        if len(found) == 1 and found[0] in dataset.table:
            return dataset.table[found[0]].iloc[reference.positions]
    for column, vectors in dataset.vectors.items():
        parts = list(vectors.parts) or [f"{column}[{n}]" for n in range(vectors.width)]
        if name in parts and column in reference.shares:
            values = vectors.values[:, [parts.index(name)]]
            dense = values if isinstance(values, np.ndarray) else values.toarray()
            return pd.Series(dense[reference.positions, 0], name=name)
    return None
