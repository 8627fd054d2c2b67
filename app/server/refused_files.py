"""Work out what the page can offer when a file, a sheet or a join is refused."""

from typing import Any

import pandas as pd

from mapcheck.components.data.ways_out import WaysOut, with_ways_out
from mapcheck.compute.data.annotating import read_annotations
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.join_matching import is_whole
from mapcheck.compute.data.dataset import Dataset, File
from mapcheck.compute.data.readers.dispatch import sheets_in
from mapcheck.compute.errors import InputError, without_flags

_MOST_COLUMNS, _LONGEST_VALUE = 100, 24


class RefusalError(InputError):
    def __init__(self, cause: object, ways: WaysOut) -> None:
        super().__init__(str(cause))
        self.ways = ways


def notice_of(error: InputError) -> Any:
    ways = error.ways if isinstance(error, RefusalError) else WaysOut()
    return with_ways_out(without_flags(error), ways)


def other_sheets(file: File, *but: str | None) -> tuple[str, ...]:
    sheets = sheets_in(file)
    return tuple(name for name in sheets if name not in but) if len(sheets) > 1 else ()


def ways_to_join(dataset: Dataset, file: File, sheet: str | None, at: int | None) -> WaysOut:
    is_own_book = bool(dataset.files) and dataset.files[0] == file
    taken = dataset.about.sheets[:1] if is_own_book else ()
    try:
        meta = read_annotations(dataset, file, sheet)
    except InputError:
        return WaysOut(at, other_sheets(file, sheet, *taken))
    table, extra = dataset.table, meta.frame
    roles = {column.name: column.role for column in dataset.about.columns}
    shared = set(map(str.casefold, table.columns)) & set(map(str.casefold, extra.columns))
    ours = sorted(
        table.columns,
        key=lambda n: (roles[n] == "feature", n.casefold() not in shared, roles[n] != "id"),
    )
    first = "".join(ours[:1]).casefold()
    theirs = sorted(
        extra.columns, key=lambda n: (n.casefold() != first, n.casefold() not in shared)
    )
    return WaysOut(
        at,
        other_sheets(file, *meta.sheets[:1], *taken),
        sheet,
        _with_examples(table, ours),
        _with_examples(extra, theirs),
        len(table) == len(extra),
    )


def _with_examples(frame: pd.DataFrame, names: list[str]) -> dict[str, str]:
    """Measurements come last, as they are seldom a key."""
    top = frame[names[:_MOST_COLUMNS]].head(_MOST_COLUMNS)
    measured = {str(n) for n, one in top.items() if one.dtype.kind == "f" and not is_whole(one)}
    in_order = sorted(top.columns, key=measured.__contains__)
    return {
        name: "".join(as_text(top[name].dropna().head(1)))[:_LONGEST_VALUE] or "blank"
        for name in in_order
    }
