import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.stats import ortho_group
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import mapcheck
from benchmarks import comparing
from mapcheck import InputError
from mapcheck.cli import main

ROWS, WIDTH = 300, 8
KINDS = np.array(["ash", "birch", "cedar"])[np.arange(ROWS) % 3]
SITES = np.array(["north", "south"])[np.arange(ROWS) // 3 % 2]
IDS = [f"t{n:03}" for n in range(ROWS)]


@pytest.fixture
def clean():
    return np.random.default_rng(3).normal(size=(ROWS, WIDTH)) + 7 * np.eye(WIDTH)[[0, 1, 2] * 100]


@pytest.fixture
def noisy(clean):
    return clean + 4 * np.random.default_rng(4).normal(size=clean.shape)


@pytest.fixture
def both(clean, noisy, tmp_path):
    table = pd.DataFrame({"id": IDS, "kind": KINDS, "clean": [*clean], "noisy": [*noisy]})
    table.to_parquet(tmp_path / "both.parquet")
    return tmp_path / "both.parquet"


def test_a_copy_is_equal_however_it_is_turned_scaled_or_tied(clean):
    turned = 40 * clean @ ortho_group.rvs(WIDTH, random_state=0) + 5
    coarse = (clean / 3).round()
    for a, b in ((clean, clean.copy()), (clean, turned), (coarse, coarse[:, ::-1])):
        found = mapcheck.compare(a, b, KINDS)
        assert (found.overlap, found.better, len(found.moved)) == (1, None, 0)
        assert "cannot be told apart" in found.summary


@pytest.mark.parametrize("order", [1, -1])
def test_a_noisier_copy_is_worse_on_either_side(clean, noisy, order):
    found = mapcheck.compare(*[clean, noisy][::order], KINDS, names=["clean", "noisy"][::order])
    assert found.better == "clean" and found.summary.startswith("clean is better than noisy")
    low, high = found.interval
    assert low < found.difference < high and order * low < 0 and order * high < 0
    assert "Trustworthiness rates the drawing, not the embedding" in found.caveat
    assert set(found.boundaries.boundary_clean) <= {"gap", "valley"}
    assert set(found.boundaries.boundary_noisy) <= {"none", "unknown"}


def test_overlap_and_accuracy_are_those_that_scikit_learn_gives(clean, noisy):
    is_ash = KINDS == "ash"
    found = mapcheck.compare(clean, noisy, is_ash)
    a, b = (NearestNeighbors(n_neighbors=15).fit(x).kneighbors()[1] for x in (clean, noisy))
    shared = np.array([len({*ours} & {*theirs}) for ours, theirs in zip(a, b, strict=True)]) / 15
    assert found.overlap_by_row == pytest.approx(shared)
    assert found.overlap_by_group["True"] == pytest.approx(shared[is_ash].mean())
    votes = cross_val_score(KNeighborsClassifier(15), noisy, is_ash, cv=LeaveOneOut())
    assert found.accuracy["b"] == pytest.approx(votes.mean())


def test_the_rows_that_moved_most_come_with_their_neighbours_on_each_side(clean):
    swapped = clean.copy()
    swapped[[10, 11]] = clean[[11, 10]]
    first, second, third = mapcheck.compare(clean, swapped, KINDS).moved[:3].itertuples()
    assert {first.position, second.position} == {10, 11} and third.overlap > 0.8
    assert {*KINDS[first.neighbours_a]} == {first.group}
    assert {*KINDS[first.neighbours_b]} == {second.group}


def test_centring_restores_the_mixing_of_batches(clean):
    shifted = clean + 9 * (SITES == "north")[:, None] * np.eye(WIDTH)[5]
    table = pd.DataFrame(shifted).add_prefix("x").assign(kind=KINDS, site=SITES)
    before, after = mapcheck.load(table), mapcheck.load(table, batch="site")
    found = mapcheck.compare(before, after, "kind", names=["before", "after"])
    assert found.batch == "site" and "Batch mixing by 'site'" in found.summary
    assert found.batch_mixing["before"] < 0.3 and found.batch_mixing["after"] > 0.9


def test_batches_that_differ_only_in_their_share_of_each_label_are_mixed(clean):
    uneven = np.random.default_rng(0).random(ROWS) < np.where(KINDS == "ash", 0.85, 0.15)
    assert mapcheck.compare(clean, clean, KINDS, batch=uneven).batch_mixing["a"] > 0.9


def test_rows_are_matched_by_id_and_a_mismatch_gives_both_counts(clean):
    a = pd.DataFrame(clean, index=IDS)
    b = a.sample(280, random_state=0)
    found = mapcheck.compare(a, b, pd.Series(KINDS, IDS).sample(frac=1, random_state=1))
    assert (found.overlap, found.accuracy["b"], found.rows) == (1, 1, {"a": 300, "b": 280})
    assert "has 300 and space b has 280" in found.summary
    found.annotate(a)
    assert {*a.index[a["mapcheck_compare_overlap"].notna()]} == {*b.index}


def test_rows_that_cannot_be_matched_are_refused_with_both_counts(clean):
    with pytest.raises(InputError, match="has 300 and space b has 280"):
        mapcheck.compare(clean, clean[:280])
    with pytest.raises(InputError, match="300 rows and space b has 300, but they share none"):
        mapcheck.compare(pd.DataFrame(clean, IDS), pd.DataFrame(clean, [f"{n}-1" for n in IDS]))
    shuffled = np.random.default_rng(0).permutation(clean)
    assert "Check that the rows line up" in mapcheck.compare(clean, shuffled, KINDS).summary


def test_a_row_is_not_scored_by_its_own_copies(clean):
    at_random = np.random.default_rng(0).integers(2, size=60).repeat(10)
    repeated = clean[:60].repeat(10, axis=0)
    found = mapcheck.compare(repeated, repeated, at_random)
    assert found.accuracy["a"] < 0.7 and "left out 540 rows" in " ".join(found.notes)


def test_a_space_that_holds_the_label_is_no_fair_test(clean, noisy):
    told = np.column_stack([noisy, 50 * (KINDS == "ash")])
    assert "no fair test" in mapcheck.compare(noisy, told, KINDS).summary
    assert "no fair test" not in mapcheck.compare(noisy, clean, KINDS).summary


def test_two_entries_of_an_anndata_are_compared_by_name_and_saved(clean, noisy, tmp_path):
    obs = pd.DataFrame({"kind": pd.Categorical(KINDS)}, index=pd.Index(IDS, dtype=object))
    cells = anndata.AnnData(obs=obs, obsm={"X_pca": noisy, "X_scvi": clean})
    found = mapcheck.compare("X_pca", "X_scvi", "kind", data=cells)
    assert found.better == "X_scvi"
    found.annotate(cells)
    cells.write_h5ad(tmp_path / "cells.h5ad")
    saved = anndata.read_h5ad(tmp_path / "cells.h5ad").obs
    assert list(saved["mapcheck_compare_predicted_X_scvi"]) == list(KINDS)


def test_with_no_label_the_groups_are_the_islands_and_it_draws():
    flat = np.random.default_rng(0).random((ROWS, 2)) + 9 * np.eye(3, 2)[[0, 1, 2] * 100]
    found = mapcheck.compare(flat, flat[:, ::-1], names=["<b>", "$1 or $2"])
    assert (found.accuracy, found.better, list(found.groups.rows)) == (None, None, [100] * 3)
    assert len(repr(found)) < 400 and "&lt;b&gt;" in found._repr_html_()
    ax = found.plot(Figure().subplots(), colour="overlap")
    assert [len(one.collections[0].get_offsets()) for one in ax.child_axes[:2]] == [ROWS, ROWS]
    assert found.maps["$1 or $2"] == pytest.approx(flat - flat.mean(axis=0))


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"labels": KINDS[:7]}, "7 values, but space a has 300"),
        ({"labels": "kind"}, "Neither space has a column 'kind'"),
        ({"labels": ["one"] * ROWS}, "two classes"),
        ({"labels": IDS}, "values repeat"),
        ({"batch": ["one"] * ROWS}, "two batches"),
        ({"names": ["same", "same"]}, "Both spaces are called"),
        ({"k": 200}, "k is 200"),
    ],
)
def test_bad_input_is_refused(clean, noisy, given, words):
    with pytest.raises(InputError, match=words):
        mapcheck.compare(clean, noisy, **given)


