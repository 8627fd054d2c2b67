"""From the matrices of an AnnData, read those that are used, and any others that are small."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from mapcheck.compute.data.choices import MAP_DIMENSIONS
from mapcheck.compute.data.columns.names import names_components
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.recorded import Recorded, recorded_in
from mapcheck.compute.data.size_limits import check_bytes, in_units, most_bytes
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, listed, quoted

EVERY_ENTRY = "*"
# Together. Reading so much takes a moment, and lets the user switch to them in the page.
_BYTES_UNASKED = 128 << 20
_REDUCTION = re.compile(
    r"pca|lsi|svd|scvi|scanvi|harmony|scanorama|mnn|spectral|latent|emb", re.IGNORECASE
)


@dataclass(frozen=True)
class Entry:
    width: int
    size: int
    """In bytes, once read."""
    read: Callable[[], Vectors]


@dataclass(frozen=True, eq=False)
class AnnDataTable(Table):
    main: str | None = None
    """The column of vectors that holds the features."""
    recorded: Recorded = field(default_factory=Recorded)


def table_of(
    obs: pd.DataFrame,
    entries: Mapping[str, Entry],
    parameters: tuple[Mapping[str, Any], Mapping[str, Any]],
    reading: Reading,
    symbols: Mapping[str, str],
) -> AnnDataTable:
    """`entries` are named obsm/..., X, layers/... and raw. `parameters` are for `recorded_in`."""
    notes, doubts = list[str](), list[str]()
    recorded, by_merit = recorded_in(*parameters, notes), _by_merit(entries)
    if recorded.matrix and recorded.matrix not in entries:
        doubts.append(
            f"Its neighbours were found in {quoted(recorded.matrix)}, which the file no longer "
            "holds. Its map is judged against other features than it was made from."
        )
        recorded = recorded.model_copy(update={"matrix": None, "n_pcs": None})
    asked = (part for given in reading.entries for part in (given, *given.split(",")))
    used = [name for given in asked if (name := _named(given, entries))]
    if reading.layer is not None:
        main: str | None = _layer_named(reading.layer, entries)
    else:
        rivals = [name for name in (recorded.matrix, *by_merit) if name]
        main = next((name for name in rivals if name in used or not used), None)
    used = [*dict.fromkeys(filter(None, (main, *used)))]
    check_bytes(sum(entries[name].size for name in used), f"Once read, {listed(used)}")
    vectors = {name: entries[name].read() for name in used}
    if not reading.only_entries:
        vectors |= _spare(entries, used, EVERY_ENTRY in reading.entries, notes)
    others = [name for name in entries if name not in vectors or not name.startswith("obsm/")]
    usual = next(iter(by_merit), None)
    table = Table.from_frame(obs.set_axis(pd.Index(obs.index.astype(TEXT), name="obs_names")))
    table = table.with_vectors({name: vectors[name] for name in entries if name in vectors})
    return AnnDataTable(
        **vars(replace(table.noting(*notes), doubts=(*table.doubts, *doubts))),
        main=main if main in table.vectors else None,
        recorded=recorded.model_copy(
            update={"usual": usual, "others": tuple(others), "symbols": symbols}
        ),
    )


def _by_merit(entries: Mapping[str, Entry]) -> list[str]:
    """Those that could be the features: principal components, other reductions, then X."""

    def merit(name: str) -> tuple[int, ...]:
        is_reduction = name.startswith("obsm/") and bool(_REDUCTION.search(name))
        fits = entries[name].size <= most_bytes()
        is_pca = names_components(name.lower())
        return fits, is_pca, is_reduction, name == "X", name != "raw", entries[name].width

    def is_a_map(name: str) -> bool:
        widest = min(MAP_DIMENSIONS) if names_components(name.lower()) else max(MAP_DIMENSIONS)
        return name.startswith("obsm/") and entries[name].width <= widest

    return sorted((name for name in entries if not is_a_map(name)), key=merit, reverse=True)


def _spare(
    entries: Mapping[str, Entry], used: list[str], every: bool, notes: list[str]
) -> dict[str, Vectors]:
    room = most_bytes() - sum(entries[name].size for name in used)
    room = most_bytes() if every else min(room, _BYTES_UNASKED)
    # Without X, the measurements are in the layers.
    kinds = ("obsm/", "X") if "X" in entries else ("obsm/", "layers/")
    names = [name for name in entries if name not in used and name.startswith(kinds)]
    found, skipped = {}, []
    for name in sorted(names, key=lambda name: entries[name].size):
        entry = entries[name]
        try:
            if entry.size > room and entry.width > max(MAP_DIMENSIONS):
                skipped.append(f"{quoted(name)} ({in_units(entry.size)})")
                continue
            found[name], room = entry.read(), room - (0 if every else entry.size)
        except InputError as error:
            notes.append(f"{quoted(name)} was not read. {error}")
    if skipped:
        notes.append(
            f"Not read, as the maps do not use it: {', '.join(skipped)}. It can be chosen as the "
            "layer (--layer)."
        )
    return found


def _named(given: str, entries: Mapping[str, Entry]) -> str | None:
    wanted = given.strip().casefold().removesuffix("/x").removesuffix(".x")
    spellings = {name.casefold(): name for name in entries}
    found = (spellings.get(f"{group}{wanted}") for group in ("", "layers/", "obsm/"))
    return given if given in entries else next(filter(None, found), None)


def _layer_named(given: str, entries: Mapping[str, Entry]) -> str:
    if not (name := _named(given, entries)):
        raise InputError(
            f"There is no layer {quoted(given)}. It has {listed(entries, 12) or 'none'}."
        )
    return name
