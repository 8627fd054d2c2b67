"""Join a second table of annotations to the rows."""

from typing import Any

import pandas as pd

from mapcheck.compute.data.cells import as_text
from mapcheck.compute.data.roles import guess_roles
from mapcheck.compute.data.table import Table, unique_names
from mapcheck.compute.errors import InputError, counted, quoted


def join_annotations(table: Table, id_columns: list[str], meta: Table) -> Table:
    """By id where both tables have one, and by position otherwise."""
    rows, extra = len(table.frame), meta.frame
    notes = [*table.notes, *(f"Annotations: {note}" for note in meta.notes)]
    if shared := _shared_id(table, id_columns, meta):
        ours, theirs = shared
        ids = _keys(table.frame[ours])
        known = extra.set_index(_keys(extra[theirs])).drop(columns=theirs)
        if not ids.equals(pd.Series(known.index)):
            known = known[known.index != ""]
            _check_ids(ids, known.index, ours)
            if unmatched := int((~ids.isin(known.index)).sum()):
                notes.append(
                    f"{unmatched:,} of {rows:,} rows have no annotations: their {quoted(ours)} is "
                    f"not among the {len(extra):,} in the annotations."
                )
            known = known.reindex(ids)
        extra = known.reset_index(drop=True)
    elif len(extra) != rows:
        raise InputError(
            f"The data has {counted(rows, 'row')} and the annotations have {len(extra):,}, with no "
            "id column in common. Give both the same id column, or the same rows in the same order."
        )
    names, _ = unique_names([*table.frame.columns, *extra.columns])
    frame = pd.concat([table.frame, extra], axis=1).set_axis(names, axis=1)
    return Table(frame, table.unnamed, tuple(notes))


def _shared_id(table: Table, id_columns: list[str], meta: Table) -> tuple[str, str] | None:
    their_ids = [column.name for column in guess_roles(meta) if column.role == "id"]
    for ours in id_columns:
        for theirs in meta.frame.columns:
            if ours.casefold() == theirs.casefold() and ours not in table.unnamed:
                return ours, theirs
        for theirs in their_ids:
            # Two columns of numbers can share values by chance, unless both are row names.
            by_chance = table.frame[ours].dtype != "str" and theirs not in meta.unnamed
            common = _keys(table.frame[ours]).isin(_keys(meta.frame[theirs])).sum()
            if not by_chance and common > min(len(table.frame), len(meta.frame)) / 2:
                return ours, theirs
    return None


def _keys(column: "pd.Series[Any]") -> "pd.Series[str]":
    text = as_text(column)
    folded = text.str.casefold()
    return folded if folded.nunique() == text.nunique() else text


def _check_ids(ours: "pd.Series[str]", theirs: "pd.Index[str]", column: str) -> None:
    if theirs.has_duplicates:
        raise InputError(
            f"The annotations give {quoted(column)} {quoted(theirs[theirs.duplicated()][0])} more "
            "than once, so its rows cannot be matched. Keep one line for each id."
        )
    if not ours.isin(theirs).any():
        raise InputError(
            f"None of the {len(ours):,} values of {quoted(column)} is among the {len(theirs):,} in "
            f"the annotations (such as {quoted(ours.iloc[0])}). Do the files belong together?"
        )
