"""Draw the map again in other ways, and see which groups come back as islands."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.maps.methods import FEWEST_ROWS, TSNE, UMAP, Limits

Varied = Literal["random start", "scale", "subsample"]

# Hennig's line for a cluster that has been found again.
_HOLDS = 0.75
_RERUNS_OF_EACH = 4
_SCALES = (0.5, 2 / 3, 1.5, 2.5)
_SUBSAMPLE = 0.8
MOST_ROWS_RERUN = 10_000


@dataclass(frozen=True, eq=False)
class Reruns:
    varied: np.typing.NDArray[np.str_]
    jaccard: Floats
    """Reruns by groups: the overlap with the island that is most like the group."""
    merged: Ints
    """Reruns by groups: the largest other group on the same island, or -1."""

    @property
    def held(self) -> np.typing.NDArray[np.bool_]:
        return self.jaccard >= _HOLDS


@dataclass(frozen=True, eq=False)
class Rerun:
    varied: Varied
    method: TSNE | UMAP
    rows: Ints | None = None
    """Drawn without replacement, as copies would make islands."""


def reruns_of(method: TSNE | UMAP, rows: int) -> list[Rerun]:
    """One thing varies at a time."""
    name = "perplexity" if isinstance(method, TSNE) else "n_neighbors"
    subsample = max(FEWEST_ROWS, round(_SUBSAMPLE * rows))

    def scaled(factor: float, rows: int) -> TSNE | UMAP:
        size = min(max(2, round(factor * getattr(method, name))), getattr(Limits(rows), name))
        return method.model_copy(update={name: size})

    seeds = [(method.seed + 1 + n) % 2**32 for n in range(_RERUNS_OF_EACH)]
    starts = (scaled(1, rows).model_copy(update={"init": "random", "seed": s}) for s in seeds)
    samples = (np.sort(np.random.default_rng(s).permutation(rows)[:subsample]) for s in seeds)
    return [
        *(Rerun("random start", start) for start in starts),
        *(Rerun("scale", scaled(factor, rows)) for factor in _SCALES),
        *(Rerun("subsample", scaled(1, subsample), sample) for sample in samples),
    ]


def compared(groups: Ints, islands: Ints, count: int) -> tuple[Floats, Ints]:
    """Each of `count` groups' best Jaccard overlap with an island, and whom it shares that with."""
    table = np.zeros((count + 1, islands.max() + 2))
    np.add.at(table, (groups + 1, islands + 1), 1)
    shared, sizes = table[1:, 1:], table[1:].sum(axis=1)
    jaccard = (shared / (sizes[:, None] + table[:, 1:].sum(axis=0) - shared)).max(axis=1)
    home = np.where(shared.max(axis=1) > sizes / 2, shared.argmax(axis=1), -1 - np.arange(count))
    company = ((home[:, None] == home) & ~np.eye(count, dtype=bool)) * sizes
    return jaccard, np.where(company.any(axis=1), company.argmax(axis=1), -1)
