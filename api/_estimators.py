"""The map of a fitted umap-learn, openTSNE or scikit-learn object, and how it was made."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.data.choices import MAP_DIMENSIONS
from mapcheck.compute.data.recorded import METRIC_ALIASES
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.maps.registry import METHODS


@dataclass(frozen=True)
class Making:
    name: str = "given map"
    """For its column, by which its method is known again."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """Those that its reruns should share."""
    metric: str | None = None


def is_estimator(given: Any) -> bool:
    return hasattr(given, "fit") and not isinstance(given, pd.DataFrame | pd.Series)


def making_of(given: Any) -> Making:
    if affinities := getattr(given, "affinities", None) if isinstance(given, np.ndarray) else None:
        # What openTSNE's `fit` returns.
        sizes = getattr(affinities, "perplexities", getattr(affinities, "perplexity", None))
        metric = getattr(getattr(affinities, "knn_index", None), "metric", None)
        scale = {} if sizes is None else {"perplexity": float(np.min(sizes))}
        return Making("fitted t-SNE", scale, _as_metric(metric))
    if not is_estimator(given):
        return Making()
    model = _last_step(given)
    kind = type(model).__name__
    method = METHODS.get(kind.lower())
    names = [one.name for one in method.parameters()] if method else []
    values = {name: getattr(model, name, None) for name in names}
    parameters: dict[str, Any] = {
        n: v for n, v in values.items() if isinstance(v, int | float | np.number)
    }
    if "min_dist" in parameters:
        parameters["min_dist"] = min(parameters["min_dist"] / getattr(model, "spread", 1), 1)
    metric = _as_metric(getattr(model, "metric", None))
    if metric == "minkowski":
        metric = {1: "manhattan", 2: "euclidean"}.get(getattr(model, "p", 2), metric)
    return Making(f"fitted {method.label if method else kind}", parameters, metric)


def coordinates_of(given: Any, reference: Reference, notes: list[str]) -> Any:
    """Those that it was fitted to, or else those that it gives the data."""
    model = _last_step(given)
    kind, coords = type(model).__name__, getattr(model, "embedding_", None)
    if coords is None:
        if not (hasattr(given, "transform") and hasattr(given, "n_features_in_")):
            raise InputError(
                f"This {kind} holds no map. Fit it first, or give the coordinates that it returned."
            )
        coords = _transformed(given, reference, notes)
    if np.ndim(coords) == 2 and (width := np.shape(coords)[1]) > max(MAP_DIMENSIONS):
        notes.append(f"The map is the first two of the {width} axes of your {kind}.")
        return np.asarray(coords)[:, :2]
    return coords


def _last_step(given: Any) -> Any:
    """Of a scikit-learn pipeline."""
    return given.steps[-1][1] if hasattr(given, "named_steps") else given


def _as_metric(metric: Any) -> str | None:
    return METRIC_ALIASES.get(metric, metric) if isinstance(metric, str) else None


def _transformed(model: Any, reference: Reference, notes: list[str]) -> Any:
    kind, width = type(model).__name__, model.n_features_in_
    inputs = {name: one for name, one in _inputs(model, reference) if one.shape[1] == width}
    if not inputs:
        raise InputError(
            f"This {kind} was fitted on {counted(width, 'column')}, and the data has "
            f"{reference.matrix.shape[1]:,}. Give the coordinates that it returned."
        )
    name = min(inputs, key=lambda name: _misfit(model, inputs[name]))
    values = inputs[name]
    if not sparse.issparse(values) and pd.isna(values).any(axis=None):
        known = np.flatnonzero(~np.asarray(pd.isna(values)).any(axis=1))
    else:
        known = np.arange(values.shape[0])
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        placed = model.transform(values.iloc[known] if hasattr(values, "iloc") else values[known])
    placed = placed.toarray() if sparse.issparse(placed) else np.asarray(placed)
    coords = np.full((values.shape[0], placed.shape[1]), np.nan)
    coords[known] = placed
    notes.append(f"The map is your {kind} applied to {name}.")
    return coords


def _inputs(model: Any, reference: Reference) -> Iterator[tuple[str, Any]]:
    """What it may have been fitted on, the likeliest first."""
    table, vectors = reference.dataset.table, reference.dataset.vectors
    fitted_on = list(getattr(model, "feature_names_in_", ()))
    with suppress(InputError):
        if fitted_on:
            named = table[reference.dataset.find(fitted_on)]
            yield "the columns that it names", named.set_axis(fitted_on, axis=1)
    features = table[reference.having("feature")]
    if features.select_dtypes("number").shape == features.shape:
        yield "the features as they stand", features.to_numpy(float)
    for name in sorted(vectors, key=lambda name: name not in reference.shares):
        yield name, vectors[name].values
    yield "the features as mapcheck prepared them", reference.matrix


def _misfit(model: Any, values: Any) -> float:
    """How far its means are from those that the model was fitted to, where it keeps them."""
    first = model.steps[0][1] if hasattr(model, "named_steps") else model
    if (means := getattr(first, "mean_", None)) is None:
        return 0
    found = values.mean(axis=0) if sparse.issparse(values) else np.nanmean(values, axis=0)
    # Rounded, so that of two inputs that are alike the likelier is taken.
    return round(float(np.abs(np.ravel(found) - means).mean()), 4)
