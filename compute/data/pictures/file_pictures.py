"""Pictures that stay in the user's folder, and are read from there when they are asked for."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.pictures.decoding import decoded
from mapcheck.compute.data.pictures.picture_source import Pictures


@dataclass(frozen=True, eq=False)
class FilePictures(Pictures):
    folder: Path
    """Absolute, and with no link in it."""
    names: Sequence[str]
    """Each row's path within the folder, or a blank."""

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(os.fsencode(self.folder))
        for name in self.names:
            state = ""
            with suppress(OSError):
                if name:
                    status = os.stat(f"{self.folder}/{name}")  # noqa: PTH116
                    state = f"{status.st_size} {status.st_mtime_ns}"
            digest.update(os.fsencode(f"\0{name}\0{state}"))
        return digest.hexdigest()

    def image(self, position: int, side: int) -> Image.Image | None:
        # A file may have become a link, or a pipe, since it was found.
        path = inside(self.folder, self.names[position])
        with suppress(OSError):
            if path and path.is_file():
                with path.open("rb") as file:
                    return decoded(file, side)
        return None

    def of_rows(self, places: Ints) -> Pictures:
        return FilePictures(self.folder, ["" if at < 0 else self.names[at] for at in places])


def inside(folder: Path, name: str) -> Path | None:
    """Where the name leads once its links are followed, unless that is out of the folder."""
    path = Path(os.path.realpath(folder / name))
    return path if path.is_relative_to(folder) else None