def test_the_command_gives_what_python_does(both, clean, noisy, command, capsys):
    words = ["compare", str(both), "--spaces", "clean,noisy", "--groups", "kind"]
    status, printed = command(*words)
    found = mapcheck.compare("clean", "noisy", "kind", data=both)
    assert (status, printed["better"], printed["summary"]) == (0, "clean", found.summary)
    assert (printed["accuracy"], printed["overlap"]) == (found.accuracy, found.overlap)
    moved = printed["moved"][0]
    assert moved["id"] == IDS[moved["row"] - 1] and len(moved["neighbours"]["noisy"]) == 15
    assert main(words) == 0 and found.summary in capsys.readouterr().out
    assert "'clean', 'noisy'" in command("compare", both, "--spaces", "clean,other")[1]


def test_the_command_compares_two_files_and_writes_each_row(clean, tmp_path, command):
    table = pd.DataFrame(clean[:, :2], columns=["u", "v"]).assign(id=IDS, kind=KINDS)
    table.to_csv(tmp_path / "old.csv", index=False)
    table.drop(columns="kind")[::-1].to_csv(tmp_path / "new.csv", sep=";", index=False)
    files = tmp_path / "old.csv", tmp_path / "new.csv"
    _, printed = command("compare", *files, "--groups", "kind", "--out", tmp_path / "rows.csv")
    assert (printed["overlap"], printed["spaces"]) == (1, ["old", "new"])
    assert list(pd.read_csv(tmp_path / "rows.csv")["id"]) == IDS


