"""Whether some names are those of genes, or of taxa."""

import re
from collections.abc import Sequence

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


def _mostly(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    some = names[:_NAMES_LOOKED_AT]
    return 2 * sum(bool(pattern.match(name)) for name in some) > len(some)
