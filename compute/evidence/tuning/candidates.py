"""The settings that a search tries, in their fixed order."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

from mapcheck.compute.maps.method import Method, NeighbourEmbedding
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.umap import UMAP

USUAL_METHODS = (UMAP.name, TSNE.name)
# Each list is spread out, so that a search that is cut short has still looked widely.
_UMAP_GRID = (
    *((30, 0.3), (100, 0.1), (30, 0.1), (15, 0.3), (50, 0.5), (10, 0.1), (30, 0.5), (50, 0.1)),
    *((50, 0.3), (15, 0.5), (100, 0.5), (15, 0.0), (100, 0.3), (5, 0.1), (200, 0.1)),
)
_PERPLEXITIES = (50, 100, 20, 80, 40, 10, 60, 150, 5)
_MULTIPLES = (2, 5, 0.5, 3, 10)
# Rows times neighbours. Past this the map of all the rows would take many times the default's time.
_MOST_LINKS = 12_000_000


def candidates(defaults: Sequence[Method], rows: int, all_rows: int) -> list[Method]:
    """The defaults, and then each method's other settings in turn. The search sees `rows`."""
    others = ([*_around(default, rows)] for default in defaults)
    in_turn = (one for one in chain.from_iterable(zip_longest(*others)) if one)
    affordable = (one for one in in_turn if one.graph_width * all_rows <= _MOST_LINKS)
    return list(dict.fromkeys([*defaults, *affordable]))


def yardstick(defaults: Sequence[Method]) -> list[Method]:
    """PCA is scored for comparison, but recommended only if it was asked for."""
    return [] if PCA() in defaults else [PCA()]


def setting_of(method: Method) -> Method:
    """The same for all of its seeds."""
    return method.but(seed=0) if "seed" in type(method).model_fields else method


def reseeded(method: Method, times: int) -> list[Method]:
    if (seed := getattr(method, "seed", None)) is None:
        return []
    return [method.but(seed=(seed + step) % 2**32) for step in range(1, times + 1)]


def varied_in(method: Method) -> dict[str, float]:
    """The parameters that a search moves, with their values."""
    if not isinstance(method, NeighbourEmbedding):
        return {}
    names = [method.scale_name, *(["min_dist"] if isinstance(method, UMAP) else [])]
    return {name: getattr(method, name) for name in names}


def in_brief(method: Method) -> str:
    """Such as "t-SNE with perplexity 50"."""
    values = " and ".join(f"{name} {value:g}" for name, value in varied_in(method).items())
    return f"{method.label} with {values}" if values else method.label


def _around(default: Method, rows: int) -> list[Method]:
    if not isinstance(default, NeighbourEmbedding):
        return []
    name = default.scale_name
    changes: list[dict[str, Any]] = [{name: max(2, round(default.scale * m))} for m in _MULTIPLES]
    if isinstance(default, UMAP):
        changes = [{name: size, "min_dist": distance} for size, distance in _UMAP_GRID]
    elif isinstance(default, TSNE):
        changes = [{name: size} for size in _PERPLEXITIES]
    return [default.but(**change).within(rows) for change in changes]
