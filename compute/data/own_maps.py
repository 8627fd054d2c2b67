"""The maps that came with the data: finding them, and naming them."""

from collections.abc import Sequence

import numpy as np

from mapcheck.compute.data.choices import MAP_DIMENSIONS, Choices
from mapcheck.compute.data.columns.names import (
    axes_by_map,
    common_prefix,
    map_axis,
    names_a_cell_total,
    names_a_reduction,
    names_our_annotation,
    phrase_of,
    stem_of,
)
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.maps.map_spec import OWN, MapSpec
from mapcheck.compute.maps.registry import USUAL_METHOD, rerunnable

Axes = tuple[str, ...]
"""Two or three columns of numbers, or one of vectors."""

# A map that leaves more of the rows out is offered, but not shown unasked.
_PLACED = 0.9
_MOST_COLUMNS_OF_MAPS = 30


def maps_named(dataset: Dataset, given: Sequence[str | Sequence[str]]) -> list[Axes]:
    """Each entry is a map, as "x,y" or "obsm/X_umap". Single columns go together, as "x", "y"."""
    maps: list[Axes] = []
    singles: list[str] = []
    for entry in given:
        columns = dataset.find(entry)
        if all(name in dataset.vectors for name in columns):
            maps += [(name,) for name in columns]
        elif len(columns) == 1:
            singles += columns
        else:
            maps.append(tuple(columns))
    return list(dict.fromkeys([tuple(singles), *maps] if singles else maps))


def maps_in(dataset: Dataset, columns: Sequence[Column]) -> list[Axes]:
    """Among the columns that are no features: narrow vectors, and numbers named like axes."""
    spare = [column for column in columns if column.role != "feature"]
    vectors = [c.name for c in spare if c.kind == "vector"]
    named = axes_by_map(c.name for c in spare if c.kind == "number").values()
    return [
        *((name,) for name in vectors if dataset.vectors[name].width in MAP_DIMENSIONS),
        *(tuple(axes) for axes in named if len(axes) in MAP_DIMENSIONS),
    ]


def first_map_in(dataset: Dataset, columns: Sequence[Column]) -> Axes:
    """The one to show unasked. It is named after a method that we know, and places most rows."""
    if own := map_among(dataset, [column for column in columns if column.role == "feature"]):
        return own
    # One that we wrote is of an earlier run, whose choices may have been others.
    found = [axes for axes in maps_in(dataset, columns) if not names_our_annotation(axes[0])]
    for method in sorted(rerunnable(), key=lambda name: name != USUAL_METHOD):
        for axes in sorted(found, key=lambda axes: len(axes[0])):
            is_named = method in axes[0].lower().replace("-", "").replace(" ", "")
            if is_named and np.isfinite(dataset.own_map(axes)).all(axis=1).mean() >= _PLACED:
                return axes
    return ()


def map_among(dataset: Dataset, features: Sequence[Column]) -> Axes:
    """The features themselves, if by their names they are nothing but maps."""
    if len(features) == 1 and (name := features[0].name) in dataset.vectors:
        is_named = map_axis(f"{phrase_of(name)} 1") is not None
        return (name,) if is_named and dataset.vectors[name].width in MAP_DIMENSIONS else ()
    if not 2 <= len(features) <= _MOST_COLUMNS_OF_MAPS:
        return ()
    maps = [a for a in axes_by_map(c.name for c in features).values() if len(a) in MAP_DIMENSIONS]
    return tuple(maps[0]) if sum(map(len, maps)) == len(features) else ()


def is_only_a_map(dataset: Dataset, choices: Choices, columns: Sequence[Column]) -> bool:
    """Whether nothing among the features could be what the file's map was made from."""
    features = [column for column in columns if column.role == "feature"]
    if map_among(dataset, features) or any(
        {*axes} == {c.name for c in features} for axes in choices.maps
    ):
        return True
    if choices.features or len(features) > _MOST_COLUMNS_OF_MAPS:
        return False
    # Beside a map, the totals of each cell mark a table of annotations.
    has_totals = any(names_a_cell_total(phrase_of(column.name)) for column in features)
    has_components = any(names_a_reduction(stem_of(column.name)) for column in features)
    return has_totals and not has_components and bool(maps_in(dataset, columns))


def own_map_specs(dataset: Dataset, choices: Choices) -> dict[str, MapSpec]:
    """The first, and then the data's own order, so that choosing one moves no other."""
    found = maps_in(dataset, dataset.columns(choices))
    every = list(dict.fromkeys(filter(None, [choices.map, *found, *choices.more_maps])))
    called = list(map(_shortened, every))
    if len(set(called)) < len(called):
        called = [", ".join(axes) for axes in every]
    specs = [
        MapSpec(
            name=OWN if axes == choices.map else name_of(axes),
            called=called[number] if every[1:] else "map",
            columns=axes,
            dimensions=len(axes) if axes[1:] else dataset.vectors[axes[0]].width,
            number=number,
        )
        for number, axes in enumerate(every)
    ]
    return {spec.name: spec for spec in specs}


def _shortened(axes: Axes) -> str:
    """The "X_umap" of "obsm/X_umap", and the "tSNE" of "tSNE_1" and "tSNE_2"."""
    if len(axes) == 1:
        return axes[0].removeprefix("obsm/")
    stem = common_prefix(axes).rstrip(" _-.")
    return stem if len(stem) > 2 else ", ".join(axes)


def name_of(axes: Axes) -> str:
    return f"{OWN}:{','.join(axes)}"


def named_apart(specs: Sequence[MapSpec]) -> list[MapSpec]:
    """One of the user's maps alone is "own". Among several, each says its columns."""
    if sum(spec.method is None for spec in specs) == 1:
        return list(specs)
    return [s if s.method else s.model_copy(update={"name": name_of(s.columns)}) for s in specs]
