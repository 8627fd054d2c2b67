"""A map's coordinates."""

from dataclasses import dataclass

from mapcheck.compute.arrays import Floats


@dataclass(frozen=True, eq=False)
class Layout:
    coords: Floats
    explained_variance: float | None = None
    """PCA only: the share of the variance that the two axes hold."""
    neighbour_recall: float | None = None
    """That of the graph which it was fitted from."""
