"""A group's label from the annotation that most of its rows have."""

import re
from collections.abc import Sequence

import numpy as np

from mapcheck.compute.data.columns.biology_names import are_ontology_terms
from mapcheck.compute.data.columns.names import (
    names_a_batch,
    names_a_label,
    names_what_rows_are,
    phrase_of,
)
from mapcheck.compute.data.row_texts import excerpt
from mapcheck.compute.data.short_labels import shortened
from mapcheck.compute.evidence.explain.confounds import EXPLAINS, Explanation
from mapcheck.compute.evidence.naming.caption import Caption

# One value from this share needs no figure. Up to three values must make up the second.
_NEARLY_ALL, _MAJORITY, _LEAST_SHARE, _MOST_VALUES = 0.9, 0.7, 0.15, 3
# Of the uncertainty about which rows are in the group, what the column must remove.
_LEAST_TOLD = 0.2
_RARE, _FEWEST_ROWS = 1 / 3, 10
_LONGEST_VALUE = 28
_MEANS_NOTHING_ALONE = re.compile(
    r"[-+\d.,:/ ]+|\w{1,2}|yes|true|false|other|none|low|medium|high", re.IGNORECASE
)
_NO_VALUE = re.compile(r"blank|unknown|un(assigned|labell?ed|annotated)|n/?a|noise", re.IGNORECASE)
_NUMBERED = re.compile(r"(?i:cluster|topic|group|lasso|island|segment|c|k)?[ _-]?-?\d+(\.0)?|[A-Z]")


def is_a_mere_number(name: str) -> bool:
    """Such as "3", "cluster_3" or "C"."""
    return bool(_NUMBERED.fullmatch(name))


def in_order_of_merit(explained: Sequence[Explanation]) -> list[Explanation]:
    """One order for all the groups, so that they are named by one column where they can be."""

    def merit(one: Explanation) -> tuple[bool, float]:
        phrase = phrase_of(one.factor.column)
        is_a_kind = (names_what_rows_are(phrase) or names_a_label(phrase)) and not names_a_batch(
            phrase
        )
        return is_a_kind and one.overall >= EXPLAINS, one.overall

    # A clustering's numbers say no more than the islands' letters do.
    usable = [
        one
        for one in explained
        if one.factor.kind == "annotation"
        and not are_ontology_terms(one.factor.levels)
        and not (one.is_circular and all(map(is_a_mere_number, one.factor.levels)))
    ]
    return sorted(usable, key=merit, reverse=True)


def majority(one: Explanation, group: int) -> Caption | None:
    """None unless a few values make up most of the group, and tell it from the other rows."""
    counts, is_alone = one.table[group], len(one.table) == 1
    shares = counts / max(1, counts.sum())
    order = np.argsort(-shares, kind="stable")[:_MOST_VALUES]
    main = [n for n in order if shares[n] >= _LEAST_SHARE]
    main = [n for n in main if not _NO_VALUE.fullmatch(one.factor.levels[n])]
    others = one.table.sum(axis=0) - counts
    # A small group removes little uncertainty, however pure it is.
    is_rare_elsewhere = others[main].sum() <= _RARE * others.sum() and len(main) == 1
    is_telling = one.each[group] >= _LEAST_TOLD or (
        is_rare_elsewhere and counts.sum() >= _FEWEST_ROWS
    )
    if is_alone:
        is_telling = names_what_rows_are(phrase_of(one.factor.column))
    if not is_telling or shares[main].sum() < _MAJORITY:
        return None
    values = _in_brief(one.factor.levels, main)
    if shares[main[0]] >= _NEARLY_ALL:
        terms = values[:1]
    else:
        spelling = "{} ({:.0%})" if values[0][-1].isdecimal() else "{} {:.0%}"
        terms = [spelling.format(value, shares[n]) for value, n in zip(values, main, strict=True)]
    if any(_MEANS_NOTHING_ALONE.fullmatch(value) for value in values):
        terms[0] = f"{excerpt(one.factor.column, _LONGEST_VALUE)} = {terms[0]}"
    return Caption(tuple(terms), "annotation", (one.factor.column,))


def _in_brief(levels: list[str], wanted: list[int]) -> list[str]:
    """Without a gloss in brackets, unless that is all that tells two values apart."""
    bare = [re.sub(r"(?<=\S) \([^()]*\)$", "", level) for level in levels]
    kept = bare if len({*bare}) == len(levels) else levels
    return [shortened(kept[n], kept, _LONGEST_VALUE) for n in wanted]
