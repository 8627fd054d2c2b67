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
        keys = space.keys_from(row)
        on_maps = {name: Space.of(coords).keys_from(row) for name, coords in maps.items()}
        near = [_nearest(one, space.places, k) for one in (keys, *on_maps.values())]
        others = np.unique(np.concatenate(near))
        ranks = _ranks(keys, space.places, others)
        others = others[np.argsort(ranks)]
        map_ranks = {name: _ranks(one, space.places, others) for name, one in on_maps.items()}
        return cls(row, k, others, np.sort(ranks), map_ranks)

    def kinds(self, name: str) -> list[Kind | None]:
        """What each of the others is on one map."""
        table: dict[tuple[bool, bool], Kind] = {
            (True, True): "true",
            (False, True): "false",
            (True, False): "missing",
        }
        near = zip(self.reference_ranks <= self.k, self.map_ranks[name] <= self.k, strict=True)
        return [table.get(pair) for pair in near]


def _nearest(keys: Floats, places: Ints, k: int) -> Ints:
    within = np.flatnonzero(keys <= np.partition(keys, k)[k])
    return within[np.lexsort((places[within], keys[within]))][1 : k + 1]


def _ranks(keys: Floats, places: Ints, rows: Ints) -> Ints:
    """Only rows that tie with these are put in order: to order a million takes seconds."""
    tied = np.flatnonzero(np.isin(keys, keys[rows]))
    order = np.lexsort((places[tied], keys[tied]))
    levels = keys[tied[order]]
    ranks = np.empty(len(tied), np.int64)
    before_among_equals = np.arange(len(tied)) - np.searchsorted(levels, levels)
    ranks[order] = np.searchsorted(np.sort(keys), levels) + before_among_equals
    return ranks[np.searchsorted(tied, rows)]
