"""Which of several clusterings is the finest whose clusters all have boundaries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.names import names_a_clustering, phrase_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP, PARTED, Kind, pairs_of
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.detect import MOST_ISLANDS
from mapcheck.compute.evidence.islands.grouping import Grouping

Verdict = Literal["supported", "not supported", "cannot tell"]
_RESOLUTION = re.compile(r"(?i)(res|resolution|k)[\W_]*\d")
_NAMED = 3
_FEWEST_ROWS_PER_CLUSTER = 5


@dataclass(frozen=True)
class Clustering:
    name: str
    clusters: int
    verdict: Verdict
    why: str
    merge: list[list[str]]
    """Sets of clusters that have no boundary among them."""


def family_in(reference: Reference) -> list[str]:
    """Columns that look like clusterings, if there are several."""
    found = []
    for name in reference.annotations:
        if names_a_clustering(phrase_of(name)) or _RESOLUTION.match(name):
            column = column_of(reference, name)
            is_a_measure = column.dtype.kind == "f" and (column.dropna() % 1 != 0).any()
            if not is_a_measure and column.nunique() * _FEWEST_ROWS_PER_CLUSTER <= len(column):
                found.append(name)
    return found if found[1:] else []


def coarsest_first(columns: Mapping[str, "pd.Series[Any]"]) -> dict[str, Grouping]:
    groupings = {name: _grouping(column.rename(name)) for name, column in columns.items()}
    return dict(sorted(groupings.items(), key=lambda item: len(item[1].names) + item[1].untested))


def verdict_on(
    name: str, grouping: Grouping, kinds: Sequence[Kind] | None, continua: Sequence[Sequence[int]]
) -> Clustering:
    """`kinds` is None if there was no time to test it."""
    names, count = grouping.names, len(grouping.names) + grouping.untested
    if count < 2:
        return Clustering(name, count, "cannot tell", "one cluster has no boundary to test", [])
    if kinds is None:
        return Clustering(name, count, "cannot tell", "the time ran out before it was tested", [])
    pairs = list(zip(pairs_of(len(names)), kinds, strict=True))
    if level := [pair for pair, kind in pairs if kind == "none"]:
        sets = [one for one in continua if one[1:]] or level
        merge = [[names[n] for n in one] for one in sets]
        said = "; ".join(f"{_some(one, 6)} are one continuum" for one in merge[:_NAMED])
        more = f"; and {counted(len(merge) - _NAMED, 'more such set')}" * (len(merge) > _NAMED)
        return Clustering(name, count, "not supported", f"clusters {said}{more}", merge)
    doubts = []
    small = set(np.flatnonzero(grouping.sizes < FEWEST_IN_A_GROUP).tolist())
    if small:
        which = _some([names[n] for n in sorted(small)], _NAMED)
        doubts.append(f"under {FEWEST_IN_A_GROUP} rows are too few to test (cluster {which})")
    if unsure := [pair for pair, kind in pairs if kind not in PARTED and small.isdisjoint(pair)]:
        which = _some([f"{names[a]} against {names[b]}" for a, b in unsure], _NAMED)
        doubts.append(f"the test is undecided for cluster {which}")
    if grouping.untested:
        doubts.append(f"only its {MOST_ISLANDS} largest clusters can be tested")
    if doubts:
        return Clustering(name, count, "cannot tell", "; ".join(doubts), [])
    loose = int((grouping.labels < 0).sum())
    aside = f", with {counted(loose, 'row')} in no cluster" * bool(loose)
    return Clustering(name, count, "supported", f"every pair of clusters has a boundary{aside}", [])


def finest_of(clusterings: Sequence[Clustering]) -> Clustering | None:
    supported = (one for one in clusterings if one.verdict == "supported")
    return max(supported, key=lambda one: one.clusters, default=None)


def on_clusterings(clusterings: Sequence[Clustering]) -> str:
    """They come coarsest first."""
    finest = finest_of(clusterings)
    finer = [one for one in clusterings if one.clusters > (finest.clusters if finest else 1)]
    unsure = [one.name for one in finer if one.verdict == "cannot tell"]
    failing = next((one for one in finer if one.verdict == "not supported"), None)
    if finest:
        size = counted(finest.clusters, "cluster")
        said = [f"The finest clustering that the data supports is {finest.name} ({size})."]
    elif failing and not unsure:
        said = ["The data supports none of the clusterings."]
    elif clusterings:
        said = ["None of the clusterings is shown to be supported."]
    else:
        return ""
    if failing:
        said.append(f"In {failing.name}, {failing.why}.")
    if unsure:
        said.append(f"Cannot tell for {_some(unsure, _NAMED)}.")
    return " ".join(said)


def _grouping(column: "pd.Series[Any]") -> Grouping:
    """The lowest resolution often finds one cluster, which is no error."""
    text = as_text(column)
    if len(values := text[text != ""].unique()) == 1:
        return Grouping((str(values[0]),), np.where(text != "", 0, -1), source="labels")
    return Grouping.by_values(column)


def _some(names: Sequence[str], most: int) -> str:
    return joined([*names[:most], *([f"{len(names) - most} more"] if len(names) > most else [])])
