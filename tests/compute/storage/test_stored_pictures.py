import io
import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from mapcheck import InputError
from mapcheck.compute.claims.data_sources import as_contents, hash_of
from mapcheck.compute.data.annotating import annotate
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.loading import load_dataset, read_dataset
from mapcheck.compute.storage.dataset_removal import bytes_of, delete_dataset
from mapcheck.compute.storage.serialise import packed
from mapcheck.compute.storage.workspace import Workspace
from tests.picturing import grey, shades, smooth, write_greys

NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=["a", "b", "c"])
FILES = [None, *map(grey, range(1, 20))]
PIXELS = smooth(20, 10, 10)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def with_paths(tmp_path):
    names = [f"{n}.png" for n in range(20)]
    options = LoadOptions(images=write_greys(tmp_path / "photos", names))
    return load_dataset(NUMBERS.assign(file=names), options)


def test_every_kind_comes_back_with_its_digest(workspace, with_paths, monkeypatch):
    opened = [Image.open(io.BytesIO(grey(n))) for n in range(20)]
    sources = NUMBERS.assign(photo=FILES), opened, PIXELS, NUMBERS.assign(photo=list(PIXELS))
    datasets = [with_paths, *map(read_dataset, sources)]
    monkeypatch.setenv("MAPCHECK_MAX_COLUMNS", "50")
    for dataset in (*datasets, read_dataset(PIXELS)):
        name = workspace.save_dataset(dataset)
        again = Workspace(workspace.folder).dataset(name)
        assert shades(again) == shades(dataset)
        assert hash_of(again) == hash_of(dataset)
        assert again.pixel_columns == dataset.pixel_columns
        digests = [{n: p.digest for n, p in one.pictures.items()} for one in (dataset, again)]
        assert digests[0] == digests[1]


def test_pixels_are_stored_once(workspace):
    dataset = read_dataset(PIXELS)
    with np.load(workspace.folder / f"datasets/{workspace.save_dataset(dataset)}.npz") as arrays:
        assert list(arrays) == [*packed(dataset), "hash_of_record"]


def test_whole_pixels_take_a_byte_each_and_others_lose_nothing(workspace):
    for last, size in ((7, PIXELS.size), (7.5, 8 * PIXELS.size), (np.nan, 8 * PIXELS.size)):
        pixels = PIXELS.astype(float)
        pixels[-1, -1, -1] = last
        name = workspace.save_dataset(read_dataset(NUMBERS.assign(photo=list(pixels))))
        with np.load(workspace.folder / f"datasets/{name}.npz") as arrays:
            assert arrays["vectors_0"].nbytes == size
        values = workspace.dataset(name).vectors["photo"].values
        np.testing.assert_array_equal(values, pixels.reshape(20, -1), strict=True)


def test_versions_share_their_pictures_which_go_with_the_last(workspace):
    first = workspace.save_dataset(read_dataset(NUMBERS.assign(photo=FILES)))
    second = workspace.save_dataset(annotate(workspace.dataset(first), ["x", "y"] * 10))
    [file] = (workspace.folder / "files").iterdir()
    values = workspace.folder / f"datasets/{first}.npz"
    assert bytes_of(workspace, [first]) == sum(map(len, FILES[1:])) + values.stat().st_size
    delete_dataset(workspace, first)
    assert shades(workspace.dataset(second)) == [None, *range(1, 20)]
    delete_dataset(workspace, second)
    assert not file.exists()


def test_pictures_count_toward_the_quota(workspace, monkeypatch):
    monkeypatch.setenv("MAPCHECK_QUOTA", "100KB")
    with pytest.raises(InputError, match="MAPCHECK_QUOTA"):
        workspace.save_dataset(read_dataset(NUMBERS.assign(photo=grey(0) + bytes(10_000))))
    assert workspace.bytes_used() == 0


def test_a_dataset_with_no_pictures_is_recorded_as_before(workspace):
    name = workspace.save_dataset(read_dataset(NUMBERS))
    record = json.loads(workspace.require(name).read_text())
    assert (record["format"], list(record)) == (2, ["about", "files", "format"])


def test_a_cards_data_does_not_name_the_folder(with_paths):
    assert "photos" not in json.dumps(as_contents(with_paths)["about"])
    assert not any(b"photos" in array.tobytes() for array in packed(with_paths).values())
