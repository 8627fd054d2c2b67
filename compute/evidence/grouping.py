"""Named groups of rows: found on a map, lassoed, or given by a column."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.cells import as_text, in_natural_order
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.evidence.finding import MOST_ISLANDS, find_islands
from mapcheck.compute.evidence.outcomes import column_of

REST = "the rest"


@dataclass(frozen=True, eq=False)
class Grouping:
    names: tuple[str, ...]
    labels: Ints
    """Each row's group, or -1."""
    column: str | None = None
    notes: tuple[str, ...] = ()

    def rows(self, group: int) -> Ints:
        return np.flatnonzero(self.labels == group)

    @property
    def of_each_row(self) -> list[str]:
        return [(*self.names, "")[label] for label in self.labels]

    @classmethod
    def on_map(cls, coords: Floats) -> "Grouping":
        labels = find_islands(coords)
        past = f", or on islands past the {MOST_ISLANDS} largest" * bool(
            labels.max() + 1 == MOST_ISLANDS
        )
        loose = int((labels < 0).sum())
        notes = (f"{counted(loose, 'row')} in no island: on specks{past}.",) if loose else ()
        return cls(tuple(ascii_uppercase[: labels.max() + 1]), labels, None, notes)

    @classmethod
    def by_values(cls, column: "pd.Series[Any]") -> "Grouping":
        text, name = as_text(column), None if column.name is None else str(column.name)
        counts = text[text != ""].value_counts()
        if len(counts) < 2 or counts.iloc[0] < 2:
            raise InputError(
                f"{quoted(name) if name else 'The groups'} has {counted(len(counts), 'value')} in "
                f"{len(text):,} rows, so it names no groups. Choose a column whose values repeat."
            )
        names = counts.index[:MOST_ISLANDS].sort_values(key=in_natural_order)
        labels = names.get_indexer(pd.Index(text)).astype(np.int64)
        note = "{} in no group: blank, or with a value past the {} commonest."
        loose = int((labels < 0).sum())
        notes = (note.format(counted(loose, "row"), MOST_ISLANDS),) if loose else ()
        return cls(tuple(names), labels, name, notes)

    @classmethod
    def of_lassos(cls, lassos: Mapping[str, Ints], rows: int) -> "Grouping":
        """One lasso alone is set against the rest."""
        if len(lassos) > MOST_ISLANDS:
            raise InputError(f"There are {len(lassos)} lassos, but the limit is {MOST_ISLANDS}.")
        labels = np.full(rows, -1)
        for number, members in enumerate(lassos.values()):
            labels[members] = number
        twice = sum(map(len, lassos.values())) - int((labels >= 0).sum())
        notes = (f"{counted(twice, 'row')} in two lassos went to the later.",) if twice else ()
        kept = np.unique(labels[labels >= 0])
        names = [list(lassos)[number] for number in kept]
        if not names:
            raise InputError("There are no lassos yet. Drag around some points, and name them.")
        labels = np.where(labels < 0, -1, np.searchsorted(kept, labels))
        if len(names) == 1 and (labels < 0).any():
            names.append(REST if names[0] != REST else "the others")
            labels[labels < 0] = 1
        return cls(tuple(names), labels, None, notes)


def grouping_by_column(reference: Reference, name: str) -> Grouping:
    return Grouping.by_values(column_of(reference, name))
