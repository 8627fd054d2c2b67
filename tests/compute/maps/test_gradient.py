import numpy as np
import pytest
from openTSNE import affinity
from openTSNE.nearest_neighbors import PrecomputedNeighbors
from openTSNE.tsne import kl_divergence_bh
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from mapcheck.compute.maps.tsne.gradient import MOST_ROWS_FOR_ALL_PAIRS, Gradient
from mapcheck.compute.maps.tsne.joint_probabilities import (
    conditional_probabilities,
    joint_probabilities,
)
from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.threads import ThreadPool


def case(rows, span):
    """Tight and loose clumps, some copies, and one far point."""
    random = np.random.default_rng(rows)
    clump = random.integers(6, size=rows)
    points = random.random((6, 2))[clump] + random.normal(size=(rows, 2)) * 0.02 * clump[:, None]
    points[-1] = 1.5
    p = sparse.random_array((rows, rows), density=20 / rows, rng=random, format="lil")
    p.setdiag(0)
    p = sparse.csr_matrix(p + p.T)
    return points * span, (p / p.sum()).astype(np.float32)


def dense(points, p):
    w = squareform(1 / (1 + pdist(points, "sqeuclidean")))
    q, p = w / w.sum(), p.toarray().astype(float)
    forces = (p - q) * w
    return forces.sum(axis=1)[:, None] * points - forces @ points


def ours(points, p, exaggeration=1):
    with ThreadPool() as pool:
        return Gradient(p, pool)(points.astype(np.float32), exaggeration)


@pytest.mark.parametrize("span", [1e-3, 0.3, 5, 30, 150, 1000])
@pytest.mark.parametrize(
    ("rows", "error"), [(40, 1e-4), (MOST_ROWS_FOR_ALL_PAIRS, 1e-4), (1500, 1e-2)]
)
def test_the_gradient_equals_the_dense_formula(rows, error, span):
    points, p = case(rows, span)
    gradient, true_gradient = ours(points, p), dense(points, p)
    # Against the repulsion alone, as the two forces nearly cancel.
    repulsion = dense(points, p * 0)
    assert np.linalg.norm(gradient - true_gradient) < error * np.linalg.norm(repulsion)


def test_it_has_the_scale_of_opentsnes_own():
    points = np.random.default_rng(0).normal(0, 5, (200, 2))
    p = affinity.PerplexityBasedNN(points, perplexity=10).P
    theirs = kl_divergence_bh(points, 12 * p, 1, {"theta": 0})[1]
    assert ours(points, p.astype(np.float32), 12) == pytest.approx(theirs, abs=2e-5)


@pytest.mark.parametrize("perplexity", [10, 30])
def test_the_affinities_are_opentsnes(perplexity):
    points = np.random.default_rng(0).normal(size=(400, 6)) * np.linspace(0.1, 3, 400)[:, None]
    graph = nearest(Space.of(points), 3 * perplexity)
    index = PrecomputedNeighbors(graph.neighbours, graph.distances)
    theirs = affinity.PerplexityBasedNN(knn_index=index, perplexity=perplexity).P
    assert abs(joint_probabilities(graph, perplexity) - theirs).max() < 1e-3 * theirs.max()


@pytest.mark.parametrize("perplexity", [2, 30, 300])
def test_each_row_has_the_perplexity_whatever_its_scale(perplexity):
    random = np.random.default_rng(0)
    distances = np.sort(random.lognormal(size=(200, 3 * perplexity)) + random.random((200, 1)) * 99)
    chances = conditional_probabilities(
        distances * np.geomspace(1e-9, 1e5, 200)[:, None], perplexity
    )
    assert np.exp(-(chances * np.log(chances)).sum(axis=1)) == pytest.approx(perplexity, rel=1e-3)
