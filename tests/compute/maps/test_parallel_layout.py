import numpy as np
import pytest
from sklearn.datasets import load_digits

import mapcheck
from mapcheck.compute.maps.umap.epoch import _power
from mapcheck.compute.maps.umap.fuzzy_graph import curve_for, fuzzy_union
from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.space import Space

DIGITS = load_digits().data


@pytest.mark.parametrize("min_dist", [0, 0.1, 0.5, 1])
def test_the_curve_is_umap_learns(min_dist):
    from umap.umap_ import find_ab_params

    assert curve_for(min_dist) == pytest.approx(find_ab_params(1, min_dist), rel=1e-4)


@pytest.mark.parametrize("width", [2, 14, 60])
def test_the_fuzzy_graph_is_umap_learns_with_copies_too(width):
    from umap.umap_ import fuzzy_simplicial_set

    points = np.vstack([DIGITS[:300], np.repeat(DIGITS[:3], [1, 4, 20], axis=0)])
    graph, rows = nearest(Space.of(points), width), len(points)
    theirs = fuzzy_simplicial_set(
        *(points, width + 1, np.random.RandomState(0), "euclidean"),
        knn_indices=np.c_[np.arange(rows), graph.neighbours],
        knn_dists=np.c_[np.zeros(rows), graph.distances].astype(np.float32),
    )[0]
    assert abs(fuzzy_union(graph) - theirs).max() < 1e-3


def test_the_quick_power_is_close_over_all_that_a_map_can_hold():
    for base in np.geomspace(1e-12, 1e6, 300, dtype=np.float32):
        for exponent in np.float32([0.79, 1.93]):
            assert _power(base, exponent) == pytest.approx(base**exponent, rel=2e-3, abs=0)


@pytest.mark.parametrize("rows", [150, len(DIGITS)])
@pytest.mark.parametrize("settings", [{}, {"init": "random"}, {"min_dist": 0.8, "n_neighbors": 50}])
def test_it_keeps_neighbours_as_well_as_the_classic_layout(rows, settings):
    data, given = DIGITS[:rows], {"init": "pca", **settings}
    fits = (mapcheck.project(data, "umap", layout=layout, **given) for layout in ("fast", "stock"))
    ours, theirs = (mapcheck.fidelity(data, fit, 10) for fit in fits)
    # Seeds differ by as much.
    allowed = 0.004 + 1 / rows
    assert ours.trustworthiness[-1] > theirs.trustworthiness[-1] - allowed
    assert ours.continuity[-1] > theirs.continuity[-1] - allowed
