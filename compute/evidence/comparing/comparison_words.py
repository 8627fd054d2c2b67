"""A comparison in everyday words: the answer, then its size, then its limit."""

import numpy as np

from mapcheck.compute.data.spaces.matched_spaces import ONE_TABLE
from mapcheck.compute.errors import counted, quoted
from mapcheck.compute.evidence.boundary.pairs import MOST_ROWS_OF_A_TEST, PARTED
from mapcheck.compute.evidence.comparing.differences_found import Differences
from mapcheck.compute.evidence.comparing.measured import NearBoundaries
from mapcheck.compute.evidence.comparing.row_classes import Classes
from mapcheck.compute.evidence.islands.sentences import named, percent

ON_TRUSTWORTHINESS = (
    "Trustworthiness rates the drawing, not the embedding: a poor space can have a faithful map. "
    "So these figures are measured in the spaces themselves."
)
# Times the overlap of two unrelated spaces.
_AS_BY_CHANCE = 1.5
_NOTABLE_MIXING = 0.05


def lead(found: Differences) -> str:
    """Which is better for the label; or, with no label, how much they share."""
    called = found.matched.called
    if not (found.labels and found.interval and found.difference is not None):
        return _opening(f"{called[0]} and {called[1]} share {_shared(found)}.")
    label, (low, high) = _label(found), found.interval
    if _is_a_copy(found):
        return _opening(
            f"{called[0]} and {called[1]} cannot be told apart for {label}: every row has the same "
            f"neighbours in both, and held-out neighbour accuracy is {found.accuracy[0]:.1%}."
        )
    if (best := found.better) is None:
        return _opening(
            f"{called[0]} and {called[1]} cannot be told apart for {label}: held-out neighbour "
            f"accuracy is {found.accuracy[0]:.1%} and {found.accuracy[1]:.1%} (a difference of "
            f"{_points(found.difference)} points; 95% interval {_points(low)} to {_points(high)})."
        )
    low, high = sorted(map(abs, (low, high)))
    return _opening(
        f"{called[best]} is better than {called[1 - best]} for {label}: held-out neighbour "
        f"accuracy is {found.accuracy[best]:.1%} against {found.accuracy[1 - best]:.1%} "
        f"({_points(abs(found.difference))} points more; 95% interval {_points(low)} to "
        f"{_points(high)})."
    )


def details(found: Differences) -> str:
    sharing = f"They share {_shared(found)}."
    if not found.labels:
        sharing = "Name a label to learn which suits it best."
    return " ".join(filter(None, (_on_mixing(found), sharing)))


def warnings(found: Differences) -> list[str]:
    said = [found.matched.mismatch, *found.warnings]
    chance = found.k / (len(found.matched) - 1)
    if found.overlap <= _AS_BY_CHANCE * chance < 1 / 2:
        said.append(
            f"That is about as few neighbours as unrelated rows would share ({percent(chance)}). "
            f"Check that the rows line up: they were matched {found.matched.by}."
        )
    if found.baseline is not None and max(found.accuracy) <= found.baseline:
        said.append(
            f"Neither beats always guessing the commonest label ({found.baseline:.1%}), so neither "
            "is shown to hold this label."
        )
    return [*filter(None, said)]


def summary(found: Differences) -> str:
    return " ".join([lead(found), details(found), *warnings(found)])


def caveat(found: Differences) -> str:
    if not found.labels:
        return f"Overlap says how much changed, and not which space is right. {ON_TRUSTWORTHINESS}"
    limit = "This holds for this label and these rows; another label may favour the other space."
    if _is_a_copy(found):
        limit = f"They are equal up to {counted(found.k, 'neighbour')}; farther rows may differ."
    elif found.better is None:
        limit = (
            "This does not show that they are equal: any difference in the interval may be real."
        )
    return f"{limit} {ON_TRUSTWORTHINESS}"


