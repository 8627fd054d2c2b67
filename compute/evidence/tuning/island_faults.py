"""Where a map's islands disagree with the verdicts."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary.pairs import PARTED, Kind, Pairs, pairs_of
from mapcheck.compute.evidence.islands.continua import continua_of

_ALIKE = 0.97
_NEIGHBOURS, _MOST_IN_A_NECK = 10, 0.1


def torn_by(judged: Pairs, islands: int) -> int:
    """A continuum in three islands is torn twice."""
    return islands - len(continua_of(judged, islands))


def hidden_by(coords: Floats, islands: Ints, groups: Ints, kinds: Sequence[Kind]) -> int:
    """Of the real boundaries among some `groups`, how many a map and its `islands` do not show.

    Three real groups in one island hide two. A gap shows only as two islands. A valley has rows
    in it, and so may also show as a neck.
    """
    count = int(groups.max() + 1)
    homes = [np.bincount(islands[groups == group] + 1).argmax() - 1 for group in range(count)]
    unseen = {
        (a, b)
        for (a, b), kind in zip(pairs_of(count), kinds, strict=True)
        if kind in PARTED
        and homes[a] == homes[b] >= 0
        and (kind == "gap" or _run_together(coords[groups == a], coords[groups == b]))
    }
    apart: dict[int, list[int]] = {}
    for group in sorted(range(count), key=lambda group: -sum(group in pair for pair in unseen)):
        mates = apart.setdefault(int(homes[group]), [])
        if all((min(group, mate), max(group, mate)) in unseen for mate in mates):
            mates.append(group)
    return sum(len(mates) - 1 for mates in apart.values())


def are_alike(islands: Ints, others: Ints) -> bool:
    """Whether two maps have the same islands but for a few rows, and so the same verdicts."""
    if (count := islands.max() + 1) != others.max() + 1:
        return False
    shared = np.zeros((count + 1, count + 1))
    np.add.at(shared, (islands + 1, others + 1), 1)
    either = shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared
    return bool(((shared[1:, 1:] / either[1:, 1:]).max(axis=1) >= _ALIKE).all())


def _run_together(first: Floats, second: Floats) -> bool:
    small, large = sorted((first, second), key=len)
    # A small group's neighbours must be able to be its own.
    ranks = list(range(1, min(_NEIGHBOURS, len(small) // 2) + 2))
    neighbours = KDTree(np.vstack([small, large])).query(small, ranks)[1]
    return bool((neighbours >= len(small)).any(axis=1).mean() > _MOST_IN_A_NECK)
