"""A dataset's columns as numbers in their own units, for some of its rows."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.columns.coordinates import anonymous_among
from mapcheck.compute.data.columns.names import names_a_clustering, names_a_code, phrase_of
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.reference import Reference

_PER = 10_000
IN_SHARES = f"Features are counted per {_PER:,} of their row’s total."
_LEVELS_TRIED = 30
_MOST_CATEGORY_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class Variables:
    columns: list[str]
    levels: list[str | None]
    """For a category, the value that the variable marks with a 1."""
    is_feature: Mask
    values: Floats
    """Rows by variables. NaN is missing."""


def coordinates_in(reference: Reference) -> set[str]:
    """The columns of numbers or of vectors whose dimensions have no telling names."""
    dataset, found = reference.dataset, set[str]()
    for name, vectors in dataset.vectors.items():
        if name in reference.shares and 2 * len(anonymous_among(vectors.parts)) >= len(
            vectors.parts
        ):
            found.add(name)
    numbers = [column.name for column in reference.columns if column.kind == "number"]
    if dataset.about.is_embedding or dataset.about.measures == "distances":
        found |= {*numbers} & {*reference.shares}
    return found | anonymous_among(numbers) | dataset.pixel_columns


def width_of(reference: Reference, without: Collection[str | None] = ()) -> int:
    vectors = reference.dataset.vectors
    widths = [vectors[n].width for n in reference.features if n in vectors and n not in without]
    return max(1, len(reference.columns) - len(without)) + sum(widths)


def variables_of(reference: Reference, rows: Ints, without: Collection[str | None]) -> Variables:
    dataset, positions = reference.dataset, reference.positions[rows]
    skipped = {*without, *reference.choices.map_columns}
    used = [
        column
        for column in reference.columns
        if column.role in ("feature", "annotation") and column.name not in skipped
    ]
    used = [c.model_copy(update={"kind": "label"}) if _is_a_code(dataset, c) else c for c in used]
    numbers = [column for column in used if column.kind == "number" and not column.is_of_a_map]
    described: list[tuple[str, str | None, bool]] = [
        (column.name, None, column.role == "feature") for column in numbers
    ]
    blocks = [dataset.table[[column.name for column in numbers]].iloc[positions].to_numpy(float)]
    for column in (c for c in used if c.kind == "vector" and c.role == "feature"):
        vectors = dataset.vectors[column.name]
        names = vectors.parts or [f"{column.name}[{n}]" for n in range(vectors.width)]
        described += [(name, None, True) for name in names]
        blocks.append(vectors.dense(positions))
    for column in [c for c in used if c.kind in ("category", "label")][:_MOST_CATEGORY_COLUMNS]:
        text = as_text(dataset.table[column.name].iloc[positions]).replace("", "(blank)")
        levels = text.value_counts().index[:_LEVELS_TRIED]
        described += [(column.name, level, column.role == "feature") for level in levels]
        blocks.append(levels.get_indexer(pd.Index(text))[:, None] == np.arange(len(levels)))
    values = np.concatenate(blocks, axis=1, dtype=float)
    values[~(np.abs(values) < 1e150)] = np.nan
    columns, marked, is_feature = ([part[n] for part in described] for n in range(3))
    in_space = np.array(is_feature, bool)
    if reference.choices.normalise != "none":
        # Raw counts would differ by depth, and hide what differs in kind.
        totals = np.nansum(values[:, in_space], axis=1, keepdims=True)
        values[:, in_space] *= _PER / np.where(totals > 0, totals, np.nan)
    return Variables(columns, marked, in_space, values)  # type: ignore[arg-type]


def _is_a_code(dataset: Dataset, column: Column) -> bool:
    """The mean of class numbers would say nothing."""
    if column.role != "annotation" or column.kind != "number":
        return False
    phrase, values = phrase_of(column.name), dataset.table[column.name]
    is_named_so = (
        (names_a_code(phrase) and "year" not in phrase)
        or names_a_clustering(phrase)
        or phrase == "y"
    )
    return is_named_so and values.nunique() <= _LEVELS_TRIED and not (values % 1 > 0).any()
