"""What the commands write to the terminal."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.progress import Progress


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


def receipt(reference: Reference) -> dict[str, Any]:
    return {
        "rows": len(reference.dataset.table),
        "rows_used": len(reference),
        "features": reference.features,
        "dimensions": reference.matrix.shape[1],
        "annotations": reference.annotations,
        "joins": reference.dataset.about.joins,
        "scale": reference.scale,
        "metric": reference.metric,
        "reference": reference.choices.model_dump(),
        "own_maps": [",".join(spec.columns) for spec in reference.own_maps.values()],
        "warnings": reference.warnings,
    }
