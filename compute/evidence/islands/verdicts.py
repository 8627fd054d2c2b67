"""Put the verdicts on some groups together, with the findings behind them."""

from collections import Counter
from dataclasses import replace

import numpy as np

from mapcheck.compute.data.preprocess.first_warnings import WHAT_TO_BRING
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.boundary.denoise import steps_of
from mapcheck.compute.evidence.boundary.pairs import MOST_ROWS_OF_A_TEST, Pairs, pairs_of
from mapcheck.compute.evidence.explain import make_up
from mapcheck.compute.evidence.explain.confounds import EXPLAINS, Explanation
from mapcheck.compute.evidence.explain.external_variables import share_explained
from mapcheck.compute.evidence.islands import sentences
from mapcheck.compute.evidence.islands.continua import (
    continua_of,
    outward_pairs,
    shown_apart,
    weakest_pairs,
)
from mapcheck.compute.evidence.islands.depth import on_row_totals
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.headline import headline
from mapcheck.compute.evidence.islands.island_report import Continuum, Island, Pair, Report
from mapcheck.compute.evidence.stability.agreement import Reruns
from mapcheck.compute.neighbours.classical_scaling import note_on_scaling
from mapcheck.compute.neighbours.metrics import PRECOMPUTED

_MOST_EXPLAINING, _MOST_SPLITS = 8, 4
_JUST_ITS_STEPS = 0.97


def report_on(
    reference: Reference,
    grouping: Grouping,
    judged: Pairs,
    explained: list[Explanation],
    reruns: Reruns | None,
    describes: bool = True,
) -> Report:
    """`describes` adds to each group's sentence the values that it is made of.

    Without it no part of an id is quoted either.
    """
    explained = [one for one in explained if describes or one.factor.kind != "id prefix"]
    causes = [one for one in explained if not one.is_circular]
    pairs = pairs_in(grouping, judged, causes)
    weakest: list[Pair | None] = [pairs[n] for n in weakest_pairs(judged, grouping.sizes)]
    islands = [
        _island(grouping, n, pair, explained, reruns, describes)
        for n, pair in enumerate(weakest or [None])
    ]
    left_out = (
        f"Not tested: {counted(grouping.untested, 'smaller group')}." if grouping.untested else ""
    )
    lead, *rest = headline(grouping, judged, pairs)
    rest.append(_on_steps(reference, grouping, pairs))
    if grouping.source == "map" or any(pair.boundary != "none" for pair in pairs):
        rest.append(on_row_totals(reference, grouping))
    if reference.is_only_a_map:
        lead, rest = (
            "This map cannot be checked.",
            [f"The file holds none of the data behind it. {WHAT_TO_BRING}"],
        )
    rest = [*filter(None, (*rest, left_out, grouping.caveat))]
    if most_are_loose := _on_loose_rows(grouping):
        lead = f"{most_are_loose} {lead}"
    findings, columns = _findings(grouping, causes, islands, pairs)
    return Report(
        lead,
        " ".join(rest),
        islands,
        pairs,
        findings,
        _notes(reference, grouping, pairs, reruns),
        _continua(grouping, judged, pairs),
        grouping.labels_from,
        columns,
        len(shown_apart(judged, len(islands))),
    )


def pairs_in(grouping: Grouping, judged: Pairs, causes: list[Explanation]) -> list[Pair]:
    names, pairs = (*grouping.names, sentences.UNGROUPED), []
    for n, (a, b) in enumerate(pairs_of(len(grouping.names))):
        again = zip(judged.components.tolist(), judged.kinds_on_components[n].tolist(), strict=True)
        low, high = judged.intervals[n].tolist()
        pair = Pair(
            names[a],
            names[b],
            judged.kinds[n].item(),
            judged.decided_by[n].item(),
            _or_none(judged.ratios[n]),
            None if np.isnan(low) else (low, high),
            _or_none(judged.p_values[n]),
            _or_none(judged.overlaps[n]),
            list(dict.fromkeys(names[part] for part in judged.via[n] if part >= 0)),
            judged.chain(n),
            float(judged.distances[n]),
            int(judged.astray[n]),
            bool(judged.is_sampled[n]),
            {count: kind for count, kind in again if kind},
            [one.factor.column for one in explaining_split(causes, a, b)],
        )
        pairs.append(replace(pair, summary=sentences.of_pair(pair, grouping)))
    return pairs


