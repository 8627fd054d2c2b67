"""Which differences in an outcome are more than chance would give."""

from dataclasses import dataclass, field, replace

import numpy as np
import scipy

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn
from mapcheck.compute.evidence.summary.outcome_figures import FEWEST_KNOWN

# A slide is acted on, and its outcome may be one of several that were tried.
CLEAR = 0.01
LIKELY = 0.05
_SHUFFLES = 1999


@dataclass(frozen=True, eq=False)
class OutcomeTest:
    outcome: OutcomeColumn
    labels: Ints = field(repr=False)
    p_value: float | None
    """Of all the groups at once. None if there are not two to compare."""
    standing_out: frozenset[int]
    """The groups that differ from the rest of the rows, with Bonferroni's correction."""

    @classmethod
    def of(cls, outcome: OutcomeColumn, labels: Ints) -> "OutcomeTest":
        p_value, groups = _p_value(outcome, labels), range(labels.max() + 1)
        standing_out = []
        if p_value is not None and p_value < CLEAR and outcome.kind != "commonest":
            against_rest = (_p_value(outcome, (labels == n).astype(np.int64)) for n in groups)
            bar = LIKELY / len(groups)
            standing_out = [n for n, p in enumerate(against_rest) if p is not None and p < bar]
        return cls(outcome, labels, p_value, frozenset(standing_out))

    @property
    def differs(self) -> bool | None:
        return None if self.p_value is None else self.p_value < CLEAR

    @property
    def differs_in_rank(self) -> bool:
        """Where a long tail may hide a difference from a test of the means."""
        if self.outcome.kind != "mean" or not self.outcome.is_skewed:
            return False
        ranks = scipy.stats.rankdata(self.outcome.values, nan_policy="omit")
        p_value = _p_value(replace(self.outcome, values=ranks), self.labels)
        return p_value is not None and p_value < CLEAR

    @property
    def telling_level(self) -> str | None:
        """The value that differs most, where the commonest is the same in every group."""
        if self.outcome.kind != "commonest" or not self.differs:
            return None
        is_known = (self.labels >= 0) & ~np.isnan(self.outcome.values)
        table = scipy.stats.contingency.crosstab(
            self.labels[is_known], self.outcome.values[is_known]
        )
        if len({*table.count.argmax(axis=1)}) > 1:
            return None
        expected = scipy.stats.contingency.expected_freq(table.count)
        surprise = (np.square(table.count - expected) / expected).sum(axis=0)
        return self.outcome.levels[int(table.elements[1][surprise.argmax()])]

    def tells_apart(self, a: int, b: int) -> bool:
        """Of two groups that are next to each other in the order of their figures."""
        p_value = _p_value(self.outcome, np.where(np.isin(self.labels, (a, b)), self.labels, -1))
        return p_value is not None and p_value < LIKELY


def _p_value(outcome: OutcomeColumn, labels: Ints) -> float | None:
    """Each test is of the very figure that the slide shows."""
    is_known = (labels >= 0) & ~np.isnan(outcome.values)
    is_known &= np.isin(labels, np.flatnonzero(np.bincount(labels[is_known]) >= FEWEST_KNOWN))
    groups, codes = np.unique(labels[is_known], return_inverse=True)
    values = outcome.values[is_known]
    if len(groups) < 2:
        return None
    if outcome.kind == "median":
        # Mood's median test.
        values = (values > np.median(values)).astype(float)
    if values.min() == values.max():
        return 1.0
    if outcome.kind == "mean":
        return _of_means(values / np.abs(values).max(), codes)
    return _of_a_table(scipy.stats.contingency.crosstab(codes, values).count)


def _of_a_table(counts: Ints) -> float:
    """Fisher's test, or Pearson's statistic among random tables: both suit rare events."""
    if counts.shape == (2, 2):
        return float(scipy.stats.fisher_exact(counts).pvalue)
    expected = scipy.stats.contingency.expected_freq(counts)
    tables = scipy.stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=0).rvs(_SHUFFLES)
    by_chance = np.array([(np.square(table - expected) / expected).sum() for table in tables])
    found = (np.square(counts - expected) / expected).sum()
    return float(((by_chance >= found * (1 - 1e-9)).sum() + 1) / (_SHUFFLES + 1))


def _of_means(values: Floats, codes: Ints) -> float:
    """The more cautious of two analyses of variance.

    The usual one is misled by a small group that varies much, and Welch's by a long tail.
    """
    sizes = np.bincount(codes)
    count, means = len(sizes), np.bincount(codes, values) / sizes
    squares = np.bincount(codes, np.square(values - means[codes]))
    pooled = squares.sum() / (len(values) - count)
    if not pooled:
        return 0.0
    between = sizes @ np.square(means - values.mean()) / (count - 1)
    usual = scipy.stats.f.sf(between / pooled, count - 1, len(values) - count)

    weights = sizes / np.maximum(squares / (sizes - 1), 1e-9 * pooled)
    shares = weights / weights.sum()
    between = weights @ np.square(means - shares @ means) / (count - 1)
    unevenness = (np.square(1 - shares) / (sizes - 1)).sum() / (count**2 - 1)
    statistic = between / (1 + 2 * (count - 2) * unevenness)
    return float(max(usual, scipy.stats.f.sf(statistic, count - 1, 1 / (3 * unevenness))))
