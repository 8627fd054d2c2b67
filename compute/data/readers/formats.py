"""Tell a file's format from its first bytes, as names are often wrong."""

import codecs
import re
from typing import Literal

Format = Literal[
    "text", "workbook", "npy", "npz", "safetensors", "parquet", "feather",
    "h5ad", "zarr", "10x", "mtx", "fcs", "arff", "libsvm", "stata", "spss", "sas",
    "hdf5", "pictures",
]  # fmt: skip

START_BYTES = 1024
ZIP = b"PK\x03\x04"
SAS_TRANSPORT = b"HEADER RECORD*******LIB"

_SIGNATURES: dict[bytes, Format] = {
    rb"PAR1\x15": "parquet",
    rb"ARROW1|FEA1|\xff{4}": "feather",
    rb"\x93NUMPY": "npy",
    rb"\x89HDF": "h5ad",
    rb"\xd0\xcf\x11\xe0": "workbook",
    rb"...\0{5}\{": "safetensors",
    rb"FCS\d\.\d {4}": "fcs",
    rb"%%MatrixMarket": "mtx",
    # Before version 13, a Stata file starts with its version and byte order.
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0": "stata",
    rb"\$FL[23]@": "spss",
    rb"\0{12}\xc2\xea\x81\x60|" + re.escape(SAS_TRANSPORT): "sas",
}


def format_of(start: bytes) -> Format:
    """All HDF5 is "h5ad" here, and ARFF and libsvm are "text"."""
    marked = (kind for mark, kind in _SIGNATURES.items() if re.match(mark, start, re.DOTALL))
    return next(marked, "text")


def is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\0", b"ustar ")


def could_be_text(start: bytes) -> bool:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    return format_of(start) == "text" and b"\0" not in start and not start.startswith(ZIP)
