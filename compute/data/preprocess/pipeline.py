"""Build a reference from a dataset, step by step. docs/reference-space.md lists the steps."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Mask, Matrix
from mapcheck.compute.data.choices import EVERY_FEATURE, Choices
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.preprocess import (
    diagnostics,
    first_warnings,
    missing_values,
    row_totals,
    scaling,
)
from mapcheck.compute.data.preprocess.encoding import MOST_CELLS_MADE_DENSE, EncodedColumns, encoded
from mapcheck.compute.data.preprocess.pca_reduction import reduced
from mapcheck.compute.data.preprocess.refusals import (
    check_names,
    check_steps_suit_metric,
    no_features,
)
from mapcheck.compute.data.preprocess.variable_features import most_variable
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.neighbours.metrics import PRECOMPUTED, metric_named
from mapcheck.compute.progress import Stage, no_stage

_COMPONENTS_OF_SPARSE = 50
_SAMPLE_SEED = 0


def build_reference(
    dataset: Dataset, choices: Choices | None = None, stage: Stage = no_stage
) -> Reference:
    return _Builder(dataset, choices or dataset.about.choices, stage).build()


def check_rows_differ(matrix: Floats) -> None:
    if (matrix.max(axis=0) == matrix.min(axis=0)).all():
        raise InputError(f"All {len(matrix):,} rows are the same, so there is nothing to map.")


class _Builder:
    def __init__(self, dataset: Dataset, choices: Choices, stage: Stage) -> None:
        check_names(dataset, choices)
        check_steps_suit_metric(choices)
        self.dataset, self.choices, self.stage = dataset, choices, stage
        self.metric, self.columns = metric_named(choices.metric), dataset.columns(choices)
        self.features = [column for column in self.columns if column.role == "feature"]
        if not self.features and len(dataset.table) == 1:
            raise InputError(
                f"{quoted(dataset.about.name)} has 1 row, and a map needs at least {FEWEST_ROWS}."
            )
        if not self.features:
            raise InputError(no_features(dataset, self.columns))
        self.notes: list[str] = []
        self.left_out = 0
        self.positions = np.arange(len(dataset.table))
        self.borrows = self._can_borrow()
        """Whether the matrix is still the dataset's own, and so must not be changed."""
        if self.borrows:
            self.matrix = dataset.vectors[self.features[0].name].values
            self.parts = _of_one_vector(self.matrix)
        else:
            self.matrix, self.parts = encoded(dataset, self.features, choices.coding, self.notes)
        owners = self.parts.owners
        self.places = np.arange(len(owners)) - np.searchsorted(owners, owners)
        """Each dimension's place within its feature."""

    def build(self) -> Reference:
        choices = self.choices
        if self.matrix.shape[1] < (fewest := self.metric.fewest_columns):
            raise InputError(
                f"The {choices.metric} between rows needs at least {fewest} features, not "
                f"{self.matrix.shape[1]}. Use another metric."
            )
        with self.stage("Preparing the features"):
            if choices.metric == PRECOMPUTED:
                self._take_distances()
            self._choose_rows()
            self._transform()
        components = self._components()
        if not components:
            self._leave_out_undefined()
        if not sparse.issparse(self.matrix):
            check_rows_differ(self.matrix)
        owners, links = self.parts.owners, None
        if choices.metric != PRECOMPUTED:
            links = diagnostics.ColumnCorrelations.between(self.matrix, owners, self.features)
        if components:
            shares, estimated = self._reduce(components), False
            self._leave_out_undefined()
        else:
            shares, estimated = diagnostics.shares_of(self.matrix, choices.metric)
        by_feature = np.bincount(owners, shares, len(self.features)) / (shares.sum() or 1)
        repeats = diagnostics.count_repeats(self.matrix)
        said_first = first_warnings.doubts_on(self.dataset, choices, self.columns, self.left_out)
        warnings = (
            *said_first,
            *self.dataset.about.notes,
            *self.notes,
            *diagnostics.on_repeats(repeats, len(self.matrix)),
            *(links.warnings(by_feature) if links else ()),
            *diagnostics.on_skew(self.dataset, choices, self.features),
            *diagnostics.advice(self.columns, choices.metric),
        )
        return Reference(
            self.dataset,
            choices,
            self.columns,
            self.matrix,
            self.positions,
            owners,
            dict(zip((column.name for column in self.features), by_feature.tolist(), strict=True)),
            estimated,
            bool(components),
            repeats,
            warnings,
            self.places,
            said_first,
        )

    def _can_borrow(self) -> bool:
        """A matrix of counts may be most of the memory, and only a few of its columns are kept."""
        if not self.choices.variable_features or [c.kind for c in self.features] != ["vector"]:
            return False
        return missing_values.has_no_bad_cells(self.dataset.vectors[self.features[0].name].values)

    def _take_distances(self) -> None:
        if sparse.issparse(self.matrix):
            raise InputError("A sparse matrix does not give the distance of every pair of rows.")
        self.matrix = self.metric.recoded(self.matrix, self.notes)

    def _choose_rows(self) -> None:
        choices, parts = self.choices, self.parts
        missing = parts.blanks
        if not (self.borrows or choices.metric == PRECOMPUTED):
            self.notes += missing_values.set_aside_bad_cells(self.matrix, self._names_of)
            if choices.normalise == "none":
                self.notes += missing_values.on_far_cells(self.matrix, self._names_of)
            missing = missing + missing_values.missing_per_row(self.matrix)
        cells = (~parts.is_coded).sum() + len(np.unique(parts.owners[parts.is_coded]))
        self._leave_out(missing == cells, "with no feature values")
        if choices.missing == "drop":
            self._leave_out(missing[self.positions] > 0, "with a missing value")
        for columns in choices.maps:
            placed = np.isfinite(self.dataset.own_map(columns)[self.positions]).all(axis=1)
            which = ", ".join(columns) if choices.more_maps else "your map"
            self._leave_out(np.asarray(~placed), f"with no place on {which}")
        if choices.sample and choices.sample < (rows := len(self.positions)):
            kept = np.sort(self._sampling_order()[: choices.sample])
            self.matrix, self.positions = self.matrix[kept], self.positions[kept]
            evened = f", evened out by {quoted(choices.even_by)}" if choices.even_by else ""
            self.notes.append(
                f"Using a seeded random sample{evened}: {len(kept):,} of {rows:,} rows."
            )
        if blanks := int(parts.blanks[self.positions].sum()):
            treated = "the middle category" if choices.coding == "ordinal" else "one more category"
            self.notes.append(f"Counted {counted(blanks, 'blank')} among categories as {treated}.")

    def _sampling_order(self) -> Ints:
        order = np.random.default_rng(_SAMPLE_SEED).permutation(len(self.positions))
        if not self.choices.even_by:
            return order
        # One row of each value in turn, for as long as it has any left.
        values = self.dataset.table[self.choices.even_by].iloc[self.positions[order]]
        turns = values.groupby(values, dropna=False).cumcount().to_numpy()
        return order[np.argsort(turns, kind="stable")]

    def _transform(self) -> None:
        choices = self.choices
        if not self.borrows:
            self.notes += missing_values.fill_missing(self.matrix, choices.missing, self._names_of)
        totals = None if choices.normalise == "none" else self._totals()
        self._keep_variable_features(totals)
        logged = {*choices.log}
        chosen = [EVERY_FEATURE in logged or column.name in logged for column in self.features]
        to_log = np.array(chosen)[self.parts.owners] & ~self.parts.is_coded
        if totals is not None:
            self._leave_out(totals == 0, "with a total of zero")
            totals = totals[totals > 0]
            # Brought to one depth, the counts come back as their logs.
            with_log = choices.normalise == "depth" and bool(to_log.all())
            self.notes += row_totals.normalise(self.matrix, choices.normalise, totals, with_log)
            to_log &= not with_log
        if choices.arcsinh:
            scaling.take_arcsinh(self.matrix, choices.arcsinh, ~self.parts.is_coded)
        scaling.take_log(self.matrix, to_log)
        if not (choices.components or sparse.issparse(self.matrix)):
            self._keep_dimensions(self._range_within(self.matrix.shape[1]))
        self._scale()

    def _totals(self) -> Floats:
        if self.parts.is_coded.any():
            which = self._names_of(np.flatnonzero(self.parts.is_coded))
            raise InputError(f"Row totals are of counts, so no category can be a feature: {which}.")
        if (cells := missing_values.cells_of(self.matrix)).size and cells.min() < 0:
            raise InputError("Row totals are of counts, but some values are below zero.")
        return row_totals.totals_of(self.matrix)

    def _keep_variable_features(self, totals: Floats | None) -> None:
        wanted, (rows, width) = self.choices.variable_features, self.matrix.shape
        if wanted and wanted < width and (totals is None or totals.any()):
            self._keep_dimensions(most_variable(self.matrix, wanted, totals))
            self.notes.append(f"Kept the {wanted:,} most variable of {width:,} features.")
        if self.borrows:
            # One that is large stays sparse if it is to be reduced.
            cells = rows * (width if self.choices.components else self.matrix.shape[1])
            self.matrix, self.borrows = self.matrix.astype(np.float64), False
            if sparse.issparse(self.matrix) and cells <= MOST_CELLS_MADE_DENSE:
                self.matrix = self.matrix.toarray()

    def _keep_dimensions(self, kept: Ints) -> None:
        if len(kept) == self.matrix.shape[1]:
            return
        parts = self.parts
        self.matrix = (
            self.matrix[:, kept] if sparse.issparse(self.matrix) else self.matrix.take(kept, 1)
        )
        self.parts = replace(
            parts,
            owners=parts.owners[kept],
            is_coded=parts.is_coded[kept],
            is_indicator=parts.is_indicator[kept],
        )
        self.places = self.places[kept]

    def _range_within(self, width: int) -> Ints:
        first, last = self.choices.first_component or 1, self.choices.last_component or width
        if first > min(last, width):
            raise InputError(
                f"No component is left from {first:,} to {last:,}: they run from 1 to {width:,}."
            )
        if last > width:
            self.notes.append(f"There are only {width:,} components, not {last:,}.")
        return np.arange(first - 1, min(last, width))

    def _scale(self) -> None:
        choices, parts = self.choices, self.parts
        if not sparse.issparse(self.matrix):
            scaling.centre_within(self.matrix, [*map(self._batches, choices.batches)])
        if not self.metric.recodes_values:
            scaling.scale_columns(self.matrix, choices.scale, parts.owners, parts.is_indicator)
        elif sparse.issparse(self.matrix):
            raise InputError(
                f"This sparse matrix is too large for the {choices.metric} distance. Use cosine."
            )
        elif choices.metric != PRECOMPUTED:
            self.matrix = self.metric.recoded(self.matrix, self.notes)
        matrix = self.matrix
        if choices.metric == "gower":
            # Two values of one category differ in two indicators, and count as one difference.
            matrix[:, parts.is_indicator & (np.bincount(parts.owners) > 1)[parts.owners]] /= 2
        if choices.weights:
            weights = np.array([choices.weights.get(column.name, 1) for column in self.features])
            if not weights.any():
                raise InputError("Every feature has the weight 0. Give one of them more.")
            scaling.weigh(matrix, weights[parts.owners])
        if choices.scale == "unit" and not self.metric.recodes_values:
            scaling.to_unit_length(matrix)

    def _batches(self, name: str) -> Ints:
        column = self.dataset.table[name].iloc[self.positions]
        batches, labels = pd.factorize(column, use_na_sentinel=False)
        if len(labels) > len(batches) / 2:
            raise InputError(
                f"{quoted(name)} has {len(labels):,} values in {len(batches):,} rows, too many "
                "for batches. Choose a column whose values repeat."
            )
        alone = int((np.bincount(batches) == 1).sum())
        self.notes.append(
            f"Centred within the {len(labels):,} batches of {quoted(name)}"
            + (", blanks being one" if column.hasnans else "")
            + (f"; {counted(alone, 'row')} alone in a batch moved to the centre" if alone else "")
            + "."
        )
        return batches.astype(np.int64)

    def _components(self) -> int | None:
        rows, width = self.matrix.shape
        wanted = self.choices.components
        if sparse.issparse(self.matrix):
            if not wanted:
                self.notes.append(
                    f"A sparse matrix of {rows:,} by {width:,} is too large to use whole, so it "
                    "is reduced; you can choose to how many components."
                )
            return min(wanted or _COMPONENTS_OF_SPARSE, rows - 1, width - 1)
        if wanted and (self.choices.first_component or self.choices.last_component):
            return min(wanted, rows - 1, width)
        if wanted and wanted >= min(rows, width):
            self.notes.append(
                f"Not reduced: {rows:,} rows in {counted(width, 'dimension')} have no more than "
                f"the {wanted} components that you asked for."
            )
            return None
        return wanted

    def _reduce(self, components: int) -> Floats:
        was_sparse, width = sparse.issparse(self.matrix), self.matrix.shape[1]
        with self.stage(f"Reducing to {components} components"):
            self.matrix, kept, share = reduced(self.matrix, components)
        if len(in_range := self._range_within(components)) < components:
            self.matrix = self.matrix.take(in_range, 1)
        self.notes.append(
            f"Reduced {width:,} dimensions to {components} principal components, which hold "
            f"{share:.0%} of the variance."
        )
        if was_sparse:
            # Centring it sooner would have filled the matrix.
            scaling.centre_within(self.matrix, [*map(self._batches, self.choices.batches)])
        return kept

    def _leave_out_undefined(self) -> None:
        self.metric.check(self.matrix)
        why = f"{self.metric.why_undefined} (no {self.metric.name} distance)"
        self._leave_out(self.metric.undefined_rows(self.matrix), why)

    def _leave_out(self, unwanted: Mask, why: str) -> None:
        if unwanted.any():
            numbers = listed((self.positions[unwanted] + 1).tolist())
            count = counted(int(unwanted.sum()), "row")
            self.notes.append(f"Left out {count} {why}: row {numbers}.")
            self.left_out += int(unwanted.sum())
            self.matrix, self.positions = self.matrix[~unwanted], self.positions[~unwanted]
        if len(self.positions) < FEWEST_ROWS:
            raise InputError(
                f"{quoted(self.dataset.about.name)} has "
                f"{counted(len(self.positions), 'usable row')}, and a map needs at least "
                f"{FEWEST_ROWS}. {' '.join(self.notes)}".strip()
            )

    def _names_of(self, dimensions: Ints) -> str:
        return listed((self.features[n].name for n in np.unique(self.parts.owners[dimensions])), 3)


def _of_one_vector(matrix: Matrix) -> EncodedColumns:
    rows, width = matrix.shape
    none = np.zeros(width, bool)
    return EncodedColumns(np.zeros(width, np.int64), none, none, np.zeros(rows, np.int64))
