"""libsvm and svmlight text: a label, then index:value pairs."""

import io
import itertools
import re

import numpy as np
import pandas as pd

from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors

_NUMBER = rb"[-+]?(?:[\d.]++(?:[eE][-+]?\d++)?|nan|inf)"
_LINE = re.compile(
    rb"(?:%b(?:,%b)*+(?!\S))?(?:\s+qid:\d++)?(?:\s*\d++:%b(?!\S))*+" % ((_NUMBER,) * 3)
)
_LINES_LOOKED_AT = 50
# A matrix this narrow and this full is an ordinary table, whose columns may differ in unit.
_WIDEST_TABLE, _FULL_SHARE = 200, 0.2


def is_libsvm(text: bytes) -> bool:
    lines = _head(text)
    if not all(map(_LINE.fullmatch, lines)):
        return False
    indices = [[int(n) for n in re.findall(rb"(?<!\S)(\d{1,18}):", line[:2000])] for line in lines]
    # A column of times, as in "3 10:45", has no rising indices and keeps its leading zeros.
    return any(len(row) > 1 for row in indices) and (
        all(row == sorted(set(row)) for row in indices)
        and not any(re.search(rb"\b0\d:|:0\d", line) for line in lines)
    )


def read_libsvm(text: bytes) -> Table:
    from sklearn.datasets import load_svmlight_file

    check_size(text.count(b"\n") - text.count(b"\n\n") - text.count(b"#") - 1, 0, text.count(b":"))
    several = re.search(rb"(?m)^[^\s#,]*+,|^\s*\d+:", text) is not None
    with refusing_damage("libsvm"):
        matrix, labels, queries = load_svmlight_file(
            io.BytesIO(text), multilabel=several, zero_based=True, query_id=True
        )
    first = int(matrix.indices.min() > 0)
    check_size(matrix.shape[0], matrix.shape[1] - first, matrix.nnz)
    matrix = matrix[:, first:]
    if several:
        labels = pd.Categorical([", ".join(f"{one:g}" for one in row) or None for row in labels])
    frame = pd.DataFrame({"label": labels})
    if len(queries) == len(frame):
        frame["query id"] = queries
    comments = re.findall(rb"(?m)^[^#\n]*[^#\s][^\S\n]*#(.*)", text) if b"#" in text else []
    if len(comments) == len(frame):
        frame["comment"] = pd.Series([comment.decode() for comment in comments], dtype=TEXT)
    rows, width = matrix.shape
    names = tuple(f"feature {number + first}" for number in range(width))
    if width > _WIDEST_TABLE or matrix.nnz < _FULL_SHARE * rows * width:
        return Table.from_frame(frame).with_vectors({"X": Vectors.of(matrix, names)})
    numbers = pd.DataFrame(np.asarray(matrix.toarray()), columns=names)
    return Table.from_frame(pd.concat([frame, numbers], axis=1))


def _head(text: bytes) -> list[bytes]:
    lines = (line.partition(b"#")[0].strip() for line in io.BytesIO(text))
    return list(itertools.islice(filter(None, lines), _LINES_LOOKED_AT))
