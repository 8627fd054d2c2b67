"""Arrays and columns of numbers that are pictures, and those that are not."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from scipy.ndimage import gaussian_filter1d

import mapcheck
from mapcheck.compute.data.examples import EXAMPLES
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.loading import load_dataset, read_dataset
from tests.picturing import smooth

GREY, COLOUR = smooth(60, 12, 12), smooth(60, 12, 12, 3)
FLAT = GREY.reshape(60, -1)
RANDOM = np.random.default_rng(1)
EMBEDDING = RANDOM.normal(size=(60, 16))


def drawn(dataset):
    [pictures] = dataset.pictures.values()
    return np.array([pictures.image(row, 64) for row in range(len(dataset.table))], int)


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (GREY, GREY),
        (GREY[..., None], GREY),
        (GREY[:, None], GREY),
        (GREY[:, :8], GREY[:, :8]),
        (GREY / 255, GREY),
        (GREY / 127.5 - 1, GREY),
        (FLAT, GREY),
        (COLOUR, COLOUR),
        (COLOUR.transpose(0, 3, 1, 2), COLOUR),
        (COLOUR.reshape(60, -1), COLOUR),
        (COLOUR.transpose(0, 3, 1, 2).reshape(60, -1), COLOUR),
        (np.concatenate([COLOUR, np.full((60, 12, 12, 1), 255, np.uint8)], 3), COLOUR),
    ],
)
def test_an_array_gives_its_pictures_from_a_file_or_from_memory(array, expected, tmp_path):
    np.save(tmp_path / "a.npy", array)
    np.savez(tmp_path / "a.npz", X=array)
    for source in (array, tmp_path / "a.npy", tmp_path / "a.npz"):
        assert np.array_equal(drawn(read_dataset(source)), expected)


def test_standardised_pictures_share_one_scale():
    pictures = drawn(read_dataset((GREY - GREY.mean()) / GREY.std()))
    assert np.abs(pictures - GREY).max() <= 2


@pytest.mark.parametrize(
    "array",
    [
        RANDOM.normal(size=(200, 1024)),
        RANDOM.normal(size=(200, 5)) @ RANDOM.normal(size=(5, 768)),
        RANDOM.normal(size=(200, 256)).cumsum(axis=1),
        gaussian_filter1d(RANDOM.normal(size=(400, 192)), 20),
        # Twelve years of months, with seasons that drift.
        np.tile(RANDOM.normal(size=(200, 12)), 12) + RANDOM.normal(size=(200, 144)).cumsum(axis=1),
        RANDOM.poisson(RANDOM.gamma(2, size=(200, 1)) * RANDOM.gamma(2, size=400)),
        RANDOM.integers(0, 2, (200, 1024)),
        RANDOM.normal(size=(200, 30, 12)).cumsum(axis=1),
        RANDOM.normal(size=(200, 100, 3)).cumsum(axis=1),
        RANDOM.normal(size=(200, 16, 16)),
    ],
)
def test_embeddings_counts_and_series_are_no_pictures(array, tmp_path):
    np.savez(tmp_path / "a.npz", X=array)
    assert not read_dataset(tmp_path / "a.npz").pictures


def test_blank_margins_are_an_edge_though_they_go_together():
    framed = np.pad(GREY, ((0, 0), (0, 0), (1, 1)))[:, :, [0, *range(2, 12), 13]]
    framed[0, :, [0, -1]] = 9
    assert np.array_equal(drawn(read_dataset(framed.reshape(60, -1))), framed)


def test_named_pixels_are_pictures_though_a_background_joins_their_edges():
    framed = GREY.copy()
    framed[:, :, [0, -1]] = 4 * np.arange(60)[:, None, None]
    frame = pd.DataFrame(framed.reshape(60, -1)).add_prefix("pixel")
    assert np.array_equal(drawn(read_dataset(frame)), framed)


def test_a_spectrometers_pixels_are_no_pictures():
    spectra = pd.DataFrame(RANDOM.normal(size=(60, 256)).cumsum(axis=1)).add_prefix("pixel")
    assert not read_dataset(spectra).pictures


@pytest.mark.parametrize(
    "names",
    [
        [f"pixel{n + 1}" for n in range(144)],
        [f"{n // 12 + 1}x{n % 12 + 1}" for n in range(144)],
        [f"pixel_{n // 12}_{n % 12}" for n in range(144)],
        None,
    ],
)
def test_columns_of_pixels_open_unscaled_with_their_label_aside(names, tmp_path):
    frame = pd.DataFrame(FLAT, columns=names)
    frame.insert(0, "label", np.arange(60) * 7 % 10)
    frame.to_csv(tmp_path / "a.csv", index=False, header=bool(names))
    reference = mapcheck.load(tmp_path / "a.csv")
    dataset = reference.dataset
    assert np.array_equal(drawn(dataset), GREY)
    assert np.array_equal(reference.matrix, FLAT)
    assert (list(dataset.pictures), dataset.pixel_columns) == (["pixels"], {*reference.features})
    assert any("pictures of 12 by 12 pixels" in note for note in reference.warnings)


def test_the_digits_are_pictures_with_the_whole_range_of_greys():
    dataset = EXAMPLES["digits"].load()
    assert drawn(dataset)[0, 0].tolist() == [0, 0, 80, 207, 143, 16, 0, 0]
    [pictures] = dataset.pictures.values()
    assert np.shares_memory(pictures._columns[5], dataset.table["pixel_0_5"].to_numpy())


@pytest.mark.parametrize("name", ["images", "X"])
@pytest.mark.parametrize("sheet", [None, "embedding"])
def test_images_show_the_rows_of_an_embedding_beside_them(name, sheet, tmp_path):
    np.savez(tmp_path / "a.npz", embedding=EMBEDDING, labels=np.arange(60) % 3, **{name: GREY})
    reference = mapcheck.load(tmp_path / "a.npz", sheet=sheet)
    assert (list(reference.features), list(reference.dataset.pictures)) == (["embedding"], [name])
    assert np.array_equal(drawn(reference.dataset), GREY)


def test_pictures_with_too_many_pixels_to_be_features_still_show(tmp_path, monkeypatch):
    monkeypatch.setenv("MAPCHECK_MAX_COLUMNS", "100")
    np.savez(tmp_path / "a.npz", embedding=EMBEDDING, images=COLOUR)
    np.save(tmp_path / "a.npy", COLOUR)
    for source in (tmp_path / "a.npz", tmp_path / "a.npy", COLOUR):
        dataset = read_dataset(source)
        assert np.array_equal(drawn(dataset), COLOUR)
        assert not dataset.pixel_columns


def test_nested_cells_and_tensors_are_pictures_and_a_missing_one_is_none(tmp_path):
    cells = [*GREY[:59, :8].tolist(), None]
    parquet.write_table(pa.table({"scan": cells}), tmp_path / "a.parquet")
    for source in (tmp_path / "a.parquet", pd.read_parquet(tmp_path / "a.parquet")):
        pictures = load_dataset(source).pictures["scan"]
        assert np.array_equal(pictures.image(3, 64), GREY[3, :8])
        assert pictures.image(59, 64) is None
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(GREY[:, :8].copy())
    assert np.array_equal(drawn(read_dataset(pa.table({"scan": tensors}))), GREY[:, :8])


def test_plain_hdf5_gives_its_pictures_and_no_other_files_values(tmp_path):
    h5py = pytest.importorskip("h5py")
    (tmp_path / "other").write_bytes(bytes(range(60)))
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["train/images"], file["train/kind"] = COLOUR, ["ash", "oak"] * 30
        file.create_dataset("other", (60,), "u1", external=[(str(tmp_path / "other"), 0, 60)])
    dataset = load_dataset(tmp_path / "a.h5", LoadOptions())
    assert np.array_equal(drawn(dataset), COLOUR)
    assert dataset.table.iloc[1].to_dict() == {"train/kind": "oak"}
