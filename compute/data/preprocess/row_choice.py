"""Which rows are used: those with values and a place on the maps, or a sample of them."""

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.embedding.embeddable import embedded_among
from mapcheck.compute.data.preprocess import (
    missing_values,
)
from mapcheck.compute.data.preprocess.reference_draft import Draft
from mapcheck.compute.errors import counted, quoted
from mapcheck.compute.neighbours.metrics import PRECOMPUTED

_SAMPLE_SEED = 0
_LACKING = {"text": "with an empty text", "pictures": "whose picture is missing or unreadable"}


def choose_rows(draft: Draft) -> None:
    choices, parts = draft.choices, draft.parts
    missing, embedded = parts.blanks, embedded_among(draft.dataset, draft.features)
    if not (draft.borrows or choices.metric == PRECOMPUTED):
        draft.notes += missing_values.set_aside_bad_cells(draft.matrix, draft.names_of)
        if choices.normalise == "none" and not embedded:
            draft.notes += missing_values.on_far_cells(draft.matrix, draft.names_of)
        missing = missing + missing_values.missing_per_row(draft.matrix)
    cells = (~parts.is_coded).sum() + len(np.unique(parts.owners[parts.is_coded]))
    if embedded:
        # Even beside other features, as nothing could stand in for them.
        lacking = np.isnan(draft.dataset.vectors[embedded.vectors].values[:, 0])
        draft.leave_out(lacking, _LACKING[embedded.medium])
    draft.leave_out(missing[draft.positions] == cells, "with no feature values")
    if choices.missing == "drop":
        draft.leave_out(missing[draft.positions] > 0, "with a missing value")
    for columns in choices.maps:
        placed = np.isfinite(draft.dataset.own_map(columns)[draft.positions]).all(axis=1)
        which = ", ".join(columns) if choices.more_maps else "your map"
        draft.leave_out(np.asarray(~placed), f"with no place on {which}")
    if choices.sample and choices.sample < (rows := len(draft.positions)):
        kept = np.sort(_sampling_order(draft)[: choices.sample])
        draft.matrix, draft.positions = draft.matrix[kept], draft.positions[kept]
        evened = f", evened out by {quoted(choices.even_by)}" if choices.even_by else ""
        draft.notes.append(f"Using a seeded random sample{evened}: {len(kept):,} of {rows:,} rows.")
    if blanks := int(parts.blanks[draft.positions].sum()):
        treated = "the middle category" if choices.coding == "ordinal" else "one more category"
        draft.notes.append(f"Counted {counted(blanks, 'blank')} among categories as {treated}.")


def _sampling_order(draft: Draft) -> Ints:
    order = np.random.default_rng(_SAMPLE_SEED).permutation(len(draft.positions))
    if not draft.choices.even_by:
        return order
    # One row of each value in turn, for as long as it has any left.
    values = draft.dataset.table[draft.choices.even_by].iloc[draft.positions[order]]
    turns = values.groupby(values, dropna=False).cumcount().to_numpy()
    return order[np.argsort(turns, kind="stable")]
