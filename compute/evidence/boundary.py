"""What lies between two groups of rows in the reference space. docs/islands.md has the reasons."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.evidence.dip import emptiness, rows_to_show
from mapcheck.compute.evidence.line import bending, on_the_line, on_the_sharpest_line
from mapcheck.compute.evidence.masses import masses_of
from mapcheck.compute.evidence.pairs import Kind
from mapcheck.compute.evidence.profile import Profile
from mapcheck.compute.evidence.routes import Routes
from mapcheck.compute.evidence.smoothing import originals, without_noise, without_steps
from mapcheck.compute.evidence.web import Web, has_thick_way, neighbours_needed, parting
from mapcheck.compute.maps.graph import neighbour_graph
from mapcheck.compute.maps.progress import Progress, part_of, unheard
from mapcheck.compute.maps.space import Metric, Space
from mapcheck.compute.maps.values import Graph

FEWEST_IN_A_GROUP = 10
# For all the pairs together. Up to the second, the answer is that we cannot tell.
_LEVEL, _DOUBTFUL = 0.02, 0.04
# Few neighbours do not jump between the folds of a sheet; many do not stop at a chance hole.
_ROUTE_NEIGHBOURS = (6, 15)
_BENT = 0.12
# In more dimensions, routes have too few steps to be trusted alone.
_THIN_DIMENSION = 4.5
_SHEET_DIMENSION = 2.6
# Routes bend round chance holes, and so make them look wider.
_ROUTE_DOUBT = 1.5
# A second line is a second chance of a false call.
_SECOND_TRY = 4
# On a curved mass, the sharpest line finds a view that is steep in the middle, and so a mild dip.
_SHARP_DIP = 0.12
# How far into a group's sparser rows a way round may go, and still count as dense.
_OWN, _OWN_ON_A_SHEET = 0.5, 0.7
_SPACINGS_OF_A_GAP, _SPACINGS_OF_A_SLAB = 10, 30
_ROWS_PER_STRAY = 400
# With no larger a share of stepped columns, spreading them hardly changes the graph.
_FEW_STEPPED = 0.1
_ROWS_OF_A_RIM = 2000


@dataclass(frozen=True, eq=False)
class Boundary:
    kind: Kind
    rows_between: Ints = field(repr=False)
    """From the first group to the second: the chain of a valley, or the strays of a gap."""
    density_ratio: float | None
    """Of the thinnest stretch to the thinner side, where a profile decided."""


class Terrain:
    """All that the pairs of one reference share. None of it depends on the groups."""

    def __init__(
        self,
        matrix: Floats,
        metric: Metric,
        graph: Graph | None = None,
        progress: Progress = unheard,
    ) -> None:
        """The reference's own graph saves a search."""
        self._rows, self._place = np.unique(originals(matrix), return_inverse=True)
        if len(self._rows) < len(matrix):
            matrix, graph = matrix[self._rows], None
        spread, stepped = without_steps(matrix)
        self._space, k = Space.of(spread, metric), neighbours_needed(len(matrix))
        signal = Space.of(without_noise(self._space.points))
        self._signal, self._graph = (
            signal.points,
            neighbour_graph(signal, k, part_of(progress, 0, 0.4)),
        )
        self._routes = [Routes(self._signal, self._graph, few) for few in _ROUTE_NEIGHBOURS]
        self._webs = [Web(self._graph.neighbours)]
        if self._signal.shape != matrix.shape or metric != "euclidean":
            if graph is None or graph.width < k or stepped > _FEW_STEPPED:
                graph = neighbour_graph(self._space, k, part_of(progress, 0.4, 1))
            self._webs.append(Web(graph.neighbours[:, :k]))

    def between(self, a: Ints, b: Ints, pairs: int = 1) -> tuple[Boundary, Profile]:
        """`pairs` is how many are judged at once, as each is one more chance of a false call."""
        found, shown = self._between(self._distinct(a), self._distinct(b), pairs)
        found = replace(found, rows_between=self._rows[found.rows_between])
        return found, replace(shown, rows=self._rows[shown.rows])

    def distance(self, a: Ints, b: Ints) -> float:
        first, second = (self._signal[self._place[group]].mean(axis=0) for group in (a, b))
        return float(np.linalg.norm(first - second))

    def _distinct(self, group: Ints) -> Ints:
        places = self._place[group]
        return places[np.sort(np.unique(places, return_index=True)[1])]

    def _between(self, a: Ints, b: Ints, pairs: int) -> tuple[Boundary, Profile]:
        p, profiles = self._profiles(a, b)
        shown, nothing = profiles[0], np.empty(0, np.int64)
        if min(len(a), len(b)) < FEWEST_IN_A_GROUP:
            return Boundary("unknown", nothing, None), shown

        strays, thins = 1 + min(len(a), len(b)) // _ROWS_PER_STRAY, p < _LEVEL / pairs
        parted = [(web, sides) for web in self._webs if (sides := parting(web.pieces, a, b))]
        is_gap = (
            thins
            and all(emptiness(f.places, f.dip, strays) >= _SPACINGS_OF_A_GAP for f in profiles)
        ) or any(web.threads(*sides) <= strays for web, sides in parted)
        if thins and not is_gap and (slab := self._empty_slab(a, b, shown, strays)):
            shown, is_gap = slab, True
        kind: Kind = "gap" if is_gap else "valley"
        is_crowded = not is_gap and self._dimension(np.r_[a, b]) > _SHEET_DIMENSION
        if is_crowded and (sides := parting(self._masses, a, b)):
            # The rows in the dip may be those of other masses, which only stand in the view.
            thins = thins and 2 * (sides[0] | sides[1])[shown.rows_between].sum() >= shown.dip.rows
            parted.append((self._webs[0], sides))
        if thins and (is_gap or shown.dip.rows):
            return Boundary(kind, shown.rows_between, shown.dip.ratio), shown
        if thins:
            return Boundary(kind, shown.rows_beside, None), shown
        if parted:
            web, sides = parted[0]
            return Boundary(kind, web.frontier(*sides), None), self._from_the_rim(*sides, a, b)
        doubtful = p < _DOUBTFUL / min(np.sqrt(pairs), 4)
        kind = (
            "unknown" if doubtful or min(len(a), len(b)) < rows_to_show(_LEVEL / pairs) else "none"
        )
        return Boundary(kind, nothing, min(shown.dip.ratio, 1)), shown

    @cached_property
    def _masses(self) -> Ints:
        return masses_of(self._space, self._signal, self._routes)

    def _profiles(self, a: Ints, b: Ints) -> tuple[float, list[Profile]]:
        """A p-value for a thin stretch, and the profiles that it rests on, the plainest first."""
        routes = [Profile.of("route", *routes.places(a, b), a, b) for routes in self._routes]
        kept = np.zeros(len(self._signal), bool)
        kept[routes[-1].rows] = True
        places = on_the_line(self._space, a, b)
        line = Profile.of("line", places, kept, a, b)
        way = self._signal[b].mean(axis=0) - self._signal[a].mean(axis=0)
        # The routes are blind to a difference along what they take for noise.
        blind = np.linalg.norm(way) < 0.7 * (np.median(places[b]) - np.median(places[a]))
        bent = bending(self._signal[kept], way)
        dimension = self._dimension(np.r_[a, b])
        may_fold = dimension < min(_SHEET_DIMENSION, self._signal.shape[1] - 0.6)
        # Two tilted masses look bent from the line through their means, but not from the sharpest.
        if dimension > _SHEET_DIMENSION and (line.dip.p > _LEVEL**2 or bent >= _BENT):
            places, way = on_the_sharpest_line(self._signal, self._space.places, a, b)
            sharp = Profile.of("line", places, kept, a, b)
            is_deeper = sharp.dip.p * _SECOND_TRY < max(line.dip.p, _LEVEL**2)
            is_deeper &= sharp.dip.ratio <= _SHARP_DIP
            if is_deeper and bending(self._signal[kept], way) < _BENT:
                return sharp.dip.p * _SECOND_TRY, [sharp]
        if blind or (bent < _BENT and not may_fold):
            return line.dip.p, [line]
        routes.sort(key=lambda route: -route.dip.p)
        if has_thick_way(self._graph, a, b, _OWN_ON_A_SHEET if may_fold else _OWN):
            return np.inf, routes
        p = routes[0].dip.p * _ROUTE_DOUBT
        return (
            (p, routes) if dimension <= _THIN_DIMENSION else (max(line.dip.p, p), [line, *routes])
        )

    def _empty_slab(self, a: Ints, b: Ints, shown: Profile, strays: int) -> Profile | None:
        """Two wide sheets that lie close blur on a route, but not on the line across them."""
        kept = np.isin(np.arange(len(self._signal)), shown.rows)
        places, way = on_the_sharpest_line(self._signal, self._space.places, a, b)
        sharp = Profile.of("line", places, kept, a, b)
        is_empty = emptiness(sharp.places, sharp.dip, strays) >= _SPACINGS_OF_A_SLAB
        is_plain = sharp.dip.p < _LEVEL**2 and bending(self._signal[kept], way) < _BENT
        return sharp if is_empty and is_plain else None

    def _dimension(self, rows: Ints) -> float:
        """By how the distances to neighbours grow (Levina and Bickel)."""
        distances = self._graph.distances[rows]
        distances = distances[distances[:, 0] > 0]
        growth = np.log(distances[:, -1:] / distances[:, :-1]).mean() if len(distances) else 0
        return float(1 / growth) if growth else np.inf

    def _from_the_rim(self, side_a: Mask, side_b: Mask, a: Ints, b: Ints) -> Profile:
        """By the distance to the other side, which shows a gap of any shape."""
        places = np.zeros(len(self._signal))
        for here, there, sign in ((side_a, side_b, -1), (side_b, side_a, 1)):
            sample = np.random.default_rng(0).permutation(np.flatnonzero(there))[:_ROWS_OF_A_RIM]
            places[here] = sign * KDTree(self._signal[sample]).query(self._signal[here])[0]
        return Profile.of("rim", places, side_a | side_b, a, b)
