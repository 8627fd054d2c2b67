"""A long table whose two keys name the same things, as a list of distances does."""

import re

import pandas as pd

from mapcheck.compute.data.columns.names import phrase_of

_DISTANCE = re.compile(r"\b(dist|dissimilar)")
_SIMILARITY = re.compile(r"\b(similar|corr|kinship|(sim|ani|p?ident(ity)?|dst|ibs|pi hat)\b)")
_NEARLY_ALL = 0.95


def names_a_measure_of_pairs(name: str) -> bool:
    return any(pattern.search(phrase_of(name)) for pattern in (_DISTANCE, _SIMILARITY))


def lists_every_pair(lines: pd.DataFrame, first: str, second: str) -> bool:
    """In one direction or in both."""
    things = pd.concat([lines[first], lines[second]]).nunique()
    shared = lines[first].drop_duplicates().isin(lines[second]).sum()
    return bool(shared >= things - 2 and 2 * len(lines) >= _NEARLY_ALL * things * (things - 1))


def in_both_directions(lines: pd.DataFrame, first: str, second: str, value: str) -> pd.DataFrame:
    """If each pair is listed once: with its mirror image too, and each thing against itself."""
    if not lists_every_pair(lines, first, second):
        return lines
    pairs = lines.loc[lines[first] != lines[second], [first, second, value]]
    swapped = pairs.rename(columns={first: second, second: first})
    if pd.concat([pairs, swapped]).duplicated([first, second]).any():
        return lines
    things = pd.concat([lines[first], lines[second]]).unique()
    is_similarity = _SIMILARITY.search(phrase_of(value)) and not _DISTANCE.search(phrase_of(value))
    to_itself = max(1, lines[value].max()) if is_similarity else 0
    diagonal = pd.DataFrame({first: things, second: things, value: to_itself})
    every = pd.concat([diagonal, lines[[first, second, value]], swapped], ignore_index=True)
    return every.groupby([first, second], sort=False, as_index=False)[[value]].last()
