"""Columns that hold the files of pictures."""

import base64
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from PIL import Image
from pyarrow import feather, parquet

import mapcheck
from mapcheck.compute.data.loading import read_dataset
from tests.picturing import grey, shades

FILES = [*map(grey, range(27)), None, b"not a picture", grey(29)[:45]]
SHADES = [*range(27), None, None, None]
PATHS = [f"{n}.png" for n in range(30)]
NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a", "b", "c"])


def as_hugging_face_saves(paths=PATHS):
    records = [{"bytes": file, "path": path} for file, path in zip(FILES, paths, strict=True)]
    label = {"names": ["cat", "dog"], "_type": "ClassLabel"}
    about = {"info": {"features": {"image": {"_type": "Image"}, "label": label}}}
    columns = {"image": records, "label": [0, 1, -1] * 10}
    return pa.table(columns, metadata={"huggingface": json.dumps(about)})


def test_hugging_face_files_give_pictures_paths_and_the_names_of_classes(tmp_path):
    table = as_hugging_face_saves()
    parquet.write_table(table, tmp_path / "a.parquet")
    feather.write_feather(table, tmp_path / "a.arrow")
    (tmp_path / "parts").mkdir()
    for part in (0, 1):
        parquet.write_table(table.slice(15 * part, 15), tmp_path / f"parts/train-{part}.parquet")
    for name in ("a.parquet", "a.arrow", "parts"):
        dataset = read_dataset(tmp_path / name)
        roles = {column.name: column.role for column in dataset.about.columns}
        assert (shades(dataset), roles) == (SHADES, {"image.path": "id", "label": "annotation"})
        assert dataset.table["label"].fillna("")[:3].tolist() == ["cat", "dog", ""]
        assert "'image' holds pictures." in dataset.about.notes


def test_pictures_alone_are_a_dataset():
    dataset = read_dataset(as_hugging_face_saves([None] * 30).drop_columns("label"))
    assert (shades(dataset), dataset.about.columns) == (SHADES, ())


def in_base64(start):
    return [file and start + base64.b64encode(file).decode() for file in FILES]


@pytest.mark.parametrize(
    "cells",
    [
        FILES,
        [{"bytes": file, "path": None} for file in FILES],
        in_base64("data:image/png;base64,"),
        in_base64(""),
    ],
)
def test_cells_of_pictures_are_no_text_and_no_feature(cells, tmp_path):
    frame = NUMBERS.assign(photo=cells)
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    for source in (frame, tmp_path / "a.csv", tmp_path / "a.parquet"):
        dataset = mapcheck.load(source).dataset
        assert (list(dataset.pictures), shades(dataset)) == (["photo"], SHADES)
        assert not any(name == "photo" or "bytes" in name for name in dataset.table)


def test_pillow_images_are_shown_and_left_as_they_were():
    images = [Image.open(io.BytesIO(grey(shade))) for shade in range(30)]
    images[0].info["mine"] = 1
    for source in (NUMBERS.assign(photo=pd.Series(images, dtype=object)), images):
        assert shades(read_dataset(source)) == [*range(30)]
    assert images[0].info["mine"] == 1


def test_the_first_of_a_rows_pictures_is_used():
    lists = [[{"bytes": grey(n)}, {"bytes": grey(99)}] for n in range(8)] + [[], None]
    assert shades(read_dataset(pa.table({"images": lists}))) == [*range(8), None, None]


def test_other_bytes_and_words_are_no_pictures():
    words = [f"Qkx and BM stand for nothing in sentence number {n} of these" for n in range(30)]
    assert not read_dataset(
        NUMBERS.assign(key=[b"BMW%d" % n for n in range(30)], text=words)
    ).pictures


def test_annotations_bring_their_pictures_to_the_right_rows():
    data = NUMBERS.assign(file=PATHS[::-1])
    dataset = mapcheck.load(data, meta=as_hugging_face_saves().slice(2)).dataset
    assert shades(dataset) == [*SHADES[:1:-1], None, None]


def test_the_digest_follows_the_pictures_however_they_are_split():
    table = as_hugging_face_saves()
    tables = (
        table,
        pa.concat_tables([table.slice(0, 7), table.slice(7)]),
        table.take([1, 0, *range(2, 30)]),
    )
    first, split, swapped = (read_dataset(one).pictures["image"].digest for one in tables)
    assert first == split != swapped
