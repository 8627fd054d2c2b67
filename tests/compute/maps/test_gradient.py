import numpy as np
import pytest
from openTSNE import affinity
from openTSNE.tsne import kl_divergence_bh
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from mapcheck.compute.maps.tsne.gradient import MOST_ROWS_FOR_ALL_PAIRS, Gradient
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
    gradient = forces.sum(axis=1)[:, None] * points - forces @ points
    return (p[p > 0] * np.log(p[p > 0] / q[p > 0])).sum(), gradient


def ours(points, p):
    with ThreadPool() as pool:
        return Gradient(len(points), pool)(points, p, should_eval_error=True)


@pytest.mark.parametrize("span", [1e-3, 0.3, 5, 30, 150, 1000])
@pytest.mark.parametrize(
    ("rows", "error"), [(40, 1e-4), (MOST_ROWS_FOR_ALL_PAIRS, 1e-4), (1500, 1e-2)]
)
def test_gradient_and_divergence_equal_the_dense_formula(rows, error, span):
    points, p = case(rows, span)
    (divergence, gradient), (true_divergence, true_gradient) = ours(points, p), dense(points, p)
    assert divergence == pytest.approx(true_divergence, abs=error / 2)
    # Against the repulsion alone, as the two forces nearly cancel.
    repulsion = dense(points, p * 0)[1]
    assert np.linalg.norm(gradient - true_gradient) < error * np.linalg.norm(repulsion)


def test_it_has_the_scale_of_opentsnes_own():
    points = np.random.default_rng(0).normal(0, 5, (200, 2))
    p = affinity.PerplexityBasedNN(points, perplexity=10).P
    theirs = kl_divergence_bh(points, p, 1, {"theta": 0}, should_eval_error=True)
    assert ours(points, p.astype(np.float32))[1] == pytest.approx(theirs[1], abs=2e-5)
