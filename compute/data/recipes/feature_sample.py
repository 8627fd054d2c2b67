"""A few rows of a dataset's features, from which to tell what kind of data they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.dataset import Column, Dataset

_MOST_CELLS, _FEWEST_ROWS = 1 << 21, 20


@dataclass(frozen=True, eq=False)
class FeatureSample:
    values: Floats
    """Missing cells are zero."""
    names: Sequence[str]
    rows: int
    """In the whole dataset."""

    @classmethod
    def of(cls, dataset: Dataset, columns: Sequence[Column]) -> "FeatureSample | None":
        """None unless the features are all numbers, or are one column of vectors."""
        features = [column for column in columns if column.role == "feature"]
        names, kinds = [column.name for column in features], {column.kind for column in features}
        vectors = dataset.vectors[names[0]] if kinds == {"vector"} and not names[1:] else None
        if not vectors and kinds != {"number"}:
            return None
        total, width = len(dataset.table), vectors.width if vectors else len(names)
        rows = _some_rows(total, width)
        values = vectors.dense(rows) if vectors else dataset.table.iloc[rows][names].to_numpy(float)
        values = np.nan_to_num(values.astype(float), posinf=0, neginf=0)
        return cls(values, vectors.parts if vectors else names, total)

    @classmethod
    def of_truths(cls, dataset: Dataset, features: Sequence[Column]) -> "FeatureSample":
        """Of features that hold the words True and False."""
        names, total = [column.name for column in features], len(dataset.table)
        words = dataset.table.iloc[_some_rows(total, len(names))][names]
        return cls(words.isin(("True", "TRUE", "true")).to_numpy(float), names, total)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @property
    def are_bits(self) -> bool:
        return bool(((self.values == 0) | (self.values == 1)).all())


def _some_rows(total: int, width: int) -> Ints:
    count = max(_FEWEST_ROWS, _MOST_CELLS // width)
    return np.sort(np.random.default_rng(0).permutation(total)[:count])
