import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mapcheck
from mapcheck import InputError

FEATURES = ["length", "width", "depth", "mass"]


def audit(*given, **options):
    return mapcheck.audit(*given, stability=False, **options)


@pytest.fixture
def points(blobs):
    return StandardScaler().fit_transform(blobs[FEATURES])


@pytest.fixture
def flat(points):
    return PCA(2).fit_transform(points)


def test_one_call_gives_the_scores_and_the_verdicts(points, flat):
    found = audit(points, flat, k=10)
    assert found.trustworthiness == pytest.approx(trustworthiness(points, flat, n_neighbors=10))
    assert found.continuity == pytest.approx(trustworthiness(flat, points, n_neighbors=10))
    assert [(one.size, one.boundary) for one in found.islands] == [(40, "gap")] * 3
    assert found.summary == mapcheck.islands(points, flat, stability=False).summary


def test_a_table_its_file_and_an_anndata_give_one_answer(blobs, blobs_csv, points):
    cells = anndata.AnnData(obs=blobs.set_index("tag")[["kind"]], obsm={"X_pca": points})
    found = [audit(data, "pca", "kind") for data in (blobs, blobs_csv, str(blobs_csv), cells)]
    assert [one.overlap for one in found] == pytest.approx([found[0].overlap] * 4)
    assert {tuple(sorted(one.to_frame()["name"])) for one in found} == {("ash", "birch", "cedar")}


def test_by_default_it_checks_the_map_that_the_data_came_with(points, flat):
    cells = anndata.AnnData(obsm={"X_pca": points, "X_umap": flat}, shape=(120, 0))
    for found in (audit(cells), audit(cells, "X_umap"), audit(cells, "obsm/X_umap")):
        assert found.coords == pytest.approx(flat)
        assert found.map is None
    with pytest.raises(InputError, match=r"There is no map .*X_tsne.*own maps.*X_umap"):
        audit(cells, "X_tsne")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::ImportWarning")
def test_it_takes_fitted_objects_of_each_library(points):
    import openTSNE
    import umap

    ours = openTSNE.TSNE(perplexity=12, n_iter=50, negative_gradient_method="bh").fit(points)
    theirs = TSNE(perplexity=12, max_iter=250).fit(points)
    reducer = umap.UMAP(metric="cosine", n_epochs=20, n_jobs=1, random_state=0).fit(points)
    for model, coords in ((ours, ours), (theirs, theirs.embedding_), (reducer, reducer.embedding_)):
        found = audit(points, model)
        assert found.coords == pytest.approx(np.asarray(coords))
        assert found.data.metric == ("cosine" if model is reducer else "euclidean")
    with pytest.raises(InputError, match="This UMAP holds no map"):
        audit(points, umap.UMAP())


@pytest.mark.parametrize("fitted_on", ["frame", "array", "scaled", "pipeline"])
def test_a_fitted_pca_is_applied_to_what_it_was_fitted_on(blobs, points, fitted_on):
    values = {"array": blobs[FEATURES].to_numpy(), "scaled": points}.get(fitted_on, blobs[FEATURES])
    model = make_pipeline(StandardScaler(), PCA(2)) if fitted_on == "pipeline" else PCA(2)
    coords = model.fit_transform(values)
    assert audit(blobs, model).coords == pytest.approx(coords, abs=1e-3)


def test_rows_with_no_place_on_the_map_are_left_out(points, flat):
    flat[[3, 50]] = np.nan
    found = audit(points, flat)
    assert sorted(set(range(120)) - set(found.to_frame("rows").index)) == [3, 50]


def test_groups_coded_as_numbers_do_not_make_their_own_gaps():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(300, 3)), columns=["a", "b", "c"])
    found = audit(table.assign(q=np.where(table["a"] > 0, 10.5, 0.5)), "pca", "q")
    assert found.data.features == ["a", "b", "c"]
    assert {one.boundary for one in found.islands} <= {"none", "unknown"}


def test_a_sorted_map_and_sorted_groups_are_lined_up_by_their_index(blobs, flat):
    table = blobs.set_index("tag")
    shuffled = pd.DataFrame(flat, table.index).sample(frac=1, random_state=0)
    found = audit(table[FEATURES], shuffled, table["kind"].sample(frac=1, random_state=1))
    assert found.coords == pytest.approx(flat)
    assert list(found.to_frame("rows")["island"]) == list(table["kind"])


@pytest.mark.parametrize(
    ("given", "complaint"),
    [(np.zeros((100, 2)), "120 rows, and the map has 100"), (np.zeros((120, 5)), "has 5 columns")],
)
def test_a_map_of_the_wrong_shape_is_refused(points, given, complaint):
    with pytest.raises(InputError, match=complaint):
        audit(points, given)


