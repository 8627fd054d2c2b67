"""Join a second table of annotations to a dataset's rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.join_keys import Key, counts_rows, find_key, ids_of, overlap
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.table import Table, unique_names
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, counted, quoted


class NamesColumnsError(InputError):
    """The annotations are of the data's columns."""


def with_annotations(dataset: Dataset, meta: Table) -> Dataset:
    """By id where both have one, and by position otherwise."""
    rows, extra, vectors = len(dataset.table), meta.frame, dict(meta.vectors)
    notes, columns = [f"Annotations: {note}" for note in meta.notes], dataset.about.columns
    if key := find_key(dataset, meta):
        places, how = key.places(), f"by {quoted(key.ours)}"
        if key.ours.casefold() != key.theirs.casefold():
            how += f" and {quoted(key.theirs)}"
        if key.respelled:
            notes.append(f"Joined {how}, though one file spells the ids with more to them.")
        if (places < 0).any() or len(np.unique(places)) < len(extra):
            notes.append(
                f"Joined {how}: {(places >= 0).sum():,} of the data's {rows:,} rows "
                f"were found among the {len(extra):,} of the annotations."
            )
        extra = extra.drop(columns=key.theirs).reindex(places).reset_index(drop=True)
        vectors = {
            name: Vectors(np.where(places[:, None] < 0, np.nan, column.dense(places)))
            for name, column in vectors.items()
        }
        columns = tuple(_beside_key(column, key) for column in columns)
    else:
        how = "by position"
        _check_rows_agree(dataset, meta)
        notes += _on_unmatched_ids(dataset, meta)

    present = [column.name for column in columns]
    names = unique_names([*present, *extra.columns, *vectors])[0][len(present) :]
    extra = extra.set_axis(names[: extra.shape[1]], axis=1)
    vectors = dict(zip(names[extra.shape[1] :], vectors.values(), strict=True))
    added = tuple(map(_as_annotation, guess_roles(Table(extra, vectors=vectors))))
    about, table = dataset.about, pd.concat([dataset.table, extra], axis=1)
    joined = replace(dataset, table=table, vectors={**dataset.vectors, **vectors})
    return joined.described(
        columns=(*columns, *added), notes=(*about.notes, *notes), joins=(*about.joins, how)
    )


def _beside_key(column: Column, key: Key) -> Column:
    if column.name != key.ours or column.role != "feature":
        return column
    role = "id" if key.our_values.is_unique else "annotation"
    return column.model_copy(update={"role": role, "reason": "joins the annotations"})


def _as_annotation(column: Column) -> Column:
    if column.role == "feature":
        role = "ignored" if column.kind == "vector" else "annotation"
        return column.model_copy(update={"role": role, "reason": "from the annotations"})
    return column.model_copy(update={"kind": "label"}) if column.kind == "category" else column


def _check_rows_agree(dataset: Dataset, meta: Table) -> None:
    rows, names = len(dataset.table), pd.Series(dataset.table.columns)
    if len(meta.frame) == rows:
        return
    counts = (
        f"The data has {counted(rows, 'row')} and the annotations have {len(meta.frame):,}, "
        "with no id column in common."
    )
    if any(overlap(names, column) for _, column in meta.frame.iloc[:, :3].items()):
        raise NamesColumnsError(
            f"{counts} They name the data's columns, so transpose the data (--transpose)."
        )
    raise InputError(f"{counts} Give both the same id column, or the same rows in the same order.")


def _on_unmatched_ids(dataset: Dataset, meta: Table) -> list[str]:
    ours = [name for name in ids_of(dataset) if not counts_rows(dataset.table[name])]
    theirs = [c.name for c in guess_roles(meta) if c.role == "id" and c.name in meta.frame]
    theirs = [name for name in theirs if not counts_rows(meta.frame[name])]
    if not (ours and theirs):
        return []
    return [
        f"Joined the annotations by position, as their {quoted(theirs[0])} does not match the "
        f"data's {quoted(ours[0])}. If the rows are in another order, give both files the same ids."
    ]
