"""Refuse text that can be no table within the limits, before it is held or parsed."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO

from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.errors import InputError

_CHUNK = 1 << 22
_LONGEST_LINE = 4 * _CHUNK
# Blank lines, comments and quoted line breaks are no rows. The readers count exactly.
_MOST_LINES_PER_ROW = 10
_HEAD_LINES = 10_000
_JSON = re.compile(rb"(\xef\xbb\xbf|\xff\xfe)?\s*[\[{]")
_JSON_LINES = re.compile(rb"(\xef\xbb\xbf)?[\[{].*[\]}]\r?\n[\[{]")


def chunks_of(stream: IO[bytes], is_text: bool) -> Iterator[bytes]:
    """The rest of the stream, for as long as its lines are neither too many nor too long."""
    first = stream.read(_CHUNK)
    chunks = chain([first], iter(partial(stream.read, _CHUNK), b""))
    # In these, a line is not a row.
    free_form = first.startswith(b"%%MatrixMarket") or (
        _JSON.match(first) and not _JSON_LINES.match(first)
    )
    return _checked(chunks) if is_text and not free_form else chunks


def check_lines(text: bytes) -> None:
    deque(_checked(text[at : at + _CHUNK] for at in range(0, len(text), _CHUNK)), 0)


def _checked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    lines = unended = 0
    for chunk in chunks:
        if (end := max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))) >= 0:
            lines += chunk.count(b"\n") or chunk.count(b"\r")
            check_size((lines - _HEAD_LINES) // _MOST_LINES_PER_ROW, 0)
        unended = unended + len(chunk) if end < 0 else len(chunk) - end
        if unended > _LONGEST_LINE:
            raise InputError(
                f"Line {lines + 1:,} is longer than the limit of {_LONGEST_LINE >> 20} MB. "
                "Write each row on a line of its own, or save the table as Parquet or .npy."
            )
        yield chunk
