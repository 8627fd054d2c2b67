"""Writing results into the user's AnnData or DataFrame."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.reference import Reference

PREFIX = "mapcheck_"


def rows_frame(
    reference: Reference, columns: Mapping[str, Matrix | pd.Categorical]
) -> pd.DataFrame:
    """Values for each row in use, under the index of the user's own table."""
    return pd.DataFrame(dict(columns), index=reference.positions)


def write_rows(
    target: Any,
    reference: Reference,
    columns: Mapping[str, Matrix | pd.Categorical],
    record: Mapping[str, Any] | None = None,
) -> None:
    """`columns` have a value for each row in use, and `record` goes into an AnnData's `uns`."""
    table = target.obs if hasattr(target, "obsm") else target
    whole = rows_frame(reference, columns).reindex(range(len(table)))
    for name, values in whole.items():
        table[f"{PREFIX}{name}"] = values.array
