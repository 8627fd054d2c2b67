"""Match ids by their numbers alone, as S007 and 7, and judge how much such a match shows."""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.join_matching import Key, is_whole
from mapcheck.compute.data.pandas_versions import TEXT

# Illumina's place on the sample sheet, with the lane and read after it, whatever the sample is.
_SEQUENCERS_SUFFIX = r"(.)[-._]s(\d+)(?:[-._]l\d+.*|[-._][ri]\d(?:[-._].*)?|\.[a-z.]+)?$"
_NUMBER = re.compile(r"0*(\d+)")
_LETTERS_BEFORE = re.compile(r"([^\W\d_]*)[\W_]*0*(\d+)")
_MOST_NUMBERS, _ROWS_TRIED = 3, 200


def as_numbers(key: Key) -> Key:
    """By the number in each id that matches most. Of equals, the first."""
    sides = product(_numbers_in(key.our_values), _numbers_in(key.their_values))
    keys = (key.spelled(ours, theirs) for ours, theirs in sides)
    return max(keys, key=lambda one: (one.overlaps and one.is_unique, one.matches), default=key)


def as_only_numbers(key: Key) -> Key:
    """For V2 and 2 in columns that need be no ids, where 20-29 is not 20."""
    sides = key.our_values, key.their_values
    has_several = any((side.head(_ROWS_TRIED).str.count(r"\d+") > 1).any() for side in sides)
    return key if has_several else as_numbers(key)


def rests_on_numbers(key: Key) -> bool:
    values = key.their_values[key.their_values != ""]
    return bool(values.str.isdecimal().all())


def are_serial(key: Key) -> bool:
    """Whether a side is about 1 to n, which any order, rank or other count of the rows matches."""
    sides = (side[side != ""].astype(float) for side in (key.our_values, key.their_values))
    return any(side.max() <= 2 * side.nunique() for side in sides)


def has_a_bare_side(key: Key) -> bool:
    return any(map(_is_bare, key.our_columns + key.their_columns))


def have_one_stem(key: Key) -> bool:
    """S1 may be Sample_1, and WT1 wildtype-1, or just 1. But WT1 is not KO1."""
    places = key.places()
    for row in np.flatnonzero(places >= 0)[:: max(1, key.matches // _ROWS_TRIED)]:
        cells = key.our_columns[0].iloc[row], key.their_columns[0].iloc[places[row]]
        short, long = sorted((_stem(str(c), key.our_values.iloc[row]) for c in cells), key=len)
        if not re.match(".*".join(short), long):
            return False
    return True


def is_a_sequencers_number(key: Key) -> bool:
    """Whether Lib2_S8 was matched with S8."""
    sides = key.our_values, key.their_values
    for values, column in zip(sides, (key.our_columns[0], key.their_columns[0]), strict=True):
        ids = column.head(_ROWS_TRIED).astype(TEXT).fillna("").str.casefold()
        if np.mean(list(map(_is_the_added_number, values, ids))) > 0.5:
            return True
    return False


def _is_the_added_number(value: str, whole: str) -> bool:
    """Where the name before it has a number of its own, and another one."""
    if not (suffix := re.search(_SEQUENCERS_SUFFIX, whole)) or value != f"s{suffix[2]}":
        return False
    own = _NUMBER.findall(whole[: suffix.end(1)])
    return bool(own) and suffix[2] not in own


def _without_sequencers_suffix(ids: "pd.Series[str]") -> "pd.Series[str]":
    return ids.str.replace(_SEQUENCERS_SUFFIX, r"\1", regex=True)


def _numbers_in(ids: "pd.Series[str]") -> Iterator["pd.Series[str]"]:
    """Each id's first number, then its second. One that all ids have, as a year, is passed over."""
    for spelled in (_without_sequencers_suffix(ids), ids):
        # The S8 of liver_S8 is all that there is to go by.
        if spelled.head(_ROWS_TRIED).str.contains(r"\d").mean() > 0.5:
            break
    else:
        return
    found = [_NUMBER.findall(one) for one in spelled.tolist()]
    count = int(np.median(list(map(len, found))))
    columns = (
        pd.Series([one[at] if len(one) == count else "" for one in found], ids.index, dtype=TEXT)
        for at in range(count)
    )
    yield from islice((column for column in columns if column.nunique() > 1), _MOST_NUMBERS)


def _is_bare(column: "pd.Series[Any]") -> bool:
    return is_whole(column) or bool(column.dropna().astype(TEXT).str.isdecimal().all())


def _stem(value: str, number: str) -> str:
    """The letters before that number."""
    found = _LETTERS_BEFORE.findall(value.casefold())
    return str(next((letters for letters, digits in found if digits == number), ""))
