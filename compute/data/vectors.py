"""Columns whose every cell is a list of numbers."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from mapcheck.compute.arrays import Ints, Matrix
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.errors import InputError, counted, quoted

_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf|infinity)"
_OPENING = r"(?:array\(|tensor\()?[\[({]+"
_BRACKETED = re.compile(rf"{_OPENING}\s*(?:np\.\w+\()?{_NUMBER}\)?[\s,;]", re.IGNORECASE)
# Without brackets, fewer could be a date, a phone number or 1,250,000.5.
_BARE = re.compile(rf"(?=.*\.){_NUMBER}(?:[\s,;|]+{_NUMBER}){{3,}}", re.IGNORECASE)
_FEWEST_BITS = 16
_BITS = re.compile(rf"[01](?:[ ,;|]+[01]){{{_FEWEST_BITS - 1},}}")
_HEX = re.compile(r"(?:[0-9a-fA-F]{2}){8,}")
_FINGERPRINT = re.compile(r"fingerprint|morgan|maccs|[ef]cfp|(?<![a-z])(fps?|bits)(?![a-z])", re.I)
# Half the bits of a hash are ones.
_MOST_ONES_IN_HEX, _LONGEST_HASH = 0.4, 128
_DRESSING = r"np\.\w+\(|array\(|tensor\(|(dtype|device)=[^,)]+"
_SAME_LENGTH_SHARE = 0.8
_CELLS_PER_CHUNK = 2000


@dataclass(frozen=True, eq=False)
class Vectors:
    values: Matrix
    """One row for each of the table's, dense or CSR. A missing vector is a row of NaN."""
    parts: tuple[str, ...] = ()
    """The names of its dimensions, where the file has them."""
    shape: tuple[int, ...] = ()
    """Of each cell as it was read, where that was not flat."""

    @classmethod
    def of(cls, values: Any, parts: tuple[str, ...] = (), shape: tuple[int, ...] = ()) -> "Vectors":
        thin = sparse.issparse(values)
        rows, width = values.shape
        check_size(rows, width, values.nnz if thin else None)
        values = sparse.csr_array(values) if thin else np.asarray(values)
        kind = np.float32 if values.dtype.itemsize <= 2 or values.dtype == np.float32 else float
        return cls(values.astype(kind, copy=False), parts, shape)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def dense(self, rows: Ints | slice = slice(None)) -> Matrix:
        part = self.values[rows]
        return part.toarray() if sparse.issparse(part) else part


def from_lists(name: str, lists: Any, notes: list[str]) -> Vectors | None:
    """From an Arrow array of lists. None unless they hold numbers and are of one length."""
    lists = lists.combine_chunks() if isinstance(lists, pa.ChunkedArray) else lists
    # That of a tensor, which is stored flat.
    declared = tuple(getattr(lists.type, "shape", ()))
    lists = lists.storage if isinstance(lists, pa.ExtensionArray) else lists
    # Where each cell's values end, at the depth that has been reached.
    ends, shape = np.arange(len(lists) + 1, dtype=np.int64), []
    while pa.types.is_nested(lists.type) and hasattr(lists.type, "value_type"):
        lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
        ends, lists = np.concatenate([[0], np.cumsum(lengths)])[ends], lists.flatten()
        shape.append(int(lengths.max(initial=0)))
    kinds = pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean
    if not shape or not any(is_kind(lists.type) for is_kind in kinds):
        return None
    lists = lists.cast(pa.float64()) if pa.types.is_boolean(lists.type) else lists
    found = _gathered(
        name, np.diff(ends).astype(np.int64), lists.to_numpy(zero_copy_only=False), notes
    )
    if found and sum(length > 1 for length in shape) > 1:
        notes.append(f"{quoted(name)} has cells of the shape {tuple(shape)}; each is one vector.")
    return _shaped(found, declared or tuple(shape))


def from_objects(name: str, column: "pd.Series[Any]", notes: list[str]) -> Vectors | None:
    """From a column of Python lists or arrays."""
    sequences = (list, tuple, np.ndarray)
    if not isinstance(next(iter(column.dropna()), None), sequences):
        return None
    cells = [cell if isinstance(cell, sequences) else () for cell in column]
    if any(isinstance(cell[0], str) for cell in cells if len(cell)):
        return None
    try:
        arrays = [np.asarray(_unnested(cell), float).ravel() for cell in cells]
    except (TypeError, ValueError):
        return None
    found = _gathered(name, np.array([len(a) for a in arrays]), np.concatenate(arrays), notes)
    return _shaped(found, np.shape(_unnested(next((cell for cell in cells if len(cell)), ()))))


