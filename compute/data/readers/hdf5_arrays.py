"""A plain HDF5 file with an array of pictures, read as an .npz is."""

from pathlib import Path
from typing import Any

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.pictures.pixel_layout import Shape, grid_of
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.npy import from_arrays
from mapcheck.compute.data.size_limits import check_bytes
from mapcheck.compute.data.table import Table


def holds_pictures(file: Any) -> bool:
    return any(grid_of(shape[1:]) for shape in _shapes_in(file).values())


def read_hdf5(path: Path, sheet: str | None) -> Table:
    import h5py

    with refusing_damage("HDF5"), h5py.File(path, "r") as file:
        sizes = []

        def load(name: str) -> Matrix:
            sizes.append(file[name].nbytes)
            check_bytes(sum(sizes))
            values = file[name][()]
            return values.astype(bytes) if values.dtype == object else values

        return from_arrays(_shapes_in(file), load, sheet)


def _shapes_in(file: Any) -> dict[str, Shape]:
    import h5py

    shapes = {}

    def visit(name: str, node: Any) -> None:
        # An array may say that its values are in any other file on this machine.
        is_own = isinstance(node, h5py.Dataset) and not (node.external or node.is_virtual)
        if (
            is_own
            and node.shape
            and (node.dtype.kind in "iufb" or h5py.check_string_dtype(node.dtype))
        ):
            shapes[name] = node.shape

    file.visititems(visit)
    return shapes
