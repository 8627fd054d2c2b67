"""Find the header and the first row of data among the opening lines of a file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

import numpy as np

from mapcheck.compute.data.columns.cells import is_blank, is_number
from mapcheck.compute.data.readers.numeric_header import judge_first_row


@dataclass(frozen=True)
class Record:
    line: int
    """Lines of the file that come before it."""
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        first = self.cells[0]
        return first.startswith(("#", "//", "```")) and not is_blank(first)

    @property
    def is_directive(self) -> bool:
        """The last line of a header from QIIME or Qualtrics."""
        return self.cells[0].startswith(("#q2:", '{"ImportId"'))

    @property
    def names_all_but_first(self) -> bool:
        """As pandas and R write a header over row names."""
        return len(self.cells) > 1 and not self.cells[0] and all(self.cells[1:])

    @property
    def extent(self) -> int:
        """Cells up to the last filled one."""
        return next(place for place in range(len(self.cells), 0, -1) if self.cells[place - 1])


@dataclass(frozen=True)
class HeaderLayout:
    labels: list[str]
    """One per column; blank where the file gives none."""
    data: list[Record]
    skipped: list[Record]
    numbers_as_labels: bool = False
    doubtful: bool = False
    """Whether the first row of data could be a header."""


def find_header(records: list[Record], spaced: bool, named: bool | None = None) -> HeaderLayout:
    """`records` holds no empty ones. `spaced` says that spaces separate the cells.

    `named` overrules the guess at whether there is a header.
    """
    body = records[len(records) // 2 :]
    usual = Counter(len(record.cells) for record in body).most_common(1)[0][0]
    body = [record for record in body if len(record.cells) == usual]
    width = max(record.extent for record in body)
    numeric = [place for place in range(width) if _holds_numbers(body, place)]

    def numbers(record: Record) -> int:
        return sum(is_number(cell) for cell in _at(record, numeric))

    def words(record: Record) -> int:
        return sum(not is_number(cell) and not is_blank(cell) for cell in _at(record, numeric))

    if numeric:
        half = median(map(numbers, body[:20])) / 2
        solid = next(
            (
                place
                for place, record in enumerate(records)
                if numbers(record) > half and len(record.cells) > width / 2 and not _is_note(record)
            ),
            len(records) - 1,
        )
        candidates = [
            record
            for record in records[:solid]
            if words(record)
            or len(record.cells) == usual - 1
            or (record.names_all_but_first and record.extent == width and not numbers(record))
        ]
    else:
        full = (_filled(r.cells) + r.names_all_but_first > width / 2 for r in records)
        solid = next((place for place, is_full in enumerate(full) if is_full), 0) + 1
        candidates = records[:solid]

    header = _best_header([r for r in candidates if not r.is_directive], records, width, spaced)
    numbered = doubtful = False
    if header is None and records[0].cells == ["", "0"]:
        header = records[0]  # A pandas Series with no name.
    elif header is None and numeric:
        first, rest = records[solid], records[solid + 1 : solid + 50]
        verdict = judge_first_row([record.cells for record in (first, *rest)], numeric)
        numbered = (
            verdict == "header"
            or _is_numbered(first, rest, numeric)
            or (words(first) > 0 and not any(map(words, rest)))
        )
        doubtful = verdict == "doubtful" and not numbered and named is None
        header = first if numbered or named else None
    if named is False:
        solid, header, numbered = records.index(header) if header else solid, None, False

    start = records.index(header) + 1 if header else 0
    # What is left above the first solid row is a row of units, a title, or a row with many blanks.
    while start < solid and (
        words(records[start])
        or _is_rule(records[start])
        or _is_note(records[start])
        or (header is None and len(records[start].cells) < width)
        or (header is None and not numbers(records[start]))
    ):
        start += 1
    start = max(
        (n + 1 for n, r in enumerate(records[: start + 2]) if r.is_directive and n >= start),
        default=start,
    )

    labels = _labels(header, spaced) if header else [""] * width
    if header and len(labels) == width - 1 and len(header.cells) < usual:
        labels.insert(0, "")  # R writes no name over its row names.
    labels += [""] * (width - len(labels))
    skipped = [record for record in records[:start] if record is not header]
    for other in skipped if header else ():
        if header and (joined := _in_two_rows(labels, other, other.line - header.line)):
            labels = joined
            skipped.remove(other)
            break
    return HeaderLayout(labels, records[start:], skipped, numbered and not named, doubtful)


def _best_header(
    candidates: list[Record], records: list[Record], width: int, spaced: bool
) -> Record | None:
    """The line with the most different names: group names and units repeat, or have blanks."""
    lines = {record.line for record in records}

    def fits(record: Record) -> bool:
        labels = _labels(record, spaced)
        if record.is_comment:
            return len(labels) == width
        if spaced:
            return len(labels) in (width - 1, width)
        if _filled(labels) == 1 and width > 1:
            # One name is a title, unless it stands over one column beside the row names.
            return width == 2 and (not labels[0] or record.line + 1 in lines)
        return len(record.cells) >= width - 1 and _filled(labels) >= width / 2

    def merit(record: Record) -> tuple[int, bool, bool, int]:
        names = len(set(_labels(record, spaced)) - {""})
        set_apart = record.line + 1 not in lines
        return (
            names,
            not record.is_comment,
            not set_apart,
            record.line * (record.is_comment * 2 - 1),
        )

    return max(filter(fits, candidates), key=merit, default=None)


def _in_two_rows(labels: list[str], other: Record, offset: int) -> list[str] | None:
    """Names that repeat, told apart by the line above or below: "mass mean", "mass max"."""
    named = [label for label in labels if label]
    if abs(offset) != 1 or len(set(named)) == len(named) or len(other.cells) < len(labels):
        return None
    upper, lower = (other.cells, labels) if offset < 0 else (labels, other.cells)
    # A name over merged cells stands in the first of them only.
    groups: Iterator[str] = accumulate(upper, lambda last, name: name or last)
    joined = [
        " ".join(dict.fromkeys(filter(None, pair))) for pair in zip(groups, lower, strict=False)
    ]
    return joined if len(set(joined)) == len(joined) else None


def _labels(record: Record, spaced: bool) -> list[str]:
    labels = record.cells[: record.extent]
    if labels[0] == "#":
        return labels[1:] if spaced else labels
    return [labels[0].removeprefix("#").strip(), *labels[1:]]


def _is_note(record: Record) -> bool:
    """A comment, as opposed to a row whose id is #12."""
    return record.is_comment and not record.cells[0][1:2].isalnum()


