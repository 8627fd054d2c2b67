"""From a file, a frame or an array to a dataset, with the choices that it opens with."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from scipy import sparse

from mapcheck.compute.data.choices import EVERY_FEATURE, Choices, centring
from mapcheck.compute.data.columns.join import with_annotations
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.columns.suggestions import looks_transposed, suggest_map, suggest_scaling
from mapcheck.compute.data.dataset import Column, Dataset, Description, File, Reading
from mapcheck.compute.data.matrix import as_matrix
from mapcheck.compute.data.preprocess.transpose import transposed
from mapcheck.compute.data.readers.arrow import from_arrow
from mapcheck.compute.data.readers.dispatch import read_file
from mapcheck.compute.data.readers.h5ad import from_anndata
from mapcheck.compute.data.readers.npy import from_sparse
from mapcheck.compute.data.table import Table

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


def opening_with(
    dataset: Dataset,
    *,
    features: Sequence[str] = (),
    exclude: Sequence[str] = (),
    log: Sequence[str] | bool = (),
    weights: Mapping[str, float] | None = None,
    batch: Sequence[str] | None = None,
    map: Sequence[str] = (),
    **others: Any,
) -> Dataset:
    """Take the choices that were given, and fit the rest to the data."""
    every = log is True or log in (EVERY_FEATURE, [EVERY_FEATURE], (EVERY_FEATURE,))
    choices = Choices().but(
        features=dataset.find(features),
        roles=dict.fromkeys(dataset.find(exclude), "annotation"),
        log=[EVERY_FEATURE] if every else dataset.find(log or ()),  # type: ignore[arg-type]
        weights={n: w for name, w in (weights or {}).items() for n in dataset.find([name])},
        map=dataset.find(map),
        **centring(dataset.find(batch or ())),
        **{name: value for name, value in others.items() if value is not None},
    )
    columns = dataset.columns(choices)
    only_categories = sum(c.kind == "category" for c in columns) > 1 and not features
    if only_categories and not any(column.role == "feature" for column in columns):
        choices = choices.but(categories=True)
        columns = dataset.columns(choices)
        note = "No column holds measurements, so it opens with the categories as features."
        dataset = dataset.described(notes=(*dataset.about.notes, note))
    scale, metric, _ = suggest_scaling(dataset, [c for c in columns if c.role == "feature"])
    choices = choices.but(
        scale=others.get("scale") or scale,
        metric=others.get("metric") or metric,
        map=choices.map or suggest_map(dataset, columns),
    )
    return dataset.described(choices=choices)


def load_dataset(
    source: Source, meta: Source | None = None, reading: Reading | None = None, **choices: Any
) -> Dataset:
    dataset = read_dataset(source, reading)
    if meta is not None:
        dataset = annotate(dataset, meta)
    if _is_bare(source):
        # A bare array is the reference space as it stands.
        choices["scale"] = choices.get("scale") or "none"
        choices["metric"] = choices.get("metric") or "euclidean"
    return opening_with(dataset, **choices)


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
