import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits

import mapcheck
from mapcheck import InputError
from mapcheck.compute.maps.pacmap import PaCMAP

DIGITS = load_digits().data[:500]


def test_it_is_as_good_as_the_librarys_own_and_much_like_it():
    import pacmap

    ours = mapcheck.project(DIGITS, "PaCMAP").coords
    theirs = pacmap.PaCMAP(random_state=0).fit_transform(DIGITS)
    first, second = (mapcheck.fidelity(DIGITS, coords) for coords in (ours, theirs))
    assert first.trustworthiness[9] > second.trustworthiness[9] - 0.005
    assert first.continuity[9] > second.continuity[9] - 0.005
    assert np.corrcoef(pdist(ours), pdist(theirs))[0, 1] > 0.7


def test_its_reruns_are_its_own(blobs):
    data = mapcheck.load(blobs)
    report = mapcheck.islands(data, mapcheck.project(data, "pacmap", n_neighbors=8))
    assert all(island.stability is not None for island in report.islands)
    assert "The reruns vary PaCMAP with n_neighbors 8" in report.notes[-1]


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setattr(PaCMAP, "extra", "absent_library")
    with pytest.raises(InputError, match=r"pip install .mapcheck\[absent_library\]"):
        mapcheck.project(DIGITS, "pacmap")


@pytest.mark.parametrize("metric", ["cosine", "manhattan", "braycurtis"])
def test_it_follows_its_metric(metric):
    random = np.random.default_rng(1)
    data = DIGITS * random.lognormal(size=(500, 1))
    if metric != "cosine":
        # One wide column of noise outweighs many narrow ones only when differences are squared.
        data = np.column_stack([np.tile(DIGITS, 10), random.uniform(0, 1500, 500)])
    ours, blind = (
        mapcheck.fidelity(data, mapcheck.project(data, "pacmap", metric=used).coords, metric=metric)
        for used in (metric, "euclidean")
    )
    assert ours.overlap[9] > blind.overlap[9] + 0.05
