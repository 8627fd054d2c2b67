"""Seeded draws of the shapes, each with a map. The maps are kept, as they are most of the work."""

from pathlib import Path
from zlib import crc32

import numpy as np
from joblib import Memory

import mapcheck
from benchmarks.continua import REAL_CONTINUA
from benchmarks.shapes import ONE_PIECE, TWO_PIECES
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.storage.cache import key_of

SHAPES = {**ONE_PIECE, **REAL_CONTINUA, **TWO_PIECES}
SIZES = (300, 500, 1000, 2000)
# By the revision of our results, so that a change to a method draws its maps again.
_KEPT = Path(__file__).parents[1] / "build" / "draws" / key_of()[:12]


def draw(name: str, run: int, rows: int | None = None) -> tuple[Floats, Ints, Floats]:
    """The rows, the piece of each, and a UMAP or a t-SNE of them."""
    random = np.random.default_rng([crc32(name.encode()), run])
    data, pieces = SHAPES[name](random, rows or SIZES[run % len(SIZES)])
    method = ("umap", "tsne")[run // len(SIZES) % 2]
    return data, pieces, Memory(_KEPT, verbose=0).cache(_map_of)(data, method, run)


def _map_of(data: Floats, method: str, seed: int) -> Floats:
    return mapcheck.project(data, method, seed=seed).coords
