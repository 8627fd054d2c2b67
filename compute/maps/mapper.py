"""Fit and score maps of one reference in this process, sharing its graph and its PCA."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.fidelity.scoring import score_maps
from mapcheck.compute.maps.fit import fit_map
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.pca import fit_pca
from mapcheck.compute.maps.registry import PCA, Method
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.search import neighbour_graph
from mapcheck.compute.neighbours.space import Metric, Space
from mapcheck.compute.progress import Stage, no_progress
from mapcheck.compute.sampling import is_large, rounded_width, rows_scored


class Mapper:
    def __init__(
        self,
        matrix: Floats,
        metric: Metric,
        width: int = 0,
        stage: Stage = lambda _: nullcontext(no_progress),
    ) -> None:
        """`width` is the most neighbours that will be needed, so that one search serves."""
        self._matrix, self._metric, self._width, self.stage = matrix, metric, width, stage
        self._graph: Graph | None = None

    def fit(self, method: Method) -> Layout:
        if isinstance(method, PCA):
            return self._pca
        start, graph = self._pca, self.neighbours(method.graph_width)
        with self.stage(f"Fitting {method.label}") as progress:
            return fit_map(method, self._matrix, graph, start, progress)

    def score(self, maps: Sequence[Floats], max_k: int, exact: bool = False) -> list[Fidelity]:
        graph = self._graph if self._graph and self._graph.width >= max_k else None
        with self.stage("Scoring") as progress:
            sample = rows_scored(len(self._matrix), exact)
            return score_maps(self._space, graph, maps, max_k, progress, sample)

    @cached_property
    def _space(self) -> Space:
        return Space.of(self._matrix, self._metric)

    @cached_property
    def _pca(self) -> Layout:
        return fit_pca(self._matrix)

    def neighbours(self, needed: int) -> Graph:
        rows, held = len(self._matrix), self._graph.width if self._graph else 0
        # An approximate graph is no slice of a wider one, and a map depends on its spec alone.
        width = rounded_width(needed, rows) if is_large(rows) else max(needed, self._width, held)
        if self._graph is None or held != width:
            with self.stage("Finding neighbours") as progress:
                self._graph = neighbour_graph(self._space, width, progress)
        return self._graph
