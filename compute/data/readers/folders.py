"""Find, from their names alone, the files of a folder or an archive that make one table."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mapcheck.compute.data.pictures.decoding import is_picture_name
from mapcheck.compute.data.readers.archives import is_litter
from mapcheck.compute.data.readers.formats import Format
from mapcheck.compute.errors import InputError, counted, listed

_PACKED = r"(?:\.(?:gz|bz2|xz))?"
_MATRIX = re.compile(rf"(.*?)(?:matrix)?([^/]*?)\.mtx{_PACKED}", re.IGNORECASE)
_TENX_LIST = re.compile(
    rf"(.*?)(barcodes|features|genes|peaks)([^/]*?)\.(?:tsv|txt|csv|bed){_PACKED}", re.IGNORECASE
)
_PARQUET = re.compile(r".*\.(?:parquet|parq|pq)", re.IGNORECASE)
_PART_NUMBER = re.compile(r"[0-9a-f-]{16,}|\d+")
_METADATA = ("metadata.csv", "metadata.jsonl", "metadata.parquet")
_TABLE = re.compile(
    rf".*\.(?:[ct]sv|jsonl|parquet|feather|arrow|np[yz]|safetensors|h5|h5ad|xlsx?|mtx|fcs){_PACKED}"
)
_OTHER_PICTURES = (".heic", ".heif", ".svg", ".eps", ".psd", ".dcm", ".dng", ".cr2", ".nef", ".jxl")
# A few pictures beside a table are its plots.
_FEWEST_PICTURES, _FEWEST_BESIDE_A_TABLE = 2, 20
_MOST_FILES = 200_000


@dataclass(frozen=True)
class Parts:
    format: Format
    names: list[str]
    """For 10x: the matrix, the barcodes and the features."""
    root: str = ""
    """The folder that holds them."""
    notes: tuple[str, ...] = ()


def files_under(folder: Path) -> list[str]:
    names: list[str] = []
    for place, _, files in os.walk(folder):
        start = "".join(f"{part}/" for part in Path(place).relative_to(folder).parts)
        names += (start + name for name in files)
        if len(names) > _MOST_FILES:
            raise InputError(f"The folder holds over {_MOST_FILES:,} files. Open one within it.")
    return sorted(name for name in names if not is_litter(name))


def parts_among(names: Sequence[str]) -> Parts | None:
    """`names` are relative POSIX paths."""
    return _zarr(names) or _tenx(names) or _parquet(names) or _pictures(names)


def are_named_as_parts(names: Sequence[str]) -> bool:
    """Parts differ in a number or a key=value, where two tables have two names."""
    kinds = {_PART_NUMBER.sub("", PurePosixPath(name).name) for name in names}
    return len(kinds) == 1 or all("=" in name for name in names)


def tenx_lists_of(matrix: str, names: Sequence[str]) -> list[str]:
    """The barcodes and features that are named as this matrix is, or else none."""
    if not (found := _MATRIX.fullmatch(matrix)):
        return []
    own = _sample_of(re.sub(r"(?i)matrix(?=[^/]*$)", "", found[1] + found[2]))
    lists: dict[bool, str] = {}
    for name in sorted(names):
        folder, _, base = name.rpartition("/")
        if (listing := _TENX_LIST.fullmatch(base)) and own == _sample_of(
            f"{folder}/{listing[1]}{listing[3]}"
        ):
            lists.setdefault(listing[2].lower() == "barcodes", name)
    return [lists[True], lists[False]] if len(lists) == 2 else []


def _sample_of(name: str) -> tuple[str, str]:
    folder, _, base = name.rpartition("/")
    return folder, re.sub(r"[\W_]+|counts?", "", base.lower())


def _zarr(names: Sequence[str]) -> Parts | None:
    groups = [PurePosixPath(name) for name in names if name.endswith((".zgroup", "zarr.json"))]
    if not groups:
        return None
    # A store may hold AnnData further down, as those of MuData and SpatialData do.
    folders = {group.parent for group in groups}
    roots = [f.parent for f in folders if f.name == "obs" and f.with_name("var") in folders]
    if not roots:
        raise InputError("The store is Zarr, but not AnnData. Save the array as .npy or Parquet.")
    depth = min(len(root.parts) for root in roots)
    root, *others = sorted(root for root in roots if len(root.parts) == depth)
    if others:
        raise InputError(f"It holds the stores {listed(map(str, (root, *others)))}. Open one.")
    return Parts("zarr", [n for n in names if PurePosixPath(n).is_relative_to(root)], str(root))


def _tenx(names: Sequence[str]) -> Parts | None:
    found = {
        name: lists
        for name in names
        if ".mtx" in name.lower() and (lists := tenx_lists_of(name, names))
    }
    # A matrix may lie beside its own packed copy.
    found = {name: lists for name, lists in found.items() if name.rpartition(".")[0] not in found}
    if not found:
        return None
    # Cell Ranger also writes a raw matrix, most of whose barcodes are empty droplets.
    matrix, *others = [name for name in found if "filtered" in name] or found
    if others:
        raise InputError(
            f"It holds the 10x matrices {listed([matrix, *others])}. "
            "Open one of them, or merge them and save an .h5ad."
        )
    rest = [name for name in found if name != matrix]
    notes = (f"Read the filtered matrix, and not {listed(rest)}.",) if rest else ()
    return Parts("10x", [matrix, *found[matrix]], notes=notes)


def _parquet(names: Sequence[str]) -> Parts | None:
    parts = [name for name in names if _PARQUET.fullmatch(name) and not _is_hidden(name)]
    if not parts:
        return None
    others = [name for name in names if not _is_hidden(name) and not _PARQUET.fullmatch(name)]
    if any(not name.lower().endswith((".md", ".json", ".txt", ".yaml", ".crc")) for name in others):
        return None
    if any("_delta_log/" in name for name in names):
        raise InputError(
            "This is a Delta Lake table, whose Parquet files may hold deleted rows. "
            "Export it as plain Parquet."
        )
    return Parts(
        "parquet", sorted(parts, key=lambda n: re.sub(r"\d+", lambda m: m[0].zfill(12), n))
    )


def _pictures(names: Sequence[str]) -> Parts | None:
    # A Synology disk keeps its thumbnails in @eaDir.
    names = [name for name in names if "/." not in f"/{name}" and "@eaDir/" not in name]
    pictures = [name for name in names if is_picture_name(name)]
    metadata = [name for name in names if name.rpartition("/")[2].lower() in _METADATA]
    tables = sorted({name for name in names if _TABLE.fullmatch(name.lower())} - {*metadata})
    if len(pictures) < (max(_FEWEST_BESIDE_A_TABLE, len(tables)) if tables else _FEWEST_PICTURES):
        return None
    notes = []
    if tables:
        notes.append(
            f"Not read: {listed(tables, 3)}. A table can be added as annotations (--meta)."
        )
    if others := [name for name in names if name.lower().endswith(_OTHER_PICTURES)]:
        notes.append(
            f"Left out {counted(len(others), 'picture')} in formats that are not read: "
            f"{listed(others, 3)}. Save them as JPEG or PNG."
        )
    return Parts("pictures", [*pictures, *metadata], notes=tuple(notes))


def _is_hidden(name: str) -> bool:
    return any(part[0] in "._" and "=" not in part for part in PurePosixPath(name).parts)
