"""Bits and ratings that are written as text."""

import numpy as np
import pandas as pd
import pytest

import mapcheck

RANDOM = np.random.default_rng(0)
BITS = RANDOM.random((40, 64)) < 0.2
BESIDE = {"logP": RANDOM.normal(size=40), "weight": RANDOM.normal(size=40)}


def in_hex(bits):
    return [np.packbits(row).tobytes().hex() for row in bits]


def test_a_fingerprint_in_hexadecimal_is_its_bits():
    data = mapcheck.load(pd.DataFrame({"morgan_fp": in_hex(BITS), **BESIDE}))
    assert (data.features, data.metric) == (["morgan_fp"], "jaccard")
    assert (data.dataset.vectors["morgan_fp"].dense() == BITS).all()


@pytest.mark.parametrize(("name", "ones"), [("fingerprint", 0.5), ("key", 0.2)])
def test_a_hash_or_a_key_in_hexadecimal_is_an_id(name, ones):
    frame = pd.DataFrame({name: in_hex(RANDOM.random((40, 128)) < ones), **BESIDE})
    data = mapcheck.load(frame)
    assert (data.features, data.ids) == (list(BESIDE), frame[name].tolist())


def test_many_columns_of_true_and_false_are_bits_and_a_few_are_categories(tmp_path):
    frame = pd.DataFrame(BITS).add_prefix("bit_")
    frame.to_csv(tmp_path / "bits.csv", index=False)
    for source in (frame, tmp_path / "bits.csv"):
        data = mapcheck.load(source)
        assert data.metric == "jaccard"
        assert (data.matrix == BITS).all()
        # The words stay, as a stored card's hash is of them.
        assert {*data.dataset.table["bit_0"]} == {"True", "False"}
    assert mapcheck.load(frame.assign(**BESIDE)).annotations == list(BESIDE)
    assert mapcheck.load(frame.iloc[:, :3].assign(**BESIDE)).features == list(BESIDE)


@pytest.mark.parametrize("anchor", ["{} - {}", "{} ({})", "{} = {}", "{}. {}"])
@pytest.mark.parametrize("share_at_an_end", [0.05, 0.4])
def test_the_ends_of_a_rating_scale_keep_their_numbers(anchor, share_at_an_end):
    chances = [share_at_an_end, *[(1 - 2 * share_at_an_end) / 3] * 3, share_at_an_end]
    ratings = pd.DataFrame(RANDOM.choice(5, (90, 3), p=chances) + 1, columns=["Q1", "Q2", "Q3"])
    words = {"1": anchor.format(1, "Not at all"), "5": anchor.format(5, "Very much")}
    data = mapcheck.load(ratings.astype(str).replace(words), scale="none")
    assert (data.matrix == ratings.to_numpy()).all()


def test_a_scale_with_words_at_every_step_is_a_category():
    frame = pd.DataFrame({"answer": ["1 - No", "2 - Maybe"] * 20, **BESIDE})
    assert mapcheck.load(frame).annotations == ["answer"]
