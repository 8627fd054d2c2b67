"""Deleting a dataset from the workspace, how much that frees, and sweeping up after a crash."""

import json
import re
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mapcheck.compute.data.embedding.vector_cache import forget_vectors
from mapcheck.compute.errors import InputError
from mapcheck.compute.scratch import is_abandoned, scratch_folders
from mapcheck.compute.storage.view_sets import drop_sets_without_views
from mapcheck.compute.storage.workspace import Workspace

# Anything younger may belong to a save that another process has in hand.
_SECONDS_OF_A_SAVE = 3600


def bytes_of(workspace: Workspace, names: Iterable[str]) -> int:
    """With the copies of their files, which another dataset may share."""
    paths, total = set[Path](), 0
    for name in names:
        paths.add(workspace.folder / f"datasets/{name}.npz")
        files = _files_in(workspace.folder / f"datasets/{name}.json")
        paths |= {workspace.folder / "files" / file for file in files}
    for path in paths:
        with suppress(OSError):
            total += path.stat().st_size
    return total


def delete_dataset(workspace: Workspace, name: str) -> None:
    """With its selections and names, and the files and views that are its alone. Cards stay."""
    workspace.require(name)
    folder, own = workspace.folder, _files_in(workspace.folder / f"datasets/{name}.json")
    try:
        with suppress(LookupError, TypeError, ValueError):
            record = json.loads((folder / f"datasets/{name}.json").read_bytes())
            forget_vectors(record["about"]["embedded"]["cache_key"])
        # First, as the dataset exists for as long as this file does.
        (folder / f"datasets/{name}.json").unlink()
        (folder / f"datasets/{name}.npz").unlink(missing_ok=True)
        (folder / "replaced" / name).unlink(missing_ok=True)
        for file in own - _files_in_use(workspace):
            (folder / "files" / file).unlink(missing_ok=True)
        for path in (*folder.glob("names/*.json"), *folder.glob("selections/*.json")):
            if f'"dataset": "{name}"'.encode() in path.read_bytes():
                path.unlink()
        for path in folder.glob("decks/*.json"):
            with suppress(InputError):
                links = [view["link"] for view in workspace.deck(path.stem)]
                is_its = any(f"data={name}" in link for link in links)
                if is_its and all(_names_deleted_data(workspace, link) for link in links):
                    path.unlink()
        drop_sets_without_views(workspace)
    except OSError as error:
        raise InputError(f"Cannot delete from the workspace: {error.strerror}.") from None


def sweep(workspace: Workspace) -> None:
    """Remove what a crash has left half done: of an upload, or of a save."""
    folder, used = workspace.folder, _files_in_use(workspace)
    values = [p for p in folder.glob("datasets/*.npz") if not p.with_suffix(".json").exists()]
    files = [path for path in folder.glob("files/*") if path.name not in used]
    if any(entry.is_damaged for entry in workspace.datasets()):
        # Which files it rests on is not known, and one may be the only copy left.
        files = []
    scratch = [*scratch_folders(), *scratch_folders(folder)]
    abandoned = list(filter(is_abandoned, scratch))
    was_killed_alone = bool(abandoned) and abandoned == scratch
    for path in abandoned:
        shutil.rmtree(path, ignore_errors=True)
    for path in (*scratch_folders(folder), *values, *files):
        with suppress(OSError):
            is_old = time.time() - path.stat().st_mtime > _SECONDS_OF_A_SAVE
            if path.is_dir() and is_old:
                shutil.rmtree(path)
            elif path.is_file() and (is_old or was_killed_alone):
                path.unlink()


def _names_deleted_data(workspace: Workspace, link: str) -> bool:
    named = re.search(r"\bdata=([0-9a-f]{16})\b", link)
    return named is not None and not (workspace.folder / f"datasets/{named[1]}.json").exists()


def _files_in_use(workspace: Workspace) -> set[str]:
    return set[str]().union(*map(_files_in, workspace.folder.glob("datasets/*.json")))


def _files_in(record: Path) -> set[str]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(record.read_bytes())
        files = (*stored["files"], *stored.get("pictures", ()))
        return {Path(file["id"]).name for file in files if "id" in file}
    return set()
