"""The formats of cytometry, machine learning and statistics packages."""

import gzip
import json

import flowio
import numpy as np
import pandas as pd
import pyreadstat
import pytest
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

import mapcheck
from mapcheck import InputError
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.loading import read_dataset

VALUES = np.random.default_rng(1).normal(size=(30, 4)).round(3)
FRAME = pd.DataFrame(VALUES, columns=list("abcd"))


def roles_of(data):
    return {column.name: column.role for column in data.about.columns}


def write_fcs(path, events=VALUES, **text):
    with path.open("wb") as file:
        channels, markers = ["FSC-A", "FITC-A", "FITC-H", "PE-A"], ["size", "CD3", "CD3", "CD4"]
        flowio.create_fcs(file, events.ravel().tolist(), channels, markers, text)
    return path


def test_fcs_channels_are_named_by_marker_and_compensated(tmp_path):
    recorded = VALUES.copy()
    recorded[:, [1, 3]] = VALUES[:, [1, 3]] @ [[1, 0.2], [0.05, 1]]
    path = write_fcs(tmp_path / "t.fcs", recorded, spillover="2,FITC-A,PE-A,1,0.2,0.05,1")
    data = read_dataset(path)
    assert list(data.table) == ["FSC-A", "CD3 (FITC-A)", "CD3 (FITC-H)", "CD4"]
    assert np.allclose(data.table, VALUES, atol=1e-6)
    assert "Compensated 2 channels" in data.about.notes[0]
    assert np.allclose(read_dataset(path, Reading(sheet="uncompensated")).table, recorded)


@pytest.mark.parametrize("text", [{}, {"spillover": "2,FL1,FL2,1,0.2,0.05,1"}])
def test_fcs_without_a_fitting_spillover_matrix_is_read_as_recorded(tmp_path, text):
    data = read_dataset(write_fcs(tmp_path / "t.fcs", **text))
    assert np.allclose(data.table, VALUES)
    assert data.about.notes[0].startswith("Not compensated")


ARFF = """% A comment
@RELATION two words
@attribute\t'leaf size'\tREAL [0,9]
@attribute count integer
@attribute grade{1, 2, 3}
@attribute seen date "yyyy-MM-dd"
@attribute remark string
@DATA
1.5, 2.5, 1, 2024-01-31, 'a, b'
% Another
?,4,3,2024-02-01,c
2.5,6,?,?,d
"""


def test_dense_arff(tmp_path):
    (tmp_path / "t.txt").write_text(ARFF + ARFF.split("@DATA\n")[1] * 3, newline="\r\n")
    data = read_dataset(tmp_path / "t.txt")
    first = [1.5, 2.5, "1", pd.Timestamp("2024-01-31"), "a, b"]
    assert (data.about.format, data.table.iloc[0].tolist()) == ("arff", first)
    assert data.table.isna().sum().tolist() == [4, 0, 4, 4, 0]
    assert [column.kind for column in data.about.columns[:3]] == ["number", "number", "category"]


def test_arff_with_tabs_between_values(tmp_path):
    (tmp_path / "t").write_text("@relation r\n@attribute a real\n@attribute b real\n@data\n1\t2\n")
    assert read_dataset(tmp_path / "t").table.to_numpy().tolist() == [[1, 2]]


def test_sparse_arff_stays_sparse_and_omits_the_first_level(tmp_path):
    head = "".join(f"@attribute w{n} numeric\n" for n in range(3)) + "@attribute class {a,b}\n"
    (tmp_path / "t.arff").write_text(f"@relation r\n{head}@data\n{{0 2, 3 b}}\n{{}}\n{{2 5}}\n")
    data = read_dataset(tmp_path / "t.arff")
    assert data.vectors["X"].values.toarray().tolist() == [[2, 0, 0], [0, 0, 0], [0, 0, 5]]
    assert data.table["class"].tolist() == ["b", "a", "a"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1,2,7,?,x", "Line 13 has a value that"), ("1,2", "Line 13 does not have one value")],
)
def test_a_bad_line_of_arff_is_named(tmp_path, row, cause):
    (tmp_path / "t.arff").write_text(ARFF + row)
    with pytest.raises(InputError, match=cause):
        read_dataset(tmp_path / "t.arff")


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_has_a_label_beside_its_features(tmp_path, zero_based):
    path, labels = tmp_path / "t.txt", np.arange(30) % 3 - 1
    dump_svmlight_file(
        VALUES, labels, str(path), zero_based=zero_based, query_id=labels + 5, comment="Leaves"
    )
    data = mapcheck.load(path, scale="none")
    assert np.allclose(data.matrix, VALUES)
    assert data.annotations == ["label", "query id"]
    assert data.dataset.table["label"].tolist() == labels.tolist()


