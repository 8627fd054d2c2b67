"""The k-nearest-neighbour graph."""

from dataclasses import dataclass

from mapcheck.compute.arrays import Floats, Ints32


@dataclass(frozen=True, eq=False)
class Graph:
    """Each row's nearest other rows, nearest first."""

    neighbours: Ints32
    distances: Floats
    recall: float | None = None
    """Only if the search was approximate: the share of true neighbours found, on a sample."""

    @property
    def width(self) -> int:
        return int(self.neighbours.shape[1])
