"""Columns that the data and its annotations both hold, under one name or two, and keys of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.join_ids import (
    COLUMNS_TRIED,
    IDS_TRIED,
    ids_in,
    ids_of,
    is_named_like_an_id,
    names_a_rank,
)
from mapcheck.compute.data.columns.join_matching import Key, among, counts_rows, folded, is_whole
from mapcheck.compute.data.columns.join_numbers import as_only_numbers
from mapcheck.compute.data.columns.join_spellings import best_spelling, words_in
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.data.table import Table

_MOST_PARTS, _PARTS_TRIED = 4, 8
# So many values in common are no chance, as yes and no would be.
_FEWEST_VALUES = 5


@dataclass(frozen=True, eq=False)
class Shared:
    """Each as a key of one column."""

    surely: list[Key]
    perhaps: list[Key]
    """The same few values under two names, which can only complete a key."""
    partly: list[Key]
    """Ids with some values in common, but too few to be a key."""

    def key(self) -> Key | None:
        """The fewest columns that tell the annotations' rows apart, and that most rows match."""
        surely = sorted(self.surely, key=lambda part: -part.their_values.nunique())[:_PARTS_TRIED]
        parts = [*surely, *self.perhaps][:_PARTS_TRIED]
        for size in range(1, _MOST_PARTS + 1):
            keys = [
                Key.composite(sorted(chosen, key=[*self.surely, *self.perhaps].index))
                for chosen in combinations(parts, size)
                if chosen[0] in surely and _could_tell_apart(chosen)
            ]
            if keys := [key for key in keys if _is_a_key(key)]:
                return max(keys, key=lambda key: key.matches)
        return None


def namesakes(dataset: Dataset, meta: Table) -> list[tuple[str, str]]:
    named = {name.casefold(): name for name in meta.frame.columns if name not in meta.unnamed}
    pairs = [(n, named[n.casefold()]) for n in dataset.table.columns if n.casefold() in named]
    return pairs[:COLUMNS_TRIED]


def have_values_in_common(key: Key) -> bool:
    return _share_in_common(_distinct(key.our_values), _distinct(key.their_values))[1] > 0.5


def shared_columns(dataset: Dataset, meta: Table) -> Shared:
    table, extra = dataset.table, meta.frame
    surely, perhaps, partly = list[Key](), list[Key](), list[Key]()
    for ours, theirs in namesakes(dataset, meta):
        if not (counts_rows(table[ours]) and counts_rows(extra[theirs])):
            key = Key.of(table[ours], extra[theirs])
            if not have_values_in_common(key) and _is_text_and_number(table[ours], extra[theirs]):
                key = as_only_numbers(key)
            surely += [key] if have_values_in_common(key) else []
    for key, is_sure in _under_two_names(dataset, meta, surely[:]):
        (surely if is_sure else perhaps).append(key)
    for key in _ids_respelled(dataset, meta, surely[:]):
        (surely if _is_a_key(key) else partly).append(key)
    if not any(map(_is_a_key, surely)):
        surely += filter(_is_a_key, _ids_made_of_columns(dataset, meta))
    # Of two columns of yes and no, there is no telling which is the other file's.
    uses = Counter(side for key in perhaps for side in ((key.ours, 0), (key.theirs, 1)))
    return Shared(surely, [k for k in perhaps if uses[k.ours, 0] == uses[k.theirs, 1] == 1], partly)


def _under_two_names(dataset: Dataset, meta: Table, taken: list[Key]) -> Iterator[tuple[Key, bool]]:
    """With whether they are surely one column."""
    table, extra = dataset.table, meta.frame
    features = {column.name for column in dataset.about.columns if column.role == "feature"}
    leading = [n for n in table.columns[:COLUMNS_TRIED] if n in features and is_whole(table[n])]
    ours = [
        *[name for name in table.columns if name not in features][:COLUMNS_TRIED],
        *(name for name in leading if name in table.columns[:3] or table[name].is_unique),
    ]
    ours = [n for n in ours if _is_discrete(table[n]) and all((n,) != k.ours for k in taken)]
    theirs = [
        name
        for name in extra.columns[:COLUMNS_TRIED]
        if _is_discrete(extra[name]) and all((name,) != key.theirs for key in taken)
    ]
    our_values = cache(partial(_values_in, table))
    their_values = cache(partial(_values_in, extra))
    for a, b in product(ours, theirs):
        count, share = _share_in_common(our_values(a), their_values(b))
        if share <= 0.5 or count < 2 or (counts_rows(table[a]) and counts_rows(extra[b])):
            continue
        is_sure = count >= _FEWEST_VALUES
        if is_sure and is_whole(table[a]) and is_whole(extra[b]):
            sides = (table, a, a not in features), (extra, b, False)
            is_sure = _are_unlikely_numbers(table[a], extra[b]) or (
                count > len(their_values(b)) / 2 and all(_looks_like_a_key(*s) for s in sides)
            )
        if is_sure or count == len(our_values(a)) == len(their_values(b)):
            yield Key.of(table[a], extra[b]), is_sure


