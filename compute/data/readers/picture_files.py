"""A folder of pictures as a table: each one's path, its subfolders, and any metadata beside it."""

import os
import posixpath
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.pictures.decoding import is_picture_name
from mapcheck.compute.data.pictures.encoded_pictures import HeldPictures
from mapcheck.compute.data.pictures.file_pictures import FilePictures, inside
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.data.table import Table, unique_names
from mapcheck.compute.errors import InputError, counted, listed, quoted

FILE = "file"
_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev", "eval"}
_KEY = "file_name"


def read_pictures(
    folder: Path, names: Sequence[str], is_lasting: bool, read: Callable[[str], Table]
) -> Table:
    """None is opened. Those of a folder that does not last, as an archive's does not, are held."""
    folder, files = folder.resolve(), [name for name in names if is_picture_name(name)]
    check_size(len(files), 0)
    links = [name for name in files if os.path.islink(f"{folder}/{name}")]  # noqa: PTH114
    refused = [name for name in links if not inside(folder, name)]
    if not (files := sorted({*files} - {*refused})):
        raise InputError("Its pictures are all links that leave the folder. Open the originals.")
    pictures: Pictures = FilePictures(folder, files)
    top = ""
    if not is_lasting:
        pictures = HeldPictures.of([(folder / name).read_bytes() for name in files])
        top = posixpath.commonpath([posixpath.dirname(name) for name in (files[0], files[-1])])
    paths = [_as_shown(name[len(top) :].lstrip("/")) for name in files]
    known = _metadata([name for name in names if not is_picture_name(name)], files, read)
    frame = pd.DataFrame({FILE: paths, **_from_subfolders(paths, "label" in known.frame)})
    table = Table.from_frame(frame)
    frame = pd.concat([table.frame, known.frame], axis=1)
    frame.columns = pd.Index(unique_names(frame.columns)[0])
    table = replace(known, frame=frame, pictures={FILE: pictures})
    if refused:
        table = table.doubting(
            f"Left out {counted(len(refused), 'link')} to pictures outside the folder: "
            f"{listed(refused, 3)}."
        )
    return table.noting(f"{quoted(FILE)} names the {counted(len(files), 'picture')}.")


def _as_shown(name: str) -> str:
    """A name in no known encoding must still be storable."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _from_subfolders(paths: Sequence[str], has_a_label: bool) -> "dict[str, pd.Categorical]":
    """As torchvision and Hugging Face read them: train/cat/1.jpg has a split and a label."""
    places = [path.rpartition("/")[0] for path in paths]
    parts = {place: place.split("/") if place else [] for place in dict.fromkeys(places)}
    found: dict[str, dict[str, str | None]] = {}
    for depth in range(max(map(len, parts.values()))):
        level = {place: "".join(own[depth : depth + 1]) or None for place, own in parts.items()}
        if len({*level.values()}) < 2:
            continue
        if "split" not in found and {v.lower() for v in level.values() if v} <= _SPLITS:
            found["split"] = level
        elif "label" not in found and not has_a_label:
            found["label"] = level
        else:
            found["folder"] = {place: place or None for place in parts}
    return {name: pd.Categorical([level[p] for p in places]) for name, level in found.items()}


def _metadata(names: Sequence[str], files: Sequence[str], read: Callable[[str], Table]) -> Table:
    """A row for each picture. A file's `file_name` starts from the folder that it is in."""
    frames, notes, doubts = [], [], []
    for name in names:
        try:
            table = read(name)
        except InputError as error:
            doubts.append(f"{quoted(name)} was not read. {error}")
            continue
        if _KEY not in table.frame:
            doubts.append(
                f"{quoted(name)} was not read, as it has no column {quoted(_KEY)}. Add it as "
                "annotations (--meta)."
            )
            continue
        start = _as_shown(posixpath.dirname(name))
        cells = as_text(table.frame[_KEY]).str.replace("\\", "/", regex=False)
        keys = [posixpath.normpath(posixpath.join(start, cell)) for cell in cells]
        frames.append(table.frame.drop(columns=_KEY).set_axis(keys))
        notes += [f"{quoted(name)}: {note}" for note in table.notes]
        if table.vectors:
            notes.append(
                f"The vectors in {quoted(name)} were not read. To map them, open that file, and "
                "name this folder (--images)."
            )
    if not frames:
        return Table(pd.DataFrame(index=range(len(files))), doubts=tuple(doubts))
    whole, wanted = pd.concat(frames), pd.Index(map(_as_shown, files))
    if (repeats := whole.index.duplicated()).any():
        notes.append(
            f"The metadata repeats {counted(int(repeats.sum()), 'file')}; the first counts."
        )
    found = int(wanted.isin(whole.index).sum())
    said = f"The metadata, joined by {quoted(_KEY)}, has {found:,} of the {len(files):,} pictures."
    (doubts if 2 * found < len(files) else notes).append(said)
    table = Table.from_frame(whole[~repeats].reindex(wanted).reset_index(drop=True))
    return replace(table, notes=tuple(notes), doubts=tuple(doubts))
