"""What groups are made of, by some factor, in words."""

import numpy as np

from mapcheck.compute.data.columns.names import names_a_batch, phrase_of
from mapcheck.compute.errors import joined
from mapcheck.compute.evidence.explain.confounds import Explanation
from mapcheck.compute.evidence.islands.sentences import percent

_MOSTLY = 0.6
_MOST_LEVELS, _LEAST_SHARE = 3, 0.1


def in_words(explanation: Explanation, group: int) -> str:
    """A sentence. "Just" is for a group that has all the rows of a value, and no others."""
    factor, inside = explanation.factor, explanation.table[group]
    size, top, totals = int(inside.sum()), int(inside.argmax()), np.bincount(factor.codes)
    level, is_by_id = factor.levels[top], factor.kind == "id prefix"
    if factor.kind == "range":
        return f"It is largely predicted by {factor.name}."
    if inside[top] == size == totals[top]:
        if is_by_id:
            return f"It is just the replicates of one subject, {level} in {factor.column}."
        return f"It is just the rows where {factor.column} is {level}."
    if inside[top] == size:
        return f"By {factor.name} it is all {level} ({size:,} of the {totals[top]:,} such rows)."
    if inside[top] >= _MOSTLY * size:
        return f"By {factor.name} it is mostly {level} ({inside[top]:,} of {size:,})."
    if is_by_id:
        return f"It holds replicates of {np.count_nonzero(inside):,} subjects, by {factor.name}."
    main = commonest(explanation, group)
    shares = [f"{factor.levels[n]} ({inside[n] / size:.0%})" for n in main]
    if inside[main].sum() < _MOSTLY * size:
        return f"It is largely predicted by {factor.name}."
    return f"By {factor.name} it is mainly {joined(shares)}."


def of_a_split(explanation: Explanation, names: tuple[str, ...], a: int, b: int) -> str:
    """Such as "0 and 2 differ by donor (0.4% and 66% donor A)"."""
    factor, both = explanation.factor, f"{names[a]} and {names[b]}"
    if factor.kind == "range":
        return f"{both} differ by {factor.name}."
    first, second = (row / row.sum() for row in explanation.table[[a, b]])
    # Of two values that differ alike, the one that a group nearly lacks says it more plainly.
    level = int(np.lexsort((first + second, -np.abs(first - second).round(2)))[0])
    shares = f"{percent(first[level])} and {percent(second[level])}"
    is_batch = explanation.could_be_a_batch and names_a_batch(phrase_of(factor.column))
    said = f"{both} differ by {factor.name} ({shares} {factor.column} {factor.levels[level]})."
    return f"{said} This may be a batch effect." if is_batch else said


def commonest(explanation: Explanation, group: int) -> list[int]:
    inside = explanation.table[group]
    order = np.argsort(-inside, kind="stable")[:_MOST_LEVELS]
    return [int(level) for level in order if inside[level] >= _LEAST_SHARE * inside.sum()]
