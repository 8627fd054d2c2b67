"""Match ids that one file spells with more to them than the other does."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, combinations, compress, product

import pandas as pd

from mapcheck.compute.data.columns.join_matching import Key, among
from mapcheck.compute.data.pandas_versions import TEXT

_Spelling = Callable[[str], str]

_BETWEEN_WORDS = re.compile(r"[-._ /:#|]+")
# Each run of letters or of digits, so that WT24 never ends in T24.
_WORD_EDGE = re.compile(r"^|$|(?<=-)|(?=-)|(?<=\d)(?=\D)|(?<=\D)(?=\d)")
_MOST_EDGES, _AFFIXES_TRIED = 60, 50
_ROWS_TRIED, _MOST_WORDS, _MOST_WORDS_CUT = 200, 4, 12
# A shorter word, such as "rep1", could be in both files' ids by chance.
_SHORTEST_BARCODE = 8


def best_spelling(key: Key) -> Key:
    """By whole words. What is left of an id is more than a number: see `join_numbers`."""
    return _best(key, (way(key) for way in (without_common_affix, without_added_words)))


def without_common_affix(key: Key, share: float = 0.9, within_words: bool = False) -> Key:
    """Without what one file adds to this share of its ids, as in AAC-1, or R's X12.a for 12-a."""
    found = (_without_affix(one, share, within_words) for one in _with_and_without_zeros(key))
    return _best(key, chain.from_iterable(found))


def without_added_words(key: Key) -> Key:
    """Without words that differ from id to id, as merging samples adds: AAC-1_2, or liver_AAC."""
    return _best(key, chain.from_iterable(map(_shortened, _with_and_without_zeros(key))))


def words_in(ids: "pd.Series[str]") -> list["pd.Series[str]"]:
    """The P01 and the V2 of each P01_V2. Empty unless all have as many words, and a few."""
    counts = {len(_BETWEEN_WORDS.split(one)) for one in _some_of(ids)}
    if len(counts) != 1 or not 2 <= (count := counts.pop()) <= _MOST_WORDS:
        return []
    return [_spelled(ids, partial(_word, at=at)) for at in range(count)]


def _with_and_without_zeros(key: Key) -> Iterator[Key]:
    yield key
    if (unpadded := key.unpadded()) is not key:
        yield unpadded


def _best(key: Key, others: Iterable[Key]) -> Key:
    best = key
    for found in others:
        if _merit(found) > _merit(best):
            best = found
        if best.is_unique and best.matches == len(best.our_values):
            break
    return best


def _without_affix(key: Key, share: float, within_words: bool) -> Iterator[Key]:
    sides = [
        side.str.replace(r"[-._ /:]", "-", regex=True)
        for side in (key.our_values, key.their_values)
    ]
    for longer, other in ((0, 1), (1, 0)):
        ids, known = sides[longer], sides[other]
        if (affix := _usual_affix(ids, known, within_words)) is None:
            continue
        start, end = affix
        has_it = ids.str.startswith(start) & ids.str.endswith(end)
        cut = ids.mask(has_it, ids.str.slice(len(start), -len(end) or None))
        found = key.spelled(*((known, cut) if longer else (cut, known)))
        if has_it.mean() > share and found.overlaps and cut.nunique() == ids.nunique():
            yield found


def _usual_affix(
    ids: "pd.Series[str]", known: "pd.Series[str]", within_words: bool
) -> tuple[str, str] | None:
    """What most often stands before and after a known id. Of equals, the shortest."""
    splits = [
        (one[:start], one[start:end], one[end:])
        for one in _some_of(ids, _AFFIXES_TRIED)
        for start, end in combinations(_edges_in(one, within_words)[-_MOST_EDGES:], 2)
        if not one[start:end].isdecimal()
    ]
    is_known = among(pd.Series([middle for _, middle, _ in splits], dtype=TEXT), known)
    counts = Counter((start, end) for start, _, end in compress(splits, is_known))
    return max(counts, key=lambda affix: (counts[affix], -len("".join(affix))), default=None)


def _edges_in(value: str, within_words: bool) -> list[int]:
    if within_words:
        return list(range(len(value) + 1))
    return [edge.start() for edge in _WORD_EDGE.finditer(value)]


def _merit(key: Key) -> tuple[bool, int]:
    return key.overlaps and key.is_unique, key.matches


def _shortened(key: Key) -> Iterator[Key]:
    """Each way to shorten the ids under which some of them match. The least is cut first."""
    whole = partial(_words, first=0, last=0)
    sides = key.our_values, key.their_values
    for longer, other in ((0, 1), (1, 0)):
        tried, known = _some_of(sides[longer]), _spelled(sides[other], whole)
        most = min(_MOST_WORDS_CUT, max(len(_BETWEEN_WORDS.findall(one)) for one in tried))
        cuts = sorted((c for c in product(range(most + 1), repeat=2) if sum(c) <= most), key=sum)
        spellings: list[_Spelling] = [partial(_words, first=a, last=b) for a, b in cuts]
        if len(lengths := known.str.len().unique()) == 1 and lengths[0] >= _SHORTEST_BARCODE:
            ends = slice(lengths[0]), slice(-lengths[0], None)
            spellings += [partial(_letters, kept=end) for end in ends]
        values = set(known.tolist()) - {""}
        for spelling in spellings:
            if not values.isdisjoint(map(spelling, tried)):
                cut = _spelled(sides[longer], spelling)
                yield key.spelled(*((known, cut) if longer else (cut, known)))
    if all(any(map(_barcode, _some_of(side))) for side in sides):
        ours, theirs = (_spelled(side, _barcode) for side in sides)
        if sides[0].is_unique and theirs[theirs != ""].is_unique:
            # Two samples can hold one barcode, and there is no telling whose the annotation is.
            ours = ours.mask(ours.duplicated(keep=False), "")
        yield key.spelled(ours, theirs)


def _some_of(ids: "pd.Series[str]", count: int = _ROWS_TRIED) -> list[str]:
    return ids.iloc[:: max(1, len(ids) // count)].tolist()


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
