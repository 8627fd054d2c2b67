"""A folder of pictures, or an archive of one."""

import shutil

import pytest

from mapcheck import InputError
from mapcheck.compute.data.loading import read_dataset
from tests.picturing import grey, shades, write_greys

NAMES = [
    f"{split}/{kind}/{n}.png" for split in ("test", "train") for kind in "07" for n in range(3)
]


def roles(dataset):
    return {column.name: column.role for column in dataset.about.columns}


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_subfolders_are_labels_and_junk_is_skipped(packing, tmp_path):
    junk = [".hidden.png", ".cache/a.png", "__MACOSX/._a.png", "Thumbs.db", "notes.txt", "a.heic"]
    source = write_greys(tmp_path / "photos", [*NAMES, *junk])
    if packing:
        source = shutil.make_archive(tmp_path / "packed", packing, tmp_path, "photos")
    dataset = read_dataset(source)
    assert (dataset.table["file"].tolist(), shades(dataset)) == (NAMES, [*range(12)])
    assert dataset.table.iloc[9].tolist() == ["train/7/0.png", "train", "7"]
    assert roles(dataset) == {"file": "id", "split": "annotation", "label": "annotation"}
    assert "Left out 1 picture in formats that are not read" in dataset.about.notes[0]


def test_metadata_is_joined_by_file_name_and_is_no_feature(tmp_path):
    write_greys(tmp_path, NAMES)
    (tmp_path / "test/metadata.csv").write_text("file_name,label,age\n7/1.png,b,3.5\n0/0.png,a,1\n")
    (tmp_path / "train/metadata.jsonl").write_text(
        '{"file_name": "./0/2.png", "label": "c", "age": 9}\n{"file_name": "gone.png", "age": 2}\n'
    )
    dataset = read_dataset(tmp_path)
    known = dataset.table.dropna()[["file", "label", "age"]].to_numpy().tolist()
    assert known == [
        ["test/0/0.png", "a", 1],
        ["test/7/1.png", "b", 3.5],
        ["train/0/2.png", "c", 9],
    ]
    assert "feature" not in roles(dataset).values()
    assert "has 3 of the 12 pictures" in dataset.about.doubts[0]


def test_a_damaged_picture_keeps_its_row_and_a_link_out_does_not(tmp_path):
    folder = write_greys(tmp_path / "photos", ["a.png", "b.png", "c.png"])
    (folder / "b.png").write_bytes(b"")
    (tmp_path / "secret.png").write_bytes(grey(200))
    (folder / "d.png").symlink_to(tmp_path / "secret.png")
    dataset = read_dataset(folder)
    assert (shades(dataset), list(dataset.table)) == ([0, None, 2], ["file"])
    assert "Left out 1 link" in dataset.about.doubts[0]


def test_plots_beside_a_table_and_a_lone_picture_are_no_dataset(tmp_path, blobs_csv):
    write_greys(tmp_path, ["plot1.png", "plot2.png"])
    with pytest.raises(InputError, match="Open one of them"):
        read_dataset(tmp_path)
    with pytest.raises(InputError, match="This is one picture"):
        read_dataset(tmp_path / "plot1.png")
