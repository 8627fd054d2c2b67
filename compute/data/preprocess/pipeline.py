"""Build a reference from a dataset, step by step. docs/reference-space.md lists the steps."""

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.embedding.embeddable import embedded_among
from mapcheck.compute.data.preprocess import (
    diagnostics,
    first_warnings,
    scaling,
)
from mapcheck.compute.data.preprocess.pca_reduction import reduced
from mapcheck.compute.data.preprocess.reference_draft import Draft
from mapcheck.compute.data.preprocess.row_choice import choose_rows
from mapcheck.compute.data.preprocess.transforms import take_distances, transform
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.neighbours.metrics import PRECOMPUTED
from mapcheck.compute.progress import Stage, no_stage

_COMPONENTS_OF_SPARSE = 50


def build_reference(
    dataset: Dataset, choices: Choices | None = None, stage: Stage = no_stage
) -> Reference:
    choices = choices or dataset.about.choices
    draft = Draft(dataset, choices)
    if draft.matrix.shape[1] < (fewest := draft.metric.fewest_columns):
        raise InputError(
            f"The {choices.metric} between rows needs at least {fewest} features, not "
            f"{draft.matrix.shape[1]}. Use another metric."
        )
    with stage("Preparing the features"):
        if choices.metric == PRECOMPUTED:
            take_distances(draft)
        choose_rows(draft)
        transform(draft)
    components = _components(draft)
    if not components:
        _leave_out_undefined(draft)
    if not sparse.issparse(draft.matrix):
        check_rows_differ(draft.matrix)
    owners, links = draft.parts.owners, None
    # Pixels are skewed and like their neighbours, and no one would drop some for that.
    measured = [column for column in draft.features if column.name not in dataset.pixel_columns]
    if choices.metric != PRECOMPUTED and measured:
        links = diagnostics.ColumnCorrelations.between(draft.matrix, owners, draft.features)
    if components:
        with stage(f"Reducing to {components} components"):
            shares, estimated = _reduce(draft, components), False
        _leave_out_undefined(draft)
    else:
        shares, estimated = diagnostics.shares_of(draft.matrix, choices.metric)
    by_feature = np.bincount(owners, shares, len(draft.features)) / (shares.sum() or 1)
    repeats = diagnostics.count_repeats(draft.matrix)
    said_first = first_warnings.doubts_on(dataset, choices, draft.columns, draft.left_out)
    warnings = (
        *said_first,
        *dataset.about.notes,
        *(embedded.notes if (embedded := embedded_among(dataset, draft.features)) else ()),
        *draft.notes,
        *diagnostics.on_repeats(repeats, len(draft.matrix)),
        *(links.warnings(by_feature) if links else ()),
        *diagnostics.on_skew(dataset, choices, measured),
        *diagnostics.advice(draft.columns, choices.metric),
    )
    return Reference(
        dataset,
        choices,
        draft.columns,
        draft.matrix,
        draft.positions,
        owners,
        dict(zip((column.name for column in draft.features), by_feature.tolist(), strict=True)),
        estimated,
        bool(components),
        repeats,
        tuple(dict.fromkeys(warnings)),
        draft.places,
        said_first,
    )


def check_rows_differ(matrix: Floats) -> None:
    if (matrix.max(axis=0) == matrix.min(axis=0)).all():
        raise InputError(f"All {len(matrix):,} rows are the same, so there is nothing to map.")


def _components(draft: Draft) -> int | None:
    rows, width = draft.matrix.shape
    wanted = draft.choices.components
    if sparse.issparse(draft.matrix):
        if not wanted:
            draft.notes.append(
                f"A sparse matrix of {rows:,} by {width:,} is too large to use whole, so it "
                "is reduced; you can choose to how many components."
            )
        return min(wanted or _COMPONENTS_OF_SPARSE, rows - 1, width - 1)
    if wanted and (draft.choices.first_component or draft.choices.last_component):
        return min(wanted, rows - 1, width)
    if wanted and wanted >= min(rows, width):
        draft.notes.append(
            f"Not reduced: {rows:,} rows in {counted(width, 'dimension')} have no more than "
            f"the {wanted} components that you asked for."
        )
        return None
    return wanted


def _reduce(draft: Draft, components: int) -> Floats:
    was_sparse, width = sparse.issparse(draft.matrix), draft.matrix.shape[1]
    draft.matrix, kept, share = reduced(draft.matrix, components)
    if len(in_range := draft.range_within(components)) < components:
        draft.matrix = draft.matrix.take(in_range, 1)
    draft.notes.append(
        f"Reduced {width:,} dimensions to {components} principal components, which hold "
        f"{share:.0%} of the variance."
    )
    if was_sparse:
        # Centring it sooner would have filled the matrix.
        scaling.centre_within(draft.matrix, [*map(draft.batches, draft.choices.batches)])
    return kept


def _leave_out_undefined(draft: Draft) -> None:
    draft.metric.check(draft.matrix)
    why = f"{draft.metric.why_undefined} (no {draft.metric.name} distance)"
    draft.leave_out(draft.metric.undefined_rows(draft.matrix), why)
