"""The reference space: a dataset plus the choices that decide who is whose neighbour."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.data.dataset import Dataset, Scale
from mapcheck.compute.data.scaling import SCALE_LABELS, scaled
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.maps.methods import FEWEST_ROWS
from mapcheck.compute.maps.space import Metric, Space, undefined_rows, why_undefined


@dataclass(frozen=True, eq=False)
class Reference:
    dataset: Dataset = field(repr=False)
    scale: Scale
    metric: Metric
    matrix: Floats = field(repr=False)
    """The rows in use, filled and scaled."""
    positions: Ints = field(repr=False)
    """Where each row in use stands in the dataset, from 0."""
    warnings: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.matrix)

    @property
    def features(self) -> list[str]:
        return self.dataset.about.having("feature")

    @property
    def annotations(self) -> list[str]:
        return self.dataset.about.having("annotation")

    @cached_property
    def ids(self) -> list[str]:
        names = self.dataset.row_names
        return [names[position] for position in self.positions]

    @cached_property
    def own_map(self) -> Floats | None:
        axes = self.dataset.about.own_map
        if axes is None:
            return None
        return np.ascontiguousarray(self.dataset.table[list(axes)].to_numpy(float)[self.positions])

    @cached_property
    def space(self) -> Space:
        return Space.of(self.matrix, self.metric)

    @cached_property
    def digest(self) -> str:
        """Of the matrix, so that a result can never be taken for that of other numbers."""
        return digest_of(self.matrix)

    @property
    def summary(self) -> list[str]:
        left_out = len(self.dataset.table) - len(self)
        rows = counted(len(self.dataset.table), "row")
        return [
            f"{len(self):,} of {rows} ({left_out:,} left out)" if left_out else f"all {rows}",
            counted(len(self.features), "feature"),
            SCALE_LABELS[self.scale],
            self.metric,
        ]


def digest_of(array: Floats) -> str:
    digest = hashlib.sha256(str(array.shape).encode())
    digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def build_reference(
    dataset: Dataset, scale: Scale | None = None, metric: Metric | None = None
) -> Reference:
    about = dataset.about
    scale, metric = scale or about.scale, metric or about.metric
    names = np.array(about.having("feature"))
    matrix = np.array(dataset.table[list(names)], dtype=np.float64, order="C")
    positions = np.arange(len(matrix))
    notes: list[str] = []

    def leave_out(unwanted: Mask, why: str) -> None:
        nonlocal matrix, positions
        if unwanted.any():
            numbers = listed((positions[unwanted] + 1).tolist())
            notes.append(f"Left out {counted(int(unwanted.sum()), 'row')} {why}: row {numbers}.")
            matrix, positions = matrix[~unwanted], positions[~unwanted]
        if len(matrix) < FEWEST_ROWS:
            raise InputError(
                f"{quoted(about.name)} has {counted(len(matrix), 'usable row')}, and a map needs "
                f"at least {FEWEST_ROWS}. {' '.join(notes)}".strip()
            )

    if (infinite := np.isinf(matrix)).any():
        columns = listed(names[infinite.any(axis=0)].tolist())
        notes.append(
            f"Counted {counted(int(infinite.sum()), 'infinite cell')} as missing, in {columns}."
        )
        matrix[infinite] = np.nan
    leave_out(np.asarray(np.isnan(matrix).all(axis=1)), "with no feature values")
    if about.own_map:
        axes = dataset.table[list(about.own_map)].to_numpy(float)[positions]
        leave_out(np.asarray(~np.isfinite(axes).all(axis=1)), "with no place on your map")
    notes += _fill_missing(matrix, names.tolist())
    matrix = scaled(matrix, scale)
    if metric == "correlation" and len(names) < 3:
        raise InputError(
            f"The correlation between rows needs at least 3 features, and there are {len(names)}. "
            "Use another metric."
        )
    leave_out(undefined_rows(matrix, metric), f"{why_undefined(metric)} (no {metric} distance)")
    check_rows_differ(matrix)
    if repeats := len(matrix) - len({hash(row.tobytes()) for row in matrix}):
        notes.append(
            f"The features of {counted(repeats, 'row')} repeat an earlier row's. They are kept, "
            "and their ties go by a fixed shuffle."
        )
    return Reference(dataset, scale, metric, matrix, positions, (*about.notes, *notes))


def check_rows_differ(matrix: Floats) -> None:
    if (matrix == matrix[0]).all():
        raise InputError(f"All {len(matrix):,} rows are the same, so there is nothing to map.")


def _fill_missing(matrix: Floats, names: list[str]) -> list[str]:
    missing = np.isnan(matrix)
    holed = np.flatnonzero(missing.any(axis=0))
    for place in holed:
        known = matrix[~missing[:, place], place]
        matrix[missing[:, place], place] = np.median(known) if known.size else 0
    if not holed.size:
        return []
    return [
        f"Filled {counted(int(missing.sum()), 'missing cell')} in "
        f"{counted(int(missing.any(axis=1).sum()), 'row')} with the median of the column: "
        f"{listed((names[place] for place in holed), 3)}."
    ]
