"""From a file, a frame or an array to a dataset, with the choices that it opens with."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from scipy import sparse

from mapcheck.compute.data.choices import EVERY_FEATURE, Choices, centring
from mapcheck.compute.data.columns.join import with_annotations
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.columns.suggestions import looks_transposed, suggest_scaling
from mapcheck.compute.data.dataset import Column, Dataset, Description, File
from mapcheck.compute.data.load_options import LoadOptions, Reading
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.own_maps import first_map_in, maps_named
from mapcheck.compute.data.preprocess.transpose import transposed
from mapcheck.compute.data.readers.arrow import from_arrow
from mapcheck.compute.data.readers.dispatch import read_file
from mapcheck.compute.data.readers.h5ad import from_anndata
from mapcheck.compute.data.readers.npy import from_sparse
from mapcheck.compute.data.table import Table
from mapcheck.compute.neighbours.metrics import metric_named

Source = Any
"""A path, a DataFrame, an AnnData, an Arrow or Polars table, or an array, dense or sparse."""


def read_dataset(
    source: Source, reading: Reading | None = None, name: str | None = None
) -> Dataset:
    reading, file, kind = reading or Reading(), _as_file(source), None
    if file:
        table, kind = read_file(file, reading)
    else:
        table = _in_memory(source)
    if reading.transpose:
        table = transposed(table)
    columns = guess_roles(table)
    if _is_bare(source):
        columns = [
            Column(name=c.name, kind=c.kind, role="feature", reason="in the array") for c in columns
        ]
    about = Description(
        name=name or (file.name if file else type(source).__name__.replace("ndarray", "array")),
        columns=tuple(columns),
        notes=table.notes,
        format=kind,
        reading=reading,
        sheets=table.sheets,
        looks_transposed=not reading.transpose and looks_transposed(table, columns),
        is_embedding=table.is_embedding,
    )
    # An .h5ad is large, and has nothing that could be read another way.
    return Dataset(table.frame, about, table.vectors, (file,) if file and kind != "h5ad" else ())


def annotate(dataset: Dataset, source: Source) -> Dataset:
    if file := _as_file(source):
        reading = Reading(encoding=dataset.about.reading.encoding)
        table, _ = read_file(file, reading, len(dataset.table))
    else:
        table = _in_memory(pd.DataFrame(_named(source)) if _is_bare(source) else source)
    files = (*dataset.files, file) if dataset.files and file else ()
    joined = with_annotations(dataset, table)
    names = (*joined.about.annotated_by, *([file.name] if file else []))
    return replace(joined, files=files).described(annotated_by=names)


def opening_with(dataset: Dataset, options: LoadOptions | None = None) -> Dataset:
    """Take the choices that were given, and fit the rest to the data."""
    options, find = options or LoadOptions(), dataset.find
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
    plain = {n: v for n, v in options if n in Choices.model_fields and v is not None}
    choices = Choices().but(**{**plain, **by_name})
    columns = dataset.columns(choices)
    only_categories = sum(c.kind == "category" for c in columns) > 1 and not options.features
    if only_categories and not any(column.role == "feature" for column in columns):
        choices = choices.but(categories=True)
        columns = dataset.columns(choices)
        note = "No column holds measurements, so it opens with the categories as features."
        dataset = dataset.described(notes=(*dataset.about.notes, note))
    scale, metric, _ = suggest_scaling(dataset, [c for c in columns if c.role == "feature"])
    choices = choices.but(
        scale=options.scale or (scale if _suits_any_data(options.metric) else "none"),
        metric=options.metric or metric,
        map=choices.map or first_map_in(dataset, columns),
    )
    return dataset.described(choices=choices)


def load_dataset(source: Source, options: LoadOptions | None = None) -> Dataset:
    options = options or LoadOptions()
    dataset = read_dataset(source, options.reading)
    if options.meta is not None:
        dataset = annotate(dataset, options.meta)
    if _is_bare(source):
        # A bare array is the reference space as it stands.
        as_it_stands = {"scale": options.scale or "none", "metric": options.metric or "euclidean"}
        options = options.model_copy(update=as_it_stands)
    return opening_with(dataset, options)


def _suits_any_data(metric: str | None) -> bool:
    """Any other metric wants the values as they were measured."""
    return metric is None or metric_named(metric).suits_any_data


def _as_file(source: Source) -> File | None:
    if not isinstance(source, str | os.PathLike):
        return source if isinstance(source, File) else None
    # A name in no known encoding must still be storable.
    name = Path(source).name.encode(errors="replace").decode() or str(source)
    return File(Path(source).expanduser().absolute(), name)


def _is_bare(source: Source) -> bool:
    tabular = isinstance(source, str | os.PathLike | File | pd.DataFrame)
    return not (
        tabular
        or hasattr(source, "obsm")
        or hasattr(source, "column_names")
        or hasattr(source, "to_arrow")
    )


def _named(labels: Source) -> Source:
    """A plain list of labels gets a name."""
    flat = not isinstance(labels, Mapping | pd.Series) and pd.DataFrame(labels).shape[1] == 1
    return {"label": pd.DataFrame(labels).iloc[:, 0]} if flat else labels


def _in_memory(source: Source) -> Table:
    if isinstance(source, pd.DataFrame):
        return Table.from_frame(source).check_has_rows()
    if hasattr(source, "obsm"):
        return from_anndata(source)
    if not _is_bare(source):
        return from_arrow(pa.table(source))
    if sparse.issparse(source):
        return from_sparse(source)
    return Table.from_array(as_matrix(source, "The array", finite=False).copy())