def test_what_the_commands_print_is_on_the_result(command, blobs_csv):
    found = audit(blobs_csv, "pca")
    _, islands = command("islands", blobs_csv, "--method", "pca", "--no-stability")
    _, scores = command("score", blobs_csv, "--method", "pca")
    [scored] = scores["maps"]
    renamed = {"reference": "summary"}
    for printed, holders in (
        (islands, (found, found.data)),
        (islands["islands"][0], found.islands[:1]),
        (islands["pairs"][0], found.pairs[:1]),
        (
            {name: scored[name] for name in scored.keys() - {"name", "dimensions"}},
            (found.map, found.fidelity),
        ),
    ):
        names = {renamed.get(name, name) for name in printed}
        assert {name for name in names if not any(hasattr(one, name) for one in holders)} == set()
    assert found.summary == islands["summary"]
    assert found.trustworthiness == pytest.approx(scored["trustworthiness"])


def test_a_lone_island_is_neither_called_a_continuum_nor_named_against_a_few_strays():
    points = np.random.default_rng(0).random((303, 2))
    points[300:] += 9
    result = mapcheck.audit(pd.DataFrame(points, columns=["u", "v"]), points, stability=False)
    [line] = result.to_frame().itertuples()
    assert (line.size, line.verdict) == (300, "Nothing to test") and "low" not in line.label


def test_clusters_that_are_left_open_do_not_lower_the_count_of_real_groups(shared):
    result = mapcheck.audit(shared / "real/pbmc68k_reduced.h5ad", None, "louvain", stability=False)
    assert result.lead.startswith("These 11 clusters hold at least 5 real groups: clusters 0")


def test_groups_go_by_their_index_when_the_table_was_sorted_or_filtered(blobs):
    kinds, numbers = blobs["kind"], blobs.select_dtypes("number")
    for table in (numbers.sample(frac=1, random_state=0), numbers.sample(90, random_state=0)):
        for groups in (kinds, kinds.to_frame(), {kind: kinds == kind for kind in kinds.unique()}):
            result = mapcheck.audit(table, "pca", groups, stability=False)
            assert list(result.to_frame("rows")["island"]) == list(kinds[table.index])


def test_an_array_takes_its_rows_names_from_its_groups(blobs):
    table = blobs.set_index("tag")
    points, shuffled = (
        table.select_dtypes("number").to_numpy(),
        table.sample(frac=1, random_state=0),
    )
    mapcheck.audit(points, "pca", table["kind"], stability=False).annotate(shuffled)
    mapcheck.compare(points, points, table["kind"]).annotate(shuffled)
    for name in ("mapcheck_island", "mapcheck_compare_group"):
        assert list(shuffled[name]) == list(shuffled["kind"])


def test_groups_may_be_named_with_their_ids(blobs):
    table = blobs.set_index("tag")
    result = mapcheck.audit(table, "pca", table.groupby("kind").groups, stability=False)
    assert list(result.to_frame("rows")["island"]) == list(table["kind"])


def test_a_map_of_other_rows_is_doubted_before_its_verdict(blobs):
    coords = mapcheck.project(mapcheck.load(blobs), "pca").coords
    shuffled = np.random.default_rng(0).permutation(coords)
    assert "rows line up" in mapcheck.audit(blobs, shuffled, stability=False).lead
    assert "rows line up" not in mapcheck.audit(blobs, coords, stability=False).summary


def test_as_one_panel_of_a_plain_figure_it_keeps_to_its_place(blobs):
    figure = Figure(figsize=(10, 4))
    left, right = figure.subplots(1, 2)
    mapcheck.audit(blobs, "pca", "kind", stability=False).plot(left)
    figure.draw_without_rendering()
    assert left.get_tightbbox().x1 < right.bbox.x0 and left.get_tightbbox().y0 > 0


def test_groups_go_by_position_where_stacked_tables_repeat_their_numbers(blobs):
    stacked = blobs.select_dtypes("number").set_axis(np.arange(120) % 60)
    result = mapcheck.audit(stacked, "pca", blobs["kind"], stability=False)
    assert list(result.to_frame("rows")["island"]) == list(blobs["kind"])


def test_an_unknown_id_in_a_group_is_refused_but_that_of_a_row_left_out_is_not(blobs):
    table = blobs.set_index("tag")
    table.iloc[0, 1:] = np.nan
    groups = {kind: [*ids] for kind, ids in table.groupby("kind").groups.items()}
    assert mapcheck.audit(table, "pca", groups, stability=False).islands[0].size == 39
    groups["ash"].append("t999")
    with pytest.raises(mapcheck.InputError, match="no row has: 't999'"):
        mapcheck.audit(table, "pca", groups, stability=False)
