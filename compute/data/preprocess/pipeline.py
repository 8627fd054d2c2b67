"""Build a reference: rows, encoding, missing values, log, batch, scaling, weights, reduction."""

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.data.choices import EVERY_FEATURE, Choices
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.preprocess import diagnostics, missing_values, scaling
from mapcheck.compute.data.preprocess.encoding import encoded
from mapcheck.compute.data.preprocess.pca_reduction import reduced
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.neighbours.metrics import metric_named

_COMPONENTS_OF_SPARSE = 50
_SAMPLE_SEED = 0


def build_reference(dataset: Dataset, choices: Choices | None = None) -> Reference:
    return _Builder(dataset, choices or dataset.about.choices).build()


def check_rows_differ(matrix: Floats) -> None:
    if (matrix.max(axis=0) == matrix.min(axis=0)).all():
        raise InputError(f"All {len(matrix):,} rows are the same, so there is nothing to map.")


class _Builder:
    def __init__(self, dataset: Dataset, choices: Choices) -> None:
        _check_names(dataset, choices)
        self.dataset, self.choices = dataset, choices
        self.metric, self.columns = metric_named(choices.metric), dataset.columns(choices)
        self.features = [column for column in self.columns if column.role == "feature"]
        if not self.features and len(dataset.table) == 1:
            raise InputError(
                f"{quoted(dataset.about.name)} has 1 row, and a map needs at least {FEWEST_ROWS}."
            )
        if not self.features:
            raise InputError(_no_features(dataset, self.columns))
        self.notes: list[str] = []
        self.positions = np.arange(len(dataset.table))
        self.matrix, self.parts = encoded(dataset, self.features, choices.coding, self.notes)

    def build(self) -> Reference:
        choices = self.choices
        if self.matrix.shape[1] < (fewest := self.metric.fewest_columns):
            raise InputError(
                f"The {choices.metric} between rows needs at least {fewest} features, not "
                f"{self.matrix.shape[1]}. Use another metric."
            )
        self._choose_rows()
        self._transform()
        components = self._components()
        if not components:
            self._leave_out_undefined()
        if not sparse.issparse(self.matrix):
            check_rows_differ(self.matrix)
        owners = self.parts.owners
        links = diagnostics.ColumnCorrelations.between(self.matrix, owners, self.features)
        if components:
            shares, estimated = self._reduce(components), False
            self._leave_out_undefined()
        else:
            shares, estimated = diagnostics.shares_of(self.matrix, choices.metric)
        by_feature = np.bincount(owners, shares) / (shares.sum() or 1)
        repeats = diagnostics.count_repeats(self.matrix)
        warnings = (
            *self.dataset.about.notes,
            *self.notes,
            *diagnostics.on_repeats(repeats, len(self.matrix)),
            *links.warnings(by_feature),
            *diagnostics.advice(self.dataset, self.columns),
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
        )

    def _choose_rows(self) -> None:
        choices, parts = self.choices, self.parts
        self.notes += missing_values.set_aside_bad_cells(self.matrix, self._names_of)
        self.notes += missing_values.on_far_cells(self.matrix, self._names_of)
        missing = missing_values.missing_per_row(self.matrix) + parts.blanks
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
        choices, parts, matrix = self.choices, self.parts, self.matrix
        self.notes += missing_values.fill_missing(matrix, choices.missing, self._names_of)
        logged = set(choices.log)
        chosen = [EVERY_FEATURE in logged or column.name in logged for column in self.features]
        scaling.take_log(matrix, np.array(chosen)[parts.owners] & ~parts.is_coded)
        if not sparse.issparse(matrix):
            scaling.centre_within(matrix, [*map(self._batches, choices.batches)])
        scaling.scale_columns(matrix, choices.scale, parts.owners, parts.is_indicator)
        if choices.weights:
            weights = np.array([choices.weights.get(column.name, 1) for column in self.features])
            if not weights.any():
                raise InputError("Every feature has the weight 0. Give one of them more.")
            scaling.weigh(matrix, weights[parts.owners])
        if choices.scale == "unit":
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
        if wanted and wanted >= min(rows, width):
            self.notes.append(
                f"Not reduced: {rows:,} rows in {counted(width, 'dimension')} have no more than "
                f"the {wanted} components that you asked for."
            )
            return None
        return wanted

    def _reduce(self, components: int) -> Floats:
        was_sparse, width = sparse.issparse(self.matrix), self.matrix.shape[1]
        self.matrix, kept, share = reduced(self.matrix, components)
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
            self.matrix, self.positions = self.matrix[~unwanted], self.positions[~unwanted]
        if len(self.positions) < FEWEST_ROWS:
            raise InputError(
                f"{quoted(self.dataset.about.name)} has "
                f"{counted(len(self.positions), 'usable row')}, and a map needs at least "
                f"{FEWEST_ROWS}. {' '.join(self.notes)}".strip()
            )

    def _names_of(self, dimensions: Ints) -> str:
        return listed((self.features[n].name for n in np.unique(self.parts.owners[dimensions])), 3)


def _check_names(dataset: Dataset, choices: Choices) -> None:
    batch = [name for name in (*choices.batches, choices.even_by) if name]
    log = set(choices.log) - {EVERY_FEATURE}
    for name in (
        *choices.features,
        *choices.roles,
        *log,
        *choices.weights,
        *choices.map_columns,
        *batch,
    ):
        if name not in dataset.table and name not in dataset.vectors:
            raise InputError(f"There is no column {quoted(name)}.")
    if vectors := [name for name in batch if name in dataset.vectors]:
        raise InputError(f"{quoted(vectors[0])} holds vectors, and so cannot name batches.")


def _no_features(dataset: Dataset, columns: list[Column]) -> str:
    if any(column.role == "feature" for column in dataset.about.columns):
        return "That would leave no feature to map. Make another column a feature first."
    found = "; ".join(f"{quoted(column.name)}: {column.reason}" for column in columns[:4])
    more = f"; and {len(columns) - 4:,} more" if len(columns) > 4 else ""
    return (
        f"{quoted(dataset.about.name)} has no column of measurements to map ({found}{more}). "
        "A map needs numbers that vary from row to row."
    )
