"""`mapcheck.islands` and `mapcheck.boundary`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mapcheck._arguments import Map, as_grouping, as_map, as_points, as_reference, as_rows
from mapcheck._progress import new_runner, new_stage
from mapcheck._results.island_results import Boundary, Report
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs
from mapcheck.compute.evidence.boundary.pairs import unjudged
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.sentences import of_pair
from mapcheck.compute.evidence.islands.verdicts import pairs_in
from mapcheck.compute.evidence.naming.captions import captioned
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.maps.registry import USUAL_METHOD
from mapcheck.compute.progress import no_progress
from mapcheck.compute.studies.island_study import assess, islands_of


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
        `density_interval`, `overlap`, `decided_by`, `estimated` and a `summary`.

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
        with new_stage()("Judging the boundary"):
            judged = judge_pairs(matrix, points.metric, grouping.labels)
    [pair] = pairs_in(grouping, judged, [])
    measures = pair.density_ratio, pair.density_interval, pair.overlap
    found = pair.decided_by, pair.estimated, of_pair(pair, grouping)
    return Boundary(pair.boundary, pair.rows_between, *measures, *found)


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
        `markers`, `differences`, `rule`, `boundary`, `nearest`, `stability` and `explained_by`),
        `pairs`, `continua`, `findings` and `notes`.

    Examples
    --------
    >>> print(mapcheck.islands(data).summary)
    >>> mapcheck.islands(data, "cluster", stability=False).pairs[0].boundary
    """
    reference, runner = as_reference(data, metric), new_runner()
    is_map = isinstance(groups, Map) or (not isinstance(groups, Mapping) and np.ndim(groups) == 2)  # type: ignore[arg-type]
    source: Any = groups if is_map else USUAL_METHOD
    spec, tasks = as_map(reference, source)
    coords, described = None, ""
    if is_map or groups is None:
        layout = runner.in_stages(tasks.layout)
        grouping = islands_of(spec, layout)
        coords, described = layout.coords, spec.described(len(reference))
    else:
        grouping = as_grouping(reference, groups)
    rerun_with = reference.rerun_method(spec, {}) if stability else None
    grouping = captioned(reference, grouping.with_origin(reference, labels_from))
    report = assess(runner, reference, grouping, rerun_with)
    return Report._of(report, reference, grouping, coords, described)
