"""Settle how annotations are matched to rows: by the user's key, one that we find, or position."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from mapcheck.compute.data.columns import join_checks as checks
from mapcheck.compute.data.columns import join_spellings as spellings
from mapcheck.compute.data.columns.join_ids import key_by_id
from mapcheck.compute.data.columns.join_matching import Key, counts_rows, is_whole
from mapcheck.compute.data.columns.join_shared import have_values_in_common, shared_columns
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted

BY_POSITION = "(position)"
"""As a key. So is "position", unless both files have a column of that name."""


def settled_key(dataset: Dataset, meta: Table, on: Sequence[str]) -> tuple[Key | None, list[str]]:
    """None is by position. The sentences are reasons to doubt it."""
    table, extra = dataset.table, meta.frame
    if not on:
        return _found_key(dataset, meta)
    is_a_column = _named(table, on[0]) and _named(extra, on[0])
    if [name.casefold().strip("()") for name in on] == ["position"] and not is_a_column:
        checks.check_as_many_rows(dataset, meta)
        return None, []
    pairs = named_pairs(table, extra, on)
    return Key.composite([_best_spelled(table[a], extra[b]) for a, b in pairs]), []


def named_pairs(data: pd.DataFrame, meta: pd.DataFrame, on: Iterable[str]) -> list[tuple[str, str]]:
    """Of "a,b" or "a=b". A name may hold either sign itself."""
    pairs = []
    for given in on:
        whole = next(_pairs_meant(data, meta, given), None)
        for part in [given] if whole else filter(str.strip, given.split(",")):
            if (pair := next(_pairs_meant(data, meta, part), None)) is None:
                raise _no_such_column(data, meta, part)
            pairs.append(pair)
    if not pairs:
        raise InputError("The key names no column. Name one that both files have (--join-on).")
    return list(dict.fromkeys(pairs))


def _found_key(dataset: Dataset, meta: Table) -> tuple[Key | None, list[str]]:
    table, extra, key = dataset.table, meta.frame, key_by_id(dataset, meta)
    counters = key and counts_rows(table[key.ours[0]]) and counts_rows(extra[key.theirs[0]])
    if key and key.overlaps and key.is_unique and not counters:
        return key, []
    if key and counters and len(table) == len(extra) and not key.is_in_step:
        # One file counts its rows from 0, and the other from 1.
        key = None
    if key is None:
        checks.check_names_rows(dataset, meta)
    shared = shared_columns(dataset, meta)
    if better := shared.key():
        # Where it only confirms the order, the annotations keep all their columns.
        is_confirmed = better.is_in_step and (key is None or key.is_in_step)
        return key if is_confirmed else better, []
    if key is None:
        checks.check_by_position(dataset, meta, shared)
        return None, checks.doubts_by_position(dataset, meta, shared)
    if counters or key.is_in_step:
        checks.check_agreement(dataset, meta, shared, key.places())
    return key, []


def _best_spelled(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> Key:
    if have_values_in_common(key := Key.of(ours, theirs)):
        return key
    ways = [spellings.without_common_affix, spellings.without_added_words]
    ways += [spellings.as_numbers] if is_whole(ours) != is_whole(theirs) else []
    return next(filter(have_values_in_common, (way(key) for way in ways)), key)


def _pairs_meant(data: pd.DataFrame, meta: pd.DataFrame, given: str) -> Iterator[tuple[str, str]]:
    splits = [(given[:at], given[at + 1 :]) for at, sign in enumerate(given) if sign == "="]
    for a, b in ((given, given), *splits, *((b, a) for a, b in splits)):
        if (ours := _named(data, a)) and (theirs := _named(meta, b)):
            yield ours, theirs


def _named(frame: pd.DataFrame, name: str) -> str | None:
    if name in frame:
        return name
    wanted = " ".join(name.split()).casefold()
    return next((own for own in frame.columns if own.casefold() == wanted), None)


def _no_such_column(data: pd.DataFrame, meta: pd.DataFrame, given: str) -> InputError:
    ours, _, theirs = given.partition("=")
    who, name, frame = "The data has", ours, data
    if _named(data, ours):
        who, name, frame = "The annotations have", theirs or ours, meta
    return InputError(
        f"{who} no column {quoted(name.strip())} to join on, only {listed(frame.columns, 12)}. "
        "A column may have another name in each file (--join-on DATA=ANNOTATIONS)."
    )
