"""A column as labels to audit, and the columns that are likeliest to be that."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, near_unit_size
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.cells import as_text, in_natural_order
from mapcheck.compute.data.columns.gene_columns import genes_among_annotations
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, joined, quoted
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.grouping import unassigned_among
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.sampling import sampled_rows

_MOST_STEPS_OF_A_SCALE = 20
_MOST_CANDIDATES, _ROWS_SAMPLED, _DIMENSIONS_SAMPLED = 100, 2000, 500
_LABEL_WORDS = {"label", "labels", "class", "target", "y"}
_REMEDY = "Choose a column of classes, whose values repeat."


@dataclass(frozen=True, eq=False)
class Labels:
    column: str
    names: tuple[str, ...] = field(repr=False)
    """In natural order."""
    codes: Ints = field(repr=False)
    """For each row in use, the place of its label among the names, or -1."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    """What must be heard together with the answer."""

    @cached_property
    def rows(self) -> Ints:
        """Those that have a label."""
        return np.flatnonzero(self.codes >= 0)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes[self.rows], minlength=len(self.names))


def labels_in(reference: Reference, name: str) -> Labels:
    column = column_of(reference, name)
    name, (places, distinct) = str(column.name), pd.factorize(column)
    is_code = names.names_a_code(names.phrase_of(name))
    rarely_repeats = 4 * np.sum(np.bincount(places + 1)[1:] == 1) > len(distinct)
    may_be_codes = is_code or not (name in reference.shares or rarely_repeats)
    _refuse_amounts(name, pd.Series(distinct), may_be_codes)
    text = pd.Index(as_text(pd.Series(distinct)))
    values = text[text.str.strip() != ""].unique()
    marks = unassigned_among(values)
    unknown = [value for value in values if value.strip().casefold() == "unknown"]
    marks += unknown if len(values) - len(marks) - len(unknown) >= 2 else []
    kept = values.drop(marks)
    # A blank's place is -1.
    labelled = int(np.append(text.isin(kept), False)[places].sum())
    _refuse_counts(name, len(kept), labelled)
    kept = kept.sort_values(key=in_natural_order)
    codes = np.append(kept.get_indexer(text), -1)[places].astype(np.int64)
    notes = []
    if unlabelled := len(codes) - labelled:
        has_blanks = (places < 0).any() or len(values) < text.nunique()
        kinds = [*["blank"] * bool(has_blanks), *(f"marked {quoted(mark)}" for mark in marks[:5])]
        notes.append(
            f"Left out for having no label: {counted(unlabelled, 'row')}, {joined(kinds)}."
        )
    if types.is_numeric_dtype(column) and len(kept) > 2 and not is_code:
        notes.append("The numbers are taken as names: a near miss counts as much as a far one.")
    return Labels(name, tuple(kept), codes, tuple(notes), _circularity(reference, name))


def _refuse_amounts(name: str, distinct: "pd.Series[Any]", may_be_codes: bool) -> None:
    if len(distinct) <= _MOST_STEPS_OF_A_SCALE:
        return
    is_amount = types.is_datetime64_any_dtype(distinct)
    if types.is_numeric_dtype(distinct):
        numbers = distinct.to_numpy(float)
        numbers = numbers[np.isfinite(numbers)]
        # Whole numbers may number classes, which is sure only if they leave few out.
        is_scattered = np.ptp(numbers) > 2 * len(numbers)
        is_amount = bool((numbers % 1).any() or (is_scattered and not may_be_codes))
    if is_amount:
        raise InputError(
            f"{quoted(name)} is continuous, with {len(distinct):,} different values where a scale "
            f"of labels has {_MOST_STEPS_OF_A_SCALE} at most. Cut it into classes, or choose "
            "another column."
        )


def _refuse_counts(name: str, values: int, labelled: int) -> None:
    has = f"{quoted(name)} has {counted(values, 'label')} in {counted(labelled, 'labelled row')}"
    if values < 2 or labelled < FEWEST_ROWS:
        raise InputError(
            f"{has}, but an audit needs 2 labels and {FEWEST_ROWS} rows. Choose another column."
        )
    if 2 * values > labelled:
        raise InputError(
            f"{has}, so it is nearly unique: an audit needs 2 rows to a label on average. {_REMEDY}"
        )


def _circularity(reference: Reference, name: str) -> tuple[str, ...]:
    if name in reference.shares:
        return (
            f"{quoted(name)} is itself a feature, so it draws rows of one label together and can "
            "hide wrong labels. Leave it out of the features (--exclude).",
        )
    if names.names_a_clustering(names.phrase_of(name)):
        return (
            f"By its name, {quoted(name)} is a clustering. If it was made from these features, its "
            "suspects are rows at the borders of clusters.",
        )
    return ()


def label_columns(reference: Reference) -> list[str]:
    """Those that can be audited, the likeliest first: by name, then by the variance explained."""
    columns = [
        column
        for column in reference.columns
        if (column.role == "annotation" and column.kind != "vector" and not column.is_of_a_map)
        or (column.role == "feature" and column.kind in ("category", "label"))
    ]
    genes = {*genes_among_annotations(reference.dataset)}
    columns = [column for column in columns if column.name not in genes]
    columns.sort(key=lambda column: _rank_by_name(reference, column.name))
    sample = sampled_rows(len(reference), _ROWS_SAMPLED)
    points = near_unit_size(reference.matrix[sample, :_DIMENSIONS_SAMPLED])
    ranks = {}
    for column in columns[:_MOST_CANDIDATES]:
        with suppress(InputError):
            labels = labels_in(reference, column.name)
            is_amount = column.kind in ("number", "date") and len(labels.names) > 2
            is_amount &= not names.names_a_code(names.phrase_of(column.name))
            explained = _variance_explained(points, labels.codes[sample])
            ranks[column.name] = is_amount, _rank_by_name(reference, column.name), -explained
    return sorted(ranks, key=ranks.__getitem__)


def _rank_by_name(reference: Reference, name: str) -> int:
    phrase = names.phrase_of(name)
    if name in reference.shares:
        return 4
    if names.names_a_clustering(phrase) or names.names_a_batch(phrase):
        return 3
    if _LABEL_WORDS & {*phrase.split()}:
        return 0
    return 1 if names.names_what_rows_are(phrase) or names.names_an_outcome(phrase) else 2


def _variance_explained(points: Floats, codes: Ints) -> float:
    """Less what so many groups would explain by chance."""
    points, groups = points[codes >= 0], np.unique(codes[codes >= 0], return_inverse=True)[1]
    if not len(points):
        return 0.0
    points = points - points.mean(axis=0)
    sums = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups))))) @ points
    between = (np.square(sums).sum(axis=1) / np.bincount(groups)).sum()
    return float(between - groups.max() * points.var(axis=0).sum())
