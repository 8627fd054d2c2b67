"""Turn a table that has one column for each observation."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.preprocess.sample_columns import doubts_on_samples, sample_columns
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, listed


def transposed(table: Table) -> Table:
    frame, columns = table.frame, guess_roles(table)
    ids = [column.name for column in columns if column.role == "id"]
    text = [column.name for column in columns[:1] if column.kind not in ("number", "vector")]
    label = next(iter([*ids, *text]), None)
    labels = as_text(frame[label]).tolist() if label else [""] * len(frame)
    if main := [c.name for c in columns if c.role == "feature" and c.kind == "vector"]:
        vectors = table.vectors[main[0]]
        rows = pd.DataFrame(index=pd.Index(vectors.parts or range(vectors.width)))
        turned = Table.from_frame(rows).with_vectors(
            {main[0]: Vectors.of(vectors.values.T, tuple(labels) if label else ())}
        )
        kept = set(main)
    else:
        numbers = frame.drop(columns=ids).select_dtypes("number")
        numbers = numbers[sample_columns(numbers)]
        if numbers.empty:
            raise InputError("The table has no numbers to transpose.")
        check_size(*reversed(numbers.shape))
        named = not table.unnamed.issuperset(numbers.columns)
        values = numbers.to_numpy(np.float64).T
        turned = Table.from_frame(
            pd.DataFrame(values, index=_as_ids(numbers.columns) if named else None, columns=labels)
        )
        kept, table = set(numbers.columns), table.doubting(*doubts_on_samples(numbers))
    lost = [column.name for column in columns if column.name != label and column.name not in kept]
    note = f"Left out in transposing, as they are no samples, or repeat one: {listed(lost)}."
    notes = [note] if lost else []
    return replace(turned, sheets=table.sheets, doubts=table.doubts).noting(*table.notes, *notes)


def _as_ids(names: "pd.Index[str]") -> "pd.Index[str]":
    """Names such as 10317.000063190 stay text: as numbers they would lose digits."""
    return pd.CategoricalIndex(names) if names.str.fullmatch(r"\d+\.\d+").any() else names
