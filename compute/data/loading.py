"""From a file, a frame or an array to a dataset."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api import types

from mapcheck.compute.data.annotations import join_annotations
from mapcheck.compute.data.cells import as_text
from mapcheck.compute.data.dataset import Column, Dataset, Description, Role, Scale
from mapcheck.compute.data.delimited import read_delimited
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.roles import guess_roles
from mapcheck.compute.data.scaling import as_scale, suggest_scaling
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted
from mapcheck.compute.maps.space import Metric, as_metric

Source = str | os.PathLike[str] | pd.DataFrame | ArrayLike


def load_dataset(
    source: Source,
    *,
    name: str | None = None,
    meta: Source | None = None,
    features: Sequence[str] = (),
    exclude: Sequence[str] = (),
    transpose: bool = False,
    scale: str | None = None,
    metric: str | None = None,
    own_map: Sequence[str] = (),
) -> Dataset:
    name = name or _name_of(source)
    table = _read(source, name)
    if transpose:
        table = _transposed(table)
    bare = not isinstance(source, str | os.PathLike | pd.DataFrame)
    if bare:
        guesses = [Column(name=n, role="feature", reason="in the array") for n in table.frame]
    else:
        guesses = guess_roles(table)
    columns = {column.name: column for column in guesses}

    def assign(names: Sequence[str], role: Role, reason: str) -> None:
        columns.update({n: Column(name=n, role=role, reason=reason) for n in names})

    def present_features() -> list[str]:
        return [column.name for column in columns.values() if column.role == "feature"]

    if meta is not None:
        ids = [column.name for column in guesses if column.role == "id"]
        table = join_annotations(table, ids, _read_meta(meta, len(table.frame)))
        for column in guess_roles(table)[len(guesses) :]:
            columns[column.name] = column
            if column.role == "feature":
                assign([column.name], "annotation", "from the annotations")
    axes = _numeric(table, own_map, "an axis of a map")
    if own_map and len(set(axes)) != 2:
        raise InputError(f"A map needs two columns, X and Y, not {listed(own_map)}.")
    assign(axes, "annotation", "an axis of your map")
    if features:
        assign(present_features(), "annotation", "not among the features that you chose")
        assign(_numeric(table, features, "a feature"), "feature", "your choice")
    assign(table.find(_split(table, exclude)), "annotation", "excluded by you")
    if not present_features():
        raise InputError(_no_features(name, list(columns.values())))

    suggested: tuple[Scale, Metric] = ("none", "euclidean")
    if not bare:
        suggested = suggest_scaling(table.frame[present_features()])
    about = Description(
        name=name,
        columns=tuple(columns.values()),
        scale=as_scale(scale) if scale else suggested[0],
        metric=as_metric(metric) if metric else suggested[1],
        own_map=(axes[0], axes[1]) if axes else None,
        notes=table.notes,
    )
    return Dataset(table.frame, about)


def _name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        # A name in no known encoding must still be storable.
        return Path(source).name.encode(errors="replace").decode() or str(source)
    return "DataFrame" if isinstance(source, pd.DataFrame) else "array"


def _read(source: Source, name: str, header: bool = True) -> Table:
    if isinstance(source, pd.DataFrame):
        return Table.from_frame(source)
    if not isinstance(source, str | os.PathLike):
        matrix = as_matrix(source, "The array", finite=False)
        return Table.from_frame(pd.DataFrame(matrix, columns=[""] * matrix.shape[1]))
    try:
        return read_delimited(Path(source).expanduser(), name, header=header)
    except InputError as error:
        raise InputError(f"{quoted(name)}: {error}") from None


def _read_meta(source: Source, rows: int) -> Table:
    if not isinstance(source, str | os.PathLike):
        labels: Any = source
        return Table.from_frame(pd.DataFrame(labels))
    table = _read(source, _name_of(source))
    if table.frame.shape == (rows - 1, 1):
        # One column of words shows no header; only the count can tell that it has none.
        bare = _read(source, _name_of(source), header=False)
        note = f"The first line, {quoted(table.frame.columns[0])}, was read as a row, not a header."
        return Table(bare.frame.set_axis(["label"], axis=1), notes=(*bare.notes, note))
    return table


def _transposed(table: Table) -> Table:
    frame = table.frame
    ids = [column.name for column in guess_roles(table) if column.role == "id"]
    first = frame.columns[0]
    label = ids[0] if ids else None if types.is_numeric_dtype(frame[first]) else first
    numbers = frame.drop(columns=ids).select_dtypes("number")
    labels = as_text(frame[label]) if label else [""] * len(frame)
    turned = Table.from_frame(
        pd.DataFrame(numbers.to_numpy(np.float64).T, index=numbers.columns, columns=list(labels))
    )
    lost = [name for name in frame.columns if name != label and name not in numbers]
    notes = (
        [f"Left out in transposing, as they are not measurements: {listed(lost)}."] if lost else []
    )
    return Table(turned.frame, turned.unnamed, (*table.notes, *notes))


def _split(table: Table, names: Sequence[str]) -> list[str]:
    """Names, given one by one or joined with commas. A name may hold a comma itself."""
    given = [names] if isinstance(names, str) else map(str, names)
    return [
        part
        for name in given
        for part in ([name] if name in table.frame else name.split(","))
        if part.strip()
    ]


def _numeric(table: Table, names: Sequence[str], purpose: str) -> list[str]:
    found = table.find(_split(table, names))
    for name in found:
        column = table.frame[name]
        if not types.is_numeric_dtype(column):
            example = (
                f"values such as {quoted(str(column.dropna().iloc[0]))}"
                if column.count()
                else "nothing"
            )
            raise InputError(f"{quoted(name)} holds {example}, but {purpose} must hold numbers.")
    return found


def _no_features(name: str, columns: list[Column]) -> str:
    found = "; ".join(f"{quoted(column.name)}: {column.reason}" for column in columns[:4])
    more = f"; and {len(columns) - 4:,} more" if len(columns) > 4 else ""
    return (
        f"{quoted(name)} has no column of measurements to map ({found}{more}). "
        "A map needs numbers that vary from row to row."
    )
