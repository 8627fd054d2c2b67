"""Annotations that are genes, as when their table is joined to one of principal components."""

import re
from functools import lru_cache

from mapcheck.compute.data.columns.biology_names import is_spelt_like_one
from mapcheck.compute.data.columns.names import stem_of
from mapcheck.compute.data.dataset import Dataset

_SYMBOL = re.compile(r"[A-Z][A-Za-z0-9]{1,11}([.-][A-Za-z0-9]{1,6}){0,2}")
_FEWEST_GENES, _LEAST_SHARE = 30, 0.7
# Most symbols have a digit, as words and tickers do not.
_LEAST_WITH_DIGITS = 0.3


def genes_among_annotations(dataset: Dataset) -> tuple[str, ...]:
    columns = dataset.about.columns
    return _genes(tuple(c.name for c in columns if c.kind == "number" and c.role == "annotation"))


@lru_cache(maxsize=4)
def _genes(names: tuple[str, ...]) -> tuple[str, ...]:
    ids = [name for name in names if is_spelt_like_one(name)]
    symbols = [name for name in names if _SYMBOL.fullmatch(name)]
    with_digits = sum(any(map(str.isdigit, name)) for name in symbols)
    # Q1 to Q90 are one series, where symbols start in many ways.
    are_varied = 4 * len({*map(stem_of, symbols)}) > len(symbols)
    found = symbols if are_varied and with_digits >= _LEAST_WITH_DIGITS * len(symbols) else ids
    return tuple(found) if len(found) >= max(_FEWEST_GENES, _LEAST_SHARE * len(names)) else ()
