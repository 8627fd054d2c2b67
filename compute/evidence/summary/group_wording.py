"""What a slide calls each group, and the rows."""

import re

import numpy as np

from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.variables import coordinates_in
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.summary.event_words import NO, YES
from mapcheck.compute.evidence.summary.plain_text import LONGEST_IN_A_SENTENCE, brief, plain

_THINGS = {"customer", "patient", "user", "client", "employee", "student", "member", "account"}
_THINGS |= {"product", "order", "case", "cell", "respondent", "participant", "ticket", "store"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_REMARK = re.compile(r" \([^()]*\)$")
# In standard deviations.
_TELLING = 0.6
_MOST = 2 / 3
_TERMS, _MOST_FEATURES, _MOST_ROWS = 2, 200, 100_000


def row_noun(reference: Reference) -> str:
    """Such as "customer", from customerID."""
    words = (phrase_of(name).removesuffix("id").split() for name in reference.having("id"))
    named = (first for first, *_ in filter(None, words) if first in _THINGS)
    return next(named, "row")


def names_of(grouping: Grouping) -> list[str]:
    """Long labels lose a closing remark in brackets, if they can be told apart without it."""
    names = [plain(_name(grouping, name)) or "(no name)" for name in grouping.names]
    shorter = [
        _REMARK.sub("", name) if name == key and len(name) > LONGEST_IN_A_SENTENCE else name
        for key, name in zip(grouping.names, names, strict=True)
    ]
    return shorter if len({*shorter}) == len(shorter) else names


def _name(grouping: Grouping, name: str) -> str:
    if (caption := grouping.caption_of(name)).basis == "user":
        return caption.text
    if grouping.source == "map":
        return f"Group {name}"
    if _NUMBER.fullmatch(name) and grouping.noun == "cluster":
        return f"{'Segment' if 'segment' in phrase_of(grouping.column or '') else 'Cluster'} {name}"
    if grouping.column and (_NUMBER.fullmatch(name) or name.casefold() in YES | NO):
        return f"{brief(grouping.column)}: {name}"
    return f"Group {name}" if _NUMBER.fullmatch(name) else name


def descriptions_of(
    reference: Reference, grouping: Grouping, outcome: str | None
) -> list[tuple[str, tuple[str, ...]]]:
    """A few words on each, with the columns that they tell of. There are none without captions.

    A caption such as "DeviceProtection = No 72%, Yes 28%" gives way to "low tenure", and so does
    one that only repeats the outcome.
    """
    found: list[tuple[str, tuple[str, ...]]] = [("", ())] * len(grouping.names)
    by_features = _by_features(reference, grouping, outcome) if grouping.captions else found
    for group, caption in enumerate(grouping.captions):
        words = "" if caption.basis == "user" else caption.beside_the_name
        repeats = outcome in caption.columns and caption.basis == "features"
        is_coded = " = " in words or " ≠ " in words
        if caption.basis == "features" and grouping.sizes[group] > _MOST * len(reference):
            # Its caption sets it against the few other rows, but would read as against the usual.
            found[group] = by_features[group]
        elif not (is_coded or repeats or (not words and caption.basis == "members")):
            found[group] = plain(words), caption.columns
        elif by_features[group][0] or outcome in caption.columns:
            found[group] = by_features[group]
        else:
            found[group] = (
                plain(words.replace(" = ", ": ").replace(" ≠ ", ": not ")),
                caption.columns,
            )
    return found


def _by_features(
    reference: Reference, grouping: Grouping, outcome: str | None
) -> list[tuple[str, tuple[str, ...]]]:
    skipped = {outcome, grouping.column, *coordinates_in(reference)}
    numbers = (c.name for c in reference.columns if c.role == "feature" and c.kind == "number")
    names = [name for name in numbers if name not in skipped][:_MOST_FEATURES]
    if not names or reference.choices.normalise != "none":
        return [("", ())] * len(grouping.names)
    step = -(-len(reference) // _MOST_ROWS)
    table = reference.dataset.table[names].iloc[reference.positions[::step]].astype(float)
    table = table.where(table.abs() < 1e150)
    groups, labels = range(len(grouping.names)), grouping.labels[::step]
    means = table.groupby(labels).mean().reindex(groups)
    effects = ((means - table.mean()) / table.std()).fillna(0).to_numpy()
    telling = [
        [n for n in np.argsort(-np.abs(row), kind="stable")[:_TERMS] if abs(row[n]) >= _TELLING]
        for row in effects
    ]
    terms = [
        [f"{'high' if effects[group, n] > 0 else 'low'} {brief(names[n])}" for n in telling[group]]
        for group in groups
    ]
    # Where "low" would not tell two groups apart, figures do.
    kinds = [frozenset(some) for some in terms]
    for group in (group for group in groups if kinds.count(kinds[group]) > 1):
        # What differs among them goes first, as a narrow table cuts the rest.
        spread = np.ptp(effects[[kind == kinds[group] for kind in kinds]], axis=0)
        telling[group].sort(key=(-spread).__getitem__)
        terms[group] = [
            f"{brief(names[n])} ≈ {_roughly(means.to_numpy()[group, n])}" for n in telling[group]
        ]
    return [(", ".join(terms[g]), tuple(names[n] for n in telling[g])) for g in groups]


def _roughly(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.12g}"
