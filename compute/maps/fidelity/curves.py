"""Trustworthiness, continuity and overlap (Venna and Kaski), from two tables of ranks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.errors import InputError, quoted

_Z_95 = 1.96
_FEWEST_FOR_AN_ESTIMATE = 30


@dataclass(frozen=True, eq=False)
class Curves:
    """Three scores, each an array over `k`."""

    k: Ints
    trustworthiness: Floats
    continuity: Floats
    overlap: Floats
    margin: "Curves | None" = None
    """Only of estimates: half the width of each score's 95% confidence interval."""

    @classmethod
    def by_chance(cls, rows: int, max_k: int) -> "Curves":
        """What a map that placed the rows at random would score on average."""
        k = np.arange(1, max_k + 1)
        level = 1 - (rows - 1 - k) * (rows - k) / ((rows - 1) * (2.0 * rows - 3 * k - 1))
        return cls(k, level, level, k / (rows - 1))


@dataclass(frozen=True, eq=False)
class RowErrors:
    """Each row's errors at one k. A penalty is the sum of (rank - k) over the errors."""

    rows: Ints
    """Positions of the rows that were scored: all of them, unless the scores are estimated."""
    count: Ints
    """False neighbours, of which a row has as many as missing ones."""
    false_penalty: Ints
    missing_penalty: Ints


@dataclass(frozen=True, eq=False)
class Fidelity:
    """How well a map keeps its reference, over `k` = 1..max_k. Exact unless `estimated`."""

    _reference_ranks: Ints32 = field(repr=False)
    """The reference rank of each row's nearest on the map. Both tables are stored by column."""
    _map_ranks: Ints32 = field(repr=False)
    """The map rank of each row's nearest in the reference."""
    _total: int = field(repr=False)
    _sample: Ints | None = field(repr=False)
    """The rows that the ranks are of, in order, if not all."""
    distance_correlation: float | None
    """Spearman's, between distances in the two spaces. None where either has only one distance."""
    distance_correlation_estimated: bool
    """Whether that comes from a seeded sample of the pairs."""

    @classmethod
    def joined(cls, parts: Sequence["Fidelity"]) -> "Fidelity":
        """Of one map, from the scores of successive stretches of its rows."""
        rows = np.concatenate([one._sample for one in parts if one._sample is not None])
        return replace(
            parts[0],
            _reference_ranks=np.asfortranarray(np.vstack([one._reference_ranks for one in parts])),
            _map_ranks=np.asfortranarray(np.vstack([one._map_ranks for one in parts])),
            _sample=rows if len(rows) < parts[0]._total else None,
        )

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

    @property
    def estimated(self) -> bool:
        """Whether the curves come from a seeded sample of rows, each ranked among all rows."""
        return self._sample is not None

    @property
    def margin(self) -> Curves | None:
        return self.whole.margin

    @property
    def rows_scored(self) -> int:
        return len(self._map_ranks)

    def row_errors(self, k: int) -> RowErrors:
        if k not in self.k:
            raise InputError(f"k is {quoted(k)}, but these curves run from 1 to {self.k[-1]}.")
        false, missing = (
            np.maximum(ranks.T[:k], k) for ranks in (self._reference_ranks, self._map_ranks)
        )
        rows = np.arange(self._total) if self._sample is None else self._sample
        penalties = (ranks.sum(axis=0, dtype=np.int64) - k * k for ranks in (false, missing))
        return RowErrors(rows, (false > k).sum(axis=0, dtype=np.int16).astype(np.int64), *penalties)

    def covers(self, rows: Ints) -> bool:
        """Whether enough of these rows were scored for them to have curves."""
        if self._sample is None:
            return len(rows) > 0
        return bool(np.isin(self._sample, rows).sum() >= _FEWEST_FOR_AN_ESTIMATE)

    def curves(self, rows: Ints | slice = slice(None)) -> Curves:
        """The scores of some rows alone. Their neighbours are still sought among all rows."""
        wanted, k = np.arange(self._total)[rows], self.k
        if not len(wanted):
            raise InputError("No rows were given, so they have no curves.")
        if not self.covers(wanted):
            raise InputError(
                f"Under {_FEWEST_FOR_AN_ESTIMATE} of these rows are among the {self.rows_scored:,} "
                "that were scored, too few for an estimate. Ask for exact scores."
            )
        scored = rows if self._sample is None else np.isin(self._sample, wanted)
        reference_ranks, map_ranks = self._reference_ranks[scored], self._map_ranks[scored]
        errors, false_penalty = _errors_over_k(reference_ranks)
        _, missing_penalty = _errors_over_k(map_ranks)
        count, worst = len(map_ranks), k * (2.0 * self._total - 3 * k - 1) / 2
        margin = None
        if self._sample is not None:
            # The standard error of a mean of rows that were drawn without replacement.
            scale = _Z_95 * np.sqrt((1 - count / len(wanted)) / count)
            errors_spread, false_spread = _spreads_over_k(reference_ranks)
            _, missing_spread = _spreads_over_k(map_ranks)
            spreads = false_spread / worst, missing_spread / worst, errors_spread / k
            margin = Curves(k, scale * spreads[0], scale * spreads[1], scale * spreads[2])
        return Curves(
            k,
            1 - false_penalty / (count * worst),
            1 - missing_penalty / (count * worst),
            1 - errors / (count * k),
            margin,
        )

    @cached_property
    def whole(self) -> Curves:
        return self.curves()


def _spreads_over_k(ranks: Ints32) -> tuple[Floats, Floats]:
    """The standard deviations, among rows, of the number of errors and of their penalty."""
    rows, max_k = ranks.shape
    k = np.arange(1, max_k + 1)
    # As in `_errors_over_k`, but for each row.
    wrong = np.where(ranks > k, ranks, 0)
    ends = (np.minimum(wrong, max_k + 1) + (max_k + 2) * np.arange(rows)[:, None]).ravel()

    def running(weights: Ints32) -> Floats:
        ended = np.bincount(ends, weights.ravel(), rows * (max_k + 2)).reshape(rows, -1)
        return np.asarray((weights - ended[:, 1:-1]).cumsum(axis=1))

    counts = running(np.sign(wrong))
    return counts.std(axis=0, ddof=1), (running(wrong) - k * counts).std(axis=0, ddof=1)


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
