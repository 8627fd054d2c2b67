"""The boundary of every pair of groups, in a form that can be cached."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from mapcheck.compute.arrays import Floats, Ints

Kind = Literal["gap", "valley", "none", "unknown"]
Along = Literal["line", "route", "rim"]
WEAKEST_FIRST: tuple[Kind, ...] = ("none", "unknown", "valley", "gap")
BINS = 48


@dataclass(frozen=True, eq=False)
class Pairs:
    """One entry for each pair, in the order of `combinations`."""

    kinds: np.typing.NDArray[np.str_]
    ratios: Floats
    """NaN where no profile decided."""
    distances: Floats
    """Between the groups' means."""
    astray: Ints
    """Rows of either group that lie beyond the thinnest stretch, on the other's side."""
    chain_ends: Ints
    chains: Ints
    """The rows between, of one pair after another."""
    along: np.typing.NDArray[np.str_]
    counts: Ints
    """Each profile's rows in bins: of the first group, of neither, and of the second."""
    dips: Floats
    """Where each thinnest stretch starts and ends, as shares of the profile's length."""

    def chain(self, pair: int) -> Ints:
        return self.chains[self.chain_ends[pair - 1] if pair else 0 : self.chain_ends[pair]]


def pairs_of(groups: int) -> list[tuple[int, int]]:
    return list(combinations(range(groups), 2))
