"""Pictures by their pixels."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import mapcheck
from mapcheck import InputError

GREYS = np.random.default_rng(0).integers(0, 256, (12, 9, 7), np.uint8)


def test_a_folder_opens_by_its_pixels_without_the_broken_file(tmp_path):
    for number, grey in enumerate(GREYS):
        Image.fromarray(grey).save(tmp_path / f"{number:02}.png")
    (tmp_path / "03.png").write_bytes((tmp_path / "03.png").read_bytes()[:60])
    data = mapcheck.load(tmp_path)
    assert np.allclose(data.matrix * 255, np.delete(GREYS, 3, 0).reshape(11, -1), atol=1e-4)
    assert "Left out 1 row whose picture is missing or unreadable: row 4." in data.warnings
    assert data.summary[1:] == ["pictures by pixels", "euclidean"]


def test_photos_of_any_size_keep_their_colour_and_a_changed_one_is_read_again(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for number in range(12):
        size = 40 + 30 * number, 300 - 20 * number
        Image.new("RGB", size, (20 * number, 0, 255)).save(photos / f"{number:02}.png")
    frame = pd.DataFrame({"images": [f"{n:02}.png" for n in range(12)], "price": GREYS[:, 0, 0]})
    assert "(--embed images)" in mapcheck.load(frame, images=photos).doubts[0]

    def colours():
        matrix = mapcheck.load(frame, images=photos, embed="images").matrix
        return (255 * matrix.reshape(12, 256, 3).mean(axis=1)).round().tolist()

    assert colours() == [[20 * number, 0, 255] for number in range(12)]
    Image.new("RGB", (500, 500), (1, 2, 3)).save(photos / "00.png")
    assert colours()[0] == [1, 2, 3]


def test_a_folder_with_no_readable_picture_is_refused(tmp_path):
    for number in range(12):
        (tmp_path / f"{number}.jpg").write_bytes(b"\xff\xd8\xff" + bytes(number))
    with pytest.raises(InputError, match="can be read"):
        mapcheck.load(tmp_path)
