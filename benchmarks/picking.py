"""Groups as a hopeful user would pick them from a map."""

import numpy as np
from numpy.random import Generator
from sklearn.cluster import KMeans

from mapcheck.compute.arrays import Floats, Ints


def by_k_means(coords: Floats, pieces: Ints, random: Generator) -> list[Ints]:
    """On one piece, two to five groups. On two, the user tries counts until the cut looks right."""
    if not pieces.any():
        labels = KMeans(int(random.integers(2, 6)), n_init=1, random_state=0).fit_predict(coords)
        return [np.flatnonzero(labels == label) for label in np.unique(labels)]
    for count in (2, 3, 4, 6, 9, 14, 20):
        labels = KMeans(count, n_init=1, random_state=0).fit_predict(coords)
        shares = np.array([np.bincount(labels, pieces == piece) for piece in (0, 1)])
        shares /= np.bincount(labels)
        if (shares.max(axis=1) > 0.9).all():
            break
    best = (shares > 0.9) * np.bincount(labels) + shares
    return [np.flatnonzero(labels == label) for label in best.argmax(axis=1)]


def two_ends(coords: Floats, pieces: Ints, random: Generator) -> list[Ints]:
    """Two lassos, which leave out the rows between them."""
    share = random.uniform(0.1, 0.35)
    if not pieces.any():
        centred = coords - coords.mean(axis=0)
        order = np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1])
        count = int(share * len(order))
        return [np.sort(order[:count]), np.sort(order[-count:])]
    lassos = []
    for piece in (0, 1):
        own, other = coords[pieces == piece], coords[pieces == 1 - piece]
        end = own[np.square(own - other.mean(axis=0)).sum(axis=1).argmax()]
        near = np.argsort(np.square(coords - end).sum(axis=1))
        # The lasso stops short of taking in much of the other piece.
        near = near[: max(15, int(2 * share * len(own)))]
        clean = np.cumsum(pieces[near] == 1 - piece) <= 0.1 * np.arange(1, len(near) + 1)
        lassos.append(near[: max(15, np.flatnonzero(clean).max(initial=0) + 1)])
    return [np.setdiff1d(lassos[0], lassos[1]), np.setdiff1d(lassos[1], lassos[0])]
