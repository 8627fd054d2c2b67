"""The one definition of a continuum: groups that are shown to have no dip between them."""

from mapcheck.compute.arrays import Ints
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP, PARTED, Pairs, pairs_of

# Under both of these, a group is tiny beside another.
_TINY_ROWS, _TINY_SHARE = 30, 0.25


def continua_of(judged: Pairs, groups: int) -> list[list[int]]:
    """Pairs with no boundary are merged, the most mixed first, but never across a boundary.

    "unknown" merges nothing.
    """
    pairs, continua = pairs_of(groups), [[group] for group in range(groups)]
    parted = _parted(judged, groups)
    for a, b in (pairs[n] for n in judged.weakest_first if judged.kinds[n] == "none"):
        merged = sorted({*continua[a], *continua[b]})
        if not any(first in merged and second in merged for first, second in parted):
            for group in merged:
                continua[group] = merged
    return [continuum for group, continuum in enumerate(continua) if continuum[0] == group]


def shown_apart(judged: Pairs, groups: int) -> list[int]:
    """Groups that all have a boundary with one another, so there are at least as many real ones."""
    parted = _parted(judged, groups)
    chosen: list[int] = []
    for group in sorted(range(groups), key=lambda group: -sum(group in pair for pair in parted)):
        if all((min(group, other), max(group, other)) in parted for other in chosen):
            chosen.append(group)
    return sorted(chosen)


def outward_pairs(judged: Pairs, sizes: Ints, continuum: list[int]) -> list[int]:
    """Its pairs with other groups, weakest first.

    A tiny group, inside it or outside, counts only if there are no other pairs.
    """
    pairs, size = pairs_of(len(sizes)), sizes[continuum].sum()
    outward = [
        n for n in judged.weakest_first if (pairs[n][0] in continuum) != (pairs[n][1] in continuum)
    ]
    large = [n for n in outward if not any(is_tiny_beside(sizes[g], size) for g in pairs[n])]
    return large or outward


def weakest_pairs(judged: Pairs, sizes: Ints) -> list[int]:
    """Each group's, if there are two groups or more."""
    return [n for group in range(len(sizes)) for n in outward_pairs(judged, sizes, [group])[:1]]


def is_tiny_beside(size: int, other: int) -> bool:
    return size < FEWEST_IN_A_GROUP <= other or size < min(_TINY_ROWS, _TINY_SHARE * other)


def _parted(judged: Pairs, groups: int) -> set[tuple[int, int]]:
    kinds = zip(pairs_of(groups), judged.kinds, strict=True)
    return {pair for pair, kind in kinds if kind in PARTED}
