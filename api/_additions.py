"""The maps and the labels that a caller brings, as columns of the data.

Held there, they are stored with a card and shown by the dashboard like any others.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mapcheck._arguments import as_one_column
from mapcheck._estimators import Making, coordinates_of, is_estimator, making_of
from mapcheck._load import load
from mapcheck._results.map_results import Map, Setting
from mapcheck._rows import Rows
from mapcheck.compute.data.choices import MAP_DIMENSIONS, Choices
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.own_maps import maps_named
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference, map_named
from mapcheck.compute.data.sources import Source, is_bare
from mapcheck.compute.data.table import Table, unique_names
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.maps.map_spec import OWN, MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.maps.registry import METHODS, USUAL_METHOD, method_named
from mapcheck.compute.neighbours.metrics import METRICS


@dataclass(frozen=True, eq=False)
class Mapped:
    """Some data, and the one map of it that is meant."""

    reference: Reference
    spec: MapSpec
    rerun_with: NeighbourEmbedding
    notes: list[str]


def opened_for(
    data: Reference | Source, given_map: Any, groups: Any, options: Mapping[str, Any]
) -> Reference:
    """By the metric that the map was made with. A column of groups is no feature."""
    if isinstance(data, Reference):
        if options:
            raise InputError(
                f"The data is loaded already, so give {listed(options)} to mapcheck.load."
            )
        return data
    metric = given_map.metric if isinstance(given_map, Map) else making_of(given_map).metric
    # Euclidean may be only the library's default, where we know better, as for embeddings.
    if metric in METRICS and (is_bare(data) or metric != "euclidean"):
        options = {"metric": metric, **options}
    reference = indexed_like(load(data, **options), groups, given_map)
    named = reference.dataset.find([groups]) if isinstance(groups, str) else []
    if options.get("features") or not (used := [n for n in named if n in reference.shares]):
        return reference
    return as_annotations(reference, used)


def as_annotations(reference: Reference, names: Sequence[str]) -> Reference:
    """Groups that are among the features would make their own boundaries."""
    roles = {**reference.choices.roles, **dict.fromkeys(names, "annotation")}
    return _rebuilt(reference.dataset, reference.choices.but(roles=roles))


def indexed_like(reference: Reference, *given: Any) -> Reference:
    """A bare array takes its rows' names from what came with it, so as to know them again."""
    dataset = reference.dataset
    for one in given if dataset.index is None and dataset.about.format is None else ():
        if isinstance(one, pd.Series | pd.DataFrame) and len(one) == len(dataset.table):
            return replace(reference, dataset=replace(dataset, index=one.index))
    return reference


def with_map(reference: Reference, given: Any, parameters: Mapping[str, Any]) -> Mapped:
    """None stands for the data's own map if it has one. `parameters` are those of a method."""
    if isinstance(given, Setting):
        given, parameters = given.method, {**given.parameters, **parameters}
    making, notes = making_of(given), list[str]()
    if given is None:
        given = OWN if reference.choices.map else USUAL_METHOD
    if isinstance(given, Map):
        making = Making(f"fitted {method_named(given.method).label}", given.parameters)
        reference = _with_coordinates(reference, given.coords, making.name)
    elif is_estimator(given):
        coords = coordinates_of(given, reference, notes)
        reference = _with_coordinates(reference, coords, making.name)
    elif not _is_by_name(given):
        reference = _with_coordinates(reference, given, making.name)
    elif not _names_a_spec(given):
        reference = _with_first_map(reference, reference.dataset, _columns_of(reference, given))
    spec = map_named(reference, given if _names_a_spec(given) else OWN, parameters)
    if making.metric and making.metric != reference.metric:
        notes.append(
            f"Your map was fitted by the {making.metric} distance, and is scored by the "
            f"{reference.metric}."
        )
    rerun_with = reference.rerun_method(spec, parameters)
    if not parameters:
        # Settings beyond our own limits leave the usual ones.
        with suppress(InputError):
            rerun_with = reference.rerun_method(spec, making.parameters)
    return Mapped(reference, spec, rerun_with, notes)


