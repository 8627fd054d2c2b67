"""The feature columns as numbers, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Ints, Mask, Matrix
from mapcheck.compute.data.choices import Coding
from mapcheck.compute.data.columns.cells import in_natural_order
from mapcheck.compute.data.columns.value_order import in_order
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.errors import quoted

_MOST_LEVELS = 100
# A sparse matrix with more cells stays sparse, and is reduced to principal components.
MOST_CELLS_MADE_DENSE = 60_000_000
_WORDS_IN_ORDER = (
    *("never", "strongly disagree", "very low", "very poor", "none", "rarely", "disagree", "low"),
    *("poor", "small", "mild", "sometimes", "neutral", "medium", "fair", "moderate", "often"),
    *("agree", "high", "good", "large", "severe", "always", "strongly agree", "very high"),
    *("very good", "excellent"),
)


@dataclass(frozen=True, eq=False)
class EncodedColumns:
    owners: Ints
    """For each dimension, which of the features it comes from."""
    is_coded: Mask
    """Whether it stands for categories; likewise whether it is the 0 or 1 of just one."""
    is_indicator: Mask
    blanks: Ints
    """For each row, how many of its categories are missing."""


def encoded(
    dataset: Dataset,
    features: Sequence[Column],
    coding: Coding,
    notes: list[str],
    keeps_orders: bool = False,
) -> tuple[Matrix, EncodedColumns]:
    """The matrix is dense or CSR, and the caller's to change. NaN is a missing number.

    With `keeps_orders`, an ordered category is numbered in its order under any coding.
    """
    codings: dict[str, Coding] = {
        c.name: "ordinal" if keeps_orders and c.order else coding for c in features
    }
    table = dataset.table
    blocks: list[Matrix] = []
    widths: list[int] = []
    blanks = np.zeros(len(table), np.int64)
    # A category of 0 and 1 is its own code.
    features = [
        column.model_copy(update={"kind": "number"})
        if column.kind == "category" and table[column.name].dtype.kind in "iuf"
        else column
        for column in features
    ]
    for kind, group in groupby(features, lambda column: column.kind):
        orders = {column.name: column.order for column in group}
        names = list(orders)
        if kind == "number":
            blocks.append(table[names].to_numpy())
            widths += [1] * len(names)
            continue
        for name in names:
            if kind == "vector":
                blocks.append(dataset.vectors[name].values)
            elif kind == "date":
                days = (table[name] - table[name].min()).dt.total_seconds() / 86_400
                blocks.append(days.to_numpy(float)[:, None])
            else:
                blanks += table[name].isna().to_numpy()
                blocks.append(_coded(table[name], orders[name], codings[name], notes))
            widths.append(blocks[-1].shape[1])

    owners = np.repeat(np.arange(len(features)), widths)
    is_coded = np.array([c.kind in ("category", "label", "text") for c in features])[owners]
    matrix = _side_by_side(blocks, (len(table), len(owners)))
    is_one_hot = np.array([codings[column.name] == "onehot" for column in features])[owners]
    return matrix, EncodedColumns(owners, is_coded, is_coded & is_one_hot, blanks)


def _side_by_side(blocks: list[Matrix], shape: tuple[int, int]) -> Matrix:
    if any(map(sparse.issparse, blocks)) and shape[0] * shape[1] > MOST_CELLS_MADE_DENSE:
        return sparse.hstack(list(map(sparse.csr_array, blocks)), "csr").astype(np.float64)
    check_size(*shape)
    dense = [block.toarray() if sparse.issparse(block) else block for block in blocks]
    return np.concatenate(dense, axis=1, out=np.empty(shape))


def _coded(
    column: "pd.Series[Any]", stated: Sequence[str], coding: Coding, notes: list[str]
) -> Matrix:
    counts = column.value_counts()
    if coding == "frequency":
        return (column.map(counts).fillna(column.isna().sum()) / len(column)).to_numpy(float)[
            :, None
        ]
    levels = counts.index.sort_values(key=in_natural_order)
    if coding == "ordinal":
        if stated:
            levels = in_order(levels, stated)
        elif levels.str.casefold().isin(_WORDS_IN_ORDER).all():
            levels = pd.Index(sorted(levels, key=lambda v: _WORDS_IN_ORDER.index(v.casefold())))
        if len(levels) > 2:
            order = " < ".join(map(quoted, levels[:6])) + (" < ..." if len(levels) > 6 else "")
            notes.append(f"{quoted(column.name)} is numbered in the order {order}.")
        codes = levels.get_indexer(pd.Index(column))
        return np.where(codes < 0, np.median(codes[codes >= 0]) if len(levels) else 0, codes)[
            :, None
        ]
    if len(levels) > _MOST_LEVELS:
        levels = counts[levels].nlargest(_MOST_LEVELS).index
        notes.append(
            f"{quoted(column.name)} has {len(counts):,} values; all but the {_MOST_LEVELS} "
            "commonest count as one."
        )
    codes = levels.get_indexer(pd.Index(column))
    codes[column.isna().to_numpy()] = -2
    present = np.unique(codes)
    # Of two values, one indicator says all.
    return np.asarray(codes[:, None] == present[int(len(present) == 2) :], np.float64)