def explaining_split(explained: list[Explanation], a: int, b: int) -> list[Explanation]:
    """Any that could be a batch come first, as they would undo the split."""
    found = [one for one in explained if not one.is_circular and one.between[a, b] >= EXPLAINS]
    found.sort(key=lambda one: (not one.could_be_a_batch, -round(one.between[a, b], 2)))
    return found[:_MOST_EXPLAINING]


def _island(
    grouping: Grouping,
    n: int,
    weakest: Pair | None,
    explained: list[Explanation],
    reruns: Reruns | None,
    describes: bool,
) -> Island:
    name, rows = grouping.names[n], grouping.rows(n)
    telling = [one for one in explained if one.each[n] >= EXPLAINS or one.holds[n]]
    # Of two that say the same, the one with fewer values says it more plainly.
    telling.sort(key=lambda e: (e.is_circular, -round(e.each[n], 2), len(e.factor.levels)))
    # A clustering explains nothing, but it can still say which rows a map's island holds.
    describing = [one for one in telling if not one.is_circular or grouping.source != "labels"]
    describing = describing[:1] if describes else []
    caption = grouping.caption_of(name)
    subject = ": ".join(filter(None, [name, caption.in_a_sentence]))
    standing = sentences.of_standing(name, weakest, grouping)
    said = [f"{subject} ({counted(len(rows), 'row')}) {standing}"]
    said += [make_up.in_words(one, n) for one in describing]
    stability, merges = None, []
    if reruns is not None:
        held, partners = reruns.held[:, n], reruns.merged[~reruns.held[:, n], n]
        often = np.bincount(partners[partners >= 0], minlength=len(grouping.names))
        merges = [grouping.names[m] for m in np.argsort(-often, kind="stable") if often[m]]
        stability = float(held.mean())
        merging = f", and shares an island with {merges[0]} in {often.max()}" if merges else ""
        said.append(f"On the map it holds in {held.sum()} of {len(held)} reruns{merging}.")
    return Island(
        name,
        caption.text,
        rows,
        weakest.boundary if weakest else "none",
        weakest.other(name) if weakest else None,
        stability,
        merges,
        [one.factor.column for one in telling if not one.is_circular][:_MOST_EXPLAINING],
        " ".join(said),
        describing[0].factor.column if describing else None,
        caption,
    )


def _continua(grouping: Grouping, judged: Pairs, pairs: list[Pair]) -> list[Continuum]:
    found = []
    for continuum in (one for one in continua_of(judged, len(grouping.names)) if len(one) > 1):
        names = [grouping.names[n] for n in continuum]
        links = [
            pair
            for pair in (pairs[n] for n in judged.weakest_first)
            if pair.boundary == "none" and not pair.via and {pair.a, pair.b} <= {*names}
        ] or [pair for pair in pairs if pair.boundary == "none" and {pair.a, pair.b} <= {*names}]
        reasons = [f"For {pair.a} and {pair.b}, {sentences.reason(pair)}." for pair in links]
        why = " ".join(reasons[: min(len(names) - 1, _MOST_SPLITS)])
        outward = (pairs[n] for n in outward_pairs(judged, grouping.sizes, continuum))
        found.append(Continuum(names, why, next(outward, None)))
    return found


