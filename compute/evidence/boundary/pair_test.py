"""The test of one pair of groups. All its thresholds are applied here."""

from dataclasses import dataclass, field

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.evidence.boundary import contact
from mapcheck.compute.evidence.boundary.border import Border
from mapcheck.compute.evidence.boundary.dip import REAL_DIP, Dip, scan, thin_stretch
from mapcheck.compute.evidence.boundary.graph_coordinate import places_between
from mapcheck.compute.evidence.boundary.pairs import PARTED, DecidedBy, Kind
from mapcheck.compute.evidence.boundary.point_cloud import PointCloud

# For all the pairs together.
LEVEL = 0.01
# For each pair alone, so that more groups never make "none" likelier.
_DOUBT = 0.02
_MIXED = 0.2
# In fewer dimensions the folds of one sheet can face each other, across a thin border.
_FOLDING_DIMENSION = 3.7
# With more of a group on the wrong side of a dip, the dip is inside that group.
_MOST_ASTRAY = 0.1
_MOSTLY_THEIRS = 0.8


@dataclass(frozen=True, eq=False)
class Evidence:
    kind: Kind
    decided_by: DecidedBy
    dip: Dip | None = None
    places: Floats = field(default_factory=lambda: np.empty(0))
    stretch: tuple[float, float] | None = None
    """Of places: the thin stretch of a boundary, or one that may be."""
    between: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The rows in a boundary's stretch, in order."""

    def astray(self, in_a: Mask, in_b: Mask) -> Ints:
        """How many rows of each group lie beyond the boundary, on the other's side."""
        if self.dip is None or self.kind not in PARTED:
            return np.zeros(2, np.int64)
        start, end = self.dip.start, self.dip.end
        return np.array([(self.places[in_a] > end).sum(), (self.places[in_b] < start).sum()])

    def parts_cleanly(self, in_a: Mask, in_b: Mask) -> bool:
        if self.dip is None or self.kind not in PARTED:
            return False
        return _cuts_cleanly(self.dip, self.places, in_a, in_b)


def judge(cloud: PointCloud, in_a: Mask, in_b: Mask, overlap: float, chances: float) -> Evidence:
    """Rows in neither group count towards the density. `chances` divides the level."""
    places = places_between(cloud, in_a, in_b)
    found = scan(places, places[in_a], places[in_b])
    dip, widest = (found.deepest, found.widest) if found else (None, None)
    is_clean = dip is not None and _cuts_cleanly(dip, places, in_a, in_b)
    is_real = dip is not None and dip.p < LEVEL / chances
    is_in_doubt = dip is not None and dip.p < _DOUBT

    def along_the_way(kind: Kind) -> Evidence:
        assert dip
        stretch = thin_stretch(places, dip, places[in_a], places[in_b])
        return _boundary(kind, "dip", dip, places, stretch)

    if dip and is_real and is_clean:
        if _has_no_chain(cloud, places, dip):
            return along_the_way("gap")
        if contact.interlock(cloud, in_a, in_b):
            return along_the_way("valley")
    border = _along_the_border(cloud, in_a, in_b, chances)
    if border and border.kind == "gap":
        return border
    if is_real and is_clean:
        return along_the_way("valley")
    if border and border.kind == "valley":
        return border
    # A dip with both groups on each side of it is not theirs.
    is_mixed = _is_mixed(overlap, in_a.sum(), in_b.sum())
    if is_mixed and not border and not (is_in_doubt and is_clean):
        level_dip = widest if widest and widest.ratio >= REAL_DIP else None
        return Evidence("none", "overlap", level_dip, places)
    if is_real:
        return along_the_way("valley")
    if dip and is_in_doubt:
        return Evidence("unknown", "dip", dip, places, (dip.start, dip.end))
    if border:
        return border
    if widest and widest.interval[0] > REAL_DIP:
        return Evidence("none", "dip", widest, places)
    return Evidence("unknown", "dip" if widest else "overlap", widest, places)


def plain_gap(cloud: PointCloud, in_a: Mask, in_b: Mask) -> Evidence | None:
    """Where `judge` is bound to find a clean gap: the same verdict, without the profile."""
    border = Border.by_neighbours(cloud, in_a, in_b)
    if (strip := border.channel()) is None:
        return None
    # A channel already says that only strays are nearer to the other group, in these distances.
    is_settled = cloud.is_euclidean and (in_a | in_b).all()
    if not is_settled and contact.interlock(cloud, in_a, in_b):
        return None
    found = _boundary("gap", "border", strip, border.margins, (strip.start, strip.end))
    return found if found.parts_cleanly(in_a, in_b) else None


def _along_the_border(cloud: PointCloud, in_a: Mask, in_b: Mask, chances: float) -> Evidence | None:
    """An empty channel, or else a dip, which may be in doubt."""
    border = Border.by_neighbours(cloud, in_a, in_b)
    for view in (border, Border.flat(cloud, border.on_b)):
        if strip := view.channel():
            return _boundary("gap", "border", strip, view.margins, (strip.start, strip.end))
    # Among many other rows, where the border runs is only a guess.
    strip = border.deepest() if (in_a | in_b).mean() >= _MOSTLY_THEIRS else None
    if strip is None or strip.p >= LEVEL or cloud.dimension <= _FOLDING_DIMENSION:
        return None
    if strip.p >= LEVEL / chances:
        return Evidence("unknown", "border", strip, border.margins, (strip.start, strip.end))
    return _boundary("valley", "border", strip, border.margins, (strip.start, strip.end))


def _boundary(
    kind: Kind, decided_by: DecidedBy, dip: Dip, places: Floats, stretch: tuple[float, float]
) -> Evidence:
    start, end = stretch
    if kind == "gap":
        # The rows at the ends of an empty stretch are the groups' own edges, and no strays.
        start, end = start + (end - start) / 3, end - (end - start) / 3
    inside = np.flatnonzero((places >= start) & (places <= end))
    return Evidence(kind, decided_by, dip, places, stretch, inside[np.argsort(places[inside])])


def _cuts_cleanly(dip: Dip, places: Floats, in_a: Mask, in_b: Mask) -> bool:
    astray = max(np.mean(places[in_a] > dip.end), np.mean(places[in_b] < dip.start))
    return bool(astray <= _MOST_ASTRAY)


def _has_no_chain(cloud: PointCloud, places: Floats, dip: Dip) -> bool:
    """Whether only strays link the two sides, when cut at the longest step in the dip."""
    ordered = np.sort(places)
    steps = np.diff(ordered) * (ordered[1:] >= dip.start) * (ordered[:-1] <= dip.end)
    on_b = places > ordered[steps.argmax()]
    return not contact.touch(cloud, on_b)


def _is_mixed(overlap: float, first: int, second: int) -> bool:
    """By the lower end of a 90% interval, at the largest variance that the two rates can have."""
    return bool(overlap - 1.645 * np.sqrt(1 / first + 1 / second) / 4 > _MIXED)
