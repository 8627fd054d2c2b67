"""Fashion-MNIST, from Debian's dataset-fashion-mnist package or the folder in FASHION_MNIST."""

import gzip
import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA

from mapcheck.compute.arrays import Floats

FOLDER = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
_HEADER_BYTES, _LABEL_HEADER_BYTES = 16, 8


def pixels() -> NDArray[np.uint8]:
    paths = [FOLDER / f"{part}-images-idx3-ubyte.gz" for part in ("train", "t10k")]
    if not all(path.exists() for path in paths):
        sys.exit(
            f"No Fashion-MNIST in {FOLDER}. Install dataset-fashion-mnist or set FASHION_MNIST."
        )
    images = b"".join(gzip.decompress(path.read_bytes())[_HEADER_BYTES:] for path in paths)
    return np.frombuffer(images, np.uint8).reshape(-1, 784)


def classes() -> NDArray[np.uint8]:
    paths = (FOLDER / f"{part}-labels-idx1-ubyte.gz" for part in ("train", "t10k"))
    labels = b"".join(gzip.decompress(path.read_bytes())[_LABEL_HEADER_BYTES:] for path in paths)
    return np.frombuffer(labels, np.uint8)


@cache
def components() -> Floats:
    """All 70,000 rows, reduced to 50 principal components."""
    return np.asarray(PCA(50, svd_solver="covariance_eigh").fit_transform(pixels() / 255))


def ten_times_over() -> Floats:
    """700,000 rows on 50 components: each image in nine positions a pixel apart, and mirrored."""
    images = pixels().reshape(-1, 28, 28)
    model = PCA(50, svd_solver="covariance_eigh").fit(images.reshape(-1, 784) / 255)
    moved = [np.roll(images, (down, right), (1, 2)) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    copies = [*moved, images[:, :, ::-1]]
    return np.vstack([model.transform(copy.reshape(-1, 784) / 255) for copy in copies])
