"""Keeping an AnnData fit to be saved."""

from importlib.metadata import version
from typing import Any

import pandas as pd


def make_savable(cells: Any) -> None:
    """anndata before 0.13 cannot write the strings of pandas 3, so they become Python's own.

    An install on Python 3.11 pairs the two. No value changes.
    """
    if not version("anndata").startswith("0.12.") or pd.Index(["a"]).dtype == object:
        return
    # Saving would do this, and so make more such strings.
    cells.strings_to_categoricals()
    parts = [cells.obs, cells.var, *cells.obsm.values(), *cells.varm.values(), *cells.uns.values()]
    if cells.raw is not None:
        cells.strings_to_categoricals(cells.raw.var)
        parts.append(cells.raw.var)
    for part in parts:
        if isinstance(part, pd.DataFrame):
            _with_plain_strings(part)


def _with_plain_strings(table: pd.DataFrame) -> None:
    if isinstance(table.index.dtype, pd.StringDtype):
        table.index = table.index.astype(object)
    for name, column in table.items():
        if column.dtype == "str":
            table[name] = column.astype(object)
        elif column.dtype == "category" and column.cat.categories.dtype == "str":
            names = column.cat.categories.astype(object)
            table[name] = pd.Categorical.from_codes(column.cat.codes, names, column.cat.ordered)
