import json
import socket

import pandas as pd
import pytest

import mapcheck
from mapcheck.cli import main
from mapcheck.compute.data.csv_export import NOT_FEATURES


@pytest.fixture
def run(capsys):
    def run(*words):
        status = main(list(map(str, words)))
        out, err = capsys.readouterr()
        assert (status, err) == (0, f"mapcheck: {NOT_FEATURES}\n" * ("--out" in words))
        return json.loads(out) if "--json" in words else out

    return run


def test_inspect(run, blobs, blobs_csv):
    blobs.loc[3, "length":] = None
    blobs.to_csv(blobs_csv, index=False)
    found = run("inspect", blobs_csv, "--json")
    assert (found["rows"], found["rows_used"], found["dimensions"]) == (120, 119, 4)
    assert found["features"] == ["length", "width", "depth", "mass"]
    assert found["annotations"] == ["kind"]
    assert "Left out 1 row with no feature values: row 4." in found["warnings"]
    assert "119 of 120 rows (1 left out), 4 features, standardised, euclidean" in run(
        "inspect", blobs_csv
    )


def test_choosing_features(run, blobs_csv):
    found = run(
        "inspect", blobs_csv, "--features", "LENGTH,width,mass", "--exclude", "mass", "--json"
    )
    assert found["features"] == ["length", "width"]
    assert found["annotations"] == ["kind", "depth", "mass"]


def test_each_flag_is_a_choice_of_the_reference(run, blobs_csv):
    flags = "--log mass --weight depth=2 --batch kind --components 3 --sample 50 --missing drop"
    found = run("inspect", blobs_csv, *flags.split(), "--json")
    assert (found["rows"], found["rows_used"], found["dimensions"]) == (120, 50, 3)
    chosen = {"log": ["mass"], "weights": {"depth": 2}, "batch": "kind", "missing": "drop"}
    assert chosen.items() <= found["reference"].items()


def test_our_own_output_opens_on_its_features_not_on_its_results(run, blobs_csv, tmp_path):
    out = tmp_path / "rows.csv"
    run("score", blobs_csv, "--method", "pca", "--out", out)
    found = run("inspect", blobs_csv, "--meta", out, "--json")
    assert found["features"] == ["length", "width", "depth", "mass"]
    assert "pca_false_penalty_k15" in found["annotations"]


def test_score_gives_what_python_gives(run, blobs_csv, tmp_path):
    out = tmp_path / "rows.csv"
    flags = ("--k", 7, "--seed", 5, "--metric", "cosine", "--scale", "robust", "--out", out)
    found = run("score", blobs_csv, *flags, "--json")["maps"]
    assert [entry["name"] for entry in found] == ["pca", "tsne", "umap"]
    data, rows = mapcheck.load(blobs_csv, metric="cosine", scale="robust"), pd.read_csv(out)
    assert rows["tag"].tolist() == data.ids
    for entry in found:
        name = entry["name"]
        fitted = mapcheck.project(data, name, seed=5)
        scores = mapcheck.fidelity(data, fitted)
        assert entry["k"] == 7
        for score in ("trustworthiness", "continuity", "overlap"):
            assert entry[score] == getattr(scores, score)[6]
        assert entry["distance_correlation"] == scores.distance_correlation
        assert (rows[[f"{name}_x", f"{name}_y"]].to_numpy() == fitted.coords).all()
        assert (rows[f"{name}_false_penalty_k7"] == scores.row_errors(7).false_penalty).all()


def test_an_own_map_replaces_the_fitted_ones_unless_asked(run, blobs, blobs_csv, tmp_path):
    meta = tmp_path / "meta.csv"
    blobs[["length", "width"]].set_axis(["u", "v"], axis=1).to_csv(meta, index=False)
    words = (
        "score",
        blobs_csv,
        "--meta",
        meta,
        "--map",
        "u,v",
        "--features",
        "length,width",
        "--json",
    )
    [own] = run(*words, "--scale", "none")["maps"]
    assert (own["name"], own["trustworthiness"], own["overlap"]) == ("own", 1, 1)
    assert [entry["name"] for entry in run(*words, "--method", "pca")["maps"]] == ["own", "pca"]


def test_the_axes_of_an_own_map_are_not_features(run, blobs_csv):
    assert run("inspect", blobs_csv, "--map", "length,mass", "--json")["features"] == [
        "width",
        "depth",
    ]


def test_the_published_scores_from_the_command_line(run, shared):
    lab = shared / "lab"
    words = (
        "--meta",
        lab / "sparse_bridge_meta.csv",
        "--map",
        "tsne_x,tsne_y",
        "--k",
        10,
        "--json",
    )
    [own] = run("score", lab / "sparse_bridge.csv", *words)["maps"]
    assert round(own["trustworthiness"], 6) == 0.998192


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("inspect absent.csv --json", "No such file"),
        ("absent.csv", "No such file"),
        ("inspect", "FILE"),
        ("inspect FILE --wrong", "--wrong"),
        ("inspect FILE --features height", "no column 'height'"),
        ("inspect FILE --scale loud", "scale is 'loud', but it should be 'none'"),
        ("inspect FILE --map length", "two columns"),
        ("inspect FILE --map length,kind", "'kind' must hold numbers"),
        ("score FILE --k 60", "k is 60, but 120 rows allow at most 59"),
        ("score FILE --k many", "'many'"),
        ("score FILE --method pca,mds", "no method 'mds'"),
        ("score FILE --perplexity 500", "at most 39"),
        ("score FILE --out FILE", "overwrite an input"),
        ("score FILE --out nowhere/rows.csv", "folder that exists"),
        ("--meta FILE", "none was given"),
        ("--port 70000", "65535"),
        ("--host 0.0.0.0", "MAPCHECK_SECRET"),
    ],
)
def test_bad_input_is_one_line_and_exit_two(capsys, blobs_csv, words, cause):
    assert main([str(blobs_csv) if word == "FILE" else word for word in words.split()]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert err.count("\n") == 1
    assert cause in err


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 2
    assert "already in use" in capsys.readouterr().err
