"""Weka's and OpenML's ARFF, dense or sparse."""

import re
from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError

Attributes = list[tuple[str, str | list[str]]]

_START = re.compile(rb"(?:[ \t]*+(?:%.*+)?\n)*+\s*@relation\b", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
_TYPE = re.compile(
    r"""^ *(@attribute +(?:'.*?'|".*?"|[^\s{]+)) *"""
    r"(?:(?<= )(date|integer|real|numeric)\b.*|(?=\{))",
    re.IGNORECASE | re.MULTILINE,
)
# In a sparse file, so many attributes of {0, 1} are the words of documents, or the like.
_FEWEST_BITS = 50


def is_arff(text: bytes) -> bool:
    return _START.match(text) is not None


def read_arff(text: bytes) -> Table:
    # liac-arff, in the copy that scikit-learn maintains. SciPy's reader lacks sparse rows and text.
    from sklearn.externals import _arff

    head, *rest = _DATA.split(text.decode(), maxsplit=1)
    if not rest:
        raise InputError("The ARFF file has no @data line.")
    lines = rest[0].split("\n")
    rows = [line for line in map(str.strip, lines) if line and line[0] != "%"]
    is_sparse = bool(rows) and rows[0].startswith("{")
    if rows and not is_sparse and not re.search("[,'\"]", rows[0]):
        # Weka also takes tabs or spaces between values.
        lines = [",".join(line.split()) for line in lines]
    decoder = _arff.ArffDecoder()
    try:
        found = decoder.decode(
            [*_in_plain_types(head).split("\n")[:-1], "@data", *lines[1:]],
            return_type=_arff.LOD_GEN if is_sparse else _arff.DENSE_GEN,
        )
        attributes = found["attributes"]
        check_size(len(rows), len(attributes), 0 if is_sparse else None)
        if is_sparse:
            return _from_sparse(found["data"], attributes)
        frame = pd.DataFrame(found["data"], columns=[name for name, _ in attributes])
        return Table.from_frame(frame.astype({name: _dtype(kind) for name, kind in attributes}))
    except InputError:
        raise
    except (_arff.ArffException, ValueError) as error:
        cause = {
            "BadNominalValue": "has a value that its attribute does not list",
            "BadDataFormat": "does not have one value for each attribute",
            "BadAttributeType": "declares a type other than numeric, nominal, string or date",
            "BadAttributeName": "repeats the name of an attribute",
        }.get(type(error).__name__, "cannot be read as ARFF")
        raise InputError(
            f"Line {decoder._current_line:,} {cause}. Correct it, or export the table as CSV."
        ) from None


def _in_plain_types(head: str) -> str:
    """The parser knows no dates, ranges or tabs, and would cut the fraction off an "integer"."""

    def plain(found: re.Match[str]) -> str:
        kind = {"": "", "date": "string"}.get((found[2] or "").lower(), "numeric")
        return f"{found[1]} {kind}"

    head = re.sub(r"(?im)^ *@relation\b.*", "@relation data", head.replace("\t", " "))
    return _TYPE.sub(plain, head)


def _dtype(kind: str | list[str]) -> Any:
    return float if kind == "NUMERIC" else object if kind == "STRING" else "category"


def _from_sparse(rows: Iterable[dict[int, Any]], attributes: Attributes) -> Table:
    """The numbers become one vector. A value that is left out is 0, or the first one declared."""
    bits = [place for place, (_, kind) in enumerate(attributes) if kind == ["0", "1"]]
    inside = [place for place, (_, kind) in enumerate(attributes) if kind == "NUMERIC"]
    if len(bits) >= max(_FEWEST_BITS, len(inside)):
        # By custom the class comes last. Weka's text filter puts it first.
        label = 0 if "class" in attributes[0][0].lower() else len(attributes) - 1
        inside = sorted({*inside, *bits} - ({label} & {*bits}))
    dimension = {place: number for number, place in enumerate(inside)}
    others: dict[int, list[Any]] = {n: [] for n in range(len(attributes)) if n not in dimension}
    values, columns, starts = array("d"), array("q"), [0]
    for row in rows:
        for place, cells in others.items():
            kind = attributes[place][1]
            omitted = kind[0] if isinstance(kind, list) else 0 if kind == "NUMERIC" else None
            cells.append(row.pop(place, omitted))
        values.extend(np.nan if value is None else float(value) for value in row.values())
        columns.extend(map(dimension.__getitem__, row))
        starts.append(len(values))
    named = {
        attributes[n][0]: pd.Series(c, dtype=_dtype(attributes[n][1])) for n, c in others.items()
    }
    table = Table.from_frame(pd.DataFrame(named, index=range(len(starts) - 1)))
    if not inside:
        return table
    matrix = sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, len(inside)))
    parts = tuple(attributes[place][0] for place in inside)
    return table.with_vectors({"X": Vectors.of(matrix.sorted_indices(), parts)})