def notes(found: Differences) -> list[str]:
    scores, matched, labels = found.scores, found.matched, found.labels
    said = [
        _opening(f"{name}: {', '.join(side.summary[1:])}.")
        for name, side in zip(matched.called, matched.sides, strict=True)
    ]
    if matched.by != ONE_TABLE and not matched.mismatch:
        said.append(f"The {len(matched):,} rows were matched {matched.by}.")
    if labels:
        said.append(
            f"Each of {len(found.scored):,} rows was held out and given the commonest label of its "
            f"{counted(scores.voters, 'nearest labelled row')}. Always guessing the commonest "
            f"label scores {found.baseline:.1%}."
        )
        said += labels.notes
        if rare := [n for n, size in zip(labels.names, labels.sizes, strict=True)
                    if 2 * (size - 1) <= scores.voters]:  # fmt: skip
            said.append(f"Too rare to be sure of winning a vote in any space: {named(rare)}.")
    if scores.counts_copies and (labels or found.batches):
        said.append(
            f"Duplicates: {counted(scores.copies, 'row')} equal another. So few rows differ that "
            "each was taken as a case of its own. If they are true copies, they voted on each "
            "other and the accuracy is too high."
        )
    elif scores.copies and (labels or found.batches):
        said.append(
            f"Duplicates: left out {counted(scores.copies, 'row')} repeating another, so that no "
            "row is scored by its own copy."
        )
    if scores.recall is not None:
        said.append(
            f"The neighbours are approximate: on a sample, {scores.recall:.0%} were the true ones. "
            "The overlap is an estimate, and errs low."
        )
    return said


def on_boundaries(found: Differences, groups: Classes, boundaries: NearBoundaries) -> str:
    if len(groups.names) < 2:
        return "Neither map shows more than one island, so there is no boundary to test."
    kinds = boundaries.kinds[:, (boundaries.kinds != "").all(axis=0)]
    (a, b), (in_a, in_b) = found.matched.called, np.isin(kinds, PARTED).sum(axis=1)
    said = (
        f"Of {counted(kinds.shape[1], 'pair')} of groups tested in both, {a} shows a boundary in "
        f"{in_a} and {b} in {in_b}."
    )
    if rest := len(groups.names) * (len(groups.names) - 1) // 2 - kinds.shape[1]:
        said += f" The nearest pairs went first, which left {rest:,} untested."
    if boundaries.is_sampled:
        said += f" Each test is of a random sample, of about {MOST_ROWS_OF_A_TEST:,} rows."
    return said


def _on_mixing(found: Differences) -> str:
    if not found.batches:
        return ""
    of = (
        f"Batch mixing by {quoted(found.batches.column)}"
        if found.batches.column
        else "Batch mixing"
    )
    if not (mixing := found.mixing):
        why = f"each value of {_label(found)} lies" if found.labels else "the rows lie"
        return f"{of} cannot be measured, as {why} almost wholly in one batch."
    called = found.matched.called
    said = (
        f"{of} is {mixing[0]:.0%} in {called[0]} and {mixing[1]:.0%} in {called[1]}, where 100% is "
        "perfect."
    )
    if abs(mixing[0] - mixing[1]) <= _NOTABLE_MIXING:
        return said
    most = int(mixing[1] > mixing[0])
    if not found.labels:
        return f"{said} Mixing alone is no merit, as noise mixes batches too."
    if found.better == 1 - most:
        return f"{said} So {called[most]} mixes the batches at a cost to the label."
    return said


def _is_a_copy(found: Differences) -> bool:
    return found.overlap == 1 and found.difference == 0


def _shared(found: Differences) -> str:
    count, share = found.overlap * found.k, found.overlap
    if share < 1:
        # Rounding must not claim all of them.
        count, share = min(count, found.k - 0.1), min(share, 0.99)
    return f"{round(count, 1):g} of a row’s {found.k} neighbours on average ({percent(share)})"


def _label(found: Differences) -> str:
    return quoted(found.labels.column) if found.labels and found.labels.column else "this label"


def _points(share: float) -> str:
    digits = 2 if 0 < abs(share) < 0.001 else 1
    return f"{100 * share:.{digits}f}"


def _opening(sentence: str) -> str:
    """A user's own name keeps its case."""
    return f"S{sentence[1:]}" if sentence.startswith("space ") else sentence
