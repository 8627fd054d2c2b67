"""Find rows by their id, their number, a value, or words of their text."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints, Mask
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.prose import UNSPACED, prose_columns
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, joined, quoted

_MOST_NUMBERS_SEARCHED = 200
_MOST_WORDS, _MOST_NAMED = 12, 3

Hits = dict[str, Mask]
"""By how they matched."""


def find_rows(reference: Reference, text: str) -> tuple[Ints, str]:
    """The rows of the most exact kind of match that there is, and how they matched."""
    for hits in _matches(reference, text.strip()):
        if ways := [how for how, found in hits.items() if found.any()]:
            more = [f"{len(ways) - _MOST_NAMED} more columns"] if ways[_MOST_NAMED:] else []
            how, found = joined([*ways[:_MOST_NAMED], *more]), np.any([*hits.values()], axis=0)
            if not (rows := np.flatnonzero(found[reference.positions])).size:
                raise InputError(f"{quoted(text)} matches only rows that were left out ({how}).")
            return rows, how
    raise InputError(f"No id, row number, annotation or text matches {quoted(text)}.")


def pattern_for(text: str) -> re.Pattern[str] | None:
    """Finds the phrase, or any of its words."""
    words = [text.strip(), *text.split()[:_MOST_WORDS]]
    return re.compile("|".join(map(re.escape, words)), re.IGNORECASE) if text.strip() else None


def _matches(reference: Reference, typed: str) -> Iterator[Hits]:
    table, wanted = reference.dataset.table, typed.casefold()
    by_id = pd.Series(reference.row_names).str.casefold().eq(wanted).to_numpy()
    if number := re.fullmatch(r"(?:row\s*|#)?(\d{1,9})", wanted):
        yield {"by its id": by_id}
        yield {"by its row number": np.arange(1, len(table) + 1) == int(number[1])}
    worded = [c.name for c in reference.columns if c.kind in ("text", "category", "label")]
    names = [*reference.having("id", "annotation")[:_MOST_NUMBERS_SEARCHED], *worded]
    if not re.search(r"\d|inf", wanted):
        # To write out a million measurements would take seconds, and no word is among them.
        names = [name for name in names if table[name].dtype.kind not in "iuf"]
    columns = {name: _folded(table[name]) for name in dict.fromkeys(names)}
    prose = [name for name in prose_columns(reference.dataset) if name in columns]
    in_text = {f"in {quoted(name)}": _starting_a_word(columns[name], wanted) for name in prose}
    if by_id.any():
        yield {"by its id": by_id, **in_text}
    whole = {
        f"by {quoted(n)}": columns[n].eq(wanted).to_numpy(bool) for n in columns if n not in prose
    }
    if any(found.any() for found in whole.values()):
        yield whole | in_text
    if re.fullmatch(r"-?\d{1,2}", wanted):
        return
    short = [n for n in columns if n not in prose and table[n].dtype.kind not in "iuf"]
    yield in_text | {f"by part of {quoted(n)}": _holding(columns[n], wanted) for n in short}
    if len(words := wanted.split()[:_MOST_WORDS]) > 1:
        yield {
            f"by all its words in {quoted(name)}": np.all(
                [_starting_a_word(columns[name], word) for word in words], axis=0
            )
            for name in prose
        }
    yield {f"by part of a word in {quoted(n)}": _holding(columns[n], wanted) for n in prose}
    plain = _without_accents(pd.Series([wanted]))[0]
    yield {
        f"without accents in {quoted(name)}": _holding(_without_accents(columns[name]), plain)
        for name in (*prose, *short)
        if plain
    }


def _folded(column: "pd.Series[Any]") -> "pd.Series[str]":
    """Each distinct value is worked on once."""
    codes, values = pd.factorize(column, use_na_sentinel=False)
    return as_text(pd.Series(values)).str.casefold().iloc[codes].reset_index(drop=True)


def _without_accents(column: "pd.Series[str]") -> "pd.Series[str]":
    return column.str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True)


def _holding(column: "pd.Series[str]", wanted: str) -> Mask:
    return column.str.contains(wanted, regex=False).to_numpy(bool, copy=True)


def _starting_a_word(column: "pd.Series[str]", wanted: str) -> Mask:
    """So that "cat" finds "cats", and not "application"."""
    found = _holding(column, wanted)
    if re.match(rf"[^\W{UNSPACED}]", wanted):
        pattern = re.compile(rf"(?<![^\W_{UNSPACED}]){re.escape(wanted)}")
        found[found] = [pattern.search(text) is not None for text in column[found].tolist()]
    return found
