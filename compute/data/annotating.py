"""Read a table of annotations, and add it to a dataset."""

import filecmp
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.join import with_annotations
from mapcheck.compute.data.columns.join_ids import IDS_TRIED, ids_of
from mapcheck.compute.data.columns.join_matching import Key, among, folded
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.load_options import Joining, Reading
from mapcheck.compute.data.pictures.picture_notes import notes_on_pictures
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.pictures.pixel_pictures import PixelPictures
from mapcheck.compute.data.readers.dispatch import read_file
from mapcheck.compute.data.sources import Source, as_file, in_memory, is_bare
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, listed, quoted


def annotate(dataset: Dataset, source: Source, joining: Joining | None = None) -> Dataset:
    file, joining = as_file(source), joining or Joining()
    table = read_annotations(dataset, source, joining.sheet)
    is_own_book = bool(file and _is_own_book(dataset, file))
    try:
        joined = with_annotations(dataset, table, joining.on)
    except InputError as error:
        others = [s for s in table.sheets[1:] if not (is_own_book and s == dataset.about.sheets[0])]
        if not others:
            raise
        raise type(error)(
            f"Sheet {quoted(table.sheets[0])}: {error} "
            f"The workbook also has {listed(others)} (--meta-sheet)."
        ) from None
    files = (*dataset.files, file) if dataset.files and file else ()
    names = [table.sheets[0] if is_own_book else file.name] if file else []
    added = joined.table.iloc[:, dataset.table.shape[1] :]
    new = {name: one for name, one in joined.pictures.items() if name not in dataset.pictures}
    notes = notes_on_pictures(added, new) if new or not dataset.pictures else []
    return replace(joined, files=files, pictures=_drawn_from(joined)).described(
        notes=(*joined.about.notes, *notes),
        annotated_by=(*joined.about.annotated_by, *names),
        joinings=(*joined.about.joinings, joining),
    )


def _drawn_from(joined: Dataset) -> dict[str, Pictures]:
    """Pixels are drawn from the new table, so that the old one is not held for them."""
    return {
        name: PixelPictures.among(joined.table, joined.vectors, one.pixel_columns, one.layout)
        if isinstance(one, PixelPictures) and one.pixel_columns
        else one
        for name, one in joined.pictures.items()
    }


def read_annotations(dataset: Dataset, source: Source, sheet: str | None) -> Table:
    if (file := as_file(source)) is None:
        if sheet is not None:
            raise InputError(f"There is no sheet {quoted(sheet)}: the annotations are no workbook.")
        return in_memory(pd.DataFrame(_named(source)) if is_bare(source) else source)
    is_own_book, sheets = _is_own_book(dataset, file), dataset.about.sheets
    if is_own_book and sheet is None and len(sheets) == 2:
        sheet = sheets[1]
    reading = Reading(encoding=dataset.about.reading.encoding, sheet=sheet)
    try:
        table = _with_every_row(dataset, file, reading)
    except InputError as error:
        raise InputError(_with_our_flag(str(error))) from None
    if is_own_book and (sheet is None or table.sheets[:1] == sheets[:1]):
        raise InputError(
            f"The sheet {quoted(sheets[0])} is the data. Choose one of {listed(sheets[1:])} as "
            "its annotations (--meta-sheet)."
        )
    # The reader names the other sheets, which is no news once one has been chosen.
    notes = [n for n in table.notes if not (sheet and n.endswith("(--sheet)."))]
    doubts = tuple(map(_with_our_flag, table.doubts))
    return replace(table, notes=tuple(map(_with_our_flag, notes)), doubts=doubts)


def _with_every_row(dataset: Dataset, file: File, reading: Reading) -> Table:
    """A first line of words passes for a header, until the data shows that it is a row."""
    rows = len(dataset.table)
    table, _ = read_file(file, reading, rows)
    starts_with_an_id = _starts_with_an_id(table, dataset)
    if not starts_with_an_id and len(table.frame) != rows - 1:
        return table
    whole, _ = read_file(file, reading.model_copy(update={"header": False}), rows)
    if len(whole.frame) != len(table.frame) + 1:
        return table
    alike = [_starts_like_the_rest(column) for _, column in whole.frame.items()]
    if not starts_with_an_id and 2 * sum(alike) <= len(alike):
        return table
    first = listed(table.frame.columns, 3)
    return whole.noting(f"The first line, {first}, was read as a row, not a header.")


def _starts_with_an_id(table: Table, dataset: Dataset) -> bool:
    """Whether the supposed name of a column of the data's ids is one more of them."""
    for ours in (dataset.table[name] for name in ids_of(dataset)[:IDS_TRIED]):
        names = table.frame.columns[:IDS_TRIED]
        for name in names[among(folded(pd.Series(names)), folded(ours))]:
            if name not in table.frame[name].array and Key.of(ours, table.frame[name]).overlaps:
                return True
    return False


def _starts_like_the_rest(column: "pd.Series[Any]") -> bool:
    """Whether its first value comes again, in other digits if it has any: iso0 above iso1."""
    shapes = as_text(column).str.replace(r"\d+", "0", regex=True)
    return bool((shapes.iloc[1:] == shapes.iloc[0]).any())


def _with_our_flag(message: str) -> str:
    return re.sub(r"\(--sheet\)\.$", "(--meta-sheet).", message)


def _is_own_book(dataset: Dataset, file: File) -> bool:
    if not (dataset.files and dataset.about.sheets and file.path.is_file()):
        return False
    own = dataset.files[0].path
    return own == file.path or (own.is_file() and filecmp.cmp(own, file.path, shallow=False))


def _named(labels: Source) -> Source:
    """A plain list of labels gets a name."""
    flat = not isinstance(labels, Mapping | pd.Series) and pd.DataFrame(labels).shape[1] == 1
    return {"label": pd.DataFrame(labels).iloc[:, 0]} if flat else labels
