"""Data that comes as several files: 10x matrices, Zarr stores and Parquet parts."""

import gzip
import io
import shutil
import tarfile
import zipfile

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import zarr
from scipy import io as scipy_io
from scipy import sparse

import mapcheck
from mapcheck import InputError
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.loading import read_dataset
from mapcheck.compute.data.readers.dispatch import is_one_source

COUNTS = np.random.default_rng(0).poisson(1, (30, 12))
CELLS = [f"AAC{n}-1" for n in range(30)]
GENES = tuple(f"G{n}" for n in range(12))
TYPES = ["Gene Expression"] * 9 + ["Antibody Capture"] * 3


def write_tenx(folder, prefix="", genes="features", packed=True, types=None, counts=COUNTS):
    matrix = io.BytesIO()
    scipy_io.mmwrite(matrix, sparse.coo_array(counts.T))
    kinds = [f"\t{kind}" for kind in types] if types else [""] * 12
    files = {
        "matrix.mtx": matrix.getvalue(),
        "barcodes.tsv": "\n".join(CELLS).encode(),
        f"{genes}.tsv": "".join(
            f"ENS{name}\t{name}{kind}\n" for name, kind in zip(GENES, kinds, strict=True)
        ).encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        path = folder / f"{prefix}{name}{'.gz' * packed}"
        path.write_bytes(gzip.compress(contents) if packed else contents)
    return folder


def write_h5(path, version, indices=None):
    matrix = sparse.csr_array(COUNTS)
    lists = {"gene_names": GENES, "genes": GENES}
    if version == 3:
        lists = {"features/name": GENES, "features/feature_type": TYPES}
    with h5py.File(path, "w") as file:
        group = file.create_group("matrix" if version == 3 else "GRCh38")
        group["data"], group["indptr"], group["shape"] = matrix.data, matrix.indptr, (12, 30)
        group["indices"] = matrix.indices if indices is None else matrix.indices + indices
        for name, words in {"barcodes": CELLS, **lists}.items():
            group[name] = np.array(words, "S")
    return path


def archived(folder, kind):
    return shutil.make_archive(str(folder.parent / "packed"), kind, folder.parent, folder.name)


SOURCES = {
    "folder": write_tenx,
    "version 2": lambda f: write_tenx(f, genes="genes", packed=False),
    "from GEO": lambda f: write_tenx(f, prefix="GSM123_day3_"),
    "by its matrix": lambda f: (
        write_tenx(write_tenx(f, "a_", counts=COUNTS + 1), "b_") / "b_matrix.mtx.gz"
    ),
    "nested in a zip": lambda f: archived(write_tenx(f / "outs" / "hg19").parents[1], "zip"),
    "tar.gz": lambda f: archived(write_tenx(f), "gztar"),
    "beside the raw": lambda f: (
        write_tenx(f / "filtered") and write_tenx(f / "raw", counts=COUNTS + 1).parent
    ),
    "h5": lambda f: write_h5(f, 2),
}


@pytest.mark.parametrize("name", SOURCES)
def test_10x_gives_sparse_cells_by_genes(tmp_path, name):
    data = read_dataset(SOURCES[name](tmp_path / "sample"))
    counts = data.vectors["X"]
    assert (data.about.format, data.about.doubts, counts.parts) == ("10x", (), GENES)
    assert data.table["obs_names"].tolist() == CELLS
    assert counts.values.dtype == np.float32
    assert np.array_equal(counts.values.toarray(), COUNTS)


@pytest.mark.parametrize("write", [lambda p: write_h5(p, 3), lambda p: write_tenx(p, types=TYPES)])
def test_antibodies_are_a_sheet_apart_from_the_genes(tmp_path, write):
    path = write(tmp_path / "sample")
    genes, others = read_dataset(path), read_dataset(path, Reading(sheet="antibody capture"))
    assert np.array_equal(genes.vectors["X"].dense(), COUNTS[:, :9])
    assert "also has 3 of 'Antibody Capture'" in genes.about.notes[0]
    assert others.vectors["X"].parts == GENES[9:]


def test_empty_droplets_raise_a_doubt(tmp_path):
    data = read_dataset(write_tenx(tmp_path, counts=COUNTS * (np.arange(30) < 10)[:, None]))
    assert data.table["obs_names"].tolist() == CELLS[:10]
    assert "Left out 20 of 30 barcodes" in data.about.doubts[0]


def test_10x_files_that_do_not_fit_are_refused(tmp_path):
    with pytest.raises(InputError, match="12 by 20, but there are 12 features and 30 barcodes"):
        read_dataset(write_tenx(tmp_path / "a", counts=COUNTS[:20]))
    with pytest.raises(InputError, match=r"10x matrices 'a_matrix\.mtx\.gz', 'b_matrix"):
        read_dataset(write_tenx(write_tenx(tmp_path / "b", "a_"), "b_"))
    with pytest.raises(InputError, match="10x file is damaged"):
        read_dataset(write_h5(tmp_path / "c.h5", 3, indices=500))
    (tmp_path / "a" / "barcodes.tsv.gz").unlink()
    with pytest.raises(InputError, match=r"needs matrix\.mtx, barcodes\.tsv and features"):
        read_dataset(tmp_path / "a")


def test_a_lone_matrix_is_read_as_it_lies_with_a_doubt(tmp_path):
    scipy_io.mmwrite(tmp_path / "m.mtx", sparse.coo_array(COUNTS))
    data = read_dataset(tmp_path / "m.mtx")
    assert np.array_equal(data.vectors["X"].dense(), COUNTS)
    assert "does not say what its rows are" in data.about.doubts[0]


def test_a_matrix_with_a_rough_end_does_not_crash(tmp_path):
    text = "%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 1 1\n2 2 1.5 "
    (tmp_path / "m.mtx").write_text(text)
    assert read_dataset(tmp_path / "m.mtx").vectors["X"].dense().tolist() == [[1, 0], [0, 1.5]]
    (tmp_path / "m.mtx").write_text(text + "\0\n")
    with pytest.raises(InputError, match="damaged"):
        read_dataset(tmp_path / "m.mtx")


@pytest.mark.filterwarnings("ignore")
def test_a_zarr_store_is_found_inside_a_zip(tmp_path):
    store = tmp_path / "a.zarr"
    obs, var = (pd.DataFrame(index=pd.Index(names, dtype=object)) for names in (CELLS, GENES))
    group = zarr.open_group(store, mode="w")
    for key, value in {"X": COUNTS / 2, "obs": obs, "var": var}.items():
        anndata.io.write_elem(group, key, value)
    at_the_top = shutil.make_archive(str(tmp_path / "flat"), "zip", store)
    for path in (store, archived(store, "zip"), at_the_top):
        data = read_dataset(path)
        assert data.about.format == "zarr"
        assert np.array_equal(data.vectors["X"].dense(), COUNTS / 2)


def test_parquet_partitions_are_one_table(blobs, tmp_path):
    folder = tmp_path / "trees"
    blobs.assign(plot=np.arange(120) // 60).to_parquet(folder, partition_cols=["plot", "kind"])
    for name in ("_SUCCESS", "._SUCCESS.crc", "plot=0/.part-0.parquet.crc"):
        (folder / name).touch()
    for path in (folder, archived(folder, "zip")):
        data = mapcheck.load(path)
        assert (data.annotations, data.dataset.about.format) == (["plot", "kind"], "parquet")
        assert data.dataset.table["kind"].tolist() == blobs["kind"].tolist()
        assert np.array_equal(data.matrix, mapcheck.load(blobs).matrix)


def test_parts_are_read_in_their_order_and_must_agree(blobs, tmp_path, monkeypatch):
    for number in range(12):
        blobs[10 * number :][:10].to_parquet(tmp_path / f"part.{number}.parquet", index=False)
    assert read_dataset(tmp_path).table["tag"].tolist() == blobs["tag"].tolist()
    blobs.drop(columns="mass").to_parquet(tmp_path / "part.12.parquet")
    with pytest.raises(InputError, match="not parts of one table: only one has 'mass'"):
        read_dataset(tmp_path)
    monkeypatch.setenv("MAPCHECK_MAX_BYTES", "10KB")
    with pytest.raises(InputError, match="The folder is larger than the limit"):
        read_dataset(tmp_path)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("matrix.mtx.gz barcodes.tsv.gz features.tsv.gz .DS_Store", True),
        ("a.zarr/.zgroup a.zarr/obs/.zgroup a.zarr/var/.zgroup", True),
        ("train-00000-of-00002.parquet train-00001-of-00002.parquet", True),
        ("data.parquet labels.parquet", False),
        ("data.parquet labels.csv", False),
        ("vectors.tsv metadata.tsv", False),
    ],
)
def test_which_files_belong_together(names, expected):
    assert is_one_source(names.split()) == expected


def test_nothing_is_unpacked_outside_its_folder(blobs_csv, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo(str(tmp_path / "out.csv")), blobs_csv.read_text())
    with pytest.raises(InputError, match="points outside"):
        read_dataset(tmp_path / "a.zip")
    assert not (tmp_path / "out.csv").exists()
    link = tarfile.TarInfo("t.csv")
    link.type, link.linkname = tarfile.SYMTYPE, str(blobs_csv)
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(link)
    with pytest.raises(InputError, match="holds nothing"):
        read_dataset(tmp_path / "a.tar")


def test_real_10x_files_agree(shared):
    one, other = (read_dataset(shared / "real" / name) for name in ("tenx.h5", "tenx"))
    assert one.vectors["X"].values.shape == (1107, 507)
    assert one.vectors["X"].parts == other.vectors["X"].parts
    assert np.array_equal(one.vectors["X"].dense(), other.vectors["X"].dense())
    pd.testing.assert_frame_equal(one.table, other.table)
