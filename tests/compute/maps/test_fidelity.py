import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness

import mapcheck
from mapcheck.compute.maps.fidelity.curves import Curves
from mapcheck.compute.neighbours.metrics import METRICS

seeds = st.integers(0, 2**31)
sizes = st.integers(5, 60)

# The others need bits, mixed columns or distances, and are in test_distances.py.
ON_ANY_NUMBERS = [name for name, metric in METRICS.items() if not metric.recodes_values]


def pair(seed, rows, columns=5, levels=None):
    random = np.random.default_rng(seed)
    if levels:
        return (random.integers(1, levels + 1, (rows, width)) * 1.0 for width in (columns, 2))
    data = random.normal(size=(rows, columns))
    return data, data[:, :2] + random.normal(0, 0.3, (rows, 2))


def test_five_points_worked_on_paper():
    # The map swaps the last two. At k = 1, row 3 gets row 4 (rank 4) and row 4 gets row 2 (rank 2).
    # Row 3 loses row 2 (map rank 2), and row 4 loses row 3 (map rank 4). The divisor is 15.
    data = np.array([[0.0], [1], [3], [7], [15]])
    found = mapcheck.fidelity(data, data[[0, 1, 2, 4, 3]], max_k=1)
    errors = found.row_errors(1)
    assert errors.false_penalty.tolist() == [0, 0, 0, 3, 1]
    assert errors.missing_penalty.tolist() == [0, 0, 0, 1, 3]
    assert errors.count.tolist() == [0, 0, 0, 1, 1]
    assert found.trustworthiness[0] == found.continuity[0] == pytest.approx(1 - 4 / 15)
    assert found.overlap[0] == pytest.approx(0.6)


@pytest.mark.parametrize("metric", ON_ANY_NUMBERS)
def test_equals_scikit_learn_at_every_k(metric):
    data, coords = pair(1, 300, 8)
    data = np.abs(data) if metric == "braycurtis" else data
    found = mapcheck.fidelity(data, coords, max_k=149, metric=metric)
    assert found.k.tolist() == list(range(1, 150))
    for k in (1, 2, 10, 50, 149):
        expected = trustworthiness(data, coords, n_neighbors=k, metric=metric)
        assert found.trustworthiness[k - 1] == pytest.approx(expected, abs=1e-12)
    assert found.distance_correlation == pytest.approx(
        spearmanr(pdist(data, metric.replace("manhattan", "cityblock")), pdist(coords))[0]
    )
    assert not found.distance_correlation_estimated


def test_continuity_equals_scikit_learn_with_the_spaces_swapped():
    data, coords = pair(2, 200)
    expected = trustworthiness(coords, data, n_neighbors=12)
    assert mapcheck.fidelity(data, coords).continuity[11] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("metric", ON_ANY_NUMBERS)
@pytest.mark.parametrize("offset", [1e4, 1e8])
def test_far_from_the_origin(metric, offset):
    data, coords = pair(3, 150, 20)
    far = data + offset
    near = far - offset
    if metric == "cosine":
        # So far out, the angle is the distance across the line of sight.
        exact = far.astype(np.longdouble)
        unit = exact / np.sqrt((exact**2).sum(axis=1, keepdims=True))
        reference, name = (unit - unit.mean(axis=0)).astype(float) * offset, "euclidean"
    else:
        # Bray-Curtis is relative to the rows' totals, so it changes with the origin.
        reference, name = far if metric == "braycurtis" else near, metric
    found = mapcheck.fidelity(far, coords + offset, max_k=10, metric=metric)
    expected = trustworthiness(reference, coords, n_neighbors=10, metric=name)
    assert found.trustworthiness[-1] == pytest.approx(
        expected, abs=1e-5 if name != metric else 1e-12
    )


def test_tight_groups_far_from_each_other():
    data, coords = pair(4, 200, 30)
    data[100:] += 1e9
    distances = squareform(pdist(data))
    expected = trustworthiness(distances, coords, n_neighbors=10, metric="precomputed")
    assert mapcheck.fidelity(data, coords).trustworthiness[9] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_units_do_not_matter(factor):
    data, coords = pair(5, 80)
    scaled = mapcheck.fidelity(data * factor, coords / factor)
    assert scaled.continuity.tolist() == mapcheck.fidelity(data, coords).continuity.tolist()


@given(seeds, sizes, st.sampled_from([None, 2, 4]))
def test_scores_stay_in_range(seed, rows, levels):
    found = mapcheck.fidelity(*pair(seed, rows, levels=levels))
    for curve in (found.trustworthiness, found.continuity, found.overlap):
        assert ((curve >= 0) & (curve <= 1)).all()


