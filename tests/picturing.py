"""Pictures that tell which row they belong to."""

import io

import numpy as np
from PIL import Image


def encoded(image, kind="png", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def grey(shade):
    return encoded(Image.new("L", (12, 9), shade))


def shades(dataset):
    """Of each row's picture, or None."""
    pictures = next(iter(dataset.pictures.values()))
    images = (pictures.image(row, 32) for row in range(len(dataset.table)))
    return [image and int(np.asarray(image).flat[0]) for image in images]


def write_greys(folder, names):
    """The first has the shade 0, the next 1, and so on."""
    for shade, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(grey(shade))
    return folder


def smooth(*shape):
    """Bytes that vary as photographs do. Rows come first, and any channels last."""
    from scipy.ndimage import gaussian_filter

    noise = np.random.default_rng(0).normal(size=shape)
    values = gaussian_filter(noise, (0, 1.5, 1.5, 1)[: len(shape)])
    return np.clip(128 + 60 * values / values.std(), 0, 255).astype(np.uint8)
