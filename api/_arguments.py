"""What the public functions on evidence take, checked and in the form that the studies need."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mapcheck._maps import Map, load, reference_space
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.matrix import as_matrix, check_finite
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import TSNE, UMAP, method_for
from mapcheck.compute.neighbours.space import as_metric
from mapcheck.compute.studies.map_tasks import Task, given_map, plan_map

Data = Reference | ArrayLike
Word = TypeVar("Word", bound=str)


def as_reference(data: Data, metric: str | None = None) -> Reference:
    """A bare array or frame of numbers is the reference space as it stands."""
    if not isinstance(data, Reference):
        return load(reference_space(data, metric, 1)[0], scale="none", metric=metric or "euclidean")
    if metric and as_metric(metric) != data.metric:
        return build_reference(data.dataset, data.choices.but(metric=metric))
    return data


def as_method(reference: Reference, method: str | Map, **parameters: Any) -> TSNE | UMAP:
    """A map stands for the method and parameters that made it."""
    if isinstance(method, Map):
        return as_method(reference, method.method, **{**method.parameters, **parameters})
    found = method_for(method, len(reference), **parameters)
    if not isinstance(found, TSNE | UMAP):
        raise InputError("PCA has no scale or seed to vary. Use 'tsne' or 'umap'.")
    return found


def as_layout(reference: Reference, given: str | Map | ArrayLike) -> tuple[str, Task[Layout]]:
    """From a method's name, a map or coordinates. Coordinates are named "own"."""
    if isinstance(given, str):
        method = (
            None if given == "own" and reference.choices.map else method_for(given, len(reference))
        )
        return method.name if method else "own", plan_map(reference, method).layout
    coords = as_matrix(given.coords if isinstance(given, Map) else given, "The map", finite=False)
    coords = per_row(reference, coords)
    if coords.shape != (len(reference), 2):
        raise InputError(
            f"The map has the shape {coords.shape}. "
            f"Give two coordinates for each of the {len(reference):,} rows."
        )
    check_finite(coords, "The map")
    return given.method if isinstance(given, Map) else "own", given_map(coords)


def as_layouts(
    reference: Reference, maps: Sequence[str | Map | ArrayLike]
) -> Mapping[str, Task[Layout]]:
    found = dict(as_layout(reference, given) for given in maps or ("pca", "tsne", "umap"))
    if len(found) < len(maps):
        raise InputError("Two of the maps are by the same method. Give them in separate calls.")
    return found


def per_row(reference: Reference, values: Any) -> Any:
    """Values for all of a dataset's rows, cut to those in use."""
    is_whole = values.ndim and len(values) == len(reference.dataset.table)
    return values[reference.positions] if is_whole else values


def one_of(name: str, given: object, words: Sequence[Word]) -> Word:
    for word in words:
        if word == str(given).lower():
            return word
    raise InputError(f"{name} is {quoted(given)}, but it should be one of: {', '.join(words)}.")


def as_rows(given: ArrayLike, name: str, rows: int) -> Ints:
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
