"""The islands that an eye would see on a map: patches of ink with clear paper around them."""

import numpy as np
import scipy
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.islands.split_lobes import second_lobe

FEWEST_IN_AN_ISLAND = 10
MOST_ISLANDS = 24
_SMALLEST_SHARE = 0.005
# Of the rows, in a patch that may be two lobes; and in one whose lobes may touch at a neck.
_SHARE_WITH_LOBES, _SHARE_WITH_A_NECK = 0.05, 0.3
_PIXELS = 400
# A channel must be this share of the map's width, and this many times the spacing of its points.
_CHANNEL_SHARE, _CHANNEL_SPACINGS = 0.03, 1.8
_ROWS_PER_STRAY = 4000
_ROWS_MEASURED = 2000


def find_islands(coords: Floats) -> Ints:
    """Each row's island, numbered from the largest, or -1."""
    low, high = np.quantile(coords, [0.002, 0.998], axis=0)
    if not (width := (high - low).max()):
        return np.zeros(len(coords), np.int64)
    places = (coords.clip(low - width / 10, high + width / 10) - low) / width + 0.1
    some = places[np.random.default_rng(0).permutation(len(places))[:_ROWS_MEASURED]]
    spacing = np.quantile(KDTree(places).query(some, [min(5, len(places))])[0], 0.9)
    radius = min(max(_CHANNEL_SHARE, _CHANNEL_SPACINGS * spacing), 0.25) * _PIXELS / 2
    pixels = tuple((places * _PIXELS).astype(np.int64).clip(0).T)
    counts = np.zeros((int(1.2 * _PIXELS) + 2,) * 2)
    np.add.at(counts, pixels, 1)
    # Among very many rows, a few strays would join everything.
    side = 2 * int(radius) + 1
    around = scipy.ndimage.uniform_filter(counts, side) * side**2
    ink = (counts > 0) & (around > len(coords) / _ROWS_PER_STRAY)
    patches = scipy.ndimage.label(scipy.ndimage.distance_transform_edt(~ink) <= radius)[0][pixels]
    for patch in np.flatnonzero(np.bincount(patches) >= _SHARE_WITH_LOBES * len(coords)):
        rows = np.flatnonzero(patches == patch)
        necks_count = len(rows) >= _SHARE_WITH_A_NECK * len(coords)
        if patch and (lobe := second_lobe(places[rows], necks_count)) is not None:
            patches[rows[lobe]] = patches.max() + 1
    sizes = np.bincount(patches)
    sizes[0] = 0
    fewest = min(max(FEWEST_IN_AN_ISLAND, _SMALLEST_SHARE * len(coords)), sizes.max())
    largest = np.argsort(-sizes, kind="stable")[: min((sizes >= fewest).sum(), MOST_ISLANDS)]
    numbers = np.full(len(sizes), -1)
    numbers[largest] = np.arange(len(largest))
    return np.asarray(numbers[patches], np.int64)
