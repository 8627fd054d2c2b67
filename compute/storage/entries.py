"""The stored datasets as users know them: one entry for a file, however often it was read."""

from dataclasses import dataclass

from mapcheck.compute.storage.workspace import Entry, Workspace


@dataclass(frozen=True)
class Versions:
    latest: Entry
    earlier: tuple[Entry, ...]
    """Unlisted, but kept for the links and cards that name them."""

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in (*self.earlier, self.latest)]


def entries(workspace: Workspace) -> list[Versions]:
    """Newest first. Those of the same files are one, and so are those that replaced each other."""
    stored = {entry.id: entry for entry in workspace.datasets()}
    successors = {old: new for old, new in workspace.successors().items() if new in stored}
    groups: dict[object, list[Entry]] = {}
    for entry in sorted(stored.values(), key=lambda entry: entry.id in successors):
        last, seen = entry, set[str]()
        # Two servers that share a workspace could each replace the other's.
        while last.id in successors and last.id not in seen:
            seen.add(last.id)
            last = stored[successors[last.id]]
        groups.setdefault(last.files or last.id, []).append(entry)
    return [Versions(latest, tuple(earlier)) for latest, *earlier in groups.values()]


def versions_of(workspace: Workspace, name: str) -> list[str]:
    """The ids of all in this dataset's entry, with the listed one last."""
    return next((one.ids for one in entries(workspace) if name in one.ids), [name])


def replace_entry(workspace: Workspace, old: list[str], new: str) -> None:
    """`old` are the versions from before `new` was saved."""
    for name in old:
        if name != new:
            workspace.set_successor(name, new)
