"""What users have opened and selected, kept so that their links go on working."""

import hashlib
import json
import os
import re
import shutil
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError

from mapcheck.compute.data.dataset import Dataset, Description, File
from mapcheck.compute.data.file_hashes import check_whole, has_id, id_of_file
from mapcheck.compute.data.size_limits import in_units, quota
from mapcheck.compute.errors import DamagedError, InputError, quoted
from mapcheck.compute.scratch import scratch_folder
from mapcheck.compute.storage.picture_records import (
    is_stored,
    packed_pictures,
    read_from,
    with_unpacked_pictures,
)
from mapcheck.compute.storage.serialise import packed, unpacked

FORMAT = 3
# What has no pictures is still written in this one, and so keeps its id.
_FORMAT_BEFORE_PICTURES = 2
# Among the values, whose archive has checksums of its own. Older datasets lack it.
_RECORD_HASH = "hash_of_record"
_ID = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    saved: datetime
    files: frozenset[File] = frozenset()
    is_damaged: bool = False


class Workspace:
    """Everything is named by its content, and so is never changed once written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._known: dict[str, tuple[str, frozenset[File]]] = {}

    def save_dataset(self, dataset: Dataset) -> str:
        # The parsed table is stored, so a later reader cannot shift the rows under a selection.
        pictures = packed_pictures(dataset)
        arrays = packed(pictures.dataset) | pictures.arrays
        about = dataset.about.model_dump(mode="json")
        files = _with_ids(dataset.files)
        more = {"format": FORMAT, "pictures": pictures.records} if pictures.records else {}
        named = [{"id": id, "name": file.name} for id, file in files]
        record = _record(about=about, files=named, **more)
        name = content_id(record, *(array.ravel("K").data for array in arrays.values()))
        # A copy that is damaged is written anew.
        new = {f"files/{id}": f for id, f in files if not has_id(self.folder / "files" / id, id)}
        encoded = {f"files/{id}": one for id, one in pictures.files.items()}
        encoded = {at: one for at, one in encoded.items() if not is_stored(one, self.folder / at)}
        arrays[_RECORD_HASH] = np.array(content_id(record))
        absent = [at for at in (*new, *encoded) if not (self.folder / at).exists()]
        if is_new := not (self.folder / f"datasets/{name}.json").exists():
            sizes = (
                [a.nbytes for a in arrays.values()],
                [f.path.stat().st_size for f in new.values()],
                [int(one.offsets[-1]) for one in encoded.values()],
            )
            self._check_room(sum(map(sum, sizes)))
        try:
            for relative, file in new.items():
                with file.path.open("rb") as source:
                    self.write(relative, partial(shutil.copyfileobj, source))
            for relative, one in encoded.items():
                self.write(relative, methodcaller("writelines", one.chunks()))
            self.write(f"datasets/{name}.npz", lambda file: np.savez(file, **arrays))
            # Last, as the dataset exists from the moment that this file does.
            self.write(f"datasets/{name}.json", record)
        except InputError:
            for relative in (*absent, f"datasets/{name}.npz") if is_new else ():
                with suppress(OSError):
                    (self.folder / relative).unlink()
            raise
        with suppress(OSError):
            (self.folder / "replaced" / name).unlink()
        return name

    def dataset(self, name: str) -> Dataset:
        record = self._read("dataset", name)
        try:
            with (self.folder / f"datasets/{name}.npz").open("rb") as file:
                arrays = np.load(file, allow_pickle=False)
                written = content_id(self.require(name).read_bytes())
                if str(arrays.get(_RECORD_HASH, written)) != written:
                    raise ValueError("not the record of these values")
                dataset = unpacked(arrays, Description.model_validate(record["about"]))
                records = record.get("pictures", [])
                dataset = with_unpacked_pictures(records, arrays, dataset, self.folder / "files")
            return replace(dataset, files=self.files_of(name))
        except (OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile):
            raise _damaged("dataset", name) from None

    def as_stored(self, name: str, dataset: Dataset) -> Dataset:
        """The dataset that was saved under this name, resting on the workspace's own files."""
        pictures = read_from(self.folder / "files", dataset.pictures)
        return replace(dataset, files=self.files_of(name), pictures=pictures)

    def files_of(self, name: str) -> tuple[File, ...]:
        stored = self._read("dataset", name)["files"]
        return tuple(File(self.folder / "files" / f["id"], f["name"], f["id"]) for f in stored)

    def datasets(self) -> list[Entry]:
        """Newest first, with those that another has replaced."""
        entries = []
        for path in self.folder.glob("datasets/*.json"):
            with suppress(InputError, OSError):
                title, files = self._title_and_files(path.stem)
                saved = datetime.fromtimestamp(path.stat().st_mtime)
                entries.append(Entry(path.stem, title, saved, files, path.stem not in self._known))
        return sorted(entries, key=lambda entry: entry.saved, reverse=True)

    def _title_and_files(self, name: str) -> tuple[str, frozenset[File]]:
        if name not in self._known:
            try:
                about = self._read("dataset", name)["about"]
                title = Description(**{**about, "columns": ()}).title
                self._known[name] = title, frozenset(self.files_of(name))
            except (DamagedError, KeyError, TypeError, ValidationError):
                return f"A damaged dataset ({name})", frozenset()
        return self._known[name]

    def set_successor(self, name: str, successor: str) -> None:
        """Until the dataset is saved again."""
        self.write(f"replaced/{name}", successor.encode())

    def successors(self) -> dict[str, str]:
        found = {}
        for path in self.folder.glob("replaced/*"):
            with suppress(OSError, ValueError):
                found[path.name] = path.read_text()
        return found

    def save_selection(self, dataset: str, positions: ArrayLike) -> str:
        in_order = np.flatnonzero(np.bincount(np.asarray(positions, np.int64)))
        record = _record(dataset=dataset, positions=in_order.tolist())
        name = content_id(record)
        self.write(f"selections/{name}.json", record)
        return name

    def selection(self, dataset: str, name: str) -> list[int]:
        """Positions in the dataset, from 0."""
        record = self._read("selection", name)
        if record.get("dataset") != dataset:
            raise InputError(f"The selection {quoted(name)} was made on another dataset.")
        return list(record["positions"])

    def save_deck(self, views: list[dict[str, str]], title: str = "") -> str:
        record = _record(views=views, **({"title": title} if title else {}))
        name = content_id(record)
        self.write(f"decks/{name}.json", record)
        return name

    def deck(self, name: str) -> list[dict[str, str]]:
        """Saved views, each with its `link` and its `note`."""
        return list(self._read("deck", name)["views"])

    def deck_title(self, name: str) -> str:
        return str(self._read("deck", name).get("title", ""))

    def check_usable(self) -> None:
        """Of its settings. A full disk still allows reading."""
        quota()
        nearest = next(
            path for path in (self.folder, *self.folder.absolute().parents) if path.exists()
        )
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(
                f"{quoted(str(nearest))} is no folder that can be written to. Set MAPCHECK_HOME."
            )

    def bytes_used(self) -> int:
        used = 0
        for path in self.folder.glob("*/*"):
            with suppress(OSError):
                used += path.stat().st_size
        return used

    def require(self, name: str, kind: str = "dataset") -> Path:
        path = self.folder / f"{kind}s/{name}.json"
        if not _ID.fullmatch(name) or not path.is_file():
            raise InputError(
                f"There is no {kind} {quoted(name)} here. It has been deleted, or the link is "
                "from another server."
            )
        return path

    def _read(self, kind: str, name: str) -> dict[str, Any]:
        path = self.require(name, kind)
        try:
            record = dict(json.loads(content := path.read_bytes()))
            newer = record["format"] > FORMAT
        except (OSError, KeyError, TypeError, ValueError):
            raise _damaged(kind, name) from None
        if newer:
            raise InputError(f"The {kind} {quoted(name)} was saved by a newer mapcheck. Upgrade.")
        if kind != "dataset" and content_id(content) != name:
            raise _damaged(kind, name)
        return record

    def _check_room(self, needed: int) -> None:
        if (used := self.bytes_used()) + needed > quota():
            raise InputError(
                f"This needs {in_units(needed)}, and the workspace has used {in_units(used)} of "
                f"its {in_units(quota())}. Delete a dataset, in the Data tab or with `mapcheck "
                "datasets`, or raise MAPCHECK_QUOTA."
            )

    def remove(self, relative: str) -> None:
        try:
            (self.folder / relative).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write to the workspace ({error.strerror}).") from None

    def write(
        self,
        relative: str,
        content: bytes | Callable[[BinaryIO], object],
        only_if_new: bool = False,
    ) -> None:
        """Whole or not at all. `only_if_new` raises FileExistsError for a second writer."""
        path = self.folder / relative
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            with scratch_folder(self.folder) as drafts:
                draft = Path(drafts, path.name)
                with draft.open("wb") as file:
                    file.write(content) if isinstance(content, bytes) else content(file)
                    file.flush()
                    os.fsync(file.fileno())
                path.hardlink_to(draft) if only_if_new else draft.replace(path)
            _make_lasting(path.parent)
        except OSError as error:
            if isinstance(error, FileExistsError) and only_if_new and path.is_file():
                raise
            raise InputError(
                f"Cannot write to the workspace ({error.strerror}). "
                "Free some space, or set MAPCHECK_HOME to a folder that can be written to."
            ) from None


def _with_ids(files: Iterable[File]) -> list[tuple[str, File]]:
    """Of the files to copy, so that a dataset can be read another way. None if any has gone."""
    found = []
    for file in files:
        check_whole(file)
        if not os.access(file.path, os.R_OK):
            return []
        found.append((id_of_file(file.path), file))
    return found


def _make_lasting(folder: Path) -> None:
    """A new name outlasts a power cut only once its folder is synced, where that can be done."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _record(**fields: Any) -> bytes:
    return json.dumps({"format": _FORMAT_BEFORE_PICTURES, **fields}, sort_keys=True).encode()


def content_id(*contents: bytes | memoryview) -> str:
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()[:16]


def _damaged(kind: str, name: str) -> DamagedError:
    remedy = "Open its file again to repair it." if kind == "dataset" else "Make it again."
    return DamagedError(f"The stored {kind} {quoted(name)} is damaged. {remedy}")
