"""Results on disk. Anything unreadable is a miss, and nothing is ever unpickled."""

import dataclasses
import hashlib
import io
import json
import logging
import shutil
import sqlite3
import threading
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin

import diskcache
import numpy as np
from cachetools import LRUCache

from mapcheck.compute.data.size_limits import cache_bytes

T = TypeVar("T")
log = logging.getLogger(__name__)

# Raise this with any change to our own code that alters a result.
_REVISION = 11
_LIBRARIES = (
    *("mapcheck", "faiss-cpu", "numba", "numpy", "openTSNE", "ripser"),
    *("scikit-learn", "scipy", "umap-learn"),
)
_MEMORY_BYTES = 384 << 20
# A command's file has no id, so its results go whenever any dataset is deleted.
OF_COMMANDS = "commands"


def key_of(*spec: Any) -> str:
    canonical = json.dumps(
        [_REVISION, library_versions(), *spec], sort_keys=True, separators=(",", ":")
    )
    return hashlib.sha256(canonical.encode()).hexdigest()


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


class ResultCache:
    """Holds dataclasses of arrays and scalars, or lists of them; those last read in memory too."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._most = folder, cache_bytes()
        self._disk: Any = None
        self._recent = LRUCache[str, Any](_MEMORY_BYTES, getsizeof=_size)
        self._lock = threading.Lock()

    def get(self, key: str, kind: type[T]) -> T | None:
        with self._lock:
            if isinstance(held := self._recent.get(key), get_origin(kind) or kind):
                return cast(T, held)
        try:
            with self._open() as disk:
                packed = disk.get(key)
            if packed is None:
                return None
            value: T = _unpack(packed, kind)
        except Exception as error:
            self._recover("read", error)
            return None
        self._remember(key, value)
        return value

    def __contains__(self, key: str) -> bool:
        """Without reading it, so the entry may yet prove unreadable."""
        with self._lock:
            if key in self._recent:
                return True
        try:
            with self._open() as disk:
                return key in disk
        except (OSError, sqlite3.Error, diskcache.Timeout):
            return False

    def put(self, key: str, value: Any, dataset: str = "") -> None:
        """Most results are guesses that nobody reads, so only a failed write stays in memory."""
        try:
            with self._open() as disk:
                disk.set(key, _pack(value), tag=dataset)
                if key in disk:
                    return
        except (OSError, sqlite3.Error, diskcache.Timeout) as error:
            self._recover("write", error)
        self._remember(key, value)

    def forget(self, dataset: str) -> None:
        with self._lock:
            self._recent.clear()
        try:
            with self._open() as disk:
                for tag in (dataset, OF_COMMANDS):
                    disk.evict(tag, retry=True)
        except (OSError, sqlite3.Error) as error:
            self._recover("clear", error)

    def _remember(self, key: str, value: Any) -> None:
        with self._lock:
            self._recent[key] = value

    def _open(self) -> Any:
        with self._lock:
            if self._disk is None or not self._folder.exists():
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._disk = diskcache.Cache(self._folder, disk=_BytesOnly, size_limit=self._most)
            return self._disk

    def _recover(self, verb: str, error: Exception) -> None:
        log.warning("Could not %s the cache (%r); carrying on without that entry.", verb, error)
        with self._lock:
            self._disk = None
            # Its subclasses mean a busy or full disk; the class itself means a corrupt database.
            if type(error) is sqlite3.DatabaseError:
                shutil.rmtree(self._folder, ignore_errors=True)


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        if mode == diskcache.core.MODE_PICKLE:
            raise ValueError("a pickled entry")
        return super().fetch(mode, filename, value, read)


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def bytes_in(value: Any) -> int:
    """Of an array, of a dataclass of them, or of a list of those."""
    if isinstance(value, list):
        return sum(map(bytes_in, value))
    parts = _fields(value).values() if dataclasses.is_dataclass(value) else [value]
    return sum(np.asarray(part).nbytes for part in parts)


def _size(value: Any) -> int:
    return min(_MEMORY_BYTES, bytes_in(value))


def _pack(value: Any) -> bytes:
    buffer = io.BytesIO()
    if isinstance(value, list):
        parts = {
            f"{n} {name}": p for n, one in enumerate(value) for name, p in _fields(one).items()
        }
    else:
        parts = _fields(value)
    np.savez(buffer, allow_pickle=False, **{n: p for n, p in parts.items() if p is not None})
    return buffer.getvalue()


def _unpack(packed: bytes, kind: Any) -> Any:
    # The archive's checksums catch truncated and altered bytes.
    with np.load(io.BytesIO(packed), allow_pickle=False) as archive:
        arrays = {name: archive[name] for name in archive.files}
    parts = {name: array if array.ndim else array.item() for name, array in arrays.items()}

    def made(kind: Any, prefix: str = "") -> Any:
        return kind(**{one.name: parts.get(prefix + one.name) for one in dataclasses.fields(kind)})

    if get_origin(kind) is not list:
        return made(kind)
    count = len({name.split()[0] for name in parts})
    return [made(get_args(kind)[0], f"{n} ") for n in range(count)]
