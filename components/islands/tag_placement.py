"""Where name tags go on a map, so that they hide neither each other nor many points."""

from collections.abc import Sequence

import numpy as np

from mapcheck.compute.arrays import Floats

# In pixels. The smallest panel is assumed: on a larger one the tags only lie further apart.
_PANEL, _LETTER, _HEIGHT = np.array([420, 420]), 7.2, 22
_POINTS_SAMPLED = 1500
_ANGLES = np.linspace(0, 2 * np.pi, 12, endpoint=False) + np.pi / 2
_DISTANCES = (8, 24, 44, 70, 100)
# What a place costs, in shares of the points hidden.
_PER_OVERLAP, _PER_PIXEL_AWAY, _PER_PIXEL_OUTSIDE = 5, 0.0005, 0.02


def free_places(anchors: Floats, texts: Sequence[str], coords: Floats) -> list[tuple[int, int]]:
    """Each tag's centre, in pixels right of and above its anchor. They choose in turn."""
    low, high = coords.min(axis=0), coords.max(axis=0)
    scale = (_PANEL / np.maximum(high - low, 1e-300)).min() if (high > low).any() else 1
    points = (coords[:: 1 + len(coords) // _POINTS_SAMPLED] - (low + high) / 2) * scale
    ways, offsets = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)], []
    taken: list[tuple[Floats, Floats]] = []
    for anchor, text in zip((anchors - (low + high) / 2) * scale, texts, strict=True):
        half = np.array([_LETTER * len(text) + 8, _HEIGHT]) / 2
        tried = np.vstack([ways * (half + distance) for distance in _DISTANCES])
        centres = anchor + tried
        costs = (np.abs(points - centres[:, None]) < half).all(axis=2).mean(axis=1)
        costs += _PER_PIXEL_AWAY * np.repeat(_DISTANCES, len(ways))
        costs += _PER_PIXEL_OUTSIDE * (np.abs(centres) + half - _PANEL / 2).clip(0).sum(axis=1)
        for centre, size in taken:
            costs += _PER_OVERLAP * (np.abs(centres - centre) < half + size).all(axis=1)
        taken.append((centres[best := costs.argmin()], half))
        offsets.append((round(tried[best, 0]), round(tried[best, 1])))
    return offsets
