"""Layouts that would be misread as a plain table, each with its signature and a way out."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError

_HEAD_BYTES = 1 << 16
_TO_TSV = "biom convert -i table.biom -o table.tsv --to-tsv"
_BIOM = f"This is a BIOM table, which mapcheck does not read. Convert it ({_TO_TSV}) and transpose."
_GCT = (
    "This is GCT 1.3, whose header rows mapcheck does not read. Save it as GCT 1.2 or as a plain "
    "table of genes by samples, and transpose that."
)

_REFUSED_TEXT = {
    rb'(?s)\A\s*\{.*"(format": ?"Biological Observation Matrix|matrix_element_type")': _BIOM,
    # With no annotations of its columns, it is a plain table under two lines of title.
    rb'\A"?#1\.3"?[\s,]+\d+[\s,]+\d+[\s,]+\d+[\s,]+[1-9]': _GCT,
    rb'(?m)^"?!(Series_(title|geo_accession)"?[\t,]|series_matrix_table_begin)': (
        "This is a GEO series matrix, which mapcheck does not read. Keep only the lines between "
        "!series_matrix_table_begin and !series_matrix_table_end, and transpose that table."
    ),
    rb"(?m)^\^(DATABASE|SERIES|DATASET|PLATFORM|SAMPLE) = ": (
        "This is a GEO SOFT file, which mapcheck does not read. Export its table of genes by "
        "samples as CSV, with GEOquery or GEOparse, and transpose that."
    ),
    rb"\AEigvals\t\d+\s": (
        "This is a QIIME 2 or scikit-bio ordination, which mapcheck does not read. Open the "
        "distance matrix that it was made from, or keep only the lines under 'Site'."
    ),
    rb"\A *\d+ *\r?\n\S+ +0\.0+( +\d+\.\d+)+ *\r?\n +\d+\.\d+": (
        "This is a PHYLIP distance matrix whose rows are wrapped. Save it with one line for each "
        "row."
    ),
    rb"\A##fileformat=VCF": (
        "This is a VCF file, which mapcheck does not read. Export genotypes (plink --recode A) or "
        "principal components (plink --pca)."
    ),
}
_REFUSED_HDF5 = {
    ("observation", "sample"): _BIOM,
    ("matrix", "row_attrs", "col_attrs"): (
        "This is a loom file, which mapcheck does not read. Save it as .h5ad, with "
        "anndata.io.read_loom(path).write_h5ad(name)."
    ),
    ("cell.names", "assays"): "This is an h5Seurat file. Convert it to .h5ad with SeuratDisk.",
    ("barcode_idx", "umi"): "This is 10x's molecule_info.h5. Open filtered_feature_bc_matrix.h5.",
}
_REFUSED_SUFFIXES = {
    **dict.fromkeys(
        (".pkl", ".pickle", ".joblib", ".pt", ".pth"),
        "The file is a pickle, which can run code when it is opened. Save it as Parquet or .npy.",
    ),
    **dict.fromkeys(
        (".rds", ".rdata", ".rda", ".por", ".sas7bcat", ".mat", ".numbers", ".cloupe"),
        "mapcheck does not read this program's own format. Export the table as CSV or Parquet.",
    ),
    ".bin": "Binary vectors are not read. Save them as word2vec text, or as .npy.",
}
_QZA = (
    "This is a QIIME 2 artifact, which mapcheck does not read. Export it (qiime tools export), "
    f"and convert a feature table ({_TO_TSV})."
)

# These are tables, but many of their numbers are not what was measured.
_DOUBTED_COLUMNS = {
    ("Protein IDs", "Majority protein IDs"): (
        "This is MaxQuant's proteinGroups table: its rows are proteins, and its scores and peptide "
        "counts are read as features. To map the samples, keep the ids and the 'LFQ intensity' "
        "columns, drop reverse hits and contaminants, and transpose it."
    ),
}
_NOTED_COLUMNS = {
    ("ResponseId", "StartDate"): "a Qualtrics export",
    ("Respondent ID", "Collector ID"): "a SurveyMonkey export",
    ("respondent_id", "collector_id"): "a SurveyMonkey export",
    ("submitdate", "lastpage"): "a LimeSurvey export",
    ("Start time", "Completion time"): "a Microsoft Forms export",
}


def check_suffix(name: str, start: bytes = b"") -> None:
    pickled = start.startswith((b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"))
    if refusal := _REFUSED_SUFFIXES.get(".pkl" if pickled else PurePosixPath(name).suffix.lower()):
        raise InputError(refusal)


def check_text(text: bytes) -> None:
    ends = text[:_HEAD_BYTES] + b"\n" + text[-_HEAD_BYTES:]
    for signature, refusal in _REFUSED_TEXT.items():
        if re.search(signature, ends):
            raise InputError(refusal)


def check_hdf5(keys: Collection[str]) -> None:
    for signature, refusal in _REFUSED_HDF5.items():
        if all(key in keys for key in signature):
            raise InputError(refusal)


def check_archive(names: Collection[str]) -> None:
    if {"VERSION", "metadata.yaml"} <= {name.partition("/")[2] for name in names}:
        raise InputError(_QZA)


def with_layout_named(table: Table) -> Table:
    names = table.frame.columns
    doubts = [doubt for marks, doubt in _DOUBTED_COLUMNS.items() if all(m in names for m in marks)]
    surveys = [tool for marks, tool in _NOTED_COLUMNS.items() if all(m in names for m in marks)]
    if list(names[:1]) == ["Timestamp"] and names.str.contains(r"\?|\w \[.+\]$").sum() > 1:
        surveys.append("a Google Forms export")
    notes = [
        f"This looks like {tool}. Check that the features are the answers, and no record of when, "
        "where or how fast they were given."
        for tool in surveys[:1]
    ]
    table = replace(table, is_embedding=True) if _is_from_plink(table) else table
    return table.doubting(*doubts).noting(*notes)


def _is_from_plink(table: Table) -> bool:
    """With no header, each person's id twice and then their principal components."""
    frame = table.frame
    if frame.shape[1] < 4 or not table.unnamed.issuperset(frame.columns[:4]):
        return False
    return frame.iloc[:, 0].equals(frame.iloc[:, 1]) and frame.iloc[:, 0].is_unique
