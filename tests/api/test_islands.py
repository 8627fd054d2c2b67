"""Each of the outside files needs its own answer."""

import json

import pandas as pd
import pytest

from mapcheck.cli import main
from tests.subjects import SUBJECTS, sentences, with_vectors


@pytest.fixture
def islands(capsys, shared, monkeypatch):
    monkeypatch.chdir(shared)

    def islands(words):
        assert main(["islands", *words.split(), "--no-stability", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return islands


def boundaries(found):
    return {entry["boundary"] for entry in (*found["islands"], *found["pairs"])}


def test_three_populations_have_gaps(islands):
    found = islands("lab/three_populations.csv")
    assert (len(found["islands"]), boundaries(found)) == (3, {"gap"})


@pytest.mark.parametrize("method", ["umap", "tsne"])
def test_the_null_has_no_boundary(islands, method):
    assert boundaries(islands(f"lab/gaussian_null.csv --method {method}")) == {"none"}


@pytest.mark.parametrize("file", ["lab/sparse_bridge.csv", "real/krumsiek11.txt"])
def test_a_torn_continuum_has_no_gap(islands, file):
    found = islands(file)
    assert len(found["islands"]) > 1
    assert "gap" not in boundaries(found)
    assert "with some rows between them" in found["summary"]


def test_the_case_estate_is_its_source_system(islands):
    words = "lab/case_estate.csv --meta lab/case_estate_meta.csv"
    assert [entry["explained_by"] for entry in islands(words)["islands"]] == [["source"]] * 2
    assert boundaries(islands(f"{words} --batch source --groups source")) == {"none"}


def test_the_cortex_islands_are_mice(islands):
    found = islands("real/Data_Cortex_Nuclear.csv")
    assert {entry["explained_by"][0] for entry in found["islands"]} == {"MouseID"}


def test_telcos_islands_are_its_services(islands):
    found = islands("real/Telco-Customer-Churn.csv --categories")
    firsts = {name for entry in found["islands"] for name in entry["explained_by"][:1]}
    assert firsts >= {"PhoneService", "InternetService"}


@pytest.mark.parametrize("method", ["", "--method tsne"], ids=["umap", "tsne"])
def test_twin_clusters_differ_by_donor(islands, method):
    found = islands(f"real/pbmc_3500_pcs.tsv.gz --meta real/pbmc_3500_meta.tsv.gz {method}")
    smaller = [entry["boundary"] for entry in found["islands"] if 100 < entry["size"] < 700]
    assert len(smaller) >= 2
    assert set(smaller) <= {"gap", "valley"}
    assert any(pair["explained_by"][:1] == ["donor"] for pair in found["pairs"])
    assert "differ by donor" in found["findings"][1]
    assert found["findings"][1].endswith("This may be a batch effect.")


def test_gentoo_penguins_stand_apart(islands):
    found = islands("real/penguins-raw.csv --groups species")["islands"]
    assert [entry["boundary"] == "gap" for entry in found] == [False, False, True]


def test_the_command_prints_sentences_and_writes_each_rows_island(
    blobs, blobs_csv, tmp_path, capsys
):
    assert main(["islands", str(blobs_csv), "--out", str(tmp_path / "rows.csv")]) == 0
    out = capsys.readouterr().out
    assert out.count("(40 rows)") == out.count("of 12 reruns") == out.count("rule: ") == 3
    assert "It is just the rows where kind is ash" in out
    assert (
        pd.read_csv(tmp_path / "rows.csv").groupby("island")["kind"].nunique().tolist() == [1] * 3
    )
    assert main(["islands", str(blobs_csv), "--groups", "tag"]) == 2
    assert "120 values in 120 rows" in capsys.readouterr().err


def test_two_tilted_sheets_have_a_gap_when_a_column_names_them(islands):
    found = islands("lab/case_estate.csv --meta lab/case_estate_meta.csv --groups source")
    assert boundaries(found) == {"gap"}


def test_each_island_has_a_label_in_the_json_the_sentences_and_the_csv(command, tmp_path):
    frame = with_vectors(sentences(), apart=20)
    frame["embedding"] = frame["embedding"].where(frame.index > 0)
    frame.to_parquet(path := tmp_path / "posts.parquet")
    flags = "--method", "pca", "--no-stability", "--out", tmp_path / "rows.csv"
    found, rows = command("islands", path, *flags)[1], pd.read_csv(tmp_path / "rows.csv")
    for island in found["islands"]:
        subject = island["keywords"][0]
        assert island["label"].startswith(subject)
        assert island["summary"].startswith(f"{island['name']}: {subject}")
        assert all(subject in frame["text"][row - 1] for row in island["typical_rows"])
        assert {*rows["island_label"][rows["island"] == island["name"]]} == {island["label"]}
    assert {island["keywords"][0] for island in found["islands"]} == {*SUBJECTS}
