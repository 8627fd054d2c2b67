"""Find rows, and the annotation that is most worth colouring them by."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints, Mask
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted

_MOST_GROUPS = 20
_MOST_CANDIDATES = 40
_MOST_SEARCHED = 200


def find_rows(reference: Reference, text: str) -> tuple[Ints, str]:
    """The rows, and how they matched: by name, number, whole value, or else part of a value."""
    for how, found in _matches(reference, text.strip().casefold()):
        if found.any():
            if not (rows := np.flatnonzero(found[reference.positions])).size:
                raise InputError(f"{quoted(text)} matches only rows that were left out ({how}).")
            return rows, how
    raise InputError(f"No id, row number or annotation matches {quoted(text)}.")


def _matches(reference: Reference, wanted: str) -> Iterator[tuple[str, Mask]]:
    table = reference.dataset.table
    yield "by its id", pd.Series(reference.row_names).str.casefold().eq(wanted).to_numpy()
    if number := re.fullmatch(r"(?:row\s*|#)?(\d{1,9})", wanted):
        yield "by its row number", np.arange(1, len(table) + 1) == int(number[1])
    names = [*reference.having("id"), *reference.annotations]
    columns = {name: as_text(table[name]).str.casefold() for name in names[:_MOST_SEARCHED]}
    for name, column in columns.items():
        yield f"by {quoted(name)}", column.eq(wanted).to_numpy()
    for name, column in columns.items():
        if table[name].dtype.kind not in "iuf" and not re.fullmatch(r"-?\d{1,2}", wanted):
            yield f"by part of {quoted(name)}", column.str.contains(wanted, regex=False).to_numpy()


def most_telling_annotation(reference: Reference) -> str | None:
    """The one whose few groups account for most of the features' variance."""
    step = max(1, len(reference) // 2000)
    points = reference.space.points[::step, :500]
    points = points - points.mean(axis=0)
    table = reference.dataset.table

    def between_groups(name: str) -> float:
        codes, groups = pd.factorize(table[name].iloc[reference.positions[::step]])
        if not 2 <= len(groups) <= min(_MOST_GROUPS, len(points) / 2):
            return -np.inf
        members = (points[codes == code] for code in range(len(groups)))
        spread = sum(len(rows) * np.square(rows.mean(axis=0)).sum() for rows in members)
        # Less what so many groups would account for by chance.
        return float(spread - (len(groups) - 1) * points.var(axis=0).sum())

    axes = reference.choices.map_columns
    candidates = [name for name in reference.annotations if name not in axes]
    return max(candidates[:_MOST_CANDIDATES], key=between_groups, default=None)
