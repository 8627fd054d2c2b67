"""What a user may hand over as data: a path, or a table or an array in memory."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.readers.arrow import from_arrow
from mapcheck.compute.data.readers.h5ad import from_anndata
from mapcheck.compute.data.readers.npy import from_sparse
from mapcheck.compute.data.table import Table
from mapcheck.compute.neighbours.given_distances import from_condensed

Source = Any
"""A path, a DataFrame, an AnnData, an Arrow or Polars table, or an array, dense or sparse."""


def as_file(source: Source) -> File | None:
    if not isinstance(source, str | os.PathLike):
        return source if isinstance(source, File) else None
    # A name in no known encoding must still be storable.
    name = Path(source).name.encode(errors="replace").decode() or str(source)
    return File(Path(source).expanduser().absolute(), name)


def is_bare(source: Source) -> bool:
    tabular = isinstance(source, str | os.PathLike | File | pd.DataFrame)
    return not (
        tabular
        or hasattr(source, "obsm")
        or hasattr(source, "column_names")
        or hasattr(source, "to_arrow")
    )


def in_memory(source: Source, reading: Reading | None = None) -> Table:
    if isinstance(source, pd.DataFrame):
        return Table.from_frame(source).check_has_rows()
    if hasattr(source, "obsm"):
        return from_anndata(source, reading)
    if not is_bare(source):
        return from_arrow(pa.table(source))
    if sparse.issparse(source):
        return from_sparse(source)
    if reading and reading.distances and np.ndim(source) == 1:
        source = from_condensed(np.asarray(source))
    return Table.from_array(as_matrix(source, "The array", finite=False).copy())
