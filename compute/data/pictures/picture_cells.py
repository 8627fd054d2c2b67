"""Columns whose cells are pictures: bytes, Hugging Face's records, base64 or Pillow's images."""

import ast
import base64
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from PIL import Image

from mapcheck.compute.data.pictures.decoding import SIGNATURE_BYTES, starts_like_a_picture
from mapcheck.compute.data.pictures.encoded_pictures import HeldPictures, OpenedPictures
from mapcheck.compute.data.pictures.picture_source import Pictures

_CELLS_LOOKED_AT = 20
_DATA_URI = re.compile(r"data:image/[^,]{0,100},")
# The first bytes of each format in base64, and as Python prints bytes or a record of them.
_BASE64 = ("iVBORw0KGgo", "/9j/", "UklGR", "R0lGOD", "SUkqA", "TU0AK", "Qk")
_PRINTED = re.compile(r"""(?:\{'bytes': )?(b'(?:[^'\\]++|\\.)*+'|b"(?:[^"\\]++|\\.)*+")""")
_SHORTEST_IN_TEXT = 40


def pictures_in_arrow(cells: Any) -> Pictures | None:
    if not {pa.binary(), pa.large_binary(), pa.binary_view()} & {cells.type}:
        return None
    cells = cells.cast(pa.large_binary())
    starts = pc.binary_slice(cells, 0, SIGNATURE_BYTES).drop_null()
    sample = starts[:: 1 + len(starts) // _CELLS_LOOKED_AT].to_pylist()
    return HeldPictures(cells) if _are_pictures(sample) else None


def pictures_in_column(column: "pd.Series[Any]") -> Pictures | None:
    filled = column.dropna()
    sample = filled.iloc[:: 1 + len(filled) // _CELLS_LOOKED_AT].tolist()
    if any(isinstance(cell, Image.Image) for cell in sample):
        return OpenedPictures([cell if isinstance(cell, Image.Image) else None for cell in column])
    are_uris = any(isinstance(cell, str) and _DATA_URI.match(cell) for cell in sample)
    if are_uris or _are_pictures(map(_file_in, sample)):
        return HeldPictures.of([_file_in(cell) for cell in column])
    return None


def paths_in_records(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """pandas reads Hugging Face's pictures as dictionaries of `bytes` and `path`."""
    paths = [cell.get("path") if isinstance(cell, dict) else None for cell in column]
    return pd.Series(paths, column.index, object)


def _are_pictures(files: Iterable[bytes | None]) -> bool:
    """Some may be damaged. Chance gives no signature, but other files may stand among them."""
    marks = [starts_like_a_picture(file or b"") for file in files if file != b""]
    return any(marks) and 4 * sum(marks) >= len(marks)


def _file_in(cell: object) -> bytes | None:
    cell = cell.get("bytes") if isinstance(cell, dict) else cell
    if isinstance(cell, bytes | bytearray | memoryview):
        return bytes(cell)
    if not isinstance(cell, str) or len(cell := cell.strip()) < _SHORTEST_IN_TEXT:
        return None
    try:
        if printed := _PRINTED.match(cell):
            return bytes(ast.literal_eval(printed[1]))
        if (uri := _DATA_URI.match(cell)) or cell.startswith(_BASE64):
            return base64.b64decode(f"{cell[uri.end() if uri else 0 :]}==")
    except (ValueError, SyntaxError):
        pass
    return None
