"""Find the id by which annotations belong to a dataset's rows."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.join_matching import Key, counts_rows
from mapcheck.compute.data.columns.join_spellings import without_common_affix
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.data.table import Table

COLUMNS_TRIED = 50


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


def ids_of(dataset: Dataset) -> list[str]:
    return [c.name for c in dataset.about.columns if c.role == "id" and c.name in dataset.table]


def ids_in(meta: Table) -> list[str]:
    return [c.name for c in guess_roles(meta) if c.role == "id" and c.name in meta.frame]


def is_named_like_an_id(name: str) -> bool:
    phrase = names.phrase_of(name)
    return names.names_an_id(phrase) or names.names_a_unit(phrase)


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
