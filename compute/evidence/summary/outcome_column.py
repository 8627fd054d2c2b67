"""A column as the outcome of a summary: a rate, an amount, or one of several values."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.names import names_a_clustering, names_a_code, phrase_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, listed, quoted
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.summary.event_words import NO, UNKNOWN, YES, event_among, verb_of

OutcomeKind = Literal["rate", "mean", "median", "commonest"]
MOST_VALUES = 200
_MOST_CODES = 50
# The mean of a column with a longer tail than this is that of its few largest values.
_SKEWED = 2.0
_LIKELY = {"outcome", "target", "fraud", "diagnosis", "readmitted", "died", "death", "mortality"}
_LIKELY |= {"churn", "churned", "attrition", "default", "converted", "survived"}
_POSSIBLE = {"y", "label", "class", "result", "quality", "revenue", "sales", "profit", "nps"}
_POSSIBLE |= {"satisfaction", "rating", "ltv", "clv"}


@dataclass(frozen=True, eq=False)
class OutcomeColumn:
    name: str
    kind: OutcomeKind
    values: Floats = field(repr=False)
    """Amounts; 1 and 0 for a rate; or places in `levels`. NaN is blank."""
    levels: tuple[str, ...] = ()
    """The values that could be counted, the commonest first."""
    event: str = ""
    """The one that a rate counts."""
    is_skewed: bool = False
    blank_is_no: bool = False

    @classmethod
    def of(cls, reference: Reference, name: str, event: str | None = None) -> "OutcomeColumn":
        column = column_of(reference, name)
        name = str(column.name)
        if column.dtype.kind in "Mm":
            raise InputError(f"{quoted(name)} holds times. Choose numbers or categories.")
        if types.is_numeric_dtype(column) and not types.is_bool_dtype(column):
            column = column.astype(float).replace([np.inf, -np.inf], np.nan)
            if not event and column.nunique() > 2 and not _are_codes(column):
                return _amounts(name, column)
        return _categories(name, as_text(column).str.strip(), event)

    @property
    def counts_a_yes(self) -> bool:
        return self.event.casefold() in YES

    @property
    def verb(self) -> str:
        """Such as "churn", if its rate can be said so."""
        return verb_of(self.name if self.counts_a_yes else self.event)


def outcome_asked(
    reference: Reference, groups_column: str | None, name: str | None, event: str | None = None
) -> OutcomeColumn | None:
    """`name` is a column: None asks for a guess, and "" for none. `event` is the value to count."""
    if name is None:
        name = guessed_outcome(reference, groups_column)
    if event and not name:
        raise InputError("An event is a value of the outcome, so name the outcome too.")
    return OutcomeColumn.of(reference, name, event) if name else None


def guessed_outcome(reference: Reference, groups_column: str | None) -> str | None:
    names = [*reference.annotations, *reference.having("feature")]
    return likely_outcome(reference, [name for name in names if name != groups_column])


def likely_outcome(reference: Reference, among: Collection[str]) -> str | None:
    """By its name. A yes or no goes before a score or a reason of the same name."""
    found = list[tuple[bool, bool, int, int, str]]()
    for name in (name for name in among if name not in reference.choices.map_columns):
        phrase = phrase_of(name)
        is_likely = verb_of(name) or not _LIKELY.isdisjoint(phrase.split())
        if is_likely or (phrase in _POSSIBLE and name not in reference.shares):
            with suppress(InputError):
                is_rate = OutcomeColumn.of(reference, name).kind == "rate"
                found.append((not is_likely, not is_rate, len(phrase.split()), len(found), name))
    return min(found)[-1] if found else None


def _are_codes(column: "pd.Series[Any]") -> bool:
    phrase = phrase_of(str(column.name))
    is_named_so = names_a_code(phrase) or names_a_clustering(phrase)
    return is_named_so and column.nunique() <= _MOST_CODES and not (column % 1 > 0).any()


def _amounts(name: str, column: "pd.Series[Any]") -> OutcomeColumn:
    values = column.to_numpy(float)
    known = values[~np.isnan(values)]
    scaled = pd.Series(known / np.abs(known).max())
    is_skewed = bool(np.abs(np.asarray(scaled.skew())) > _SKEWED)
    # Where many rows have one value, as with spending of 0, every median would be that.
    has_ties = (known == np.quantile(known, 0.5, method="nearest")).mean() > 1 / 3
    kind: OutcomeKind = "median" if is_skewed and not has_ties else "mean"
    return OutcomeColumn(name, kind, values, is_skewed=is_skewed)


def _categories(name: str, text: "pd.Series[str]", event: str | None) -> OutcomeColumn:
    asked_spelling = (event or "").strip().casefold()
    text = _in_two_spellings(text)
    counts = text[text != ""].value_counts()
    levels = tuple(map(str, counts.index))
    if len(levels) == 1 and (text == "").any() and _marks_an_event(levels[0]):
        marked = np.asarray(text != "", float)
        return OutcomeColumn(name, "rate", marked, levels, levels[0], blank_is_no=True)
    if len(levels) < 2:
        has = "only one value" if levels else "no values"
        raise InputError(f"{quoted(name)} has {has}. Choose an outcome that varies.")
    if len(levels) > MOST_VALUES or len(levels) > max(2, counts.sum() / 2):
        raise InputError(
            f"{quoted(name)} has {len(levels):,} values in {counts.sum():,} rows. Choose an "
            f"outcome of numbers, or of at most {MOST_VALUES} values that repeat."
        )
    codes = counts.index.get_indexer(pd.Index(text))
    if event:
        same = next((words for words in (YES, NO) if asked_spelling in words), {asked_spelling})
        matches = [n for n, level in enumerate(levels) if level == event]
        matches += [n for n, level in enumerate(levels) if level.casefold() == asked_spelling]
        matches += [n for n, level in enumerate(levels) if level.casefold() in same]
        if not matches:
            raise InputError(f"{quoted(name)} is never {quoted(event)}. It has {listed(levels)}.")
        chosen = matches[0]
    elif len(levels) == 2:
        is_yes = [level.casefold() in YES for level in levels]
        is_plain = any(is_yes) and any(level.casefold() in NO for level in levels)
        chosen = is_yes.index(True) if is_plain else event_among(levels, counts.tolist())
    else:
        return OutcomeColumn(name, "commonest", np.where(codes < 0, np.nan, codes), levels)
    values = np.where(codes < 0, np.nan, codes == chosen)
    return OutcomeColumn(name, "rate", values, levels, levels[chosen])


def _marks_an_event(value: str) -> bool:
    return value.casefold() in YES or bool(verb_of(value))


def _in_two_spellings(text: "pd.Series[str]") -> "pd.Series[str]":
    """Y, yes and TRUE are one answer, and beside two answers "unknown" is a blank."""
    values = [str(value) for value in text.value_counts().index if value]
    known = [value for value in values if value.casefold() not in UNKNOWN]
    yes, no = ([value for value in known if value.casefold() in words] for words in (YES, NO))
    are_steps = {"-1", "0"} <= {*no}
    if yes and no and len(yes) + len(no) == len(known) and not are_steps:
        spelling = dict.fromkeys(yes, yes[0]) | dict.fromkeys(no, no[0])
    elif len(known) == 2:
        spelling = {value: value for value in known}
    else:
        return text
    return text.map(spelling).fillna("").astype(text.dtype)
