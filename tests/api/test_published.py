"""The published figures of the teaching tables, and the two worked examples.

The figures are of scikit-learn's t-SNE. Ours has another optimiser, hence the tolerances.
"""

from itertools import combinations

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE
from sklearn.metrics import adjusted_rand_score, silhouette_score

import mapcheck
from mapcheck import structure
from mapcheck.compute.evidence.structure.affinities import fuzzy_union, membership


def three_means(points):
    return KMeans(3, n_init=10, random_state=0).fit_predict(points)


def silhouette(points):
    return silhouette_score(points, three_means(points))


@pytest.mark.parametrize(
    ("perplexity", "trustworthiness", "correlation"), [(30, 0.998, 0.911), (5, 0.997, 0.603)]
)
def test_the_bridge(shared, perplexity, trustworthiness, correlation):
    data = mapcheck.load(shared / "lab/sparse_bridge.csv")
    theirs = TSNE(perplexity=perplexity, random_state=0).fit_transform(data.matrix)
    ours = mapcheck.project(data, "tsne", perplexity=perplexity)
    # Our map of this curve keeps far distances better than scikit-learn's, by up to 0.07.
    for drawn, below, above in ((theirs, 0.05, 0.05), (ours, 0.05, 0.1)):
        scores = mapcheck.fidelity(data, drawn)
        assert scores.trustworthiness[9] == pytest.approx(trustworthiness, abs=0.002)
        assert -below < scores.distance_correlation - correlation < above


def test_the_null(shared):
    data = mapcheck.load(shared / "lab/gaussian_null.csv")
    assert silhouette(data.matrix) == pytest.approx(0.036, abs=0.003)
    assert silhouette(mapcheck.project(data, "tsne").coords) == pytest.approx(0.366, abs=0.03)
    starts = [mapcheck.project(data, "tsne", init="random", seed=seed) for seed in range(3)]
    cuts = [three_means(drawn.coords) for drawn in starts]
    agreement = np.mean([adjusted_rand_score(a, b) for a, b in combinations(cuts, 2)])
    assert agreement == pytest.approx(0.096, abs=0.08)


def test_the_three_populations(shared):
    data = mapcheck.load(shared / "lab/three_populations.csv")
    assert silhouette(data.matrix) == pytest.approx(0.781, abs=0.001)
    assert silhouette(mapcheck.project(data, "pca").coords) == pytest.approx(0.937, abs=0.001)
    assert silhouette(mapcheck.project(data, "tsne").coords) == pytest.approx(0.887, abs=0.05)


def test_the_pca_of_five_points():
    found = structure.components(np.array([(2, 1), (3, 3), (4, 2), (5, 5), (6, 4)]))
    assert found.variances == pytest.approx([4.5, 0.5])
    assert found.shares[0] == pytest.approx(0.9)
    assert np.abs(found.loadings) == pytest.approx(np.full((2, 2), np.sqrt(0.5)))
    assert found.reconstruction_error == pytest.approx(np.zeros(5))


def test_the_membership_of_one_edge():
    weight = membership(np.array(2.0), rho=np.array(1.0), sigma=np.array(1.0))
    assert weight == pytest.approx(0.368, abs=0.0005)
    assert fuzzy_union(weight, 0) == weight
    assert fuzzy_union(0.5, 0.5) == 0.75
