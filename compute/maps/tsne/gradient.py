"""t-SNE's gradient.

Attraction is summed over the neighbour graph. Repulsion is summed over all pairs for a few rows;
for more, near pairs are summed and the smooth remainder is convolved on a mesh (particle-particle,
particle-mesh), so that an iteration's cost grows as the rows do.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import fft

from mapcheck.compute.arrays import Matrix, Singles
from mapcheck.compute.maps.tsne import forces
from mapcheck.compute.threads import ThreadPool

MOST_ROWS_FOR_ALL_PAIRS = 1000
# The mesh has about this many nodes a side for each square root of a row.
_NODES = 1.1
# In mesh spacings. A longer reach of the near part leaves a smoother remainder.
_REACH = 3.2
# w itself is smooth at this spacing, so there is no near part.
_SMOOTH = 1 / _REACH
# A map starts as a speck. On a finer mesh than this, rounding would drown its forces.
_FINEST = 0.04
_NODES_OF_A_SMALL_MAP = 40
# The spacing moves in steps, so that one spectrum serves many iterations.
_STEPS_PER_DOUBLING = 8
_SPLINE_NODES = 4
# With fewer nodes, ripples from the edge of the mesh would reach the points.
_FEWEST = 16

Piece = Callable[[], object]


class Gradient:
    def __init__(self, affinities: Matrix, pool: ThreadPool) -> None:
        self._pool, rows = pool, affinities.shape[0]
        starts, others = (
            affinities.indptr.astype(np.int64),
            np.asarray(affinities.indices, np.int32),
        )
        self._graph = starts, others, affinities.data
        self._shares = list(pairwise(rows * n // pool.size for n in range(pool.size + 1)))
        self._most_nodes = fft.next_fast_len(math.ceil(_NODES * rows**0.5), real=True)
        self._xy, self._pull = np.empty((2, rows, 2), np.float32)
        self._slopes = np.empty((rows, 2), np.float32)
        self._near, self._far = np.zeros((2, rows, 3), np.float32)
        self._corner = np.empty(2)
        self._spectrum: tuple[tuple[int, float], Singles] | None = None

    def __call__(self, xy: Singles, exaggeration: float = 1) -> Singles:
        """A quarter of the divergence's gradient, as in openTSNE. The next call overwrites it."""
        self._xy = xy
        attraction = [
            partial(forces.attract, *self._graph, xy, *s, self._pull) for s in self._shares
        ]
        far, *near = self._repulsion()
        self._pool.run([far, *attraction, *near])
        forces.combine(self._pull, np.float32(exaggeration), self._near, self._far, self._slopes)
        return self._slopes

    def _repulsion(self) -> list[Piece]:
        span = forces.bounds_of(self._xy, self._corner)
        if len(self._xy) <= MOST_ROWS_FOR_ALL_PAIRS:
            return self._near_part(span, span + 1, falloff=0)
        fine = min(max(span / _NODES_OF_A_SMALL_MAP, _FINEST), _SMOOTH)
        needed = max(span / (self._most_nodes - _SPLINE_NODES), fine)
        steps = math.ceil(_STEPS_PER_DOUBLING * math.log2(needed / _SMOOTH))
        spacing = _SMOOTH * 2 ** (steps / _STEPS_PER_DOUBLING)
        nodes = fft.next_fast_len(max(int(span / spacing) + _SPLINE_NODES + 1, _FEWEST), real=True)
        falloff = (_REACH * spacing) ** -2
        far = partial(self._far_part, nodes, spacing, falloff)
        if steps <= 0:
            self._near[:] = 0
            return [far]
        return [far, *self._near_part(span, max(math.sqrt(1 / falloff - 1), 2 * spacing), falloff)]

    def _near_part(self, span: float, side: float, falloff: float) -> list[Piece]:
        rows, across = len(self._xy), int(span / side) + 1
        order, by = np.empty(rows, np.int32), np.empty((2, rows), np.float32)
        starts = np.zeros(across**2 + 2, np.int64)
        forces.sort_into_cells(self._xy, self._corner, side, across, order, starts, by)
        cells = by, order, starts, across, np.float32(falloff)
        return [partial(forces.repel_near, *cells, *share, self._near) for share in self._shares]

    def _far_part(self, nodes: int, spacing: float, falloff: float) -> None:
        if self._spectrum is None or self._spectrum[0] != (nodes, spacing):
            self._spectrum = (nodes, spacing), _far_spectrum(nodes, spacing, falloff)
        mesh = np.zeros((nodes, nodes))
        forces.spread(self._xy, self._corner, spacing, mesh)
        # Padded to twice the size, so that the far side does not wrap round.
        waves = fft.fft(fft.rfft(mesh.astype(np.float32), 2 * nodes), 2 * nodes, axis=0)
        waves *= self._spectrum[1]
        field = fft.irfft(fft.ifft(waves, axis=0, overwrite_x=True)[:nodes])
        forces.repel_far(self._xy, self._corner, spacing, field, self._far)


def _far_spectrum(nodes: int, spacing: float, falloff: float) -> Singles:
    steps = np.arange(nodes + 1)
    inverse = 1 + np.add.outer(steps**2, steps**2) * spacing**2
    far = (1 - np.maximum(1 - inverse * falloff, 0) ** 4) / inverse
    # Undoes the blur of spreading on to the mesh and of reading off it.
    blur = ((2 + np.cos(np.pi * steps / nodes)) / 3) ** 2
    half = fft.dctn(far, type=1) / np.outer(blur, blur)
    return np.vstack([half, half[-2:0:-1]]).astype(np.float32)
