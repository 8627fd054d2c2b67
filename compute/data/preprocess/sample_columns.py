"""Of the numbers in a table of genes by samples, the columns that are samples."""

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.errors import listed

# What featureCounts, mothur, DESeq2, edgeR, limma and people write about each gene. No spaces.
_ABOUT_THE_ROW = {
    *("chr", "chromosome", "start", "end", "strand", "length", "genelength", "effectivelength"),
    *("total", "sum", "rowsum", "rowsums", "totalreads", "totalcounts", "grandtotal"),
    *("mean", "average", "median", "rowmeans", "stdev", "variance"),
    *("basemean", "log2foldchange", "foldchange", "log2fc", "logfc", "lfcse", "stat"),
    *("logcpm", "aveexpr", "pvalue", "pval", "padj", "adjpval", "qvalue", "fdr"),
}
# Where a sample has a column in each of several units, the first of these is taken.
_UNITS = (
    {"count", "counts", "num", "reads", "readcount", "numreads"},
    {"tpm"},
    {"cpm", "rpm"},
    {"fpkm", "rpkm"},
    {"frac", "fraction", "percent", "pct"},
)
# In so many rows, no column is whole by chance.
_FEWEST_ROWS_TO_TELL = 50


def sample_columns(numbers: pd.DataFrame) -> list[str]:
    words = {name: phrase_of(name).split() for name in numbers.columns}
    samples = [name for name in words if "".join(words[name]) not in _ABOUT_THE_ROW]
    by_unit = ([name for name in samples if unit.intersection(words[name])] for unit in _UNITS)
    first, *others = [names for names in by_unit if names[1:]] or [[]]
    is_repeated = any(len(names) == len(first) and names != first for names in others)
    return first if is_repeated else samples


def doubts_on_samples(samples: pd.DataFrame) -> list[str]:
    """Beside counts, columns that are not whole are likely to be worked out from them."""
    values = np.nan_to_num(samples.to_numpy(float))
    is_whole = (values == np.rint(values)).all(axis=0)
    counts = np.count_nonzero(is_whole & values.any(axis=0))
    if len(values) < _FEWEST_ROWS_TO_TELL or is_whole.all() or 2 * counts < len(is_whole):
        return []
    return [
        f"{counts:,} of the {len(is_whole):,} columns that became rows hold whole numbers, but not "
        f"{listed(samples.columns[~is_whole], 3)}. If those are no samples, save the file without "
        "them."
    ]
