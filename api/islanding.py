"""The public functions on islands."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mapcheck.arguments import as_method, as_reference, as_rows, per_row
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.evidence.boundary import Boundary, Terrain
from mapcheck.compute.evidence.grouping import Grouping, grouping_by_column
from mapcheck.compute.evidence.report import Report
from mapcheck.compute.maps.methods import FEWEST_ROWS
from mapcheck.compute.runtime.studies.islands import assess
from mapcheck.compute.runtime.studies.study import Here
from mapcheck.compute.runtime.tasks import plan
from mapcheck.functions import Map, reference_space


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
    return Terrain(matrix, chosen).between(a, b)[0]


def islands(
    data: Reference | ArrayLike,
    groups: str | Map | Mapping[str, ArrayLike] | ArrayLike | None = None,
    *,
    metric: str | None = None,
    stability: bool = True,
) -> Report:
    """Judge the islands of a map, by default a UMAP, or some groups.

    `groups` is a map or its coordinates, a column's name, a label for each row, or names with their
    rows. `stability` fits twelve more maps.
    """
    reference, here = as_reference(data, metric), Here()
    method = as_method(
        reference, groups if isinstance(groups, Map) and groups.method != "pca" else "umap"
    )
    given = here.result(plan(reference, method).layout).coords if groups is None else groups
    return assess(here, reference, _grouping(reference, given), method if stability else None)


def _grouping(reference: Reference, groups: Any) -> Grouping:
    rows = len(reference)
    if isinstance(groups, str):
        return grouping_by_column(reference, groups)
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
