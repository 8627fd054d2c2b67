"""Match ids that one file spells with more to them than the other does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import pandas as pd

from mapcheck.compute.data.columns.join_key import Key
from mapcheck.compute.data.columns.names import common_prefix
from mapcheck.compute.data.pandas_versions import TEXT

_Spelling = Callable[[str], str]

_BETWEEN_WORDS = re.compile(r"[-._ /:#|]+")
_ONE_NUMBER = re.compile(r"\D*(\d+)\D*")
_IDS_TRIED = 200
# A shorter word, such as "rep1", could be in both files' ids by chance.
_SHORTEST_BARCODE = 8


def without_common_affix(key: Key) -> Key:
    """Without what one file adds to every id, as in AAC-1 and AAC, or R's X12.a and 12-a."""
    sides = [
        side.str.replace(r"[-._ /:]", "-", regex=True)
        for side in (key.our_values, key.their_values)
    ]
    for longer, shorter in ((0, 1), (1, 0)):
        start = common_prefix([sides[longer].min(), sides[longer].max()])
        end = sides[longer].iloc[0].rpartition("-")[2]
        trimmed = [sides[longer].str.slice(cut) for cut in range(min(len(start), 20) + 1)]
        for side in (*trimmed, *(side.str.removesuffix(f"-{end}") for side in trimmed)):
            if side.head(_IDS_TRIED).isin(sides[shorter]).mean() > 0.9 and side.is_unique:
                sides[longer] = side
                return replace(key, our_values=sides[0], their_values=sides[1], respelled=True)
    return key


def without_added_words(key: Key) -> Key:
    """Without words that differ from id to id, as merging samples adds: AAC-1_2, or liver_AAC."""
    best, words = key, partial(_words, first=0, last=0)
    barcodes = _respelled(key, _barcode, _barcode)
    # The words that are dropped first are the fewest.
    cuts = sorted(product(range(3), repeat=2), key=sum)
    shorter = [partial(_words, first=first, last=last) for first, last in cuts]
    plain = _respelled(key, words, words)
    for found in (*_cut_on_one_side(plain, shorter), barcodes):
        if (found.overlaps and found.is_unique, found.matches) > (
            best.overlaps and best.is_unique,
            best.matches,
        ):
            best = found
    return best


def as_numbers(key: Key) -> Key:
    """For S007 in one file and 7 in the other."""
    return _respelled(key, _number, _number)


def _cut_on_one_side(key: Key, spellings: list[partial[str]]) -> Iterator[Key]:
    ours, theirs = key.our_values, key.their_values
    for longer, other in ((ours, theirs), (theirs, ours)):
        tried, known = longer.iloc[:: max(1, len(longer) // _IDS_TRIED)].tolist(), set(other) - {""}
        for spelling in spellings:
            if not known.isdisjoint(map(spelling, tried)):
                side = "our_values" if longer is ours else "their_values"
                yield replace(key, **{side: _spelled(longer, spelling)})  # type: ignore[arg-type]


def _respelled(key: Key, ours: _Spelling, theirs: _Spelling) -> Key:
    sides = _spelled(key.our_values, ours), _spelled(key.their_values, theirs)
    return Key(key.ours, key.theirs, *sides, respelled=True)


def _spelled(values: "pd.Series[str]", spelling: _Spelling) -> "pd.Series[str]":
    return pd.Series(list(map(spelling, values.tolist())), values.index, dtype=TEXT)


def _words(value: str, first: int, last: int) -> str:
    """All but so many of its first and last words. Too little to be an id is a blank."""
    words = _BETWEEN_WORDS.split(value)
    rest = "-".join(words[first : max(0, len(words) - last)])
    return "" if (first or last) and (len(rest) < 2 or rest.isdecimal()) else rest


def _barcode(value: str) -> str:
    longest = max(_BETWEEN_WORDS.split(value), key=len)
    return longest if len(longest) >= _SHORTEST_BARCODE else ""


def _number(value: str) -> str:
    return (found[1].lstrip("0") or "0") if (found := _ONE_NUMBER.fullmatch(value)) else ""