def _are_unlikely_numbers(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> bool:
    """Ranks and small counts share values by chance. Numbers that are far apart or large do not."""
    values, known = theirs.dropna().drop_duplicates(), theirs.dropna()
    low, high = float(values.min()), float(values.max())
    is_a_rank = low <= 1 and high - low < len(values)
    if (
        not is_a_rank
        and len(values) >= 2 * _FEWEST_VALUES
        and Key.of(ours, theirs).has_equal_counts
    ):
        return True
    inside = ours[ours.between(low, high)].nunique()
    is_sparse = high - low > 4 * max(len(values), inside)
    common = values[values.isin(ours)]
    if is_sparse:
        # Counts with a long tail are sparse too, but share only their small values.
        return len(common) > 0.9 * min(len(values), ours.nunique()) and _is_spread(common)
    return known.is_unique and low > 1 and len(common) > len(values) / 2 and low >= len(values) / 2


def _is_spread(values: "pd.Series[Any]") -> bool:
    return bool(np.median(np.diff(np.sort(values.to_numpy(float)))) > 1 or values.min() > 1000)


def _looks_like_a_key(frame: pd.DataFrame, name: str, is_set_aside: bool) -> bool:
    if names_a_rank(name):
        return False
    is_first = name == frame.columns[0] and (is_set_aside or frame[name].is_unique)
    return is_first or is_named_like_an_id(name)


def _ids_respelled(dataset: Dataset, meta: Table, taken: list[Key]) -> Iterator[Key]:
    """Those that have any value in common, in some spelling."""
    table, extra, their_ids = dataset.table, meta.frame, ids_in(meta)
    ours = [name for name in ids_of(dataset) if not counts_rows(table[name])]
    theirs = [name for name in their_ids if not counts_rows(extra[name])]
    for a, b in product(ours[:IDS_TRIED], theirs[:IDS_TRIED]):
        if any(key.ours == (a,) and key.theirs == (b,) for key in taken):
            continue
        key = Key.of(table[a], extra[b])
        if is_text(table[a].dtype) and is_text(extra[b].dtype):
            key = best_spelling(key)
        if key.matches:
            yield key


def _ids_made_of_columns(dataset: Dataset, meta: Table) -> Iterator[Key]:
    """P01_V2 in one file, and a patient and a visit in the other."""
    table, extra = dataset.table, meta.frame
    for names, frame, other in ((ids_of(dataset), table, extra), (ids_in(meta), extra, table)):
        for name in (name for name in names[:IDS_TRIED] if is_text(frame[name].dtype)):
            words, parts = words_in(folded(frame[name])), []
            columns = [n for n in other.columns[:COLUMNS_TRIED] if words and _is_discrete(other[n])]
            for word in (word.rename(name) for word in words if word.nunique() > 1):
                sides = ((word, other[n]) if frame is table else (other[n], word) for n in columns)
                keys = [key for pair in sides if _are_alike(key := Key.of(*pair))]
                parts += keys if len(keys) == 1 else []
            if len(parts) > 1:
                yield Key.composite(parts)


def _are_alike(key: Key) -> bool:
    ours, theirs = _distinct(key.our_values), _distinct(key.their_values)
    return len(ours & theirs) > len(ours | theirs) / 2


def _could_tell_apart(parts: tuple[Key, ...]) -> bool:
    is_each_once = len({p.ours for p in parts}) == len({p.theirs for p in parts}) == len(parts)
    most = np.prod([float(part.their_values.nunique()) for part in parts])
    return is_each_once and bool(most >= (parts[0].their_values != "").sum())


def _is_a_key(key: Key) -> bool:
    if not (key.is_unique and key.overlaps):
        return False
    ours, rows = key.our_values, len(key.their_values)
    # Of as many rows, a column that names just a few of the other file's only refers to them.
    return len(ours) != rows or ours[among(ours, key.their_values)].nunique() > rows / 2


def _is_discrete(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind != "f" or is_whole(column)


def _is_text_and_number(a: "pd.Series[Any]", b: "pd.Series[Any]") -> bool:
    return (is_text(a.dtype) and is_whole(b)) or (is_whole(a) and is_text(b.dtype))


def _values_in(frame: pd.DataFrame, name: str) -> frozenset[str]:
    return _distinct(folded(frame[name]))


def _distinct(values: "pd.Series[str]") -> frozenset[str]:
    return frozenset(values.drop_duplicates().tolist()) - {""}


def _share_in_common(ours: frozenset[str], theirs: frozenset[str]) -> tuple[int, float]:
    """How many, and their share of the side that has fewer."""
    count = len(ours & theirs)
    return count, count / max(1, min(len(ours), len(theirs)))
