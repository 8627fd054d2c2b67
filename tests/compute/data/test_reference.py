from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn import preprocessing
from sklearn.decomposition import PCA

import mapcheck
from mapcheck import InputError
from mapcheck.compute.data.choices import ROLES, Choices, choices_in
from mapcheck.compute.data.preprocess import encoding

FEATURES = ["length", "width", "depth", "mass"]


@pytest.mark.parametrize(
    ("scale", "peer"),
    [
        ("none", np.asarray),
        ("standard", preprocessing.scale),
        ("robust", preprocessing.robust_scale),
        ("unit", preprocessing.normalize),
    ],
)
def test_scalings_equal_scikit_learns(blobs, scale, peer):
    assert np.allclose(mapcheck.load(blobs, scale=scale).matrix, peer(blobs[FEATURES]))


@pytest.mark.parametrize(("how", "filling"), [("median", 3), ("mean", 5), ("zero", 0)])
def test_missing_values_are_filled_and_counted(how, filling):
    frame = pd.DataFrame({"a": [1, 2, 3, 4, 15, None, None], "b": [3, 1, 4, 1, 5, 9, None]})
    data = mapcheck.load(frame, missing=how, scale="none")
    assert data.matrix[5].tolist() == [filling, 9]
    assert "Left out 1 row with no feature values: row 7" in data.warnings[0]
    assert "Filled 1 missing cell in 1 row" in data.warnings[1]
    dropped = mapcheck.load(frame, missing="drop")
    assert dropped.summary[0] == "5 of 7 rows (2 left out)"
    assert "1 row with a missing value: row 6" in dropped.warnings[1]


@pytest.mark.parametrize("bad", [np.inf, -np.inf, 1e30, -9.9e37, 1.7e308])
def test_a_bad_cell_counts_as_missing(blobs, bad):
    blobs.loc[4, "mass"] = np.nan
    expected = mapcheck.load(blobs).matrix
    blobs.loc[4, "mass"] = bad
    data = mapcheck.load(blobs)
    assert np.array_equal(data.matrix, expected)
    assert data.warnings[0].startswith("Counted 1 ")


@pytest.mark.parametrize("masses", [np.geomspace(1e29, 1e31, 120), np.geomspace(1, 1e22, 120)])
def test_numbers_that_are_really_huge_stay(blobs, masses):
    assert np.array_equal(
        mapcheck.load(blobs.assign(mass=masses), scale="none").matrix[:, 3], masses
    )


def test_zero_rows_under_cosine_are_set_aside(blobs):
    blobs.loc[[2, 9], FEATURES] = 0
    data = mapcheck.load(blobs, scale="none", metric="cosine")
    assert len(data) == 118
    assert "2 rows with every feature zero (no cosine distance): row 3, 10" in data.warnings[0]


def test_a_category_weighs_as_much_as_a_number(blobs):
    data = mapcheck.load(blobs, categories=True)
    assert data.summary[1] == "5 features as 7 dimensions"
    assert data.shares == pytest.approx(dict.fromkeys(["kind", *FEATURES], 0.2))


@pytest.mark.parametrize(
    ("coding", "expected"),
    [
        ("onehot", [[0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0], [1, 0, 0, 0]]),
        ("ordinal", [[0], [2], [1], [0], [0.5]]),
        ("frequency", [[0.4], [0.2], [0.2], [0.4], [0.2]]),
    ],
)
def test_codings(coding, expected):
    frame = pd.DataFrame({"risk": ["low", "high", "medium", "low", None], "a": [3, 1, 4, 1, 5]})
    data = mapcheck.load(frame, features="risk,a", coding=coding, scale="none")
    assert data.matrix[:, :-1].tolist() == expected


def test_log_and_weights(blobs):
    data = mapcheck.load(blobs, log=["mass"], weights={"Width": 3, "depth": 0})
    values = blobs[FEATURES].assign(mass=np.sign(blobs["mass"]) * np.log1p(blobs["mass"].abs()))
    assert np.allclose(data.matrix, preprocessing.scale(values) * [1, 3, 0, 1])
    assert list(data.shares.values()) == pytest.approx([1 / 11, 9 / 11, 0, 1 / 11])
    assert data.summary[2] == "log, weighted, standardised"


def test_centring_within_batches_removes_their_shift(blobs):
    blobs["dose"] = blobs["kind"].map({"ash": 0.1, "birch": 0.7, "cedar": 0.3})
    data = mapcheck.load(blobs, batch="kind")
    centred = blobs[FEATURES] - blobs.groupby("kind")[FEATURES].transform("mean")
    assert np.allclose(data.matrix[:, :4], preprocessing.scale(centred))
    assert data.shares["dose"] == 0
    with pytest.raises(InputError, match="120 values in 120 rows"):
        mapcheck.load(blobs, batch="tag")


def test_components_equal_scikit_learns(blobs):
    data = mapcheck.load(blobs, components=2)
    assert np.allclose(data.matrix, PCA(2).fit_transform(preprocessing.scale(blobs[FEATURES])))
    assert data.summary[1] == "4 features as 2 components"
    assert "Not reduced" in mapcheck.load(blobs, components=9).warnings[0]


