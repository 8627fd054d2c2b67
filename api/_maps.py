"""`mapcheck.project` and `mapcheck.fidelity`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from mapcheck._arguments import Map, as_k, as_points, fitting, per_row
from mapcheck._progress import new_runner
from mapcheck._results.map_results import Fidelity, Setting
from mapcheck._rows import Rows
from mapcheck.compute.data.matrix import as_matrix, check_finite
from mapcheck.compute.data.preprocess.pipeline import check_rows_differ
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import FEWEST_ROWS
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.neighbours.metrics import metric_named
from mapcheck.compute.studies.map_tasks import Points, fit_task, given_map, scores_task

_DEFAULT_MAX_K = 50
_FEWEST_ROWS_SCORED = 3


def project(
    data: Reference | ArrayLike,
    method: str | Setting,
    *,
    metric: str | None = None,
    **parameters: Any,
) -> Map:
    """Fit a 2-D map.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        From `load`. A bare array is the reference space as it stands.
    method : str
        "pca", "tsne", "umap" or, with the extra of that name, "pacmap". Or the `best` of `tune`.
    metric : str, optional
        By default that of the data, which for an array is "euclidean".
    **parameters
        All but PCA take `seed` (0) and `init`: "pca", "random" or "library".
        t-SNE takes `perplexity` (30) and `gradient`: "fast", or "stock" for openTSNE's own.
        UMAP takes `n_neighbors` (15), `min_dist` (0.1), `densmap` and `layout`: "fast", or "stock"
        for umap-learn's classic layout and spectral start. PaCMAP takes `n_neighbors` (10).

    Returns
    -------
    Map
        With `coords`, of shape (n_rows, 2), centred and turned to match the PCA. Also `method`,
        `parameters`, `variant`, `metric`, `explained_variance` and `neighbour_recall`.

    Examples
    --------
    >>> data = mapcheck.load("table.csv")
    >>> mapcheck.project(data, "umap", layout="stock", seed=1).coords
    """
    if isinstance(method, Setting):
        parameters, method = method.parameters | parameters, method.method
    points = as_points(data, metric, FEWEST_ROWS)
    fitted = fitting(points, method, parameters)
    check_rows_differ(points.matrix)
    layout = new_runner().in_stages(fit_task(points, fitted, fitted.graph_width))
    return as_result(points, fitted, layout, _rows_of(data, points))


def fidelity(
    data: Reference | ArrayLike,
    coords: Map | ArrayLike,
    max_k: int | None = None,
    metric: str | None = None,
    *,
    exact: bool = False,
) -> Fidelity:
    """Score how well a map keeps each row's k nearest neighbours, for every k up to `max_k`.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    coords : Map or array of shape (n_rows, n_dimensions)
        Any map of it. One of all the rows in the file is cut to the rows in use.
    max_k : int, optional
        Under half the rows. By default 50, or less if the rows are too few.
    metric : str, optional
        In the reference space. On the map, distances are always Euclidean.
    exact : bool, default False
        Beyond 100,000 rows the scores are estimated from a sample, unless this is set.

    Returns
    -------
    Fidelity
        With the arrays `k`, `trustworthiness`, `continuity` and `overlap`, and the number
        `distance_correlation`. If `estimated`, `margin` holds half of each 95% interval.
        `row_errors(k)` gives each row's errors, and `curves(rows)` the scores of some rows.

    References
    ----------
    Venna and Kaski (2006). Local multidimensional scaling. Neural Networks 19, 889-899.

    Examples
    --------
    >>> scores = mapcheck.fidelity(data, mapcheck.project(data, "tsne"))
    >>> scores.trustworthiness[9]  # at k = 10
    """
    points = as_points(data, metric, _FEWEST_ROWS_SCORED)
    given = as_matrix(coords.coords if isinstance(coords, Map) else coords, "The map", finite=False)
    if isinstance(data, Reference):
        given = per_row(data, given)
    if len(given) != len(points):
        raise InputError(
            f"The data has {counted(len(points), 'row')} and the map has {len(given):,}. "
            "Give one point for each row."
        )
    check_finite(given, "The map")
    max_k = as_k(max_k, len(points), "max_k", _DEFAULT_MAX_K)
    [scores] = new_runner().in_stages(scores_task(points, [given_map(given)], max_k, exact))
    return Fidelity._from(scores, _rows=_rows_of(data, points))


def as_result(points: Points, fitted: Method, layout: Layout, rows: Rows) -> Map:
    ignores_metric = isinstance(fitted, PCA) and metric_named(points.metric).norm is not None
    found = Map(
        layout.coords,
        fitted.name,
        fitted.model_dump(),
        None if ignores_metric else points.metric,
        layout.explained_variance,
        layout.neighbour_recall,
    )
    vars(found).update(_rows=rows)
    return found


def _rows_of(data: Reference | ArrayLike, points: Points) -> Rows:
    if isinstance(data, pd.DataFrame):
        return replace(Rows.of(len(data)), index=data.index)
    if isinstance(points, Reference):
        return Rows.of(points)
    return Rows.of(data if isinstance(data, Reference) else len(points))
