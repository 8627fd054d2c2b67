"""Ids that two files spell in their own ways: the right rows, or a doubt or a refusal."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError
from mapcheck.compute.claims.card import card_in
from mapcheck.compute.claims.data_sources import hash_of, read, sources_of
from mapcheck.compute.errors import without_flags

NUMBERS = np.arange(1, 25)
OTHERS = np.random.default_rng(0).permutation(NUMBERS)
TRUTH = (NUMBERS**2 / 7).round(2).tolist()
BARCODES = ["".join(row) for row in np.random.default_rng(1).choice([*"ACGT"], (24, 16))]


def ids(pattern, numbers=NUMBERS):
    """In the pattern, {0} is the row's number and {1} an unrelated one."""
    return [pattern.format(*pair) for pair in zip(numbers, OTHERS, strict=True)]


@pytest.fixture
def load(tmp_path):
    def load(ours, theirs, shuffle=True, name="sample", **options):
        data = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 3)), columns=[*"abc"])
        data.set_axis(pd.Index(ours, name=name)).to_csv(tmp_path / "data.csv")
        meta = pd.DataFrame(theirs).assign(truth=TRUTH)
        meta = meta.sample(frac=1, random_state=1) if shuffle else meta
        meta.to_csv(tmp_path / "meta.csv", index=False)
        return mapcheck.load(tmp_path / "data.csv", meta=tmp_path / "meta.csv", **options).dataset

    return load


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("S{:02}.bam", "S{:02}"),
        ("S{:02}.bam", "S{}"),
        ("P{:02}_T1", "P{:02}"),
        ("P{0:02}_T{1}", "P{:03}"),
        ("ctrl_{:02}", "ctrl_{}"),
        ("/home/lab/run/data/aln/S{:02}.sorted.bam", "S{:02}"),
        ("S{:02}Aligned.sortedByCoord.out.bam", "S{:02}"),
        ("1{0:02}_S{1}_L001", "1{:02}"),
        ("S{0}_S{1}_L001_R1_001.fastq.gz", "S{}"),
        ("S{0}_S{1}_L001_R1.fastq.gz", "S{}"),
        ("X{}0123456789012345678901234", "{}0123456789012345678901234"),
    ],
)
@pytest.mark.parametrize("name", ["sample", "patient"])
@pytest.mark.parametrize("way", [1, -1])
def test_ids_with_more_to_them_all_match(load, ours, theirs, name, way):
    ours, theirs = (ids(ours), ids(theirs))[::way]
    joined = load(ours, {"injection_order": OTHERS, name: theirs})
    assert (joined.table["truth"].tolist(), joined.about.doubts) == (TRUTH, ())


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("S{}", {"injection_order": OTHERS, "sample": ids("Sample_{}")}),
        ("S{}", {"mouse_id": OTHERS, "sample": ids("Sample_{}")}),
        ("WT{}", {"tube": ids("T{1}"), "sample": ids("wildtype-{}")}),
        ("Tumor{}", {"run": ids("R{1}"), "patient": ids("Patient{}")}),
        ("S{:03}", {"well": OTHERS, "sample_id": NUMBERS}),
        ("P{0}_S{1}", {"sample": NUMBERS}),
        ("{0}_S{1}_L001", {"sample": NUMBERS}),
    ],
)
def test_numbers_alone_join_an_id_and_are_doubted(load, ours, theirs):
    joined = load(ids(ours), theirs)
    assert joined.table["truth"].tolist() == TRUTH
    assert "on their numbers alone" in joined.about.doubts[0]
    named = load(ids(ours), theirs, join_on=f"sample={list(theirs)[-1]}")
    assert named.table["truth"].tolist() == TRUTH


@pytest.mark.parametrize(
    ("ours", "name", "theirs"),
    [("S{:03}", "well", OTHERS), ("WT{}", "tube", ids("T{1}")), ("Tumor{}", "run", ids("R{1}"))],
)
def test_the_numbers_of_an_unrelated_column_are_only_offered(load, ours, name, theirs):
    joined = load(ids(ours), {name: theirs}, shuffle=False)
    assert joined.table["truth"].tolist() == TRUTH
    assert joined.about.doubts[0].endswith(f"(--join-on sample={name}).")
    assert "--" not in without_flags(joined.about.doubts[0])


@pytest.mark.parametrize("start", [0, 100])
def test_a_rank_is_no_key(load, start):
    joined = load(ids("S{}", start + NUMBERS), {"injection_order": start + OTHERS}, shuffle=False)
    assert joined.about.joins == ("by position",)


def test_a_count_from_0_does_not_shift_ids_from_1(load):
    joined = load(ids("S{}"), {"index": NUMBERS - 1}, shuffle=False)
    assert joined.table["truth"].tolist() == TRUTH


