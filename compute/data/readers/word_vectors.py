"""word2vec and GloVe text: a token and its numbers on each line.

No other text is read this way, as here `#`, `"`, `nan` and `total` are all just tokens.
"""

import io
import itertools
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError

_NUMBER = rb"-?\d+\.?\d*(?:[eE][-+]?\d+)?"
_FEWEST_DIMENSIONS = 8
_LINES_LOOKED_AT = 50


def read_word_vectors(text: bytes) -> Table | None:
    """None if the text is something else."""
    head = [line.rstrip() for line in itertools.islice(io.BytesIO(text), _LINES_LOOKED_AT)]
    declared = re.fullmatch(rb"(\d+) (\d+)", head[0]) if head else None
    head = [line for line in head[bool(declared) :] if line]
    if len(head) < 2:
        return None
    width = int(declared[2]) if declared else head[0].count(b" ")
    if width < (2 if declared else _FEWEST_DIMENSIONS) or not _are_vectors(head, width):
        return None

    lines = text.count(b"\n") + 1
    check_size(lines - 2, width)
    tokens, values = list[str](), np.empty((lines, width))
    for number, line in enumerate(itertools.islice(io.BytesIO(text), bool(declared), None), 1):
        if line.strip():
            token, *cells = line.rstrip().rsplit(b" ", width)
            try:
                values[len(tokens)] = np.array(cells, float).reshape(width)
            except ValueError:
                if not declared:
                    return None
                raise InputError(
                    f"Line {number + 1:,} lacks the {width:,} numbers that line 1 promises."
                ) from None
            tokens.append(token.decode())
    names = [f"dim {number}" for number in range(1, width + 1)]
    table = Table.from_array(values[: len(tokens)], names)
    frame = pd.concat([pd.Series(tokens, name="token", dtype=TEXT), table.frame], axis=1)
    table = replace(table, frame=frame, is_embedding=True)
    if declared and int(declared[1]) != len(tokens):
        return table.noting(
            f"Line 1 promises {int(declared[1]):,} rows; there are {len(tokens):,}."
        )
    return table


def _are_vectors(lines: list[bytes], width: int) -> bool:
    rows = [line.rsplit(b" ", width) for line in lines]
    if any(len(row) != width + 1 for row in rows):
        return False
    tokens = {row[0] for row in rows if not re.fullmatch(_NUMBER, row[0])}
    cells = [cell for row in rows for cell in row[1:200]]
    return (
        len(tokens) > len(rows) / 2
        and all(re.fullmatch(_NUMBER, cell) for cell in cells)
        # Measurements after an id are seldom fractions of both signs.
        and sum(b"." in cell for cell in cells) > len(cells) / 2
        and sum(cell.startswith(b"-") for cell in cells) > len(cells) / 4
    )
