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


@pytest.fixture
def visits(data, blobs):
    """Three visits for each of 40 patients, and their annotations in another order."""
    keys = pd.DataFrame({"patient": np.repeat([f"p{n}" for n in range(40)], 3)})
    keys["visit"] = [1, 2, 3] * 40
    meta = keys.assign(kind=np.array(["ash", "birch", "cedar"])[SHUFFLED % 3])
    return keys.join(data.drop(columns="tag")), meta


def shuffled(frame):
    return frame.iloc[SHUFFLED].reset_index(drop=True)


@pytest.mark.parametrize(
    ("change", "how"),
    [
        (shuffled, "by 'patient' and 'visit'"),
        (lambda meta: meta.sort_values(["patient", "kind"]), "by 'patient' and 'visit'"),
        (lambda meta: shuffled(meta).assign(index=range(120)), "by 'patient' and 'visit'"),
        (
            lambda meta: shuffled(meta).assign(visit=lambda m: "V" + m["visit"].astype(str)),
            "by 'patient' and 'visit'",
        ),
        (
            lambda meta: shuffled(meta).rename(columns={"patient": "who", "visit": "round"}),
            "by 'patient' = 'who' and 'visit' = 'round'",
        ),
        (
            lambda meta: pd.concat([meta.head(3).assign(visit=[4, 5, 6]), shuffled(meta)]),
            "by 'patient' and 'visit'",
        ),
    ],
)
def test_a_key_of_several_columns(visits, change, how):
    data, meta = visits
    joined = mapcheck.load(data.assign(index=range(120)), meta=change(meta).reset_index(drop=True))
    assert joined.dataset.table["kind"].tolist() == meta["kind"].tolist()
    assert joined.dataset.about.joins == (how,)
    assert joined.features == ["length", "width", "depth", "mass"]


def test_an_id_that_is_made_of_the_other_files_columns(visits):
    data, meta = visits
    data = data.assign(sample=data.pop("patient") + "_" + data.pop("visit").astype(str))
    joined = mapcheck.load(data, meta=shuffled(meta))
    assert joined.dataset.table[meta.columns].to_numpy().tolist() == meta.to_numpy().tolist()


def test_an_id_in_step_does_not_hide_visits_that_are_not(visits):
    data, meta = (frame.rename(columns={"patient": "patient_id"}) for frame in visits)
    backwards = meta.iloc[np.arange(120).reshape(40, 3)[:, ::-1].ravel()].reset_index(drop=True)
    joined = mapcheck.load(data, meta=backwards)
    assert joined.dataset.table["kind"].tolist() == meta["kind"].tolist()


def test_shared_columns_that_confirm_the_order_are_all_kept(visits):
    joined = mapcheck.load(visits[0], meta=visits[1]).dataset
    assert joined.about.joins == ("by position",)
    assert list(joined.table.columns[-3:]) == ["patient (2)", "visit (2)", "kind"]


BARCODES = ["".join(row) for row in np.random.default_rng(1).choice([*"ACGT"], (120, 12))]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"eid": 1000 + SHUFFLED * 37}, {"person": 1000 + SHUFFLED * 37}),
        ({"plot": 501 + SHUFFLED}, {"parcel": 501 + SHUFFLED}),
        ({"id": 1 + np.arange(120)}, {"pupil": 1 + np.arange(120)}),
        ({"ox": 11 + SHUFFLED}, {"age": SHUFFLED % 9, "beast": 11 + SHUFFLED}),
        (
            {"file": [f"/run{n % 2}/s{n}.sorted.bam" for n in range(120)]},
            {"name": [f"s{n}" for n in range(120)]},
        ),
        ({"id": 10**13 + SHUFFLED}, {"id": 1e13 + SHUFFLED}),
        ({"id": [f"S{n:03}" for n in range(120)]}, {"id": np.arange(120)}),
        (
            {"cell": [f"{code}-1" for code in BARCODES]},
            {"bc": [f"{code}-1_{n % 2 + 1}" for n, code in enumerate(BARCODES)]},
        ),
        (
            {"cell": [f"{code}-1" for code in BARCODES]},
            {"cell": [f"{['liver', 'left_lung'][n % 2]}_{c}" for n, c in enumerate(BARCODES)]},
        ),
    ],
)
def test_keys_under_other_names_and_spellings(data, blobs, ours, theirs):
    meta = shuffled(pd.DataFrame(theirs).join(blobs["kind"]))
    joined = mapcheck.load(pd.DataFrame(ours).join(data.drop(columns="tag")), meta=meta)
    assert joined.dataset.table["kind"].tolist() == blobs["kind"].tolist()
    assert joined.features == ["length", "width", "depth", "mass"]


