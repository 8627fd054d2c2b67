import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError


@pytest.fixture
def data(blobs):
    return blobs.drop(columns="kind")


@pytest.mark.parametrize("key", ["tag", "TAG", "tree"])
def test_joined_by_id_in_any_order(data, blobs, key):
    meta = blobs[["kind", "tag"]].rename(columns={"tag": key}).sample(frac=1, random_state=0)
    joined = mapcheck.load(data, meta=meta.reset_index(drop=True).assign(score=np.arange(120) ** 2))
    assert joined.dataset.table["kind"].tolist() == blobs["kind"].tolist()
    assert (joined.annotations, joined.warnings) == (["kind", "score"], ())


def test_joined_by_position_without_an_id(data, blobs):
    for meta in (blobs[["kind"]], blobs["kind"], blobs["kind"].tolist()):
        assert (
            mapcheck.load(data, meta=meta).dataset.table.iloc[:, -1].tolist()
            == blobs["kind"].tolist()
        )


def test_one_line_for_each_subject_annotates_all_its_rows(blobs):
    meta = pd.DataFrame({"kind": ["cedar", "ash", "birch"], "leaves": ["no", "yes", "yes"]})
    assert (
        mapcheck.load(blobs, meta=meta).dataset.table["leaves"].tolist()
        == ["yes"] * 80 + ["no"] * 40
    )


def test_a_partial_match_keeps_every_row_and_gives_both_counts(data, blobs):
    joined = mapcheck.load(data, meta=blobs[["tag", "kind"]].head(100))
    assert (len(joined), joined.dataset.table["kind"].isna().sum()) == (120, 20)
    assert "100 of the data's 120 rows were found among the 100" in joined.warnings[0]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda meta: meta[["kind"]].head(119), "120 rows and the annotations have 119"),
        (lambda meta: meta.assign(tag="x" + meta["tag"]), "None of the 120 values of 'tag'"),
        (lambda meta: meta.replace("t001", "t000"), "'t000' more than once"),
        (lambda _: pd.DataFrame({"of": ["length", "width", "mass"]}), "transpose the data"),
    ],
)
def test_annotations_that_do_not_fit(data, blobs, spoil, cause):
    with pytest.raises(InputError, match=cause):
        mapcheck.load(data, meta=spoil(blobs[["tag", "kind"]]))


def test_a_map_among_the_annotations_is_found(data):
    axes = np.random.default_rng(0).normal(size=(120, 2))
    joined = mapcheck.load(data, meta=pd.DataFrame(axes, columns=["UMAP_1", "UMAP_2"]))
    assert np.array_equal(joined.own_map, axes)
