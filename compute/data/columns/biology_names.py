"""Whether some names are those of genes, or of taxa."""

import re
from collections.abc import Sequence

import pandas as pd

from mapcheck.compute.data.columns.names import phrase_of

_GENE = re.compile(
    r"ENS[A-Z]*[GT]\d{6}|\d+_(\w_)?at$|ILMN_\d|cg\d{8}|FBgn\d|WBGene\d|AT\dG\d{5}|(?i:gene[\W_]?\d)"
)
_HOUSEKEEPING = {"actb", "gapdh", "b2m", "tp53", "trp53", "a1bg", "malat1"}
# Numbered units, QIIME's hashes, whole sequences, and lineages.
_TAXON = re.compile(
    r"(?i:(z?otu|asv|esv|taxon|taxa|species|denovo)[\W_]?\d)|[0-9a-f]{32}$|[ACGT]{50,}$|[kdpcofgs]__"
    r"|(Bacteria|Archaea|Fungi|Unassigned)([;|]|$)"
)
_GENE_WORDS = {"gene", "genes", "geneid", "symbol", "probe", "transcript", "protein"}
_ONTOLOGY_TERM = re.compile(r"[A-Za-z]{2,12}:\d{4,}$")
_SYMBOL_COLUMNS = {
    *("feature name", "gene name", "gene names", "gene short name", "external gene name"),
    *("symbol", "symbols", "gene symbol", "gene symbols", "hgnc symbol", "mgi symbol"),
}
_TAXON_WORDS = {"otu", "otus", "otuid", "asv", "taxon", "taxa", "taxonomy", "clade"}
_NAMES_LOOKED_AT = 200


def are_genes(names: Sequence[str], heading: str = "") -> bool:
    """`heading` is what the file calls the column of these names."""
    if not _GENE_WORDS.isdisjoint(phrase_of(heading).split()) or _mostly(_GENE, names):
        return True
    return len(_HOUSEKEEPING.intersection(map(str.lower, names))) > 1


def are_taxa(names: Sequence[str], heading: str = "") -> bool:
    return not _TAXON_WORDS.isdisjoint(phrase_of(heading).split()) or _mostly(_TAXON, names)


def is_spelt_like_one(name: str) -> bool:
    """Like a gene's id or a taxon's. A gene's symbol has no such spelling."""
    return bool(_GENE.match(name) or _TAXON.match(name))


def symbols_in(genes: pd.DataFrame) -> dict[str, str]:
    """By id, where a table of genes is indexed by ids and has a column of their symbols."""
    ids = list(map(str, genes.index))
    columns = [name for name in genes if phrase_of(str(name)) in _SYMBOL_COLUMNS]
    if not columns or not are_gene_ids(ids):
        return {}
    symbols = genes[columns[0]].tolist()
    return {id: one for id, one in zip(ids, symbols, strict=True) if isinstance(one, str) and one}


def are_ontology_terms(values: Sequence[str]) -> bool:
    """Such as CL:0000236, which stand beside a column of their names."""
    return _mostly(_ONTOLOGY_TERM, values)


def are_gene_ids(names: Sequence[str]) -> bool:
    return _mostly(_GENE, names)


def _mostly(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    some = names[:_NAMES_LOOKED_AT]
    return 2 * sum(bool(pattern.match(name)) for name in some) > len(some)
