"""Defaults that fit the data."""

import re
from collections.abc import Sequence

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.choices import Scale
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.biology_names import are_genes, are_taxa
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.dataset import Column, Dataset, Measures
from mapcheck.compute.data.table import Table
from mapcheck.compute.neighbours.metrics import MetricName

_FEWEST_EMBEDDING_COLUMNS = 16
_ALIKE_SPREADS = 5
_ROWS_LOOKED_AT = 2000
_MOST_NAMES, _HASH_LENGTH = 100_000, 32
_COMPONENTS = "the columns are principal components"
_REDUCTION = "the columns are the axes of a reduction"
_SAMPLE = re.compile(r"(sample|patient|donor|subject|gsm|[sed]rr)[\W_]?\d|tcga-|[acgt]{12}", re.I)


def suggest_scaling(dataset: Dataset, features: Sequence[Column]) -> tuple[Scale, MetricName, str]:
    """Standardise, unless the columns are the axes of one space. The last part says why."""
    mixed: tuple[Scale, MetricName, str] = "standard", "euclidean", "the columns may differ in unit"
    labels, kinds = [column.name for column in features], {column.kind for column in features}
    if labels and dataset.pixel_columns.issuperset(labels):
        return "none", "euclidean", "the numbers are pixels"
    if (embedded := dataset.about.embedded) and labels == [embedded.vectors]:
        if embedded.is_by_pixels:
            return "none", "euclidean", "pixels share one unit"
        return "none", "cosine", "the rows are vectors of unit length"
    rows = slice(None, None, max(1, len(dataset.table) // _ROWS_LOOKED_AT))
    if kinds == {"vector"} and len(features) == 1:
        vectors = dataset.vectors[labels[0]]
        sample = vectors.dense(rows if vectors.width < 5000 else slice(200)).astype(float)
    elif kinds == {"number"}:
        sample = dataset.table.iloc[rows][labels].to_numpy(float)
    else:
        return mixed
    with np.errstate(invalid="ignore"):
        sample = np.where(np.abs(sample) < 1e15, sample, np.nan)
    whole = sample[~np.isnan(sample).any(axis=1) & sample.any(axis=1)]
    stems = set(map(names.stem_of, labels))

    unit = np.isclose(np.linalg.norm(whole, axis=1), 1, atol=0.01)
    if sample.shape[1] > 2 and len(whole) > 1 and unit.mean() > 0.95:
        return "none", "cosine", "the rows are vectors of unit length"
    if all(map(names.names_components, stems)) or _are_components(whole):
        return "none", "euclidean", _COMPONENTS
    if kinds == {"number"} and all(map(names.names_a_reduction, stems)):
        return "none", "euclidean", _REDUCTION
    if (
        kinds == {"vector"}
        or dataset.about.is_embedding
        or all(map(names.names_an_embedding, stems))
    ):
        is_wide = sample.shape[1] >= _FEWEST_EMBEDDING_COLUMNS
        if is_wide or labels[0].startswith("obsm/") or _alike(whole):
            return "none", "euclidean", "the numbers are the axes of one space"
        return mixed
    few_axes = stems <= {"x", "y", "z"} or (stems == {"column"} and len(labels) <= 3)
    if (few_axes or len(labels) >= _FEWEST_EMBEDDING_COLUMNS) and _alike(whole):
        return "none", "euclidean", "the columns spread alike, as the axes of one space do"
    return mixed


def are_components(dataset: Dataset, features: Sequence[Column]) -> bool:
    """Whether the features are a reduction already, with the axes in their order."""
    is_stored = len(features) == 1 and features[0].name.startswith("obsm/")
    return is_stored or suggest_scaling(dataset, features)[2] in (_COMPONENTS, _REDUCTION)


def looks_transposed(table: Table, columns: Sequence[Column]) -> bool:
    """Whether the rows look like genes, and the columns like samples."""
    features = [c.name for c in columns if c.role == "feature" and c.kind == "number"]
    if not 3 <= len(features) < len(table.frame):
        return False
    if np.mean([bool(_SAMPLE.match(name)) for name in features]) > 0.8:
        return True
    return bool(what_rows_name(table, columns))


def what_rows_name(table: Table, columns: Sequence[Column]) -> Measures:
    """Genes or taxa, by the first few columns."""
    for column in (c for c in columns[:3] if c.kind == "text" or c.role == "id"):
        ids = as_text(table.frame[column.name].iloc[:_MOST_NAMES]).tolist()
        if are_genes(ids, column.name):
            return "genes"
        # A hash is as likely to name a customer or a document.
        if are_taxa([name for name in ids if len(name) != _HASH_LENGTH], column.name):
            return "taxa"
    return ""


def _alike(sample: Floats) -> bool:
    if len(sample) < 2:
        return False
    # The low end is a quantile because the corner pixels of images hardly vary.
    low, high = np.quantile(sample.std(axis=0), [0.3 if sample.shape[1] >= 50 else 0, 1])
    return bool(0 < high <= _ALIKE_SPREADS * low)


def _are_components(sample: Floats) -> bool:
    """Centred, uncorrelated and in falling order of variance, which chance does not give."""
    rows, width = sample.shape
    if width < 5 or rows < 2 * min(width, 10):
        return False
    leading = sample[:, :10]
    spread = leading.std(axis=0)
    if not spread.all() or (spread[1:] > 1.05 * spread[:-1]).any() or spread[0] < 1.2 * spread[-1]:
        return False
    links = np.corrcoef(leading.T) - np.eye(len(spread))
    noise = 0.1 if rows >= _ROWS_LOOKED_AT else 0.01
    return bool(max(np.abs(links).max(), np.abs(leading.mean(axis=0) / spread).max()) < noise)
