"""Find rows, and the annotation that is most worth colouring them by."""

import re

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.cells import as_text
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted

_MOST_GROUPS = 20
_MOST_CANDIDATES = 40


def find_rows(reference: Reference, text: str) -> Ints:
    """By id, else by row number, else by an annotation's whole value, else by part of either."""
    wanted = text.strip().casefold()
    dataset = reference.dataset
    ids = [as_text(dataset.table[name]) for name in dataset.about.having("id")]
    ids.append(pd.Series(dataset.row_names))
    others = [as_text(dataset.table[name]) for name in reference.annotations]
    ids, others = ([column.str.casefold() for column in group] for group in (ids, others))
    number = re.fullmatch(r"(?:row\s*)?(\d{1,9})", wanted)
    numbers = np.arange(1, len(dataset.table) + 1)
    for matches in (
        [column == wanted for column in ids],
        [pd.Series(numbers == int(number[1]))] if number else [],
        [column == wanted for column in others],
        [column.str.contains(wanted, regex=False) for column in (*ids[:-1], *others)],
    ):
        found = np.any(matches, axis=0)
        if found.any():
            if not (rows := np.flatnonzero(found[reference.positions])).size:
                raise InputError(f"{quoted(text)} matches only rows that were left out.")
            return rows
    raise InputError(f"No id, row number or annotation matches {quoted(text)}.")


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

    axes = reference.dataset.about.own_map or ()
    candidates = [name for name in reference.annotations if name not in axes]
    return max(candidates[:_MOST_CANDIDATES], key=between_groups, default=None)
