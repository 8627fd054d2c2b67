"""What the stages of a fit hand to one another."""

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


@dataclass(frozen=True, eq=False)
class Layout:
    coords: Floats
    explained_variance: float | None = None
    """PCA only: the share of the variance that the two axes hold."""
    neighbour_recall: float | None = None
    """That of the graph which it was fitted from."""
