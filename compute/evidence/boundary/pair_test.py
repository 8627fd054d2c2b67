"""The test of one pair of groups. This is the one place where evidence becomes a boundary."""

from dataclasses import dataclass, field

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.evidence.boundary import contact
from mapcheck.compute.evidence.boundary.cloud import Cloud
from mapcheck.compute.evidence.boundary.dip import REAL_DIP, Dip, scan, thin_stretch
from mapcheck.compute.evidence.boundary.profile import places_between
from mapcheck.compute.evidence.pairs import DecidedBy, Kind

# For all the pairs together.
LEVEL = 0.01
# For each pair alone, so that more groups never make "none" likelier.
_DOUBT = 0.02
_MIXED = 0.2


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


def judge(cloud: Cloud, in_a: Mask, in_b: Mask, overlap: float, pairs: int) -> Evidence:
    """Rows in neither group count towards the density. `pairs` is how many are judged at once."""
    places = places_between(cloud, in_a, in_b)
    found = scan(places, places[in_a], places[in_b])
    deepest = found.deepest if found else None
    real = deepest if deepest and deepest.p < LEVEL / pairs else None
    if real and _has_no_chain(cloud, places, real):
        return _boundary("gap", "dip", real, places, thin_stretch(places, real))
    if channel := _channel(cloud, in_a, in_b):
        return channel
    if real:
        return _boundary("valley", "dip", real, places, thin_stretch(places, real))
    if deepest and deepest.p < _DOUBT:
        return Evidence("unknown", "dip", deepest, places, (deepest.start, deepest.end))
    widest = found.widest if found else None
    if _is_mixed(overlap, in_a.sum(), in_b.sum()):
        return Evidence("none", "overlap", widest, places)
    if widest and widest.interval[0] > REAL_DIP:
        return Evidence("none", "dip", widest, places)
    return Evidence("unknown", "dip" if widest else "overlap", widest, places)


def _boundary(
    kind: Kind, decided_by: DecidedBy, dip: Dip, places: Floats, stretch: tuple[float, float]
) -> Evidence:
    start, end = (dip.start, dip.end) if kind == "gap" else stretch
    inside = np.flatnonzero((places >= start) & (places <= end))
    return Evidence(kind, decided_by, dip, places, stretch, inside[np.argsort(places[inside])])


def _has_no_chain(cloud: Cloud, places: Floats, dip: Dip) -> bool:
    """Whether only strays link the two sides, when cut at the longest step in the dip."""
    ordered = np.sort(places)
    steps = np.diff(ordered) * (ordered[1:] >= dip.start) * (ordered[:-1] <= dip.end)
    on_b = places > ordered[steps.argmax()]
    return not contact.touch(cloud, on_b)


def _channel(cloud: Cloud, in_a: Mask, in_b: Mask) -> Evidence | None:
    """A gap between sides that run close together, so that the neighbour graph jumps it."""
    if contact.has_rows_in_contact(cloud, in_a, in_b):
        return None
    margins = contact.margins(cloud, in_a, in_b)
    on_b = in_b | (~in_a & (margins > 0))
    if not (in_a | in_b).all():
        margins = contact.margins(cloud, ~on_b, on_b)
    if (found := contact.empty_channel(margins, on_b)) is None:
        return None
    width, strays, bank = found
    edge = float(np.nextafter(width, 0))
    dip = Dip(-edge, edge, strays, 2 * bank, tries=1)
    return _boundary("gap", "channel", dip, margins, (-edge, edge))


def _is_mixed(overlap: float, first: int, second: int) -> bool:
    """By the lower end of a 90% interval, at the largest variance that the two rates can have."""
    return bool(overlap - 1.645 * np.sqrt(1 / first + 1 / second) / 4 > _MIXED)
