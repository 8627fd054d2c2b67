"""Numbers that libraries trip over must give a map, or a refusal that names the cause."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

import mapcheck
from mapcheck import InputError

RANDOM = np.random.default_rng(0)
NORMAL = RANDOM.normal(size=(90, 5))
AWKWARD = {
    "five rows": NORMAL[:5],
    "one feature": NORMAL[:, :1],
    "three rows repeated": np.tile(NORMAL[:3], (30, 1)),
    "all but one alike": np.vstack([np.ones((60, 3)), [[2, 1, 1]]]),
    "all distances tied": np.eye(60),
    "a graph in pieces": np.repeat(1e4 * NORMAL[:9], 20, axis=0) + RANDOM.normal(size=(180, 5)),
    "one cell of 1e30": np.where(np.arange(450).reshape(90, 5) == 7, 1e30, NORMAL),
    "tiny": NORMAL * 1e-200,
    "huge": NORMAL * 1e200,
}


@pytest.mark.parametrize("method", ["pca", "tsne", "umap"])
@pytest.mark.parametrize("shape", AWKWARD)
def test_it_is_mapped_and_scored(shape, method):
    for data in (AWKWARD[shape], mapcheck.load(pd.DataFrame(AWKWARD[shape]))):
        coords = mapcheck.project(data, method).coords
        assert np.isfinite(coords).all()
        assert np.ptp(coords) > 0
        scores = mapcheck.fidelity(data, coords)
        assert 0 <= min(*scores.trustworthiness, *scores.continuity) <= 1


@pytest.mark.parametrize(
    ("data", "parameters", "cause"),
    [
        (NORMAL[:4], {}, "4 rows; at least 5"),
        (np.ones((30, 3)), {}, "All 30 rows are the same"),
        (NORMAL, {"perplexity": 30}, "perplexity is 30, but 90 rows allow at most 29"),
    ],
)
def test_it_is_refused(data, parameters, cause):
    with pytest.raises(InputError, match=cause):
        mapcheck.project(data, "tsne", **parameters)


@pytest.mark.parametrize("method", ["tsne", "umap"])
@pytest.mark.parametrize(
    "values",
    [
        RANDOM.integers(0, 2, (600, 3)),
        RANDOM.integers(0, 2, (600, 3)) + RANDOM.normal(0, 1e-9, (600, 3)),
        np.eye(300),
    ],
    ids=["ties", "near-duplicates", "all tied"],
)
def test_the_order_of_the_file_does_not_show(values, method):
    """The label says nothing of the values, but the rows are sorted by it."""
    label = np.arange(len(values)) * 3 // len(values)
    coords = mapcheck.project(values, method).coords
    near = NearestNeighbors(n_neighbors=10).fit(coords).kneighbors(return_distance=False)
    assert (label[near] == label[:, None]).mean() < 1 / 3 + 0.06
