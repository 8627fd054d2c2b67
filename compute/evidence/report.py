"""One plain sentence for each island, with the findings behind it."""

from dataclasses import dataclass, field

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.confounds import EXPLAINS, Explanation, in_words
from mapcheck.compute.evidence.grouping import Grouping
from mapcheck.compute.evidence.pairs import WEAKEST_FIRST, Kind, Pairs, pairs_of
from mapcheck.compute.evidence.stability import MOST_ROWS_RERUN, Reruns

_MOST_EXPLAINING = 8


@dataclass(frozen=True, eq=False)
class Pair:
    a: str
    b: str
    boundary: Kind
    rows_between: Ints = field(repr=False)
    density_ratio: float | None

    def other(self, name: str) -> str:
        return self.b if name == self.a else self.a

    @property
    def summary(self) -> str:
        both, between = f"{self.a} and {self.b}", counted(len(self.rows_between), "row")
        if self.boundary == "gap":
            return f"A gap parts {both}: a stretch between them is empty, stray rows aside."
        if self.boundary == "valley":
            thin = (
                f", {self.density_ratio:.0%} as dense as the thinner side"
                if self.density_ratio
                else ""
            )
            return f"A valley lies between {both}: they are joined by {between}{thin}."
        if self.boundary == "none":
            return f"No boundary shows between {both}: as far as these rows tell, it is a cut through one mass."
        return f"There are too few rows to tell whether {both} are separate."


@dataclass(frozen=True, eq=False)
class Island:
    name: str
    rows: Ints = field(repr=False)
    boundary: Kind
    """Its weakest, which is with `nearest`."""
    nearest: str | None
    stability: float | None
    """The share of the reruns in which it is an island."""
    merges_with: list[str]
    explained_by: list[str]
    summary: str

    @property
    def size(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Report:
    islands: list[Island]
    pairs: list[Pair]
    findings: list[str]
    """What explains the islands as a whole, and what hides inside them."""
    notes: list[str]


def report_on(
    reference: Reference,
    grouping: Grouping,
    judged: Pairs,
    explained: list[Explanation],
    reruns: Reruns | None,
) -> Report:
    names = grouping.names
    pairs = [
        Pair(
            names[a], names[b], judged.kinds[n].item(), judged.chain(n), _or_none(judged.ratios[n])
        )
        for n, (a, b) in enumerate(pairs_of(len(names)))
    ]
    islands = [_island(grouping, n, pairs, explained, reruns) for n in range(len(names))]
    notes = list(grouping.notes)
    if grouping.column in reference.shares:
        notes.append(f"{grouping.column} is itself a feature, so it may be what parts its groups.")
    if reruns is not None and len(reference) > MOST_ROWS_RERUN:
        notes.append(f"Stability is estimated on {MOST_ROWS_RERUN:,} random rows.")
    return Report(islands, pairs, _findings(explained, len(names)), notes)


def _findings(explained: list[Explanation], islands: int) -> list[str]:
    found = []
    if islands > 1:
        best = [one for one in explained if one.overall >= EXPLAINS][:3]
        shares = ", ".join(f"{one.factor.name} ({one.overall:.0%})" for one in best)
        found.append(
            f"The islands are largely explained by {shares}."
            if best
            else "No one annotation, category or id prefix explains the islands as a whole."
        )
    hidden = sorted((one for one in explained if one.hides_inside), key=lambda e: -e.hides_inside)
    for one in hidden[:3]:
        assert one.mixing
        where = "inside the islands too" if one.overall >= 0.2 else "and not between islands"
        where = f", {where}" * (islands > 1)
        found.append(
            f"Neighbours tend to share {one.factor.name} ({one.mixing[0]:.0%} do, against "
            f"{one.mixing[1]:.0%} by chance): it shows among neighbours{where}."
        )
    return found


def _island(
    grouping: Grouping,
    n: int,
    pairs: list[Pair],
    explained: list[Explanation],
    reruns: Reruns | None,
) -> Island:
    name, rows = grouping.names[n], grouping.rows(n)
    own = [pair for pair in pairs if name in (pair.a, pair.b)]
    weakest = min(
        own, key=lambda p: (WEAKEST_FIRST.index(p.boundary), -(p.density_ratio or 0)), default=None
    )
    explaining = [one for one in explained if one.each[n] >= EXPLAINS or one.holds[n]]
    # Of two that say the same, the one with fewer values says it more plainly.
    explaining.sort(key=lambda one: (-round(one.each[n], 2), len(one.factor.levels)))
    clauses = [f"{name} ({counted(len(rows), 'row')}) {_standing(name, weakest)}"]
    clauses += [in_words(one, grouping, n) for one in explaining[:1]]
    stability, merges = None, []
    if reruns is not None:
        held, partners = reruns.held[:, n], reruns.merged[~reruns.held[:, n], n]
        often = np.bincount(partners[partners >= 0], minlength=len(grouping.names))
        merges = [grouping.names[m] for m in np.argsort(-often, kind="stable") if often[m]]
        stability = float(held.mean())
        merging = f", and merges with {merges[0]} in {often.max()}" if merges else ""
        clauses.append(f"it holds in {held.sum()} of {len(held)} reruns{merging}")
    return Island(
        name,
        rows,
        weakest.boundary if weakest else "none",
        weakest.other(name) if weakest else None,
        stability,
        merges,
        [one.factor.column for one in explaining[:_MOST_EXPLAINING]],
        "; ".join(clauses) + ".",
    )


def _standing(name: str, weakest: Pair | None) -> str:
    if weakest is None:
        return "is the only island, so there is no boundary to test"
    other, chain = weakest.other(name), counted(len(weakest.rows_between), "row")
    return {
        "gap": "stands apart, with a gap to every other island",
        "valley": f"is a dense region that a thinner chain of {chain} joins to {other}",
        "none": f"shows no boundary with {other} in the data",
        "unknown": f"may or may not be separate from {other}: there are too few rows to tell",
    }[weakest.boundary]


def _or_none(number: float) -> float | None:
    return None if np.isnan(number) else float(number)
