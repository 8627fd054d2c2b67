"""The one definition of a mass: groups that are shown to be one continuum."""

from mapcheck.compute.evidence.pairs import PARTED, Pairs, pairs_of


def masses_of(judged: Pairs, groups: int) -> list[list[int]]:
    """Pairs with no boundary are merged, the most mixed first, but never across a boundary.

    "unknown" merges nothing.
    """
    pairs, masses = pairs_of(groups), [[group] for group in range(groups)]
    parted = [pair for pair, kind in zip(pairs, judged.kinds, strict=True) if kind in PARTED]
    for a, b in (pairs[n] for n in judged.weakest_first if judged.kinds[n] == "none"):
        merged = sorted({*masses[a], *masses[b]})
        if not any(first in merged and second in merged for first, second in parted):
            for group in merged:
                masses[group] = merged
    return [mass for group, mass in enumerate(masses) if mass[0] == group]


def shown_apart(judged: Pairs, groups: int) -> int:
    """A lower bound on the number of real groups: so many have a boundary with one another."""
    parted = {p for p, kind in zip(pairs_of(groups), judged.kinds, strict=True) if kind in PARTED}
    chosen: list[int] = []
    for group in sorted(range(groups), key=lambda group: -sum(group in pair for pair in parted)):
        if all((min(group, other), max(group, other)) in parted for other in chosen):
            chosen.append(group)
    return len(chosen)
