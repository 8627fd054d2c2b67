"""The boundary of every pair of groups, in a form that can be cached."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.progress import Progress

Kind = Literal["gap", "valley", "none", "unknown"]
DecidedBy = Literal["dip", "border", "overlap", "chain", "size", "no data"]
Words = np.typing.NDArray[np.str_]

WEAKEST_FIRST: tuple[Kind, ...] = ("none", "unknown", "valley", "gap")
PARTED: tuple[Kind, ...] = ("gap", "valley")
FEWEST_IN_A_GROUP = 10
MOST_ROWS_OF_A_TEST = 2000
BINS = 48


@dataclass(frozen=True, eq=False)
class Pairs:
    """One entry for each pair, in the order of `combinations`. NaN is not measured."""

    kinds: Words
    decided_by: Words
    ratios: Floats
    """The density in the dip, as a share of the thinner side's."""
    intervals: Floats
    p_values: Floats
    """Allowing for the scan, but not for the number of pairs."""
    overlaps: Floats
    distances: Floats
    """Between the groups' means."""
    is_sampled: Mask
    via: Ints
    """The groups that join the two, in order, and then -1. One past the last is for no group."""
    chain_ends: Ints
    chains: Ints
    """The rows between, of one pair after another."""
    counts: Ints
    """Each profile's rows in bins: of the first group, of neither, and of the second."""
    stretches: Floats
    """Where each thin stretch starts and ends, as shares of the profile's length."""
    astray: Ints
    """Rows of either group that lie beyond that stretch, on the other's side."""
    components: Ints
    """The numbers of principal components on which some pairs were tested again."""
    kinds_on_components: Words
    """For each of those numbers; blank for the other pairs."""

    def chain(self, pair: int) -> Ints:
        return self.chains[self.chain_ends[pair - 1] if pair else 0 : self.chain_ends[pair]]

    @property
    def weakest_first(self) -> list[int]:
        """By kind; within a kind, the pair that is nearest to being one group comes first."""
        kinds = np.array([WEAKEST_FIRST.index(kind) for kind in self.kinds])
        overlaps, is_direct = np.nan_to_num(self.overlaps, nan=-1), self.via[:, 0] < 0
        order: list[int] = np.lexsort((self.distances, -overlaps, ~is_direct, kinds)).tolist()
        return order


def unjudged(groups: int, _progress: Progress) -> Pairs:
    """For a map that came without its data."""
    count = len(pairs_of(groups))
    unmeasured, zeros = np.full(count, np.nan), np.zeros(count, np.int64)
    return Pairs(
        kinds=np.full(count, "unknown"),
        decided_by=np.full(count, "no data"),
        ratios=unmeasured,
        intervals=np.full((count, 2), np.nan),
        p_values=unmeasured,
        overlaps=unmeasured,
        distances=np.zeros(count),
        is_sampled=np.zeros(count, bool),
        via=np.full((count, 1), -1),
        chain_ends=zeros,
        chains=np.empty(0, np.int64),
        counts=np.zeros((count, 3, BINS), np.int64),
        stretches=np.zeros((count, 2)),
        astray=zeros,
        components=np.empty(0, np.int64),
        kinds_on_components=np.empty((count, 0), str),
    )


def pairs_of(groups: int) -> list[tuple[int, int]]:
    return list(combinations(range(groups), 2))


@dataclass(frozen=True, eq=False)
class PairKinds:
    """Each pair's verdict, without its evidence."""

    kinds: np.typing.NDArray[np.str_]