def _is_rule(record: Record) -> bool:
    """Dashes under the header: a ruled line, or a row of units that has none."""
    return not "".join(record.cells).strip("-–=:[]")


def _is_numbered(first: Record, rest: list[Record], numeric: list[int]) -> bool:
    """Whether a line counts off its columns (0, 1, 2; years; wavelengths) as no data row does."""

    def steps(record: Record) -> list[float]:
        try:
            values = [float(cell.replace(",", ".")) for cell in _at(record, numeric) if cell]
        except ValueError:
            return []
        return [round(b - a, 9) for a, b in pairwise(values)]

    def counts(record: Record) -> bool:
        gaps = steps(record)
        return set(gaps) == {1} or (len(gaps) >= 3 and len(set(gaps)) == 1 and gaps[0] != 0)

    def climbs(record: Record) -> bool:
        gaps = steps(record)
        return len(gaps) >= 9 and set(np.sign(gaps)) in ({1}, {-1})

    return any(test(first) and not any(map(test, rest)) for test in (counts, climbs))


def _holds_numbers(body: list[Record], place: int) -> bool:
    cells = [record.cells[place] for record in body[-20:] if not is_blank(record.cells[place])]
    return sum(map(is_number, cells)) > len(cells) / 2


def _at(record: Record, places: list[int]) -> list[str]:
    return [record.cells[place] for place in places if place < len(record.cells)]


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
