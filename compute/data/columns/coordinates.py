"""Which features are bare coordinates, whose names tell a reader nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable

from mapcheck.compute.data.columns import names
from mapcheck.compute.data.columns.numbered_blocks import FEWEST_IN_A_VECTOR

_OF_A_VECTOR = re.compile(r".+\[\d+\]")
_PIXEL = re.compile(r"(pixel|pix|px)[\W_]*\d+([\W_]\d+)?|\d+x\d+", re.IGNORECASE)
_EMPTY_STEMS = {"col", "c", "d", "e", "f", "v", "x", "z", "feat", "feature", "var"}
# The owner of a narrower table knows what its seventh column is.
_FEWEST_UNNAMED, _FEWEST_LETTERED = 16, 25


def anonymous_among(variables: Iterable[str]) -> set[str]:
    """Such as embedding[252], PC_3 or pixel490."""
    found, numbered = set(), defaultdict(list)
    for name in variables:
        if _OF_A_VECTOR.fullmatch(name):
            found.add(name)
        elif _PIXEL.fullmatch(name):
            numbered["pixel"].append(name)
        elif name[-1:].isdecimal():
            numbered[names.stem_of(name)].append(name)
    for stem, block in numbered.items():
        if len(block) >= _fewest_for(stem):
            found.update(block)
    return found


def _fewest_for(stem: str) -> float:
    if names.names_a_reduction(stem):
        return 2
    if stem == "pixel" or names.names_an_embedding(stem):
        return FEWEST_IN_A_VECTOR
    if stem in ("", "column"):
        return _FEWEST_UNNAMED
    return _FEWEST_LETTERED if stem in _EMPTY_STEMS else float("inf")
