"""A summary's title: whether the groups are real, and what they mean for the outcome."""

from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.summary.plain_text import brief, capitalised
from mapcheck.compute.evidence.summary.summary_facts import SummaryFacts

_NEARLY_ALL = 0.8


def title_of(facts: SummaryFacts) -> str:
    standing, verdict = facts.standing, capitalised(_verdict(facts))
    if standing.verdict == "single":
        return "; ".join(filter(None, [verdict, _overall(facts)]))
    if facts.differs is None:
        return verdict
    meaning = _difference(facts) if facts.differs else _no_difference(facts)
    has_a_but = facts.is_circular or (standing.follows_batch and standing.has_real)
    if standing.verdict in ("unchecked", "some") or has_a_but:
        return f"{verdict}; {meaning}"
    return f"{verdict}, {'and' if facts.differs == standing.has_real else 'but'} {meaning}"


def _groups(facts: SummaryFacts) -> str:
    return "segments" if "segment" in phrase_of(facts.grouping.column or "") else "groups"


def _they(facts: SummaryFacts) -> str:
    """After "2 of these 7 are real", "they" would be those two."""
    is_of_all = facts.standing.verdict != "some" and not facts.standing.follows_batch
    return "they" if is_of_all else f"the {_groups(facts)}"


def _verdict(facts: SummaryFacts) -> str:
    standing, count, groups = facts.standing, len(facts.names), _groups(facts)
    if standing.verdict == "unchecked":
        return "the groups on this map cannot be checked"
    if standing.verdict == "single":
        if facts.grouping.source != "map":
            return "there is only one group here, so nothing to compare"
        return "the map shows one group, with no separate clusters"
    these, every = f"these {count} {groups}", f"{'both' if count == 2 else f'all {count}'} {groups}"
    if facts.grouping.untested:
        these = every = f"the {count} largest of {count + facts.grouping.untested:,} {groups}"
    if not standing.has_real:
        return _of_none_real(facts, these)
    if facts.is_circular:
        column = brief(facts.grouping.column or "")
        return f"{these} look distinct, but {column} itself went into the map"
    said = f"{every} are natural clusters"
    if standing.verdict == "fewer":
        said = f"{these} make just {counted(len(standing.real), 'natural cluster')}"
    elif standing.verdict == "some":
        said = _of_some_real(facts, these)
    if standing.batch and standing.follows_batch:
        said = f"{these} are distinct" if standing.verdict == "all" else said
        said += f", but the split largely follows “{brief(standing.batch)}”"
    return said


def _of_none_real(facts: SummaryFacts, these: str) -> str:
    if facts.standing.verdict == "none" or facts.blending == len(facts.names):
        return f"{these} are not natural clusters"
    if 2 * facts.blending > len(facts.names):
        return f"{these} are mostly not natural clusters"
    if facts.blending or facts.standing.verdict == "partly":
        return f"none of {these} is clearly a natural cluster"
    return f"we cannot tell whether {these} are natural clusters"


def _of_some_real(facts: SummaryFacts, these: str) -> str:
    standing, real, largest = facts.standing, len(facts.standing.real), facts.dominant
    in_real = {name for names in standing.real for name in names}
    if largest and facts.grouping.names[largest.groups[0]] not in in_real:
        small = counted(real, "small natural cluster")
        return f"most {facts.noun}s fall in one group, beside {small}"
    if len(in_real) > real:
        least = counted(max(real, facts.report.count_shown_apart), "natural cluster")
        return f"{these} hold at least {least}"
    are = "are natural clusters" if real > 1 else "is a natural cluster"
    return f"{'at least' if standing.is_open else 'only'} {real} of {these} {are}"


def _overall(facts: SummaryFacts) -> str:
    outcome, whole = facts.outcome, facts.whole
    if not outcome or not whole.figure:
        return ""
    if outcome.kind == "commonest":
        level = brief(whole.figure.level)
        return f"the commonest {facts.subject} is {level} ({whole.figure_in_words})"
    return f"{facts.measure} is {whole.figure_in_words} overall"


def _no_difference(facts: SummaryFacts) -> str:
    assert facts.outcome
    name = "churn" if facts.subject == "churn" else brief(facts.outcome.name)
    name = facts.measure if facts.outcome.kind in ("mean", "median") else name
    return f"{_they(facts)} show no clear difference in {name}"


def _difference(facts: SummaryFacts) -> str:
    assert facts.outcome
    if facts.outcome.kind == "commonest":
        return _difference_in_mix(facts)
    figures, they = [line.figure_in_words for line in facts.quoted], _they(facts)
    if not figures:
        return f"{facts.measure} varies among the {_groups(facts)}"
    if len(figures) == 1:
        overall = facts.whole.figure_in_words
        if overall == figures[0]:
            return f"{facts.measure} varies among the {_groups(facts)}"
        where = facts.short(facts.quoted[0].name)
        return f"{facts.measure} is {figures[0]} in {where}, against {overall} overall"
    if len(figures) < len(facts.names):
        return f"{facts.measure} runs from {figures[0]} to {figures[1]}"
    if facts.outcome.verb:
        return f"{they} {facts.outcome.verb} at {joined(figures)}"
    their = "their" if they == "they" else f"{they}’"
    return f"{their} {facts.measure.removeprefix('the ')} is {joined(figures)}"


def _difference_in_mix(facts: SummaryFacts) -> str:
    figures = [line.figure for line in facts.measured if line.figure]
    are_pure = all(figure.value >= _NEARLY_ALL for figure in figures)
    if are_pure and len(figures) == len(facts.names) and len({f.level for f in figures}) > 1:
        return f"each group is mostly one {facts.subject}"
    return f"{_they(facts)} differ in their mix of {facts.subject}"
