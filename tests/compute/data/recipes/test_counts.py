import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import mapcheck
from mapcheck.cli import main
from mapcheck.compute.claims.data_sources import hash_of
from mapcheck.compute.data.preprocess import row_totals, transforms
from mapcheck.compute.data.preprocess.pipeline import build_reference
from tests.counting import cells, counts


def named(values, stem):
    return pd.DataFrame(values, columns=[f"{stem}{n}" for n in range(values.shape[1])])


@pytest.mark.parametrize(("depths", "seed"), [((800, 4000), 1), ((1500, 20_000), 2)])
def test_one_kind_at_two_depths_has_no_boundary(depths, seed):
    values, _, deep = counts(depths, seed=seed)
    data = mapcheck.load(cells(values))
    assert (data.recipe.name, data.matrix.shape) == ("counts", (240, 50))
    assert mapcheck.boundary(data, deep, ~deep).kind == "none"
    assert mapcheck.boundary(mapcheck.load(cells(values), recipe="none"), deep, ~deep).kind == "gap"


def test_true_kinds_stay_apart_even_when_depth_goes_with_kind():
    values, kind, deep = counts(kinds=2)
    kept = (kind == 1) == deep
    data = mapcheck.load(cells(values[kept]))
    report = mapcheck.islands(data, kind[kept], stability=False)
    assert report.pairs[0].boundary == "gap"
    assert "follow the row totals" in report.summary
    mixed = mapcheck.islands(mapcheck.load(cells(values)), kind, stability=False)
    assert mixed.pairs[0].boundary == "gap"
    assert "row totals" not in mixed.summary


def test_the_log_at_one_depth_is_the_mean_over_thinnings():
    values = np.array([[0, 1, 2, 15, 16, 40, 900, 5000.0]] * 3)
    rates, found = np.array([0.03, 0.6, 1.5]), values.copy()
    row_totals._log_at_depth(found, rates)
    kept = np.arange(5001)
    for row, rate in enumerate(rates[:2]):
        wanted = [stats.binom.pmf(kept, int(n), rate) @ np.log1p(kept) for n in values[row]]
        assert found[row] == pytest.approx(wanted, abs=1e-4)
    assert found[2] == pytest.approx(np.log1p(1.5 * values[2]))


@pytest.mark.parametrize("how", ["depth", "total"])
def test_sparse_and_dense_counts_give_one_reference_and_are_not_changed(how, monkeypatch):
    values = counts(kinds=3)[0]
    values[5] = 0
    steps = {"normalise": how, "log": True, "variable_features": 120, "components": 2}
    dense = mapcheck.load(named(values, "G"), scale="none", **steps)
    dataset = mapcheck.load(cells(values), scale="none", **steps).dataset
    monkeypatch.setattr(transforms, "MOST_CELLS_MADE_DENSE", 0)
    monkeypatch.setattr(row_totals, "_CELLS_PER_BLOCK", 5000)
    monkeypatch.setattr(sparse.csr_array, "toarray", None)
    thin = build_reference(dataset)
    monkeypatch.undo()
    assert np.abs(thin.matrix) == pytest.approx(np.abs(dense.matrix), abs=1e-6)
    assert "Left out 1 row with a total of zero: row 6." in thin.warnings
    assert (dataset.vectors["X"].dense() == values).all()


@pytest.mark.filterwarnings("ignore")
def test_normalising_to_the_median_is_scanpys_recipe():
    scanpy = pytest.importorskip("scanpy")
    theirs = cells(counts(kinds=3)[0])
    steps = {"normalise": "total", "log": True, "scale": "none", "variable_features": 100}
    ours = mapcheck.load(theirs, **steps)
    scanpy.pp.normalize_total(theirs)
    scanpy.pp.log1p(theirs)
    scanpy.pp.highly_variable_genes(theirs, n_top_genes=100, subset=True)
    assert ours.matrix == pytest.approx(theirs.X.toarray(), abs=1e-5)


def test_row_totals_are_an_annotation_that_changes_no_hash():
    values = counts()[0]
    data = mapcheck.load(named(values, "gene_"))
    assert data.annotations == ["row total"]
    assert data.dataset.table["row total"].tolist() == values.sum(axis=1).tolist()
    plain = data.dataset.described(totals=None)
    plain.table.pop("row total")
    assert hash_of(mapcheck.load(named(values, "gene_")).dataset) == hash_of(plain)


