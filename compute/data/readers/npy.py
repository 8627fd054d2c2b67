"""NumPy's .npy and .npz files. Nothing in them is ever unpickled."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.readers.sheets import named_sheet
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, listed


def read_npy(path: Path) -> Table:
    with _plain_arrays_only():
        # Mapped, so that the shape is checked before anything is read.
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    if not array.ndim or not array.size:
        raise InputError(f"The array has the shape {array.shape}, but needs rows and columns.")
    check_size(len(array), array.size // len(array))
    if array.dtype.names:
        fields = {name: np.array(array[name]) for name in array.dtype.names}
        return _side_by_side(fields)
    return Table.from_array(_flat(np.array(array))).noting(*_flattened({"The array": array}))


def read_npz(path: Path, sheet: str | None) -> Table:
    with np.load(path, allow_pickle=False) as archive:
        if {"format", "shape", "data"} <= set(archive.files):
            with _plain_arrays_only():
                return from_sparse(sparse.load_npz(path))
        arrays, unread = {}, []
        for name in archive.files:
            try:
                with _plain_arrays_only():
                    arrays[name] = archive[name]
            except InputError:
                unread.append(name)
    arrays = {name: array for name, array in arrays.items() if array.ndim and array.size}
    if not arrays:
        raise InputError(_PICKLED if unread else "The archive holds no array with rows.")
    by_size = sorted(arrays, key=lambda name: (arrays[name].ndim == 1, -arrays[name].size))
    main = by_size[0] if sheet is None else named_sheet(sheet, list(arrays))
    alike = {name: array for name, array in arrays.items() if len(array) == len(arrays[main])}
    table = _side_by_side(alike if sheet is None else _without_rivals(alike, main))
    notes = [f"Not read, as they would have to be unpickled: {listed(unread)}."] if unread else []
    if others := [name for name in arrays if name not in alike]:
        notes.append(f"Not read, as they have other numbers of rows: {listed(others)}.")
    sheets = (main, *(name for name in by_size if name != main and arrays[name].ndim > 1))
    return replace(table, sheets=sheets if len(sheets) > 1 else ()).noting(*notes)


def from_sparse(matrix: Matrix) -> Table:
    vectors = {"X": Vectors.of(matrix)}
    return Table(pd.DataFrame(index=range(matrix.shape[0])), vectors=vectors)


_PICKLED = (
    "The array holds Python objects, and unpickling them could run code. "
    "Save it as numbers: np.save(name, array.astype(float))."
)


@contextmanager
def _plain_arrays_only() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, KeyError, MemoryError) as error:
        pickled = "object" in str(error).lower()
        raise InputError(_PICKLED if pickled else f"The array is damaged: {error}.") from None


def _without_rivals(arrays: dict[str, Matrix], main: str) -> dict[str, Matrix]:
    return {n: a for n, a in arrays.items() if n == main or a.size <= 2 * len(a)}


def _side_by_side(arrays: dict[str, Matrix]) -> Table:
    columns, vectors = {}, {}
    for name, array in arrays.items():
        flat = _flat(array)
        if flat.shape[1] > 1 and flat.dtype.kind in "iuf":
            vectors[name] = Vectors.of(flat)
        else:
            for place, column in enumerate(flat.T, 1):
                columns[f"{name} {place}" if flat.shape[1] > 1 else name] = column
    frame = pd.DataFrame(columns, index=range(len(next(iter(arrays.values())))))
    return Table.from_frame(frame).with_vectors(vectors).noting(*_flattened(arrays))


def _flat(array: Matrix) -> Matrix:
    if array.dtype.kind in "cV":
        raise InputError(f"The array holds {array.dtype} values, not real numbers or text.")
    flat = array.reshape(len(array), -1).astype(array.dtype.newbyteorder("="), copy=False)
    if flat.dtype.kind == "S":
        return np.char.decode(flat, errors="replace")
    if flat.dtype == np.float16:
        return flat.astype(np.float32)
    return flat.astype(np.uint8) if flat.dtype == bool and flat.shape[1] > 1 else flat


def _flattened(arrays: dict[str, Matrix]) -> list[str]:
    return [
        f"{name} has the shape {array.shape}; each of its {len(array):,} items is one row."
        for name, array in arrays.items()
        if array.ndim > 2
    ]
