"""What an AnnData records of how its neighbours and its UMAP were found."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from mapcheck.compute.errors import quoted
from mapcheck.compute.neighbours.metrics import METRICS, PRECOMPUTED

METRIC_ALIASES = {
    "l2": "euclidean",
    "sqeuclidean": "euclidean",
    "l1": "manhattan",
    "cityblock": "manhattan",
}
_MOST_NEIGHBOURS = 200


class Recorded(BaseModel):
    model_config = ConfigDict(frozen=True)

    matrix: str | None = None
    """The entry that the neighbours were found in."""
    n_pcs: int | None = None
    metric: str | None = None
    n_neighbors: int | None = None
    min_dist: float | None = None
    usual: str | None = None
    """The entry that we would take if there were no record."""
    others: tuple[str, ...] = ()
    """X, raw, the layers, and whatever else was not read."""
    symbols: dict[str, str] = Field(default_factory=dict, repr=False)
    """Of the genes, where they go by ids such as Ensembl's."""

    def umap_parameters(self, rows: int) -> dict[str, Any]:
        neighbours = self.n_neighbors and max(2, min(self.n_neighbors, rows - 1, _MOST_NEIGHBOURS))
        found = {"n_neighbors": neighbours, "min_dist": self.min_dist}
        return {name: value for name, value in found.items() if value is not None}


def recorded_in(
    neighbours: Mapping[str, Any], umap: Mapping[str, Any], notes: list[str]
) -> Recorded:
    """From the `params` of the two entries of uns, as scanpy writes them."""
    rep, n_pcs = _single(neighbours.get("use_rep")), _number(neighbours.get("n_pcs"))
    if not isinstance(rep, str):
        rep = None if n_pcs is None else "X_pca" if n_pcs else "X"
    said = str(_single(neighbours.get("metric")) or "").lower()
    metric = METRIC_ALIASES.get(said, said)
    if metric and (metric not in METRICS or metric == PRECOMPUTED):
        notes.append(
            f"Its neighbours were found by the metric {quoted(said)}, which mapcheck lacks."
        )
        metric = ""
    if "bbknn" in neighbours:
        notes.append(
            "Its graph was balanced across batches by BBKNN, and the features were not. So its map "
            "may be blamed for mixing batches that are apart in the features."
        )
    return Recorded(
        matrix=rep if rep in (None, "X") else f"obsm/{rep}",
        n_pcs=int(n_pcs) if n_pcs and n_pcs > 0 and rep != "X" else None,
        metric=metric or None,
        n_neighbors=int(_number(neighbours.get("n_neighbors")) or 0) or None,
        min_dist=_min_dist(umap),
    )


def _single(value: Any) -> Any:
    """Older files keep a value in an array of one, and text as bytes."""
    value = np.ravel(value)[0] if np.size(value) == 1 else None
    return (
        value.decode()
        if isinstance(value, bytes)
        else str(value)
        if isinstance(value, str)
        else value
    )


def _number(value: Any) -> float | None:
    value = _single(value)
    return (
        float(value) if isinstance(value, int | float | np.number) and np.isfinite(value) else None
    )


def _min_dist(umap: Mapping[str, Any]) -> float | None:
    """As a share of the spread, which only sets the size of the map.

    scanpy keeps the curve that UMAP fitted to min_dist, whose exponent b rises with it.
    """
    if (given := _number(umap.get("min_dist"))) is not None:
        return float(np.clip(given / (_number(umap.get("spread")) or 1), 0, 1))
    if (exponent := _number(umap.get("b"))) is None:
        return None
    steps = np.linspace(0, 1, 21)
    return round(float(np.interp(exponent, list(map(_exponent_for, steps)), steps)), 2)


def _exponent_for(min_dist: float) -> float:
    from scipy.optimize import curve_fit

    distances = np.linspace(0, 3, 300)
    wanted = np.exp(-np.maximum(distances - min_dist, 0))
    return float(curve_fit(lambda d, a, b: 1 / (1 + a * d ** (2 * b)), distances, wanted)[0][1])