def from_text(name: str, column: "pd.Series[str]", notes: list[str]) -> Vectors | None:
    """From lists written out, as Python, JSON, NumPy or Postgres print them."""
    sample = column.dropna().iloc[:20].str.strip()
    if len(sample) and all(map(is_bit_string, sample)):
        return _from_bits(name, column.str.strip(), notes)
    if len(sample) and _is_hex_fingerprint(name, sample):
        return _from_hex(name, column.str.strip(), notes)
    like = [
        bool(_BRACKETED.match(cell) or _BARE.fullmatch(cell[:4000]) or _BITS.fullmatch(cell))
        for cell in sample
    ]
    if not like or np.mean(like) < _SAME_LENGTH_SHARE:
        return None
    if sample.str.contains("...", regex=False).any():
        raise InputError(
            f"The vectors in {quoted(name)} were cut short with '...' when they were saved. "
            "Save them whole: as lists (.tolist()), or in a Parquet file."
        )
    lengths, numbers = [], []
    for start in range(0, len(column), _CELLS_PER_CHUNK):
        cells = column.iloc[start : start + _CELLS_PER_CHUNK].fillna("")
        if cells.str.contains("(", regex=False).any():
            cells = cells.str.replace(_DRESSING, " ", regex=True)
        for mark in "[](){},;|":
            cells = cells.str.replace(mark, " ", regex=False)
        words = pc.utf8_split_whitespace(pa.array(cells.str.strip()))
        lengths.append(np.where(cells.str.strip() == "", 1, pc.list_value_length(words)))
        flat = pc.list_flatten(words)
        try:
            numbers.append(np.asarray(flat.cast(pa.float64())))
        except pa.ArrowInvalid:
            numbers.append(pd.to_numeric(flat.to_pandas(), errors="coerce").to_numpy(float))
    return _gathered(name, np.concatenate(lengths), np.concatenate(numbers), notes)


def is_bit_string(cell: str) -> bool:
    """Such as a chemical fingerprint. A shorter one could be a number or a code."""
    return len(cell) >= _FEWEST_BITS and not cell.strip("01")


def _from_bits(name: str, column: "pd.Series[str]", notes: list[str]) -> Vectors | None:
    cells = column.where(column.str.fullmatch("[01]+").eq(True), "")
    bits = np.frombuffer("".join(cells).encode(), np.uint8) - ord("0")
    return _gathered(name, np.asarray(cells.str.len(), np.int64), bits, notes)


def _is_hex_fingerprint(name: str, sample: "pd.Series[str]") -> bool:
    if not all(map(_HEX.fullmatch, sample)):
        return False
    is_no_id = _FINGERPRINT.search(name) or sample.str.len().min() > _LONGEST_HASH
    return bool(is_no_id and _bits_of_hex(sample).mean() < _MOST_ONES_IN_HEX)


def _from_hex(name: str, column: "pd.Series[str]", notes: list[str]) -> Vectors | None:
    cells = column.where(column.str.fullmatch(_HEX.pattern).eq(True), "")
    lengths = 4 * np.asarray(cells.str.len(), np.int64)
    check_size(len(cells), int(np.median(lengths)))
    notes.append(f"{quoted(name)} was read as bits in hexadecimal.")
    return _gathered(name, lengths, _bits_of_hex(cells), notes)


def _bits_of_hex(cells: "pd.Series[str]") -> Matrix:
    return np.unpackbits(np.frombuffer(bytes.fromhex("".join(cells)), np.uint8))


def _unnested(cell: Any) -> Any:
    """pandas holds a list of lists from Parquet as an array of arrays."""
    is_nested = isinstance(cell, np.ndarray) and cell.dtype == object
    return list(map(_unnested, cell)) if is_nested else cell


def _shaped(vectors: Vectors | None, shape: tuple[int, ...]) -> Vectors | None:
    fits = vectors and len(shape) > 1 and math.prod(shape) == vectors.width
    return replace(vectors, shape=shape) if vectors and fits else vectors


def _gathered(name: str, lengths: Ints, numbers: Matrix, notes: list[str]) -> Vectors | None:
    filled = lengths[lengths > 1]
    if not filled.size:
        return None
    width = int(np.bincount(filled).argmax())
    odd = (lengths > 1) & (lengths != width)
    if odd.sum() > (1 - _SAME_LENGTH_SHARE) * filled.size:
        notes.append(
            f"{quoted(name)} is kept as text: its lists run from {filled.min():,} to "
            f"{filled.max():,} numbers, and vectors must be of one length."
        )
        return None
    if odd.any():
        notes.append(
            f"{quoted(name)}: {counted(int(odd.sum()), 'vector')} without the usual {width:,} "
            f"numbers counted as missing, first in row {np.argmax(odd) + 1:,}."
        )
    check_size(len(lengths), width)
    whole = lengths == width
    if whole.all():
        return Vectors.of(numbers.reshape(-1, width))
    values = np.full((len(lengths), width), np.nan, np.result_type(numbers, np.float32))
    values[whole] = numbers[np.repeat(whole, lengths)].reshape(-1, width)
    return Vectors(values)
