"""Which columns are worth colouring the rows by."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mapcheck.compute.data.columns.biology_names import are_ontology_terms
from mapcheck.compute.data.columns.gene_columns import genes_among_annotations
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import can_be_seen

_MOST_GROUPS = 20
_MOST_CANDIDATES = 40
_NEARLY_ALL = 0.9


def is_nearly_unique(column: "pd.Series[Any]") -> bool:
    """Of words, which would leave nearly all rows grey. Numbers and dates have a gradient."""
    return types.is_string_dtype(column.dtype) and column.nunique() > max(
        _MOST_GROUPS, _NEARLY_ALL * column.count()
    )


def most_telling_annotation(reference: Reference) -> str | None:
    """The one whose few groups account for most of the features' variance."""
    step = max(1, len(reference) // 2000)
    points = reference.space.points[::step, :500]
    points = points - points.mean(axis=0)
    table = reference.dataset.table

    def between_groups(name: str) -> float:
        codes, groups = pd.factorize(table[name].iloc[reference.positions[::step]])
        is_of_ids = are_ontology_terms(list(map(str, groups[:_MOST_GROUPS])))
        if is_of_ids or not 2 <= len(groups) <= min(_MOST_GROUPS, len(points) / 2):
            return -np.inf
        members = (points[codes == code] for code in range(len(groups)))
        spread = sum(len(rows) * np.square(rows.mean(axis=0)).sum() for rows in members)
        # Less what so many groups would account for by chance.
        return float(spread - (len(groups) - 1) * points.var(axis=0).sum())

    skipped = {*reference.choices.map_columns, *genes_among_annotations(reference.dataset)}
    candidates = [name for name in reference.annotations if name not in skipped][:_MOST_CANDIDATES]
    spreads = {name: between_groups(name) for name in candidates}
    if np.isfinite([*spreads.values()]).any():
        return max(spreads, key=spreads.__getitem__)
    return next((name for name in candidates if _shows_something(reference, name)), None)


def _shows_something(reference: Reference, name: str) -> bool:
    """As groups that hold most rows, or as a gradient. Beside text, a number seldom matters."""
    column = reference.dataset.table[name]
    if column.dtype.kind in "iufM":
        return not can_be_seen(reference.dataset)
    counts = column.value_counts().iloc[:_MOST_GROUPS]
    return bool(counts[counts > 1].sum() >= len(column) / 2)
