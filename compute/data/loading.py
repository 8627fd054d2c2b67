"""From a file, a frame or an array to a dataset, with the choices that it opens with."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.data.annotating import annotate
from mapcheck.compute.data.choices import EVERY_FEATURE, REDUCING, Choices, centring
from mapcheck.compute.data.columns.suggestions import are_components, suggest_scaling
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.describing import as_it_stands, dataset_of
from mapcheck.compute.data.embedding.embedding_column import (
    embedded_as_before,
    with_content_embedded,
    with_embedding,
)
from mapcheck.compute.data.load_options import LoadOptions, Reading
from mapcheck.compute.data.own_maps import first_map_in, map_among, maps_in, maps_named
from mapcheck.compute.data.pictures.picture_folder import with_pictures_under
from mapcheck.compute.data.readers.dispatch import read_file
from mapcheck.compute.data.recipes.choosing import (
    NO_RECIPE,
    asked_for,
    followed_unasked,
    recipes_for,
)
from mapcheck.compute.data.recipes.recipe import Recipe, undoing
from mapcheck.compute.data.size_limits import most_bytes
from mapcheck.compute.data.sources import Source, as_file, in_memory, is_bare
from mapcheck.compute.errors import InputError
from mapcheck.compute.neighbours.metrics import metric_named
from mapcheck.compute.progress import Stage, no_stage

_COMPONENTS_OF_AN_OPEN_RANGE = 50


def read_dataset(
    source: Source, reading: Reading | None = None, name: str | None = None
) -> Dataset:
    reading = reading or Reading()
    if file := as_file(source):
        table, kind = read_file(file, reading)
        dataset = dataset_of(table, name or file.name, kind, reading)
        files = (file,) if _is_worth_keeping(file, dataset) else ()
        return replace(dataset, files=files, source=file if dataset.about.recorded else None)
    table, name = (
        in_memory(source, reading),
        name or type(source).__name__.replace("ndarray", "array"),
    )
    if is_bare(source):
        return as_it_stands(table, name, reading)
    dataset = dataset_of(table, name, None, reading)
    rows = source.obs if dataset.about.recorded else source
    if isinstance(rows, pd.DataFrame) and not (reading.transpose or reading.pivot):
        dataset = replace(dataset, index=rows.index)
    return replace(dataset, source=source) if dataset.about.recorded else dataset


def opening_with(dataset: Dataset, options: LoadOptions | None = None) -> Dataset:
    """Take the choices that were given, and fit the rest to the data.

    With no options it is the page that asks, and what was embedded is embedded again.
    """
    if options is None:
        dataset, options = embedded_as_before(dataset), LoadOptions()
    given = _choices_given(dataset, options)
    dataset, plain = _plain_choices(dataset, Choices().but(**given))
    columns = dataset.columns(plain.but(**given))
    recipes, name = recipes_for(dataset, columns, plain), (options.recipe or "").lower()
    recipe: Recipe | None = None
    if name == NO_RECIPE:
        plain = plain.but(**undoing(recipes))
    elif name:
        recipe = next((one for one in recipes if one.name.lower() == name), None)
        if recipe is None:
            recipes.insert(0, recipe := asked_for(name, dataset, columns, plain))
    else:
        recipe = followed_unasked(recipes, options)
    choices = plain.but(**recipe.on) if recipe else plain
    if options.metric and not metric_named(options.metric).suits_any_data:
        uses_categories = choices.categories
        choices = choices.with_metric(options.metric)
        choices = choices.but(categories=uses_categories) if options.features else choices
    choices = choices.but(**given)
    choices = choices.but(map=choices.map or first_map_in(dataset, dataset.columns(choices)))
    return dataset.described(choices=choices, recipes=tuple(recipes))


def load_dataset(
    source: Source,
    options: LoadOptions | None = None,
    stage: Stage = no_stage,
    for_the_page: bool = False,
) -> Dataset:
    """The page opens a file of nothing but text by TF-IDF, where a script must ask for that."""
    options = options or LoadOptions()
    embeds = options.embed is not None or options.model is not None
    source = _with_texts_named(source) if embeds else source
    has_annotations = options.meta is not None or options.meta_sheet is not None
    if options.join_on and not has_annotations:
        raise InputError("A key to join on is named, but no annotations are (--meta).")
    file = as_file(source)
    with stage(f"Reading {file.name if file else 'the data'}"):
        dataset = read_dataset(source, options.reading)
        if has_annotations:
            annotations = source if options.meta is None else options.meta
            dataset = annotate(dataset, annotations, options.joining)
        if options.images is not None:
            dataset = with_pictures_under(dataset, Path(options.images))
    if embeds:
        dataset = with_embedding(dataset, options.embed, options.model, stage, may_download=True)
    elif not (options.features or options.categories):
        dataset = with_content_embedded(dataset, for_the_page, stage)
    if is_bare(source) and not (options.recipe or embeds):
        # A bare array is the reference space as it stands.
        plain = {"scale": options.scale or "none", "metric": options.metric or "euclidean"}
        options = options.model_copy(update=plain)
    return opening_with(dataset, options)


def _with_texts_named(source: Source) -> Source:
    """A plain list of texts becomes a table."""
    if not isinstance(source, list | tuple | pd.Series | np.ndarray):
        return source
    if getattr(source, "ndim", 1) != 1 or not any(isinstance(cell, str) for cell in source):
        return source
    texts = pd.Series(source, dtype=object)
    return texts.to_frame("text" if texts.name is None else texts.name)


def _is_worth_keeping(file: File, dataset: Dataset) -> bool:
    """So that it can be read another way. An AnnData is large, and may hold nothing more."""
    recorded = dataset.about.recorded
    has_more = (
        not recorded or dataset.about.reading.layer or {*recorded.others} - {*dataset.vectors}
    )
    # A 10x matrix is read together with the files beside it.
    is_part = dataset.about.format == "10x" and ".mtx" in file.path.name
    return (
        bool(has_more)
        and not is_part
        and file.path.is_file()
        and file.path.stat().st_size <= most_bytes()
    )


def _choices_given(dataset: Dataset, options: LoadOptions) -> dict[str, Any]:
    """Those that the user made, in the data's own names."""
    find = dataset.find
    logged = (EVERY_FEATURE,) if options.log is True else options.log
    first_map, *more_maps = maps_named(dataset, options.map) or [()]
    by_name = {
        "features": find(options.features),
        "roles": dict.fromkeys(find(options.exclude), "annotation"),
        "log": logged if logged == (EVERY_FEATURE,) else find(logged),
        "weights": {n: w for name, w in options.weights.items() for n in find([name])},
        "even_by": next(iter(find(options.even_by or ())), None),
        "map": first_map,
        "more_maps": more_maps,
        **centring(find(options.batch)),
    }
    # Any other option that is a choice too is taken as it stands.
    plain = {name: value for name, value in options if name in Choices.model_fields}
    given = {n: v for n, v in (plain | by_name).items() if v or type(v) in (int, float)}
    if options.components is not None:
        given |= _reduction(dataset, options, given)
    columns = dataset.about.columns
    features = [column for column in columns if column.role == "feature"]
    lone_map = (
        map_among(dataset, features) if features else next(iter(maps_in(dataset, columns)), ())
    )
    axes, is_chosen = first_map or lone_map, options.features or options.categories
    if axes and all(column.name in axes for column in features) and not is_chosen:
        # The map is all that there is, and it still opens.
        given |= {"features": axes, "map": axes}
    return given


