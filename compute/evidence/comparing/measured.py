"""What the workers measure of two spaces, in a form that can be cached."""

from dataclasses import dataclass

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.evidence.boundary.pairs import Words


@dataclass(frozen=True, eq=False)
class NeighbourScores:
    """An array's first axis is the space, where it has one for each. NaN is not measured."""

    neighbours: Ints32
    shared: Ints
    """For each row, how many of its k neighbours are the same in both."""
    moved: Ints
    correct: Floats
    predicted: Ints
    margin: float
    voters: int
    mixing: Floats
    copies: int
    """How many rows repeat another."""
    counts_copies: bool
    """Whether they were too many to leave out."""
    recall: float | None


@dataclass(frozen=True, eq=False)
class NearBoundaries:
    pairs: Ints
    """Two groups in each row."""
    kinds: Words
    """For each space and pair. Blank where it was not tested."""
    is_sampled: bool
