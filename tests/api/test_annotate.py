import anndata
import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError

LEFT_OUT = ["t003", "t077"]


@pytest.fixture
def table(blobs):
    blobs.loc[blobs["tag"].isin(LEFT_OUT), "width"] = np.nan
    return blobs


def audit(data):
    return mapcheck.audit(data, "pca", "kind", stability=False, missing="drop")


def assert_lined_up(table, tags):
    is_out = np.isin(tags, LEFT_OUT)
    assert list(table["mapcheck_island"].isna()) == list(is_out)
    assert list(table["mapcheck_errors"].isna()) == list(is_out)
    assert list(table["mapcheck_island"][~is_out]) == list(table["kind"][~is_out])


CHANGES = {
    "as it is": lambda table: table,
    "shuffled": lambda table: table.sample(frac=1, random_state=0),
    "filtered": lambda table: table[table["kind"] != "birch"],
    "repeated": lambda table: table.iloc[[5, 5, 90, 3]],
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("known_by", ["id", "id alone", "index", "position", "file"])
def test_results_go_to_their_own_rows(table, tmp_path, change, known_by):
    table.to_csv(tmp_path / "table.csv", index=False)
    given = {"index": table.set_index("tag"), "position": table.drop(columns="tag")}
    given = given.get(known_by, table)
    found = audit(tmp_path / "table.csv" if known_by == "file" else given)
    target, tags = CHANGES[change](given).copy(), CHANGES[change](table)["tag"]
    if known_by == "id alone":
        target = target.reset_index(drop=True)
    before = target.copy()
    found.annotate(target)
    assert_lined_up(target, tags)
    pd.testing.assert_frame_equal(target[before.columns], before)
    assert all(name.startswith("mapcheck_") for name in target.columns.difference(before.columns))


def test_rows_that_were_not_checked_get_blanks(blobs):
    whole = blobs.set_index("tag")
    audit(whole.iloc[::2]).annotate(whole)
    assert list(whole["mapcheck_island"].notna()) == [True, False] * 60


def test_rows_that_cannot_be_lined_up_are_refused_and_nothing_is_written(table):
    bare = table.drop(columns="tag")
    found = audit(bare)
    for target, why in (
        (bare.sort_values("mass").reset_index(drop=True), "another order"),
        (pd.DataFrame({"other": range(50)}), "120 rows, and this table has 50"),
    ):
        with pytest.raises(InputError, match=why):
            found.annotate(target)
        assert target.filter(like="mapcheck").empty
    with pytest.raises(InputError, match="not a list"):
        found.annotate([])


def test_an_annotated_table_is_audited_as_before(table):
    first = mapcheck.audit(table, "pca", stability=False)
    first.annotate(table)
    again = mapcheck.audit(table, "pca", stability=False)
    assert (again.data.features, again.summary) == (first.data.features, first.summary)


def test_an_annotated_anndata_is_saved_and_read_back(table, tmp_path):
    obs = table.set_index("tag")[["kind"]].assign(note=[f"note {row}" for row in range(120)])
    values = table.select_dtypes("number").to_numpy()
    cells = anndata.AnnData(
        np.ones((120, 2)), obs, obsm={"X_pca": values / np.nanstd(values, axis=0)}
    )
    cells.raw = cells
    found, some = audit(cells), cells[::-1][:119].copy()
    found.annotate(some)
    some.write_h5ad(tmp_path / "cells.h5ad")
    saved = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert list(saved.obs["note"]) == list(obs["note"][:0:-1])
    assert_lined_up(saved.obs, saved.obs_names)
    assert saved.obsm["mapcheck_pca"][0] == pytest.approx(found.coords[-1])
    assert saved.uns["mapcheck_audit"]["trustworthiness"] == found.trustworthiness
    assert len(saved.uns["mapcheck_island_colors"]) == 3


def test_suspect_labels_are_those_of_the_command_and_go_to_their_rows(blobs, tmp_path, command):
    blobs.loc[[7, 100], "kind"] = "birch"
    blobs.to_csv(tmp_path / "blobs.csv", index=False)
    _, printed = command("labels", tmp_path / "blobs.csv", "--method", "pca")
    found = mapcheck.labels(blobs, map="pca")
    assert (found.summary, found.mixing.summary) == (
        printed["summary"],
        printed["mixing"]["summary"],
    )
    assert list(found.to_frame()["score"]) == [row["score"] for row in printed["rows"]]
    target = blobs.sort_values("mass")
    found.annotate(target)
    suspects = target[target["mapcheck_label_suspect"]]
    assert suspects["mapcheck_label_likely"].to_dict() == {7: "ash", 100: "cedar"}
