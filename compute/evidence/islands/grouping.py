"""Named groups of rows: found on a map, lassoed, or given by a column."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase
from typing import Any, Literal

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.data.columns.cells import as_text, in_natural_order
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.detect import MOST_ISLANDS, find_islands
from mapcheck.compute.evidence.islands.grouping_origin import LabelsFrom, as_origin, guess_origin
from mapcheck.compute.evidence.naming.caption import Caption

REST = "the rest"
_BELOW_ZERO = r"(?:(?:cluster|topic)[ _]?)?-"
_UNASSIGNED = rf"(?i:{_BELOW_ZERO}1(\.0)?|-1_.*|noise|outliers?|un(assigned|labell?ed|clustered))"


@dataclass(frozen=True, eq=False)
class Grouping:
    names: tuple[str, ...]
    labels: Ints
    """Each row's group, or -1."""
    column: str | None = None
    notes: tuple[str, ...] = ()
    source: Literal["map", "lassos", "labels"] = "lassos"
    labels_from: LabelsFrom = "features"
    untested: int = 0
    """How many more groups there are than the limit."""
    caveat: str = ""
    """What must be heard together with the verdict."""
    captions: tuple[Caption, ...] = ()
    """What each group holds, once that has been worked out."""

    def caption_of(self, name: str) -> Caption:
        is_known = self.captions and name in self.names
        return self.captions[self.names.index(name)] if is_known else Caption((name,), "name")

    def called(self, name: str) -> str:
        """In a sentence, such as "B (sport)"."""
        words = self.caption_of(name).in_a_sentence
        return f"{name} ({words})" if words else name

    @property
    def noun(self) -> str:
        if self.source == "map":
            return "island"
        return "cluster" if self.source == "labels" and self.labels_from == "features" else "group"

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=len(self.names) + 1)[1:]

    def with_origin(self, reference: Reference, given: str | None) -> "Grouping":
        """As the user says, or else by a guess. A map's islands always come from the features."""
        if given:
            origin = as_origin(given)
            return self if self.source == "map" else replace(self, labels_from=origin)
        if self.source != "labels":
            return self
        guess = guess_origin(reference, self.column, self.names, self.labels)
        return replace(self, labels_from=guess)

    def rows(self, group: int) -> Ints:
        return np.flatnonzero(self.labels == group)

    @property
    def as_columns(self) -> dict[str, Matrix]:
        """Each row's group and its label, for an export."""
        names = [*self.names, ""]
        texts = [self.caption_of(name).text for name in names]
        return {
            "island": np.array(names, object)[self.labels],
            "island_label": np.array(texts, object)[self.labels],
        }

    @classmethod
    def on_map(cls, coords: Floats) -> "Grouping":
        labels = find_islands(coords)
        where = "in patches too small to test"
        if labels.max() + 1 == MOST_ISLANDS:
            where += f", or on islands past the {MOST_ISLANDS} largest"
        loose = int((labels < 0).sum())
        notes = (f"{counted(loose, 'row')} in no island: {where}.",) if loose else ()
        return cls(tuple(ascii_uppercase[: labels.max() + 1]), labels, None, notes, "map")

    @classmethod
    def by_values(cls, column: "pd.Series[Any]") -> "Grouping":
        text, name = as_text(column), None if column.name is None else str(column.name)
        counts = text[text != ""].value_counts()
        marks = unassigned_among(counts.index)
        counts = counts.drop(marks)
        if len(counts) < 2 or counts.iloc[0] < 2:
            called = quoted(name) if name else "The list of labels"
            raise InputError(
                f"{called} has {counted(len(counts), 'value')} in "
                f"{len(text):,} rows, so it names no groups. Choose a column whose values repeat."
            )
        names = counts.index[:MOST_ISLANDS].sort_values(key=in_natural_order)
        labels = names.get_indexer(pd.Index(text)).astype(np.int64)
        reasons = [f"marked {mark}" for mark in marks]
        if (text == "").any():
            reasons.append("blank")
        if len(counts) > MOST_ISLANDS:
            reasons.append(f"with a value past the {MOST_ISLANDS} commonest")
        loose = int((labels < 0).sum())
        notes = (f"{counted(loose, 'row')} in no group: {', or '.join(reasons)}.",) if loose else ()
        return cls(tuple(names), labels, name, notes, "labels", untested=len(counts) - len(names))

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


def grouping_by_column(reference: Reference, name: str, labels_from: str | None = None) -> Grouping:
    return Grouping.by_values(column_of(reference, name)).with_origin(reference, labels_from)


def unassigned_among(values: "pd.Index[str]") -> list[str]:
    """-1 and "noise", unless -1 is one of two classes or a step of a scale that goes lower."""
    marks = values[values.str.fullmatch(_UNASSIGNED)]
    others = values.difference(marks)
    goes_lower = others.str.fullmatch(rf"(?i:{_BELOW_ZERO}\d+)").any()
    return [] if len(others) < 2 or goes_lower else list(marks)
