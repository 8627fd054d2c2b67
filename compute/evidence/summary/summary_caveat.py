"""The one caveat that matters most, and the small print."""

from collections.abc import Iterator

import numpy as np

from mapcheck.compute.data.columns.names import names_a_clustering, phrase_of
from mapcheck.compute.data.preprocess.first_warnings import on_unused_categories
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.islands.depth import on_row_totals
from mapcheck.compute.evidence.summary.beyond_chance import LIKELY
from mapcheck.compute.evidence.summary.outcome_figures import FEWEST_KNOWN, share_in_words
from mapcheck.compute.evidence.summary.plain_text import brief
from mapcheck.compute.evidence.summary.summary_facts import SummaryFacts
from mapcheck.compute.maps.map_spec import MapSpec

_MANY_BLANK, _FEW_ROWS = 0.1, 50
_FEATURES_NAMED, _LONGEST_LIST = 3, 50


def caveat_of(facts: SummaryFacts) -> str:
    return next(_most_serious_first(facts))


def _most_serious_first(facts: SummaryFacts) -> Iterator[str]:
    yield from _on_the_data(facts)
    yield from _on_the_outcome(facts)
    standing, rows = facts.standing, f"{facts.noun}s"
    if standing.batch:
        yield (
            f"Some groups differ by “{brief(standing.batch)}”, so the way the data was gathered "
            "may set them apart."
        )
    if standing.verdict == "single":
        yield (
            "Finding no split does not show that there is none. Other measurements, or more "
            f"{rows}, may reveal one."
        )
    if standing.verdict == "unknown" or (standing.is_open and not facts.differs):
        yield (
            f"“Cannot tell” is not “no”. Those groups may be real, and more {rows} could settle it."
        )
    if facts.differs is False:
        yield (
            "Finding no difference does not show that there is none. A small one could show with "
            f"more {rows}."
        )
    if standing.verdict == "none" and facts.grouping.labels_from == "features":
        yield (
            f"The lines between the groups are a choice, so {rows} near one could as well be on "
            "its other side."
        )
    is_a_figure = facts.outcome is not None and facts.outcome.kind != "commonest"
    if facts.differs and is_a_figure and not on_unused_categories(facts.reference.columns):
        yield f"The groups differ in {facts.subject}, but this does not show what causes that."
    yield (
        f"This rests on {_measurements(facts)} alone. Other information could group the {rows} "
        "differently."
    )


def _on_the_data(facts: SummaryFacts) -> Iterator[str]:
    reference, standing, grouping = facts.reference, facts.standing, facts.grouping
    if standing.verdict == "unchecked":
        yield "The file holds only the map, and a map can show gaps that are not in the data."
    if facts.outcome_is_the_grouping:
        yield (
            f"The groups are the values of {brief(grouping.column or '')}, so it cannot also be "
            "their outcome. Choose another."
        )
    if standing.batch and standing.follows_batch:
        yield (
            f"The split may come from how the data was gathered (“{brief(standing.batch)}”), and "
            f"not from the {facts.noun}s themselves."
        )
    left_out = len(reference.dataset.table) - len(reference)
    if left_out > len(reference) != reference.choices.sample:
        yield (
            f"Most of the file is left out. This covers {len(reference):,} of its "
            f"{left_out + len(reference):,} rows."
        )
    if {*reference.doubts} - {on_unused_categories(reference.columns)}:
        yield (
            "The file may not have been read as intended. Have mapcheck’s warning checked before "
            "acting on this."
        )
    if 2 * (grouped := int(grouping.sizes.sum())) < len(reference):
        yield (
            f"Most {facts.noun}s are in no group. The verdict is about only {grouped:,} of the "
            f"{len(reference):,}."
        )
    if standing.verdict not in ("single", "none") and on_row_totals(reference, grouping):
        yield (
            "The groups follow how much was measured of each row, so they may not be different in "
            "kind."
        )
    if facts.is_circular:
        yield (
            f"{brief(grouping.column or '')} is among the measurements, so it may be all that sets "
            "its groups apart."
        )