@pytest.mark.parametrize("scale", ["none", "standard", "unit"])
def test_a_matrix_kept_sparse_gives_what_a_dense_one_does(monkeypatch, scale):
    counts = np.random.default_rng(0).poisson(np.geomspace(0.1, 3, 80), (90, 80))
    expected = mapcheck.load(counts, log=True, scale=scale, components=50).matrix
    monkeypatch.setattr(encoding, "MOST_CELLS_MADE_DENSE", 10)
    data = mapcheck.load(sparse.csr_array(counts), log=True, scale=scale)
    assert np.allclose(pdist(data.matrix), pdist(expected))
    assert "too large to use whole" in data.warnings[0]


def test_a_sample_is_random_seeded_and_labelled(blobs):
    data = mapcheck.load(blobs, sample=30)
    assert data.positions.tolist() == mapcheck.load(blobs, sample=30).positions.tolist()
    assert set(blobs["kind"][data.positions]) == {"ash", "birch", "cedar"}
    assert data.summary[0] == "30 of 120 rows (random sample)"


def test_shares_follow_the_metric(blobs):
    gaps = np.array([pdist(blobs[[name]], "cityblock").mean() for name in FEATURES])
    data = mapcheck.load(blobs, scale="none", metric="manhattan")
    assert list(data.shares.values()) == pytest.approx(gaps / gaps.sum(), abs=0.01)
    assert data.shares_estimated


NOISE = np.random.default_rng(5).normal(size=(120, 8))


@pytest.mark.parametrize(
    ("change", "scale", "warning"),
    [
        (lambda b: b, "none", "'mass' dominates the distances, with 9"),
        (lambda b: pd.concat([b, b.head(7)]), "standard", "7 duplicate rows"),
        (
            lambda b: b.assign(inches=b["length"] / 2.54),
            "standard",
            "Duplicate columns give one signal 2 votes: 'length', 'inches'",
        ),
        (lambda b: b.assign(again=b["length"] + 0.2 * NOISE[:, 0]), "standard", "Near-duplicate"),
        (
            lambda b: b.assign(
                **{name: b["length"] + NOISE[:, n] for n, name in enumerate("abcdef")}
            ),
            "standard",
            "7 of the 10 features move together",
        ),
        (
            lambda b: b.assign(**{f"sensor_{n}": NOISE[:, n] for n in range(8)}),
            "standard",
            "8 of the 12 features are named alike",
        ),
    ],
)
def test_warnings(blobs, change, scale, warning):
    [found] = mapcheck.load(change(blobs), scale=scale).warnings
    assert warning in found


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"features": ["height"]}, "no column 'height'. The columns are 'tag'"),
        ({"exclude": FEATURES}, "no feature"),
        ({"weights": {"mass": -1}}, "mass is -1"),
        ({"weights": dict.fromkeys(FEATURES, 0)}, "Every feature has the weight 0"),
        ({"missing": "guess"}, "missing is 'guess'"),
        ({"map": ["kind", "mass"]}, "'kind' must hold numbers"),
        ({"map": ["mass"]}, "needs two columns"),
        ({"sheet": "a", "transpose": "maybe"}, "transpose is 'maybe'"),
    ],
)
def test_choices_that_cannot_work(blobs, options, cause):
    with pytest.raises(InputError, match=cause):
        mapcheck.load(blobs, **options)


NAMES = st.text("a:,&= %é*", min_size=1, max_size=5)
CHOICES = st.builds(
    Choices,
    features=st.lists(NAMES, max_size=2),
    roles=st.dictionaries(NAMES, st.sampled_from(ROLES), max_size=2),
    weights=st.dictionaries(NAMES, st.floats(0, 1e6), max_size=2),
    categories=st.booleans(),
    batch=st.none() | NAMES,
    components=st.none() | st.integers(2, 9),
    map=st.lists(NAMES, max_size=2),
)


@given(CHOICES, CHOICES)
def test_choices_survive_a_link(choices, usual):
    pairs = parse_qsl(choices.query(usual), keep_blank_values=True)
    assert usual.but(**choices_in(pairs)) == choices


def test_centring_within_two_unbalanced_columns_takes_out_both():
    random = np.random.default_rng(0)
    site = random.random(300) < 0.5
    run = random.random(300) < np.where(site, 0.8, 0.3)
    values = random.normal(size=(300, 3)) + np.outer(site, [8, 2, 0]) + np.outer(run, [0, 5, 7])
    frame = pd.DataFrame(values, columns=[*"xyz"]).assign(
        site=np.where(site, "north", "south"), run=np.where(run, "early", "late")
    )
    design = np.c_[np.ones(300), site, run]
    residuals = values - design @ np.linalg.lstsq(design, values)[0]
    for batch in (["site", "run"], "run,site"):
        data = mapcheck.load(frame, batch=batch, scale="none")
        assert data.matrix == pytest.approx(residuals + values.mean(axis=0))
