"""Jaccard, Gower, and distances that are given."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import trustworthiness

import mapcheck

RANDOM = np.random.default_rng(0)
KIND = np.arange(90) % 3
POINTS = RANDOM.normal(size=(90, 6)) + 9 * np.eye(6)[KIND]
# Not Euclidean, so that no coordinates hold them exactly.
SQUARE = squareform(pdist(POINTS, "cityblock"))
MAP = POINTS[:, :2] + RANDOM.normal(size=(90, 2))
NAMES = [f"s{n}" for n in range(90)]


def agrees_with_sklearn(data, square, coords=MAP, **options):
    found = mapcheck.fidelity(data, coords, 10, **options).trustworthiness
    wanted = [trustworthiness(square, coords, n_neighbors=k, metric="precomputed") for k in (1, 10)]
    return [found[0], found[9]] == pytest.approx(wanted, abs=1e-12)


def triangle(lower, diagonal):
    kept = np.tri(90, k=0 if diagonal else -1, dtype=bool)
    return pd.DataFrame(np.where(kept if lower else kept.T, SQUARE, np.nan), NAMES, NAMES)


LAYOUTS = {
    "square": lambda: pd.DataFrame(SQUARE, NAMES, NAMES),
    "in two orders": lambda: pd.DataFrame(SQUARE, NAMES, NAMES)[sorted(NAMES)],
    "lower": lambda: triangle(True, True),
    "upper with a blank diagonal": lambda: triangle(False, False),
    "as R prints it": lambda: triangle(True, False).iloc[1:, :-1],
    "upper without its diagonal": lambda: triangle(False, False).iloc[:-1, 1:],
    "zeros in one half": lambda: pd.DataFrame(np.triu(SQUARE), NAMES, NAMES),
    "beside a label": lambda: pd.DataFrame(SQUARE, NAMES, NAMES).assign(
        batch=KIND, age=POINTS[:, 0]
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_of_distances_is_recognised(layout, tmp_path):
    LAYOUTS[layout]().to_csv(path := tmp_path / "d.tsv", sep="\t")
    data = mapcheck.load(path)
    assert (data.metric, data.ids) == ("precomputed", NAMES)
    assert agrees_with_sklearn(data, SQUARE)


def test_arrays_of_distances_square_and_condensed(tmp_path):
    for values in (SQUARE, squareform(SQUARE)):
        np.save(path := tmp_path / "d.npy", values)
        assert agrees_with_sklearn(mapcheck.load(path), SQUARE)
        assert agrees_with_sklearn(mapcheck.load(values, metric="precomputed"), SQUARE)
        assert agrees_with_sklearn(values, SQUARE, metric="precomputed")


def test_a_list_of_pairs_gives_distances_once_it_is_pivoted():
    first, second = np.triu_indices(90, 1)
    pairs = pd.DataFrame({"a": np.take(NAMES, first), "b": np.take(NAMES, second)})
    data = mapcheck.load(pairs.assign(d=SQUARE[first, second]), pivot="a,b,d")
    assert data.ids == NAMES
    assert agrees_with_sklearn(data, SQUARE)


def test_a_sample_of_the_rows_keeps_their_distances():
    data = mapcheck.load(SQUARE, metric="precomputed", sample=40)
    assert agrees_with_sklearn(
        data, SQUARE[np.ix_(data.positions, data.positions)], MAP[data.positions]
    )


def test_a_zero_between_two_different_rows_does_not_confuse_them():
    square = SQUARE.copy()
    square[3, 40] = square[40, 3] = 0
    assert agrees_with_sklearn(square, square, metric="precomputed")


def test_maps_and_evidence_on_given_distances():
    data = mapcheck.load(SQUARE, metric="precomputed")
    flat = mapcheck.project(squareform(pdist(MAP)), "pca", metric="precomputed").coords
    assert pdist(flat) == pytest.approx(pdist(MAP))
    tsne = mapcheck.project(data, "tsne", perplexity=10)
    assert mapcheck.fidelity(data, tsne).trustworthiness[9] > 0.95
    report = mapcheck.islands(data, KIND, stability=False)
    assert {pair.boundary for pair in report.pairs} == {"gap"}
    assert any("classical scaling of the given distances" in note for note in report.notes)
    assert "classical scaling" in mapcheck.stability.nulls(data, tsne).caveat


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (POINTS, "a column for each row"),
        (1 / (1 + SQUARE), "save 1 - similarity"),
        (np.where(SQUARE.max() == SQUARE, np.nan, SQUARE), "Every pair needs a distance"),
        (np.where(SQUARE.max() == SQUARE, -3, SQUARE), "below zero"),
        (np.ones(44), "no number of rows"),
    ],
)
def test_what_cannot_be_distances_is_refused(values, words):
    with pytest.raises(mapcheck.InputError, match=words):
        mapcheck.load(values, metric="precomputed")


def test_other_square_tables_are_not_taken_for_distances():
    links = pd.DataFrame((SQUARE < 8) * SQUARE, NAMES, NAMES)
    meetings = pd.DataFrame(np.ceil(2000 * np.exp(-SQUARE / 3)) * (SQUARE > 0), NAMES, NAMES)
    one_column = pd.DataFrame({"x": squareform(SQUARE)})
    for frame in (
        links,
        meetings,
        one_column,
        pd.DataFrame(np.random.default_rng(1).random((90, 90)), NAMES, NAMES),
    ):
        assert mapcheck.load(frame).metric == "euclidean"
    assert (
        "similarities" in mapcheck.load(pd.DataFrame(np.corrcoef(POINTS), NAMES, NAMES)).warnings[0]
    )


def test_jaccard_is_scipys_and_is_chosen_for_sparse_bits():
    random = np.random.default_rng(1)
    bits = random.random((30, 20_000)) < random.uniform(0.1, 0.4, (30, 1))
    square = squareform(pdist(bits, "jaccard"))
    assert len(np.unique(square)) == 1 + 30 * 29 // 2
    assert agrees_with_sklearn(bits, square, MAP[:30], metric="jaccard")
    frame = pd.DataFrame(bits[:, :200].astype(int)).add_prefix("bit")
    assert mapcheck.load(frame).metric == "jaccard"
    even = mapcheck.load(pd.DataFrame(random.integers(0, 2, (30, 64))).add_prefix("bit"))
    assert (even.metric, even.dataset.about.recipes[0].name) == ("euclidean", "bits")


@pytest.mark.parametrize("flag", [[0, 1], ["no", "yes"], [False, True]])
def test_gower_counts_each_column_once_however_it_is_spelt(flag):
    colour, on = np.array(["red", "green", "blue"])[KIND], np.arange(90) % 4 == 0
    numbers = POINTS[:, 3:] * [1, 1000, 0.01]
    frame = pd.DataFrame(numbers, columns=["a", "b", "c"])
    frame = frame.assign(colour=colour, senior=np.take(flag, on.astype(int)))
    square = squareform(pdist(numbers / np.ptp(numbers, axis=0), "cityblock"))
    square += (colour[:, None] != colour) + 1.0 * (on[:, None] != on)
    assert agrees_with_sklearn(mapcheck.load(frame, metric="gower"), square / 5)
    square = squareform(pdist(numbers / np.ptp(numbers, axis=0), "cityblock"))
    assert agrees_with_sklearn(numbers, square, metric="gower")


def test_gower_keeps_the_order_of_an_ordered_category():
    scale = ["never", "at times", "mostly", "daily"]
    codes = np.arange(90) % 4
    frame = pd.DataFrame({"a": POINTS[:, 0], "q": pd.Categorical.from_codes(codes, scale, True)})
    assert mapcheck.load(frame, metric="gower").matrix[:, 1] == pytest.approx(codes / 3)


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("rows", [12, 90])
def test_a_square_with_no_header_keeps_its_first_row(separator, rows, tmp_path):
    np.savetxt(tmp_path / "square.txt", SQUARE[:rows, :rows], delimiter=separator)
    data = mapcheck.load(tmp_path / "square.txt")
    assert data.metric == "precomputed"
    assert data.matrix == pytest.approx(SQUARE[:rows, :rows])


def listed_pairs(name, values):
    """Each pair once, and either way round."""
    ends = np.random.default_rng(1).permuted(np.array(np.triu_indices(20, 1)), axis=0)
    first, second = np.array(NAMES)[ends]
    noise = np.random.default_rng(2).random(len(first))
    return pd.DataFrame({"a": first, "b": second, "p": noise, name: values[*ends]})


def test_a_list_of_pairs_is_offered_a_pivot_that_gives_every_distance():
    pairs = listed_pairs("distance", SQUARE)
    [doubt] = mapcheck.load(pairs).doubts
    assert "20 rows of 'a' by 20 features" in doubt
    assert "(--pivot a,b,distance)" in doubt
    data = mapcheck.load(pairs, pivot="a,b,distance")
    order = list(map(NAMES.index, data.ids))
    assert (data.metric, data.features) == ("precomputed", data.ids)
    assert data.matrix == pytest.approx(SQUARE[np.ix_(order, order)])


def test_a_list_of_similarities_is_not_taken_for_distances():
    data = mapcheck.load(listed_pairs("ANI", 99 - SQUARE / 9), pivot="a,b,ANI")
    assert data.metric != "precomputed"
    assert "similarities" in data.doubts[0]


def test_a_symmetric_table_that_is_no_distances_is_doubted():
    half = np.triu(np.random.default_rng(0).geometric(0.05, (30, 30)), 1)
    data = mapcheck.load(pd.DataFrame(half + half.T, NAMES[:30], NAMES[:30]))
    assert data.metric != "precomputed"
    assert "--metric precomputed" in data.doubts[0]
