import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.metrics import cohen_kappa_score, pairwise_distances

import mapcheck
from mapcheck.compute import sampling
from mapcheck.compute.evidence.labels.label_column import label_columns
from mapcheck.compute.evidence.labels.label_votes import vote
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.studies import label_audit
from mapcheck.compute.studies.map_tasks import given_map, graph_task


def blobs(*sizes, seed=0, spread=12):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    centres = spread * random.normal(size=(len(sizes), 8))
    return centres[labels] + random.normal(size=(len(labels), 8)), labels


def loaded(points, labels, **options):
    table = pd.DataFrame(points).add_prefix("f")
    options = {"features": list(table), "scale": "none", **options}
    return mapcheck.load(table.assign(label=labels), **options)


def audited(points, labels, **options):
    return LocalRunner().run(label_audit.suspects(loaded(points, labels, **options), "label"))


def mixed(points, labels, coords):
    study = label_audit.mixing(loaded(points, labels), "label", given_map(coords), "the map")
    return LocalRunner().run(study)


def flipped(labels, seed):
    random, given, classes = np.random.default_rng(seed), labels.copy(), labels.max() + 1
    rows = random.choice(len(labels), round(0.05 * len(labels)), replace=False)
    given[rows] = (given[rows] + random.integers(1, classes, len(rows))) % classes
    return given, rows


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_flipped_digits_are_in_the_top_five_percent_with_their_true_labels(scale):
    points, true = load_digits(return_X_y=True)
    graph = LocalRunner().result(graph_task(loaded(points, true, scale=scale), 0))
    for seed in range(100, 120):
        given, rows = flipped(true, seed)
        votes = vote(graph, given)
        assert np.isin(rows, np.argsort(-votes.score)[: len(rows)]).mean() >= 0.85
        assert np.mean(votes.likely[rows] == true[rows]) >= 0.85


def test_small_classes_are_not_suspects_but_rows_flipped_into_and_out_of_them_are():
    points, labels = blobs(600, 300, 12, 6, 3, 2, 1)
    assert audited(points, labels).score.max() < 0.01
    labels[[0, 913]] = 4, 0
    found = audited(points, labels)
    assert {row: found.likely[row] for row in found.suspects} == {0: 0, 913: 3}


def test_a_label_of_one_row_is_a_suspect_where_it_lies_among_others():
    points, labels = blobs(100, 100, 1)
    names = np.array(["cat", "dog", "okapi"], object)[labels]
    points[0], names[0] = points[:100].mean(axis=0), "cta"
    found = audited(points, names)
    assert found.suspects.tolist() == [0]
    assert found.columns["likely"][[0, 200]].tolist() == ["cat", "okapi"]


def test_hundreds_of_small_classes():
    points, true = blobs(*np.random.default_rng(0).integers(3, 12, 300), spread=4)
    given, rows = flipped(true, 0)
    found = audited(points, given)
    assert len(found.labels.names) == 300
    assert np.isin(rows, found.ranking[: len(rows)]).mean() >= 0.95
    assert np.mean(found.likely[rows] == true[rows]) >= 0.9
    mixing = mixed(points, given, points[:, :2].copy())
    shown, shares = mixing.table(12)
    assert {int(name) for name in mixing.summary.split("'")[1::2]} == {*mixing.named} <= {*shown}
    assert len(shown) == 12 and shares["map"].shape == (12, 12)


def test_among_duplicates_the_minority_is_suspect_and_equal_rows_score_alike():
    points = np.repeat(np.eye(3), 60, axis=0)
    labels = np.repeat(["b", "a", "b", "c"], [12, 48, 60, 60])
    found = audited(points, labels)
    assert sorted(found.suspects) == list(range(12))
    assert len(set(found.score[:12])) == len(set(found.score[12:60])) == 1
    assert "60 rows have a duplicate" in found.notes[-1]


@pytest.mark.parametrize("every", [1, 40])
def test_rows_with_no_label_neither_vote_nor_are_ranked(every):
    points, labels = blobs(1200, 1200)
    names = np.array(["a", "b"], object)[labels]
    names[np.arange(len(names)) % every > 0] = None
    names[1:30], names[30:39], names[0] = "-1", None, "b"
    found = audited(points, names)
    assert found.labels.names == ("a", "b")
    assert sorted(found.ranking) == np.flatnonzero((names == "a") | (names == "b")).tolist()
    assert found.suspects.tolist() == [0]
    assert "blank and marked '-1'" in found.notes[0]


def test_minus_one_is_a_label_where_it_is_one_of_two():
    points, labels = blobs(30, 30)
    assert audited(points, 2.0 * labels - 1).labels.names == ("-1", "1")


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.95, 0.05], [0.1] * 10])
def test_labels_that_the_features_do_not_predict_are_said_to_mean_little(shares):
    labels = np.random.default_rng(1).choice(len(shares), 800, p=shares)
    found = audited(blobs(400, 400)[0], labels)
    assert "means little" in found.summary
    assert found.kappa == pytest.approx(cohen_kappa_score(labels, found.likely), abs=0.01)


