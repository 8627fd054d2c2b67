"""What the commands write to the terminal."""

import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from mapcheck._progress import BAR
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.progress import Progress


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_heading(reference: Reference) -> None:
    print(f"{printable(reference.dataset.about.title)}: {', '.join(reference.summary)}")
    about = reference.dataset.about
    for doubt in reference.doubts:
        print(f"  warning: {doubt}")
    for how in about.joins:
        print(f"  annotations joined {how}")
    if embedded := reference.embedded:
        print(printable(f"  embedded: {embedded.column!r} by {embedded.in_words}"))
    for line in _on_recipes(reference):
        print(f"  {printable(line)}")
    for warning in reference.warnings[len(reference.doubts) :]:
        print(f"  note: {warning}")
    print()


def print_embedding(reference: Reference) -> None:
    """On standard error, as the dashboard's first line of output is its address."""
    if embedded := reference.embedded:
        lacking = f"; left out {counted(embedded.left_out, 'row')}" * bool(embedded.left_out)
        for line in (
            f"Embedded {embedded.column!r} by {embedded.in_words}{lacking}.",
            *embedded.notes,
        ):
            print(printable(line), file=sys.stderr)


def _on_recipes(reference: Reference) -> list[str]:
    if recipe := reference.recipe:
        steps = "; ".join(_lowered(step.text) for step in recipe.steps_taken(reference.choices))
        undoing = " To undo it, add --recipe none" if recipe.is_sure else ""
        return [f"recipe: {recipe.why} So: {steps}.{undoing}"]
    return [
        f"offer: {recipe.why} To {joined([_lowered(step.text) for step in recipe.steps])}, add "
        f"--recipe {shlex.quote(recipe.name)}"
        for recipe in reference.dataset.about.recipes[:1]
    ]


def _lowered(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """On standard error, if that is a terminal."""
    with tqdm(desc=doing, total=1, bar_format=BAR, leave=False, disable=None) as bar:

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
    recipe, embedded = reference.recipe, reference.embedded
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
        "recipe": recipe and recipe.name,
        "steps": [step.text for step in recipe.steps_taken(reference.choices)] if recipe else [],
        "recipes_offered": [one.name for one in reference.dataset.about.recipes if one != recipe],
        "embedded": embedded and embedded.receipt,
        "warnings": reference.warnings,
    }
