"""What could mislead in a reference: repeats, copies, and columns that outvote the rest."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mapcheck.compute.arrays import Floats, Ints, Mask, Matrix, near_unit_size
from mapcheck.compute.data.choices import EVERY_FEATURE, Choices
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.errors import counted, listed, quoted
from mapcheck.compute.neighbours.metrics import LARGEST, SQUARES, MetricName, metric_named
from mapcheck.compute.neighbours.space import Space

_NEAR_COPY = 0.98
_KINDRED = 0.85
_DOMINANT = 0.5
_GROUPS_NAMED = 3
# How many times as long as the lower tail. That of an exponential is about 5.
_LONG_TAIL, _GOES_ON = 8, 1.5
_ROWS_FOR_QUANTILES = 2000
# With fewer rows columns agree by chance, and with more columns the pairs are too many.
_FEWEST_ROWS_TO_COMPARE = 20
_MOST_DIMENSIONS_COMPARED = 2000
_CELLS_LOOKED_AT = 1 << 22
_CELLS_HASHED = 1 << 15


def shares_of(matrix: Floats, metric: MetricName) -> tuple[Floats, bool]:
    """Each dimension's part in the distances, and whether that is from a sample of pairs.

    Under a metric with no norm it is only a guide: the part in the summed absolute differences.
    """
    space = Space.of(matrix, metric)
    points, norm = space.points, space.metric.norm
    rows, width = points.shape
    step = max(1, _CELLS_LOOKED_AT // width)
    if norm == SQUARES:
        mean = points.mean(axis=0)
        chunks = (points[start : start + step] - mean for start in range(0, rows, step))
        return np.sum([np.einsum("ij,ij->j", chunk, chunk) for chunk in chunks], axis=0), False
    first, second = np.random.default_rng(0).integers(rows, size=(2, min(step, 100_000)))
    gaps = np.abs(points[first] - points[second])
    if norm == LARGEST:
        gaps *= gaps == gaps.max(axis=1, keepdims=True)
    return gaps.sum(axis=0), True


def count_repeats(matrix: Floats) -> int:
    """By a 64-bit hash of each row."""
    odd = np.random.default_rng(0).integers(2**63, size=matrix.shape[1], dtype=np.uint64) * 2 + 1
    parts = np.array_split(matrix, matrix.size // _CELLS_HASHED + 1)
    # Adding zero makes -0 and 0 the same.
    cells = (
        hash_array((part + 0.0).ravel(), categorize=False).reshape(part.shape) for part in parts
    )
    return len(matrix) - len(pd.unique(np.concatenate([part @ odd for part in cells])))


def on_repeats(repeats: int, rows: int) -> list[str]:
    if not repeats:
        return []
    note = (
        f"{counted(repeats, 'duplicate row')}: the features repeat an earlier "
        "row's. They are kept, and their ties go by a fixed shuffle."
    )
    if (distinct := rows - repeats) < rows / 2:
        note += f" With only {distinct:,} distinct rows, an island may be just one row's copies."
    return [note]


def unused_categories(columns: Sequence[Column]) -> int:
    """How many there are, if they outnumber the numeric features; else 0."""
    spare = sum(c.kind == "category" and c.role == "annotation" for c in columns)
    features = [column for column in columns if column.role == "feature"]
    only_numbers = all(column.kind == "number" for column in features)
    return spare if only_numbers and spare > len(features) else 0


def on_skew(dataset: Dataset, choices: Choices, features: Sequence[Column]) -> list[str]:
    if not (skewed := skewed_features(dataset, choices, features)):
        return []
    return [
        f"Heavy skew in {listed(skewed, 3)}: a few large values set the distances, and the rest "
        "are squeezed together. Consider their log (--log)."
    ]


def skewed_features(dataset: Dataset, choices: Choices, features: Sequence[Column]) -> list[str]:
    """Of the columns of numbers that are used as they stand, those with a long upper tail."""
    is_tamed = choices.arcsinh or choices.normalise != "none" or EVERY_FEATURE in choices.log
    if is_tamed or metric_named(choices.metric).takes_plain_values:
        return []
    names = [c.name for c in features if c.kind == "number" and c.name not in choices.log]
    names = names[:_MOST_DIMENSIONS_COMPARED]
    step = max(1, len(dataset.table) // _ROWS_FOR_QUANTILES)
    sample = dataset.table.iloc[::step][names].to_numpy(float).T
    return [name for name, values in zip(names, sample, strict=True) if _has_long_tail(values)]


def _has_long_tail(values: Floats) -> bool:
    """By quantiles, so that one stray value is no skew. A pile of zeros is none either."""
    values = values[np.isfinite(values) & (values != 0)]
    if len(np.unique(values)) < _FEWEST_ROWS_TO_COMPARE:
        return False
    low, middle, upper, high = np.quantile(values / 2, [0.02, 0.5, 0.9, 0.98], method="lower")
    # A second hump ends soon, where a tail goes on.
    goes_on = high - middle > _GOES_ON * (upper - middle)
    return bool(goes_on and high - middle > _LONG_TAIL * (middle - low) > 0)


def advice(columns: Sequence[Column], metric: MetricName) -> list[str]:
    notes = []
    if metric_named(metric).norm is None:
        notes.append(
            "With this metric, PCA is the classical scaling of the distances (PCoA). The other "
            "maps, the scores and the overlays use the distances themselves."
        )
    if len(spaces := [c.name for c in columns if c.role == "feature" and c.kind == "vector"]) > 1:
        notes.append(
            f"Several columns of vectors are features at once, side by side: {listed(spaces)}. "
            "To map one alone, set the others to ignored."
        )
    return notes


@dataclass(frozen=True, eq=False)
class ColumnCorrelations:
    """Which features move together."""

    names: list[str]
    copies: list[tuple[Ints, str]]
    """Groups of features, and what kind of copies they are."""
    families: list[Ints]

    @classmethod
    def between(
        cls, matrix: Matrix, owners: Ints, features: Sequence[Column]
    ) -> "ColumnCorrelations":
        names = [column.name for column in features]
        compared = np.array([column.kind != "vector" for column in features])[owners]
        rows, width = matrix.shape[0], int(compared.sum())
        if sparse.issparse(matrix) or rows < _FEWEST_ROWS_TO_COMPARE or width < 2:
            return cls(names, [], [])
        looked_at = max(_FEWEST_ROWS_TO_COMPARE * 10, _CELLS_LOOKED_AT // width)
        picked = np.random.default_rng(0).permutation(rows)[:looked_at]
        sample = near_unit_size(matrix[picked][:, compared], axis=0)
        sample -= sample[0].copy()
        # Columns that are nearly always one value agree by chance.
        telling = np.count_nonzero(sample - np.median(sample, axis=0), axis=0) >= 10
        sample, whose = sample[:, telling], owners[compared][telling]
        if not 2 <= len(whose) <= _MOST_DIMENSIONS_COMPARED:
            return cls(names, _same_values(sample, whose), [])
        strength = np.abs(np.corrcoef(sample.T))
        strength[whose[:, None] == whose] = 0
        widths, copies = np.bincount(owners), {}
        for group in _groups(strength >= _NEAR_COPY):
            exact = strength[np.ix_(group, group)].max(axis=0).min() > 1 - 1e-9
            noun = "columns" if widths[whose[group]].max() == 1 else "categories"
            kind = "Duplicate" if exact else "Near-duplicate"
            copies[tuple(np.unique(whose[group]))] = f"{kind} {noun}"
        # Around the best-linked column only: a chain of neighbours, such as pixels, is no family.
        kin = (strength >= _KINDRED) | np.eye(len(whose), dtype=bool)
        family = np.unique(whose[kin[kin.sum(axis=1).argmax()]])
        return cls(names, [(np.array(group), kind) for group, kind in copies.items()], [family])

    def warnings(self, shares: Floats) -> list[str]:
        copies = sorted(self.copies, key=lambda found: (found[1][0], -len(found[0])))
        notes = [
            f"{kind} give one signal {len(group)} votes: {self._listed(group)}."
            for group, kind in copies[:_GROUPS_NAMED]
        ]
        if more := len(copies[_GROUPS_NAMED:]):
            notes.append(f"{counted(more, 'more group')} of near-duplicate columns.")
        return notes + self._dominance(shares)

    def _dominance(self, shares: Floats) -> list[str]:
        count, top = len(shares), int(shares.argmax())
        if count > 1 and shares[top] > max(_DOMINANT, 1.8 / count):
            return [
                f"{quoted(self.names[top])} dominates the distances, with {shares[top]:.0%} of "
                "them. If that is not meant, scale, log or weight the features."
            ]
        by_name = defaultdict(list)
        for place, name in enumerate(self.names):
            by_name[re.split(r"[\W_\d]", name.casefold())[0]].append(place)
        named = [np.array(group) for stem, group in by_name.items() if len(stem) > 1]
        for why, groups in (("move together", self.families), ("are named alike", named)):
            for group in groups:
                # Most of a wide table is the table, and no family within it.
                if (
                    3 <= len(group) < min(count, 20 + 0.8 * count)
                    and (share := shares[group].sum()) > _DOMINANT
                ):
                    return [
                        f"{len(group):,} of the {count:,} features {why} and dominate the "
                        f"distances, with {share:.0%} of them: {self._listed(group)}."
                    ]
        return []

    def _listed(self, group: Ints) -> str:
        return listed((self.names[place] for place in group), 7)


def _groups(linked: Mask) -> list[Ints]:
    _, labels = connected_components(sparse.csr_array(linked), directed=False)
    return [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]


def _same_values(sample: Floats, whose: Ints) -> list[tuple[Ints, str]]:
    alike = defaultdict(set)
    for column, owner in zip(sample.T, whose, strict=True):
        alike[column.tobytes()].add(owner)
    groups = [np.array(sorted(group)) for group in alike.values() if len(group) > 1]
    return [(group, "Duplicate columns") for group in groups]
