"""Layouts that are easy to misread: each is read right, refused by name, or doubted."""

import json
import zipfile

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import mapcheck
from mapcheck import InputError
from mapcheck.compute.data.dataset import File
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.data.loading import read_dataset
from mapcheck.compute.data.readers.dispatch import sheets_in

RANDOM = np.random.default_rng(5)
VALUES = RANDOM.normal(5, 1, size=(40, 6)).round(3)
NAMES = [f"s{n}" for n in range(40)]


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def named(values, names=NAMES):
    return [[name, *row] for name, row in zip(names, values, strict=False)]


def features_of(data):
    return [column.name for column in data.about.columns if column.role == "feature"]


@pytest.fixture
def read(tmp_path):
    def reading(text, name="t.csv", **options):
        (tmp_path / name).write_text(text)
        return read_dataset(tmp_path / name, Reading(**options))

    return reading


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (json.dumps({"data": [[0, 0, 1]], "format": "Biological Observation Matrix 1.0"}), "BIOM"),
        ("#1.3\n2\t2\t0\t1\nid\ta\tb\ndose\t1\t2\ng\t3\t4\n", "GCT 1.3"),
        ('!Series_title\t"Mice"\n!series_matrix_table_begin\n', "GEO series matrix"),
        ("^DATABASE = GeoMiame\n!Database_name = GEO\n", "GEO SOFT"),
        ("Eigvals\t2\n0.5\t0.2\n\nSite\t2\t2\n", "ordination"),
    ],
)
def test_a_text_layout_is_refused_by_name(read, text, layout):
    with pytest.raises(InputError, match=f"This is .*{layout}"):
        read(text)


def test_binary_layouts_are_refused_by_name(tmp_path):
    for layout, keys in {
        "BIOM": "observation sample",
        "loom": "matrix row_attrs col_attrs",
    }.items():
        with h5py.File(tmp_path / "t", "w") as file:
            for key in keys.split():
                file.create_group(key)
        with pytest.raises(InputError, match=f"This is a {layout}"):
            read_dataset(tmp_path / "t")
    with zipfile.ZipFile(tmp_path / "t.qza", "w") as archive:
        for name in ("VERSION", "metadata.yaml", "data/feature-table.biom"):
            archive.writestr(f"0a1b/{name}", "x")
    with pytest.raises(InputError, match=r"QIIME 2 artifact.*qiime tools export"):
        read_dataset(tmp_path / "t.qza")


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        (
            [["Protein IDs", "Majority protein IDs", *"abcdef"], *named(named(VALUES))],
            "MaxQuant",
        ),
        (
            [["a", "v"], *([VALUES[n, 0], f'"{[0.5] * (11 + n)}"'] for n in range(40))],
            "inside the cells of 'v'",
        ),
        (named(VALUES, RANDOM.permutation(90_000)), "whole numbers all differ"),
        ([[1.5, 2.5, 4.25, 4.5, 5.75, 6.5], *VALUES], "could be the names of the columns"),
        (
            [*([f"{word}{n}" for n in range(6)] for word in "abcd"), *VALUES],
            "4 lines look like headers",
        ),
    ],
    ids=range(5),
)
def test_a_doubt_is_said_first(tmp_path, rows, doubt):
    (tmp_path / "t.csv").write_text(lines(rows))
    assert doubt in mapcheck.load(tmp_path / "t.csv").warnings[0]


def test_plain_tables_without_a_header_are_whole_and_not_doubted(read):
    for seed in range(8):
        values = np.random.default_rng(seed).gamma(2, 9, (25, 3 + seed)).round(seed % 3)
        data = read(lines(named(values) if seed % 2 else values))
        assert (len(data.table), data.about.doubts) == (25, ())


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("compound,0,2,4,8,24,48", VALUES),
        ("well,0,0.5,1,2,4,8", np.sort(VALUES)),
        ("country,1990,1995,2000,2010,2015,2020", (VALUES * 10).astype(int)),
        ("#OTU ID,12,7,33,4,9,21", (VALUES * 5).astype(int)),
        ("400.5,412,430,455.5,470,520", VALUES),
    ],
    ids=range(5),
)
def test_a_header_of_numbers(read, header, values):
    data = read(header + "\n" + lines(named(values) if header.count(",") == 6 else values))
    assert features_of(data) == header.split(",")[-6:]
    assert np.array_equal(data.table[features_of(data)], values)


