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


SHUFFLED = np.random.default_rng(0).permutation(120)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"sample_id": 101 + np.arange(120)}, {"Sample": 101 + np.arange(120)}),
        ({"sample": SHUFFLED * 7}, {"sample": SHUFFLED * 7}),
        ({"id": 1 + np.arange(120)}, {"patient": 1 + np.arange(120)}),
        ({"cell": [f"c{n}" for n in range(120)]}, {"bc": [f"c{n}-1" for n in range(120)]}),
        ({"cell": [f"X{n}.a" for n in range(120)]}, {"cell": [f"{n}-a" for n in range(120)]}),
    ],
)
def test_ids_are_matched_whatever_they_are_called_or_given(data, blobs, ours, theirs):
    meta = blobs[["kind"]].assign(**theirs).iloc[SHUFFLED].reset_index(drop=True)
    joined = mapcheck.load(data.drop(columns="tag").assign(**ours), meta=meta)
    assert joined.dataset.table["kind"].tolist() == blobs["kind"].tolist()
    assert joined.features == ["length", "width", "depth", "mass"]


def test_row_counters_give_way_to_real_ids_and_a_rank_is_no_id(data, blobs):
    counted = data.assign(index=range(120))
    meta = blobs[["tag", "kind"]].iloc[SHUFFLED].reset_index(drop=True).assign(index=range(120))
    assert mapcheck.load(counted, meta=meta).dataset.about.joins == ("by 'tag'",)
    ranked = mapcheck.load(counted.drop(columns="tag"), meta=blobs[["kind"]].assign(rank=SHUFFLED))
    assert ranked.dataset.about.joins == ("by position",)


def test_a_join_by_position_despite_ids_is_pointed_out(data, blobs):
    joined = mapcheck.load(data, meta=blobs[["kind"]].assign(plot=[f"p{n}q" for n in SHUFFLED]))
    assert "by position, as their 'plot' does not match the data's 'tag'" in joined.warnings[0]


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
        (
            lambda meta: meta.assign(tag=meta["tag"].str.replace("t", "u")),
            "None of the 120 values of 'tag'",
        ),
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
