"""Put features on one footing, or leave them on the one they have."""

import re

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.dataset import SCALES, Scale
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.maps.space import Metric, near_unit_size

SCALE_LABELS: dict[Scale, str] = {
    "none": "unscaled",
    "standard": "standardised",
    "robust": "robustly scaled",
    "unit": "rows of unit length",
}
_COMPONENT_STEMS = {"pc", "pca", "x_pca", "component", "comp"}
_FEWEST_EMBEDDING_COLUMNS = 16
_ALIKE_SPREADS = 5


def as_scale(name: str) -> Scale:
    for scale in SCALES:
        if scale == str(name).lower():
            return scale
    raise InputError(f"There is no scaling {quoted(name)}. Use one of: {', '.join(SCALES)}.")


def scaled(matrix: Floats, scale: Scale) -> Floats:
    if scale == "none":
        return matrix
    if scale == "unit":
        rows = near_unit_size(matrix, axis=1)
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return np.asarray(rows / np.where(lengths > 0, lengths, 1))
    columns = near_unit_size(matrix, axis=0)
    # From the median, a constant column is exactly zero; from the mean it may not be.
    columns -= np.median(columns, axis=0)
    spread = columns.std(axis=0)
    if scale == "standard":
        columns -= columns.mean(axis=0)
    else:
        quartile_range = np.subtract(*np.percentile(columns, [75, 25], axis=0))
        spread = np.where(quartile_range > 0, quartile_range, spread)
    columns /= np.where(spread > 0, spread, 1)
    return columns


def suggest_scaling(features: pd.DataFrame) -> tuple[Scale, Metric]:
    """Standardise, unless the columns are the axes of one space: components or an embedding."""
    stems = {re.sub(r"[\W_]*\d+$", "", name).lower() for name in features.columns}
    if len(stems) > 1:
        return "standard", "euclidean"
    if stems <= _COMPONENT_STEMS:
        return "none", "euclidean"
    sample = features.iloc[:: max(1, len(features) // 2000)].to_numpy(np.float64)
    sample = sample[(np.abs(sample) < 1e100).all(axis=1)]
    if len(sample) < 2 or sample.shape[1] < _FEWEST_EMBEDDING_COLUMNS:
        return "standard", "euclidean"
    if np.allclose(np.linalg.norm(sample, axis=1), 1, atol=0.01):
        return "none", "cosine"
    # The low end is a quantile because the corner pixels of images hardly vary.
    low, high = np.quantile(sample.std(axis=0), [0.3 if sample.shape[1] >= 50 else 0, 1])
    return "none" if high <= _ALIKE_SPREADS * low else "standard", "euclidean"
