import json
import shutil

import diskcache
import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.storage.cache import ResultCache
from mapcheck.compute.storage.workspace import Workspace

LAYOUT = Layout(np.random.default_rng(0).normal(size=(9000, 2)), 0.5)


def test_results_outlive_the_process_that_made_them(tmp_path):
    ranks = np.arange(6, dtype=np.int32).reshape(3, 2)
    ResultCache(tmp_path / "c").put("map", LAYOUT)
    ResultCache(tmp_path / "c").put("score", Fidelity(ranks, ranks, len(ranks), None, None, True))
    later = ResultCache(tmp_path / "c")
    assert (later.get("map", Layout).coords == LAYOUT.coords).all()
    assert later.get("map", Layout).explained_variance == 0.5
    assert later.get("score", Fidelity).distance_correlation is None
    assert later.get("other", Layout) is None
    assert (tmp_path / "c").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("damaged", ["**/*.val", "cache.db*"])
def test_a_damaged_cache_is_a_miss_and_then_works_again(tmp_path, damaged):
    ResultCache(tmp_path).put("map", LAYOUT)
    files = list(tmp_path.glob(damaged))
    assert files
    for path in files:
        path.write_bytes(b"torn" * 500)
    cache = ResultCache(tmp_path)
    assert cache.get("map", Layout) is None
    cache.put("map", LAYOUT)
    assert ResultCache(tmp_path).get("map", Layout) is not None


def test_the_cache_may_be_deleted_while_in_use(tmp_path):
    cache = ResultCache(tmp_path / "c")
    cache.put("one", LAYOUT)
    shutil.rmtree(tmp_path / "c")
    cache.put("two", LAYOUT)
    assert ResultCache(tmp_path / "c").get("two", Layout) is not None


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_pickle_in_the_cache_is_never_loaded(tmp_path):
    with diskcache.Cache(tmp_path / "c") as planted:
        planted.set("map", Trap(tmp_path / "sprung"))
    assert ResultCache(tmp_path / "c").get("map", Layout) is None
    assert not (tmp_path / "sprung").exists()


@pytest.fixture
def dataset(blobs):
    return mapcheck.load(blobs.assign(seen=pd.date_range("2024-01-01", periods=120))).dataset


def test_a_dataset_and_a_selection_come_back_whole(tmp_path, dataset):
    name = Workspace(tmp_path).save_dataset(dataset)
    chosen = Workspace(tmp_path).save_selection(name, [5, 2, 9])
    later = Workspace(tmp_path)
    pd.testing.assert_frame_equal(later.dataset(name).table, dataset.table)
    assert later.dataset(name).about == dataset.about
    assert later.selection(name, chosen) == [2, 5, 9]
    assert later.save_dataset(dataset) == name
    assert [entry.id for entry in later.datasets()] == [name]
    with pytest.raises(InputError, match="another dataset"):
        later.selection("digits", chosen)


def test_a_name_is_never_a_path(tmp_path, dataset):
    name = Workspace(tmp_path).save_dataset(dataset)
    with pytest.raises(InputError, match="There is no dataset"):
        Workspace(tmp_path).dataset(f"../datasets/{name}")


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), (json.dumps({"format": 99}), "newer")]
)
def test_an_unreadable_dataset_is_named_and_listed_if_damaged(tmp_path, dataset, content, cause):
    name = Workspace(tmp_path).save_dataset(dataset)
    (tmp_path / f"datasets/{name}.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        Workspace(tmp_path).dataset(name)
    listed = [entry.name for entry in Workspace(tmp_path).datasets()]
    assert listed == ([f"A damaged dataset ({name})"] if cause == "damaged" else [])