def test_a_header_of_numbers_may_lack_one(read):
    assert len(read("compound,,2,4,8,24,48\n" + lines(named(VALUES))).table) == 40


def test_a_header_of_numbers_beside_numeric_row_names(read):
    data = read(",0,2,4,8,24,48\n" + lines(named(VALUES, RANDOM.permutation(900))))
    assert (len(data.table), features_of(data)) == (40, ["0", "2", "4", "8", "24", "48"])


@pytest.mark.parametrize(
    ("name", "header", "families"),
    [
        ("t.eigenvec", "", np.arange(40) // 3 * 7),
        ("t.txt", "", None),
        ("t.eigenvec", "#FID IID PC1 PC2 PC3 PC4 PC5 PC6\n", np.arange(40) // 3 * 7),
    ],
)
def test_plink_ids_are_not_features(tmp_path, name, header, families):
    people, components = RANDOM.permutation(10**6)[:40], ((VALUES - 5) / 20).round(5)
    rows = named(named(components, people), people if families is None else families)
    (tmp_path / name).write_text(header + lines(rows, " "))
    assert np.array_equal(mapcheck.load(tmp_path / name).matrix, components)


def test_qualtrics_bookkeeping_is_not_among_the_answers(read):
    names = [
        "ResponseId",
        "StartDate",
        "Progress",
        "LocationLatitude",
        "Q1_Page Submit",
        "Q1",
        "Q2",
    ]
    head = [names, [f"About {n}" for n in names], ['"{""ImportId"":""x""}"'] * 7]
    data = read(lines([*head, *named(VALUES)]))
    assert (len(data.table), features_of(data)) == (40, ["Q1", "Q2"])
    assert "Qualtrics" in data.about.notes[0]


def test_qiime_tables(read):
    taxa = [
        [*row, "k__Bacteria; p__Firmicutes; c__"] for row in named(VALUES.round(), range(9, 999, 7))
    ]
    text = lines(
        [["# Constructed from biom file"], ["#OTU ID", *"abcdef", "taxonomy"], *taxa], "\t"
    )
    assert features_of(read(text)) == list("abcdef")
    rows = [["#SampleID", "site"], ["#q2:types", "categorical"], *([n, "gut"] for n in NAMES)]
    assert read(lines(rows, "\t")).table["SampleID"].tolist() == NAMES


def test_tensorboard_metadata_has_no_quoting(tmp_path):
    tokens = [*NAMES[:5], '"', *NAMES[5:20], '"', "##ing", "##ed", "##s", "#", *NAMES[20:34]]
    (tmp_path / "v.tsv").write_text(lines(VALUES, "\t"))
    (tmp_path / "m.tsv").write_text(
        lines([["token", "kind"], *zip(tokens, "ab" * 20, strict=True)], "\t")
    )
    data = mapcheck.load(tmp_path / "v.tsv", meta=tmp_path / "m.tsv")
    assert data.dataset.table["token"].tolist() == tokens


BITS = (RANDOM.random((40, 32)) < 0.2).astype(int)


@pytest.mark.parametrize(
    ("write", "first", "between"),
    [
        ("to_csv", 0, ""),
        ("to_csv", 1, ""),
        ("to_csv", 0, " "),
        ("to_parquet", 0, ""),
        ("to_excel", 0, ""),
    ],
)
def test_a_string_of_bits_is_a_vector(tmp_path, write, first, between):
    bits, path = np.c_[np.full(40, first), BITS], tmp_path / "t.xlsx"
    frame = pd.DataFrame({"weight": VALUES[:, 0], "fp": [between.join(map(str, b)) for b in bits]})
    getattr(frame, write)(path, index=False)
    data = read_dataset(path)
    assert features_of(data) == ["fp"]
    assert np.array_equal(data.vectors["fp"].values, bits)


@pytest.mark.parametrize("shape", [(1, 6), (6, 1), (1, 2, 3)])
def test_nested_lists_are_vectors(tmp_path, shape):
    cells = [None, *VALUES[1:].reshape(-1, *shape).tolist()]
    pd.DataFrame({"stars": VALUES[:, 0], "v": cells}).to_parquet(path := tmp_path / "t.parquet")
    for source in (path, pd.read_parquet(path)):
        values = read_dataset(source).vectors["v"].values
        assert np.array_equal(values[1:], VALUES[1:])
        assert np.isnan(values[0]).all()


def write_book(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return path


def test_the_sheet_with_measurements_is_found(blobs, tmp_path):
    path = write_book(tmp_path / "t.xlsx", Samples=blobs[["tag", "kind"]], Data=blobs)
    data = read_dataset(path)
    assert (data.about.sheets, data.about.doubts) == (("Data", "Samples"), ())
    assert list(read_dataset(path, Reading(sheet="Samples")).table) == ["tag", "kind"]
    assert sheets_in(File(path, "t.xlsx")) == ("Samples", "Data")


def test_a_larger_sheet_raises_a_doubt_and_a_refused_one_names_the_others(blobs, tmp_path):
    path = write_book(tmp_path / "t.xlsx", Ages=blobs[["tag", "mass"]], Data=blobs, New=blobs[:0])
    assert "Most of the workbook is in 'Data'" in read_dataset(path).about.doubts[0]
    with pytest.raises(InputError, match=r"Sheet 'New': .* also has 'Ages', 'Data'"):
        read_dataset(path, Reading(sheet="New"))


SQUARE = squareform(pdist(VALUES[:9])).round(3)
IDS = [31, 7, 12, 90, 45, 8, 66, 23, 54]


def triangle(lower, diagonal, blank=None):
    kept = np.tri(9, k=diagonal - 1, dtype=bool)
    rows = np.where(kept if lower else kept.T, SQUARE.astype(str), blank)
    return [[cell for cell in row if cell is not None] for row in rows]


@pytest.mark.parametrize("lower", [True, False])
@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize(
    "dress",
    [
        lambda *how: lines(triangle(*how), " "),
        lambda *how: lines(triangle(*how, "")),
        lambda *how: lines([[9], *named(triangle(*how))], "  "),
        lambda *how: lines([["", *NAMES[:9]], *named(triangle(*how, ""))], "\t"),
        lambda *how: lines([["id", *NAMES[:9]], *named(triangle(*how, "NA"))]),
        lambda *how: lines([["", *IDS], *named(triangle(*how, ""), IDS)]),
        lambda *how: lines([["id", *IDS], *named(triangle(*how, ""), IDS)]),
        lambda *how: lines([[9], *named(triangle(*how), IDS)], " "),
        lambda *how: lines([NAMES[:9], *triangle(*how, "")]),
    ],
    ids=range(9),
)
def test_a_triangle_loses_no_row_or_column(read, lower, diagonal, dress):
    data = read(dress(lower, diagonal))
    assert np.array_equal(data.table[features_of(data)], SQUARE)


@pytest.mark.parametrize("whole", [0, 20])
def test_rows_that_dwindle_are_no_triangle(read, whole):
    rows = [*VALUES[:whole], *(VALUES[n, n:] for n in range(6))]
    data = read(lines([["cohort", *"abcdef"], *named(rows)]))
    assert (len(data.table), features_of(data)[0]) == (whole + 6, "a")


@pytest.mark.parametrize("head", [[["", *IDS]], [["sample", *IDS]], [IDS], [[9]], []])
def test_a_square_keeps_its_numeric_ids(read, head):
    data = read(lines([*head, *named(SQUARE, IDS)], "\t"))
    assert (data.about.columns[0].role, data.table.iloc[:, 0].tolist()) == ("id", IDS)
    assert np.array_equal(data.table[features_of(data)], SQUARE)


def test_a_condensed_array_may_be_longer_than_the_limit_on_rows(tmp_path, monkeypatch):
    np.save(tmp_path / "d.npy", squareform(SQUARE))
    monkeypatch.setenv("MAPCHECK_MAX_ROWS", "20")
    assert np.array_equal(read_dataset(tmp_path / "d.npy", Reading(distances=True)).table, SQUARE)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("nested.parquet", (60, 24)),
        ("fp_bitstring.csv", (120, 256)),
        ("dense.libsvm", (120, 6)),
        ("emb.safetensors", (60, 24)),
        ("timecourse.csv", (60, 6)),
        ("samples_first.xlsx", (150, 5)),
        ("numeric_ids.eigenvec", (120, 10)),
        ("survey_export.csv", (80, 6)),
    ],
)
def test_the_shared_inputs(shared, name, shape):
    data = mapcheck.load(shared / "inputs" / name)
    assert (data.matrix.shape, data.dataset.about.doubts) == (shape, ())
