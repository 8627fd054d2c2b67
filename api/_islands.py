"""The public functions on islands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mapcheck._arguments import as_method, as_reference, as_rows, per_row
from mapcheck._maps import Map, reference_space
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs
from mapcheck.compute.evidence.boundary.pairs import DecidedBy, Kind
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.islands.verdicts import pairs_in
from mapcheck.compute.jobs.study import LocalRunner
from mapcheck.compute.maps.registry import FEWEST_ROWS
from mapcheck.compute.studies.island_study import assess
from mapcheck.compute.studies.map_tasks import plan_map


@dataclass(frozen=True, eq=False)
class Boundary:
    kind: Kind
    rows_between: Ints = field(repr=False)
    """From the first group to the second: the chain of a valley, or the strays of a gap."""
    density_ratio: float | None
    """The density where it is thinnest between them, as a share of the thinner side's."""
    density_interval: tuple[float, float] | None
    """Its 90% confidence interval."""
    overlap: float | None
    """The share of held-out rows that their neighbours take for the other group."""
    decided_by: DecidedBy
    estimated: bool = field(repr=False)
    """Whether a sample of the rows was tested."""


def boundary(
    data: Reference | ArrayLike, rows_a: ArrayLike, rows_b: ArrayLike, metric: str | None = None
) -> Boundary:
    """What lies between two groups: `kind` is "gap", "valley", "none" or "unknown".

    The groups are row positions or masks. All the rows are looked at, those between them too.
    """
    matrix, chosen = reference_space(data, metric, FEWEST_ROWS)
    a, b = as_rows(rows_a, "rows_a", len(matrix)), as_rows(rows_b, "rows_b", len(matrix))
    if both := len(np.intersect1d(a, b)):
        raise InputError(f"The groups share {counted(both, 'row')}. Put each row in one at most.")
    grouping = Grouping.of_lassos({"a": a, "b": b}, len(matrix))
    [pair] = pairs_in(grouping, judge_pairs(matrix, chosen, grouping.labels), [])
    measures = pair.density_ratio, pair.density_interval, pair.overlap
    return Boundary(pair.boundary, pair.rows_between, *measures, pair.decided_by, pair.estimated)


def islands(
    data: Reference | ArrayLike,
    groups: str | Map | Mapping[str, ArrayLike] | ArrayLike | None = None,
    *,
    metric: str | None = None,
    stability: bool = True,
    labels_from: str | None = None,
) -> Report:
    """Judge the islands of a map, by default a UMAP, or some groups.

    `groups` is a map or its coordinates, a column's name, a label for each row, or names with their
    rows. `stability` fits twelve more maps. `labels_from` is "features" for a clustering and
    "elsewhere" for known classes; it changes the words, never a boundary, and is guessed if None.
    """
    reference, runner = as_reference(data, metric), LocalRunner()
    method = as_method(
        reference, groups if isinstance(groups, Map) and groups.method != "pca" else "umap"
    )
    given = runner.result(plan_map(reference, method).layout).coords if groups is None else groups
    grouping = _grouping(reference, given).with_origin(reference, labels_from)
    return assess(runner, reference, grouping, method if stability else None)


def _grouping(reference: Reference, groups: Any) -> Grouping:
    rows = len(reference)
    if isinstance(groups, str):
        return Grouping.by_values(column_of(reference, groups))
    if isinstance(groups, Mapping):
        named = {
            str(name): as_rows(members, quoted(name), rows) for name, members in groups.items()
        }
        return Grouping.of_lassos(named, rows)
    values = per_row(reference, groups.coords if isinstance(groups, Map) else np.asarray(groups))
    if values.shape not in ((rows,), (rows, 2)):
        raise InputError(
            f"The groups have the shape {values.shape}, but the data has {rows:,} rows. "
            "Give a label, or two coordinates, for each."
        )
    if values.ndim == 2:
        return Grouping.on_map(as_matrix(values, "The map"))
    return Grouping.by_values(pd.Series(values))
