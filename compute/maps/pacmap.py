"""PaCMAP (Wang, Huang, Rudin and Shaposhnik, 2021), by the pacmap package's gradient and schedule.

The pairs are drawn here, from the shared neighbour graph, so that the map follows any metric.
"""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from mapcheck.compute.arrays import Floats, Ints, Ints32
from mapcheck.compute.maps.limits import MOST_NEIGHBOURS
from mapcheck.compute.maps.method import FitInputs, NeighbourEmbedding
from mapcheck.compute.maps.parameters import NeighbourhoodSize
from mapcheck.compute.neighbours.metrics import metric_named
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.threads import numba_parallel

# The paper's defaults.
_MID_NEAR_RATIO, _FURTHER_RATIO = 0.5, 2
_MORE_CANDIDATES, _MID_NEAR_CANDIDATES = 50, 6
_PHASES, _FIRST_MID_NEAR_WEIGHT = (100, 100, 250), 1000
_ADAM = (0.9, 0.999, 1.0)

_N_NEIGHBORS = NeighbourhoodSize(
    "How many near pairs each row has",
    # Its near and further pairs must fit among the other rows.
    most=lambda rows: max(2, (rows - 1) // (1 + _FURTHER_RATIO)),
    sweep=(3, 5, 10, 15, 30, 50, 100),
)


class PaCMAP(NeighbourEmbedding):
    name: ClassVar[str] = "pacmap"
    label: ClassVar[str] = "PaCMAP"
    keeps: ClassVar[str] = "keeps near and mid-near pairs"
    colours: ClassVar[tuple[str, str]] = ("#c2366f", "#ff7fb0")
    extra: ClassVar[str | None] = "pacmap"

    n_neighbors: Annotated[int, _N_NEIGHBORS] = Field(10, ge=2, le=MOST_NEIGHBOURS)

    @property
    def compiles_slowly(self) -> bool:
        return True

    @property
    def graph_width(self) -> int:
        return self.n_neighbors + _MORE_CANDIDATES

    @property
    def reads_matrix(self) -> bool:
        return True

    def fit(self, given: FitInputs) -> Floats:
        from mapcheck.compute.maps.lazy_numba import import_compiled

        library: Any = import_compiled("pacmap.pacmap")
        random = np.random.default_rng(self.seed)
        pairs = self.pairs(given, random)
        start = random.normal(0, 1e-4, given.pca.shape)
        if self.init == "pca":
            # The noise parts duplicates.
            start = 0.01 * (given.pca + start)
        coords = start.astype(np.float32)
        moments, steps = np.zeros((2, *coords.shape), np.float32), sum(_PHASES)
        with numba_parallel(threads=1):
            for step in range(steps):
                mid_near, near, further = library.find_weight(
                    _FIRST_MID_NEAR_WEIGHT, step, num_iters=_PHASES
                )
                gradient = library.pacmap_grad(coords, *pairs, near, mid_near, further)
                library.update_embedding_adam(coords, gradient, *moments, *_ADAM, step)
                given.watch(coords)
                given.progress((step + 1) / steps)
        return coords.astype(float)

    def pairs(self, given: FitInputs, random: np.random.Generator) -> tuple[Ints32, Ints32, Ints32]:
        """Near, mid-near and further, each as two columns of rows."""
        near, rows = self._near(given), len(given.pca)
        mid_near = _mid_near(given, max(1, round(_MID_NEAR_RATIO * self.n_neighbors)), random)
        further = _as_pairs(_other_rows(rows, _FURTHER_RATIO * self.n_neighbors, random))
        is_near = np.isin(further @ [rows, 1], near @ [rows, 1])
        return near, mid_near, further[~is_near]

    def _near(self, given: FitInputs) -> Ints32:
        """Nearest by d² / (sigma_i sigma_j), with sigma the mean distance to neighbours 4 to 6."""
        neighbours, distances = given.graph.neighbours, given.graph.distances
        if metric_named(given.metric).is_angular:
            distances = np.sqrt(distances)
        sigma = np.maximum(distances[:, 3:6].mean(axis=1), 1e-10)
        order = np.argsort(distances**2 / sigma[neighbours], axis=1, kind="stable")
        return _as_pairs(np.take_along_axis(neighbours, order[:, : self.n_neighbors], 1))


def _mid_near(given: FitInputs, count: int, random: np.random.Generator) -> Ints32:
    """Each is the second nearest of six random rows."""
    from mapcheck.compute.neighbours.exact import keys_of

    space, rows = Space.of(given.matrix, given.metric), np.arange(len(given.matrix))
    partners = np.empty((len(rows), count), np.int64)
    for column in partners.T:
        candidates = _other_rows(len(rows), _MID_NEAR_CANDIDATES, random)
        order = np.argsort(keys_of(space, rows[:, None], candidates), axis=1, kind="stable")
        column[:] = candidates[rows, order[:, 1]]
    return _as_pairs(partners)


def _other_rows(rows: int, count: int, random: np.random.Generator) -> Ints:
    return (np.arange(rows)[:, None] + random.integers(1, rows, (rows, count))) % rows


def _as_pairs(partners: Ints | Ints32) -> Ints32:
    rows = np.repeat(np.arange(len(partners)), partners.shape[1])
    return np.column_stack([rows, partners.ravel()]).astype(np.int32)
