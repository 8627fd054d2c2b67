"""Trustworthiness, continuity and overlap (Venna and Kaski), from two tables of ranks."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.errors import InputError, quoted


@dataclass(frozen=True, eq=False)
class Curves:
    """Three scores, each an array over `k`."""

    k: Ints
    trustworthiness: Floats
    continuity: Floats
    overlap: Floats

    @classmethod
    def by_chance(cls, rows: int, max_k: int) -> "Curves":
        """What a map that placed the rows at random would score on average."""
        k = np.arange(1, max_k + 1)
        level = 1 - (rows - 1 - k) * (rows - k) / ((rows - 1) * (2.0 * rows - 3 * k - 1))
        return cls(k, level, level, k / (rows - 1))


@dataclass(frozen=True, eq=False)
class RowErrors:
    """Each row's errors at one k. A penalty is the sum of (rank - k) over the errors."""

    count: Ints
    """False neighbours, of which a row has as many as missing ones."""
    false_penalty: Ints
    missing_penalty: Ints


@dataclass(frozen=True, eq=False)
class Fidelity:
    """How well a map keeps its reference. The curves are exact, over `k` = 1..max_k."""

    _reference_ranks: Ints32 = field(repr=False)
    """The reference rank of each row's nearest on the map."""
    _map_ranks: Ints32 = field(repr=False)
    """The map rank of each row's nearest in the reference."""
    distance_correlation: float | None
    """Spearman's, between distances in the two spaces. None where either has only one distance."""
    distance_correlation_estimated: bool
    """Whether that comes from a seeded sample of the pairs."""

    @property
    def k(self) -> Ints:
        return np.arange(1, self._map_ranks.shape[1] + 1)

    @property
    def trustworthiness(self) -> Floats:
        return self.whole.trustworthiness

    @property
    def continuity(self) -> Floats:
        return self.whole.continuity

    @property
    def overlap(self) -> Floats:
        return self.whole.overlap

    def row_errors(self, k: int) -> RowErrors:
        if k not in self.k:
            raise InputError(f"k is {quoted(k)}, but these curves run from 1 to {self.k[-1]}.")
        false = np.maximum(self._reference_ranks[:, :k] - k, 0, dtype=np.int64)
        missing = np.maximum(self._map_ranks[:, :k] - k, 0, dtype=np.int64)
        return RowErrors(np.count_nonzero(false, axis=1), false.sum(axis=1), missing.sum(axis=1))

    def curves(self, rows: Ints | slice = slice(None)) -> Curves:
        """The scores of some rows alone. Their neighbours are still sought among all rows."""
        reference_ranks, k = self._reference_ranks[rows], self.k
        if not len(reference_ranks):
            raise InputError("No rows were given, so they have no curves.")
        errors, false_penalty = _errors_over_k(reference_ranks)
        _, missing_penalty = _errors_over_k(self._map_ranks[rows])
        slots = len(reference_ranks) * k
        worst = slots * (2.0 * len(self._map_ranks) - 3 * k - 1) / 2
        return Curves(k, 1 - false_penalty / worst, 1 - missing_penalty / worst, 1 - errors / slots)

    @cached_property
    def whole(self) -> Curves:
        return self.curves()


def _errors_over_k(ranks: Ints32) -> tuple[Floats, Floats]:
    """The number of errors and their total penalty, for every k in one pass."""
    max_k = ranks.shape[1]
    k = np.arange(max_k + 2)
    count, total = np.zeros(max_k + 2), np.zeros(max_k + 2)
    for place, column in enumerate(ranks.T, 1):
        # The neighbour in this place is an error from k = place until k reaches its other rank.
        wrong = column[column > place]
        ends = np.minimum(wrong, max_k + 1)
        count -= np.bincount(ends, minlength=max_k + 2)
        total -= np.bincount(ends, wrong, minlength=max_k + 2)
        count[place] += wrong.size
        total[place] += wrong.sum(dtype=np.int64)
    count, total = count.cumsum(), total.cumsum()
    return count[1:-1], (total - k * count)[1:-1]
