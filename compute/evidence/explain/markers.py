"""The genes that mark a group, from sums over its rows. A sparse matrix is never made dense."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from mapcheck.compute.arrays import Floats, Ints, Matrix
from mapcheck.compute.data.expression import Expression, expression_of
from mapcheck.compute.data.reference import Reference

_VALUES_PER_CHUNK = 1 << 21
_LARGEST_EFFECT = 100
# Less than this marks nothing.
_LEAST_EFFECT = 0.2


@dataclass(frozen=True)
class Marker:
    name: str
    effect: float
    """The difference of the means, in standard deviations within the two sides."""
    share: float | None
    """Of the group's rows, the share that express it. None where the values are centred."""
    share_elsewhere: float | None


@dataclass(frozen=True, eq=False)
class Markers:
    """Every gene, in a group against the other side. Each array has the group's values first."""

    genes: Expression = field(repr=False)
    effects: Floats
    means: Floats
    shares: Floats | None

    def top(self, most: int, sign: int = 1) -> list[Marker]:
        """Those that are highest in the group, or with a negative sign on the other side."""
        order = np.argsort(-sign * self.effects, kind="stable")[:most]
        return [self._marker(n) for n in order if sign * self.effects[n] >= _LEAST_EFFECT]

    def _marker(self, n: int) -> Marker:
        inside, outside = (None, None) if self.shares is None else self.shares[:, n].tolist()
        return Marker(self.genes.names[n], float(self.effects[n]), inside, outside)


@dataclass(frozen=True, eq=False)
class GeneSums:
    """Each array is of groups by genes. The last group is of the rows that are in none."""

    genes: Expression = field(repr=False)
    known: Floats
    """How many rows have a value."""
    sums: Floats
    squares: Floats
    detected: Floats

    @classmethod
    def of(cls, reference: Reference, labels: Ints, groups: int) -> "GeneSums | None":
        """None if the data has no genes."""
        if (genes := expression_of(reference.dataset)) is None:
            return None
        totals = np.zeros((4, groups + 1, len(genes.names)))
        for group in range(-1, groups):
            for positions in _chunks(genes.values, reference.positions[labels == group]):
                totals[:, group] += _sums_over(genes.block(positions))
        return cls(genes, *totals)

    @property
    def means(self) -> Floats:
        return np.asarray(self.sums / self.known.clip(1))

    @property
    def shares(self) -> Floats | None:
        return self.detected / self.known.clip(1) if self.genes.has_zeros else None

    def markers(self, group: int, against: Sequence[int] = ()) -> Markers | None:
        """Against the rest, by default. None if a side has under two rows."""
        others = list(against) or [n for n in range(len(self.known)) if n != group]
        known, sums, squares, detected = (
            np.array([part[group], part[others].sum(axis=0)])
            for part in (self.known, self.sums, self.squares, self.detected)
        )
        if known.max(axis=1).min() < 2:
            return None
        means = sums / known.clip(1)
        gap = np.where(known.min(axis=0) >= 2, means[0] - means[1], 0)
        spread = np.sqrt((squares / known.clip(1) - means**2).clip(0).mean(axis=0))
        # A gene that never varies leaves only rounding error in both.
        floor = np.maximum(np.abs(gap) / _LARGEST_EFFECT, 1e-6 * np.abs(means[0]) + 1e-300)
        effects = (gap / np.maximum(spread, floor)).round(3)
        shares = detected / known.clip(1) if self.genes.has_zeros else None
        return Markers(self.genes, effects, means, shares)


def why_no_p_values(is_picked: bool) -> str:
    """`is_picked` if the groups were made from these data, as islands and clusters are."""
    if is_picked:
        return (
            "No p-values are given: groups that were picked from the same data differ even inside "
            "one continuum, so a test would call nearly any cut significant."
        )
    return (
        "No p-values are given: rows are seldom independent replicates, and labels that were made "
        "from the same data differ even inside one continuum."
    )


def _chunks(values: Matrix, positions: Ints) -> Iterator[Ints]:
    step = max(1, _VALUES_PER_CHUNK * values.shape[0] // max(1, values.size))
    return (positions[start : start + step] for start in range(0, len(positions), step))


def _sums_over(rows: Matrix) -> Floats:
    count, width = rows.shape
    stored = rows.data if sparse.issparse(rows) else rows
    missing = ~np.isfinite(stored)
    stored[missing] = 0
    if not sparse.issparse(rows):
        parts = ~missing, rows, rows**2, rows > 0
        return np.array([part.sum(axis=0) for part in parts], float)
    genes = rows.indices.astype(np.intp)
    return np.array(
        [
            count - np.bincount(genes[missing], minlength=width),
            *(np.bincount(genes, weights, width) for weights in (stored, stored**2, stored > 0)),
        ]
    )