def test_small_classes_do_not_seem_predicted_by_chance():
    kappas = [audited(blobs(24, seed=seed)[0], np.arange(24) % 3).kappa for seed in range(20)]
    assert abs(np.mean(kappas)) < 0.1
    assert audited(*blobs(8, 3, 2)).kappa == 1


def test_whole_numbers_that_are_amounts_are_refused_but_codes_are_not():
    points, labels = blobs(*[5] * 40)
    amounts = np.random.default_rng(0).integers(3000, 3150, 200) * 10
    table = pd.DataFrame(points).add_prefix("f")
    data = mapcheck.load(table.assign(mass=amounts, shelf=100 * labels), features=list(table))
    assert label_columns(data) == ["shelf"]
    with pytest.raises(mapcheck.InputError, match="'mass' is continuous"):
        label_audit.suspects(data, "mass")


def test_a_label_that_is_lost_among_another_is_named():
    points, labels = blobs(300, 300)
    labels[:12] = 2
    assert "Most rows of '2' are suspects" in audited(points, labels).warnings[0]


def test_a_label_that_is_a_feature_is_said_to_be():
    points, labels = blobs(30, 30)
    assert not audited(points, labels).warnings
    found = audited(points, labels, features=["f0", "f1", "label"])
    assert "is itself a feature" in found.warnings[0]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (np.linspace(0, 1, 30).repeat(2), "continuous"),
        ([f"name {n % 50}" for n in range(60)], "nearly unique"),
        (["a"] * 60, "needs 2 labels"),
        (["a", "b", "a", "b", *[None] * 56], "needs 2 labels and 5 rows"),
    ],
)
def test_a_column_that_holds_no_labels_is_refused(labels, cause):
    with pytest.raises(mapcheck.InputError, match=cause):
        audited(blobs(30, 30)[0], labels)


def test_given_distances_are_audited_as_their_points_are():
    points, true = blobs(40, 40, 40, spread=1)
    labels = np.where(np.arange(120) % 3, flipped(true, 0)[0], np.nan)
    given = audited(pairwise_distances(points), labels, metric="precomputed")
    assert given.score.max() > 0.7
    assert given.score == pytest.approx(audited(points, labels).score)


def test_samples_and_approximate_neighbours_are_said_to_be(monkeypatch):
    points, labels = blobs(1500, 1500)
    assert "a sample of 500 of the file’s 3,000" in audited(points, labels, sample=500).notes[0]
    monkeypatch.setattr(sampling, "MOST_ROWS_EXACT", 1000)
    assert "approximate" in audited(points, labels).notes[0]


def test_the_likeliest_column_goes_by_its_name_and_then_by_the_features():
    points, labels = blobs(50, 50, 50)
    words, random = np.array(["p", "q", "r"]), np.random.default_rng(0)
    table = pd.DataFrame(points).add_prefix("f")
    table = table.assign(
        leiden=words[labels],
        weekday=random.choice(words, 150),
        section=words[labels],
        title=[f"title {n}" for n in range(150)],
    )
    assert label_columns(mapcheck.load(table)) == ["section", "weekday", "leiden"]
    assert label_columns(mapcheck.load(table.assign(label=table.weekday)))[0] == "label"


def test_the_matrix_holds_the_shares_of_the_fifteen_nearest():
    points, labels = blobs(60, 50, 40, spread=0.6)
    coords = points[:, :2].copy()
    found = mixed(points, labels, coords)
    for where, space in (("data", points), ("map", coords)):
        near = labels[pairwise_distances(space).argsort(axis=1)[:, 1:16]]
        expected = [[np.mean(near[labels == a] == b) for b in range(3)] for a in range(3)]
        assert found.table(12)[1][where] == pytest.approx(np.array(expected))
        rows, met = found.rows_of(where, 1, 2)
        assert sorted(rows) == np.flatnonzero((labels == 1) & (near == 2).any(axis=1)).tolist()
        assert met[where].tolist() == (near[rows] == 2).sum(axis=1).tolist()


def test_the_sentence_says_where_a_map_exaggerates_and_hides_mixing():
    points, places = blobs(100, 100, 200, 4)
    labels = np.repeat(list("abcde"), [100, 100, 100, 100, 4])
    spots = np.repeat([0, 0, 50, 100, 150], [100, 100, 100, 100, 4])
    noise = np.random.default_rng(0).normal(size=(404, 2))
    found = mixed(points, labels, noise + spots[:, None])
    exaggerated, hidden = found.summary.split("exaggerates")[1].split("hides")
    assert "'a'" in exaggerated and "'b'" in exaggerated and "(0% in the data" in exaggerated
    assert "'c'" in hidden and "'d'" in hidden and ", 0% on the map" in hidden
    assert found.table(12)[1]["data"][4, 4] == 1
    assert "No one pair" in mixed(points, places, noise + 50 * places[:, None]).summary
