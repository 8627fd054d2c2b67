import json

import numpy as np
import pytest

import mapcheck
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.opening import open_view
from mapcheck.cli import main
from mapcheck.compute.claims import data_sources
from mapcheck.compute.claims.card import card_in
from mapcheck.compute.data.readers import anndata_entries
from tests.counting import cells, counts, written

RANDOM = np.random.default_rng(0)
PCA, CORRECTED = RANDOM.normal(size=(2, 60, 12)) * np.linspace(9, 1, 12)
COUNTS = counts(rows=60, width=70)[0]


def analysed(neighbours=None, umap=None, **obsm):
    uns = {"neighbors": {"params": neighbours}} if neighbours else {}
    uns |= {"umap": {"params": umap}} if umap else {}
    obsm = obsm or {"X_pca": PCA, "X_pca_harmony": CORRECTED, "X_umap": CORRECTED[:, :2].copy()}
    data = cells(np.log1p(COUNTS), obsm=obsm, uns=uns, layers={"counts": COUNTS})
    data.raw = cells(np.log1p(np.hstack([COUNTS, COUNTS + 1])))
    return data


@pytest.fixture(params=["memory", "a.h5ad", "a.zarr"])
def saved(request, tmp_path):
    is_file = request.param != "memory"
    return lambda data: written(data, tmp_path / request.param) if is_file else data


def test_the_recorded_entry_components_and_metric_are_followed(saved):
    source = saved(analysed({"use_rep": "X_pca_harmony", "n_pcs": 5, "metric": "cosine"}))
    data = mapcheck.load(source)
    assert (data.features, data.metric) == (["obsm/X_pca_harmony"], "cosine")
    assert (data.matrix == CORRECTED[:, :5]).all()
    assert (mapcheck.load(source, recipe="none").matrix == PCA).all()
    assert (mapcheck.load(source, features="X_pca").matrix == PCA).all()
    assert (mapcheck.load(source, components="2:9").matrix == CORRECTED[:, 1:9]).all()


def test_a_layer_or_raw_can_be_chosen(saved):
    source = saved(analysed({"n_pcs": 5}))
    layer = mapcheck.load(source, layer="Counts")
    assert (layer.features, layer.recipe.name) == (["layers/counts"], "counts")
    assert mapcheck.load(source, layer="raw").matrix.shape == (60, 140)
    assert mapcheck.load(source, features="layers/counts", scale="none").matrix == pytest.approx(
        COUNTS
    )
    with pytest.raises(mapcheck.InputError, match=r"no layer 'spliced'.*'layers/counts', 'raw'"):
        mapcheck.load(source, layer="spliced")


def test_with_no_record_a_reduction_comes_before_x_and_its_rivals_are_offered():
    lsi = mapcheck.load(analysed(X_lsi=PCA))
    assert (lsi.features, lsi.dataset.about.recipes[0].on) == (
        ["obsm/X_lsi"],
        {"first_component": 2},
    )
    both = mapcheck.load(analysed())
    assert both.features == ["obsm/X_pca"]
    assert both.dataset.about.recipes[0].on == {"features": ("obsm/X_pca_harmony",)}


def test_a_record_that_cannot_be_followed_is_said():
    data = mapcheck.load(analysed({"use_rep": "X_gone", "metric": "yule"}))
    assert "'obsm/X_gone', which the file no longer holds" in data.warnings[0]
    assert any("'yule'" in note for note in data.warnings)


def test_the_umap_parameters_of_the_file_are_the_defaults(tmp_path):
    # The curve of scanpy's default, a min_dist of 0.5.
    data = mapcheck.load(analysed({"n_neighbors": np.array([7])}, {"a": 0.583, "b": 1.3342}))
    rerun = data.rerun_method(data.chosen_maps[0], {"seed": 3})
    assert (rerun.n_neighbors, rerun.min_dist, rerun.layout, rerun.seed) == (7, 0.5, "stock", 3)
    assert data.rerun_method(data.chosen_maps[0], {"n_neighbors": 15}).n_neighbors == 15
    runtime = Runtime(tmp_path)
    view = open_view(runtime, {"data": runtime.keep(data), "min_dist": "0.1"}).view
    assert (view.n_neighbors, view.min_dist) == (7, 0.1)


def test_a_map_that_lacks_two_rows_is_shown_without_them():
    coords = PCA[:, :2].copy()
    coords[[3, 9]] = np.nan
    data = mapcheck.load(analysed(X_pca=PCA, X_umap=coords))
    assert (len(data), data.choices.map) == (58, ("obsm/X_umap",))


def test_entries_that_are_not_used_neither_count_nor_refuse_the_file(tmp_path, monkeypatch):
    import h5py

    path = written(analysed(), tmp_path / "a.h5ad")
    with h5py.File(path, "a") as file:
        for name in ("layers/huge", "obsp/huge", "uns/huge", "obsm/huge"):
            file.create_dataset(name, (60, 10**9), "f4", chunks=(1, 1000))
        file.create_group("uns/odd").attrs.update({"encoding-type": "new", "encoding-version": "9"})
    monkeypatch.setenv("MAPCHECK_MAX_BYTES", "20KB")
    data = mapcheck.load(path)
    assert (data.matrix == PCA).all()
    assert "'obsm/huge' (223.5 GB)" in data.warnings[0]
    with pytest.raises(mapcheck.InputError, match="'layers/huge' is larger than the limit"):
        mapcheck.load(path, layer="huge")


def test_a_card_replays_on_the_entries_that_it_was_made_with(tmp_path, monkeypatch, capsys):
    written(analysed(), tmp_path / "a.h5ad")
    claim = 'statement = "Faithful"\nkind = "neighbours"\ndata = "a.h5ad"\nmethod = "pca"\n'
    (tmp_path / "claim.toml").write_text(claim)
    monkeypatch.setattr(anndata_entries, "_BYTES_UNASKED", 0)
    card = tmp_path / "card.json"
    main(["check", str(tmp_path / "claim.toml"), "--out", str(card)])
    monkeypatch.setattr(anndata_entries, "_BYTES_UNASKED", 1 << 30)
    stored = card_in(card.read_bytes(), "card")[0]
    assert json.loads(card.read_text())["data"]["reading"]["entries"] == [
        "obsm/X_pca",
        "obsm/X_umap",
    ]
    assert data_sources.hash_of(data_sources.in_files(stored, tmp_path)) == stored.data.hash


def test_a_card_on_a_folder_replays_from_it(tmp_path, monkeypatch):
    written(analysed(), tmp_path / "a.zarr")
    claim = 'statement = "Faithful"\nkind = "neighbours"\ndata = "a.zarr"\nmethod = "pca"\n'
    (tmp_path / "claim.toml").write_text(claim + 'layer = "counts"')
    main(["check", str(tmp_path / "claim.toml"), "--out", card := str(tmp_path / "card.json")])
    monkeypatch.setenv("MAPCHECK_HOME", str(tmp_path / "elsewhere"))
    assert main(["replay", card]) == 0