@pytest.mark.slow
@pytest.mark.parametrize("case", ["300 rows, 3 classes", "500 rows, 200 dimensions"])
def test_of_two_equal_spaces_one_is_seldom_called_better(case):
    draws = (comparing.EQUALS[case](np.random.default_rng(seed)) for seed in range(300))
    gaps, margins = np.transpose([comparing.difference_and_margin(*draw) for draw in draws])
    assert 0.005 < np.mean(abs(gaps) > margins) < 0.08


def test_slices_of_one_table_are_matched_by_their_numbers(clean):
    table = pd.DataFrame(clean)
    found = mapcheck.compare(table[1:201], table[100:], pd.Series(KINDS))
    assert (found.overlap, len(found.overlap_by_row)) == (1, 101)


def test_labels_that_show_another_order_are_refused(clean):
    table = pd.DataFrame(clean).add_prefix("x").assign(kind=KINDS)
    with pytest.raises(InputError, match="in another order"):
        mapcheck.compare(table, table.sample(frac=1, random_state=0, ignore_index=True), "kind")


def test_a_batch_is_known_by_its_last_noun_and_is_no_good_label(clean):
    table = pd.DataFrame(clean).add_prefix("x").assign(kind=KINDS, DeviceProtection=SITES)
    assert mapcheck.compare(table, table, "kind").batch is None
    found = mapcheck.compare(table.assign(site=SITES), table, "site")
    assert "stronger batch effect" in found.summary


@pytest.mark.parametrize("colour", ["label", "overlap"])
def test_the_maps_can_go_on_two_axes(clean, noisy, colour):
    found, axes = mapcheck.compare(clean[:, :2], noisy[:, :2], KINDS), Figure().subplots(1, 2)
    found.plot(axes, colour=colour)
    assert [ax.get_title()[0] for ax in axes] == ["a", "b"]
    assert bool(axes[1].get_legend()) == (colour == "label")
