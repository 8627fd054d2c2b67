"""How far another drawing of a map agrees with it."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import DEFAULT_K, FEWEST_ROWS
from mapcheck.compute.progress import Progress

# Hennig's line for a cluster that has been found again.
HOLDS = 0.75
_VOTERS = 5


@dataclass(frozen=True, eq=False)
class Recovery:
    """Whether some groups come back as islands."""

    jaccard: Floats
    """Each group's overlap with its own islands, or else with the one that is most like it."""
    merged: Ints
    """The largest other group on the same island, or -1."""


@dataclass(frozen=True, eq=False)
class Reruns:
    varied: np.typing.NDArray[np.str_]
    jaccard: Floats
    """Reruns by groups; likewise `merged`."""
    merged: Ints
    method: str
    """With its settings, in words."""
    sample: int | None
    """The number of rows, if not all were used."""

    @property
    def note(self) -> str:
        estimate = f" They are estimates, on {self.sample:,} random rows." if self.sample else ""
        return f"The reruns vary {self.method}.{estimate}"

    @property
    def held(self) -> np.typing.NDArray[np.bool_]:
        return self.jaccard >= HOLDS


@dataclass(frozen=True, eq=False)
class Agreement:
    neighbours: Floats
    """For each row of the other map, the Jaccard overlap of its nearest on the two, or NaN."""
    partition: float
    """The adjusted Rand index of their islands."""
    islands: int

    @property
    def mean(self) -> float:
        known = self.neighbours[~np.isnan(self.neighbours)]
        return float(known.mean()) if known.size else np.nan


@dataclass(frozen=True, eq=False)
class Separation:
    share: float
    """Of the worst group's rows on islands, those on one that no other group has more claim to."""


def kept_apart(groups: Ints, other: Layout, _progress: Progress) -> Separation:
    """A group may be torn, or be only part of an island, so long as it shares none."""
    islands = find_islands(other.coords)
    table = np.zeros((groups.max() + 2, islands.max() + 2))
    np.add.at(table, (groups + 1, islands + 1), 1)
    shares = table[1:, 1:] / np.maximum(table[1:, 1:].sum(axis=1, keepdims=True), 1)
    is_own = shares.argmax(axis=0) == np.arange(len(shares))[:, None]
    return Separation(float((shares * is_own).sum(axis=1).min(initial=1)))


def kept_together(groups: Ints, other: Layout, _progress: Progress) -> Separation:
    """Distinct groups may share an island, so long as each keeps to its own part of it."""
    rows = np.flatnonzero(groups >= 0)
    own, near = groups[rows], nearest_on(other.coords[rows], min(_VOTERS, len(rows) - 1))
    is_among_its_own = (own[near] == own[:, None]).mean(axis=1) > 0.5
    return Separation(min(float(is_among_its_own[own == group].mean()) for group in np.unique(own)))


def recovery(groups: Ints, count: int, other: Layout, _progress: Progress) -> Recovery:
    return Recovery(*compared(groups, find_islands(other.coords), count))


def agreement(first: Layout, other: Layout, rows: Ints, _progress: Progress) -> Agreement:
    """`rows` gives each row of the other map its place on the first, or -1."""
    from sklearn.metrics import adjusted_rand_score

    shared, islands = rows >= 0, find_islands(other.coords)
    overlap, partition = np.full(len(rows), np.nan), np.nan
    if shared.sum() >= FEWEST_ROWS:
        k = min(DEFAULT_K, (shared.sum() - 1) // 2)
        near = [nearest_on(c, k) for c in (first.coords[rows[shared]], other.coords[shared])]
        both = (np.diff(np.sort(np.hstack(near), axis=1), axis=1) == 0).sum(axis=1)
        overlap[shared] = both / (2 * k - both)
        partition = adjusted_rand_score(find_islands(first.coords)[rows[shared]], islands[shared])
    return Agreement(overlap, float(partition), int(islands.max() + 1))


def nearest_on(coords: Floats, k: int) -> Ints:
    found = KDTree(coords).query(coords, k + 1)[1]
    # Among copies, a row need not be first in its own list.
    itself_last = np.argsort(found == np.arange(len(coords))[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last[:, :k], axis=1)


def compared(groups: Ints, islands: Ints, count: int) -> tuple[Floats, Ints]:
    """Each of `count` groups' Jaccard overlap with its islands, and whom it shares one with.

    A group that only splits still holds, so all the islands that are mostly its own count as one.
    """
    table = np.zeros((count + 1, islands.max() + 2))
    np.add.at(table, (groups + 1, islands + 1), 1)
    shared, sizes = table[1:, 1:], table[1:].sum(axis=1)
    jaccard = (shared / (sizes[:, None] + table[:, 1:].sum(axis=0) - shared)).max(axis=1)
    is_own = shared > table[:, 1:].sum(axis=0) / 2
    inside, covered = (shared * is_own).sum(axis=1), is_own @ table[:, 1:].sum(axis=0)
    jaccard = np.maximum(jaccard, inside / np.maximum(sizes + covered - inside, 1))
    home = np.where(shared.max(axis=1) > sizes / 2, shared.argmax(axis=1), -1 - np.arange(count))
    company = ((home[:, None] == home) & ~np.eye(count, dtype=bool)) * sizes
    return jaccard, np.where(company.any(axis=1), company.argmax(axis=1), -1)
