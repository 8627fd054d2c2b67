"""A wide table of True and False, as pandas saves a fingerprint or a basket."""

from collections.abc import Sequence

import pandas as pd

from mapcheck.compute.data.dataset import Column

_FEWEST_COLUMNS, _LEAST_SHARE = 32, 0.8


def truth_columns(frame: pd.DataFrame, columns: Sequence[Column]) -> list[str]:
    """If they are many, and most of the columns that vary. A few are ordinary categories."""
    categories = [column.name for column in columns if column.kind == "category"]
    least = max(_FEWEST_COLUMNS, _LEAST_SHARE * sum(c.role != "ignored" for c in columns))
    if len(categories) < least or any(column.kind == "vector" for column in columns):
        return []
    found = [
        name
        for name in categories
        if {str(word).lower() for word in frame[name].dropna().unique()} == {"true", "false"}
    ]
    return found if len(found) >= least else []