def _findings(
    grouping: Grouping, causes: list[Explanation], islands: list[Island], pairs: list[Pair]
) -> tuple[list[str], list[str]]:
    """The sentences, and the columns that they name."""
    found, plural = [], f"{grouping.noun}s"
    best = [one for one in causes if one.overall >= EXPLAINS][:3]
    behind = Counter(column for island in islands for column in island.explained_by[:1])
    if pairs and best:
        shares = joined([f"{one.factor.name} ({one.overall:.0%})" for one in best])
        found.append(f"The {plural} are largely explained by {shares}.")
    elif behind:
        some = joined([f"{column} explains {count}" for column, count in behind.most_common(3)])
        found.append(f"No one column explains all the {plural}, but {some} of them.")
    elif pairs and causes:
        found.append(f"No one column explains the {plural} as a whole.")

    # Any two groups differ by what explains them all, so that is not said again for each pair.
    others = [one for one in causes if one not in best or one.could_be_a_batch]
    nearest = {frozenset((island.name, island.nearest)) for island in islands}
    splits = [
        (one, a, b)
        for (a, b), pair in zip(pairs_of(len(islands)), pairs, strict=True)
        if frozenset((pair.a, pair.b)) in nearest or (pair.overlap and not pair.via)
        for one in explaining_split(others, a, b)[:1]
    ]
    splits.sort(key=lambda split: (not split[0].could_be_a_batch, -split[0].between[split[1:]]))
    found += [make_up.of_a_split(one, grouping.names, a, b) for one, a, b in splits[:_MOST_SPLITS]]

    hidden = sorted((e for e in causes if e.hides_inside), key=lambda e: -e.hides_inside)[:3]
    for one in hidden:
        assert one.mixing
        found.append(
            f"Inside {f'the {plural}' if pairs else 'it'}, rows are sorted by {one.factor.name}: "
            f"{one.shared_in_words} of neighbours share it, against {one.mixing[1]:.0%} by chance."
        )
    named = [*(best if pairs else []), *(one for one, _, _ in splits[:_MOST_SPLITS]), *hidden]
    return found, [*behind, *(one.factor.column for one in named)]


def _notes(
    reference: Reference, grouping: Grouping, pairs: list[Pair], reruns: Reruns | None
) -> list[str]:
    notes = [*_on_components(pairs), *grouping.notes]
    if grouping.column in reference.shares:
        notes.append(f"{grouping.column} is itself a feature, so it may be what parts its groups.")
    if any(pair.estimated for pair in pairs):
        notes.append(
            f"Large groups were tested on random samples, of about {MOST_ROWS_OF_A_TEST:,} rows a "
            "pair. The rows between them are those of the sample."
        )
    if scaled := note_on_scaling(reference.metric):
        notes.append(scaled)
    if reruns is not None:
        notes.append(reruns.note)
    return notes


def _on_components(pairs: list[Pair]) -> list[str]:
    if not (tried := [pair for pair in pairs if pair.on_components]):
        return []
    counts = " or ".join(map(str, tried[0].on_components))
    if changed := [pair for pair in tried if sentences.changes_on_components(pair)]:
        which = sentences.named([f"{pair.a} against {pair.b}" for pair in changed])
        return [f"On {counts} principal components the answer changes for {which}."]
    return [f"Each group’s answer is the same on {counts} principal components."]


def _on_loose_rows(grouping: Grouping) -> str:
    rows, grouped = len(grouping.labels), int(grouping.sizes.sum())
    if grouping.source != "labels" or 2 * grouped >= rows:
        return ""
    return f"Most rows are in no group: this is about only {grouped:,} of the {rows:,}."


def _on_steps(reference: Reference, grouping: Grouping, pairs: list[Pair]) -> str:
    """A rating's levels make islands on a map, and the reader should hear why they do not count."""
    if reference.metric != PRECOMPUTED and any(pair.boundary == "none" for pair in pairs):
        rows = np.flatnonzero(grouping.labels >= 0)
        for column in steps_of(reference.matrix, np.random.default_rng(0)):
            values = reference.matrix[rows, column]
            if share_explained(values, grouping.labels[rows]) >= _JUST_ITS_STEPS:
                name = reference.dimension_name(column)
                return f"They follow the steps of {name}, which do not count as gaps."
    return ""


def _or_none(number: float) -> float | None:
    return None if np.isnan(number) else float(number)
