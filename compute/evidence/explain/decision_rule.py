"""A short rule for a group: learnt on half the rows, and scored on the other half."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats, Mask
from mapcheck.compute.evidence.explain.variables import Variables

_MOST_CONDITIONS = 3
_VARIABLES_TRIED = 25
_CUTS = np.linspace(0, 1, 17)
_FEWEST_A_SIDE = 10
# Of the F-score. A longer rule must earn its length.
_LEAST_GAIN = 0.02
_LEAST_SHOWN = 0.7


@dataclass(frozen=True)
class Rule:
    text: str
    precision: float
    """Of the held-out rows that meet the rule, the share in the group."""
    coverage: float
    """Of the group's held-out rows, the share that meet it."""
    held_out: int
    columns: tuple[str, ...]


def find_rule(
    variables: Variables,
    inside: Mask,
    weights: Floats,
    effects_of: Callable[[Floats, Mask], Floats],
) -> Rule | None:
    """From the features alone. The rows come shuffled, and `weights` undoes their sampling."""
    if min(inside.sum(), (~inside).sum()) < _FEWEST_A_SIDE:
        return None
    learning = np.arange(len(inside)) % 2 == 0
    effects = (
        np.abs(effects_of(variables.values[learning], inside[learning])) * variables.is_feature
    )
    tried = [n for n in np.argsort(-effects, kind="stable")[:_VARIABLES_TRIED] if effects[n]]
    conditions = [
        (variables.columns[n], *found)
        for n in tried
        for found in _conditions(variables, n, inside, learning)
    ]
    if not conditions:
        return None
    columns, texts, tests = zip(*conditions, strict=True)
    meets, own = np.array(tests), weights * inside
    met, chosen, score = np.ones(len(inside), bool), list[int](), 0.0
    while len(chosen) < _MOST_CONDITIONS:
        counted = met & learning
        caught = meets[:, counted] @ np.c_[own, weights][counted]
        scores = 2 * caught[:, 0] / (caught[:, 1] + own[learning].sum())
        if scores.max() < score + _LEAST_GAIN:
            break
        best = int(scores.argmax())
        met, score = met & meets[best], scores[best]
        chosen.append(best)
    if not (met & ~learning).any() or not chosen:
        return None
    hits = own[met & ~learning].sum()
    precision, coverage = hits / weights[met & ~learning].sum(), hits / own[~learning].sum()
    text, used = " and ".join(texts[n] for n in chosen), tuple(columns[n] for n in chosen)
    return Rule(text, float(precision), float(coverage), int((~learning).sum()), used)


def predicts_well(precision: float, coverage: float, share: float = 0) -> bool:
    """`share` is the group's share of the rows, which is the precision of no rule at all."""
    return min(precision, coverage) >= _LEAST_SHOWN and precision >= (1 + share) / 2


def rounded(value: float, step: float) -> str:
    """With just the digits that show a difference of `step`."""
    return f"{_round(value, step):,.12g}"


def _round(value: float, step: float) -> float:
    return round(value, 1 - math.floor(math.log10(abs(step)))) + 0.0 if step else value


def _conditions(
    variables: Variables, n: int, inside: Mask, learning: Mask
) -> Iterator[tuple[str, Mask]]:
    name, level, values = variables.columns[n], variables.levels[n], variables.values[:, n]
    if level is not None:
        yield f"{name} is {level}", values == 1
        yield f"{name} is not {level}", values == 0
        return
    known = learning & np.isfinite(values)
    marks = np.unique([np.quantile(values[known & side], _CUTS) for side in (inside, ~inside)])
    step = float(marks[-1] - marks[0]) / 5
    for cut in sorted({_round(float(mark), step) for mark in (marks[:-1] + marks[1:]) / 2}):
        yield f"{name} > {cut:,.12g}", values > cut
        yield f"{name} ≤ {cut:,.12g}", values <= cut
