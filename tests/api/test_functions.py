import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

import mapcheck
from mapcheck import InputError

X = np.random.default_rng(0).normal(size=(30, 4)) * [1, 10, 100, 1000]
HOLED = np.where(np.arange(30)[:, None] == 7, np.nan, X)


def test_a_bare_array_is_the_reference_as_it_stands():
    assert (mapcheck.load(X).matrix == X).all()
    assert mapcheck.project(X, "pca").coords.std(axis=0)[0] > 500
    assert (
        mapcheck.project(sparse.csr_matrix(X), "pca").coords == mapcheck.project(X, "pca").coords
    ).all()


def test_a_loaded_dataset_brings_its_scaling_and_metric(blobs):
    data = mapcheck.load(blobs, metric="cosine")
    fitted = mapcheck.project(data, "tsne", perplexity=10)
    assert (fitted.metric, fitted.parameters["perplexity"]) == ("cosine", 10)
    bare = mapcheck.fidelity(data.matrix, fitted.coords, metric="cosine")
    assert mapcheck.fidelity(data, fitted).overlap.tolist() == bare.overlap.tolist()


def test_a_map_of_every_row_in_the_file_is_cut_to_the_rows_in_use():
    data = mapcheck.load(HOLED)
    whole, cut = (mapcheck.fidelity(data, c) for c in (HOLED[:, :2], X[data.positions, :2]))
    assert whole.overlap.tolist() == cut.overlap.tolist()


def test_inputs_are_left_alone(blobs):
    array, frame = X.copy(), blobs.copy()
    mapcheck.fidelity(array, mapcheck.project(array, "tsne", metric="correlation"))
    mapcheck.load(frame)
    assert (array == X).all()
    assert frame.equals(blobs)


def test_defaults_shrink_to_fit_few_rows():
    assert mapcheck.project(X, "t-SNE").parameters["perplexity"] == 9
    assert mapcheck.fidelity(X, X[:, :2]).k[-1] == 14


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mapcheck.project(X, "isomap"), "no method 'isomap'.*pca, tsne, umap"),
        (
            lambda: mapcheck.project(X, "tsne", perplexity=30),
            "perplexity is 30.*30 rows.*at most 9",
        ),
        (lambda: mapcheck.project(X, "tsne", perplexity=np.nan), "perplexity is nan"),
        (lambda: mapcheck.project(X, "tsne", min_dist=1), "no parameter 'min_dist'"),
        (lambda: mapcheck.project(X, "umap", min_dist=2), "min_dist is 2.*equal to 1"),
        (lambda: mapcheck.project(X, "umap", n_neighbors=30), "at most 29"),
        (lambda: mapcheck.project(X, "umap", seed=-1), "seed is -1"),
        (lambda: mapcheck.project(X, "pca", metric="hamming"), "no metric 'hamming'"),
        (lambda: mapcheck.project(HOLED, "pca"), "NaN or infinity in 1 row.*position 7"),
        (lambda: mapcheck.project(X[:, 0], "pca"), r"shape is \(30,\)"),
        (lambda: mapcheck.project(X[:2], "pca"), "2 rows"),
        (lambda: mapcheck.project(np.ones((9, 2)), "tsne"), "All 9 rows are the same"),
        (lambda: mapcheck.project([["a", "b"]] * 9, "pca"), "only real numbers"),
        (lambda: mapcheck.project("table.csv", "pca"), "mapcheck.load"),
        (lambda: mapcheck.fidelity(X, X[:20]), "30 rows and the map has 20"),
        (lambda: mapcheck.fidelity(X, HOLED), "The map has NaN"),
        (lambda: mapcheck.fidelity(X, X, max_k=15), "max_k is 15.*at most 14"),
        (lambda: mapcheck.fidelity(X, X, max_k=0), "at least 1"),
        (lambda: mapcheck.fidelity(X, X, max_k=2.5), "whole number"),
    ],
)
def test_bad_input_names_the_value_and_the_limit(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def loaded_by(code):
    program = f"{code}\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_heavy_imports_stay_lazy():
    assert not loaded_by("import mapcheck.cli") & {"pandas", "dash", "sklearn", "numba"}
    assert not loaded_by("import mapcheck; mapcheck.load") & {
        "dash",
        "numba",
        "umap",
        "distributed",
    }
    assert not loaded_by("import mapcheck.app as a; a.create_app()") & {
        "umap",
        "openTSNE",
        "numba",
        "sklearn",
        "scipy.stats",
    }
