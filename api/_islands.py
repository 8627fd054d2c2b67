"""`mapcheck.islands` and `mapcheck.boundary`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mapcheck._arguments import Map, as_map, as_points, as_reference, as_rows, per_row
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs
from mapcheck.compute.evidence.boundary.pairs import DecidedBy, Kind, unjudged
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.islands.verdicts import pairs_in
from mapcheck.compute.evidence.naming.captions import captioned
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.maps.registry import USUAL_METHOD
from mapcheck.compute.progress import no_progress
from mapcheck.compute.studies.island_study import assess, islands_of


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
    """Test what lies between two groups of rows in the reference space.

    All the rows are looked at, so leaving out those between the groups makes no gap.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    rows_a, rows_b : array of int, or boolean mask
        The two groups, by position from 0. They may not share a row.
    metric : str, optional
        By default that of the data.

    Returns
    -------
    Boundary
        Its `kind` is "gap" (separate), "valley" (distinct, with some rows between), "none" (one
        continuum) or "unknown" (cannot tell). It also has `rows_between`, `density_ratio`,
        `density_interval`, `overlap`, `decided_by` and `estimated`.

    Examples
    --------
    >>> mapcheck.boundary(data, labels == 0, labels == 1).kind
    """
    points = as_points(data, metric, FEWEST_ROWS)
    matrix = points.matrix
    a, b = as_rows(rows_a, "rows_a", len(matrix)), as_rows(rows_b, "rows_b", len(matrix))
    if both := len(np.intersect1d(a, b)):
        raise InputError(f"The groups share {counted(both, 'row')}. Put each row in one at most.")
    grouping = Grouping.of_lassos({"a": a, "b": b}, len(matrix))
    if isinstance(points, Reference) and points.is_only_a_map:
        judged = unjudged(2, no_progress)
    else:
        judged = judge_pairs(matrix, points.metric, grouping.labels)
    [pair] = pairs_in(grouping, judged, [])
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
    """Say which islands of a map, or which groups, are real.

    The verdicts come from the reference space, not from the map.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    groups : Map, coordinates, str, labels or dict, optional
        A map, whose islands are found; a column's name; a label for each row; or names with their
        rows. By default, the islands of a UMAP. Those of a 3-D map are found on its first two axes.
    metric : str, optional
        By default that of the data.
    stability : bool, default True
        Whether to fit twelve more maps, to see if each group comes back. A `Map` is rerun by its
        own method, and bare coordinates by the stock UMAP.
    labels_from : {"features", "elsewhere"}, optional
        A clustering, or known classes. It changes the words and never a verdict. By default it is
        guessed.

    Returns
    -------
    Report
        With a `summary`, `islands` (each with `name`, `label`, `rows`, `typical_rows`, `keywords`,
        `markers`, `boundary`, `nearest`, `stability` and `explained_by`), `pairs`, `continua`,
        `findings` and `notes`.

    Examples
    --------
    >>> print(mapcheck.islands(data).summary)
    >>> mapcheck.islands(data, "cluster", stability=False).pairs[0].boundary
    """
    reference, runner = as_reference(data, metric), LocalRunner()
    is_map = isinstance(groups, Map) or (not isinstance(groups, Mapping) and np.ndim(groups) == 2)  # type: ignore[arg-type]
    source: Any = groups if is_map else USUAL_METHOD
    spec, tasks = as_map(reference, source)
    if is_map or groups is None:
        grouping = islands_of(spec, runner.result(tasks.layout))
    else:
        grouping = _grouping(reference, groups)
    rerun_with = reference.rerun_method(spec, {}) if stability else None
    grouping = captioned(reference, grouping.with_origin(reference, labels_from))
    return assess(runner, reference, grouping, rerun_with)


def _grouping(reference: Reference, groups: Any) -> Grouping:
    rows = len(reference)
    if isinstance(groups, str):
        return Grouping.by_values(column_of(reference, groups))
    if isinstance(groups, Mapping):
        named = {
            str(name): as_rows(members, quoted(name), rows) for name, members in groups.items()
        }
        return Grouping.of_lassos(named, rows)
    values = per_row(reference, np.asarray(groups))
    if values.shape != (rows,):
        raise InputError(
            f"The groups have the shape {values.shape}, but the data has {rows:,} rows. "
            "Give a label, or two coordinates, for each."
        )
    return Grouping.by_values(pd.Series(values))
