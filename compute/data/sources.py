"""What a user may hand over as data: a path, or a table or an array in memory."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from PIL import Image
from scipy import sparse

from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.pictures.encoded_pictures import OpenedPictures
from mapcheck.compute.data.pictures.pixel_columns import as_pictures_alone
from mapcheck.compute.data.pictures.pixel_pictures import PixelPictures
from mapcheck.compute.data.readers.arrow import from_arrow
from mapcheck.compute.data.readers.h5ad import from_anndata
from mapcheck.compute.data.readers.npy import from_sparse
from mapcheck.compute.data.size_limits import check_size, is_within_limits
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
    if isinstance(source, list | tuple) and any(isinstance(one, Image.Image) for one in source[:1]):
        return Table(
            pd.DataFrame(index=range(len(source))), pictures={"image": OpenedPictures(source)}
        )
    if pictures := _pictures_in(source):
        if not is_within_limits(*pictures.values.shape):
            check_size(len(source), 0)
            return Table(pd.DataFrame(index=range(len(source))), pictures={"pixels": pictures})
        return replace(Table.from_array(pictures.values.copy()), row_shape=np.shape(source)[1:])
    return Table.from_array(as_matrix(source, "The array", finite=False).copy())


def _pictures_in(source: Source) -> PixelPictures | None:
    """Of an array of images, or a list of them."""
    first = source[0] if isinstance(source, list | tuple) and source else None
    if getattr(source, "ndim", getattr(first, "ndim", 0) + 1) < 3:
        return None
    try:
        array = np.asarray(source)
    except ValueError:
        return None
    array = array.astype(np.uint8) if array.dtype == bool else array
    return as_pictures_alone("", array) if array.size else None
