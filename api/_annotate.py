"""Writing results into the user's AnnData or DataFrame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mapcheck._rows import Rows
from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError

PREFIX = "mapcheck_"
Columns = Mapping[str, Matrix | pd.Categorical]
"""Each has a value for each row in use."""


def categories(names: Sequence[str], codes: Ints) -> pd.Categorical:
    """`names` may repeat, and the code -1 is a blank."""
    merged, distinct = pd.factorize(np.array(names, object))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(distinct, dtype=object))


def rows_frame(data: Reference | Rows, columns: Columns) -> pd.DataFrame:
    """Under the index of the user's own table."""
    return pd.DataFrame(dict(columns), index=Rows.of(data).labels)


def write_rows(
    target: Any,
    data: Reference | Rows,
    columns: Columns,
    record: Mapping[str, Any] | None = None,
    maps: Mapping[str, Floats] | None = None,
) -> None:
    """A row that was not in use gets blanks.

    In an AnnData, each entry of `record` goes into `uns`, and each of `maps` into `obsm`.
    """
    is_anndata = hasattr(target, "obsm")
    if not (is_anndata or isinstance(target, pd.DataFrame)):
        raise InputError(
            f"annotate takes an AnnData or a pandas DataFrame, not a {type(target).__name__}. "
            "For anything else, use to_frame()."
        )
    places = Rows.of(data).places_in(target.obs if is_anndata else target)
    for name, values in columns.items():
        # Not through a variable: a view of an AnnData gets a new `obs` at its first change.
        (target.obs if is_anndata else target)[PREFIX + name] = _taken(values, places)
    for name, coords in (maps or {}).items():
        placed = np.where(places[:, None] < 0, np.nan, coords[places])
        if is_anndata:
            target.obsm[PREFIX + name] = placed
            continue
        for axis, values in zip("xyz", placed.T, strict=False):
            target[f"{PREFIX}{name}_{axis}"] = values
    for name, entry in (record or {}).items() if is_anndata else ():
        target.uns[PREFIX + name] = _storable(entry)


def _taken(values: Matrix | pd.Categorical, places: Ints) -> Any:
    """In types that anndata saves with no setting changed."""
    if isinstance(values, pd.Categorical) or np.asarray(values).dtype.kind in "OUT":
        found = pd.Categorical(values)
        return categories(list(map(str, found.categories)), np.append(found.codes, -1)[places])
    if (places >= 0).all():
        return values[places]
    if values.dtype == bool:
        return pd.arrays.BooleanArray(values[places], places < 0)
    return np.where(places < 0, np.nan, values[places])


def _storable(entry: Any) -> Any:
    if isinstance(entry, Mapping):
        # A slash would start a group in the saved file.
        return {
            str(name).replace("/", " "): _storable(value)
            for name, value in entry.items()
            if value is not None
        }
    return list(entry) if isinstance(entry, tuple) else entry
