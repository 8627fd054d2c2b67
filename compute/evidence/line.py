"""The straight line from one group to another, and whether the data keeps to it."""

import numpy as np

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.maps.space import Space

_FOLDS = 10
_SLICES = 10
_ROUNDS = 8
_RIDGE = 0.01


def on_the_line(space: Space, a: Ints, b: Ints) -> Floats:
    """Each row's place on the line through the groups' means, by means that it had no part in.

    In many dimensions, any two sets of rows lie far apart on the line through their own means.
    """
    folds, means = space.places % _FOLDS, []
    for group in (a, b):
        others = folds[group] != np.arange(_FOLDS)[:, None]
        others |= ~others.any(axis=1, keepdims=True)
        means.append((others / others.sum(axis=1, keepdims=True)) @ space.points[group])
    ways = means[1] - means[0]
    ways /= np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-300)
    places = space.points @ ways.T - (ways * (means[0] + means[1]) / 2).sum(axis=1)
    return np.asarray(places[np.arange(len(places)), folds])


def in_the_tube(points: Floats, a: Ints, b: Ints) -> Mask:
    """The rows that keep as close to the line through two groups' means as most of theirs do."""
    centred = points - points[a].mean(axis=0)
    way = centred[b].mean(axis=0)
    offsets = np.square(centred).sum(axis=1) - (centred @ way) ** 2 / (way @ way or 1)
    return np.asarray(offsets <= max(np.median(offsets[group]) for group in (a, b)))


def bending(points: Floats, way: Floats) -> float:
    """How much of the rows' offset from a line is decided by their place along it, from 0 to 1.

    On an arc the place decides the offset's direction, and on a ring its size.
    """
    if len(points) < 3 * _SLICES or not way.any():
        return 1.0
    centred = points - points.mean(axis=0)
    places = centred @ way
    offsets = centred - np.outer(places, places @ centred / (places @ places or 1))
    slices = np.array_split(np.argsort(places), _SLICES)
    sizes = np.array([len(rows) for rows in slices])

    def decided(values: Floats) -> float:
        values = values - values.mean(axis=0)
        means = np.array([values[rows].mean(axis=0) for rows in slices]) * np.sqrt(sizes)[:, None]
        _, spreads, axes = np.linalg.svd(means, full_matrices=False)
        total = np.square(values @ axes[0]).sum()
        # A slice's mean differs by chance too.
        chance = (np.sqrt(_SLICES) + np.sqrt(values.shape[1] - 1)) ** 2 / len(values)
        return (
            float(spreads[0] ** 2 / total - chance)
            if total > 1e-20 * np.square(centred).sum()
            else 0.0
        )

    # Among many axes of noise, the size of a ring's offset shows only along the widest.
    widest = offsets @ np.linalg.eigh(offsets.T @ offsets)[1][:, -1:]
    sizes_off = (np.linalg.norm(part, axis=1, keepdims=True) for part in (offsets, widest))
    return max(map(decided, (offsets, *sizes_off)))


def on_the_sharpest_line(points: Floats, folds: Ints, a: Ints, b: Ints) -> tuple[Floats, Floats]:
    """As `on_the_line`, by Fisher's discriminant; and its direction.

    A map puts some rows on the wrong island, which tilts the line. So the rows that it is learnt
    from change sides until they agree with it. The rows that it places have no part in that.
    """
    rows, places, ways = np.r_[a, b], np.zeros(len(points)), []
    for fold in range(_FOLDS):
        learning = folds[rows] % _FOLDS != fold
        known, second = points[rows[learning]], (np.arange(len(rows)) >= len(a))[learning]
        way, middle = np.zeros(points.shape[1]), np.zeros(points.shape[1])
        for _ in range(_ROUNDS):
            if min(second.sum(), (~second).sum()) < 2:
                break
            means = np.array([known[~second].mean(axis=0), known[second].mean(axis=0)])
            within = known - means[second.astype(int)]
            scatter = within.T @ within
            scatter += (_RIDGE * np.trace(scatter) / len(scatter) or 1) * np.eye(len(scatter))
            way, middle = np.linalg.solve(scatter, means[1] - means[0]), means.mean(axis=0)
            second = (known - middle) @ way > 0
        ways.append(way / (np.linalg.norm(way) or 1))
        placed = folds % _FOLDS == fold
        places[placed] = (points[placed] - middle) @ ways[-1]
    return places, np.mean(ways, axis=0)
