"""Any number of maps that came with the data, in two or three dimensions."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.manifold import trustworthiness

import mapcheck
from mapcheck import structure
from mapcheck.cli import main
from mapcheck.compute.evidence.explain.confounds import factors_of
from tests.claiming import populations, write_claim

FEATURES = [f"f{n}" for n in range(5)]
GOOD, BAD, SOLID = ["UMAP_1", "UMAP_2"], ["tSNE_1", "tSNE_2"], ["phate1", "phate2", "phate3"]


@pytest.fixture
def frame():
    frame = populations()
    frame[GOOD], frame[SOLID] = frame[FEATURES[:2]], frame[["f1", "f2", "f0"]]
    frame[BAD] = np.random.default_rng(1).normal(size=(len(frame), 2))
    return frame.drop(columns="spend")


@pytest.fixture
def path(frame, tmp_path):
    frame.to_csv(tmp_path / "maps.csv", index=False)
    return tmp_path / "maps.csv"


def flags(*maps):
    return [word for columns in maps for word in ("--map", ",".join(columns))]


def test_each_map_is_scored_on_all_its_axes(command, frame, path, tmp_path):
    out = tmp_path / "rows.csv"
    _, found = command("score", path, *flags(GOOD, BAD, SOLID), "--scale", "none", "--out", out)
    assert found["features"] == FEATURES
    for entry, columns in zip(found["maps"], (GOOD, BAD, SOLID), strict=True):
        expected = trustworthiness(frame[FEATURES], frame[columns], n_neighbors=15)
        assert entry["trustworthiness"] == pytest.approx(expected, abs=1e-5)
        assert (entry["name"], entry["dimensions"]) == (f"own:{','.join(columns)}", len(columns))
    assert pd.read_csv(out)[f"own:{','.join(SOLID)}_z"].tolist() == frame["f0"].tolist()
    assert mapcheck.load(pd.read_csv(out).join(frame[FEATURES])).features == FEATURES


def test_one_map_is_still_called_own_and_the_others_are_offered(command, path, capsys):
    _, found = command("score", path, *flags(BAD))
    assert [entry["name"] for entry in found["maps"]] == ["own"]
    assert sorted(found["own_maps"]) == sorted(",".join(one) for one in (GOOD, BAD, SOLID))
    main(["score", str(path), *flags(BAD)])
    assert "has 2 more maps of its own. To score them, add --map " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("given", "maps"),
    [
        ("umap_1,umap_2", [GOOD]),
        (("UMAP_1", "UMAP_2"), [GOOD]),
        (SOLID, [SOLID]),
        (["UMAP_1,UMAP_2", "tSNE_1,tSNE_2"], [GOOD, BAD]),
        ([BAD, SOLID], [BAD, SOLID]),
    ],
)
def test_every_spelling_of_some_maps(frame, given, maps):
    assert mapcheck.load(frame, map=given).choices.maps == list(map(tuple, maps))


def test_all_maps_are_scored_on_the_rows_that_all_of_them_place(command, frame, path):
    frame.loc[:4, "tSNE_1"] = np.nan
    frame.to_csv(path, index=False)
    assert command("score", path, *flags(GOOD))[1]["rows_used"] == 160
    _, found = command("score", path, *flags(GOOD, BAD))
    assert found["rows_used"] == 155
    assert any("5 rows with no place on tSNE_1, tSNE_2" in note for note in found["warnings"])


def test_vectors_of_an_anndata_are_offered_and_a_wide_umap_is_no_map(frame):
    from anndata import AnnData

    obsm = {"X_umap": frame[SOLID].to_numpy(), "X_tsne": frame[BAD].to_numpy()}
    data = mapcheck.load(AnnData(frame[FEATURES].to_numpy(), obsm=obsm))
    assert {name: spec.label for name, spec in data.own_maps.items()} == {
        "own": "Your X_umap",
        "own:obsm/X_tsne": "Your X_tsne",
    }
    wide = frame[FEATURES].set_axis([f"UMAP_{n}" for n in range(1, 6)], axis=1)
    assert len(mapcheck.load(wide.assign(age=frame["f1"] ** 2)).features) == 6


@pytest.mark.parametrize(
    ("columns", "more", "rerun"),
    [
        (GOOD, [], "UMAP with n_neighbors 15, min_dist 0.1, layout stock, init library"),
        (GOOD, ["--layout", "fast"], "layout fast, init pca"),
        (BAD, [], "t-SNE with perplexity 16"),
    ],
)
def test_a_users_map_is_rerun_as_they_would_have_made_it(command, path, columns, more, rerun):
    assert rerun in command("islands", path, *flags(columns), "--sample", 50, *more)[1]["notes"][-1]


def test_the_islands_of_a_3d_map_are_those_of_two_axes_and_say_so(command, path):
    _, found = command("islands", path, *flags(SOLID), "--no-stability")
    assert len(found["islands"]) == 1
    assert "axes 1 and 2 of the map’s three" in found["summary"]


def test_two_maps_by_one_method_get_two_names(frame):
    data = mapcheck.load(frame)
    maps = [mapcheck.project(data, "tsne", perplexity=size) for size in (5, 30)]
    found = structure.distances(data, *maps, frame[SOLID]).correlation
    assert list(found) == ["tsne", "tsne 2", "own"]
    assert found["own"] == pytest.approx(mapcheck.fidelity(data, frame[SOLID]).distance_correlation)


def test_a_claim_can_be_about_a_second_map_and_its_card_replays(command, frame, tmp_path):
    keys = {"kind": "neighbours", "map": [GOOD, BAD], "method": "own:tSNE_1,tSNE_2"}
    card = tmp_path / "card.json"
    _, found = command("check", write_claim(tmp_path, frame, **keys), "--out", card)
    assert (found["outcome"], "your tSNE has too many" in found["summary"]) == ("rejected", True)
    assert json.loads(card.read_text())["map"]["columns"] == BAD
    assert command("replay", card)[1]["alike"]


def test_a_report_holds_every_map_and_names_the_layout(command, path, tmp_path):
    out = tmp_path / "report.html"
    more = "--method", "umap", "--layout", "stock", "--no-stability", "--out", out
    _, found = command("report", path, *flags(GOOD, SOLID), *more)
    assert {*GOOD, *SOLID} <= set(found["row_values"])
    parts = "Your UMAP", "Your phate", "scored in 3-D", "classic layout, spectral start"
    assert all(part in out.read_text() for part in parts)


def test_the_axes_of_no_map_are_features_or_explain_islands(frame):
    more = frame.assign(a=frame[GOOD[0]], b=frame[GOOD[1]], umap3d_1=frame["f0"] / 10)
    data = mapcheck.load(more, map=[SOLID, ["a", "b"]])
    assert data.features == FEATURES
    assert {factor.column for factor in factors_of(data)}.isdisjoint({"a", "b", "umap3d_1"})


def test_a_flag_whose_map_is_not_fitted_is_named(path, capsys):
    assert main(["score", str(path), *flags(GOOD), "--layout", "stock"]) == 0
    assert "--layout had no effect" in capsys.readouterr().out


def test_python_says_too_which_axes_of_a_3d_map_it_judges(frame):
    found = mapcheck.islands(mapcheck.load(frame), frame[SOLID].to_numpy(), stability=False)
    assert "axes 1 and 2 of the map’s three" in found.summary