def test_sparse_libsvm_with_several_labels_and_comments(tmp_path):
    lines = [f"1,{n % 2 + 2} {n + 1}:1.5 400:2 # doc{n}\n" for n in range(9)]
    (tmp_path / "t.svm.gz").write_bytes(gzip.compress("".join(lines).encode()))
    data = read_dataset(tmp_path / "t.svm.gz")
    matrix = data.vectors["X"].values
    assert (sparse.issparse(matrix), matrix.shape, matrix[3, 3]) == (True, (9, 400), 1.5)
    assert data.table.loc[1, ["label", "comment"]].tolist() == ["1, 3", "doc1"]


def test_times_of_day_are_not_libsvm(tmp_path):
    (tmp_path / "t.txt").write_text("".join(f"{n} 10:{n:02} 11:30\n" for n in range(20)))
    assert read_dataset(tmp_path / "t.txt").about.format == "text"


def test_safetensors_are_sheets(tmp_path):
    tensors = {"emb": VALUES.astype("f2"), "y": np.arange(30) % 3, "test": VALUES[:9].copy()}
    save_file(tensors, tmp_path / "t.bin")
    data = read_dataset(tmp_path / "t.bin")
    assert np.array_equal(data.vectors["emb"].values, VALUES.astype("f2"))
    assert (data.about.sheets, roles_of(data)["y"]) == (("emb", "test"), "annotation")
    assert len(read_dataset(tmp_path / "t.bin", Reading(sheet="test")).table) == 9


def test_bfloat16(tmp_path):
    values = (np.arange(40, dtype="<f4").reshape(10, 4) - 7) / 4
    about = json.dumps({"e": {"dtype": "BF16", "shape": [10, 4], "data_offsets": [0, 80]}})
    halves = values.view("<u2")[:, 1::2].tobytes()
    (tmp_path / "t").write_bytes(len(about).to_bytes(8, "little") + about.encode() + halves)
    assert np.array_equal(read_dataset(tmp_path / "t").vectors["e"].values, values)


@pytest.mark.parametrize(("kind", "write"), [("spss", "write_sav"), ("stata", "write_dta")])
def test_value_labels_become_ordered_categories(tmp_path, kind, write):
    frame = FRAME.assign(
        pain=np.arange(30) % 3, age=[99, *range(60, 2, -2)], seen=pd.Timestamp(2024, 1, 31)
    )
    labels = {"pain": {0: "none", 1: "some", 2: "bad"}, "age": {99: "Refused", 60: "60 or more"}}
    getattr(pyreadstat, write)(frame, tmp_path / "t", variable_value_labels=labels)
    data = read_dataset(tmp_path / "t")
    assert (data.about.format, data.about.columns[4].order) == (kind, ("none", "some", "bad"))
    assert data.table.iloc[1].tolist() == [*VALUES[1], "some", 60, pd.Timestamp(2024, 1, 31)]
    assert np.flatnonzero(data.table["age"].isna()).tolist() == [0]
    assert "'Refused' count as missing, in 'age'" in data.about.notes[0]
    assert "only some of their values have labels: 'age'" in data.about.notes[1]


def test_declared_missing_values_are_blank(tmp_path):
    frame = FRAME.assign(a=[-9, *VALUES[1:, 0]])
    pyreadstat.write_sav(frame, tmp_path / "t.zsav", compress=True, missing_ranges={"a": [-9]})
    assert read_dataset(tmp_path / "t.zsav").table.isna().sum().tolist() == [1, 0, 0, 0]


WRITERS = {
    "old.dta": lambda path: FRAME.to_stata(path, write_index=False, version=114),
    "new.dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "5.xpt": lambda path: pyreadstat.write_xport(FRAME, path, file_format_version=5),
    "8.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "t.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "t.fcs": write_fcs,
    "t.safetensors": lambda path: save_file({"x": VALUES}, path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_whole_files_are_read_and_cut_or_oversized_ones_refused(tmp_path, monkeypatch, name):
    WRITERS[name](path := tmp_path / name)
    data = read_dataset(path)
    assert np.allclose(data.vectors["x"].values if data.vectors else data.table, VALUES)
    monkeypatch.setenv("MAPCHECK_MAX_ROWS", "29")
    with pytest.raises(InputError, match="limit of 29 rows"):
        read_dataset(path)
    monkeypatch.delenv("MAPCHECK_MAX_ROWS")
    path.write_bytes(path.read_bytes()[:600])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_dataset(path)


@pytest.mark.parametrize(
    ("name", "rows", "columns"), [("fortessa.fcs", 11_585, 11), ("vehicle.arff", 846, 19)]
)
def test_real_files(shared, name, rows, columns):
    assert read_dataset(shared / "real" / name).table.shape == (rows, columns)