def test_distances_whose_columns_have_the_ids_too_are_not_transposed(tmp_path):
    names = ids("S{0:02}_S{1}_L001")
    distances = pd.DataFrame(np.abs(NUMBERS[:, None] - NUMBERS) ** 0.5, names, names)
    distances.to_csv(path := tmp_path / "distances.csv")
    meta = pd.DataFrame({"sample": ids("S{:02}"), "truth": TRUTH})[::-1].reset_index(drop=True)
    assert mapcheck.load(path, meta=meta).dataset.table["truth"].tolist() == TRUTH


def test_a_second_column_that_fits_is_pointed_out(load):
    joined = load(ids("S{}"), {"seq_id": ids("S{1}"), "sample": ids("Sample_{}")})
    assert "the annotations' 'sample' fits too" in joined.about.doubts[0]


@pytest.mark.parametrize("theirs", ["KO{}", "T{}"])
def test_other_letters_are_other_ids_unless_the_key_is_named(load, theirs):
    with pytest.raises(InputError, match=rf"If 'WT24' is '{theirs.format(24)}', .*-on sample\)"):
        load(ids("WT{}"), {"sample": ids(theirs)})
    named = load(ids("WT{}"), {"sample": ids(theirs)}, join_on="sample")
    assert named.table["truth"].tolist() == TRUTH


def test_a_word_of_an_id_is_not_taken_for_a_columns_name(load):
    theirs = {"name": [f"liver {letter}" for letter in "abcdefghijklmnopqrstuvwx"]}
    assert load(ids("GSM10{:02}"), theirs, shuffle=False).about.joins == ("by position",)


def test_ids_that_repeat_only_in_our_spelling_are_quoted_as_given(load):
    ours = [f"{code}-{n}" for n in (1, 2) for code in BARCODES[:12]]
    theirs = {"cell": [f"{run}_{code}-1" for run in "ab" for code in BARCODES[:12]]}
    cause = r"'([ACGT]+)-1' could go with '._\1-1' or with '._\1-1' of the annotations' 'cell'"
    with pytest.raises(InputError, match=cause):
        load(ours, theirs, name=None)
    joined = load(ours, theirs, shuffle=False, name=None, join_on="position")
    assert joined.table["truth"].tolist() == TRUTH


def test_a_barcode_of_two_samples_gets_no_annotation(load):
    ours = [f"{code}-1" for code in BARCODES[:23]] + [f"{BARCODES[0]}-2"]
    joined = load(ours, {"cell": [f"liver_{code}" for code in BARCODES]})
    assert joined.table["truth"].isna().tolist() == [True, *[False] * 22, True]


@pytest.mark.parametrize(
    ("theirs", "cause"),
    [
        (["Ab01", *ids("Ab{:02}")[:-1]], "give 'Sample' 'Ab01' more than once"),
        ([f"Q{code}" for code in BARCODES], "'sample' .such as 'Ab01'. .* 'Sample' .such as 'Q"),
    ],
)
def test_refusals_quote_the_files(load, theirs, cause):
    with pytest.raises(InputError, match=cause):
        load(ids("Ab{:02}"), {"Sample": theirs})


@pytest.mark.parametrize("line", ["F{0}\tiso{0}", "iso{0},case,liver"])
def test_annotations_with_no_header_keep_their_first_line(tmp_path, line):
    (path := tmp_path / "rows.id").write_text("\n".join(ids(line)))
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 3)), columns=[*"abc"])
    joined = mapcheck.load(data, meta=path).dataset
    assert joined.about.joins == ("by position",)
    assert ids("iso{}") in joined.table.T.to_numpy().tolist()


def test_a_first_line_with_one_of_the_datas_ids_is_a_row(tmp_path, blobs):
    blobs[["tag", "kind"]][:100].to_csv(path := tmp_path / "few.csv", header=False, index=False)
    joined = mapcheck.load(blobs.drop(columns="kind"), meta=path).dataset
    assert joined.table.iloc[:100, -1].tolist() == blobs["kind"][:100].tolist()


def test_a_true_header_does_not_stand_in_for_a_missing_row(tmp_path, blobs):
    meta = blobs[["kind"]].assign(batch1=["batch1", "batch2"] * 60)
    meta[1:].to_csv(path := tmp_path / "short.csv", index=False)
    with pytest.raises(InputError, match="120 rows and the annotations have 119"):
        mapcheck.load(blobs.drop(columns="kind"), meta=path)


@pytest.mark.parametrize("on", ["sample=tube", "position"])
def test_a_card_keeps_a_join_that_is_not_found_today(load, tmp_path, on):
    then = load(ids("WT{}"), {"tube": ids("T{1}"), "sample": ids("wildtype-{}")}, join_on=on)
    card = card_in((Path(__file__).parents[2] / "formats/4/card.json").read_bytes(), "The card")[0]
    stored = {"hash": hash_of(then), "files": sources_of(then.files, False), "joinings": ()}
    data = card.data.model_copy(update=stored | {"reading": then.about.reading})
    again = read(card.model_copy(update={"data": data}), *(file.path for file in then.files))
    assert hash_of(again) == hash_of(then)
