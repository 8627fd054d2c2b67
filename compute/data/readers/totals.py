"""Rows that sum up other rows. Their numbers must bear it out: Max may be a person."""

import re
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats, Mask

_TOTAL = r"(?i)\b(?:sub-?)?(?:totals?|ergebnis|summe)\b"
_STATISTIC = re.compile(
    r"(?i)(mean|average|avg|sum|totals?|median|min(imum)?|max(imum)?|count|n|var(iance)?|sem?|"
    r"s\.?d|std?[. ]*(dev(iation)?)?|standard (deviation|error)|mittelwert)[.:]?"
)
_LAST_ROWS = 10
_FEWEST_SUMMED = 4
# A labelled row may have been rounded.
_LABELLED, _UNLABELLED = 5e-3, 1e-6


def summary_rows(numbers: pd.DataFrame, words: pd.DataFrame) -> Mask:
    found = np.zeros(len(numbers), bool)
    if numbers.empty:
        return found
    labelled = np.zeros(len(numbers), bool)
    for _, column in words.iloc[:, :3].items():
        labelled |= column.str.contains(_TOTAL).to_numpy(bool, na_value=False)
    start = 0
    for row in np.flatnonzero(labelled).tolist() if labelled.mean() < 0.5 else ():
        found[row] = _matches(numbers.iloc[row], [numbers.iloc[start:row].sum()], _LABELLED)
        start = row + 1

    tail = range(max(_FEWEST_SUMMED, len(numbers) - _LAST_ROWS), len(numbers))
    labels = {row: words.iloc[row].dropna().tolist() for row in tail}
    named = [row for row in tail if len(labels[row]) == 1 and _STATISTIC.fullmatch(labels[row][0])]
    if named:
        body = numbers.iloc[: named[0]][~found[: named[0]]]
        kinds = ("sum", "mean", "median", "min", "max", "count", "var", "std", "sem")
        statistics = [*(getattr(body, kind)() for kind in kinds), body.std(ddof=0)]
        found[named] |= [_matches(numbers.iloc[row], statistics, _LABELLED) for row in named]
    if tail and not labels[last := tail[-1]]:
        body = numbers.iloc[:last][~found[:last]]
        # In a table of numbers alone, a plain row might be the mean of a symmetric design.
        statistics = [body.sum(), *([body.mean()] if not words.empty else [])]
        varied = np.count_nonzero(body.iloc[:1000].fillna(0), axis=0).min() > 1
        found[last] |= varied and _matches(numbers.iloc[last], statistics, _UNLABELLED)
    return found


def _matches(row: "pd.Series[Any]", statistics: list["pd.Series[Any]"], tolerance: float) -> bool:
    values: Floats = row.to_numpy(float)
    filled = np.isfinite(values)
    return bool(values[filled].any()) and any(
        np.allclose(values[filled], statistic.to_numpy(float)[filled], rtol=tolerance, atol=0)
        for statistic in statistics
    )
