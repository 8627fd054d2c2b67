"""What a user has chosen for a dataset, carried over to another reading of its file."""

from collections.abc import Mapping
from typing import Any

from mapcheck.compute.data.choices import EVERY_FEATURE, Choices
from mapcheck.compute.data.dataset import Dataset

_OF_COLUMNS = ("roles", "weights", "features", "log", "batch", "more_batches", "even_by")
# With these, the file gives the same columns, under other names.
_SAME_TABLE = {"header", "encoding", "embed", "model"}


def carried_choices(old: Dataset, guessed: Choices, chosen: Choices, new: Dataset) -> Choices:
    """`guessed` is what `old` would open with. Another sheet or layer keeps only the roles."""
    before, after = old.about.reading, new.about.reading
    changed = {name for name, value in before if value != getattr(after, name)}
    names = {column.name: column.name for column in new.about.columns}
    own = {name: value for name, value in chosen if value != getattr(guessed, name)}
    if changed - _SAME_TABLE:
        own = {"roles": chosen.roles}
    elif changed:
        names = _renamed_by_place(old, new)
    names.setdefault(EVERY_FEATURE, EVERY_FEATURE)
    for name in own.keys() & _OF_COLUMNS:
        own[name] = _renamed(own[name], names)
    for name in own.keys() & {"map", "more_maps"}:
        maps = [own[name]] if name == "map" else own[name]
        whole = [_renamed(axes, names) for axes in maps if names.keys() >= set(axes)]
        own[name] = next(iter(whole), ()) if name == "map" else whole
    return new.about.choices.but(**own)


def _renamed_by_place(old: Dataset, new: Dataset) -> dict[str, str]:
    before, after = ([column.name for column in one.about.columns] for one in (old, new))
    # The file's own columns come first. Its annotations may have been left off, or joined again.
    kept = set(before) & set(after) if len(before) != len(after) else set()
    places = dict(zip(before, after, strict=False))
    return places | {name: name for name in kept if not name.startswith("column ")}


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Without the columns that are gone."""
    if isinstance(value, dict):
        return {names[name]: setting for name, setting in value.items() if name in names}
    if isinstance(value, tuple):
        return tuple(names[name] for name in value if name in names)
    return names.get(value)
