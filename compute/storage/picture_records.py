"""A dataset's pictures as the workspace stores them, and back.

This is no part of serialise.py, whose arrays also travel in cards: a card must name no folder.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.pictures.encoded_pictures import (
    EncodedPictures,
    StoredPictures,
    digest_of_pictures,
)
from mapcheck.compute.data.pictures.file_pictures import FilePictures
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.pictures.pixel_layout import PixelLayout
from mapcheck.compute.data.pictures.pixel_pictures import PixelPictures

_CELLS_PER_BLOCK = 1 << 17


@dataclass
class PackedPictures:
    dataset: Dataset
    """With its vectors of pixels as bytes, where they are whole and fit."""
    records: list[dict[str, Any]] = field(default_factory=list)
    arrays: dict[str, Any] = field(default_factory=dict)
    files: dict[str, EncodedPictures] = field(default_factory=dict)
    """By their ids, so that every version of a dataset shares them."""


def packed_pictures(dataset: Dataset) -> PackedPictures:
    packed = PackedPictures(dataset)
    for number, (name, pictures) in enumerate(dataset.pictures.items()):
        key, record = f"pictures_{number}", dict[str, Any](name=name)
        if isinstance(pictures, PixelPictures):
            record |= {"layout": pictures.layout.model_dump(), "columns": pictures.pixel_columns}
            if not pictures.pixel_columns:
                packed.arrays[key] = pictures.values
            elif (in_bytes := _in_bytes(pictures.values)) is not None:
                record["type"] = str(pictures.values.dtype)
                packed.dataset = _with_values(packed.dataset, name, in_bytes)
        elif isinstance(pictures, FilePictures):
            record["folder"] = str(pictures.folder)
            packed.arrays[key] = np.frombuffer(os.fsencode("\0".join(pictures.names)), np.uint8)
        elif isinstance(pictures, EncodedPictures):
            record |= {"id": _id_of(pictures), "digest": pictures.digest}
            packed.arrays[key], packed.files[record["id"]] = pictures.offsets, pictures
        else:
            raise TypeError(f"{type(pictures).__name__} cannot be stored.")
        packed.records.append(record)
    return packed


def with_unpacked_pictures(
    records: list[dict[str, Any]], arrays: Mapping[str, Any], dataset: Dataset, files: Path
) -> Dataset:
    for record in (record for record in records if "type" in record):
        values = dataset.vectors[record["name"]].values.astype(record["type"])
        dataset = _with_values(dataset, record["name"], values)

    def unpacked(key: str, record: dict[str, Any]) -> Pictures:
        if "folder" in record:
            names = os.fsdecode(arrays[key].tobytes()).split("\0")
            return FilePictures(Path(record["folder"]), names)
        if "id" in record:
            stored = StoredPictures(files / record["id"], arrays[key], record["digest"])
            if not is_stored(stored, files / record["id"]):
                raise ValueError("the pictures are not those that were stored")
            return stored
        layout = PixelLayout.model_validate(record["layout"])
        if columns := tuple(record["columns"]):
            return PixelPictures.among(dataset.table, dataset.vectors, columns, layout)
        return PixelPictures(layout, arrays[key])

    pictures = {one["name"]: unpacked(f"pictures_{n}", one) for n, one in enumerate(records)}
    return replace(dataset, pictures=pictures)


def read_from(files: Path, pictures: Mapping[str, Pictures]) -> dict[str, Pictures]:
    """Once they are stored, their bytes need not stay in memory."""
    return {
        name: StoredPictures(files / _id_of(one), one.offsets, one.digest)
        if isinstance(one, EncodedPictures)
        else one
        for name, one in pictures.items()
    }


def is_stored(pictures: EncodedPictures, path: Path) -> bool:
    """Whole, by their hash."""
    with suppress(OSError):
        return digest_of_pictures(StoredPictures(path, pictures.offsets, "")) == pictures.digest
    return False


def _in_bytes(values: Matrix) -> Matrix | None:
    if not isinstance(values, np.ndarray):
        return None
    in_bytes = np.empty(values.shape, np.uint8)
    # In blocks that stay in the processor's cache, and the first spares fractions the rest.
    for start in range(0, len(values), step := max(1, _CELLS_PER_BLOCK // values.shape[1])):
        block = slice(start, start + step)
        with np.errstate(invalid="ignore"):
            in_bytes[block] = values[block]
        if not np.array_equal(in_bytes[block], values[block]):
            return None
    return in_bytes


def _with_values(dataset: Dataset, name: str, values: Matrix) -> Dataset:
    vectors = {**dataset.vectors, name: replace(dataset.vectors[name], values=values)}
    return replace(dataset, vectors=vectors)


def _id_of(pictures: EncodedPictures) -> str:
    return pictures.digest[:16]
