"""One row's neighbours, in the reference and on each map."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.neighbours.space import Space

Kind = Literal["true", "false", "missing"]


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    row: int
    k: int
    others: Ints
    """Every row among the k nearest anywhere, by reference rank. The ranks below are theirs."""
    reference_ranks: Ints
    map_ranks: dict[str, Ints]

    @classmethod
    def of(cls, space: Space, maps: Mapping[str, Floats], row: int, k: int) -> "Neighbourhood":
        reference = space.ranks_from(row)
        on_maps = {name: Space.of(coords).ranks_from(row) for name, coords in maps.items()}
        best = np.min([reference, *on_maps.values()], axis=0)
        others = np.flatnonzero((best > 0) & (best <= k))
        others = others[np.argsort(reference[others])]
        return cls(row, k, others, reference[others], {n: r[others] for n, r in on_maps.items()})

    def kinds(self, name: str) -> list[Kind | None]:
        """What each of the others is on one map."""
        table: dict[tuple[bool, bool], Kind] = {
            (True, True): "true",
            (False, True): "false",
            (True, False): "missing",
        }
        near = zip(self.reference_ranks <= self.k, self.map_ranks[name] <= self.k, strict=True)
        return [table.get(pair) for pair in near]
