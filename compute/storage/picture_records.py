"""A dataset's pictures as the workspace stores them, and back.

This is no part of serialise.py, whose arrays also travel in cards: a card must name no folder.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.pictures.encoded_pictures import EncodedPictures, StoredPictures
from mapcheck.compute.data.pictures.file_pictures import FilePictures
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.pictures.pixel_layout import PixelLayout
from mapcheck.compute.data.pictures.pixel_pictures import PixelPictures


@dataclass(frozen=True)
class PackedPictures:
    records: list[dict[str, Any]] = field(default_factory=list)
    arrays: dict[str, Any] = field(default_factory=dict)
    files: dict[str, EncodedPictures] = field(default_factory=dict)
    """By their ids, so that every version of a dataset shares them."""


def packed_pictures(dataset: Dataset) -> PackedPictures:
    packed = PackedPictures()
    for number, (name, pictures) in enumerate(dataset.pictures.items()):
        key, record = f"pictures_{number}", dict[str, Any](name=name)
        if isinstance(pictures, PixelPictures):
            record |= {"layout": pictures.layout.model_dump(), "columns": pictures.pixel_columns}
            if not pictures.pixel_columns:
                packed.arrays[key] = pictures.values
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


def unpacked_pictures(
    records: list[dict[str, Any]], arrays: Mapping[str, Any], dataset: Dataset, files: Path
) -> dict[str, Pictures]:
    def unpacked(key: str, record: dict[str, Any]) -> Pictures:
        if "folder" in record:
            names = os.fsdecode(arrays[key].tobytes()).split("\0")
            return FilePictures(Path(record["folder"]), names)
        if "id" in record:
            return StoredPictures(files / record["id"], arrays[key], record["digest"])
        layout = PixelLayout.model_validate(record["layout"])
        if columns := tuple(record["columns"]):
            return PixelPictures.among(dataset.table, dataset.vectors, columns, layout)
        return PixelPictures(layout, arrays[key])

    return {one["name"]: unpacked(f"pictures_{n}", one) for n, one in enumerate(records)}


def read_from(files: Path, pictures: Mapping[str, Pictures]) -> dict[str, Pictures]:
    """Once they are stored, their bytes need not stay in memory."""
    return {
        name: StoredPictures(files / _id_of(one), one.offsets, one.digest)
        if isinstance(one, EncodedPictures)
        else one
        for name, one in pictures.items()
    }


def _id_of(pictures: EncodedPictures) -> str:
    return pictures.digest[:16]
