"""Pictures as their own pixels, and reading pictures at one size."""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import Image

from mapcheck.compute.arrays import Ints, Matrix
from mapcheck.compute.data.embedding.vector_cache import Encoded
from mapcheck.compute.data.pictures.picture_source import Pictures
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.progress import Progress
from mapcheck.compute.threads import cores

_SIDE, _SIDE_IN_COLOUR = 32, 16
_ROWS_LOOKED_AT = 16
_BATCH = 32


def by_pixels(pictures: Pictures, rows: int, progress: Progress) -> Encoded:
    """From 0 to 1. They are grey if all the pictures are."""
    width, height = _size_for(pictures, rows)
    check_size(rows, width * height)
    pixels: Matrix = np.zeros((rows, height, width, 3), np.uint8)
    is_read = np.zeros(rows, bool)

    def fitted(image: Image.Image) -> Image.Image:
        return image.resize((width, height), Image.Resampling.BOX)

    for positions, batch in batches_of(pictures, rows, _SIDE, fitted, progress):
        pixels[positions], is_read[positions] = batch, True
    content = hashlib.sha256(pixels.data).hexdigest()
    is_grey = all(np.array_equal(pixels[..., 0], pixels[..., channel]) for channel in (1, 2))
    if is_grey:
        pixels = pixels[..., 0]
    elif max(width, height) > _SIDE_IN_COLOUR:
        pixels = np.stack([np.asarray(Image.fromarray(one).reduce(2)) for one in pixels])
    values = pixels.reshape(rows, -1) / np.float32(255)
    values[~is_read] = np.nan
    look = "grey" if is_grey else "in colour"
    return Encoded(values, f"{pixels.shape[2]} by {pixels.shape[1]}, {look}", content)


def batches_of(
    pictures: Pictures,
    rows: int,
    side: int,
    fitted: Callable[[Image.Image], Image.Image],
    progress: Progress,
) -> Iterator[tuple[Ints, Matrix]]:
    """The positions of those that can be read, and their RGB bytes. `fitted` gives one size."""

    def read(position: int) -> Matrix:
        image = pictures.image(position, side)
        return None if image is None else np.asarray(fitted(image).convert("RGB"))

    # Handing a small picture to a thread takes longer than reading it.
    is_small = max(_size_for(pictures, rows)) < _SIDE
    with ThreadPoolExecutor(cores()) as pool:
        for start in range(0, rows, _BATCH):
            progress(start / rows)
            positions = range(start, min(start + _BATCH, rows))
            arrays = map(read, positions) if is_small else pool.map(read, positions)
            found = {at: one for at, one in zip(positions, arrays, strict=True) if one is not None}
            if found:
                yield np.array([*found]), np.stack([*found.values()])


def _size_for(pictures: Pictures, rows: int) -> tuple[int, int]:
    """Small pictures of one size keep it."""
    # Asked for more than is needed, so that a large picture cannot come back small.
    sample = (pictures.image(at, 4 * _SIDE) for at in range(0, rows, 1 + rows // _ROWS_LOOKED_AT))
    sizes = {image.size for image in sample if image is not None}
    return min(sizes) if len(sizes) == 1 and max(min(sizes)) <= _SIDE else (_SIDE, _SIDE)
