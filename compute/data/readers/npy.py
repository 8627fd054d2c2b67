"""NumPy's .npy and .npz files. Nothing in them is ever unpickled."""

import math
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.pictures.pixel_columns import as_pictures_alone
from mapcheck.compute.data.pictures.pixel_layout import Shape, grid_of
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.sheets import named_sheet
from mapcheck.compute.data.size_limits import check_size, is_within_limits, most_rows
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, listed, quoted


def read_npy(path: Path, distances: bool = False) -> Table:
    """`distances` says that a flat array is the condensed form of a square one."""
    with refusing_damage("NumPy"), path.open("rb") as stream:
        shape = _declared(stream, path.stat().st_size)
        if not shape or not math.prod(shape):
            raise InputError(f"The array has the shape {shape}, but needs rows and columns.")
        side = (1 + math.isqrt(1 + 8 * shape[0])) // 2
        condensed = distances and shape == (math.comb(side, 2),) and shape[0] > most_rows()
        if _are_large_pictures(shape):
            return from_large_pictures(np.load(path, allow_pickle=False))
        _check_shape((side, side) if condensed else shape)
        array = np.load(path, allow_pickle=False)
    if condensed:
        from scipy.spatial.distance import squareform

        return Table.from_array(squareform(array))
    if array.dtype.names:
        fields = {name: array[name] for name in array.dtype.names}
        return _side_by_side(fields, len(array))
    table = replace(Table.from_array(_flat(array)), row_shape=_row_shape(array))
    return table.noting(*_flattened({"The array": array}))


def from_large_pictures(array: Matrix) -> Table:
    """Their pixels are too many to be features."""
    pictures = _pictures_among({"pixels": array})
    return Table(pd.DataFrame(index=range(len(array))), pictures=pictures)


def read_npz(path: Path, sheet: str | None) -> Table:
    shapes, unread = {}, []
    with zipfile.ZipFile(path) as archive, refusing_damage("NumPy"):
        for member in archive.infolist():
            name = member.filename.removesuffix(".npy")
            with archive.open(member) as stream:
                try:
                    shapes[name] = _declared(stream, member.file_size)
                except _PickledError:
                    unread.append(name)
        if {"format", "shape", "data"} <= set(shapes):
            matrix = sparse.load_npz(path)
            if hasattr(matrix, "check_format"):
                matrix.check_format()
            return from_sparse(matrix)
    if unread and not any(shape and math.prod(shape) for shape in shapes.values()):
        raise _PickledError
    with np.load(path, allow_pickle=False) as arrays, refusing_damage("NumPy"):
        table = from_arrays(shapes, arrays.__getitem__, sheet)
    return table.noting(
        *[f"Not read, as they would have to be unpickled: {listed(unread)}."] * bool(unread)
    )


def from_arrays(
    shapes: dict[str, Shape], load: Callable[[str], Matrix], sheet: str | None
) -> Table:
    """The largest array, or the one that is named, beside those that have as many rows."""
    sizes = {name: math.prod(shape) for name, shape in shapes.items() if shape and all(shape)}
    if not sizes:
        raise InputError("The archive holds no array with rows.")
    by_size = sorted(sizes, key=lambda name: (len(shapes[name]) == 1, -sizes[name]))
    main = by_size[0] if sheet is None else named_sheet(sheet, list(sizes))
    rows = shapes[main][0]
    alike = [name for name in sizes if shapes[name][0] == rows]
    used = [name for name in alike if sheet is None or name == main or sizes[name] <= 2 * rows]
    large = [name for name in used if _are_large_pictures(shapes[name])]
    used = [name for name in used if name not in large]
    for name in used:
        _check_shape(shapes[name])
    pictures = _pictures_among({name: load(name) for name in large})
    if not grid_of(shapes[main][1:]):
        # The pictures still show the rows of an array that was chosen beside them.
        spare = [n for n in alike if n not in (*used, *large) and grid_of(shapes[n][1:])][:1]
        pictures |= {n: found for n in spare if (found := as_pictures_alone(n, load(n)))}
    table = _side_by_side({name: load(name) for name in used}, rows).with_pictures(pictures)
    if others := [name for name in sizes if name not in alike]:
        table = table.noting(f"Not read, as they have other numbers of rows: {listed(others)}.")
    if sheet is None and sum(map(sizes.__getitem__, others)) > sum(map(sizes.__getitem__, alike)):
        table = table.doubting(
            f"Read {quoted(main)}, but most of the file is in its other arrays. "
            "If the data is one of those, choose it (--sheet)."
        )
    sheets = (main, *(name for name in by_size if name != main and len(shapes[name]) > 1))
    return replace(table, sheets=sheets if len(sheets) > 1 else ())


def from_sparse(matrix: Matrix) -> Table:
    vectors = {"X": Vectors.of(matrix)}
    return Table(pd.DataFrame(index=range(matrix.shape[0])), vectors=vectors)


class _PickledError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The array holds Python objects, and unpickling them could run code. "
            "Save it as numbers: np.save(name, array.astype(float))."
        )


def _declared(stream: IO[bytes], size: int) -> Shape:
    """The shape in an array's header, once it is known that the file holds that much."""
    if np.lib.format.read_magic(stream) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(stream)
    if dtype.hasobject:
        raise _PickledError
    if math.prod(shape) * dtype.itemsize > size:
        raise InputError(
            f"The array is damaged or cut short: it declares the shape {shape}, but holds only "
            f"{size:,} bytes. Save it again."
        )
    return shape


def _check_shape(shape: Shape) -> None:
    check_size(shape[0], math.prod(shape[1:]))


def _are_large_pictures(shape: Shape) -> bool:
    is_large = not is_within_limits(shape[0], math.prod(shape[1:]))
    return is_large and shape[0] <= most_rows() and grid_of(shape[1:]) is not None


def _pictures_among(large: dict[str, Matrix]) -> dict[str, Pictures]:
    pictures: dict[str, Pictures] = {}
    for name, array in large.items():
        if found := as_pictures_alone(name, array):
            pictures[name] = found
        else:
            _check_shape(array.shape)
    return pictures


def _row_shape(array: Matrix) -> Shape:
    return tuple(array.shape[1:]) if array.ndim > 2 else ()


def _side_by_side(arrays: dict[str, Matrix], rows: int) -> Table:
    columns, vectors = {}, {}
    for name, array in arrays.items():
        flat = _flat(array)
        if flat.shape[1] > 1 and flat.dtype.kind in "iuf":
            vectors[name] = Vectors.of(flat, shape=_row_shape(array))
        else:
            for place, column in enumerate(flat.T, 1):
                columns[f"{name} {place}" if flat.shape[1] > 1 else name] = column
    frame = pd.DataFrame(columns, index=range(rows))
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
