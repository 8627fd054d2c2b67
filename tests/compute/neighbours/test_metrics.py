import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.manifold import trustworthiness

import mapcheck
from mapcheck import InputError
from mapcheck.compute.neighbours.classical_scaling import coordinate_space
from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.metrics import METRICS, Metric
from mapcheck.compute.neighbours.space import Space

AMOUNTS = np.random.default_rng(0).gamma(0.7, size=(90, 6))
PLANE = AMOUNTS[:, :2] + np.random.default_rng(1).normal(size=(90, 2)) / 3


@pytest.fixture(autouse=True)
def one_line_metrics(monkeypatch):
    monkeypatch.setitem(METRICS, "canberra", Metric("canberra"))
    monkeypatch.setitem(METRICS, "cityblock", Metric("cityblock"))


@pytest.mark.parametrize("metric", ["braycurtis", "canberra"])
def test_the_general_path_scores_as_scikit_learn_does(metric):
    scores = mapcheck.fidelity(AMOUNTS, PLANE, 20, metric)
    for k in (1, 7, 20):
        expected = trustworthiness(AMOUNTS, PLANE, n_neighbors=k, metric=metric)
        assert scores.trustworthiness[k - 1] == pytest.approx(expected, abs=1e-12)
    assert scores.overlap.tolist() != mapcheck.fidelity(AMOUNTS, PLANE, 20).overlap.tolist()


def test_both_paths_follow_one_rule_for_ties():
    grid = np.random.default_rng(0).integers(3, size=(200, 3)).astype(float)
    slow, fast = (mapcheck.fidelity(grid, grid[:, :2], 30, m) for m in ("cityblock", "manhattan"))
    assert slow.trustworthiness.tolist() == fast.trustworthiness.tolist()
    assert slow.continuity.tolist() == fast.continuity.tolist()
    assert slow.distance_correlation == fast.distance_correlation


def test_a_graph_holds_the_metrics_own_distances():
    graph = nearest(Space.of(AMOUNTS, "braycurtis"), 5)
    expected = np.sort(cdist(AMOUNTS, AMOUNTS, "braycurtis"), axis=1)[:, 1:6]
    assert graph.distances == pytest.approx(expected)


def test_an_unknown_metric_is_refused_at_the_lowest_level():
    with pytest.raises(InputError, match="no metric 'psychic'"):
        Space.of(AMOUNTS, "psychic")


def test_classical_scaling_recovers_distances_that_are_euclidean(monkeypatch):
    monkeypatch.setitem(METRICS, "minkowski", Metric("minkowski"))
    assert pdist(coordinate_space(AMOUNTS, "minkowski").points) == pytest.approx(pdist(AMOUNTS))


def test_groups_that_only_the_metric_sees_are_found_and_the_scaling_is_named():
    random = np.random.default_rng(0)
    shares = np.repeat([[8, 4, 1, 1, 0.2], [0.2, 1, 1, 4, 8]], 80, axis=0)
    counts = random.poisson(30 * shares * random.uniform(0.8, 1.2, (160, 1)))
    data = mapcheck.load(counts, metric="Bray-Curtis")
    report = mapcheck.islands(data, mapcheck.project(data, "tsne"), stability=False)
    assert [pair.boundary for pair in report.pairs] == ["gap"]
    assert any("classical scaling of the braycurtis" in note for note in report.notes)


def test_amounts_are_left_unscaled_and_may_not_be_negative(blobs):
    positive = blobs.assign(**{name: blobs[name].abs() for name in blobs.columns[2:]})
    assert mapcheck.load(positive, metric="braycurtis").scale == "none"
    with pytest.raises(InputError, match="below zero"):
        mapcheck.load(positive, metric="braycurtis", scale="standard")
