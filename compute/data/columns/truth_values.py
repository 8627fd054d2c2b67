"""A wide table of True and False, which is one of bits."""

from dataclasses import replace

import pandas as pd

from mapcheck.compute.data.pandas_versions import is_text
from mapcheck.compute.data.table import Table

_FEWEST_COLUMNS, _LEAST_SHARE = 32, 0.8
_BITS = {"true": 1.0, "false": 0.0}


def with_truths_as_bits(table: Table) -> Table:
    """As pandas saves a fingerprint or a basket. A few such columns stay categories."""
    frame = table.frame
    text = [name for name, dtype in frame.dtypes.items() if is_text(dtype)]
    least = max(_FEWEST_COLUMNS, _LEAST_SHARE * frame.shape[1])
    if len(text) < least or table.vectors:
        return table
    truths = [n for n in text if {word.lower() for word in frame[n].dropna().unique()} <= {*_BITS}]
    if len(truths) < least:
        return table
    bits = pd.DataFrame({name: frame[name].str.lower().map(_BITS) for name in truths}, dtype=float)
    frame = pd.concat([frame.drop(columns=truths), bits], axis=1)[frame.columns]
    note = f"True and False were read as 1 and 0, in {len(truths):,} columns."
    return replace(table, frame=frame).noting(note)
