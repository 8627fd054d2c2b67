"""Where a map's islands disagree with the verdicts."""

from collections.abc import Sequence

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.evidence.boundary.dip import REAL_DIP
from mapcheck.compute.evidence.boundary.pairs import Pairs, pairs_of
from mapcheck.compute.evidence.islands.continua import continua_of

_ALIKE = 0.97


def torn_by(judged: Pairs, islands: int) -> int:
    """A continuum in three islands is torn twice."""
    return islands - len(continua_of(judged, islands))


def likely_boundaries(judged: Pairs, islands: int) -> list[bool]:
    """For each pair, whether the density falls deeply enough, though the test cannot be sure."""
    whole = {one: n for n, some in enumerate(continua_of(judged, islands)) for one in some}
    is_open = (judged.kinds == "unknown") & (judged.ratios < REAL_DIP)
    pairs = zip(pairs_of(islands), is_open.tolist(), strict=True)
    return [leans and whole[a] != whole[b] for (a, b), leans in pairs]


def hidden_by(islands: Ints, groups: Ints, are_parted: Sequence[bool]) -> int:
    """Of the boundaries among some `groups`, how many a map's `islands` do not show.

    Three real groups in one island hide two.
    """
    count = int(groups.max() + 1)
    homes = [np.bincount(islands[groups == group] + 1).argmax() - 1 for group in range(count)]
    unseen = {
        (a, b)
        for (a, b), is_parted in zip(pairs_of(count), are_parted, strict=True)
        if is_parted and homes[a] == homes[b] >= 0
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
