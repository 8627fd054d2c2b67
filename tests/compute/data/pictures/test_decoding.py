import io

import numpy as np
import pytest
from PIL import Image

from mapcheck.compute.data.pictures import decoding
from mapcheck.compute.data.pictures.decoding import decoded, starts_like_a_picture
from mapcheck.compute.data.pictures.encoded_pictures import HeldPictures
from tests.picturing import encoded, smooth

RED = Image.new("RGB", (40, 20), (200, 0, 0))


def shown(content, side=64):
    return decoded(io.BytesIO(content), side)


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "gif", "bmp", "tiff", "avif"])
def test_each_format_is_known_and_decoded(kind):
    image = shown(content := encoded(RED, kind))
    assert starts_like_a_picture(content)
    assert (image.mode, image.size) == ("RGB", (40, 20))
    assert image.getpixel((5, 5)) == pytest.approx((200, 0, 0), abs=6)


@pytest.mark.parametrize(
    ("image", "kind", "colour"),
    [
        (RED.quantize(), "png", (200, 0, 0)),
        (RED.convert("CMYK"), "jpeg", (200, 0, 0)),
        (Image.new("RGBA", (8, 8), (0, 0, 0, 0)), "png", (255, 255, 255)),
        (Image.new("LA", (8, 8), (0, 128)), "png", 127),
        (Image.new("1", (8, 8), 1), "png", 255),
        (Image.new("I;16", (8, 8), 32768), "png", 128),
        (Image.new("I;16", (8, 8), 2048), "tiff", 128),
        (Image.new("F", (8, 8), 0.5), "tiff", 128),
    ],
)
def test_modes_are_shown_as_they_look(image, kind, colour):
    assert shown(encoded(image, kind)).getpixel((3, 3)) == pytest.approx(colour, abs=2)


def test_a_photograph_is_turned_upright_and_its_metadata_reaches_no_page():
    exif, image = Image.Exif(), RED.copy()
    exif[0x0112] = 6
    image.paste("white", (0, 0, 20, 20))
    pictures = HeldPictures.of([encoded(image, "jpeg", exif=exif, comment="secret")])
    upright = pictures.image(0, 64)
    assert (upright.size, upright.getpixel((10, 5))[1] > 240) == ((20, 40), True)
    assert b"secret" not in pictures.thumbnail(0, 16).content


def test_a_large_jpeg_is_decoded_small_and_other_large_pictures_not_at_all(monkeypatch):
    monkeypatch.setattr(decoding, "MOST_PIXELS", 50_000)
    large = RED.resize((800, 800))
    assert shown(encoded(large, "jpeg"), 100).size == (100, 100)
    assert shown(encoded(large, "png"), 100) is None


def test_what_is_damaged_or_no_raster_format_gives_nothing():
    photo = Image.fromarray(smooth(1, 64, 64, 3)[0])
    cut = [encoded(photo, kind)[:700] for kind in ("jpeg", "png", "gif", "bmp", "tiff")]
    others = [b"", b"<svg xmlns='http://www.w3.org/2000/svg'/>", encoded(RED, "eps")]
    assert [shown(content) for content in (*cut, *others, encoded(RED, "ppm"))] == [None] * 9
    assert np.array_equal(shown(encoded(photo)), photo)
