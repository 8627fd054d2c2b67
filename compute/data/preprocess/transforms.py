"""The steps that change the values, in their order: from filling blanks to weights."""

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.choices import EVERY_FEATURE
from mapcheck.compute.data.preprocess import (
    missing_values,
    row_totals,
    scaling,
)
from mapcheck.compute.data.preprocess.encoding import MOST_CELLS_MADE_DENSE
from mapcheck.compute.data.preprocess.reference_draft import Draft
from mapcheck.compute.data.preprocess.variable_features import most_variable
from mapcheck.compute.errors import InputError
from mapcheck.compute.neighbours.metrics import PRECOMPUTED


def transform(draft: Draft) -> None:
    choices = draft.choices
    if not draft.borrows:
        draft.notes += missing_values.fill_missing(draft.matrix, choices.missing, draft.names_of)
    totals = None if choices.normalise == "none" else _totals(draft)
    _keep_variable_features(draft, totals)
    logged = {*choices.log}
    chosen = [EVERY_FEATURE in logged or column.name in logged for column in draft.features]
    to_log = np.array(chosen)[draft.parts.owners] & ~draft.parts.is_coded
    if totals is not None:
        draft.leave_out(totals == 0, "with a total of zero")
        totals = totals[totals > 0]
        # Brought to one depth, the counts come back as their logs.
        with_log = choices.normalise == "depth" and bool(to_log.all())
        draft.notes += row_totals.normalise(draft.matrix, choices.normalise, totals, with_log)
        to_log &= not with_log
    if choices.arcsinh:
        scaling.take_arcsinh(draft.matrix, choices.arcsinh, ~draft.parts.is_coded)
    scaling.take_log(draft.matrix, to_log)
    if not (choices.components or sparse.issparse(draft.matrix)):
        draft.keep_dimensions(draft.range_within(draft.matrix.shape[1]))
    _scale(draft)


def take_distances(draft: Draft) -> None:
    if sparse.issparse(draft.matrix):
        raise InputError("A sparse matrix does not give the distance of every pair of rows.")
    draft.matrix = draft.metric.recoded(draft.matrix, draft.notes)


def _totals(draft: Draft) -> Floats:
    if draft.parts.is_coded.any():
        which = draft.names_of(np.flatnonzero(draft.parts.is_coded))
        raise InputError(f"Row totals are of counts, so no category can be a feature: {which}.")
    if (cells := missing_values.cells_of(draft.matrix)).size and cells.min() < 0:
        raise InputError("Row totals are of counts, but some values are below zero.")
    return row_totals.totals_of(draft.matrix)


def _keep_variable_features(draft: Draft, totals: Floats | None) -> None:
    wanted, (rows, width) = draft.choices.variable_features, draft.matrix.shape
    if wanted and wanted < width and (totals is None or totals.any()):
        draft.keep_dimensions(most_variable(draft.matrix, wanted, totals))
        draft.notes.append(f"Kept the {wanted:,} most variable of {width:,} features.")
    if draft.borrows:
        # One that is large stays sparse if it is to be reduced.
        cells = rows * (width if draft.choices.components else draft.matrix.shape[1])
        draft.matrix, draft.borrows = draft.matrix.astype(np.float64), False
        if sparse.issparse(draft.matrix) and cells <= MOST_CELLS_MADE_DENSE:
            draft.matrix = draft.matrix.toarray()


def _scale(draft: Draft) -> None:
    choices, parts = draft.choices, draft.parts
    if not sparse.issparse(draft.matrix):
        scaling.centre_within(draft.matrix, [*map(draft.batches, choices.batches)])
    if not draft.metric.recodes_values:
        scaling.scale_columns(draft.matrix, choices.scale, parts.owners, parts.is_indicator)
    elif sparse.issparse(draft.matrix):
        raise InputError(
            f"This sparse matrix is too large for the {choices.metric} distance. Use cosine."
        )
    elif choices.metric != PRECOMPUTED:
        draft.matrix = draft.metric.recoded(draft.matrix, draft.notes)
    matrix = draft.matrix
    if choices.metric == "gower":
        # Two values of one category differ in two indicators, and count as one difference.
        matrix[:, parts.is_indicator & (np.bincount(parts.owners) > 1)[parts.owners]] /= 2
    if choices.weights:
        weights = np.array([choices.weights.get(column.name, 1) for column in draft.features])
        if not weights.any():
            raise InputError("Every feature has the weight 0. Give one of them more.")
        scaling.weigh(matrix, weights[parts.owners])
    if choices.scale == "unit" and not draft.metric.recodes_values:
        scaling.to_unit_length(matrix)
