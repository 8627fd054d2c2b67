"""UMAP by umap-learn, from the shared neighbour graph."""

import warnings
from collections.abc import Iterator
from typing import Any

import numba
import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.lazy_numba import compiling_on_first_call
from mapcheck.compute.maps.registry import UMAP
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.progress import Progress
from mapcheck.compute.threads import cores, one_blas_thread

with compiling_on_first_call():
    from umap import layouts, umap_

Estimator = umap_.UMAP
# Up to here the parallel layout has a routine of its own, which breaks a map into crumbs.
_MOST_ROWS_CLASSIC = 1024
_CLASSIC: dict[str, Any] = {"compatibility_layout": True}
# At its defaults the parallel layout keeps neighbours less well than the classic one.
_PARALLEL: dict[str, Any] = {
    "compatibility_layout": False,
    # It divides this by 1.5, which gives the classic five.
    "negative_sample_rate": 7.5,
    # The share of nearby rows that they are drawn from. By default, small data has no such window.
    "negative_selection_range": 0.2,
}
# Its threads spin between epochs. On busy cores, that makes a small fit many times slower.
_ROWS_PER_THREAD = 2000


def is_classic(method: UMAP, rows: int) -> bool:
    return rows <= _MOST_ROWS_CLASSIC or method.densmap


def bandwidths(method: UMAP, distances: Floats) -> tuple[Floats, Floats]:
    """Each row's rho and sigma, as a fit finds them."""
    with_itself = np.column_stack([np.zeros(len(distances)), distances]).astype(np.float32)
    sigma, rho = umap_.smooth_knn_dist(
        with_itself,
        float(method.n_neighbors),
        local_connectivity=1.0,
        compatibility_layout=is_classic(method, len(distances)),
    )
    return rho.astype(float), sigma.astype(float)


def fit_umap(
    method: UMAP, points: Floats, graph: Graph, start: Floats, progress: Progress
) -> Floats:
    """Of the starts, only the library's own reads `points`."""
    rows = len(points)
    # umap-learn wants each row listed first among its own neighbours.
    neighbours = np.column_stack([np.arange(rows), graph.neighbours]).astype(np.int32)
    distances = np.column_stack([np.zeros(rows), graph.distances]).astype(np.float32)
    # As umap-learn's own PCA start: it spans 20, with a little noise to part duplicates.
    noise = np.random.default_rng(method.seed).normal(0, 1e-4, start.shape)
    starts = {"pca": 20 * start + noise, "random": "random", "library": "auto"}
    model = umap_.UMAP(
        n_neighbors=method.n_neighbors,
        min_dist=method.min_dist,
        densmap=method.densmap,
        init=starts[method.init],
        random_state=method.seed,
        precomputed_knn=(neighbours, distances),
        n_jobs=max(1, min(rows // _ROWS_PER_THREAD, cores(), numba.get_num_threads())),
        **(_CLASSIC if is_classic(method, rows) else _PARALLEL),
        tqdm_kwds={"progress": progress},
    )
    # The result depends on the BLAS thread count.
    with one_blas_thread(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"precomputed_knn\[2\]")
        return np.asarray(model.fit_transform(points.astype(np.float32)), dtype=np.float64)


def _epochs(epochs: range, progress: Progress | None = None, **options: Any) -> Iterator[int]:
    """In place of umap-learn's progress bar, as it has no callback.

    Cancelling raises, and a tqdm that is left by an exception keeps a lock that all bars share.
    """
    if progress is None:
        yield from _bar(epochs, **options)
        return
    for done, epoch in enumerate(epochs, 1):
        yield epoch
        progress(done / len(epochs))


_bar, layouts.tqdm = layouts.tqdm, _epochs  # type: ignore[attr-defined, assignment]
