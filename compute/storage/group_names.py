"""The names that users give to groups of rows. They belong to the dataset, and not to one link."""

import json
from contextlib import suppress
from dataclasses import dataclass

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.storage.workspace import FORMAT, Workspace


@dataclass(frozen=True)
class GivenName:
    name: str
    dataset: str
    selection: str
    """The id of its rows. One file holds each name, so two users never undo each other's."""


def give_name(workspace: Workspace, id: str, dataset: Dataset, positions: Ints, name: str) -> str:
    selection = workspace.save_selection(id, positions)
    record = {"format": FORMAT, "dataset": id, "rows": _rows_of(dataset), "name": name}
    record["file"] = _file_of(dataset)
    workspace.write(f"names/{selection}.json", json.dumps(record).encode())
    return selection


def forget_name(workspace: Workspace, given: GivenName) -> None:
    workspace.remove(f"names/{given.selection}.json")


def given_names(workspace: Workspace, id: str, dataset: Dataset) -> list[GivenName]:
    """Oldest first. They outlast new annotations, but not a reading that changes the rows."""
    paths, found = list(workspace.folder.glob("names/*.json")), []
    readings = _readings_of(workspace, id) if paths else set()
    for path in paths:
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(path.read_bytes())
            is_of_the_file = record["file"] is not None and record["file"] == _file_of(dataset)
            if (is_of_the_file or record["dataset"] in readings) and record["rows"] == _rows_of(
                dataset
            ):
                given = GivenName(str(record["name"]), record["dataset"], path.stem)
                found.append((path.stat().st_mtime_ns, path.stem, given))
    return [given for *_, given in sorted(found)]


def _readings_of(workspace: Workspace, id: str) -> set[str]:
    """The datasets that this one replaces, or is replaced by."""
    links, found = [{*link} for link in workspace.successors().items()], {id}
    while more := [link for link in links if link & found and link - found]:
        found = found.union(*more)
    return found


def _file_of(dataset: Dataset) -> str | None:
    """The workspace names a file by its content."""
    return dataset.files[0].path.name if dataset.files else None


def _rows_of(dataset: Dataset) -> list[object]:
    """What decides which row stands where."""
    reading, sheets = dataset.about.reading, dataset.about.sheets
    return [len(dataset.table), list(sheets[:1]), reading.transpose, list(reading.pivot)]
