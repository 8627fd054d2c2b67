"""Hand a file or a folder to its reader. What it holds decides which, as names are often wrong."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path, PurePath

from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.file_hashes import check_whole
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.pictures.decoding import starts_like_a_picture
from mapcheck.compute.data.readers import archives, layouts
from mapcheck.compute.data.readers.arff import is_arff, read_arff
from mapcheck.compute.data.readers.arrow import read_feather, read_parquet, read_parquet_parts
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.delimited import read_delimited
from mapcheck.compute.data.readers.doubts import with_doubts
from mapcheck.compute.data.readers.excel import read_workbook, sheet_names
from mapcheck.compute.data.readers.fcs import read_fcs
from mapcheck.compute.data.readers.folders import (
    Parts,
    are_named_as_parts,
    files_under,
    parts_among,
    tenx_lists_of,
)
from mapcheck.compute.data.readers.formats import ZIP, Format, could_be_text, format_of, is_tar
from mapcheck.compute.data.readers.h5ad import read_h5ad, read_zarr
from mapcheck.compute.data.readers.hdf5_arrays import holds_pictures, read_hdf5
from mapcheck.compute.data.readers.json_records import read_json
from mapcheck.compute.data.readers.label_lines import read_labels
from mapcheck.compute.data.readers.libsvm import is_libsvm, read_libsvm
from mapcheck.compute.data.readers.line_limits import check_lines, chunks_of
from mapcheck.compute.data.readers.matrix_market import read_mtx
from mapcheck.compute.data.readers.npy import read_npy, read_npz
from mapcheck.compute.data.readers.picture_files import read_pictures
from mapcheck.compute.data.readers.prose_lines import (
    FIRST_LINE_AS_A_ROW,
    read_prose,
    starts_with_a_row,
)
from mapcheck.compute.data.readers.statistical import read_statistical
from mapcheck.compute.data.readers.tensors import read_safetensors, tensor_names
from mapcheck.compute.data.readers.tenx import matrices_in, read_tenx_files, read_tenx_h5
from mapcheck.compute.data.readers.text import read_utf8
from mapcheck.compute.data.readers.triangles import read_triangle
from mapcheck.compute.data.readers.word_vectors import read_word_vectors
from mapcheck.compute.data.size_limits import check_bytes
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted

_WITH_SHEETS: dict[Format, Callable[[Path, str | None], Table]] = {
    "npz": read_npz,
    "safetensors": read_safetensors,
    "hdf5": read_hdf5,
    "10x": read_tenx_h5,
    "fcs": read_fcs,
}
_PLAIN: dict[Format, Callable[[Path], Table]] = {
    "parquet": read_parquet,
    "feather": read_feather,
    "mtx": read_mtx,
}
_UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_JSON_START = re.compile(rb'\s*(\[\s*[\[{]|\{\s*")')
# Such as a .csv.gz in a .tar.gz.
_MOST_LAYERS = 4


def read_file(file: File, reading: Reading, rows: int | None = None) -> tuple[Table, Format]:
    """`rows` is how many to expect, where the file annotates another."""
    kind: Format
    check_whole(file)
    try:
        with _unpacked(file) as (inner, parts):
            if parts and parts.format == "pictures":
                table, kind = _read_pictures(file, inner.path, parts, reading), parts.format
            elif parts:
                table, kind = _read_parts(inner.path, parts, reading), parts.format
            else:
                table, kind = _read(inner, reading, rows)
        return table.check_has_rows() if rows else with_doubts(table.check_has_rows()), kind
    except InputError as error:
        raise InputError(f"{quoted(file.name)}: {error}") from None
    except MemoryError:
        raise InputError(
            f"{quoted(file.name)}: There is not enough memory to read it. Open a part of it."
        ) from None
    except _UNREADABLE as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{quoted(file.name)}: The file cannot be read: {cause}.") from None


def is_one_source(names: Sequence[str]) -> bool:
    """Whether these relative paths are those of a 10x matrix, a Zarr store and the like."""
    try:
        parts = parts_among([name for name in names if not archives.is_litter(name)])
    except InputError:
        # They belong together, and reading them will say what is wrong.
        return True
    return parts is not None and (parts.format != "parquet" or are_named_as_parts(parts.names))


def sheets_in(file: File) -> tuple[str, ...]:
    """A workbook's sheets or a file's arrays. Any other file, or a damaged one, has none."""
    try:
        with _unpacked(file) as (inner, parts):
            kind = None if parts else _format_of(inner)
            if kind == "npz":
                return tuple(name.removesuffix(".npy") for name in archives.names_in(inner.path))
            if kind == "safetensors":
                return tuple(tensor_names(inner.path))
            return tuple(sheet_names(inner.path)) if kind == "workbook" else ()
    except (InputError, *_UNREADABLE):
        return ()


def _read(file: File, reading: Reading, rows: int | None) -> tuple[Table, Format]:
    kind = _format_of(file)
    if kind == "workbook":
        return read_workbook(file.path, reading, annotates=bool(rows)), kind
    if kind in _WITH_SHEETS:
        return _WITH_SHEETS[kind](file.path, reading.sheet), kind
    _check_no_sheet(reading)
    if kind == "text":
        return _read_text(file, reading, rows)
    if kind == "h5ad":
        return read_h5ad(file.path, reading), kind
    if kind == "npy":
        return read_npy(file.path, bool(reading.distances)), kind
    if kind in _PLAIN:
        return _PLAIN[kind](file.path), kind
    return read_statistical(file.path, kind, reading.encoding), kind


def _read_parts(folder: Path, parts: Parts, reading: Reading) -> Table:
    if parts.format == "zarr":
        _check_no_sheet(reading)
        with refusing_damage("Zarr"):
            return read_zarr(folder / parts.root, reading)
    paths = [folder / name for name in parts.names]
    check_bytes(sum(path.stat().st_size for path in paths), "The folder")
    if parts.format == "10x":
        matrix, barcodes, features = paths
        return read_tenx_files(matrix, barcodes, features, reading.sheet).noting(*parts.notes)
    _check_no_sheet(reading)
    return read_parquet_parts(folder, parts.names)


def _read_pictures(given: File, folder: Path, parts: Parts, reading: Reading) -> Table:
    def read(name: str) -> Table:
        return _read(File(folder / name, name), Reading(encoding=reading.encoding), None)[0]

    _check_no_sheet(reading)
    return read_pictures(folder, parts.names, folder == given.path, read).noting(*parts.notes)


def _read_text(file: File, reading: Reading, rows: int | None) -> tuple[Table, Format]:
    with file.path.open("rb") as stream:
        deque(chunks_of(stream, could_be_text(archives.start_of(file.path))), 0)
    notes: list[str] = []
    text, suffix = read_utf8(file.path, reading.encoding, notes), PurePath(file.name).suffix.lower()
    layouts.check_text(text)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        return read_json(text).noting(*notes), "text"
    check_lines(text)
    if is_arff(text):
        return read_arff(text).noting(*notes), "arff"
    if is_libsvm(text):
        return read_libsvm(text).noting(*notes), "libsvm"
    table = read_labels(text, rows, tabs_only=suffix == ".tsv") if rows else read_triangle(text)
    if table is None and not reading.header:
        table = read_word_vectors(text)
    if table is None and not rows:
        table = read_prose(text, reading.header, suffix)
    table = table or read_delimited(text, header=reading.header)
    if reading.header is None and not rows and starts_with_a_row(table):
        table = read_delimited(text, header=False).noting(FIRST_LINE_AS_A_ROW)
    if suffix in (".eigenvec", ".evec"):
        table = replace(table, is_embedding=True)
    return table.noting(*notes), "text"


def _check_no_sheet(reading: Reading) -> None:
    if reading.sheet is not None:
        raise InputError(f"There is no sheet {quoted(reading.sheet)}: the file is not a workbook.")


def _format_of(file: File) -> Format:
    start = archives.start_of(file.path)
    kind = format_of(start)
    if kind == "h5ad":
        # Only the entries that are used count toward the limit.
        return _format_of_hdf5(file.path)
    check_bytes(file.path.stat().st_size, "The file")
    if start.startswith(ZIP):
        with zipfile.ZipFile(file.path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
            return "npz" if archive.namelist()[0].endswith(".npy") else "workbook"
    if starts_like_a_picture(start):
        raise InputError(
            "This is one picture. Open the folder that holds them all, or a zip of it."
        )
    if kind == "text":
        layouts.check_suffix(file.name, start)
    return kind


def _format_of_hdf5(path: Path) -> Format:
    import h5py

    with refusing_damage("HDF5"), h5py.File(path, "r") as file:
        layouts.check_hdf5(list(file))
        if "obs" in file:
            return "h5ad"
        return "10x" if matrices_in(file) else "hdf5" if holds_pictures(file) else "h5ad"


@contextmanager
def _unpacked(file: File) -> Iterator[tuple[File, Parts | None]]:
    """The one file that is left when all packing is off, or a folder and the parts in it."""
    with ExitStack() as stack:
        for _ in range(_MOST_LAYERS):
            if file.path.is_dir():
                names = files_under(file.path)
            elif parts := _with_siblings(file.path):
                yield replace(file, path=file.path.parent), parts
                return
            elif archives.is_compressed(start := archives.start_of(file.path)):
                layouts.check_suffix(file.name)
                check_bytes(file.path.stat().st_size, "The file")
                plain = stack.enter_context(archives.decompressed(file.path))
                file = File(plain, PurePath(file.name).stem)
                continue
            elif (names := _archived(file, start)) is None:  # type: ignore[assignment]
                yield file, None
                return
            parts = parts_among(names)
            if not parts and len(names) != 1:
                raise _not_one_table(names, file.path.is_dir())
            folder = file.path
            if not folder.is_dir():
                wanted = parts.names if parts else names
                folder = stack.enter_context(archives.extracted(file.path, wanted))
            if parts:
                yield replace(file, path=folder), parts
                return
            file = File(folder / names[0], names[0])
        raise InputError("The file is packed many times over. Unpack it first.")


def _archived(file: File, start: bytes) -> list[str] | None:
    """The files in a tar or a plain zip. Workbooks and .npz files are zips too, but not plain."""
    if not start.startswith(ZIP) and not is_tar(start):
        return None
    layouts.check_suffix(file.name)
    names = archives.names_in(file.path)
    layouts.check_archive(names)
    is_npz = names and all(name.endswith(".npy") for name in names)
    is_own_format = is_npz or {"[Content_Types].xml", "mimetype"} & set(names)
    return None if is_own_format and start.startswith(ZIP) else names


def _with_siblings(path: Path) -> Parts | None:
    """A 10x matrix that was named by its .mtx file."""
    if ".mtx" not in path.name.lower():
        return None
    lists = tenx_lists_of(path.name, [sibling.name for sibling in path.parent.iterdir()])
    return Parts("10x", [path.name, *lists]) if lists else None


def _not_one_table(names: list[str], is_folder: bool) -> InputError:
    if is_folder and not names:
        return InputError("The directory is empty.")
    what, remedy = (
        ("folder", "Open one of them") if is_folder else ("archive", "Unpack the one to open")
    )
    if any(".mtx" in name for name in names):
        remedy = "A 10x matrix needs matrix.mtx, barcodes.tsv and features.tsv, named alike"
    return InputError(f"The {what} holds {listed(names) or 'nothing'}. {remedy}.")
