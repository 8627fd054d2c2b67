"""A file's contents as UTF-8 text with plain line ends."""

import gzip
import zlib
from pathlib import Path

import chardet

from mapcheck.compute.errors import InputError

MOST_BYTES = 1 << 30
TOO_BIG = f"The file is larger than the limit of {MOST_BYTES >> 30} GB. Open a sample of it."

_OTHER_FORMATS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), "a spreadsheet"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "JSON"),
    **dict.fromkeys((".npy", ".npz"), "a NumPy file"),
    **dict.fromkeys((".parquet", ".feather", ".arrow"), "an Arrow or Parquet file"),
    **dict.fromkeys((".h5", ".h5ad"), "an HDF5 file"),
    **dict.fromkeys((".zip", ".bz2", ".xz", ".7z"), "an archive"),
}
# Tables hold too few words to tell one legacy encoding from another, so only one is on offer.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_utf8(path: Path, name: str, notes: list[str]) -> bytes:
    zipped = name.lower().endswith(".gz")
    if kind := _OTHER_FORMATS.get(Path(name.lower().removesuffix(".gz")).suffix):
        raise InputError(f"The file is {kind}, not delimited text. Save it as CSV or TSV.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(TOO_BIG)
        with gzip.open(path) if zipped else path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The file cannot be read: {cause}.") from None
    if len(raw) > MOST_BYTES:
        raise InputError(TOO_BIG)
    encoding = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("The file is not text in a known encoding. Save it as CSV in UTF-8.")
    if not encoding.lower().startswith(("utf", "ascii")):
        notes.append(
            f"The file is not UTF-8; its encoding was guessed as {encoding}. "
            "If names look wrong, save it as UTF-8."
        )
    text = raw.decode(encoding, "replace").removeprefix("\ufeff").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n").encode()
