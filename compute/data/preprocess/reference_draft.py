"""A reference while it is being built: the rows and dimensions that are left, and the notes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Ints, Mask, Matrix
from mapcheck.compute.data.choices import Choices
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.preprocess import (
    missing_values,
)
from mapcheck.compute.data.preprocess.encoding import EncodedColumns, encoded
from mapcheck.compute.data.preprocess.refusals import (
    check_names,
    check_steps_suit_metric,
    no_features,
)
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.neighbours.metrics import metric_named


class Draft:
    def __init__(self, dataset: Dataset, choices: Choices) -> None:
        check_names(dataset, choices)
        check_steps_suit_metric(choices)
        self.dataset, self.choices = dataset, choices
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
            self.matrix, self.parts = encoded(
                dataset,
                self.features,
                choices.coding,
                self.notes,
                keeps_orders=choices.metric == "gower",
            )
        owners = self.parts.owners
        self.places = np.arange(len(owners)) - np.searchsorted(owners, owners)
        """Each dimension's place within its feature."""

    def keep_dimensions(self, kept: Ints) -> None:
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

    def leave_out(self, unwanted: Mask, why: str) -> None:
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

    def names_of(self, dimensions: Ints) -> str:
        return listed((self.features[n].name for n in np.unique(self.parts.owners[dimensions])), 3)

    def batches(self, name: str) -> Ints:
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

    def range_within(self, width: int) -> Ints:
        first, last = self.choices.first_component or 1, self.choices.last_component or width
        if first > min(last, width):
            raise InputError(
                f"No component is left from {first:,} to {last:,}: they run from 1 to {width:,}."
            )
        if last > width:
            self.notes.append(f"There are only {width:,} components, not {last:,}.")
        return np.arange(first - 1, min(last, width))

    def _can_borrow(self) -> bool:
        """A matrix of counts may be most of the memory, and only a few of its columns are kept."""
        if not self.choices.variable_features or [c.kind for c in self.features] != ["vector"]:
            return False
        return missing_values.has_no_bad_cells(self.dataset.vectors[self.features[0].name].values)


def _of_one_vector(matrix: Matrix) -> EncodedColumns:
    rows, width = matrix.shape
    none = np.zeros(width, bool)
    return EncodedColumns(np.zeros(width, np.int64), none, none, np.zeros(rows, np.int64))