def test_rows_counted_from_0_and_from_1_are_not_shifted(data, blobs):
    meta = blobs[["kind"]].assign(index=range(1, 121))
    joined = mapcheck.load(data.drop(columns="tag").assign(index=range(120)), meta=meta)
    assert joined.dataset.table["kind"].tolist() == blobs["kind"].tolist()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda d: d[["patient"]], "disagree on 'patient' in 1"),
        (lambda d: d[["patient"]].set_axis(["who"], axis=1), "disagree on 'patient' and 'who'"),
        (lambda d: d[["mass"]].round(), "disagree on 'mass'"),
    ],
)
def test_no_join_by_position_when_shared_columns_disagree(visits, make, cause):
    data, meta = visits
    meta = make(data).assign(kind=meta["kind"])
    assert mapcheck.load(data, meta=meta).dataset.about.joins == ("by position",)
    with pytest.raises(InputError, match=cause):
        mapcheck.load(data, meta=shuffled(meta))
    forced = mapcheck.load(data, meta=shuffled(meta), join_on="position").dataset
    assert forced.table["kind"].tolist() == shuffled(meta)["kind"].tolist()


def test_no_join_by_position_when_ids_partly_match(data, blobs):
    others = [*blobs["tag"][:30], *(f"new{n}x" for n in range(90))]
    meta = shuffled(blobs[["kind"]].assign(tree=others))
    with pytest.raises(InputError, match="Only 30 of the data's 120 values of 'tag'"):
        mapcheck.load(data, meta=meta)
    joined = mapcheck.load(data, meta=meta, join_on="TAG=tree").dataset
    assert joined.table["kind"].dropna().tolist() == ["ash"] * 30
    assert "30 of the data's 120 rows were found" in joined.about.doubts[0]


def test_a_key_that_leaves_other_columns_at_odds_is_in_doubt(visits):
    meta = pd.DataFrame({"patient": visits[0]["patient"].unique(), "visit": [1, 2] * 20})
    [doubt] = mapcheck.load(visits[0], meta=meta).dataset.about.doubts
    assert "disagree on 'visit' in 80 rows" in doubt


@pytest.mark.parametrize(
    ("on", "cause"),
    [
        ("patient", "'p\\d+' more than once"),
        ("nurse", "The data has no column 'nurse'"),
        ("patient,mass", "The annotations have no column 'mass'"),
    ],
)
def test_a_chosen_key_that_cannot_work(visits, on, cause):
    with pytest.raises(InputError, match=cause):
        mapcheck.load(visits[0], meta=shuffled(visits[1]), join_on=on)


def test_a_chosen_key_may_have_any_names(visits):
    data, meta = visits[0].rename(columns={"visit": "a=b, c"}), shuffled(visits[1])
    joined = mapcheck.load(data, meta=meta, join_on=["patient", "a=b, c=visit"])
    assert joined.dataset.table["kind"].tolist() == visits[1]["kind"].tolist()


def test_another_sheet_of_the_same_book(data, blobs, tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        data.to_excel(writer, sheet_name="trees", index=False)
        shuffled(blobs[["tag", "kind"]]).to_excel(writer, sheet_name="kinds", index=False)
        blobs[["kind"]].head(7).to_excel(writer, sheet_name="few", index=False)
    joined = mapcheck.load(book, meta_sheet="kinds").dataset
    assert joined.table["kind"].tolist() == blobs["kind"].tolist()
    assert joined.about.title == "book.xlsx, trees + kinds"
    with pytest.raises(InputError, match=r"'trees' is the data\. Choose one of 'kinds', 'few'"):
        mapcheck.load(book, meta=book)
    with pytest.raises(InputError, match=r"Sheet 'few': .* also has 'kinds' \(--meta-sheet\)"):
        mapcheck.load(book, meta_sheet="few")


@pytest.mark.parametrize(
    ("name", "meta", "options", "how"),
    [
        ("inputs/visits.csv", "inputs/visits_ann.csv", {}, "by 'patient' and 'visit'"),
        ("inputs/pcs.csv", "inputs/meta_merged.csv", {}, "by 'column 1' and 'Barcode'"),
        ("real/feature-table.tsv", "real/sample-metadata.tsv", {"transpose": True}, "SampleID'"),
    ],
)
def test_outside_files_join_on_their_keys(shared, name, meta, options, how):
    joined = mapcheck.load(shared / name, meta=shared / meta, **options).dataset
    assert joined.about.joins[0].endswith(how)
    assert joined.table.iloc[:, -1].notna().mean() > 0.9
