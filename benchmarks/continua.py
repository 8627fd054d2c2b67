"""Continua with the geometry of real data, which is where a powerful test goes wrong."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from benchmarks import fashion
from benchmarks.shapes import TopologyRuns, whole
from mapcheck.compute.arrays import Floats, Ints

KINDS = Path(__file__).parents[2] / "shared" / "data" / "kinds"
_LARGEST_SHIFT = 4


@cache
def labelled(name: str) -> tuple[Floats, Ints]:
    with np.load(KINDS / f"{name}.npz") as stored:
        return stored["X"].astype(float), stored["y"] if "y" in stored else np.empty(0, np.int64)


@cache
def _images() -> Floats:
    return fashion.pixels()[:1000].reshape(-1, 28, 28) / 255


def table(name: str) -> TopologyRuns:
    return whole(lambda random, rows: random.permutation(labelled(name)[0])[:rows])


def moved_image(turned: bool, shifted: bool) -> TopologyRuns:
    """One blurred image under uniform turns or shifts, with noise, on 50 principal components."""

    def make(random: Generator, rows: int) -> Floats:
        image = ndimage.gaussian_filter(np.pad(random.choice(_images()), _LARGEST_SHIFT), 1)
        middle = (np.array(image.shape) - 1) / 2
        angles = turned * random.uniform(0, random.choice([0.5, 1, 2]) * np.pi, rows)
        shifts = shifted * random.uniform(-_LARGEST_SHIFT, _LARGEST_SHIFT, (rows, 2))
        copies = []
        for cos, sin, shift in zip(np.cos(angles), np.sin(angles), shifts, strict=True):
            turn = np.array([[cos, -sin], [sin, cos]])
            offset = middle - turn @ (middle + shift)
            copies.append(ndimage.affine_transform(image, turn, offset, order=1).ravel())
        noisy = np.array(copies) + random.normal(0, random.choice([0.02, 0.1]), (rows, image.size))
        left, spreads, _ = np.linalg.svd(noisy - noisy.mean(axis=0), full_matrices=False)
        return np.asarray(left[:, :50] * spreads[:50])

    return whole(make)


def blends(name: str) -> TopologyRuns:
    """Weighted means of random rows of two classes, with uniform weights."""

    def make(random: Generator, rows: int) -> Floats:
        points, classes = labelled(name)
        chosen = random.choice(np.unique(classes), 2, replace=False)
        first, second = (random.choice(points[classes == one], rows) for one in chosen)
        weights = random.random((rows, 1))
        return np.asarray(weights * first + (1 - weights) * second)

    return whole(make)


REAL_CONTINUA: dict[str, TopologyRuns] = {
    "body measures": table("women"),
    "personality items": table("personality"),
    "turned image": moved_image(turned=True, shifted=False),
    "shifted image": moved_image(turned=False, shifted=True),
    "turned and shifted image": moved_image(turned=True, shifted=True),
    "blends of MNIST digits": blends("mnist"),
    "blends of clothes": blends("fashion"),
    "blends of news": blends("news"),
}
