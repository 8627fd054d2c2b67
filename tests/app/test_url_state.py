import pytest

import mapcheck
from mapcheck import InputError
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.opening import open_view


@pytest.fixture
def runtime(tmp_path):
    return Runtime(tmp_path)


def test_a_link_restores_the_view(runtime):
    link = {
        "data": "wine",
        "metric": "cosine",
        "perplexity": "12",
        "k": "7",
        "overlay": "both",
        "row": "3",
    }
    opened = open_view(runtime, link)
    assert opened.problems == []
    assert (opened.view.perplexity, opened.view.k, opened.view.overlay) == (12, 7, "both")
    assert (opened.reference.metric, opened.selected.tolist()) == ("cosine", [2])
    assert opened.view.colour == "cultivar"


@pytest.mark.parametrize(
    ("name", "value", "used", "cause"),
    [
        ("perplexity", "1e9", 30, "less than or equal to 200"),
        ("perplexity", "90", 59, "178 rows allow at most 59"),
        ("perplexity", "nan", 30, "perplexity is 'nan'"),
        ("k", "-3", 15, "k is '-3'"),
        ("metric", "psychic", "euclidean", "metric is 'psychic'"),
        ("components", "1", None, "components is '1'"),
        ("weights", {"ash": "-1"}, {}, "ash is '-1'"),
        ("colour", "absent", "cultivar", "no column 'absent'"),
        ("selection", "gone", "gone", "no selection 'gone'"),
        ("row", "999", 999, "not among the rows in use"),
    ],
)
def test_an_edited_link_gets_a_message_and_the_nearest_view(runtime, name, value, used, cause):
    opened = open_view(runtime, {"data": "wine", "seed": "4", name: value})
    assert cause in opened.problems[0].cause
    settings = {**dict(opened.view), **dict(opened.reference.choices)}
    assert (settings[name], opened.view.seed, opened.selected.size) == (used, 4, 0)


def test_an_unknown_dataset_is_named(runtime):
    with pytest.raises(InputError, match="no dataset 'other'"):
        open_view(runtime, {"data": "other"})


@pytest.mark.parametrize(("rows", "most"), [(5, (1, 4, 2)), (12, (3, 11, 5)), (120, (39, 100, 59))])
def test_ranges_follow_the_number_of_rows(runtime, blobs, rows, most):
    name = runtime.workspace.save_dataset(mapcheck.load(blobs.head(rows)).dataset)
    opened = open_view(runtime, {"data": name})
    assert tuple(opened.ranges[slider][1] for slider in ("perplexity", "n_neighbors", "k")) == most
    assert opened.problems == []
    assert list(opened.view.shown_maps(opened.reference)) == ["pca", "tsne", "umap"]


@pytest.mark.parametrize(
    ("panels", "shown", "cause"),
    [
        ("pacmap,PCA", ["pca", "pacmap"], None),
        ("t-SNE own:gone", ["tsne"], "no map 'own:gone'"),
        ("isomap", ["pca", "tsne", "umap"], "no method 'isomap'"),
    ],
)
def test_a_link_picks_the_panels(runtime, panels, shown, cause):
    opened = open_view(runtime, {"data": "wine", "panels": panels})
    assert list(opened.view.shown_maps(opened.reference)) == shown
    assert [cause in problem.cause for problem in opened.problems] == ([True] if cause else [])
