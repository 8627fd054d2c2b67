"""Fashion-MNIST, from Debian's dataset-fashion-mnist package or the folder in FASHION_MNIST."""

import gzip
import os
import sys
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.decomposition import PCA

import mapcheck
from mapcheck.compute.arrays import Floats, Ints, Singles

FOLDER = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
_HEADER_BYTES, _LABEL_HEADER_BYTES = 16, 8
_GARMENTS = pd.Index(
    ["T-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"]
)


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


def moved_about(rows: int) -> tuple[Singles, Ints]:
    """On 50 components: the images in nine positions a pixel apart, and then mirrored.

    With the number of the position of each.
    """
    images = pixels().reshape(-1, 28, 28)
    model = PCA(50, svd_solver="covariance_eigh").fit(images.reshape(-1, 784) / 255)
    moves = [*product((images, images[:, :, ::-1]), (-1, 0, 1), (-1, 0, 1))]
    copies = (np.roll(copy, move, (1, 2)) for copy, *move in moves[: -(-rows // len(images))])
    parts = [model.transform(copy.reshape(-1, 784) / 255).astype(np.float32) for copy in copies]
    return np.vstack(parts)[:rows], np.arange(rows) // len(images)


def with_own_map(rows: int) -> pd.DataFrame:
    """As a user would bring it: 50 features, two annotations, and a UMAP that was made before."""
    values, moves = moved_about(rows)
    table = pd.DataFrame(values).add_prefix("feature_")
    table["garment"] = pd.Categorical.from_codes(np.resize(classes(), rows).tolist(), _GARMENTS)
    table["batch"] = pd.Categorical(moves).rename_categories("batch {}".format)
    table[["umap_1", "umap_2"]] = mapcheck.project(values, "umap").coords
    return table
