"""Fit and score maps of one reference in this process, sharing its graph and its PCA."""

from functools import cached_property

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fidelity import Fidelity
from mapcheck.compute.maps.fit import fit_map
from mapcheck.compute.maps.methods import PCA, Method
from mapcheck.compute.maps.neighbours import nearest
from mapcheck.compute.maps.pca import fit_pca
from mapcheck.compute.maps.scoring import score_map
from mapcheck.compute.maps.space import Metric, Space
from mapcheck.compute.maps.values import Graph, Layout


class Mapper:
    def __init__(self, matrix: Floats, metric: Metric, width: int = 0) -> None:
        """`width` is the most neighbours that will be needed, so that one search serves."""
        self._matrix, self._metric, self._width = matrix, metric, width
        self._graph: Graph | None = None

    def fit(self, method: Method) -> Layout:
        if isinstance(method, PCA):
            return self._pca
        return fit_map(method, self._matrix, self._neighbours(method.graph_width), self._pca)

    def score(self, coords: Floats, max_k: int) -> Fidelity:
        return score_map(self._space, self._neighbours(max_k), coords, max_k)

    @cached_property
    def _space(self) -> Space:
        return Space.of(self._matrix, self._metric)

    @cached_property
    def _pca(self) -> Layout:
        return fit_pca(self._matrix)

    def _neighbours(self, width: int) -> Graph:
        if self._graph is None or self._graph.neighbours.shape[1] < width:
            self._graph = nearest(self._space, max(width, self._width))
        return self._graph
