"""Pictures that a column of paths names, under one folder."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.pictures.decoding import is_picture_name
from mapcheck.compute.data.pictures.file_pictures import FilePictures
from mapcheck.compute.data.pictures.folder_index import FolderIndex, Found, Refusal
from mapcheck.compute.data.pictures.picture_notes import HOW_TO_SEE
from mapcheck.compute.data.pictures.picture_roles import naming_pictures
from mapcheck.compute.errors import InputError, counted, quoted

_ROWS_TRIED, _MOST_COLUMNS, _MOST_NUMERIC_COLUMNS = 300, 200, 10
_WHY_NOT = {
    Refusal.OUTSIDE: "a path that leaves the folder of pictures, and is refused",
    Refusal.URL: "a web address, which is never fetched",
    Refusal.MISSING: "a name that fits no file in the folder of pictures, or several",
}


def with_pictures_under(
    dataset: Dataset, folder: Path, only: Iterable[str] | None = None
) -> Dataset:
    """`only` are the files in the folder that may be named."""
    if not (folder := folder.expanduser()).is_dir():
        raise InputError(
            f"{quoted(str(folder))} is no folder. Name the one that holds the pictures (--images)."
        )
    index, samples = FolderIndex(folder, only), _samples_of(dataset)
    names, anywhere = _naming_files(samples, index)
    if not names:
        raise _nothing_found(samples, index, folder)
    about, pictures = dataset.about, {}
    notes, doubts = [note for note in about.notes if not note.endswith(HOW_TO_SEE)], [*about.doubts]
    for name in names:
        cells = as_text(dataset.table[name]).tolist()
        found = [index.find(cell, anywhere) if cell else "" for cell in cells]
        files = [file if isinstance(file, str) else "" for file in found]
        pictures[name], count = FilePictures(index.folder, files), sum(map(bool, files))
        notes.append(f"{quoted(name)} names the pictures of {counted(count, 'row')}.")
        for why, said in _on_refusals(name, found):
            (doubts if why is Refusal.OUTSIDE or 2 * count < len(cells) else notes).append(said)
    columns = tuple(
        naming_pictures(column, dataset.table[column.name].is_unique)
        if column.name in pictures and column.role in ("feature", "ignored")
        else column
        for column in about.columns
    )
    others = {name: one for name, one in dataset.pictures.items() if name not in pictures}
    return replace(dataset, pictures=pictures | others).described(
        columns=columns, notes=tuple(notes), doubts=tuple(doubts)
    )


def with_pictures_of(earlier: Dataset, dataset: Dataset) -> Dataset:
    """For another reading of the same files, which the browser may have asked for.

    An uploaded column could name any file, so only those that had a row before are offered.
    """
    known = [one for one in earlier.pictures.values() if isinstance(one, FilePictures)]
    if not known:
        return dataset
    try:
        return with_pictures_under(dataset, known[0].folder, (n for p in known for n in p.names))
    except InputError:
        note = f"No column of this reading names the pictures. To see them again, {HOW_TO_SEE}"
        return dataset.described(notes=(*dataset.about.notes, note))


def _samples_of(dataset: Dataset) -> dict[str, list[str]]:
    """Cells of the columns that could name files. Ids come first, to win a tie."""
    table, pixels = dataset.table, dataset.pixel_columns
    columns = [c for c in dataset.about.columns if c.name not in pixels]
    columns.sort(key=lambda column: (column.role != "id", column.role == "feature"))
    words = [c.name for c in columns if c.kind in ("text", "category", "label")][:_MOST_COLUMNS]
    numbers = [c.name for c in columns if c.kind == "number"][:_MOST_NUMERIC_COLUMNS]

    def sample(column: "pd.Series[str]") -> list[str]:
        filled = column.dropna()
        return list(dict.fromkeys(as_text(filled.iloc[:: 1 + len(filled) // _ROWS_TRIED])))

    return {name: sample(table[name]) for name in (*words, *numbers)}


def _naming_files(samples: dict[str, list[str]], index: FolderIndex) -> tuple[list[str], bool]:
    """The columns, and whether their files have to be looked for in the subfolders."""

    def counts(anywhere: bool) -> Counter[str]:
        # A label of 0 to 9 names files too where they are numbered, but few.
        found = {n: {index.find(cell, anywhere) for cell in cells} for n, cells in samples.items()}
        return +Counter({name: len(files - {*Refusal}) for name, files in found.items()})

    found, anywhere = counts(False), False
    if all(count < 0.9 * len(samples[name]) for name, count in found.most_common(1)):
        further = counts(True)
        found, anywhere = further, further != found
    spelt_out = [name for name in found if any(map(is_picture_name, samples[name]))]
    ranked = sorted(spelt_out or found, key=lambda name: -found[name])
    # Such as a column of masks beside one of scans.
    more = [name for name in ranked[1:] if spelt_out and 2 * found[name] > len(samples[name])]
    return ranked[:1] + more, anywhere


def _on_refusals(name: str, found: Sequence[Found]) -> Iterator[tuple[Refusal, str]]:
    for why, words in _WHY_NOT.items():
        if count := found.count(why):
            first = found.index(why)
            verb = "has" if count == 1 else "have"
            # Not the cell itself, as a note goes into reports that hold no ids.
            example = f"first in row {first + 1:,}"
            yield why, f"{quoted(name)}: {counted(count, 'row')} {verb} {words}: {example}."


def _nothing_found(samples: dict[str, list[str]], index: FolderIndex, folder: Path) -> InputError:
    said = f"No column names a file in {quoted(str(folder))}."
    remedy = "Name the folder that the paths start from (--images)."
    for name, cells in samples.items():
        for cell in (c for c in cells if is_picture_name(c.partition("?")[0]) or "://" in c):
            if isinstance(why := index.find(cell), Refusal):
                if why is Refusal.URL:
                    remedy = "Download the pictures, and name their files in a column."
                example = f"{quoted(name)} has {quoted(cell)}: {_WHY_NOT[why]}."
                return InputError(f"{said} {example} {remedy}")
    return InputError(f"{said} Add a column with each row's file name, or name another (--images).")
