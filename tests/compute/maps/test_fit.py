from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openTSNE
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits
from tqdm.auto import tqdm

import mapcheck
from mapcheck.compute.maps.fit import fit_map, procrustes_aligned
from mapcheck.compute.maps.pca import fit_pca
from mapcheck.compute.maps.registry import method_for
from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.space import Space

DIGITS = load_digits().data[:300]
NOISE = np.random.default_rng(0).normal(size=(60, 4))


def test_pca_worked_on_paper():
    fitted = mapcheck.project([(2, 1), (3, 3), (4, 2), (5, 5), (6, 4)], "pca")
    assert fitted.coords.var(axis=0, ddof=1) == pytest.approx([4.5, 0.5])
    assert fitted.explained_variance == pytest.approx(1)


def test_pca_ignores_the_metric_and_the_origin():
    plain = mapcheck.project(NOISE, "pca")
    assert (mapcheck.project(NOISE, "pca", metric="cosine").coords == plain.coords).all()
    assert mapcheck.project(NOISE + 1e8, "pca").coords == pytest.approx(plain.coords, abs=1e-6)


def test_pca_of_a_wide_table_is_exact():
    wide = np.random.default_rng(1).normal(size=(20, 1500))
    spreads = np.linalg.svd(wide - wide.mean(axis=0), compute_uv=False)[:2]
    assert np.linalg.norm(fit_pca(wide).coords, axis=0) == pytest.approx(spreads)


def test_turning_undoes_a_rotation_and_a_reflection_and_keeps_distances():
    target = NOISE[:, :2] - NOISE[:, :2].mean(axis=0)
    moved = 3 * target @ [[0.6, 0.8], [0.8, -0.6]] + 5
    assert procrustes_aligned(moved, target) == pytest.approx(3 * target)
    assert pdist(procrustes_aligned(NOISE[:, 2:], target)) == pytest.approx(pdist(NOISE[:, 2:]))


@pytest.mark.parametrize("method", ["tsne", "umap", "pacmap"])
@pytest.mark.parametrize("init", ["pca", "random", "library"])
def test_maps_are_good_repeatable_and_turned(method, init):
    coords = mapcheck.project(DIGITS, method, init=init, seed=3).coords
    assert mapcheck.fidelity(DIGITS, coords).trustworthiness[9] > 0.975
    assert (mapcheck.project(DIGITS, method, init=init, seed=3).coords == coords).all()
    assert (mapcheck.project(DIGITS, method, init=init, seed=4).coords != coords).any()
    assert procrustes_aligned(coords, fit_pca(DIGITS).coords) == pytest.approx(coords, abs=1e-8)


def test_tsne_is_as_good_as_stock_opentsne():
    stock = np.array(openTSNE.TSNE(random_state=0).fit(DIGITS))
    ours, theirs = (mapcheck.fidelity(DIGITS, c) for c in (mapcheck.project(DIGITS, "tsne"), stock))
    assert ours.trustworthiness[9] == pytest.approx(theirs.trustworthiness[9], abs=0.002)


def test_the_stock_gradient_never_calls_ours(monkeypatch):
    fast = mapcheck.project(DIGITS, "tsne").coords
    monkeypatch.setattr("mapcheck.compute.maps.tsne.descent.Gradient", None)
    stock = mapcheck.project(DIGITS, "tsne", gradient="stock").coords
    assert np.corrcoef(pdist(fast), pdist(stock))[0, 1] > 0.9


def test_a_map_does_not_depend_on_the_number_of_threads(monkeypatch):
    data, maps = load_digits().data, []
    monkeypatch.setattr("mapcheck.compute.maps.tsne.descent._ROWS_PER_THREAD", 1)
    for threads in (1, 3):
        monkeypatch.setattr("mapcheck.compute.threads.cores", lambda threads=threads: threads)
        maps.append(mapcheck.project(data, "tsne", perplexity=10).coords)
    assert (maps[0] == maps[1]).all()


def test_umap_does_not_depend_on_the_number_of_threads(monkeypatch):
    data = load_digits().data
    alone = mapcheck.project(data, "umap").coords
    monkeypatch.setattr("mapcheck.compute.maps.umap.parallel_layout._ROWS_PER_THREAD", 1)
    assert (mapcheck.project(data, "umap").coords == alone).all()


