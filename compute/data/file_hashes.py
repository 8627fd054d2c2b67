"""The hash of a file, by which the workspace names its copy and can tell that it is whole."""

import hashlib
from functools import lru_cache
from pathlib import Path

from mapcheck.compute.data.dataset import File
from mapcheck.compute.errors import DamagedError, quoted


def id_of_file(path: Path) -> str:
    status = path.stat()
    return _id_of(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def has_id(path: Path, id: str) -> bool:
    try:
        return id_of_file(path) == id
    except OSError:
        return False


def check_whole(file: File) -> None:
    if file.stored_as and not has_id(file.path, file.stored_as):
        raise DamagedError(
            f"The stored copy of {quoted(file.name)} is damaged. Open the file again to repair it."
        )


@lru_cache(256)
def _id_of(path: Path, _state: tuple[int, ...]) -> str:
    """`_state` changes with the file, so a large one is hashed once."""
    with path.open("rb") as source:
        return hashlib.file_digest(source, "sha256").hexdigest()[:16]
