"""UMAP's classic layout by umap-learn, from the shared neighbour graph."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats, Matrix, near_unit_size
from mapcheck.compute.maps.lazy_numba import import_compiled
from mapcheck.compute.maps.method import FitInputs
from mapcheck.compute.maps.pca import fit_pca
from mapcheck.compute.maps.transform import distances_to_train
from mapcheck.compute.maps.umap import CLASSIC, UMAP
from mapcheck.compute.neighbours.classical_scaling import coordinates_of
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.progress import Progress
from mapcheck.compute.threads import SharedContext, numba_parallel, one_blas_thread

_umap = import_compiled("umap")


def fit_classic(method: UMAP, given: FitInputs) -> Floats:
    graph, rows = given.graph, len(given.pca)
    # umap-learn wants each row listed first among its own neighbours.
    neighbours = np.column_stack([np.arange(rows), graph.neighbours]).astype(np.int32)
    distances = np.column_stack([np.zeros(rows), graph.distances]).astype(np.float32)
    starts = {"pca": _spread_out(given.pca, method.seed), "random": "random", "library": "auto"}
    # Of the starts, only the library's own reads the points.
    points = _points(given) if method.reads_matrix else given.pca
    # The result depends on the BLAS thread count.
    with (
        numba_parallel(),
        one_blas_thread(),
        _hearing_epochs() as can_hear,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", r"precomputed_knn\[2\]")
        model = _umap.UMAP(
            n_neighbors=method.n_neighbors,
            min_dist=method.min_dist,
            densmap=method.densmap,
            init=starts[method.init],
            random_state=method.seed,
            precomputed_knn=(neighbours, distances),
            n_jobs=1,
            **CLASSIC,
            tqdm_kwds={"progress": given.progress} if can_hear else None,
        )
        return np.asarray(model.fit_transform(points.astype(np.float32)), dtype=np.float64)


def spectral_start(given: FitInputs, graph: Matrix, seed: int) -> Floats:
    from scipy.sparse import coo_matrix

    with numba_parallel(), one_blas_thread():
        arguments = _points(given), coo_matrix(graph), 2, np.random.RandomState(seed)
        return np.asarray(_umap.spectral.spectral_layout(*arguments), float)


def _points(given: FitInputs) -> Floats:
    points = coordinates_of(given.matrix, given.metric)
    return near_unit_size(points - points.mean(axis=0))


def fit_and_transform(
    method: UMAP, metric: MetricName, train: Floats, test: Floats
) -> tuple[Floats, Floats]:
    among, to_train = distances_to_train(metric, train, test)
    start: Floats | str = "random"
    if method.init == "pca":
        pca = fit_pca(train).coords
        start = _spread_out(pca / np.abs(pca).max(), method.seed)
    model = _umap.UMAP(
        n_neighbors=min(method.n_neighbors, len(train) - 2),
        min_dist=method.min_dist,
        metric="precomputed",
        init=start,
        random_state=method.seed,
        n_jobs=1,
        **CLASSIC,
    )
    with numba_parallel(), one_blas_thread(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "using precomputed metric|Transforming new data with")
        return model.fit_transform(among).astype(float), model.transform(to_train).astype(float)


def _spread_out(pca: Floats, seed: int) -> Floats:
    """As umap-learn's own PCA start: it spans 20, with a little noise to part duplicates."""
    return np.asarray(20 * pca + np.random.default_rng(seed).normal(0, 1e-4, pca.shape))


@SharedContext
@contextmanager
def _hearing_epochs() -> Iterator[bool]:
    """umap-learn has no callback, so its progress bar is replaced while any fit of ours runs.

    Cancelling raises, and a tqdm that is left by an exception keeps a lock that all bars share.
    Where there is no bar to replace, a fit reports no progress and cannot be cancelled.
    """
    layouts: Any = getattr(_umap, "layouts", None)
    if (bar := getattr(layouts, "tqdm", None)) is None:
        yield False
        return

    def epochs(steps: range, progress: Progress | None = None, **options: Any) -> Any:
        return bar(steps, **options) if progress is None else _reported(steps, progress)

    layouts.tqdm = epochs
    try:
        yield True
    finally:
        layouts.tqdm = bar


def _reported(epochs: range, progress: Progress) -> Iterator[int]:
    for done, epoch in enumerate(epochs, 1):
        yield epoch
        progress(done / len(epochs))
