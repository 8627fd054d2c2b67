"""Match ids that one file spells with more to them than the other does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import pandas as pd

from mapcheck.compute.data.columns.join_matching import Key, among
from mapcheck.compute.data.columns.names import common_prefix
from mapcheck.compute.data.pandas_versions import TEXT

_Spelling = Callable[[str], str]

_BETWEEN_WORDS = re.compile(r"[-._ /:#|]+")
_ONE_NUMBER = re.compile(r"\D*(\d+)\D*")
_IDS_TRIED, _MOST_WORDS = 200, 4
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
            if among(side.head(_IDS_TRIED), sides[shorter]).mean() > 0.9 and side.is_unique:
                sides[longer] = side
                return replace(key, our_values=sides[0], their_values=sides[1], respelled=True)
    return key


def without_added_words(key: Key) -> Key:
    """Without words that differ from id to id, as merging samples adds: AAC-1_2, or liver_AAC."""
    best = key
    for found in _shortened(key):
        if _merit(found) > _merit(best):
            best = found
        if best.is_unique and best.matches == len(best.our_values):
            break
    return best


def as_numbers(key: Key) -> Key:
    """For S007 in one file and 7 in the other."""
    return _respelled(key, _number, _number)


def words_in(ids: "pd.Series[str]") -> list["pd.Series[str]"]:
    """The P01 and the V2 of each P01_V2. Empty unless all have as many words, and a few."""
    counts = {len(_BETWEEN_WORDS.split(one)) for one in _some_of(ids)}
    if len(counts) != 1 or not 2 <= (count := counts.pop()) <= _MOST_WORDS:
        return []
    return [_spelled(ids, partial(_word, at=at)) for at in range(count)]


def _merit(key: Key) -> tuple[bool, int]:
    return key.overlaps and key.is_unique, key.matches


def _shortened(key: Key) -> Iterator[Key]:
    """Each way to shorten the ids under which some of them match. The least is cut first."""
    whole = partial(_words, first=0, last=0)
    cuts = sorted(product(range(_MOST_WORDS + 1), repeat=2), key=sum)
    sides = key.our_values, key.their_values
    for longer, other in ((0, 1), (1, 0)):
        tried, known = _some_of(sides[longer]), _spelled(sides[other], whole)
        spellings: list[_Spelling] = [partial(_words, first=a, last=b) for a, b in cuts]
        if len(lengths := known.str.len().unique()) == 1 and lengths[0] >= _SHORTEST_BARCODE:
            ends = slice(lengths[0]), slice(-lengths[0], None)
            spellings += [partial(_letters, kept=end) for end in ends]
        values = set(known.tolist()) - {""}
        for spelling in spellings:
            if not values.isdisjoint(map(spelling, tried)):
                cut = _spelled(sides[longer], spelling)
                ours, theirs = (known, cut) if longer else (cut, known)
                yield Key(key.ours, key.theirs, ours, theirs, respelled=True)
    if all(any(map(_barcode, _some_of(side))) for side in sides):
        yield _respelled(key, _barcode, _barcode)


def _some_of(ids: "pd.Series[str]") -> list[str]:
    return ids.iloc[:: max(1, len(ids) // _IDS_TRIED)].tolist()


def _respelled(key: Key, ours: _Spelling, theirs: _Spelling) -> Key:
    sides = _spelled(key.our_values, ours), _spelled(key.their_values, theirs)
    return Key(key.ours, key.theirs, *sides, respelled=True)


def _spelled(values: "pd.Series[str]", spelling: _Spelling) -> "pd.Series[str]":
    return pd.Series(list(map(spelling, values.tolist())), values.index, dtype=TEXT)


def _word(value: str, at: int) -> str:
    return "".join(_BETWEEN_WORDS.split(value)[at : at + 1])


def _letters(value: str, kept: slice) -> str:
    return _words(value, 0, 0)[kept]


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