def _on_the_outcome(facts: SummaryFacts) -> Iterator[str]:
    if not facts.test:
        return
    outcome, p_value = facts.test.outcome, facts.test.p_value
    name, rows = brief(outcome.name), f"{facts.noun}s"
    are_clusters = facts.grouping.labels_from == "features"
    if facts.outcome_is_a_feature and facts.report.pairs:
        follows = "a difference in it is built in" if are_clusters else "it is no separate evidence"
        yield f"{name} is one of the measurements behind this map, so {follows}."
    if facts.differs and are_clusters and names_a_clustering(phrase_of(outcome.name)):
        yield f"{name} may come from the same measurements as the groups, so it is bound to differ."
    if outcome.blank_is_no:
        yield f"{name} is either “{brief(outcome.event)}” or blank, and a blank is counted as a no."
    if (blank := float(np.isnan(outcome.values).mean())) >= _MANY_BLANK:
        yield (
            f"{name} is unknown for {share_in_words(blank)} of {rows}; the figures leave them out, "
            "and they may differ."
        )
    if p_value is None and facts.report.pairs:
        yield (
            f"The groups cannot be compared in {name}. That takes two with {FEWEST_KNOWN} known "
            "values each."
        )
    if facts.differs is False and facts.test.differs_in_rank:
        yield f"The groups do differ in {name}, but a few extreme values blur their averages."
    if p_value is not None and p_value < LIKELY and not facts.differs:
        yield f"There is a hint of a difference in {name}, but it needs new data to confirm it."
    if not facts.differs:
        return
    if outcome.kind != "commonest":
        for line in sorted(facts.quoted, key=lambda line: line is not facts.measured[0]):
            if line.figure and line.figure.known < _FEW_ROWS:
                yield (
                    f"The {line.figure_in_words} of {facts.short(line.name)} rests on only "
                    f"{line.figure.known} {rows}, so take it as rough."
                )
    if outcome.is_skewed and outcome.kind == "mean":
        yield f"A few extreme values of {name} weigh heavily on these averages."


def _measurements(facts: SummaryFacts) -> str:
    reference = facts.reference
    if reference.embedded:
        return f"the {reference.embedded.medium}"
    if reference.metric == "precomputed":
        return "the given distances"
    if not reference.dataset.vectors.keys().isdisjoint(reference.features):
        return "the measurements in this file"
    named = joined([brief(name) for name in reference.features[: _FEATURES_NAMED + 1]])
    if len(reference.features) <= _FEATURES_NAMED and len(named) <= _LONGEST_LIST:
        return named
    return counted(len(reference.features), "measurement")


def small_print_of(facts: SummaryFacts, spec: MapSpec, drawn: int) -> str:
    """Where it all comes from, and what is an estimate."""
    reference, outcome = facts.reference, facts.outcome
    rows, total = len(reference), len(reference.dataset.table)
    covered = counted(rows, "row") if rows == total else f"{rows:,} of {total:,} rows"
    if rows == reference.choices.sample and rows < total:
        covered = f"a sample of {covered}, so all figures are estimates"
    about = reference.dataset.about
    # Data in memory is named only for its type.
    said = [f"Source: {brief(about.name)}, {covered}." if about.format else f"Based on {covered}."]
    if spec.method:
        said.append(f"Map: {spec.label}.")
    if facts.report.pairs and not reference.is_only_a_map:
        is_sampled = any(pair.estimated for pair in facts.report.pairs)
        how = "estimated from samples of" if is_sampled else "tested on"
        said.append(f"Boundaries are {how} the data, not read off the map.")
    if drawn < rows:
        said.append(f"A random {drawn:,} dots are drawn.")
    has_bars = outcome is not None and outcome.kind != "commonest" and facts.differs is not None
    if has_bars and any(one.figure and not one.stands_out for one in facts.lines if one.boundary):
        said.append("A group with a grey bar is within chance of the rest.")
    if outcome and facts.outcome_is_a_feature:
        said.append(f"{brief(outcome.name)} is also a feature of the map.")
    if outcome and outcome.kind == "median":
        said.append("“Typical” is the middle value.")
    if outcome and (blank := int(np.isnan(outcome.values).sum())):
        said.append(f"{brief(outcome.name)} is unknown for {blank:,}, left out of its figures.")
    return " ".join(said)
