"""The public functions on islands."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.building import build_reference
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.evidence.assessing import assess
from mapcheck.compute.evidence.boundary import Boundary, Terrain
from mapcheck.compute.evidence.grouping import Grouping, grouping_by_column
from mapcheck.compute.evidence.report import Report
from mapcheck.compute.maps.mapper import Mapper
from mapcheck.compute.maps.methods import FEWEST_ROWS, PCA, method_for
from mapcheck.compute.maps.space import as_metric
from mapcheck.functions import Map, load, reference_space


def boundary(
    data: Reference | ArrayLike, rows_a: ArrayLike, rows_b: ArrayLike, metric: str | None = None
) -> Boundary:
    """What lies between two groups: `kind` is "gap", "valley", "none" or "unknown".

    The groups are row positions or masks. All the rows are looked at, those between them too.
    """
    matrix, chosen = reference_space(data, metric, FEWEST_ROWS)
    a, b = _positions(rows_a, "rows_a", len(matrix)), _positions(rows_b, "rows_b", len(matrix))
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
    reference = data if isinstance(data, Reference) else load(data, metric=metric)
    if metric and as_metric(metric) != reference.metric:
        reference = build_reference(reference.dataset, reference.choices.but(metric=metric))
    mapper, method = Mapper(reference.matrix, reference.metric), method_for("umap", len(reference))
    if isinstance(groups, Map) and groups.method != "pca":
        method = method_for(groups.method, len(reference), **groups.parameters)
    assert not isinstance(method, PCA)
    given = mapper.fit(method).coords if groups is None else groups
    return assess(reference, mapper, _grouping(reference, given), method if stability else None)


def _grouping(reference: Reference, groups: Any) -> Grouping:
    rows = len(reference)
    if isinstance(groups, str):
        return grouping_by_column(reference, groups)
    if isinstance(groups, Mapping):
        named = {
            str(name): _positions(members, quoted(name), rows) for name, members in groups.items()
        }
        return Grouping.of_lassos(named, rows)
    values = groups.coords if isinstance(groups, Map) else np.asarray(groups)
    if values.ndim and len(values) == len(reference.dataset.table):
        values = values[reference.positions]
    if values.shape not in ((rows,), (rows, 2)):
        raise InputError(
            f"The groups have the shape {values.shape}, but the data has {rows:,} rows. "
            "Give a label, or two coordinates, for each."
        )
    if values.ndim == 2:
        return Grouping.on_map(as_matrix(values, "The map"))
    return Grouping.by_values(pd.Series(values))


def _positions(given: ArrayLike, name: str, rows: int) -> Ints:
    values = np.asarray(list(given) if isinstance(given, set | frozenset) else given)
    if values.dtype == bool and values.shape == (rows,):
        values = np.flatnonzero(values)
    if not values.size:
        raise InputError(f"{name} holds no rows.")
    if values.dtype.kind not in "iu":
        raise InputError(f"{name} should be row positions, or a mask of all {rows:,} rows.")
    if len(outside := values[(values < 0) | (values >= rows)]):
        raise InputError(f"{name} holds {outside[0]}, but the rows run from 0 to {rows - 1:,}.")
    return np.unique(values).astype(np.int64)
