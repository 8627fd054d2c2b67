import json
import warnings

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mapcheck
from mapcheck import InputError

VALUES = np.random.default_rng(2).normal(size=(40, 24)).round(5)
WORDS = ["the", "#", '"', ",", "nan", "null", "1990", "total", "né", *(f"w{n}" for n in range(31))]


def articles(cell):
    lengths = np.random.default_rng(0).integers(100, 9000, 40)
    vectors = [cell(row) for row in VALUES]
    return pd.DataFrame({"chars": lengths, "embedding": vectors, "topic": ["a", "b"] * 20})


SPELLINGS = {
    "list": lambda row: str(row.tolist()),
    "numpy": str,
    "numpy scalars": lambda row: str(list(row)),
    "repr": repr,
    "tuple": lambda row: str(tuple(row.tolist())),
    "postgres": lambda row: "{" + ",".join(map(str, row)) + "}",
    "spaces": lambda row: " ".join(map(str, row)),
    "commas": lambda row: ",".join(map(str, row)),
}


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_vectors_written_as_text(tmp_path, spelling, separator):
    articles(SPELLINGS[spelling]).to_csv(tmp_path / "t.csv", sep=separator, index=False)
    data = mapcheck.load(tmp_path / "t.csv")
    assert (data.features, data.annotations) == (["embedding"], ["chars", "topic"])
    assert np.array_equal(data.matrix, VALUES)


@pytest.mark.parametrize("cell", [list, np.array])
def test_vectors_as_lists_with_one_missing_and_one_short(tmp_path, cell):
    frame = articles(cell)
    frame.at[3, "embedding"], frame.at[5, "embedding"] = None, cell(VALUES[5, :7])
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    for source in (frame, tmp_path / "t.parquet", tmp_path / "t.jsonl"):
        data = mapcheck.load(source)
        assert np.array_equal(data.matrix, np.delete(VALUES, [3, 5], axis=0))
        assert "1 vector without the usual 24 numbers" in data.warnings[0]
        assert "row 4, 6" in data.warnings[1]


def test_vectors_that_numpy_cut_short_are_refused():
    with pytest.raises(InputError, match="'embedding' were cut short"):
        mapcheck.load(articles(lambda row: np.array2string(row, threshold=5)))


def test_lists_of_words_or_of_any_length_are_not_vectors(blobs):
    blobs["tags"] = [["a", "b"]] * 60 + [["c"]] * 60
    blobs["visits"] = [list(range(2 + n % 5)) for n in range(120)]
    assert mapcheck.load(blobs).annotations == ["kind", "tags", "visits"]


def test_vectors_by_key(tmp_path):
    (tmp_path / "t.json").write_text(json.dumps(dict(zip(WORDS, VALUES.tolist(), strict=True))))
    data = mapcheck.load(tmp_path / "t.json")
    assert np.array_equal(data.matrix, VALUES)
    assert data.ids[0] == "the"


@pytest.mark.parametrize("first_line", ["", "40 24\n"])
@pytest.mark.parametrize("ending", ["\n", " \n", "\r\n"])
def test_word_vectors(tmp_path, first_line, ending):
    lines = (
        " ".join([word, *map(str, row)]) + ending for word, row in zip(WORDS, VALUES, strict=True)
    )
    (tmp_path / "t.vec").write_bytes((first_line + "".join(lines)).encode())
    data = mapcheck.load(tmp_path / "t.vec")
    assert (data.ids, data.warnings) == (WORDS, ())
    assert np.array_equal(data.matrix, VALUES)


@pytest.fixture
def projector(tmp_path):
    np.savetxt(tmp_path / "vectors.tsv", VALUES, delimiter="\t")

    def load(lines):
        (tmp_path / "metadata.tsv").write_bytes("".join(f"{line}\n" for line in lines).encode())
        return mapcheck.load(tmp_path / "vectors.tsv", meta=tmp_path / "metadata.tsv")

    return load


def test_tensorboard_labels_are_any_line_at_all(projector):
    labels = ["[UNK]", "", "\x85", "a, b", *WORDS[:36]]
    assert projector(labels).dataset.table["label"].tolist() == labels


def test_tensorboard_metadata_with_a_header(projector):
    data = projector(["word\tcount", *(f"{word}\t{n % 7}" for n, word in enumerate(WORDS))])
    assert (data.ids[:4], data.annotations) == (WORDS[:4], ["count"])
    assert projector(["kind", *"ab" * 20]).dataset.table["kind"].tolist() == list("ab" * 20)


def test_a_header_is_not_made_a_row_to_fit(projector):
    with pytest.raises(InputError, match="40 rows and the annotations have 39"):
        projector(["kind", *"abc" * 13])


def cells(x, **obsm):
    names = pd.Index([f"c{n}" for n in range(x.shape[0])], dtype=object)
    kinds = pd.Categorical.from_codes(np.arange(len(names)) % 2, pd.Index(["T", "B"], dtype=object))
    obs = pd.DataFrame({"type": kinds, "n_genes": np.arange(len(names)) ** 2}, index=names)
    genes = pd.Index([f"g{n}" for n in range(x.shape[1])], dtype=object)
    return anndata.AnnData(x, obs=obs, var=pd.DataFrame(index=genes), obsm=obsm)


def saved(data, folder):
    # This anndata cannot write pandas's own strings.
    with warnings.catch_warnings(action="ignore"), pd.option_context("future.infer_string", False):
        data.write_h5ad(folder / "t.h5ad")
    return folder / "t.h5ad"


@pytest.mark.parametrize("layout", [np.array, sparse.csr_matrix, sparse.csc_matrix])
def test_h5ad_without_components_uses_x(tmp_path, layout):
    source = cells(layout(VALUES.clip(0)))
    for data in map(mapcheck.load, (source, saved(source, tmp_path))):
        assert np.array_equal(data.matrix, VALUES.clip(0))
        assert (data.annotations, data.ids[1]) == (["type", "n_genes"], "c1")


def test_h5ad_prefers_its_components_and_brings_its_map(tmp_path):
    path = saved(
        cells(VALUES, X_pca=VALUES[:, :6], X_umap=VALUES[:, 8:10], X_scVI=VALUES[:, 9:]), tmp_path
    )
    data = mapcheck.load(path)
    assert np.array_equal(data.matrix, VALUES[:, :6])
    assert np.array_equal(data.own_map, VALUES[:, 8:10])
    assert mapcheck.load(path, features="X").matrix.shape == (40, 24)
    assert mapcheck.load(path, features="x_scvi", map="X_umap").features == ["obsm/X_scVI"]
    with pytest.raises(InputError, match="6 dimensions, but a map has two"):
        mapcheck.load(path, features="X", map="obsm/X_pca")


def test_other_hdf5_is_named(tmp_path):
    with h5py.File(tmp_path / "t.h5", "w") as file:
        file["values"] = VALUES
    with pytest.raises(InputError, match="HDF5, but not AnnData"):
        mapcheck.load(tmp_path / "t.h5")
