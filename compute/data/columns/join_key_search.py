"""Settle how annotations are matched to rows: by the user's key, one that we find, or position."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd

from mapcheck.compute.data.columns import join_checks as checks
from mapcheck.compute.data.columns import join_guesses as guesses
from mapcheck.compute.data.columns import join_spellings as spellings
from mapcheck.compute.data.columns.join_ids import (
    is_evidence,
    key_by_id,
    keys_by_number,
    names_a_rank,
)
from mapcheck.compute.data.columns.join_matching import Key, counts_rows
from mapcheck.compute.data.columns.join_numbers import as_numbers
from mapcheck.compute.data.columns.join_shared import Shared, have_values_in_common, shared_columns
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted

BY_POSITION = "(position)"
"""As a key. So is "position", unless both files have a column of that name."""


def settled_key(dataset: Dataset, meta: Table, on: Sequence[str]) -> tuple[Key | None, list[str]]:
    """None is by position. The sentences are reasons to doubt it."""
    table, extra = dataset.table, meta.frame
    if not on:
        key, doubts = _found_key(dataset, meta)
        return key, guesses.doubts_of_found(key, dataset, meta) if key else doubts
    is_a_column = _named(table, on[0]) and _named(extra, on[0])
    if [name.casefold().strip("()") for name in on] == ["position"] and not is_a_column:
        checks.check_as_many_rows(dataset, meta)
        return None, []
    pairs = named_pairs(table, extra, on)
    key = Key.composite([_best_spelled(table[a], extra[b]) for a, b in pairs])
    return key, guesses.doubts_of_named(key)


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
    better, unused = shared.key(), None
    if not better and not shared.partly and (counters or not (key and key.overlaps)):
        by_number = list(keys_by_number(dataset, meta))
        # Ids of one name outweigh any other column, even where they are no evidence.
        by_number = [one for one in by_number if one.has_one_name] or by_number
        if evident := next((one for one in by_number if is_evidence(one, meta)), None):
            return evident, []
        unused = next((one for one in by_number if _could_be_meant(one)), None)
    if better:
        # Where it only confirms the order, the annotations keep all their columns.
        is_confirmed = better.is_in_step and (key is None or key.is_in_step)
        return key if is_confirmed else better, []
    if key is None:
        return None, _doubts_by_position(dataset, meta, shared, unused)
    if not key.matches and (named := _best_spelled(*key.our_columns, *key.their_columns)).overlaps:
        named.places()  # Which names an id that repeats.
        ours, theirs = named.example()
        raise InputError(
            f"None of the {len(table):,} values of {key.name} is in the annotations, though parts "
            f"of them are. If {ours} is {theirs}, choose that key ({key.flag})."
        )
    if counters or key.is_in_step:
        checks.check_agreement(dataset, meta, shared, key.places())
    return key, []


def _could_be_meant(key: Key) -> bool:
    """A rank is never a key, and a count of the rows says no more than the position does."""
    return not names_a_rank(key.theirs[0]) and not counts_rows(key.our_columns[0])


def _doubts_by_position(
    dataset: Dataset, meta: Table, shared: Shared, unused: Key | None
) -> list[str]:
    if unused and len(dataset.table) != len(meta.frame):
        raise InputError(f"The files have no id in common. {guesses.unused_numbers(unused)}")
    checks.check_by_position(dataset, meta, shared)
    doubts = checks.doubts_by_position(dataset, meta, shared)
    if not unused or unused.is_in_step:
        return doubts
    how = doubts[0] if doubts else "Joined the annotations by position."
    return [f"{how} {guesses.unused_numbers(unused)}"]


def _best_spelled(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> Key:
    """For columns that are known to be the key, so that looser spellings will do."""
    if have_values_in_common(key := Key.of(ours, theirs)):
        return key
    ways: list[Callable[[Key], Key]] = [spellings.best_spelling]
    if not key.matches:
        ways += [partial(spellings.without_common_affix, within_words=True), as_numbers]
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
