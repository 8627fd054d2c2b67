"""Find the id by which annotations belong to a dataset's rows."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from mapcheck.compute.data.columns import join_numbers as numbers
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.join_matching import Key, counts_rows, is_whole
from mapcheck.compute.data.columns.join_spellings import best_spelling, without_common_affix
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.data.table import Table

COLUMNS_TRIED, IDS_TRIED = 50, 3
_RANK_WORDS = {"rank", "ranking", "order", "place", "position"}


def key_by_id(dataset: Dataset, meta: Table) -> Key | None:
    """Ids of one name are the key even if they disagree, which is then an error."""
    table, extra = dataset.table, meta.frame
    candidates = [Key.of(table[ours], extra[theirs]) for ours, theirs in _pairs(dataset, meta)]
    if key := next((key for key in candidates if key.overlaps), None):
        return key
    if key := next((key for key in map(without_common_affix, candidates) if key.overlaps), None):
        return key
    ids = ids_of(dataset)
    alike = (key for key in candidates if key.has_one_name and key.theirs[0] not in meta.unnamed)
    return next((key for key in alike if key.ours[0] in ids), None)


def keys_by_number(dataset: Dataset, meta: Table) -> Iterator[Key]:
    """Ids of which only the numbers match, best first. Not all are evidence: see `is_evidence`."""
    table, extra, ids = dataset.table, meta.frame, ids_of(dataset)[:IDS_TRIED]
    for ours, theirs in dict.fromkeys(_pairs(dataset, meta)):
        a, b = table[ours], extra[theirs]
        if ours not in ids or not all(is_text(c.dtype) or is_whole(c) for c in (a, b)):
            continue
        # Where some ids match as they stand, the rest are other ids.
        if (is_whole(a) and is_whole(b)) or (plain := Key.of(a, b)).matches:
            continue
        key = numbers.as_numbers(plain)
        if key.overlaps and key.is_unique and _is_complete(key, plain):
            yield key


def is_evidence(key: Key, meta: Table) -> bool:
    """Whether a match of numbers alone is a reason to think that the ids are the same."""
    if key.has_one_name and key.theirs[0] not in meta.unnamed:
        return numbers.have_one_stem(key)
    if numbers.has_a_bare_side(key) and not numbers.are_serial(key):
        return names_rows(key.theirs[0]) or not names_a_rank(key.theirs[0])
    # Gene1 to Gene300 hold the numbers of any few samples.
    if key.matches <= len(key.our_values) / 2:
        return False
    [ours], [theirs] = key.our_columns, key.their_columns
    are_row_names = key.theirs[0] in meta.unnamed and is_text(theirs.dtype)
    is_an_id = is_text(ours.dtype) or names_rows(key.ours[0])
    return is_an_id and (
        names_rows(key.theirs[0]) or (are_row_names and numbers.have_one_stem(key))
    )


def rival_of(key: Key, dataset: Dataset, meta: Table) -> Key | None:
    """Another id of the annotations that fits the same id as well, but pairs other rows."""
    if len(key.ours) > 1 or key.has_one_name or not is_text(key.our_columns[0].dtype):
        return None
    for name in [name for name in ids_in(meta) if name != key.theirs[0]][:IDS_TRIED]:
        other = best_spelling(Key.of(key.our_columns[0], meta.frame[name]))
        if other.has_one_name and not other.matches:
            other = numbers.as_numbers(other)
        if other.is_unique and other.matches >= key.matches and other.paired_otherwise(key).any():
            return other
    return None


def ids_of(dataset: Dataset) -> list[str]:
    return [c.name for c in dataset.about.columns if c.role == "id" and c.name in dataset.table]


def ids_in(meta: Table) -> list[str]:
    return [c.name for c in guess_roles(meta) if c.role == "id" and c.name in meta.frame]


def is_named_like_an_id(name: str) -> bool:
    phrase = names.phrase_of(name)
    return names.names_an_id(phrase) or names.names_a_unit(phrase)


def names_a_rank(name: str) -> bool:
    return not _RANK_WORDS.isdisjoint(names.phrase_of(name).split())


def names_rows(name: str) -> bool:
    """As sample, sample_name and mouse_id do. An order may be a purchase, or a rank."""
    phrase = names.phrase_of(name).removesuffix("name").strip()
    return names.names_an_id(phrase) or (names.names_a_unit(phrase) and not names_a_rank(name))


def _is_complete(key: Key, plain: Key) -> bool:
    """Numbers match by chance, unless nearly all do and they still tell the ids apart."""
    ours = key.our_values[key.our_values != ""]
    if numbers.are_serial(key) and ours.nunique() < plain.our_values[ours.index].nunique():
        return False
    # A count from 0 matches all but one of a count from 1, and each with the wrong row.
    is_a_count = any(map(counts_rows, key.our_columns + key.their_columns))
    share = 1 if is_a_count and not key.has_one_name else 0.5 if key.has_one_name else 0.9
    return key.matches >= share * min(len(key.our_values), len(key.their_values))


def _pairs(dataset: Dataset, meta: Table) -> Iterator[tuple[str, str]]:
    """Best first."""
    table, extra = dataset.table, meta.frame
    named = {name.casefold(): name for name in extra.columns if name not in meta.unnamed}
    our_ids = sorted(
        ids_of(dataset), key=lambda n: (counts_rows(table[n]), not is_text(table[n].dtype))
    )
    distinct = [name for name in extra.columns[:COLUMNS_TRIED] if _could_be_a_key(extra[name])]
    # A row counter in each file would join them by position, whatever their real ids say.
    theirs_in_order = sorted(
        dict.fromkeys(ids_in(meta) + distinct), key=lambda n: counts_rows(extra[n])
    )

    def by_name(ours: str) -> list[tuple[str, str]]:
        return [(ours, named[ours.casefold()])] if ours.casefold() in named else []

    def by_values(ours: str) -> Iterator[tuple[str, str]]:
        for theirs in theirs_in_order:
            # Two columns of numbers can share values by chance: a rank holds every row number.
            if is_text(table[ours].dtype) or theirs in meta.unnamed or is_named_like_an_id(theirs):
                yield ours, theirs

    counters = [name for name in our_ids if counts_rows(table[name])]
    for find in (by_name, by_values):
        for ours in our_ids[: len(our_ids) - len(counters)]:
            yield from find(ours)
    # A subject's id repeats in the data, and is a key only in the annotations.
    for column in dataset.about.columns:
        if column.name in table and column.role in ("annotation", "feature"):
            yield from (pair for pair in by_name(column.name) if pair[1] in distinct)
    for find in (by_name, by_values):
        for ours in counters:
            yield from find(ours)


def _could_be_a_key(column: "pd.Series[Any]") -> bool:
    return bool(column.dtype.kind != "f" or (column % 1 == 0).all()) and column.is_unique
