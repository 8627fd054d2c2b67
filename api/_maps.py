"""The public functions. Those that need the heavy libraries import them when called."""

import operator
import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd
from numpy.typing import ArrayLike

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.dataset import Reading
from mapcheck.compute.data.loading import Source, load_dataset
from mapcheck.compute.data.matrix import as_matrix, check_finite
from mapcheck.compute.data.preprocess.pipeline import build_reference, check_rows_differ
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, as_input_error, counted, quoted
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.registry import FEWEST_ROWS, Limits, method_for
from mapcheck.compute.neighbours.space import Metric, as_metric, undefined_rows, why_undefined

if TYPE_CHECKING:
    from mapcheck.app.server.dashboard import Dashboard

_DEFAULT_MAX_K = 50


@dataclass(frozen=True, eq=False)
class Map:
    """Coordinates, and what made them."""

    coords: Floats = field(repr=False)
    method: str
    parameters: dict[str, Any]
    metric: str | None
    """None for PCA, which ignores it."""
    explained_variance: float | None
    neighbour_recall: float | None
    """Only where the neighbours were approximate: the share of the true ones, on a sample."""


@contextmanager
def _with_text_type() -> Iterator[None]:
    """The readers need pandas' text type, which some users switch off for older libraries."""
    with ExitStack() as stack:
        if pd.Series([""]).dtype == object:
            stack.enter_context(
                warnings.catch_warnings(action="ignore", category=DeprecationWarning)
            )
            stack.enter_context(pd.option_context("future.infer_string", True))
        yield


@_with_text_type()
def load(
    source: Source,
    *,
    meta: Source | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    transpose: bool = False,
    features: Sequence[str] = (),
    exclude: Sequence[str] = (),
    categories: bool = False,
    coding: str | None = None,
    missing: str | None = None,
    log: Sequence[str] | bool = False,
    batch: Sequence[str] | None = None,
    scale: str | None = None,
    weights: Mapping[str, float] | None = None,
    components: int | None = None,
    sample: int | None = None,
    metric: str | None = None,
    map: Sequence[str] = (),
) -> Reference:
    """Open a file, a DataFrame, an AnnData or an array, and build its reference space.

    The options are those of the command line. `warnings` on the result says what was skipped,
    filled or left out.
    """
    with as_input_error():
        named = None if sheet is None else str(sheet)
        reading = Reading(sheet=named, header=header, encoding=encoding, transpose=transpose)
    dataset = load_dataset(
        source,
        meta,
        reading,
        features=features,
        exclude=exclude,
        categories=categories,
        coding=coding,
        missing=missing,
        log=log,
        batch=batch,
        scale=scale,
        weights=weights,
        components=components,
        sample=sample,
        metric=metric,
        map=map,
    )
    return build_reference(dataset)


def project(
    data: Reference | ArrayLike, method: str, *, metric: str | None = None, **parameters: Any
) -> Map:
    """Fit "pca", "tsne" (perplexity) or "umap" (n_neighbors, min_dist).

    The last two also take `seed`, and `init`: "pca", "random" or "library". For "tsne",
    `gradient="stock"` gives openTSNE's own gradient and schedule, which are several times slower.
    """
    from mapcheck.compute.maps.mapper import Mapper

    matrix, chosen = reference_space(data, metric, FEWEST_ROWS)
    spec = method_for(method, len(matrix), **parameters)
    check_rows_differ(matrix)
    layout = Mapper(matrix, chosen).fit(spec)
    used = None if spec.name == "pca" else chosen
    settings = spec.model_dump(exclude={"name"})
    return Map(
        layout.coords, spec.name, settings, used, layout.explained_variance, layout.neighbour_recall
    )


def fidelity(
    data: Reference | ArrayLike,
    coords: Map | ArrayLike,
    max_k: int | None = None,
    metric: str | None = None,
    *,
    exact: bool = False,
) -> Fidelity:
    """Trustworthiness, continuity and overlap of a map, for k = 1..max_k.

    `max_k` is 50 by default, or less where the rows are too few: it must be under half of them.
    The scores are exact up to 100,000 rows. Beyond, they are `estimated`, unless `exact` is set.
    """
    from mapcheck.compute.maps.mapper import Mapper

    matrix, chosen = reference_space(data, metric, fewest=3)
    points = as_matrix(
        coords.coords if isinstance(coords, Map) else coords, "The map", finite=False
    )
    if isinstance(data, Reference) and len(points) == len(data.dataset.table):
        points = points[data.positions]
    if len(points) != len(matrix):
        raise InputError(
            f"The data has {counted(len(matrix), 'row')} and the map has {len(points):,}. "
            "Give one point for each row."
        )
    check_finite(points, "The map")
    limits = Limits(len(matrix))
    try:
        max_k = min(_DEFAULT_MAX_K, limits.k) if max_k is None else operator.index(max_k)
    except TypeError:
        raise InputError(f"max_k is {quoted(max_k)}, but it should be a whole number.") from None
    limits.check_k("max_k", max_k)
    return Mapper(matrix, chosen).score([points], max_k, exact)[0]


def show(
    data: Reference | Source | None = None,
    *,
    port: int | None = None,
    browser: bool = True,
    block: bool | None = None,
) -> "Dashboard":
    """Open the dashboard. A script waits here until Ctrl-C; a notebook or a prompt carries on.

    `block` overrides that. The result has `url` and `stop()`.
    """
    from mapcheck.app.server.dashboard import Dashboard

    reference = data if data is None or isinstance(data, Reference) else load(data)
    dashboard = Dashboard(reference, port=port)
    dashboard.announce(browser)
    interactive = "ipykernel" in sys.modules or hasattr(sys, "ps1")
    if not interactive if block is None else block:
        dashboard.wait()
    return dashboard


def reference_space(
    data: Reference | ArrayLike, metric: str | None, fewest: int
) -> tuple[Floats, Metric]:
    if isinstance(data, Reference):
        return data.matrix, as_metric(metric or data.metric)
    if isinstance(data, str | os.PathLike):
        raise InputError(f"{quoted(str(data))} is a path. Open it with mapcheck.load first.")
    matrix = as_matrix(data, "The data")
    if len(matrix) < fewest:
        raise InputError(
            f"The data has {counted(len(matrix), 'row')}; at least {fewest} are needed."
        )
    chosen = as_metric(metric or "euclidean")
    if aimless := int(undefined_rows(matrix, chosen).sum()):
        warnings.warn(
            f"{counted(aimless, 'row')} {why_undefined(chosen)} have no {chosen} distance, and "
            "count as equal to each other and unrelated to the rest. load() leaves them out.",
            stacklevel=3,
        )
    return matrix, chosen
