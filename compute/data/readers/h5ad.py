"""AnnData: obs as annotations, and X and each obsm entry as a column of vectors."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.size_limits import check_bytes, check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError


def read_h5ad(path: Path) -> Table:
    import anndata  # Takes seconds, and few files need it.
    import h5py

    with h5py.File(path, "r") as file:
        if "obs" not in file or "var" not in file:
            raise InputError("The file is HDF5, but not AnnData. Save it as .h5ad or Parquet.")
        # Opening it backed leaves X and raw on disk, and loads all else.
        check_bytes(
            sum(_bytes_in(file[key]) for key in file if key.split(".")[0] not in ("X", "raw"))
        )
        x_bytes = _bytes_in(file["X"]) if "X" in file else 0
        # Without X there is nothing to leave on disk, and anndata 0.14 cannot open it backed.
        backed: Any = "r" if "X" in file else None
    # anndata warns of old layouts and repeated names, neither of which matters here.
    with warnings.catch_warnings(action="ignore"):
        try:
            data = anndata.read_h5ad(path, backed=backed)
        except Exception as error:
            raise InputError(f"anndata cannot read the file: {error}".splitlines()[0]) from None
        try:
            return from_anndata(data, x_bytes)
        finally:
            if data.isbacked:
                data.file.close()


def from_anndata(data: Any, x_bytes: int | None = None) -> Table:
    """`x_bytes` is the size of an X that is still on disk."""
    check_size(data.n_obs, 0)
    vectors, notes = {}, []
    for key, entry in data.obsm.items():
        values = entry if sparse.issparse(entry) else np.asarray(entry)
        if values.ndim == 2 and values.dtype.kind in "iufb" and values.shape[1]:
            vectors[f"obsm/{key}"] = Vectors.of(values)
    try:
        if data.n_vars and (x := _x_of(data)) is not None:
            check_bytes(x_bytes or 0, "X")
            values = x.to_memory() if hasattr(x, "to_memory") else x
            vectors["X"] = Vectors.of(values, tuple(map(str, data.var_names)))
        else:
            # Without X, the measurements are in the layers.
            for key in filter(None, data.layers):
                vectors[f"layers/{key}"] = Vectors.of(
                    data.layers[key], tuple(map(str, data.var_names))
                )
    except InputError as error:
        if not any(entry.width > 2 for entry in vectors.values()):
            raise
        notes.append(f"X was not read. {error}")
    names = pd.Index(data.obs_names.astype(TEXT), name="obs_names")
    return Table.from_frame(data.obs.set_axis(names)).with_vectors(vectors).noting(*notes)


def _x_of(data: Any) -> Any:
    try:
        return data.X
    except KeyError:
        # A backed file that has none.
        return None


def _bytes_in(node: Any) -> int:
    return sum(map(_bytes_in, node.values())) if hasattr(node, "values") else int(node.nbytes)


def read_zarr(path: Path) -> Table:
    """From the folder of a store."""
    import anndata

    with warnings.catch_warnings(action="ignore"):
        return from_anndata(anndata.read_zarr(path))
