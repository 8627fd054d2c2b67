"""Pictures whose files a dataset holds: in memory, or end to end in a file of the workspace."""

import hashlib
import io
import threading
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PIL import Image

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.pictures.decoding import as_shown, decoded
from mapcheck.compute.data.pictures.picture_source import Pictures

_CHUNK = 1 << 22


class EncodedPictures(Pictures):
    @property
    @abstractmethod
    def offsets(self) -> Ints:
        """Where each row's file starts among the chunks, and then where the last one ends."""

    @abstractmethod
    def chunks(self) -> Iterator[bytes | memoryview]: ...

    @cached_property
    def digest(self) -> str:
        return digest_of_pictures(self)


def digest_of_pictures(pictures: EncodedPictures) -> str:
    digest = hashlib.sha256(pictures.offsets.astype("<i8").data)
    for chunk in pictures.chunks():
        digest.update(chunk)
    return digest.hexdigest()


class HeldPictures(EncodedPictures):
    def __init__(self, cells: Any) -> None:
        """`cells` is a chunked Arrow array of bytes."""
        self._cells = cells.cast(pa.large_binary())

    @classmethod
    def of(cls, files: Sequence[bytes | None]) -> "HeldPictures":
        return cls(pa.chunked_array([pa.array(files, pa.large_binary())]))

    @cached_property
    def offsets(self) -> Ints:
        lengths = pc.binary_length(self._cells).fill_null(0).to_numpy()
        return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)

    def chunks(self) -> Iterator[bytes | memoryview]:
        for chunk in self._cells.chunks:
            # A null may have bytes under it.
            if len(filled := chunk.drop_null()):
                _, offsets, content = filled.buffers()
                ends = np.frombuffer(offsets, np.int64, len(filled) + 1, 8 * filled.offset)
                yield memoryview(content or b"")[ends[0] : ends[-1]]

    def image(self, position: int, side: int) -> Image.Image | None:
        content = self._cells[int(position)].as_py()
        return decoded(io.BytesIO(content), side) if content else None

    def of_rows(self, places: Ints) -> Pictures:
        return HeldPictures(self._cells.take(pa.array(places, mask=places < 0)))


class OpenedPictures(EncodedPictures):
    """A caller's own Pillow images, which are encoded only if they are stored."""

    def __init__(self, images: Sequence[Image.Image | None]) -> None:
        # Pillow reads an image's file when it is first used.
        self._images, self._reading = images, threading.Lock()

    @property
    def offsets(self) -> Ints:
        return self._encoded.offsets

    def chunks(self) -> Iterator[bytes | memoryview]:
        return self._encoded.chunks()

    def image(self, position: int, side: int) -> Image.Image | None:
        with self._reading:
            image = self._images[position]
            return None if image is None else as_shown(image)

    def of_rows(self, places: Ints) -> Pictures:
        return OpenedPictures([None if place < 0 else self._images[place] for place in places])

    @cached_property
    def _encoded(self) -> HeldPictures:
        files = []
        for position in range(len(self._images)):
            file = io.BytesIO()
            if image := self.image(position, 0):
                image.save(file, "png", compress_level=1)
            files.append(file.getvalue())
        return HeldPictures.of(files)


class StoredPictures(EncodedPictures):
    def __init__(self, path: Path, offsets: Ints, digest: str) -> None:
        self._path, self._offsets, self.digest = path, offsets, digest

    @property
    def offsets(self) -> Ints:
        return self._offsets

    def chunks(self) -> Iterator[bytes | memoryview]:
        with self._path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                yield chunk

    def image(self, position: int, side: int) -> Image.Image | None:
        start, end = self._offsets[position : position + 2]
        try:
            with self._path.open("rb") as file:
                file.seek(start)
                return decoded(io.BytesIO(file.read(end - start)), side)
        except OSError:
            return None
