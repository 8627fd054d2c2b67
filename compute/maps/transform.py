"""Fit a map to some rows, and place others on it by the library's own transform."""

import warnings

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.mapper import Mapper
from mapcheck.compute.maps.registry import TSNE, UMAP, Limits
from mapcheck.compute.neighbours.space import Metric
from mapcheck.compute.threads import one_blas_thread

_PERPLEXITY_OF_NEW_ROWS = 5


def fit_and_place(
    method: TSNE | UMAP, metric: Metric, train: Floats, test: Floats
) -> tuple[Floats, Floats]:
    """For a few thousand rows, as it takes the distances between all."""
    from sklearn.metrics import pairwise_distances

    # A row with no direction has no angle to any other, and so counts as unrelated.
    with np.errstate(invalid="ignore"):
        among, to_train = (
            np.nan_to_num(pairwise_distances(rows, train, metric=metric), nan=1)
            for rows in (train, test)
        )
    unit = np.median(among) or among.max() or 1
    among, to_train, limits = among / unit, to_train / unit, Limits(len(train))
    if isinstance(method, TSNE):
        method = method.model_copy(update={"perplexity": min(method.perplexity, limits.perplexity)})
        return _by_tsne(Mapper(train, metric).fit(method).coords, among, to_train, limits)
    from mapcheck.compute.maps.umap.umap_learn import Estimator

    model = Estimator(
        n_neighbors=min(method.n_neighbors, limits.n_neighbors - 1),
        min_dist=method.min_dist,
        metric="precomputed",
        init=_pca_start(train, method.seed) if method.init == "pca" else "random",
        random_state=method.seed,
        n_jobs=1,
        compatibility_layout=True,
    )
    with one_blas_thread(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "using precomputed metric|Transforming new data with")
        return model.fit_transform(among).astype(float), model.transform(to_train).astype(float)


def _pca_start(points: Floats, seed: int) -> Floats:
    from mapcheck.compute.maps.pca import fit_pca

    start = fit_pca(points).coords
    jitter = np.random.default_rng(seed).normal(0, 1e-4, start.shape)
    return np.asarray(20 * start / np.abs(start).max() + jitter)


def _by_tsne(
    coords: Floats, among: Floats, to_train: Floats, limits: Limits
) -> tuple[Floats, Floats]:
    from openTSNE import TSNEEmbedding, affinity

    perplexity = min(_PERPLEXITY_OF_NEW_ROWS, limits.perplexity)
    affinities = affinity.PerplexityBasedNN(among, perplexity=perplexity, metric="precomputed")
    embedding = TSNEEmbedding(coords.copy(), affinities, negative_gradient_method="bh")
    placed = embedding.transform(to_train, perplexity=perplexity, k=min(25, len(among) - 1))
    # The transform centres the map that it places rows on.
    return np.array(embedding), np.array(placed)
