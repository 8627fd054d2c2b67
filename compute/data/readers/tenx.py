"""Counts from 10x Genomics, as an .h5 file or as a matrix with its barcodes and features."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.pandas_versions import TEXT
from mapcheck.compute.data.readers.archives import decompressed
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.matrix_market import matrix_in, shape_of
from mapcheck.compute.data.readers.sheets import named_sheet
from mapcheck.compute.data.readers.text import read_utf8
from mapcheck.compute.data.size_limits import check_bytes, check_size, most_rows
from mapcheck.compute.data.table import Table
from mapcheck.compute.data.vectors import Vectors
from mapcheck.compute.errors import InputError, counted, joined, quoted

_GENES = "Gene Expression"
_MATRIX_KEYS = {"barcodes", "data", "indices", "indptr", "shape"}


def matrices_in(file: Any) -> list[Any]:
    """Of an open HDF5 file. Version 2 has a group for each genome, and later ones have one."""
    return [group for group in file.values() if hasattr(group, "keys") and {*group} >= _MATRIX_KEYS]


def read_tenx_h5(path: Path, sheet: str | None) -> Table:
    import h5py

    with refusing_damage("10x"), h5py.File(path, "r") as file:
        groups = matrices_in(file)
        lists = [_lists_in(group) for group in groups]
        check_size(0, 0, sum(group["data"].size for group in groups))
        check_bytes(sum(group[key].size for group in groups for key in _MATRIX_KEYS))
        check_bytes(sum(one.nbytes for pair in lists for one in pair if one is not None))
        check_bytes(groups[0]["barcodes"].nbytes)
        barcodes, blocks = _words(groups[0]["barcodes"]), []
        for group, (symbols, _) in zip(groups, lists, strict=True):
            if group is not groups[0] and _words(group["barcodes"]) != barcodes:
                raise InputError("Its genomes have different barcodes. Save one as .h5ad.")
            arrays = group["data"].astype("f4")[:], group["indices"][:], group["indptr"][:]
            blocks.append(sparse.csr_array(arrays, shape=(len(barcodes), len(symbols))))
            blocks[-1].check_format()
        names = [name for symbols, _ in lists for name in _words(symbols)]
        types = [_GENES] * len(names) if lists[0][1] is None else _words(lists[0][1])
        counts = blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, "csr")
        return _table(counts, barcodes, names, types, sheet)


def read_tenx_files(matrix: Path, barcodes: Path, features: Path, sheet: str | None) -> Table:
    cells, genes = _lines(barcodes), _lines(features)
    with decompressed(matrix) as path:
        shape = shape_of(path)
        # Cell Ranger writes genes by cells and no headers, but other programs differ.
        fits = [
            (turned, rows, columns)
            for turned, (columns, rows) in ((True, shape), (False, shape[::-1]))
            if len(cells) - rows in (0, 1) and len(genes) - columns in (0, 1)
        ]
        if not fits:
            raise InputError(
                f"The matrix is {shape[0]:,} by {shape[1]:,}, but there are "
                f"{counted(len(genes), 'feature')} and {counted(len(cells), 'barcode')}. "
                "Open three files that belong together."
            )
        turned, rows, columns = fits[0]
        counts = sparse.csr_array(matrix_in(path, turned, any_size=True), dtype=np.float32)
    cells, genes = cells[len(cells) - rows :], genes[len(genes) - columns :]
    are_peaks = all(len(gene) == 3 and gene[1].isdigit() and gene[2].isdigit() for gene in genes)
    if are_peaks:
        genes = [["", "{}:{}-{}".format(*gene), "Peaks"] for gene in genes]
    names = [gene[:2][-1] for gene in genes]
    types = [gene[2] if len(gene) > 2 else _GENES for gene in genes]
    return _table(counts, [cell[0] for cell in cells], names, types, sheet)


def _table(
    counts: Matrix,
    barcodes: Sequence[str],
    names: Sequence[str],
    types: Sequence[str],
    sheet: str | None,
) -> Table:
    """Each type of feature is a sheet, as antibodies and peaks are not on the scale of genes."""
    sizes, notes = Counter(types), []
    kinds = sorted(sizes, key=lambda kind: (kind != _GENES, -sizes[kind]))
    if not kinds:
        raise InputError("The matrix has no features.")
    chosen = kinds[0] if sheet is None else named_sheet(sheet, kinds)
    if others := [kind for kind in kinds if kind != chosen]:
        kept = np.flatnonzero(np.array(types) == chosen).tolist()
        counts, names = counts[:, kept], [names[place] for place in kept]
        rest = joined([f"{sizes[kind]:,} of {quoted(kind)}" for kind in others[:5]])
        notes.append(
            f"Read the {counted(len(kept), 'feature')} of {quoted(chosen)}. "
            f"The file also has {rest} (--sheet)."
        )
    doubts = []
    totals = counts.sum(axis=1)
    if np.mean(totals == 0) > 0.1 or len(barcodes) > most_rows():
        kept = np.flatnonzero(totals).tolist()
        doubts.append(
            f"Left out {len(barcodes) - len(kept):,} of {len(barcodes):,} barcodes, which have no "
            "counts. If this is a raw matrix, most others are empty droplets: "
            "open the filtered one."
        )
        counts, barcodes = counts[kept], [barcodes[place] for place in kept]
    counts.sum_duplicates()
    vectors = {"X": Vectors.of(counts, tuple(names))}
    frame = pd.DataFrame({"obs_names": pd.Series(barcodes, dtype=TEXT)})
    sheets = (chosen, *others) if others else ()
    return Table(frame, notes=tuple(notes), vectors=vectors, sheets=sheets, doubts=tuple(doubts))


def _lists_in(group: Any) -> tuple[Any, Any]:
    """The features' names and, from version 3, their types."""
    if "features" in group:
        return group["features/name"], group["features"].get("feature_type")
    return group["gene_names"], None


def _words(dataset: Any) -> list[str]:
    return dataset.asstr("utf-8", "replace")[:].tolist()  # type: ignore[no-any-return]


def _lines(path: Path) -> list[list[str]]:
    with decompressed(path) as plain:
        text = read_utf8(plain, None, []).decode()
    separator = "," if ".csv" in path.suffixes else "\t"
    return [line.split(separator) for line in text.replace('"', "").split("\n") if line.strip()]
