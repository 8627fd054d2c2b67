"""Decode a picture's file, of a raster format only and within limits."""

import re
import warnings
from typing import IO

import numpy as np
from PIL import Image, ImageOps

# Pillow would hand EPS to Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif", ".jfif")
SIGNATURE_BYTES = 16
_SIGNATURE = re.compile(
    rb"(?s)\xff\xd8\xff|\x89PNG\r\n|RIFF....WEBP|GIF8[79]a|BM....\0{4}|II\*\0|MM\0\*|....ftypavi[fs]"
)
MOST_PIXELS = 64_000_000
_SENSOR_CEILINGS = (1, 255, 1023, 4095, 16_383, 65_535)


def is_picture_name(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def starts_like_a_picture(start: bytes) -> bool:
    return _SIGNATURE.match(start) is not None


def decoded(stream: IO[bytes], side: int) -> Image.Image | None:
    # Pillow warns of what we check ourselves. `catch_warnings` is not safe among threads.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    try:
        image = Image.open(stream, formats=_FORMATS)
        image.draft(None, (side, side))
    except Exception:
        # Decoders raise errors of every type on a damaged file.
        return None
    return as_shown(image)


def as_shown(image: Image.Image) -> Image.Image | None:
    """A copy that is upright, in the mode L or RGB, and without the file's metadata."""
    try:
        if not 0 < image.width * image.height <= MOST_PIXELS:
            return None
        image.load()
        image = _opaque(_upright(image))
    except Exception:
        return None
    image.info = {}
    return image


def _upright(image: Image.Image) -> Image.Image:
    try:
        return ImageOps.exif_transpose(image)
    except Exception:
        # Damaged EXIF leaves the pixels sound.
        return image.copy()


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _in_eight_bits(image)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        page = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(page, image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip at 255. A 16-bit file often holds the 10 or 12 bits of a sensor."""
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    low, high = min(0.0, float(values.min())), float(values.max())
    if not low:
        high = next((ceiling for ceiling in _SENSOR_CEILINGS if high <= ceiling), high)
    return Image.fromarray(np.rint((values - low) * (255 / (high - low or 1))).astype(np.uint8))
