"""Add the vectors of a dataset's text or pictures to it, as its one feature."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.embedding.embeddable import column_meant, flag_for, main_content
from mapcheck.compute.data.embedding.embedded import WITHOUT_A_MODEL, Embedded, Medium
from mapcheck.compute.data.embedding.model_files import Model, find_model
from mapcheck.compute.data.embedding.pixels import by_pixels
from mapcheck.compute.data.embedding.sentence_model import by_sentence_model
from mapcheck.compute.data.embedding.tfidf import MOST_DIMENSIONS, by_tfidf
from mapcheck.compute.data.embedding.vector_cache import Encoded, cached, key_for
from mapcheck.compute.data.embedding.vision_model import by_vision_model
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import unique_names
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.progress import Progress, Stage, no_stage

_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
_Encoder = Callable[[Progress], Encoded]


def with_embedding(
    dataset: Dataset,
    embed: str | None,
    model: str | None = None,
    stage: Stage = no_stage,
    may_download: bool = False,
) -> Dataset:
    """In place of any that it has. With no column named, of its pictures or else its text."""
    dataset = _without_embedding(dataset)
    column, medium = column_meant(dataset, embed or ("pictures" if dataset.pictures else "text"))
    found = find_model(model, medium, stage, may_download) if model else None
    digest, encoder = (_of_texts if medium == "text" else _of_pictures)(dataset, column, found)
    method = found.name.rpartition("/")[2] if found else WITHOUT_A_MODEL[medium]

    def encode() -> Encoded:
        with stage(f"Embedding {quoted(column)} by {method}") as progress:
            return encoder(progress)

    encoded = cached(key := key_for(medium, digest, found.revision if found else None), encode)
    if (lacking := np.isnan(encoded.values[:, 0])).all():
        raise InputError(f"None of the {len(lacking):,} pictures in {quoted(column)} can be read.")
    record = Embedded(
        column=column,
        medium=medium,
        vectors=unique_names([*dataset.table.columns, *dataset.vectors, f"{column} vectors"])[0][
            -1
        ],
        model=found and found.name,
        revision=found and found.revision,
        settings=encoded.settings,
        content=encoded.content or digest,
        left_out=int(lacking.sum()),
        cache_key=key,
    )
    reading = {"embed": column, "model": found and found.address}
    dataset = dataset.described(reading=dataset.about.reading.model_copy(update=reading))
    return _with_column(dataset, record, encoded)


def with_content_embedded(dataset: Dataset, text_too: bool, stage: Stage = no_stage) -> Dataset:
    """Unasked, where there is nothing else to map."""
    if any(column.role == "feature" for column in dataset.about.columns):
        return dataset
    content = main_content(dataset)
    if content is None or (content[1] == "text" and not text_too):
        return dataset
    dataset = with_embedding(dataset, content[0], stage=stage)
    return _noting(dataset, _on_unasked(*content))


def embedded_as_before(dataset: Dataset) -> Dataset:
    """Of a file that the page has read again. The column may have another name now, or be gone."""
    reading = dataset.about.reading
    if dataset.about.embedded:
        return dataset
    if reading.embed:
        content = main_content(dataset)
        with suppress(InputError):
            content = column_meant(dataset, reading.embed)
        if content:
            return with_embedding(dataset, content[0], reading.model)
        dataset = dataset.described(
            reading=reading.model_copy(update={"embed": None, "model": None})
        )
    return with_content_embedded(dataset, text_too=True)


def _of_texts(dataset: Dataset, column: str, model: Model | None) -> tuple[str, _Encoder]:
    """Each different text is embedded once."""
    cells = [
        cell.strip() if isinstance(cell, str) else "" for cell in dataset.table[column].tolist()
    ]
    cells = [cell if cell.strip(_INVISIBLE).strip() else "" for cell in cells]
    digest = hashlib.sha256()
    for cell in cells:
        digest.update(f"{len(cell)} {cell}".encode(errors="replace"))

    def encode(progress: Progress) -> Encoded:
        # Sorted, so that the order of the rows changes nothing.
        if not (texts := sorted({*cells} - {""})):
            raise InputError(f"Every text in {quoted(column)} is empty. Name another (--embed).")
        check_size(len(cells), MOST_DIMENSIONS)
        found = by_sentence_model(model, texts, progress) if model else by_tfidf(texts, progress)
        check_size(len(cells), found.values.shape[1])
        places = pd.Index(texts, dtype=object).get_indexer(pd.Index(cells, dtype=object))
        values = found.values[places]
        values[places < 0] = np.nan
        return replace(found, values=values)

    return digest.hexdigest(), encode


def _of_pictures(dataset: Dataset, column: str, model: Model | None) -> tuple[str, _Encoder]:
    pictures, rows = dataset.pictures[column], len(dataset.table)
    encode = partial(by_vision_model, model) if model else by_pixels
    return f"{rows} {pictures.digest}", partial(encode, pictures, rows)


def _with_column(dataset: Dataset, record: Embedded, encoded: Encoded) -> Dataset:
    pixels = dataset.pixel_columns

    def aside(column: Column) -> Column:
        if column.role != "feature":
            return column
        role = "ignored" if column.kind == "vector" or column.name in pixels else "annotation"
        return column.model_copy(update={"role": role, "reason": "beside an embedding"})

    reason = f"{encoded.values.shape[1]:,} numbers, by {record.short_method}"
    added = Column(name=record.vectors, kind="vector", role="feature", reason=reason)
    vectors = {**dataset.vectors, record.vectors: Vectors(encoded.values)}
    # What the file's own numbers looked like says nothing of these.
    dataset = replace(dataset, vectors=vectors).described(
        columns=(*map(aside, dataset.about.columns), added),
        embedded=record,
        looks_transposed=False,
        long_table=(),
        measures="",
    )
    return _noting(dataset, encoded.note) if encoded.note else dataset


def _without_embedding(dataset: Dataset) -> Dataset:
    if not (old := dataset.about.embedded):
        return dataset
    vectors = {name: one for name, one in dataset.vectors.items() if name != old.vectors}
    columns = tuple(column for column in dataset.about.columns if column.name != old.vectors)
    return replace(dataset, vectors=vectors).described(columns=columns, embedded=None)


def _noting(dataset: Dataset, note: str) -> Dataset:
    record = dataset.about.embedded
    assert record
    return dataset.described(embedded=record.model_copy(update={"notes": (*record.notes, note)}))


def _on_unasked(column: str, medium: Medium) -> str:
    if medium == "pictures":
        return (
            "The pictures are compared by their pixels, so by colour and layout. A vision model "
            "compares what they show (--model default)."
        )
    return (
        f"No column holds measurements, so the maps show the words of {quoted(column)}, by TF-IDF "
        f"({flag_for(column)})."
    )
