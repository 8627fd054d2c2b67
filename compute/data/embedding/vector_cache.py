"""Vectors on disk, by what was embedded and how. Anything unreadable is a miss."""

import hashlib
import json
import logging
import re
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

from mapcheck.compute.arrays import Singles
from mapcheck.compute.data.size_limits import cache_bytes
from mapcheck.compute.home import cache_home

log = logging.getLogger(__name__)

# Raise this with any change to our own code that alters the vectors.
_REVISION = 1


@dataclass(frozen=True, eq=False)
class Encoded:
    values: Singles
    """A row of NaN stands for one that had nothing to embed."""
    settings: str
    content: str = ""
    """A hash of the pictures as they were decoded."""
    note: str = ""


def key_for(*parts: str | None) -> str:
    libraries = [version(name) for name in ("scikit-learn", "pillow")]
    return hashlib.sha256(json.dumps([_REVISION, libraries, *parts]).encode()).hexdigest()[:32]


def cached(key: str, encode: Callable[[], Encoded]) -> Encoded:
    path = _folder() / f"{key}.npz"
    with (
        suppress(OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile),
        path.open("rb") as file,
        np.load(file, allow_pickle=False) as stored,
    ):
        found = Encoded(stored["values"], *stored["words"].tolist())
        path.touch()
        return found
    found = encode()
    try:
        _store(path, found)
    except OSError as error:
        log.warning("Could not cache the vectors (%r); carrying on.", error)
    return found


def forget_vectors(key: str) -> None:
    if re.fullmatch(r"[0-9a-f]{32}", key):
        (_folder() / f"{key}.npz").unlink(missing_ok=True)


def _folder() -> Path:
    return cache_home() / "vectors"


def _store(path: Path, found: Encoded) -> None:
    """Those that were used longest ago make room."""
    if found.values.nbytes > (room := cache_bytes()):
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
        draft = Path(drafts, path.name)
        np.savez(draft, values=found.values, words=[found.settings, found.content, found.note])
        draft.replace(path)
    held = [(other.stat(), other) for other in path.parent.rglob("*.npz")]
    for facts, other in sorted(held, key=lambda entry: -entry[0].st_mtime):
        if (room := room - facts.st_size) < 0:
            other.unlink(missing_ok=True)
