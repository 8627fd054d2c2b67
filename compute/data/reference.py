"""The reference space: a dataset plus the choices that decide who is whose neighbour."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, digest_of
from mapcheck.compute.data.choices import Choices, Role, Scale
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.embedding.embeddable import embedded_among
from mapcheck.compute.data.embedding.embedded import Embedded
from mapcheck.compute.data.own_maps import is_only_a_map, name_of, own_map_specs
from mapcheck.compute.data.preprocess.scaling import SCALE_LABELS
from mapcheck.compute.data.recipes.recipe import Recipe, followed
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.maps.map_spec import OWN, MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.maps.registry import method_from
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.neighbours.classical_scaling import coordinates_of, note_on_scaling
from mapcheck.compute.neighbours.metrics import PRECOMPUTED, MetricName
from mapcheck.compute.neighbours.space import Space


@dataclass(frozen=True, eq=False)
class Reference:
    dataset: Dataset = field(repr=False)
    choices: Choices
    columns: list[Column] = field(repr=False)
    """With the roles that the choices give them."""
    matrix: Floats = field(repr=False)
    """The rows in use, as the metric sees them."""
    positions: Ints = field(repr=False)
    """Where each row in use stands in the dataset, from 0."""
    owners: Ints = field(repr=False)
    """For each dimension before any reduction, which of the features it comes from."""
    shares: dict[str, float] = field(repr=False)
    """Each feature's share of the distances."""
    shares_estimated: bool = field(repr=False)
    is_reduced: bool = field(repr=False)
    repeats: int = field(repr=False)
    """Rows that equal an earlier one."""
    warnings: tuple[str, ...]
    places: Ints = field(repr=False)
    """For each dimension before any reduction, its place within its feature."""
    doubts: tuple[str, ...] = field(repr=False)
    """The first of the warnings: those that must be heard before any map."""

    def __len__(self) -> int:
        return len(self.matrix)

    def part(self, rows: Ints) -> "Reference":
        """Some of its rows, scaled as they are among all. They must be in order."""
        if len(rows) == len(self):
            return self
        return replace(self, matrix=self.matrix[rows], positions=self.positions[rows])

    def rows_of(self, other: "Reference") -> Ints:
        """Where each row of another reference of this dataset stands in this one, or -1."""
        at = np.minimum(np.searchsorted(self.positions, other.positions), len(self) - 1)
        return np.where(self.positions[at] == other.positions, at, -1)

    def dimension_name(self, dimension: int) -> str:
        if self.is_reduced:
            return f"component {dimension + (self.choices.first_component or 1)}"
        owner = self.owners[dimension]
        name, part = self.features[owner], int(self.places[dimension])
        if name in self.dataset.vectors and (parts := self.dataset.vectors[name].parts):
            return parts[part]
        return name if (self.owners == owner).sum() == 1 else f"{name}[{part}]"

    def having(self, *roles: Role) -> list[str]:
        """Of the columns of single values."""
        return [c.name for c in self.columns if c.role in roles and c.kind != "vector"]

    @property
    def features(self) -> list[str]:
        return list(self.shares)

    @property
    def annotations(self) -> list[str]:
        return self.having("annotation")

    @property
    def scale(self) -> Scale:
        return self.choices.scale

    @property
    def metric(self) -> MetricName:
        return self.choices.metric

    @cached_property
    def row_names(self) -> list[str]:
        """Of all the dataset's rows, in use or not."""
        return self.dataset.row_names(self.having("id"))

    @cached_property
    def ids(self) -> list[str]:
        return [self.row_names[position] for position in self.positions]

    @cached_property
    def own_maps(self) -> dict[str, MapSpec]:
        """Every map that came with the data, by name."""
        return own_map_specs(self.dataset, self.choices)

    @property
    def chosen_maps(self) -> list[MapSpec]:
        by_columns = {spec.columns: spec for spec in self.own_maps.values()}
        return [by_columns[columns] for columns in self.choices.maps]

    def own_map_named(self, name: str) -> MapSpec | None:
        """By "own", or by "own:" and its columns."""
        for spec in self.own_maps.values():
            if name in (spec.name, name_of(spec.columns)):
                return spec
        return None

    def map_coordinates(self, columns: tuple[str, ...]) -> Floats:
        return np.ascontiguousarray(self.dataset.own_map(columns)[self.positions])

    @property
    def own_map(self) -> Floats | None:
        return self.map_coordinates(self.choices.map) if self.choices.map else None

    @cached_property
    def space(self) -> Space:
        return Space.of(self.matrix, self.metric)

    @cached_property
    def with_coordinates(self) -> "Reference":
        """Itself; or, if it has only distances, their classical scaling."""
        if self.metric != PRECOMPUTED:
            return self
        points, choices = (
            coordinates_of(self.matrix, self.metric),
            self.choices.but(metric="euclidean"),
        )
        return replace(self, matrix=points, choices=choices, is_reduced=True)

    @property
    def on_coordinates(self) -> str:
        """To end the caveat of a result that rests on `with_coordinates`."""
        return f" {note_on_scaling(self.metric)}" if self.metric == PRECOMPUTED else ""

    @cached_property
    def recipe(self) -> Recipe | None:
        """The one that the choices follow, in whole or in part."""
        return followed(self.dataset.about.recipes, self.choices)

    @property
    def embedded(self) -> Embedded | None:
        """The text or the pictures whose vectors are among the features, and how they were made."""
        return embedded_among(self.dataset, self.columns)

    @cached_property
    def is_only_a_map(self) -> bool:
        return is_only_a_map(self.dataset, self.choices, self.columns)

    def method_parameters(self, method: str, given: Mapping[str, Any]) -> dict[str, Any]:
        """Those that were given, over those that the file records for its own map."""
        recorded = self.dataset.about.recorded
        usual = recorded.umap_parameters(len(self)) if recorded and method == UMAP.name else {}
        return usual | {name: value for name, value in given.items() if value is not None}

    def rerun_method(self, spec: MapSpec, given: Mapping[str, Any]) -> NeighbourEmbedding:
        return spec.rerun_method(len(self), self.method_parameters(spec.rerun_as.name, given))

    @cached_property
    def digest(self) -> str:
        """Of the matrix, so that a result can never be taken for that of other numbers."""
        return digest_of(self.matrix)

    @cached_property
    def rows_digest(self) -> str:
        """Of which rows are in use, and what names them."""
        names = np.frombuffer("\0".join(["", *self.having("id")]).encode(), np.uint8)
        return digest_of(np.concatenate([self.positions, names]))

    @property
    def summary(self) -> list[str]:
        choices, total, width = self.choices, len(self.dataset.table), self.matrix.shape[1]
        rows = f"all {counted(total, 'row')}"
        if len(self) < total:
            why = (
                f"{'evened' if choices.even_by else 'random'} sample"
                if len(self) == choices.sample
                else f"{total - len(self):,} left out"
            )
            rows = f"{len(self):,} of {total:,} rows ({why})"
        if self.metric == PRECOMPUTED:
            return [rows, "given distances"]
        features = counted(len(self.shares), "feature")
        if len(self.shares) == 1 and self.features[0] in self.dataset.vectors:
            features = self.features[0][:24]
        if embedded := self.embedded:
            others = f" and {len(self.shares) - 1:,} more" * (len(self.shares) > 1)
            what = embedded.column[:24] if embedded.medium == "text" else "pictures"
            features = f"{what} by {embedded.short_method}{others}"
        if choices.first_component or choices.last_component:
            first = choices.first_component or 1
            features += f" as components {first} to {first + width - 1}"
        elif self.is_reduced or (width != len(self.shares) and not embedded):
            features += f" as {counted(width, 'component' if self.is_reduced else 'dimension')}"
        steps = _steps_in_words(choices)
        # The header has little room, and a model's name is long.
        is_implied = embedded and steps == SCALE_LABELS["none"]
        return [rows, features, *([] if is_implied else [steps]), self.metric]


def _steps_in_words(choices: Choices) -> str:
    by_totals = {"shares": "shares", "clr": "log-ratios"}.get(choices.normalise, "normalised")
    steps = {
        by_totals: choices.normalise != "none",
        "arcsinh": choices.arcsinh,
        "log": choices.log,
        "batch-centred": choices.batches,
        "weighted": choices.weights,
    }
    scaling = "scaled by range" if choices.metric == "gower" else SCALE_LABELS[choices.scale]
    is_implied = choices.scale == "none" and (steps[by_totals] or choices.arcsinh)
    return ", ".join([*filter(steps.get, steps), *([] if is_implied else [scaling])])


def map_named(reference: Reference, name: str, parameters: Mapping[str, Any]) -> MapSpec:
    """One of the user's, or a method's with its own among these parameters."""
    if name != OWN and not name.startswith(f"{OWN}:"):
        return MapSpec.fitted(
            method_from(name, len(reference), reference.method_parameters(name.lower(), parameters))
        )
    if spec := reference.own_map_named(name):
        return spec
    if name == OWN:
        raise InputError("This is about your own map, but none is named. Name its columns.")
    raise InputError(f"The data has no map {quoted(name)}. Name its columns with map.")
