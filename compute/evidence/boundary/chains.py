"""A pair's test among the other parts: leaving out the rows between two groups makes a gap."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary import contact
from mapcheck.compute.evidence.boundary.pair_test import Evidence, judge, plain_gap
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP
from mapcheck.compute.evidence.boundary.partition import Partition
from mapcheck.compute.evidence.boundary.point_cloud import PointCloud
from mapcheck.compute.progress import Progress

_SMALL_SHARE = 0.1
# Other groups bring necks and folds of their own into a test, so it asks for more evidence.
_AMONG_GROUPS = 10


@dataclass(frozen=True, eq=False)
class Tested:
    evidence: Evidence
    sides: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """For each row that was looked at: 0 or 1 for the two groups, and 2 for the rest."""
    rows_between: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    overlap: float = np.nan
    touches: bool = False
    """Whether more than strays have neighbours in the other group."""
    is_sampled: bool = False
    taken_in: tuple[int, ...] = ()
    """The other parts whose rows were counted."""
    via: tuple[int, ...] = ()
    """The shortest chain of parts that joins the two."""

    @cached_property
    def parts_cleanly(self) -> bool:
        """Kept, as every search for a chain asks it of the same pairs."""
        return self.evidence.parts_cleanly(self.sides == 0, self.sides == 1)


class PairTests:
    def __init__(
        self, parts: Partition, pairs: int, progress: Progress, kinds_only: bool = False
    ) -> None:
        """With `kinds_only`, a pair that lies plainly apart gets no profile and no overlap."""
        self._kinds_only = kinds_only
        self._parts, self._pairs, self._progress, self._runs = parts, pairs, progress, 0
        self._last: tuple[Ints, PointCloud] | None = None
        self._in_order = cache(self.run)

    def among_the_others(self, a: int, b: int) -> Tested:
        found = self._alone(a, b)
        if found.evidence.kind == "none" or found.evidence.decided_by == "size":
            return found
        others = [
            part for part in (*self._parts.testable, *self._parts.cells) if part not in (a, b)
        ]
        if chain := _shortest_chain(a, b, others, self._may_be_one):
            found = self.run(a, b, self._surroundings(a, b, others, chain))
            if found.evidence.kind == "none":
                # Other rows can fill a dip by merely standing in the view, so each link must agree.
                if level_chain := _shortest_chain(a, b, others, self._are_level):
                    return replace(found, via=level_chain)
                unsettled = replace(found.evidence, kind="unknown", decided_by="chain", dip=None)
                return replace(found, evidence=unsettled, via=chain)
            if found.evidence.kind != "gap":
                via = () if found.touches else _shortest_chain(a, b, others, self._touch)
                return replace(found, via=via)
        if found.evidence.kind == "gap" and (chain := _shortest_chain(a, b, others, self._touch)):
            return self._by_way_of(found, (a, *chain, b))
        return found

    def run(
        self, a: int, b: int, others: tuple[int, ...] = (), axes: Floats | None = None
    ) -> Tested:
        """On the rows of these parts, and if axes are given, along those alone."""
        # How many tests it will take is not known, so the share only nears the end.
        self._runs += 1
        self._progress(1 - 0.5 ** (self._runs / self._pairs))
        parts = self._parts
        if min(len(parts.members[a]), len(parts.members[b])) < FEWEST_IN_A_GROUP:
            return Tested(Evidence("unknown", "size"))
        samples = parts.sample(a, b, others)
        rows = np.concatenate([samples[part] for part in sorted(samples)])
        owners = np.repeat(sorted(samples), [len(samples[part]) for part in sorted(samples)])
        sides = np.select([owners == a, owners == b], [0, 1], 2)
        own = np.where(parts.is_scattered[rows], 2, sides)
        if min((own == 0).sum(), (own == 1).sum()) >= FEWEST_IN_A_GROUP:
            sides = own
        cloud = (
            self._cloud(rows)
            if axes is None
            else PointCloud.of(parts.points[rows] @ axes, parts.metric)
        )
        if self._kinds_only and not others and (gap := plain_gap(cloud, sides == 0, sides == 1)):
            return Tested(gap, sides, overlap=0)
        if others:
            overlap, touches = self._alone(a, b).overlap, self._alone(a, b).touches
        else:
            overlap, touches = (
                contact.overlap(cloud, owners == b),
                contact.touch(cloud, owners == b),
            )
        chances = self._chances(a, b) * (_AMONG_GROUPS if {*others} & {*parts.testable} else 1)
        evidence = judge(cloud, sides == 0, sides == 1, overlap, chances)
        is_sampled = len(rows) < sum(len(parts.members[part]) for part in (a, b, *others))
        between = parts.originals[rows[evidence.between]]
        return Tested(evidence, sides, between, overlap, touches, is_sampled, others)

    def _chances(self, a: int, b: int) -> float:
        """Bonferroni's factor. Each cell is one more link that could break by chance, and a very
        small group may have been picked from many such clumps."""
        parts = self._parts
        links = self._pairs + (len(parts.cells) if max(a, b) >= parts.groups else 0)
        share = min(len(parts.members[a]), len(parts.members[b])) / len(parts.points)
        return links * max(1, _SMALL_SHARE / share)

    def _cloud(self, rows: Ints) -> PointCloud:
        """The pairs of one continuum are all tested on the same rows, so the last is kept."""
        if self._last is None or not np.array_equal(self._last[0], rows):
            self._last = rows, PointCloud.of(self._parts.points[rows], self._parts.metric)
        return self._last[1]

    def _alone(self, a: int, b: int) -> Tested:
        return self._in_order(min(a, b), max(a, b))

    def _surroundings(
        self, a: int, b: int, others: list[int], chain: tuple[int, ...]
    ) -> tuple[int, ...]:
        """All that may be one with either. A narrower choice would have necks of its own."""
        reached = [a, b]
        for part in reached:
            linked = [o for o in others if o not in reached and self._may_be_one(part, o)]
            # A part that is scattered over many others would bring them all in.
            reached += [o for o in linked if part in (a, b) or not self._are_mixed(part, o)]
        return tuple(sorted({*reached[2:], *chain}))

    def _by_way_of(self, found: Tested, way: tuple[int, ...]) -> Tested:
        """A gap that rows lead round is a valley. Its rows are those of the valleys on that way."""
        links = [(self._alone(a, b), 1 if a < b else -1) for a, b in pairwise(way)]
        valleys = [
            link.rows_between[::step] for link, step in links if link.evidence.kind == "valley"
        ]
        if not valleys:
            return found
        evidence = replace(found.evidence, kind="valley", decided_by="chain")
        return replace(
            found, evidence=evidence, rows_between=np.concatenate(valleys), via=way[1:-1]
        )

    def _may_be_one(self, a: int, b: int) -> bool:
        return not self._alone(a, b).parts_cleanly

    def _are_mixed(self, a: int, b: int) -> bool:
        evidence = self._alone(a, b).evidence
        return evidence.kind == "none" and evidence.decided_by == "overlap"

    def _are_level(self, a: int, b: int) -> bool:
        """Or too few to be sure, but with no sign of a dip."""
        evidence = self._alone(a, b).evidence
        return evidence.kind == "none" or (evidence.dip is not None and evidence.stretch is None)

    def _touch(self, a: int, b: int) -> bool:
        """A part that is scattered over several others leads nowhere."""
        found = self._alone(a, b)
        if found.evidence.decided_by == "overlap":
            return False
        return found.touches if found.evidence.kind == "unknown" else found.evidence.kind != "gap"


def _shortest_chain(
    start: int, end: int, free: list[int], linked: Callable[[int, int], bool]
) -> tuple[int, ...]:
    """Of one or more free parts. A breadth-first search tests no more links than it must."""
    chains, unreached = [[start]], list(free)
    for chain in chains:
        if len(chain) > 1 and linked(chain[-1], end):
            return tuple(chain[1:])
        reached = [part for part in unreached if linked(chain[-1], part)]
        unreached = [part for part in unreached if part not in reached]
        chains += [[*chain, part] for part in reached]
    return ()
