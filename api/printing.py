"""What the commands write to the terminal."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.contrast import contrast
from mapcheck.compute.maps.progress import Progress

if TYPE_CHECKING:
    from mapcheck.compute.evidence.report import Report

_COLUMNS_NAMED = 3


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_heading(reference: Reference) -> None:
    print(f"{printable(reference.dataset.about.title)}: {', '.join(reference.summary)}")
    for how in reference.dataset.about.joins:
        print(f"  annotations joined {how}")
    for warning in reference.warnings:
        print(f"  note: {warning}")
    print()


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """On standard error, if that is a terminal."""
    doing += " (compiling first, if never run here)" * doing.endswith("UMAP")
    shape = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(desc=doing, total=1, bar_format=shape, leave=False, disable=None) as bar:

        def hear(share: float) -> None:
            bar.update(min(share, 1) - bar.n)

        yield hear


def print_table(lines: list[tuple[str, ...]]) -> None:
    cells = [[printable(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def printable(text: str) -> str:
    """A terminal would obey the control codes in a name."""
    return text if text.isprintable() else repr(text)


def islands_as_json(report: "Report", reference: Reference) -> dict[str, Any]:
    fields = (
        "name",
        "size",
        "boundary",
        "nearest",
        "stability",
        "merges_with",
        "explained_by",
        "summary",
    )
    pairs = [
        {
            **{name: getattr(pair, name) for name in ("a", "b", "boundary", "density_ratio")},
            "rows_between": (reference.positions[pair.rows_between] + 1).tolist(),
        }
        for pair in report.pairs
    ]
    return {
        "summary": report.summary,
        "islands": [{name: getattr(island, name) for name in fields} for island in report.islands],
        "pairs": pairs,
        "findings": report.findings,
        "notes": report.notes,
    }


def print_islands(report: "Report", reference: Reference, column: str | None) -> None:
    print(printable(report.summary), end="\n\n")
    for island in report.islands:
        print(printable(island.summary))
        found = contrast(reference, island.rows, without=column)
        for difference in found.differences[:_COLUMNS_NAMED]:
            means, effect = " against ".join(difference.values), difference.in_words
            print(
                f"    {printable(difference.name)}: {means} ({effect})"
                + " (estimate)" * found.estimated
            )
        if rule := found.rule:
            shares = f"precision {rule.precision:.0%}, coverage {rule.coverage:.0%}"
            print(f"    rule: {printable(rule.text)} ({shares} on held-out rows)")
    print()
    for line in (*report.findings, *report.notes):
        print(printable(line))
