"""The lines on a map where one group's part of it meets another's."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import scipy

from mapcheck.components.slide.slide_shapes import Box
from mapcheck.compute.arrays import Floats, Ints

# In points.
CELL = 2.0
# In cells.
_DENSITY_BLUR, _BORDER_BLUR, _SHORTEST_LINE = 2.5, 2.5, 6
# A border ends where it is so much farther from the dots than at its nearest.
_MOST_STRAYING = 12
# One that never comes so near to the point midway between its groups lies off to the side of both.
_MOST_DETOUR = 3
# A patch with less of a group's rows is a few strays, and gets no border of its own.
_LEAST_SHARE = 0.12


class Territories:
    """Each place belongs to the group that is densest there, or else to the nearest."""

    def __init__(self, points: Floats, labels: Ints, box: Box) -> None:
        self._box = box
        self._shape = int(box.height // CELL) + 1, int(box.width // CELL) + 1
        self._step = np.array([box.width, box.height]) / (np.array(self._shape[::-1]) - 1)
        across, down = np.rint((points - [box.x, box.y]) / self._step).astype(np.int64).T
        cells = np.ravel_multi_index((down, across), self._shape, mode="clip")
        counts = [
            np.bincount(cells[labels == group], minlength=np.prod(self._shape)).reshape(self._shape)
            for group in range(labels.max() + 1)
        ]
        self.owners = _owners(np.array(counts, float)) if counts else np.zeros(self._shape, int)
        self._from_dots = [scipy.ndimage.distance_transform_edt(found == 0) for found in counts]
        self.homes = [self._home(group, found) for group, found in enumerate(counts)]
        """For each group, a place amid its rows."""

    def _place(self, down: Floats, across: Floats) -> Floats:
        return np.asarray(np.c_[across, down] * self._step + [self._box.x, self._box.y])

    def _home(self, group: int, counts: Ints) -> Floats:
        own = counts * (self.owners == group)
        own = own if own.any() else counts
        patches, _ = scipy.ndimage.label(scipy.ndimage.binary_dilation(own > 0, iterations=5))
        largest = np.bincount(patches.ravel(), own.ravel()).argmax()
        cells = np.argwhere((patches == largest) & (own > 0))
        middle = cells[np.square(cells - np.median(cells, axis=0)).sum(axis=1).argmin()]
        return np.asarray(self._place(*middle)[0])

    def borders(self) -> Iterator[tuple[tuple[int, int], Floats]]:
        """Each line, after the two groups that it parts."""
        from contourpy import contour_generator

        groups = np.unique(self.owners).tolist()
        if len(groups) < 2:
            return
        inside = np.array([_blurred(self.owners == group, _BORDER_BLUR) for group in groups])
        for n, group in enumerate(groups):
            others = np.where(np.arange(len(groups))[:, None, None] == n, -1, inside)
            rival = others.argmax(axis=0)
            for found in contour_generator(z=inside[n] - others.max(axis=0)).lines(0):
                across, down = np.asarray(found).T
                cells = np.rint(down).astype(int), np.rint(across).astype(int)
                beyond = rival[cells]
                for other in np.unique(beyond):
                    away = np.maximum(self._from_dots[group], self._from_dots[groups[other]])
                    detour, is_theirs = away[cells] - away.min(), beyond == other
                    is_aside = detour[is_theirs].min() > _MOST_DETOUR
                    beyond[is_theirs & (is_aside | (detour > _MOST_STRAYING))] = -1
                places, start = self._place(down, across), 0
                for other, run in groupby(beyond.tolist()):
                    end = start + len([*run])
                    if other > n and end - start >= _SHORTEST_LINE:
                        line = places[max(start - 1, 0) : end + 1]
                        yield (group, groups[other]), np.r_[line[:-1:3], line[-1:]]
                    start = end


def _blurred(values: Floats | Ints, sigma: float) -> Floats:
    return np.asarray(scipy.ndimage.gaussian_filter(values.astype(float), sigma, mode="nearest"))


def _owners(counts: Floats) -> Ints:
    sizes = counts.sum(axis=(1, 2))
    density = np.array([_blurred(one, _DENSITY_BLUR) for one in counts])
    # A small group keeps its ground beside a large one.
    owners = (density / np.sqrt(sizes.clip(1))[:, None, None]).argmax(axis=0)
    is_held = np.zeros(owners.shape, bool)
    for group, own in enumerate(counts):
        patches, found = scipy.ndimage.label((owners == group) & (density[group] > 0))
        rows = np.bincount(patches.ravel(), own.ravel(), found + 1)
        rows[0] = 0
        is_kept = (rows >= min(_LEAST_SHARE * sizes[group], rows.max())) & (rows > 0)
        is_held |= is_kept[patches] & (own > 0)
        # A part that lies off by itself hides no other group, however small it is.
        all_rows = np.bincount(patches.ravel(), counts.sum(axis=0).ravel(), found + 1)
        is_alone = (rows >= max(10, 0.02 * sizes[group])) & (rows >= 0.9 * all_rows)
        is_held |= is_alone[patches] & (own > 0)
    nearest = scipy.ndimage.distance_transform_edt(
        ~is_held, return_distances=False, return_indices=True
    )
    return np.asarray(owners[tuple(nearest)])
