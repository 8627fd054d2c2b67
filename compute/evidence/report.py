"""One plain sentence for each island, with the findings behind it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.confounds import EXPLAINS, Explanation, in_words
from mapcheck.compute.evidence.grouping import Grouping
from mapcheck.compute.evidence.outside import share_explained
from mapcheck.compute.evidence.pairs import WEAKEST_FIRST, Kind, Pairs, pairs_of
from mapcheck.compute.evidence.smoothing import steps_of
from mapcheck.compute.evidence.stability import Reruns

_MOST_EXPLAINING = 8
_ASTRAY, _JUST_ITS_STEPS = 0.1, 0.97


@dataclass(frozen=True, eq=False)
class Pair:
    a: str
    b: str
    boundary: Kind
    rows_between: Ints = field(repr=False)
    density_ratio: float | None
    distance: float = field(repr=False)
    astray: int
    """Rows of either group that lie on the other's side of the boundary."""

    def other(self, name: str) -> str:
        return self.b if name == self.a else self.a

    @property
    def summary(self) -> str:
        both, between = f"{self.a} and {self.b}", counted(len(self.rows_between), "row")
        astray = f" On the wrong side of it: {counted(self.astray, 'row')}." * bool(self.astray)
        if self.boundary == "gap":
            return f"A gap parts {both}: a stretch between them is empty, stray rows aside.{astray}"
        if self.boundary == "valley":
            thin = (
                f", {self.density_ratio:.0%} as dense as the thinner side"
                if self.density_ratio
                else ""
            )
            return f"A valley lies between {both}: they are joined by {between}{thin}.{astray}"
        if self.boundary == "none":
            return (
                f"No boundary shows between {both}: rows lead from one to the other, perhaps by "
                "way of other islands, without thinning out. It is a cut through one mass."
            )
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
    summary: str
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
            names[a],
            names[b],
            judged.kinds[n].item(),
            judged.chain(n),
            _or_none(judged.ratios[n]),
            float(judged.distances[n]),
            int(judged.astray[n]),
        )
        for n, (a, b) in enumerate(pairs_of(len(names)))
    ]
    closest_first = sorted(pairs, key=lambda pair: pair.distance)
    islands = [_island(grouping, n, closest_first, explained, reruns) for n in range(len(names))]
    notes = list(grouping.notes)
    if grouping.column in reference.shares:
        notes.append(f"{grouping.column} is itself a feature, so it may be what parts its groups.")
    if reruns is not None and reruns.estimate:
        notes.append(f"Stability:{reruns.estimate.lower()}")
    summary = _summary(names, pairs) + _cautions(reference, grouping, pairs)
    return Report(summary, islands, pairs, _findings(explained, islands), notes)


def masses_in(names: Iterable[str], pairs: list[Pair]) -> DisjointSet:
    joined = DisjointSet(names)
    for pair in (pair for pair in pairs if pair.boundary == "none"):
        joined.merge(pair.a, pair.b)
    return joined


def _cautions(reference: Reference, grouping: Grouping, pairs: list[Pair]) -> str:
    """What the count of masses would hide."""
    rows = np.flatnonzero(grouping.labels >= 0)
    sizes, said = dict(zip(grouping.names, np.bincount(grouping.labels[rows]), strict=False)), ""
    if cut := [p for p in pairs if p.astray > _ASTRAY * min(sizes[p.a], sizes[p.b])]:
        said += f" The outlines of {cut[0].a} and {cut[0].b} miss that boundary by "
        said += f"{counted(cut[0].astray, 'row')}."
    if any(pair.boundary == "none" for pair in pairs):
        for column in steps_of(reference.matrix, np.random.default_rng(0)):
            values = reference.matrix[rows, column]
            if share_explained(values, grouping.labels[rows]) >= _JUST_ITS_STEPS:
                name = reference.dimension_name(column)
                return f"{said} They follow the steps of {name}, which do not count as gaps."
    return said


