"""Hand a file to its reader. What it holds decides which, as names are often wrong."""

import bz2
import gzip
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, Literal

from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.readers.arrow import read_feather, read_parquet
from mapcheck.compute.data.readers.delimited import read_delimited
from mapcheck.compute.data.readers.excel import read_workbook
from mapcheck.compute.data.readers.h5ad import read_h5ad
from mapcheck.compute.data.readers.json_records import read_json
from mapcheck.compute.data.readers.label_lines import read_labels
from mapcheck.compute.data.readers.npy import read_npy, read_npz
from mapcheck.compute.data.readers.text import read_utf8
from mapcheck.compute.data.readers.word_vectors import read_word_vectors
from mapcheck.compute.data.size_limits import check_bytes
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted

Format = Literal["text", "workbook", "npy", "npz", "parquet", "feather", "h5ad"]

_SIGNATURES: dict[bytes, Format] = {
    b"PAR1\x15": "parquet",
    b"ARROW1": "feather",
    b"FEA1": "feather",
    b"\xff\xff\xff\xff": "feather",
    b"\x93NUMPY": "npy",
    b"\x89HDF": "h5ad",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_PACKED: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_REFUSED = {
    **dict.fromkeys(
        (".pkl", ".pickle", ".joblib", ".pt", ".pth"),
        "The file is a pickle, which can run code when it is opened. Save it as Parquet or .npy.",
    ),
    **dict.fromkeys(
        (".rds", ".rdata", ".rda", ".sav", ".dta", ".sas7bdat", ".mat", ".numbers"),
        "mapcheck does not read this program's own format. Export the table as CSV or Parquet.",
    ),
    ".bin": "Binary vectors are not read. Save them as word2vec text, or as .npy.",
    ".mtx": "Matrix Market files are not read. Save the matrix as .h5ad or a sparse .npz.",
}
_JSON_START = re.compile(rb'\s*(\[\s*[\[{]|\{\s*")')


def read_file(file: File, reading: Reading, rows: int | None = None) -> tuple[Table, Format]:
    """`rows` is how many to expect, where the file annotates another."""
    try:
        check_bytes(file.path.stat().st_size, "The file")
        with _unpacked(file) as inner:
            kind = _format_of(inner)
            return _read(inner, kind, reading, rows).check_has_rows(), kind
    except InputError as error:
        raise InputError(f"{quoted(file.name)}: {error}") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{quoted(file.name)}: The file cannot be read: {cause}.") from None


def _read(file: File, kind: Format, reading: Reading, rows: int | None) -> Table:
    if kind == "workbook":
        return read_workbook(file.path, reading)
    if kind == "npz":
        return read_npz(file.path, reading.sheet)
    if reading.sheet is not None:
        raise InputError(f"There is no sheet {quoted(reading.sheet)}: the file is not a workbook.")
    if kind != "text":
        readers = {"npy": read_npy, "parquet": read_parquet, "feather": read_feather}
        return readers.get(kind, read_h5ad)(file.path)
    notes: list[str] = []
    text, suffix = read_utf8(file.path, reading.encoding, notes), _suffix(file)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        return read_json(text).noting(*notes)
    table = read_labels(text, rows, tabs_only=suffix == ".tsv") if rows else None
    if table is None and not reading.header:
        table = read_word_vectors(text)
    return (table or read_delimited(text, header=reading.header)).noting(*notes)


def _format_of(file: File) -> Format:
    start = _start(file)
    if start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(file.path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
            return "npz" if archive.namelist()[0].endswith(".npy") else "workbook"
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            return kind
    pickled = start.startswith((b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"))
    if pickled or _suffix(file) in _REFUSED:
        raise InputError(_REFUSED[".pkl" if pickled else _suffix(file)])
    return "text"


@contextmanager
def _unpacked(file: File) -> Iterator[File]:
    start, name = _start(file), PurePath(file.name).stem
    opener = next((_PACKED[mark] for mark in _PACKED if start.startswith(mark)), None)
    if opener:
        packed = opener(file.path)
    elif start.startswith(b"PK\x03\x04") and (member := _only_member(file)):
        with zipfile.ZipFile(file.path) as archive:
            packed, name = archive.open(member), member.filename
    else:
        yield file
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "unpacked")
        with packed, path.open("wb") as out:
            while chunk := packed.read(1 << 22):
                check_bytes(out.tell() + len(chunk))
                out.write(chunk)
        yield File(path, file.name if _suffix(file) in _REFUSED else name)


def _only_member(file: File) -> zipfile.ZipInfo | None:
    """The file in a plain zip. Workbooks and .npz files are zips too, but not plain ones."""
    if _suffix(file) in _REFUSED:
        raise InputError(_REFUSED[_suffix(file)])
    with zipfile.ZipFile(file.path) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and "__MACOSX" not in m.filename]
    names = [member.filename for member in members]
    if {"[Content_Types].xml", "mimetype"} & set(names) or (
        names and all(name.endswith(".npy") for name in names)
    ):
        return None
    if len(members) != 1:
        raise InputError(f"The archive holds {listed(names) or 'nothing'}. Unpack the one to open.")
    if members[0].flag_bits & 1:
        raise InputError("The archive has a password. Unpack it first.")
    check_bytes(members[0].file_size)
    return members[0]


def _start(file: File) -> bytes:
    with file.path.open("rb") as stream:
        return stream.read(8)


def _suffix(file: File) -> str:
    return PurePath(file.name).suffix.lower()
