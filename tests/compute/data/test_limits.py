import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError

FRAME = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (600, 8)) / 2).add_prefix("f")
WRITERS = {
    "t.csv": lambda path: FRAME.to_csv(path, index=False),
    "t.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "t.parquet": FRAME.to_parquet,
    "t.feather": FRAME.to_feather,
    "t.json": lambda path: FRAME.to_json(path, orient="records"),
    "t.npy": lambda path: np.save(path, FRAME.to_numpy()),
    "t.npz": lambda path: np.savez_compressed(path, FRAME.to_numpy()),
}


@pytest.mark.parametrize("name", WRITERS)
def test_rows_and_columns_are_limited_exactly(tmp_path, monkeypatch, name):
    WRITERS[name](tmp_path / name)
    for variable, most in (("MAPCHECK_MAX_ROWS", 600), ("MAPCHECK_MAX_COLUMNS", 8)):
        monkeypatch.setenv(variable, str(most - 1))
        with pytest.raises(InputError, match=f"limit.* {most - 1}.*{variable}"):
            mapcheck.load(tmp_path / name)
        monkeypatch.setenv(variable, str(most))
        assert len(mapcheck.load(tmp_path / name)) == 600


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.npz", "t.csv.gz"])
def test_the_unpacked_size_counts(tmp_path, monkeypatch, name):
    path = tmp_path / name
    WRITERS.get(name, lambda p: p.write_bytes(gzip.compress(FRAME.to_csv().encode())))(path)
    monkeypatch.setenv("MAPCHECK_MAX_BYTES", str(path.stat().st_size))
    with pytest.raises(InputError, match=r"larger than the limit.*MAPCHECK_MAX_BYTES") as refusal:
        mapcheck.load(path)
    assert "The file is larger" not in str(refusal.value)


def test_a_limit_takes_units_and_refuses_nonsense(blobs_csv, monkeypatch):
    monkeypatch.setenv("MAPCHECK_MAX_BYTES", "2 kb")
    with pytest.raises(InputError, match="limit of 2 KB"):
        mapcheck.load(blobs_csv)
    monkeypatch.setenv("MAPCHECK_MAX_BYTES", "lots")
    with pytest.raises(InputError, match="MAPCHECK_MAX_BYTES is 'lots'"):
        mapcheck.load(blobs_csv)


@pytest.mark.parametrize("cell", ["ZZ100000", "XFD5000", "XFD1048576"])
def test_a_stray_cell_is_left_out_and_named(tmp_path, cell):
    with pd.ExcelWriter(tmp_path / "t.xlsx", engine="xlsxwriter") as book:
        FRAME[:50].to_excel(book, sheet_name="Data", index=False)
        book.sheets["Data"].write(cell, "x")
    data = mapcheck.load(tmp_path / "t.xlsx")
    assert data.matrix.shape == (50, 8)
    assert f"1 cell far from the table, from {cell}" in data.warnings[0]


@pytest.mark.parametrize("start", [b"a,b\n", b"[1,", b"\xff\xfe"])
def test_an_endless_line_is_refused(tmp_path, start):
    (tmp_path / "t.csv").write_bytes(start + b"1.5," * 6_000_000)
    with pytest.raises(InputError, match=r"Line \d is longer than the limit of 16 MB"):
        mapcheck.load(tmp_path / "t.csv")


def test_too_many_rows_are_refused_before_all_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setenv("MAPCHECK_MAX_ROWS", "1000")
    # Its end is missing, which is never found out.
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 3_000_000, 1)[:-20])
    with pytest.raises(InputError, match="limit of 1,000 rows"):
        mapcheck.load(tmp_path / "t.csv.gz")


def test_a_declared_shape_is_checked_before_it_is_allocated(tmp_path):
    with (tmp_path / "t.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**7, 10**5)}
        np.lib.format.write_array_header_1_0(file, header)
    with zipfile.ZipFile(tmp_path / "t.npz", "w") as archive:
        archive.write(tmp_path / "t.npy", "X.npy")
    for name in ("t.npy", "t.npz"):
        with pytest.raises(InputError, match=r"declares the shape \(10000000, 100000\)"):
            mapcheck.load(tmp_path / name)
    (tmp_path / "t.mtx").write_text("%%MatrixMarket matrix array real general\n9000 9000\n1\n")
    with pytest.raises(InputError, match="promises 81,000,000 numbers"):
        mapcheck.load(tmp_path / "t.mtx")


def test_huge_lists_in_parquet_are_named(tmp_path):
    pd.DataFrame({"v": list(np.zeros((5, 200_000)))}).to_parquet(tmp_path / "t.parquet")
    with pytest.raises(InputError, match=r"lists in 'v' hold about 200,000.*MAPCHECK_MAX_COLUMNS"):
        mapcheck.load(tmp_path / "t.parquet")
