"""Take the files out of a request's body. A folder, or the parts of one source, become one zip."""

import json
import re
import shutil
import zipfile
from pathlib import Path, PurePosixPath
from typing import IO

from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.readers.archives import is_litter
from mapcheck.compute.data.readers.dispatch import is_one_source
from mapcheck.compute.data.size_limits import check_bytes
from mapcheck.compute.errors import InputError, quoted

LONGEST_NAME = 120
_LONGEST_LIST, _MOST_FILES, _CHUNK = 32 << 20, 200_000, 1 << 20
_NO_LIST = "The upload is damaged. Reload the page, and send it again."


def one_file(body: IO[bytes], name: str, folder: Path) -> File:
    """The browser's name for the file is a label, never a path."""
    path = folder / "upload"
    with path.open("wb") as file:
        shutil.copyfileobj(body, file)
    return File(path, name[-LONGEST_NAME:])


def several_files(body: IO[bytes], folder: Path) -> list[File]:
    """The body is a line of JSON with each file's name and size, and then their bytes."""
    listed = _list_in(body)
    sources = _sources([name for name, _ in listed if not is_litter(name)])
    if not 1 <= len(sources) <= 2:
        raise InputError(
            "Open one file or folder, or two: the data and its annotations."
            if sources
            else "The folder is empty."
        )
    files = [File(folder / str(n), label[-LONGEST_NAME:]) for n, (label, _) in enumerate(sources)]
    places = {name: n for n, (_, members) in enumerate(sources) for name in members}
    archives = {
        n: zipfile.ZipFile(files[n].path, "w")
        for n, (_, members) in enumerate(sources)
        if any(members.values())
    }
    try:
        for name, size in listed:
            if (n := places.get(name)) is None:
                _copy(body, None, size)
            elif n in archives:
                # With no time of its own, so that one folder always gives the same zip.
                member = zipfile.ZipInfo(sources[n][1][name])
                member.file_size = size
                with archives[n].open(member, "w") as out:
                    _copy(body, out, size)
            else:
                with files[n].path.open("wb") as out:
                    _copy(body, out, size)
    finally:
        for archive in archives.values():
            archive.close()
    return files


def _sources(names: list[str]) -> list[tuple[str, dict[str, str]]]:
    """Each with its label, and its files' names in the zip: blank for a file on its own."""
    folders: dict[str, list[str]] = {}
    for name in names:
        folders.setdefault(name.partition("/")[0] if "/" in name else "", []).append(name)
    sources = []
    for top, members in folders.items():
        inner = [name.removeprefix(f"{top}/") for name in members]
        if (is_one_source(inner) and (top or len(members) > 1)) or (top and len(members) > 2):
            label = top or f"{inner[0]} and {len(inner) - 1:,} more"
            zipped = {name: f"{top or 'files'}/{n}" for name, n in zip(members, inner, strict=True)}
            sources.append((label, zipped))
        else:
            sources += [(PurePosixPath(name).name, {name: ""}) for name in members]
    return sources


def _list_in(body: IO[bytes]) -> list[tuple[str, int]]:
    try:
        listed = [(name, size) for name, size in json.loads(body.readline(_LONGEST_LIST))]
    except (TypeError, ValueError, RecursionError):
        raise InputError(_NO_LIST) from None
    if not all(isinstance(name, str) and type(size) is int and size >= 0 for name, size in listed):
        raise InputError(_NO_LIST)
    if len(listed) > _MOST_FILES:
        raise InputError(f"The folder has more than the limit of {_MOST_FILES:,} files. Zip it.")
    check_bytes(sum(size for _, size in listed), "The upload")
    seen = set()
    for name, _ in listed:
        is_odd = len(name) > 1000 or re.search(r"[\\\0\ud800-\udfff]|^\w:/", name)
        if is_odd or {"", ".", ".."} & set(name.split("/")):
            raise InputError(f"{quoted(name)} cannot be the name of a file. Rename it.")
        if name in seen:
            raise InputError(f"Two of the files are called {quoted(name)}. Rename one.")
        seen.add(name)
    return listed


def _copy(body: IO[bytes], out: IO[bytes] | None, size: int) -> None:
    while size:
        if not (chunk := body.read(min(size, _CHUNK))):
            raise InputError("The upload was cut short. Send it again.")
        size -= len(chunk)
        if out:
            out.write(chunk)