@given(seeds, sizes, st.floats(0, 7), st.booleans())
def test_a_rigid_copy_scores_one(seed, rows, angle, mirrored):
    data, _ = pair(seed, rows, 2)
    data[-1] = data[0]
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    copy = np.einsum("ni,ij->nj", data, turn) * [1, -1 if mirrored else 1] + [3, -2]
    found = mapcheck.fidelity(data, copy)
    assert {*found.trustworthiness, *found.continuity, *found.overlap} == {1}
    assert found.distance_correlation == pytest.approx(1)


def test_a_turned_grid_scores_one_though_rounding_blurs_its_ties():
    grid = np.indices((9, 9)).reshape(2, -1).T * 1.0
    turned = grid @ [[0.6, -0.8], [0.8, 0.6]] * 3
    assert set(mapcheck.fidelity(grid, turned).overlap) == {1}


@given(seeds, sizes, st.sampled_from([None, 3]))
def test_swapping_the_spaces_swaps_the_scores(seed, rows, levels):
    data, coords = pair(seed, rows, levels=levels)
    forward, backward = mapcheck.fidelity(data, coords), mapcheck.fidelity(coords, data)
    assert forward.trustworthiness.tolist() == backward.continuity.tolist()
    assert forward.continuity.tolist() == backward.trustworthiness.tolist()
    assert forward.overlap.tolist() == backward.overlap.tolist()


@given(seeds, sizes)
def test_the_order_of_untied_rows_does_not_matter(seed, rows):
    data, coords = pair(seed, rows)
    order = np.random.default_rng(seed).permutation(rows)
    shuffled = mapcheck.fidelity(data[order], coords[order])
    assert (
        shuffled.trustworthiness.tolist()
        == mapcheck.fidelity(data, coords).trustworthiness.tolist()
    )


@given(seeds, st.integers(12, 60), st.integers(1, 5))
def test_a_selections_curves_come_from_its_rows_errors(seed, rows, k):
    found = mapcheck.fidelity(*pair(seed, rows))
    chosen, errors = np.arange(0, rows, 3), found.row_errors(k)
    own, worst = found.curves(chosen), k * (2 * rows - 3 * k - 1) / 2
    assert own.trustworthiness[k - 1] == pytest.approx(
        1 - errors.false_penalty[chosen].mean() / worst
    )
    assert own.continuity[k - 1] == pytest.approx(1 - errors.missing_penalty[chosen].mean() / worst)
    assert own.overlap[k - 1] == pytest.approx(1 - errors.count[chosen].mean() / k)


def test_random_maps_score_the_chance_level():
    random = np.random.default_rng(0)
    runs = [mapcheck.fidelity(*random.normal(size=(2, 60, 2)), max_k=29) for _ in range(60)]
    chance = Curves.by_chance(60, 29)
    for name in ("trustworthiness", "continuity", "overlap"):
        mean = np.mean([getattr(run, name) for run in runs], axis=0)
        assert mean == pytest.approx(getattr(chance, name), abs=0.015)


def test_a_sampled_distance_correlation_is_close_and_labelled():
    data, coords = pair(6, 900)
    found = mapcheck.fidelity(data, coords)
    assert found.distance_correlation_estimated
    exact = spearmanr(pdist(data), pdist(coords))[0]
    assert found.distance_correlation == pytest.approx(exact, abs=0.005)


def test_equal_distances_have_no_correlation():
    assert mapcheck.fidelity(np.eye(9), np.arange(18.0).reshape(9, 2)).distance_correlation is None


def test_no_square_array_is_made():
    data, coords = pair(7, 12_000)
    mapcheck.fidelity(data[:50], coords[:50])
    tracemalloc.start()
    mapcheck.fidelity(data, coords, max_k=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # Less than one byte a pair, even with a block in each of eight threads.
    assert peak < 12_000**2


@pytest.mark.parametrize(
    "name", ["sparse_bridge", "three_populations", "gaussian_null", "case_estate"]
)
@pytest.mark.parametrize("method", ["pca", "tsne", "umap"])
def test_the_published_lab_scores(shared, name, method):
    expected = json.loads((shared / "lab/expected.json").read_text())["scores"][name][method]
    coords = pd.read_csv(shared / f"lab/{name}_meta.csv")[[f"{method}_x", f"{method}_y"]]
    found = mapcheck.fidelity(mapcheck.load(shared / f"lab/{name}.csv"), coords, max_k=10)
    for score in ("trustworthiness", "continuity", "overlap"):
        assert getattr(found, score)[-1] == pytest.approx(expected[score], abs=5.1e-7)
    assert found.distance_correlation == pytest.approx(expected["distance_correlation"], abs=0.01)
