"""Numbered columns that together are one vector, such as PC_1 to PC_30."""

from collections.abc import Iterable, Sequence

from mapcheck.compute.data.columns import names

# So many numbered columns are one vector, and a few numbers beside them describe it.
FEWEST_IN_A_VECTOR = 8
_LEAST_SHARE = 0.7
# What is exported with each cell's components can outnumber them.
_LEAST_SHARE_BESIDE_CELL_TOTALS = 0.2


def numbered_blocks(columns: Iterable[str]) -> dict[str, list[str]]:
    """Those that are named like a reduction or an embedding, by their stems."""
    by_stem: dict[str, list[str]] = {}
    for name in columns:
        by_stem.setdefault(names.stem_of(name), []).append(name)
    return {
        stem: block
        for stem, block in by_stem.items()
        if len(block) >= FEWEST_IN_A_VECTOR and _is_a_vector(stem, block)
    }


def main_block(features: Sequence[str]) -> list[str]:
    """Where such blocks are most of the features: principal components, or else the widest."""
    blocks = numbered_blocks(features)
    are_cells = any(names.names_a_cell_total(names.phrase_of(name)) for name in features)
    least = _LEAST_SHARE_BESIDE_CELL_TOTALS if are_cells else _LEAST_SHARE
    if not blocks or sum(map(len, blocks.values())) < least * len(features):
        return []
    return blocks[max(blocks, key=lambda stem: (names.names_components(stem), len(blocks[stem])))]


def _is_a_vector(stem: str, block: list[str]) -> bool:
    is_counted_from_zero = not stem and {"0", str(len(block) - 1)} <= {*block}
    return names.names_a_reduction(stem) or names.names_an_embedding(stem) or is_counted_from_zero