def with_labels(reference: Reference, labels: Any) -> tuple[Reference, str]:
    """And the name of their column."""
    dataset, called = reference.dataset, getattr(labels, "name", None)
    values = Rows.of(reference).in_order(as_one_column(labels), "The list of groups")
    if np.ndim(values) != 1:
        raise InputError("The groups should be a column’s name, or a label for each row.")
    values = pd.Series(values)
    places = _places(reference, len(values), "list of groups")
    name = _free_name(dataset, "groups" if called is None else str(called))
    spread = values.set_axis(places).reindex(range(len(dataset.table)))
    table = Table.from_frame(spread.reset_index(drop=True).to_frame(name))
    order = table.orders.get(name, ())
    column = Column(name=name, kind="label", role="annotation", reason="your groups", order=order)
    dataset = _with_column(replace(dataset, table=dataset.table.join(table.frame)), column)
    return _carried(reference, dataset, reference.choices), name


def _is_by_name(given: Any) -> bool:
    names = given if isinstance(given, list | tuple) else [given]
    return all(isinstance(name, str) for name in names)


def _names_a_spec(given: Any) -> bool:
    if not isinstance(given, str):
        return False
    return given.strip().lower().replace("-", "") in METHODS or given.split(":")[0] == OWN


def _columns_of(reference: Reference, given: Any) -> tuple[str, ...]:
    try:
        maps = maps_named(reference.dataset, [given] if isinstance(given, str) else given)
    except InputError as error:
        own = [",".join(spec.columns) for spec in reference.own_maps.values()]
        offer = f", or one of the data’s own maps: {listed(own)}" if own else ""
        raise InputError(
            f"There is no map {quoted(given)}. Give one of {', '.join(METHODS)}{offer}. {error}"
        ) from None
    if len(maps) != 1:
        raise InputError(f"{quoted(given)} names {counted(len(maps), 'map')}. Give one at a time.")
    reference.dataset.own_map(maps[0])
    return maps[0]


def _with_coordinates(reference: Reference, given: Any, name: str) -> Reference:
    coords = as_matrix(Rows.of(reference).in_order(given, "The map"), "The map", finite=False)
    if coords.shape[1] not in MAP_DIMENSIONS:
        raise InputError(f"The map has {counted(coords.shape[1], 'column')}. Give two, or three.")
    dataset, name = reference.dataset, _free_name(reference.dataset, name)
    whole = np.full((len(dataset.table), coords.shape[1]), np.nan)
    whole[_places(reference, len(coords), "map")] = coords
    column = Column(name=name, kind="vector", role="ignored", reason="your map")
    dataset = replace(dataset, vectors={**dataset.vectors, name: Vectors(whole)})
    return _with_first_map(reference, _with_column(dataset, column), (name,))


def _with_first_map(reference: Reference, dataset: Dataset, axes: tuple[str, ...]) -> Reference:
    choices, before = reference.choices.but(map=axes, more_maps=()), reference.choices.maps
    places = np.isfinite(dataset.own_map(axes)[reference.positions]).all()
    left_some_out = not all(np.isfinite(dataset.own_map(one)).all() for one in before)
    if places and not left_some_out and reference.shares.keys().isdisjoint(axes):
        return _carried(reference, dataset, choices)
    return _rebuilt(dataset, choices)


def _places(reference: Reference, count: int, called: str) -> Any:
    """Of values for all the data's rows, or for those in use."""
    total = len(reference.dataset.table)
    if count not in (total, len(reference)):
        in_use = f" ({len(reference):,} in use)" if len(reference) < total else ""
        raise InputError(
            f"The data has {counted(total, 'row')}{in_use}, and the {called} has {count:,}. "
            "Give one entry for each row."
        )
    return np.arange(total) if count == total else reference.positions


def _free_name(dataset: Dataset, wanted: str) -> str:
    return unique_names([*dataset.table.columns, *dataset.vectors, wanted])[0][-1]


def _with_column(dataset: Dataset, column: Column) -> Dataset:
    """It is no longer what its file holds."""
    return replace(dataset, files=()).described(columns=(*dataset.about.columns, column))


def _carried(reference: Reference, dataset: Dataset, choices: Choices) -> Reference:
    """The same matrix, under choices that do not alter it."""
    dataset = dataset.described(choices=choices)
    return replace(reference, dataset=dataset, choices=choices, columns=dataset.columns(choices))


def _rebuilt(dataset: Dataset, choices: Choices) -> Reference:
    return build_reference(dataset.described(choices=choices))
