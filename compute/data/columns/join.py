"""Join a second table of annotations to a dataset's rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.columns.join_checks import disagreements
from mapcheck.compute.data.columns.join_key_search import settled_key
from mapcheck.compute.data.columns.join_matching import CHOOSE_A_KEY, Key, is_whole
from mapcheck.compute.data.columns.roles import guess_roles
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.table import Table, unique_names
from mapcheck.compute.data.vectors import Vectors


def with_annotations(dataset: Dataset, meta: Table, on: Sequence[str] = ()) -> Dataset:
    """By the columns `on`, or else by a key that both have, or else by position."""
    extra, vectors, columns = meta.frame, dict(meta.vectors), dataset.about.columns
    own = _as_in_its_file(dataset)
    key, doubts = settled_key(own, meta, on)
    notes = [f"Annotations: {note}" for note in meta.notes]
    pictures = dict(meta.pictures)
    if key:
        places = key.places()
        pictures = {n: moved for n, one in pictures.items() if (moved := one.of_rows(places))}
        _comment_on(key, places, own, meta, notes, doubts)
        # Columns that the data's id is made of say more than the id does.
        repeated = list(key.theirs) if len(set(key.ours)) == len(key.ours) else []
        extra = extra.drop(columns=repeated).reindex(places).reset_index(drop=True)
        vectors = {
            name: Vectors(np.where(places[:, None] < 0, np.nan, column.dense(places)))
            for name, column in vectors.items()
        }
        columns = tuple(_beside_key(column, key, dataset, meta) for column in columns)

    doubts += [f"Annotations: {doubt}" for doubt in meta.doubts]
    present, given = [column.name for column in columns], list(extra.columns)
    names = unique_names([*present, *given, *vectors])[0][len(present) :]
    extra = extra.set_axis(names[: len(given)], axis=1)
    vectors = dict(zip(names[len(given) :], vectors.values(), strict=True))
    orders = {new: meta.orders.get(old, ()) for old, new in zip(given, names, strict=False)}
    added = tuple(map(_as_annotation, guess_roles(Table(extra, vectors=vectors, orders=orders))))
    about, table = dataset.about, pd.concat([dataset.table, extra], axis=1)
    joined = replace(dataset, table=table, vectors={**dataset.vectors, **vectors})
    pictures = {name: one for name, one in pictures.items() if name not in dataset.pictures}
    return replace(joined, pictures={**dataset.pictures, **pictures}).described(
        columns=(*columns, *added),
        notes=(*about.notes, *notes),
        doubts=(*about.doubts, *doubts),
        joins=(*about.joins, f"by {key.in_words if key else 'position'}"),
    )


def _as_in_its_file(dataset: Dataset) -> Dataset:
    """Without the row totals that we added, which are no key."""
    if not (totals := dataset.about.totals):
        return dataset
    columns = tuple(column for column in dataset.about.columns if column.name != totals)
    return replace(dataset, table=dataset.table.drop(columns=totals)).described(columns=columns)


def _comment_on(
    key: Key, places: Ints, dataset: Dataset, meta: Table, notes: list[str], doubts: list[str]
) -> None:
    how, found, offered = f"Joined by {key.in_words}", int((places >= 0).sum()), len(meta.frame)
    # A doubt of the key has given an example already.
    if key.respelled and not doubts:
        ours, theirs = key.example()
        said = f"{how}, though one file spells the ids with more to them."
        notes.append(f"{said} So {ours} goes with {theirs}.")
    counts = (
        f"{how}: {found:,} of the data's {len(places):,} rows were found among the {offered:,} "
        "of the annotations."
    )
    if found < len(places) / 2:
        doubts.append(f"{counts} The rest have blanks. If that is too few, {CHOOSE_A_KEY}.")
    elif found < len(places) or len(np.unique(places)) < offered:
        notes.append(counts)
    for one in disagreements(dataset, meta, places):
        # Ids that start again at each site match the wrong rows, and then the sites differ.
        if key.our_values.is_unique:
            notes.append(f"{one} Both columns are kept.")
        else:
            doubts.append(f"{one} If {key.name} alone does not name a row, {CHOOSE_A_KEY}.")


def _beside_key(column: Column, key: Key, dataset: Dataset, meta: Table) -> Column:
    if column.name not in key.ours:
        return column
    if not column.order and not key.respelled and column.kind != "number":
        order = meta.orders.get(key.theirs[key.ours.index(column.name)], ())
        column = column.model_copy(update={"order": order})
    values = dataset.table[column.name]
    if column.role != "feature" or (values.dtype.kind == "f" and not is_whole(values)):
        return column
    role = "id" if len(key.ours) == 1 and key.our_values.is_unique else "annotation"
    return column.model_copy(update={"role": role, "reason": "joins the annotations"})


def _as_annotation(column: Column) -> Column:
    if column.role == "feature":
        role = "ignored" if column.kind == "vector" else "annotation"
        return column.model_copy(update={"role": role, "reason": "from the annotations"})
    return column.model_copy(update={"kind": "label"}) if column.kind == "category" else column
