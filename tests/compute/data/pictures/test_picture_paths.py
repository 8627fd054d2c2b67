"""A column of paths under the folder that --images names."""

import numpy as np
import pandas as pd
import pytest

import mapcheck
from mapcheck import InputError
from tests.picturing import grey, shades, write_greys

ROWS = range(12)
NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), columns=["a", "b", "c"])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "secret.png").write_bytes(grey(200))
    return write_greys(tmp_path / "data/images", [f"train/é{n}.png" for n in ROWS])


def load(folder, **columns):
    return mapcheck.load(NUMBERS.assign(**columns), images=folder).dataset


@pytest.mark.parametrize(
    "spelling",
    [
        *("train/é{n}.png", "./train/é{n}.png", r"train\é{n}.png", "train/é{n}", "train/É{n}.PNG"),
        *("{folder}/train/é{n}.png", "images/train/é{n}.png", "data/images/train/é{n}.png"),
        *("../images/train/é{n}.png", "é{n}.png", "é{n}"),
    ],
)
def test_paths_are_found_as_people_write_them(folder, spelling):
    dataset = load(folder, kind="cat", where=[spelling.format(n=n, folder=folder) for n in ROWS])
    assert (list(dataset.pictures), shades(dataset)) == (["where"], [*ROWS])
    assert dataset.about.notes == ("'where' names the pictures of 12 rows.",)


def test_numbers_name_numbered_files_and_a_label_does_not(tmp_path):
    write_greys(tmp_path, [f"{n:04}.png" for n in ROWS])
    order = [n * 5 % 12 for n in ROWS]
    reference = mapcheck.load(NUMBERS.assign(label=[0, 1] * 6, shot=order), images=tmp_path)
    assert (shades(reference.dataset), list(reference.features)) == (order, ["a", "b", "c"])


def test_a_name_in_two_subfolders_is_not_guessed(folder):
    write_greys(folder, ["test/é3.png"])
    assert shades(load(folder, file=[f"é{n}.png" for n in ROWS]))[2:5] == [2, None, 4]


def test_paths_that_leave_the_folder_are_refused_and_counted(folder, tmp_path):
    (folder / "link.png").symlink_to(tmp_path / "secret.png")
    (folder / "out").symlink_to(tmp_path)
    (folder / "own.png").symlink_to(folder / "train/é9.png")
    leaving = ["../../secret.png", r"..\..\secret.png", "train/../../../secret.png"]
    leaving += [str(tmp_path / "secret.png"), "link.png", "out/secret.png"]
    others = ["https://example.invalid/a.png", "gone.png", None, "own.png"]
    dataset = load(folder, file=[*leaving, *others, "train/é10.png", "train/é11.png"])
    assert shades(dataset) == [None] * 9 + [9, 10, 11]
    said = " ".join(dataset.about.doubts)
    assert "6 rows have a path that leaves the folder of pictures, and is refused" in said
    assert "1 row has a web address" in said
    assert "or several: first in row 8" in said


def test_a_file_that_becomes_a_link_is_refused_when_it_is_read(folder, tmp_path):
    paths = [f"train/é{n}.png" for n in ROWS]
    dataset = load(folder, file=paths)
    digest = dataset.pictures["file"].digest
    assert load(folder, file=paths).pictures["file"].digest == digest
    (folder / paths[1]).unlink()
    (folder / paths[1]).symlink_to(tmp_path / "secret.png")
    (folder / paths[2]).unlink()
    assert shades(dataset)[:4] == [0, None, None, 3]
    assert load(folder, file=paths).pictures["file"].digest != digest


@pytest.mark.parametrize(
    ("spelling", "said"),
    [
        ("https://example.invalid/{}.png", "never fetched. Download"),
        ("/elsewhere/{}.png", "leaves the folder"),
        ("other{}.png", "'file' has 'other0.png'"),
        ("row {}", "Add a column"),
    ],
)
def test_a_folder_that_no_column_names_is_refused_with_the_cause(folder, spelling, said):
    with pytest.raises(InputError, match=f"No column names a file in .*{said}"):
        load(folder, file=list(map(spelling.format, ROWS)))


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="is no folder"):
        load(tmp_path / "none")


@pytest.mark.parametrize(
    ("spelling", "said"), [("{}.JPG", "names pictures"), ("https://a.invalid/{}.jpg?w=1", "never")]
)
def test_without_a_folder_a_note_says_how_to_see_them(spelling, said):
    dataset = load(None, file=list(map(spelling.format, ROWS)))
    [note] = dataset.about.notes
    assert (said in note, "--images" in note, dataset.pictures) == (True, True, {})