def _reduction(dataset: Dataset, options: LoadOptions, given: dict[str, Any]) -> dict[str, Any]:
    """A range is of the features if they are components already, and else of ours."""
    found: dict[str, Any] = dict.fromkeys(REDUCING)
    if not (ends := options.component_range):
        return found | {"components": options.components}
    columns = dataset.columns(Choices().but(**given | found))
    if not are_components(dataset, [column for column in columns if column.role == "feature"]):
        found["components"] = ends[1] or _COMPONENTS_OF_AN_OPEN_RANGE
    return found | {"first_component": ends[0], "last_component": ends[1]}


def _plain_choices(dataset: Dataset, given: Choices) -> tuple[Dataset, Choices]:
    """The defaults that know of no recipe."""
    columns, plain = dataset.columns(given), Choices()
    only_categories = sum(c.kind == "category" for c in columns) > 1 and not given.features
    if only_categories and not any(column.role == "feature" for column in columns):
        plain, columns = plain.but(categories=True), dataset.columns(given.but(categories=True))
        note = "No column holds measurements, so it opens with the categories as features."
        dataset = dataset.described(notes=(*dataset.about.notes, note))
    scale, metric, _ = suggest_scaling(dataset, [c for c in columns if c.role == "feature"])
    return dataset, plain.but(scale=scale, metric=metric)
