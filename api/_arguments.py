"""What the public functions take, checked and in the form that the studies need."""

import operator
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mapcheck._load import load
from mapcheck._results.map_results import Map as Map
from mapcheck._rows import Rows
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import MAP_DIMENSIONS
from mapcheck.compute.data.matrix import as_matrix, check_finite
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference, map_named
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.maps.limits import DEFAULT_K, check_k, most_k
from mapcheck.compute.maps.map_spec import OWN, MapSpec
from mapcheck.compute.maps.method import Method, NeighbourEmbedding
from mapcheck.compute.maps.registry import DEFAULT_METHODS, method_for, method_named, rerunnable
from mapcheck.compute.neighbours.given_distances import from_condensed
from mapcheck.compute.neighbours.metrics import PRECOMPUTED, metric_named
from mapcheck.compute.studies.map_tasks import (
    BareMatrix,
    MapTasks,
    Points,
    plan_given_map,
    plan_map,
)

Data = Reference | ArrayLike
AnyMap = str | Map | ArrayLike
Word = TypeVar("Word", bound=str)


def as_points(data: Data, metric: str | None, fewest: int) -> Points:
    if isinstance(data, Reference):
        measure = metric_named(metric or data.metric)
        if measure.recodes_values or metric_named(data.metric).recodes_values:
            return as_reference(data, metric)
        measure.check(data.matrix)
        return data if measure.name == data.metric else BareMatrix(data.matrix, measure.name)
    if isinstance(data, str | os.PathLike):
        raise InputError(f"{quoted(str(data))} is a path. Open it with mapcheck.load first.")
    measure = metric_named(metric or "euclidean")
    if measure.name == PRECOMPUTED and np.ndim(data) == 1:
        data = from_condensed(np.asarray(data))
    matrix = as_matrix(data, "The data", finite=measure.name != PRECOMPUTED)
    if len(matrix) < fewest:
        raise InputError(
            f"The data has {counted(len(matrix), 'row')}; at least {fewest} are needed."
        )
    measure.check(matrix)
    if undefined := int(measure.undefined_rows(matrix).sum()):
        warnings.warn(
            f"{counted(undefined, 'row')} {measure.why_undefined} have no {measure.name} distance, "
            "and count as equal to each other and unrelated to the rest. load() leaves them out.",
            stacklevel=3,
        )
    return BareMatrix(measure.recoded(matrix, []), measure.name)


def as_reference(data: Data, metric: str | None = None) -> Reference:
    """A bare array or frame of numbers is the reference space as it stands."""
    if not isinstance(data, Reference):
        return load(as_points(data, metric, 1).matrix, scale="none", metric=metric or "euclidean")
    if metric and metric_named(metric).name != data.metric:
        measure, choices = metric_named(metric), data.choices
        changed = (
            choices.with_metric(metric) if measure.recodes_values else choices.but(metric=metric)
        )
        return build_reference(data.dataset, changed)
    return data


def fitting(points: Points, name: str, parameters: dict[str, Any]) -> Method:
    recorded = (
        points.method_parameters(method_named(name).name, {})
        if isinstance(points, Reference)
        else {}
    )
    return method_for(name, len(points), **recorded | parameters)


def as_method(reference: Reference, method: str | Map, **parameters: Any) -> NeighbourEmbedding:
    """A map stands for the method and parameters that made it."""
    if isinstance(method, Map):
        return as_method(reference, method.method, **{**method.parameters, **parameters})
    found = fitting(reference, method, parameters)
    if not isinstance(found, NeighbourEmbedding):
        raise InputError(
            f"{found.label} has no scale or seed to vary. Use one of: {', '.join(rerunnable())}."
        )
    return found


def as_map(reference: Reference, given: AnyMap) -> tuple[MapSpec, MapTasks]:
    """From a name, a fitted map or coordinates. Coordinates are named "own"."""
    if isinstance(given, str):
        spec = map_named(reference, given, {})
        return spec, plan_map(reference, spec)
    coords = as_matrix(given.coords if isinstance(given, Map) else given, "The map", finite=False)
    coords = per_row(reference, coords)
    if len(coords) != len(reference) or coords.shape[1] not in MAP_DIMENSIONS:
        raise InputError(
            f"The map has the shape {coords.shape}. "
            f"Give two coordinates, or three, for each of the {len(reference):,} rows."
        )
    check_finite(coords, "The map")
    spec = MapSpec(name=OWN, dimensions=coords.shape[1])
    if isinstance(given, Map):
        spec = MapSpec.fitted(method_named(given.method)(**given.parameters))
    return spec, plan_given_map(reference, coords)


def as_maps(reference: Reference, maps: Sequence[AnyMap]) -> list[tuple[MapSpec, MapTasks]]:
    """A second map of one name is numbered, as "umap 2"."""
    found, names = [], list[str]()
    for spec, tasks in (as_map(reference, given) for given in maps or DEFAULT_METHODS):
        names.append(spec.name)
        if (count := names.count(spec.name)) > 1:
            numbered = {"name": f"{spec.name} {count}", "called": f"{spec.called} {count}"}
            spec = spec.model_copy(update=numbered)
        found.append((spec, tasks))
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


def as_one_column(given: Any) -> Any:
    return given.iloc[:, 0] if isinstance(given, pd.DataFrame) and given.shape[1] == 1 else given


def _by_position(reference: Reference, members: Any) -> Any:
    """Ids, or a mask of the whole table, as places among the rows in use."""
    values = np.asarray(list(members) if isinstance(members, set | frozenset) else members)
    if values.dtype == bool:
        return per_row(reference, np.asarray(Rows.of(reference).in_order(members, "A group")))
    if values.dtype.kind not in "OUT" or values.ndim != 1:
        return values
    rows, ids = Rows.of(reference), pd.Index(values.astype(str))
    # A row that was left out is still known.
    known = replace(rows, positions=np.arange(rows.total)).labels.astype(str)
    if len(unknown := ids.difference(known)):
        raise InputError(f"A group holds ids that no row has: {listed(unknown)}.")
    return np.flatnonzero(known[rows.positions].isin(ids))


def as_grouping(reference: Reference, groups: Any) -> Grouping:
    rows = len(reference)
    if isinstance(groups, str):
        return Grouping.by_values(column_of(reference, groups))
    if isinstance(groups, Mapping):
        named = {
            str(name): as_rows(_by_position(reference, members), quoted(name), rows)
            for name, members in groups.items()
        }
        return Grouping.of_lassos(named, rows)
    groups = Rows.of(reference).in_order(as_one_column(groups), "The list of groups")
    values = per_row(reference, np.asarray(groups))
    if values.shape != (rows,):
        raise InputError(
            f"The groups have the shape {values.shape}, but the data has {rows:,} rows. "
            "Give a label, or two coordinates, for each."
        )
    return Grouping.by_values(pd.Series(values))


def as_k(given: Any, rows: int, name: str = "k", usual: int = DEFAULT_K) -> int:
    try:
        k = min(usual, most_k(rows)) if given is None else operator.index(given)
    except TypeError:
        raise InputError(f"{name} is {quoted(given)}, but it should be a whole number.") from None
    check_k(name, k, rows)
    return k