def test_the_stock_layout_differs_from_umap_learns_defaults_only_in_its_neighbours(monkeypatch):
    import umap

    fitted, fit = [], umap.UMAP.fit_transform

    def noting(model, points):
        fitted.append(model.get_params())
        return fit(model, points)

    monkeypatch.setattr(umap.UMAP, "fit_transform", noting)
    for layout in ("stock", "fast"):
        mapcheck.project(load_digits().data[:1100], "umap", layout=layout)
    usual = umap.UMAP(random_state=0, n_jobs=1, compatibility_layout=True).get_params()
    [stock] = ({n for n in usual if repr(one[n]) != repr(usual[n])} for one in fitted)
    assert stock == {"precomputed_knn", "tqdm_kwds"}


def test_a_start_that_is_given_outranks_that_of_the_stock_layout():
    assert method_for("umap", 5000, layout="stock", init="pca").variant(5000) == "classic layout"
    assert method_for("umap", 5000, layout="stock").variant(5000).endswith("spectral start")
    assert method_for("umap", 50).variant(50) == "parallel layout"


def test_frames_lead_from_the_start_to_the_map():
    inputs = (
        method_for("tsne", 300),
        None,
        "euclidean",
        nearest(Space.of(DIGITS), 100),
        fit_pca(DIGITS),
    )
    frames = []
    layout = fit_map(*inputs, frames=lambda now: frames.append(now()))
    assert np.corrcoef(frames[0][:, 0], inputs[4].coords[:, 0])[0, 1] > 0.99
    assert frames[-1] == pytest.approx(layout.coords)


@pytest.mark.parametrize("method", ["tsne", "umap"])
@pytest.mark.parametrize("metric", ["cosine", "manhattan", "correlation", "chebyshev"])
def test_a_map_follows_its_metric(method, metric):
    data = NOISE * np.random.default_rng(1).lognormal(size=(60, 1)) + [0, 0, 0, 1]
    fitted = mapcheck.project(data, method, metric=metric)
    assert (fitted.coords != mapcheck.project(data, method).coords).any()
    ours, blind = (
        mapcheck.fidelity(data, m, metric=metric) for m in (fitted, mapcheck.project(data, "pca"))
    )
    assert ours.overlap[4] > blind.overlap[4]


AWKWARD = {
    "five rows": NOISE[:5],
    "one feature": NOISE[:, :1],
    "three rows repeated": np.repeat(NOISE[:3], 40, axis=0),
    "all distances tied": np.eye(40),
    "one huge cell": np.vstack([NOISE, [1e30, 0, 0, 0]]),
    "tiny units": NOISE * 1e-30,
    "huge units": NOISE * 1e200,
    "many pieces": np.repeat(NOISE[:12], 20, axis=0) * 1e3 + np.tile(NOISE, (4, 1)),
    "one row apart from copies": np.vstack([np.zeros((50, 3)), [1, 1, 1]]),
}


@pytest.mark.parametrize("method", ["pca", "tsne", "umap", "pacmap"])
@pytest.mark.parametrize("shape", AWKWARD)
def test_awkward_numbers_give_a_finite_map(method, shape):
    coords = mapcheck.project(AWKWARD[shape], method).coords
    assert coords.shape == (len(AWKWARD[shape]), 2)
    assert np.isfinite(coords).all()
    assert np.ptp(coords) > 0


@pytest.mark.parametrize(
    ("name", "settings"),
    [("tsne", {}), ("umap", {}), ("umap", {"layout": "stock"}), ("pacmap", {})],
)
def test_a_fit_reports_progress_and_can_be_stopped_by_it(name, settings):
    inputs = (
        method_for(name, 300, **settings),
        DIGITS,
        "euclidean",
        nearest(Space.of(DIGITS), 100),
        fit_pca(DIGITS),
    )
    heard = []
    fit_map(*inputs, heard.append)
    assert heard == sorted(heard)
    assert heard[0] < 0.1
    assert heard[-1] == 1

    def stop(share):
        if share > 0.3:
            raise KeyError

    with pytest.raises(KeyError):
        fit_map(*inputs, stop)
    # Another thread would wait for ever on a lock that the fit had kept.
    lock = tqdm.get_lock().th_lock
    with ThreadPoolExecutor(1) as other:
        assert other.submit(lambda: lock.acquire(timeout=5) and not lock.release()).result()