def _findings(explained: list[Explanation], islands: list[Island]) -> list[str]:
    found, several = [], len(islands) > 1
    if several:
        best = [one for one in explained if one.overall >= EXPLAINS][:3]
        shares = ", ".join(f"{one.factor.name} ({one.overall:.0%})" for one in best)
        behind = Counter(column for island in islands for column in island.explained_by[:1])
        some = ", ".join(f"{column} ({count})" for column, count in behind.most_common(3))
        found.append(
            f"The islands are largely explained by {shares}."
            if best
            else f"No one column explains all the islands, but these explain some: {some}."
            if behind
            else "No one annotation, category or id prefix explains the islands as a whole."
        )
    hidden = sorted((one for one in explained if one.hides_inside), key=lambda e: -e.hides_inside)
    for one in hidden[:3]:
        assert one.mixing
        where = "inside the islands too" if one.overall >= 0.2 else "and not between islands"
        where = f", {where}" * several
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
    weakest = min(own, key=lambda pair: WEAKEST_FIRST.index(pair.boundary), default=None)
    explaining = [one for one in explained if one.each[n] >= EXPLAINS or one.holds[n]]
    # Of two that say the same, the one with fewer values says it more plainly.
    explaining.sort(key=lambda one: (-round(one.each[n], 2), len(one.factor.levels)))
    clauses = [f"{name} ({counted(len(rows), 'row')}) {_standing(name, weakest, own)}"]
    clauses += [in_words(one, grouping, n) for one in explaining[:1]]
    stability, merges = None, []
    if reruns is not None:
        held, partners = reruns.held[:, n], reruns.merged[~reruns.held[:, n], n]
        often = np.bincount(partners[partners >= 0], minlength=len(grouping.names))
        merges = [grouping.names[m] for m in np.argsort(-often, kind="stable") if often[m]]
        stability = float(held.mean())
        merging = f", and merges with {merges[0]} in {often.max()}" if merges else ""
        if broken := int((partners < 0).sum()):
            merging += f"{' and' if merging else ', and'} breaks up or blurs in {broken}"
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


def _standing(name: str, weakest: Pair | None, own: list[Pair]) -> str:
    if weakest is None:
        return "is the only island, so there is no boundary to test"
    other, chain = weakest.other(name), counted(len(weakest.rows_between), "row")
    parted = sum(pair.boundary in ("gap", "valley") for pair in own)
    some = f"has a boundary with {parted} of the other {len(own)}, but " * bool(parted)
    if weakest.boundary == "gap":
        astray = max(pair.astray for pair in own)
        but = f", though it leaves {counted(astray, 'row')} on the wrong side" * bool(astray)
        return f"stands apart, with a gap to {'every other island' if own[1:] else other}{but}"
    if weakest.boundary == "valley":
        return f"is a dense region that a thinner chain of {chain} joins to {other}"
    if weakest.boundary == "none":
        return f"{some}shows no boundary with {other}"
    return f"{some}cannot be told from {other} with so few rows"


def _summary(names: tuple[str, ...], pairs: list[Pair]) -> str:
    """How many masses the islands make, as a map may tear one into several."""
    if not pairs:
        return "There is one island, so nothing here speaks of separate groups."
    joined = masses_in(names, pairs)
    if joined.n_subsets == 1:
        return f"These {len(names)} islands are pieces of one mass in the data."
    kinds = {pair.boundary for pair in pairs if not joined.connected(pair.a, pair.b)}
    torn = [" + ".join(n for n in names if n in mass) for mass in joined.subsets() if len(mass) > 1]
    between = {
        frozenset({"gap"}): "with gaps between them",
        frozenset({"valley"}): "which thinner chains of rows join, with no gap",
        frozenset({"gap", "valley"}): "some parted by gaps and some joined by thinner chains",
    }
    if kinds == {"unknown"} and not torn:
        return f"There are too few rows to tell whether these {len(names)} islands are separate."
    count = f"at most {joined.n_subsets}" if "unknown" in kinds else joined.n_subsets
    how = between.get(frozenset(kinds), "as some have too few rows to tell")
    pieces = f" One mass{' each' * bool(torn[1:])}: {'; '.join(torn)}." * bool(torn)
    return f"These {len(names)} islands are {count} masses in the data, {how}.{pieces}"


def _or_none(number: float) -> float | None:
    return None if np.isnan(number) else float(number)
