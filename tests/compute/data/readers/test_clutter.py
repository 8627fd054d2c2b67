"""What people leave in and around a table."""

import json

import numpy as np
import pandas as pd
import pytest

import mapcheck

NUMBERS = ["length", "width", "depth", "mass"]


def saved(frame, path, **options):
    write = frame.to_excel if path.suffix == ".xlsx" else frame.to_csv
    write(path, **{"index": False, **options})
    return mapcheck.load(path)


def with_rows(blobs, **rows):
    extra = pd.DataFrame([{"tag": label.strip("_") or None, **row} for label, row in rows.items()])
    return pd.concat([blobs, extra])


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_rows_that_sum_up_others_are_skipped_with_a_count(blobs, tmp_path, name):
    values = blobs[NUMBERS]
    groups = [with_rows(g, **{f"{k} Total": g[NUMBERS].sum()}) for k, g in blobs.groupby("kind")]
    for frame, skipped in (
        (with_rows(blobs, _=values.sum()), "1 line"),
        (with_rows(blobs, Mean=values.mean(), SD=values.std(), Max=values.max()), "3 lines"),
        (pd.concat(groups), "3 lines"),
    ):
        found = saved(frame, tmp_path / name)
        assert np.allclose(found.matrix, mapcheck.load(blobs).matrix)
        assert f"Skipped {skipped}" in found.warnings[0]


def test_rows_that_are_only_named_like_summaries_stay(blobs, tmp_path):
    blobs.loc[[50, 118, 119], "tag"] = "Total Recall", "SD", "Max"
    assert len(saved(blobs, tmp_path / "t.csv")) == 120


def test_whole_numbers_with_points_between_thousands(tmp_path):
    counts = np.random.default_rng(0).integers(500, 2500, (40, 3))
    lines = [";".join(f"{n:,}".replace(",", ".") for n in row) for row in counts]
    (tmp_path / "t.csv").write_text("\n".join(["a;b;c", *lines]))
    found = mapcheck.load(tmp_path / "t.csv", scale="none")
    assert (found.matrix == counts).all()
    assert "read as a thousands mark" in found.warnings[0]


def test_a_pandas_header_over_text_or_over_one_column(blobs, tmp_path):
    saved(blobs, data := tmp_path / "data.csv", columns=["tag", *NUMBERS])
    for meta in (blobs[["tag", "kind"]], blobs.set_index("tag")[["kind"]].rename_axis(None)):
        meta.sample(frac=1, random_state=0).to_csv(tmp_path / "meta.csv")
        joined = mapcheck.load(data, meta=tmp_path / "meta.csv")
        assert joined.dataset.table["kind"].tolist() == blobs["kind"].tolist()
    assert len(saved(pd.Series(blobs["mass"].to_numpy()), data, index=True)) == 120


@pytest.mark.parametrize("name", ["Unnamed: 0", "X", "...1"])
def test_row_names_left_from_an_earlier_save(blobs, tmp_path, name):
    blobs.insert(0, name, np.random.default_rng(0).permutation(5000)[:120])
    assert saved(blobs, tmp_path / "t.csv", index=True).features == NUMBERS


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_names_in_two_rows(blobs, tmp_path, name):
    frame = blobs.groupby(blobs.index // 3)[["width", "mass"]].agg(["mean", "max"])
    found = saved(frame, tmp_path / name, index=True)
    assert (len(found), found.features) == (
        40,
        ["width mean", "width max", "mass mean", "mass max"],
    )


def test_a_merged_cell_belongs_to_each_of_its_rows(blobs, tmp_path):
    found = saved(blobs.set_index(["kind", "tag"]), tmp_path / "t.xlsx", index=True)
    assert found.dataset.table["kind"].tolist() == blobs["kind"].tolist()


@pytest.mark.parametrize(
    ("row", "column", "address"), [(3, 9, "J4"), (5000, 40, "AO5001"), (90, 6, "G91")]
)
def test_a_jotting_beside_the_table_is_named(blobs, tmp_path, row, column, address):
    with pd.ExcelWriter(tmp_path / "t.xlsx", engine="xlsxwriter") as book:
        blobs.to_excel(book, index=False)
        book.sheets["Sheet1"].write(row, column, 42)
    found = mapcheck.load(tmp_path / "t.xlsx")
    assert (len(found), found.features) == (120, NUMBERS)
    assert found.warnings == (f"Left out 1 cell beside the table, from {address}.",)


def test_a_named_column_with_few_values_is_no_jotting(blobs, tmp_path):
    frame = blobs.assign(remark=pd.Series({7: "bent"}))
    assert "remark" in saved(frame, tmp_path / "t.xlsx").annotations


@pytest.mark.parametrize(("value", "rows"), [(-999, 9), (1e12, 1)])
def test_a_code_for_missing_is_pointed_out(blobs, value, rows):
    blobs.loc[: rows - 1, "length"] = value
    assert f"'length' has {value:g} in {rows} row" in mapcheck.load(blobs).warnings[0]


def test_fewer_words_than_dimensions_in_json(tmp_path):
    words = [a + b for a in "abcde" for b in "vwxyz"]
    vectors = np.random.default_rng(0).normal(size=(25, 384))
    (tmp_path / "t.json").write_text(json.dumps(dict(zip(words, vectors.tolist(), strict=True))))
    assert mapcheck.load(tmp_path / "t.json").ids == words


def test_token_ids_are_not_the_embedding():
    random = np.random.default_rng(0)
    columns = {
        "input_ids": random.integers(900, size=(30, 64)),
        "embedding": random.random((30, 8)),
    }
    frame = pd.DataFrame({name: list(values) for name, values in columns.items()})
    assert mapcheck.load(frame).features == ["embedding"]
