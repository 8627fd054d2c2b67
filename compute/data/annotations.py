"""Join a second table of annotations to a dataset's rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.data.cells import as_text
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.roles import guess_roles
from mapcheck.compute.data.table import Table, unique_names
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, counted, quoted


def with_annotations(dataset: Dataset, meta: Table) -> Dataset:
    """By id where both have one, and by position otherwise."""
    rows, extra, vectors = len(dataset.table), meta.frame, dict(meta.vectors)
    notes = [f"Annotations: {note}" for note in meta.notes]
    if shared := _shared_id(dataset, meta):
        ours, theirs = shared
        places = _places(dataset.table[ours], extra[theirs], ours)
        if (places < 0).any() or len(np.unique(places)) < len(extra):
            notes.append(
                f"Joined by {quoted(ours)}: {(places >= 0).sum():,} of the data's {rows:,} rows "
                f"were found among the {len(extra):,} of the annotations."
            )
        extra = extra.drop(columns=theirs).reindex(places).reset_index(drop=True)
        vectors = {
            name: Vectors(np.where(places[:, None] < 0, np.nan, column.dense(places)))
            for name, column in vectors.items()
        }
    elif len(extra) != rows:
        raise InputError(
            f"The data has {counted(rows, 'row')} and the annotations have {len(extra):,}, with no "
            f"id column in common. {_remedy(dataset, meta)}"
        )

    present = [column.name for column in dataset.about.columns]
    names = unique_names([*present, *extra.columns, *vectors])[0][len(present) :]
    extra = extra.set_axis(names[: extra.shape[1]], axis=1)
    vectors = dict(zip(names[extra.shape[1] :], vectors.values(), strict=True))
    added = tuple(map(_as_annotation, guess_roles(Table(extra, vectors=vectors))))
    about = dataset.about
    table = pd.concat([dataset.table, extra], axis=1)
    joined = replace(dataset, table=table, vectors={**dataset.vectors, **vectors})
    return joined.described(columns=(*about.columns, *added), notes=(*about.notes, *notes))


def _as_annotation(column: Column) -> Column:
    if column.role == "feature":
        role = "ignored" if column.kind == "vector" else "annotation"
        return column.model_copy(update={"role": role, "reason": "from the annotations"})
    return column.model_copy(update={"kind": "label"}) if column.kind == "category" else column


def _shared_id(dataset: Dataset, meta: Table) -> tuple[str, str] | None:
    table = dataset.table
    their_ids = [column.name for column in guess_roles(meta) if column.role == "id"]
    our_ids = [c.name for c in dataset.about.columns if c.role == "id" and c.name in table]
    # A subject's id repeats in the data, and is a key only in the annotations.
    repeating = [
        c.name for c in dataset.about.columns if c.role == "annotation" and c.name in table
    ]
    named = {name.casefold(): name for name in meta.frame.columns if name not in meta.unnamed}
    for ours in our_ids:
        if ours.casefold() in named:
            return ours, str(named[ours.casefold()])
    # Two columns of numbers can share values by chance, unless both are row names.
    for ours in sorted(our_ids, key=lambda name: table[name].dtype != "str"):
        for theirs in their_ids:
            by_chance = table[ours].dtype != "str" and theirs not in meta.unnamed
            if not by_chance and _overlap(table[ours], meta.frame[theirs]):
                return ours, theirs
    for ours in repeating:
        key = named.get(ours.casefold())
        if key and meta.frame[key].is_unique and _overlap(table[ours], meta.frame[key]):
            return ours, str(key)
    return None


def _overlap(ours: "pd.Series[Any]", theirs: "pd.Series[Any]") -> bool:
    common = _keys(ours).isin(_keys(theirs)).sum()
    return bool(common > min(len(ours), len(theirs)) / 2)


def _places(our_ids: "pd.Series[Any]", their_ids: "pd.Series[Any]", column: str) -> Any:
    """For each of our rows, the row of the annotations with its id, or -1."""
    ours, theirs = _keys(our_ids), _keys(their_ids)
    if ours.equals(theirs):
        return np.arange(len(ours))
    if our_ids.dtype != their_ids.dtype:
        # One file has lost the leading zeros.
        ours, theirs = (
            keys.str.replace(r"^0+(\d+)$", r"\1", regex=True) for keys in (ours, theirs)
        )
    theirs = theirs[theirs != ""]
    if theirs.duplicated().any():
        raise InputError(
            f"The annotations give {quoted(column)} {quoted(theirs[theirs.duplicated()].iloc[0])} "
            f"more than once, so their {len(their_ids):,} rows cannot be matched to the data's "
            f"{len(ours):,}. Keep one line for each id."
        )
    found = pd.Index(theirs).get_indexer(pd.Index(ours))
    if (found < 0).all():
        raise InputError(
            f"None of the {len(ours):,} values of {quoted(column)} is among the {len(theirs):,} in "
            f"the annotations (such as {quoted(ours.iloc[0])}). Do the files belong together?"
        )
    return np.where(found < 0, -1, theirs.index[found])


def _keys(column: "pd.Series[Any]") -> "pd.Series[str]":
    text = as_text(column)
    folded = text.str.casefold()
    return folded if folded.nunique() == text.nunique() else text


def _remedy(dataset: Dataset, meta: Table) -> str:
    names = pd.Series(dataset.table.columns)
    if any(_overlap(names, column) for _, column in meta.frame.iloc[:, :3].items()):
        return "The annotations name the data's columns, so transpose the data (--transpose)."
    return "Give both the same id column, or the same rows in the same order."
