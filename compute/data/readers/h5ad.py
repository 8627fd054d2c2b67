"""AnnData in HDF5, in Zarr or in memory. anndata_entries.py picks which matrices are read."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mapcheck.compute.data.columns.biology_names import are_gene_ids, symbols_in
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.readers.anndata_entries import Entry, table_of
from mapcheck.compute.data.size_limits import check_bytes, check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError

Names = Callable[[], tuple[str, ...]]


def read_h5ad(path: Path, reading: Reading | None = None) -> Table:
    import anndata  # Takes seconds, and few files need it.
    import h5py

    with h5py.File(path, "r") as file:
        if "obs" not in file or "var" not in file:
            raise InputError("The file is HDF5, but not AnnData. Save it as .h5ad or Parquet.")
        if isinstance(file["obs"], h5py.Group):
            return _from_store(file, reading or Reading())
        # The layout from before anndata 0.7 cannot be read piece by piece.
        check_bytes(sum(_bytes_in(file[key]) for key in file if not key.startswith(("X", "raw"))))
    with _in_our_words():
        data = anndata.read_h5ad(path, backed="r")
    with closing(data.file):
        return from_anndata(data, reading)


def read_zarr(path: Path, reading: Reading | None = None) -> Table:
    """From the folder of a store."""
    import zarr

    with _in_our_words():
        # Consolidated metadata is parsed whole, so one odd entry in uns would refuse the store.
        store = zarr.open_group(path, mode="r", use_consolidated=False)
    if "obs" not in store or "var" not in store:
        raise InputError("The store is Zarr, but not AnnData. Save it as .h5ad or Parquet.")
    return _from_store(store, reading or Reading())


def from_anndata(data: Any, reading: Reading | None = None) -> Table:
    def names_in(owner: Any) -> Names:
        return lambda: tuple(map(str, owner.var_names))

    check_size(data.n_obs, 0)
    found: dict[str, tuple[Any, Names]] = {f"obsm/{k}": (v, tuple) for k, v in data.obsm.items()}
    if data.n_vars and (not data.isbacked or "X" in data.file):
        found["X"] = data.X, names_in(data)
    found |= {f"layers/{k}": (data.layers[k], names_in(data)) for k in data.layers if k}
    if data.raw is not None:
        found["raw"] = data.raw.X, names_in(data.raw)
    entries = {
        name: Entry(values.shape[1], _bytes_held(values), partial(_vectors, values, parts))
        for name, (values, parts) in found.items()
        if _holds_numbers(values)
    }
    symbols = symbols_in(data.var) | ({} if data.raw is None else symbols_in(data.raw.var))
    return table_of(data.obs, entries, _parameters(data.uns, dict), reading or Reading(), symbols)


def _from_store(store: Any, reading: Reading) -> Table:
    from anndata.io import read_elem

    def names_in(var: Any) -> Names:
        return cache(lambda: tuple(map(str, read_elem(var[var.attrs["_index"]]))))

    def read(node: Any, parts: Names) -> Vectors:
        with _in_our_words():
            return _vectors(read_elem(node), parts)

    with _in_our_words():
        check_bytes(_bytes_in(store["obs"]), "Once read, obs")
        obs, genes = read_elem(store["obs"]), names_in(store["var"])
        check_size(len(obs), 0)
        nodes: dict[str, tuple[Any, Names]] = {n: (v, tuple) for n, v in _members(store, "obsm")}
        if "X" in store:
            nodes["X"] = store["X"], genes
        nodes |= {name: (node, genes) for name, node in _members(store, "layers")}
        if "X" in _group(store, "raw"):
            nodes["raw"] = store["raw"]["X"], names_in(store["raw"]["var"])
        entries = {
            name: Entry(width, _bytes_in(node), partial(read, node, parts))
            for name, (node, parts) in nodes.items()
            if (width := _width_of(node))
        }
        parameters = _parameters(_group(store, "uns"), read_elem)
        symbols: dict[str, str] = {}
        for var in (store["var"], _group(_group(store, "raw"), "var")):
            if len(list(var.keys())) > 1 and are_gene_ids(names_in(var)()):
                symbols |= symbols_in(read_elem(var))
    return table_of(obs, entries, parameters, reading, symbols)


def _parameters(
    uns: Any, read: Callable[[Any], Any]
) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
    """Of the neighbours, and of the UMAP. A lone graph may be kept under another key."""
    graphs = [key for key in uns if "connectivities_key" in _group(uns, key)]
    graph = graphs[0] if len(graphs) == 1 and "neighbors" not in uns else "neighbors"

    def of(key: str) -> Any:
        node = _group(_group(uns, key), "params")
        return node if isinstance(node, dict) else read(node)

    return of(graph), of("umap")


def _group(parent: Any, name: str) -> Any:
    """Empty where there is none, or where it is a single value."""
    node = parent.get(name)
    return node if hasattr(node, "keys") and not hasattr(node, "iloc") else {}


def _members(store: Any, name: str) -> Iterator[tuple[str, Any]]:
    group = _group(store, name)
    return ((f"{name}/{key}", group[key]) for key in sorted(group.keys()))


def _width_of(node: Any) -> int:
    """0 unless it is a matrix of numbers."""
    if not hasattr(node, "keys"):
        return int(node.shape[1]) if _holds_numbers(node) else 0
    if "shape" in node.attrs:
        return int(node.attrs["shape"][1])
    columns = [node[name] for name in node.attrs.get("column-order", ())]
    are_numbers = all(
        hasattr(column, "dtype") and column.dtype.kind in "iufb" for column in columns
    )
    return len(columns) if are_numbers else 0


def _holds_numbers(values: Any) -> bool:
    if len(getattr(values, "shape", ())) != 2 or not values.shape[1]:
        return False
    kinds = values.dtypes if hasattr(values, "iloc") else [values.dtype]
    return all(isinstance(kind, np.dtype) and kind.kind in "iufb" for kind in kinds)


def _vectors(values: Any, parts: Names) -> Vectors:
    values = values.to_memory() if hasattr(values, "to_memory") else values
    values = (
        values.to_numpy(float)
        if hasattr(values, "iloc") and values.dtypes.nunique() > 1
        else values
    )
    return Vectors.of(values, parts())


def _bytes_held(values: Any) -> int:
    if hasattr(values, "group"):
        return _bytes_in(values.group)
    if sparse.issparse(values):
        return int(values.nnz * (values.dtype.itemsize + 4))
    return int(getattr(values, "nbytes", 8 * values.size))


def _bytes_in(node: Any) -> int:
    if hasattr(node, "keys"):
        return sum(_bytes_in(node[key]) for key in sorted(node.keys()))
    return math.prod(node.shape or ()) * int(node.dtype.itemsize)


@contextmanager
def _in_our_words() -> Iterator[None]:
    # anndata warns of old layouts and repeated names, neither of which matters here.
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"anndata cannot read the file: {error}".splitlines()[0]) from None
