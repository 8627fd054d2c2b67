import json

import pytest

import mapcheck

WITH_NAMED_FEATURES = (
    *("penguins-raw.csv", "winequality-red.csv", "Data_Cortex_Nuclear.csv", "krumsiek11.txt"),
    *("guo_qpcr.csv", "pbmc_3500_pcs.tsv.gz", "Telco-Customer-Churn.csv"),
)


@pytest.fixture
def real(shared):
    return shared / "real"


@pytest.fixture
def expected(real):
    return json.loads((real / "expected.json").read_text())


@pytest.mark.parametrize("name", WITH_NAMED_FEATURES)
def test_rows_and_features(real, expected, name):
    data = mapcheck.load(real / name, categories=name.startswith("Telco"), missing="drop")
    assert len(data.dataset.table) == expected[name]["rows"]
    assert len(data) == expected[name]["rows_complete_on_features"]
    assert data.features == expected[name]["features"]


@pytest.mark.parametrize(
    ("name", "dimensions", "scale", "metric"),
    [
        ("pbmc68k_reduced.h5ad", 50, "none", "euclidean"),
        ("articles_embeddings.parquet", 384, "none", "cosine"),
        ("Dry_Bean_Dataset.xlsx", 16, "standard", "euclidean"),
        ("mammoth_3d.json", 3, "none", "euclidean"),
        ("test_glove.txt", 50, "none", "euclidean"),
        ("counts.rpkm", 12, "standard", "euclidean"),
    ],
)
def test_shape_and_defaults(real, expected, name, dimensions, scale, metric):
    data = mapcheck.load(real / name)
    assert data.matrix.shape == (expected[name]["rows"], dimensions)
    assert (data.scale, data.metric) == (scale, metric)


def test_files_of_annotations(real):
    words = mapcheck.load(real / "vectors.tsv", meta=real / "metadata.tsv")
    assert (words.matrix.shape, words.ids[:2]) == ((9999, 16), ["[UNK]", "the"])
    blood = mapcheck.load(real / "pbmc_3500_pcs.tsv.gz", meta=real / "pbmc_3500_meta.tsv.gz")
    assert blood.dataset.table["donor"].value_counts().to_dict() == {"A": 500, "B": 2000, "C": 1000}
    mice = mapcheck.load(real / "counts.rpkm", meta=real / "mouse_exp_design.csv", transpose=True)
    assert (mice.ids[0], mice.dataset.table["replicate"][0]) == ("sample2", 2)
    assert mice.matrix.shape == (12, 38_828 - 12_616)
