import bz2
import gzip
import json
import lzma
import pickle
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
from scipy import sparse

import mapcheck
from mapcheck import InputError

FEATURES = ["length", "width", "depth", "mass"]


def packed(module):
    return lambda frame, path: path.write_bytes(module.compress(frame.to_csv(index=False).encode()))


def zipped(frame, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("folder/trees.csv", frame.to_csv(index=False))
        archive.writestr("__MACOSX/._trees.csv", "x")


def dumped(shape):
    return lambda frame, path: path.write_text(json.dumps(shape(frame), indent=1))


def records(frame):
    return frame.to_dict("records")


def streamed(frame, path):
    table = pa.Table.from_pandas(frame)
    with pa.ipc.new_stream(str(path), table.schema) as writer:
        writer.write(table)


WRITERS = {
    "t.xlsx": lambda f, p: f.to_excel(p, index=False),
    "offset.xlsx": lambda f, p: f.to_excel(p, index=False, startrow=3, startcol=2),
    "index.xlsx": lambda f, p: f.to_excel(p),
    "pasted.xlsx": lambda f, p: pd.Series(f.to_csv(index=False).split()).to_excel(
        p, index=False, header=False
    ),
    "really-text.xls": lambda f, p: f.to_csv(p, sep="\t", index=False),
    "t.parquet": lambda f, p: f.to_parquet(p),
    "indexed.parquet": lambda f, p: f.set_index("tag").to_parquet(p),
    "nullable.parquet": lambda f, p: f.convert_dtypes().astype({"kind": "category"}).to_parquet(p),
    "no-suffix": lambda f, p: f.to_parquet(p),
    "t.feather": lambda f, p: f.to_feather(p),
    "t.arrows": streamed,
    **{
        f"{orient}.json": lambda f, p, orient=orient: f.to_json(p, orient=orient)
        for orient in ("records", "columns", "index", "split", "table")
    },
    "by-id.json": lambda f, p: f.set_index("tag").to_json(p, orient="index"),
    "by-column-and-id.json": lambda f, p: f.set_index("tag").to_json(p),
    "lists.json": dumped(lambda f: f.to_dict("list")),
    "rows.json": dumped(lambda f: [list(f.columns), *f.to_numpy().tolist()]),
    "wrapped.json": dumped(lambda f: {"page": 1, "units": ["m"], "result": {"rows": records(f)}}),
    "t.jsonl": lambda f, p: f.to_json(p, orient="records", lines=True),
    "lines.json": lambda f, p: f.to_json(p, orient="records", lines=True),
    "t.jsonl.gz": lambda f, p: f.to_json(p, orient="records", lines=True),
    "t.csv.gz": packed(gzip),
    "unmarked.csv": packed(gzip),
    "t.csv.bz2": packed(bz2),
    "t.csv.xz": packed(lzma),
    "t.zip": zipped,
    "records.npy": lambda f, p: np.save(
        p, f.to_records(index=False, column_dtypes={"tag": "U4", "kind": "S5"})
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_reference(blobs, tmp_path, name):
    WRITERS[name](blobs, tmp_path / name)
    data = mapcheck.load(tmp_path / name)
    assert (data.features, data.annotations) == (FEATURES, ["kind"])
    assert data.dataset.table["kind"].tolist() == blobs["kind"].tolist()
    assert "t007" in data.dataset.table[data.having("id")].iloc[7].tolist()
    assert np.array_equal(data.matrix, mapcheck.load(blobs).matrix)


@pytest.mark.parametrize(
    "name", ["t.xlsx", "t.parquet", "t.feather", "records.json", "t.zip", "records.npy"]
)
def test_a_file_cut_short_is_refused(blobs, tmp_path, name):
    path = tmp_path / name
    WRITERS[name](blobs, path)
    path.write_bytes(path.read_bytes()[:1500])
    with pytest.raises(InputError, match=f"{name}.*(cannot be read|damaged|broken)"):
        mapcheck.load(path)


def test_tables_in_memory(blobs):
    expected = mapcheck.load(blobs).matrix
    for source in (pa.Table.from_pandas(blobs), blobs.convert_dtypes(dtype_backend="pyarrow")):
        assert np.array_equal(mapcheck.load(source).matrix, expected)


def test_nested_records_are_flattened(blobs, tmp_path):
    rows = [{"tag": r["tag"], "size": {n: r[n] for n in FEATURES}} for r in records(blobs)]
    (tmp_path / "t.json").write_text(json.dumps(rows))
    pd.DataFrame(rows).to_parquet(tmp_path / "t.parquet")
    for name in ("t.json", "t.parquet"):
        assert set(mapcheck.load(tmp_path / name).features) == {f"size.{n}" for n in FEATURES}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1}\n{"a": 2}\n{"a": }\n', "broken at line 3"),
        ("[[1, 2], [3]]", "Row 2 has 1 values, but row 1 has 2"),
        ('{"a": 1}', "holds no table"),
        ("[]", "no rows"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_json_that_is_no_table(tmp_path, text, cause):
    (tmp_path / "t.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        mapcheck.load(tmp_path / "t.json")


@pytest.fixture
def workbook(blobs, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Read me").write_column(0, 0, ["About", "these data"])
        for name, frame in (("Spring", blobs.head(100)), ("Autumn", blobs)):
            sheet = book.add_worksheet(name)
            sheet.merge_range(0, 0, 0, 3, f"Survey, {name}")
            sheet.write_row(2, 0, [*frame.columns, "seen"])
            day = book.add_format({"num_format": "dd/mm/yy"})
            for number, row in enumerate(frame.to_numpy().tolist(), 3):
                sheet.write_row(number, 0, row)
                sheet.write_datetime(number, 6, pd.Timestamp(2024, 1, 1 + number % 9), day)
            sheet.write_formula(5, 5, "=1/0", None, "#DIV/0!")
            sheet.write_row(len(frame) + 4, 0, ["Total", "", 1, 2, 3, 4])
    return tmp_path / "book.xlsx"


def test_the_first_sheet_with_a_table_is_read_and_named(workbook):
    data = mapcheck.load(workbook)
    assert (len(data), data.features) == (100, FEATURES)
    assert "Read the sheet 'Spring'. The workbook also has 'Read me', 'Autumn'" in data.warnings[0]
    assert data.dataset.table["seen"][0] == pd.Timestamp(2024, 1, 4)
    assert data.dataset.table["mass"].isna().sum() == 1


def test_a_sheet_is_chosen_by_name_or_number(workbook):
    assert (
        len(mapcheck.load(workbook, sheet="autumn")) == len(mapcheck.load(workbook, sheet=3)) == 120
    )
    with pytest.raises(InputError, match=r"no sheet 'Winter'\. It has 'Read me', 'Spring'"):
        mapcheck.load(workbook, sheet="Winter")


VALUES = np.random.default_rng(1).normal(size=(30, 20))


@pytest.mark.parametrize("kind", ["<f8", ">f8", "f4", "f2"])
def test_npy(tmp_path, kind):
    np.save(tmp_path / "t.npy", np.asfortranarray(VALUES.astype(kind)))
    assert np.array_equal(mapcheck.load(tmp_path / "t.npy").matrix, VALUES.astype(kind))


def test_a_stack_of_images_has_a_row_for_each(tmp_path):
    np.save(tmp_path / "t.npy", VALUES.reshape(30, 4, 5))
    data = mapcheck.load(tmp_path / "t.npy")
    assert np.array_equal(data.matrix, VALUES)
    assert "(30, 4, 5)" in data.warnings[0]


def test_npz(tmp_path):
    names = np.array([object()] * 30)
    extras = {"y": np.arange(30) % 3, "umap": VALUES[:, :2], "test": VALUES[:9], "names": names}
    np.savez_compressed(tmp_path / "t.npz", **extras, X=VALUES)
    data = mapcheck.load(tmp_path / "t.npz")
    assert (data.features, data.annotations, data.choices.map) == (["X"], ["y"], ("umap",))
    assert np.array_equal(data.matrix, VALUES)
    assert "unpickled: 'names'" in data.warnings[0]
    assert "other numbers of rows: 'test'" in data.warnings[1]
    assert len(mapcheck.load(tmp_path / "t.npz", sheet="test")) == 9


def test_sparse_npz(tmp_path):
    sparse.save_npz(tmp_path / "t.npz", sparse.coo_array(VALUES.clip(0)))
    assert np.array_equal(mapcheck.load(tmp_path / "t.npz").matrix, VALUES.clip(0))


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize("name", ["t.npy", "t.npz", "t.pkl", "t.csv"])
def test_nothing_is_unpickled(tmp_path, name):
    trap = np.array([Trap(tmp_path / "sprung")] * 9)
    save = {"t.npy": np.save, "t.npz": np.savez}.get(
        name, lambda p, a: p.write_bytes(pickle.dumps(a))
    )
    save(tmp_path / name, trap)
    with pytest.raises(InputError, match="pickl"):
        mapcheck.load(tmp_path / name)
    assert not (tmp_path / "sprung").exists()
