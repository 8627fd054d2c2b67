import tracemalloc
from itertools import product
from string import ascii_uppercase

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mapcheck
from mapcheck.compute.data.csv_export import markers_as_csv
from mapcheck.compute.data.expression import expression_of
from mapcheck.compute.data.readers import anndata_entries
from mapcheck.compute.evidence.explain.markers import GeneSums
from tests.counting import cells, counts, written

VALUES, KIND, _ = counts(kinds=3)
LOGGED = np.log1p(1e4 * VALUES / VALUES.sum(axis=1, keepdims=True))
PCS = {"X_pca": np.random.default_rng(0).normal(size=(240, 10)) + 9 * np.eye(10)[KIND]}


def sums_of(source, labels=KIND):
    return GeneSums.of(mapcheck.load(source), labels, labels.max() + 1)


def effects_by_definition(inside, outside):
    spread = np.sqrt((inside.var(axis=0) + outside.var(axis=0)) / 2)
    return (inside.mean(axis=0) - outside.mean(axis=0)) / np.maximum(spread, 1e-12)


@pytest.mark.parametrize("stored", [VALUES, LOGGED], ids=["counts", "logged"])
@pytest.mark.parametrize("is_dense", [False, True])
def test_effects_and_shares_are_those_of_the_normalised_values(stored, is_dense):
    data = cells(stored, obsm=PCS)
    data.X = data.X.toarray() if is_dense else data.X
    before, sums = data.X.copy(), sums_of(data)
    for against, others in (((), KIND != 0), ((2,), KIND == 2)):
        found = sums.markers(0, against)
        expected = effects_by_definition(LOGGED[KIND == 0], LOGGED[others])
        assert found.effects == pytest.approx(expected, abs=2e-3)
        assert found.shares[1] == pytest.approx((VALUES[others] > 0).mean(axis=0))
        assert found.top(1)[0].name == f"G{expected.argmax()}"
    assert abs(data.X - before).max() == 0


def test_rows_in_no_group_count_among_the_rest():
    found = sums_of(cells(VALUES, obsm=PCS), np.where(KIND == 2, -1, KIND)).markers(0)
    assert found.shares[1] == pytest.approx((VALUES[KIND != 0] > 0).mean(axis=0))


def test_scaled_values_give_no_share_unless_the_file_has_raw():
    data = cells(LOGGED - LOGGED.mean(axis=0), obsm=PCS)
    assert sums_of(data).markers(0).top(1)[0].share is None
    data.raw = cells(LOGGED)
    found = sums_of(data).markers(0)
    assert found.genes.source == "raw"
    assert found.shares[0] == pytest.approx((VALUES[KIND == 0] > 0).mean(axis=0))


@pytest.mark.parametrize("kind", ["h5ad", "zarr", "memory"])
def test_a_matrix_too_large_to_read_unasked_still_explains(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(anndata_entries, "_BYTES_UNASKED", 100)
    data = cells(VALUES, obsm=PCS)
    reference = mapcheck.load(data if kind == "memory" else written(data, tmp_path / f"c.{kind}"))
    assert (reference.features, "X" in reference.dataset.vectors) == (["obsm/X_pca"], False)
    assert expression_of(reference.dataset).of_one("G7") == pytest.approx(LOGGED[:, 7], abs=1e-5)


def test_a_sparse_matrix_is_never_made_dense():
    rows, width = 3000, 30_000
    values = sparse.random_array((rows, width), density=0.002, rng=0, format="csr")
    points = np.random.default_rng(0).normal(size=(rows, 10))
    reference = mapcheck.load(cells(values, obsm={"X_pca": points}))
    tracemalloc.start()
    GeneSums.of(reference, np.arange(rows) % 2, 2).markers(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows * width / 3


def test_genes_are_found_by_any_part_of_their_name():
    genes = expression_of(mapcheck.load(cells(VALUES, obsm=PCS)).dataset)
    assert genes.matching(" g39", 3) == ["G39", "G390", "G391"]
    assert genes.matching("399", 3) == ["G399"]


@pytest.mark.parametrize("is_saved", [False, True])
def test_genes_that_go_by_ids_are_called_by_their_symbols(is_saved, tmp_path):
    data = cells(VALUES, obsm=PCS)
    data.var_names = pd.Index([f"ENSG{n:011}" for n in range(400)], dtype=object)
    symbols = pd.Index(["CD79A", "CD79A", *(f"SYM{n}" for n in range(397))], dtype=object)
    data.var["feature_name"] = pd.Categorical.from_codes([0, 0, -1, *range(1, 398)], symbols[1:])
    dataset = mapcheck.load(written(data, tmp_path / "c.h5ad") if is_saved else data).dataset
    assert expression_of(dataset).names[:4] == ("CD79A", "CD79A (2)", "ENSG00000000002", "SYM0")


@pytest.mark.parametrize(("layer", "source"), [(None, "layers/counts"), ("more", "layers/more")])
def test_the_chosen_layer_comes_first_and_one_of_velocity_never(layer, source):
    layers = dict.fromkeys(["ambiguous", "more", "counts"], VALUES)
    data = cells(LOGGED - LOGGED.mean(axis=0), obsm=PCS, layers=layers)
    assert expression_of(mapcheck.load(data, layer=layer).dataset).source == source


def test_genes_that_are_joined_to_components_are_markers_too():
    names = [f"{a}{b}X{n % 7}" for n, (a, b) in enumerate(product(ascii_uppercase[:20], repeat=2))]
    components = pd.DataFrame(PCS["X_pca"]).add_prefix("PC_")
    data = mapcheck.load(components, meta=pd.DataFrame(VALUES, columns=names))
    first = names[effects_by_definition(LOGGED[KIND == 0], LOGGED[KIND != 0]).argmax()]
    island = mapcheck.islands(data, KIND, stability=False, labels_from="features").islands[0]
    assert island.label.split(",")[0] == island.markers[0].name == first
    questions = pd.DataFrame(VALUES).add_prefix("Q")
    assert expression_of(mapcheck.load(components, meta=questions).dataset) is None


def test_a_table_that_holds_no_genes_has_no_markers(blobs):
    assert sums_of(blobs, np.arange(120) % 2) is None


def test_the_csv_has_every_gene_and_no_formula():
    data = cells(VALUES, obsm=PCS)
    data.var_names = [f"={name}" for name in data.var_names]
    found = sums_of(data).markers(1)
    heading, first, *rest = markers_as_csv(
        found.genes, found.effects, found.means, found.shares
    ).splitlines()
    assert heading == "gene,effect,mean,mean_elsewhere,share,share_elsewhere"
    assert (first.split(",")[0], len(rest)) == (f"'{found.top(1)[0].name}", 399)


@pytest.mark.parametrize("name", ["pbmc68k_reduced.h5ad", "pbmc68k.zarr.zip"])
def test_b_cells_have_their_known_markers_with_components_as_the_reference(shared, name):
    data = mapcheck.load(shared / "real" / name)
    is_b = (data.dataset.table["bulk_labels"] == "CD19+ B").to_numpy()
    first_five = {one.name for one in GeneSums.of(data, is_b.astype(int), 2).markers(1).top(5)}
    assert (data.features, {"MS4A1", "CD79A"} <= first_five) == (["obsm/X_pca"], True)