@pytest.mark.parametrize(
    ("heading", "name"),
    [("#OTU ID", "{:06}"), ("id", "ASV_{}"), ("Feature ID", "{:032x}"), ("", "k__Bacteria; g__{}")],
)
def test_a_community_at_two_depths_has_no_boundary(heading, name, tmp_path):
    values, _, deep = counts((2000, 20_000), rows=80, width=90, seed=3)
    taxa = pd.Index([name.format(n * 7919 + 10**5) for n in range(90)], name=heading)
    table = pd.DataFrame(values.T, taxa, [f"soil{n}" for n in range(80)])
    table.to_csv(path := tmp_path / "table.tsv", sep="\t")
    data = mapcheck.load(path, transpose=True)
    assert (data.metric, len(data)) == ("braycurtis", 80)
    assert data.matrix.sum(axis=1) == pytest.approx(1)
    assert mapcheck.boundary(data, deep, ~deep).kind == "none"


def test_centred_log_ratios():
    values = counts(rows=30, width=20)[0] + 1
    logs = np.log(values)
    found = mapcheck.load(named(values, "OTU"), recipe="clr")
    assert found.matrix == pytest.approx(logs - logs.mean(axis=1, keepdims=True))


def test_other_whole_numbers_are_left_alone():
    from sklearn.datasets import load_digits

    random = np.random.default_rng(0)
    ratings, amounts = random.integers(1, 6, (200, 60)), random.poisson([5, 50, 500] * 3, (200, 9))
    for values in (load_digits().data, ratings, amounts):
        data = mapcheck.load(named(values, "v"))
        assert (data.dataset.about.recipes, data.annotations) == ((), [])
    bare = counts()[0]
    assert (mapcheck.load(bare).matrix == bare).all()


def test_where_it_is_unsure_the_recipe_is_offered(tmp_path, capsys):
    named(counts((3000, 3000), width=30)[0], "word ").to_csv(
        path := tmp_path / "a.csv", index=False
    )
    main(["score", str(path), "--method", "pca"])
    assert "offer: These may be counts" in capsys.readouterr().out
    main(["score", str(path), "--method", "pca", "--json", "--recipe", "counts"])
    found = json.loads(capsys.readouterr().out)
    assert (found["recipe"], found["reference"]["normalise"]) == ("counts", "depth")


def test_the_users_own_steps_come_before_a_recipe():
    data = cells(values := counts()[0])
    assert (mapcheck.load(data, scale="none").matrix == values).all()
    assert mapcheck.load(data, log=True).matrix == pytest.approx(np.log1p(values))
    fewer = mapcheck.load(data, components=10, metric="cosine")
    assert (fewer.choices.normalise, fewer.matrix.shape[1], fewer.metric) == ("depth", 10, "cosine")
    assert mapcheck.load(data, metric="braycurtis").choices.normalise == "shares"
    whole, ranged = (mapcheck.load(data, components=given).matrix for given in (10, "2:10"))
    assert ranged == pytest.approx(whole[:, 1:])


def test_each_step_can_be_undone_and_taken_again():
    data = mapcheck.load(cells(counts()[0]))
    for step in data.recipe.steps:
        undone = build_reference(data.dataset, data.choices.but(**step.off))
        assert undone.digest != data.digest
        assert set(data.recipe.steps_taken(undone.choices)[0].on) != set(step.on)
        assert undone.choices.but(**step.on) == data.choices


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"normalise": "total"}, "below zero"),
        ({"recipe": "soup"}, "no recipe 'soup'"),
        ({"components": "3:2"}, "No component is left"),
        ({"components": "a:b"}, "such as 2:30"),
        ({"arcsinh": "0"}, "greater than 0"),
        ({"metric": "jaccard", "log": True}, "cannot follow log"),
        ({"layer": "counts"}, "no AnnData"),
    ],
)
def test_steps_that_do_not_fit_are_refused(options, words, blobs):
    with pytest.raises(mapcheck.InputError, match=words):
        mapcheck.load(blobs, **options)


@pytest.mark.parametrize("share_estimated", [0.05, 1])
def test_estimated_counts_of_one_kind_have_no_boundary_either(share_estimated):
    values, _, deep = counts((400, 2400), width=800, seed=3)
    random = np.random.default_rng(0)
    is_estimated = random.random(800) < share_estimated
    estimates = values * np.where(is_estimated, random.uniform(0.8, 1, values.shape), 1)
    assert mapcheck.boundary(mapcheck.load(cells(estimates)), deep, ~deep).kind == "none"


@pytest.mark.parametrize("transform", [np.log1p, np.asarray])
def test_normalised_values_show_their_depth_by_the_genes_detected(transform):
    values, kind, deep = counts(kinds=2)
    data = mapcheck.load(cells(transform(1e4 * values / values.sum(axis=1, keepdims=True))))
    said = "follow the number of genes detected"
    assert said in mapcheck.islands(data, deep, stability=False).summary
    assert said not in mapcheck.islands(data, kind, stability=False).summary


def test_ratings_beside_an_age_are_no_counts():
    random = np.random.default_rng(0)
    survey = named(random.integers(1, 7, (200, 25)), "Q").assign(age=random.integers(18, 80, 200))
    data = mapcheck.load(survey)
    assert (data.dataset.about.recipes, data.annotations) == ((), [])
