"""Unpack compressed files, zips and tars, within the limits and within one folder."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from mapcheck.compute.data.readers.formats import START_BYTES, ZIP, could_be_text
from mapcheck.compute.data.readers.line_limits import chunks_of
from mapcheck.compute.data.size_limits import check_bytes
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.scratch import scratch_folder

_PACKED: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ": lzma.open,
}
_MOST_MEMBERS = 100_000


def start_of(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(START_BYTES)


def is_compressed(start: bytes) -> bool:
    return start.startswith(tuple(_PACKED))


@contextmanager
def decompressed(path: Path) -> Iterator[Path]:
    """The path itself, unless it is packed with gzip, bzip2 or xz."""
    start = start_of(path)
    if not is_compressed(start):
        yield path
        return
    opener = next(_PACKED[mark] for mark in _PACKED if start.startswith(mark))
    with scratch_folder() as folder:
        with opener(path) as packed:
            _copy(packed, Path(folder, "unpacked"))
        yield Path(folder, "unpacked")


def names_in(path: Path) -> list[str]:
    """The files in a zip or a tar."""
    with _members(path) as members:
        return list(members)


@contextmanager
def extracted(path: Path, names: list[str]) -> Iterator[Path]:
    """A folder that holds these files of a zip or a tar. Links are never made."""
    with scratch_folder() as folder:
        with _members(path) as members:
            check_bytes(sum(members[name][0] for name in names))
            for name in names:
                target = Path(folder, name).resolve()
                if not target.is_relative_to(Path(folder).resolve()):
                    raise InputError(f"The archive's {quoted(name)} points outside it.")
                target.parent.mkdir(parents=True, exist_ok=True)
                with members[name][1]() as packed:
                    _copy(packed, target)
        yield Path(folder)


def is_litter(name: str) -> bool:
    """What a file manager leaves in a folder."""
    path = PurePosixPath(name)
    return (
        "__MACOSX" in path.parts
        or path.name.startswith("._")
        or path.name in (".DS_Store", "Thumbs.db", "desktop.ini")
    )


@contextmanager
def _members(path: Path) -> Iterator[dict[str, tuple[int, Callable[[], Any]]]]:
    """Each file's size, and a way to open it. Of two with one name, the later counts."""
    found: dict[str, tuple[int, Callable[[], Any]]] = {}

    def add(name: str, size: int, opener: Callable[[Any], Any], member: object) -> None:
        if len(found) >= _MOST_MEMBERS:
            raise InputError(f"The archive holds over {_MOST_MEMBERS:,} files. Unpack it first.")
        if not is_litter(name := PurePosixPath(name.replace("\\", "/")).as_posix()):
            found[name] = size, lambda: opener(member)

    if not start_of(path).startswith(ZIP):
        with tarfile.open(path, "r:") as tar:
            for entry in filter(tarfile.TarInfo.isfile, tar):
                add(entry.name, entry.size, tar.extractfile, entry)
            yield found
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise InputError("The archive has a password. Unpack it first.")
            if not member.filename.endswith(("/", "\\")):
                add(member.filename, member.file_size, archive.open, member)
        try:
            yield found
        except NotImplementedError:
            raise InputError("The archive is packed in an unusual way. Unpack it first.") from None


def _copy(packed: IO[bytes], target: Path) -> None:
    is_text = could_be_text(packed.read(START_BYTES))
    packed.seek(0)
    with target.open("wb") as out:
        for chunk in chunks_of(packed, is_text):
            check_bytes(out.tell() + len(chunk))
            out.write(chunk)
