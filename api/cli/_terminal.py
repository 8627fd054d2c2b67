"""What the commands write to the terminal."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import joined
from mapcheck.compute.evidence.explain.contrast import contrast
from mapcheck.compute.evidence.islands.grouping_origin import ORIGINS
from mapcheck.compute.progress import Progress

if TYPE_CHECKING:
    from mapcheck.compute.evidence.islands.grouping import Grouping
    from mapcheck.compute.evidence.islands.island_report import Report

_COLUMNS_NAMED = 3
_OF_A_PAIR = (
    *("a", "b", "boundary", "decided_by", "density_ratio", "density_interval", "p_value"),
    *("overlap", "via", "estimated", "on_components", "explained_by", "summary"),
)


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
            **{name: getattr(pair, name) for name in _OF_A_PAIR},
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
        "continua": [{"groups": one.groups, "why": one.why} for one in report.continua],
        "labels_from": report.labels_from,
    }


def print_islands(report: "Report", reference: Reference, grouping: "Grouping") -> None:
    print(printable(report.summary), end="\n\n")
    for island in report.islands:
        print(printable(island.summary))
        found = contrast(reference, island.rows, without=grouping.column)
        for difference in found.differences[:_COLUMNS_NAMED]:
            means, effect = " against ".join(difference.values), difference.in_words
            print(
                f"    {printable(difference.name)}: {means} ({effect})"
                + (" (estimate)" if found.estimated else "")
            )
        if rule := found.rule:
            shares = f"precision {rule.precision:.0%}, coverage {rule.coverage:.0%}"
            print(f"    rule: {printable(rule.text)} ({shares} on held-out rows)")
    print()
    if grouping.noun == "cluster":
        for one in report.continua:
            print(printable(f"Merge {joined(one.groups)}. {one.why}"))
    if grouping.source == "labels":
        origin = ORIGINS[report.labels_from]
        print(f"The labels are taken to come from {origin}. --labels-from changes that.")
    for line in (*report.findings, *report.notes):
        print(printable(line))
