"""Defaults that fit the data."""

import re
from collections.abc import Sequence

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.choices import Scale
from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.dataset import Column, Dataset
from mapcheck.compute.data.table import Table
from mapcheck.compute.neighbours.metrics import MetricName

_FEWEST_EMBEDDING_COLUMNS = 16
_ALIKE_SPREADS = 5
_ROWS_LOOKED_AT = 2000
_GENE = re.compile(r"ENS[A-Z]*[GT]\d{6}|\d+_(\w_)?at$|ILMN_\d|cg\d{8}|FBgn\d|WBGene\d|AT\dG\d{5}")
_HOUSEKEEPING = {"actb", "gapdh", "b2m", "tp53", "trp53", "a1bg"}
_MEASURED = {"gene", "genes", "geneid", "symbol", "probe", "transcript", "otu", "asv", "protein"}
_SAMPLE = re.compile(r"(sample|patient|donor|subject|gsm|[sed]rr)[\W_]?\d|tcga-|[acgt]{12}", re.I)


def suggest_scaling(dataset: Dataset, features: Sequence[Column]) -> tuple[Scale, MetricName, str]:
    """Standardise, unless the columns are the axes of one space. The last part says why."""
    mixed: tuple[Scale, MetricName, str] = "standard", "euclidean", "the columns may differ in unit"
    labels, kinds = [column.name for column in features], {column.kind for column in features}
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
        return "none", "euclidean", "the columns are principal components"
    if (
        kinds == {"vector"}
        or dataset.about.is_embedding
        or all(map(names.names_an_embedding, stems))
    ):
        if sample.shape[1] >= _FEWEST_EMBEDDING_COLUMNS or _alike(whole):
            return "none", "euclidean", "the numbers are the axes of one space"
        return mixed
    few_axes = stems <= {"x", "y", "z"} or (stems == {"column"} and len(labels) <= 3)
    if (few_axes or len(labels) >= _FEWEST_EMBEDDING_COLUMNS) and _alike(whole):
        return "none", "euclidean", "the columns spread alike, as the axes of one space do"
    return mixed


def looks_transposed(table: Table, columns: Sequence[Column]) -> bool:
    """Whether the rows look like genes, and the columns like samples."""
    features = [c.name for c in columns if c.role == "feature" and c.kind == "number"]
    if not 3 <= len(features) < len(table.frame):
        return False
    if np.mean([bool(_SAMPLE.match(name)) for name in features]) > 0.8:
        return True
    for name in [column.name for column in columns[:3] if column.kind == "text"]:
        ids = as_text(table.frame[name])
        if (
            not _MEASURED.isdisjoint(names.phrase_of(name).split())
            or ids.iloc[:200].map(_GENE.match).notna().mean() > 0.5
            or ids.str.lower().isin(_HOUSEKEEPING).sum() > 1
        ):
            return True
    return False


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
