"""The figures and tables of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.data.csv_export import table_as_csv
from mapcheck.compute.data.spaces.matched_spaces import Matched
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP, PARTED, WEAKEST_FIRST
from mapcheck.compute.evidence.comparing.measured import NearBoundaries, NeighbourScores
from mapcheck.compute.evidence.comparing.row_classes import Classes


@dataclass(frozen=True, eq=False)
class Differences:
    matched: Matched
    labels: Classes | None
    batches: Classes | None
    scores: NeighbourScores
    warnings: tuple[str, ...] = ()
    """What must be heard together with the answer."""

    @property
    def k(self) -> int:
        return int(self.scores.neighbours.shape[2])

    @cached_property
    def overlap_by_row(self) -> Floats:
        return self.scores.shared / self.k

    @property
    def overlap(self) -> float:
        return float(self.overlap_by_row.mean())

    @cached_property
    def scored(self) -> Ints:
        return np.flatnonzero(self.scores.predicted[0] >= 0)

    @cached_property
    def accuracy(self) -> list[float]:
        """Empty if there is no label."""
        return self.scores.correct[:, self.scored].mean(axis=1).tolist() if self.labels else []

    @property
    def baseline(self) -> float | None:
        """The accuracy of always guessing the commonest label."""
        if not self.labels:
            return None
        return float(np.bincount(self.labels.codes[self.scored]).max() / len(self.scored))

    @property
    def difference(self) -> float | None:
        """The second space's accuracy less the first's."""
        return self.accuracy[1] - self.accuracy[0] if self.labels else None

    @property
    def interval(self) -> tuple[float, float] | None:
        if (middle := self.difference) is None:
            return None
        return max(-1.0, middle - self.scores.margin), min(1.0, middle + self.scores.margin)

    @property
    def better(self) -> int | None:
        low, high = self.interval or (0, 0)
        return 1 if low > 0 else 0 if high < 0 else None

    @property
    def mixing(self) -> list[float]:
        """Empty if it was not measured."""
        return [] if np.isnan(self.scores.mixing).any() else self.scores.mixing.tolist()

    def by_group(self, groups: Classes, boundaries: NearBoundaries | None) -> pd.DataFrame:
        """A group's boundary is its weakest among the pairs that were tested."""
        count, names = len(groups.names), self.matched.names

        def means(values: Floats) -> Floats:
            by_code = pd.Series(values).groupby(groups.codes).mean()
            return np.asarray(by_code.reindex(range(count)), float)

        columns: dict[str, Any] = {"rows": groups.sizes, "overlap": means(self.overlap_by_row)}
        for name, correct in zip(names, self.scores.correct, strict=True) if self.labels else ():
            columns[f"accuracy_{name}"] = means(correct)
        for name, kinds in zip(names, boundaries.kinds, strict=True) if boundaries else ():
            assert boundaries
            weakest = np.full(count, None, object)
            for kind in reversed(WEAKEST_FIRST):
                weakest[boundaries.pairs[_telling(groups, boundaries) & (kinds == kind)]] = kind
            for group in np.unique(boundaries.pairs[kinds == "unknown"]):
                weakest[group] = weakest[group] or "unknown"
            columns[f"boundary_{name}"] = weakest
        return pd.DataFrame(columns, index=pd.Index(groups.names, name="group", dtype=object))

    def by_pair(self, groups: Classes, boundaries: NearBoundaries) -> pd.DataFrame:
        """Those on which the spaces disagree come first."""
        names, order = np.array(groups.names, object), pairs_in_order(boundaries)
        columns = {"group": names[boundaries.pairs[:, 0]], "other": names[boundaries.pairs[:, 1]]}
        for name, kinds in zip(self.matched.names, boundaries.kinds, strict=True):
            columns[f"boundary_{name}"] = np.array([str(kind) or None for kind in kinds], object)
        return pd.DataFrame({name: values[order] for name, values in columns.items()})

    def by_row(self, groups: Classes | None) -> dict[str, Any]:
        columns: dict[str, Any] = {"overlap": self.overlap_by_row}
        if groups:
            columns["group"] = groups.in_words(groups.codes)
        if self.labels:
            for name, codes in zip(self.matched.names, self.scores.predicted, strict=True):
                columns[f"predicted_{name}"] = self.labels.in_words(codes)
        return columns

    def rows_as_csv(self, groups: Classes | None, maps: Sequence[Floats]) -> str:
        """`row` counts the rows of the first space's file from 1."""
        first = self.matched.sides[0]
        columns: dict[str, Any] = {"row": first.positions + 1}
        if first.having("id"):
            columns["id"] = first.ids
        columns |= self.by_row(groups)
        for name, coords in zip(self.matched.names, maps, strict=False):
            columns |= {f"{name}_x": coords[:, 0], f"{name}_y": coords[:, 1]}
        return table_as_csv(pd.DataFrame(columns))


def pairs_in_order(boundaries: NearBoundaries) -> Ints:
    parted, joined = np.isin(boundaries.kinds, PARTED), boundaries.kinds == "none"
    is_opposed = parted.any(axis=0) & joined.any(axis=0)
    is_alike = boundaries.kinds[0] == boundaries.kinds[1]
    is_untested = (boundaries.kinds == "").any(axis=0)
    return np.lexsort((is_alike, parted[0] == parted[1], ~is_opposed, is_untested))


def _telling(groups: Classes, boundaries: NearBoundaries) -> Mask:
    """A group that is too small to test says nothing of the group beside it."""
    return np.asarray((groups.sizes[boundaries.pairs] >= FEWEST_IN_A_GROUP).all(axis=1))
