"""A summary's verdict, and what to do about it."""

from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.boundary.pairs import PARTED
from mapcheck.compute.evidence.summary.outcome_figures import share_in_words
from mapcheck.compute.evidence.summary.plain_text import brief
from mapcheck.compute.evidence.summary.summary_facts import SummaryFacts
from mapcheck.compute.evidence.summary.table_lines import TableLine

_NEARLY_ALL = 0.8
_MOST_NAMED = 3


def title_of(facts: SummaryFacts) -> str:
    """Whether the groups are real, and then what they mean for the outcome."""
    standing, verdict = facts.standing, _verdict(facts)
    if standing.verdict == "single":
        return "; ".join(filter(None, [verdict, _overall(facts)]))
    if facts.differs is None:
        return verdict
    meaning = _difference(facts) if facts.differs else _no_difference(facts)
    follows_batch = standing.follows_batch and standing.has_real
    if standing.verdict == "unchecked" or follows_batch or _are_pockets(facts):
        return f"{verdict}; {meaning}"
    return f"{verdict}, {'and' if facts.differs == standing.has_real else 'but'} {meaning}"


def _verdict(facts: SummaryFacts) -> str:
    standing, count = facts.standing, len(facts.names)
    these, real = f"these {count} groups", len(standing.real)
    if standing.verdict == "single":
        if facts.reference.is_only_a_map or facts.grouping.source != "map":
            return "There is only one group here, so nothing to compare"
        return "The map shows one group, with no separate clusters"
    clusters = counted(real, "natural cluster")
    if standing.verdict == "some" and any(len(names) > 1 for names in standing.real):
        some = f"{these} hold {'at least ' * standing.is_open}{clusters}"
    else:
        are = "are natural clusters" if real > 1 else "is a natural cluster"
        some = f"{'at least' if standing.is_open else 'only'} {real} of {these} {are}"
    if _are_pockets(facts):
        some = (
            f"most {facts.noun}s fall in one group, beside {counted(real, 'small natural cluster')}"
        )
    partly = f"{these} are not all natural clusters"
    if not facts.report.continua:
        partly = f"some of {these} are distinct from each other"
    said = {
        "all": f"{'both' if count == 2 else f'all {count}'} groups are natural clusters",
        "fewer": f"{these} make just {clusters}",
        "some": some,
        "partly": partly,
        "none": f"{these} are not natural clusters",
        "unknown": f"we cannot tell whether any of {these} is a natural cluster",
        "unchecked": "the groups on this map cannot be checked",
    }[standing.verdict]
    if standing.batch and standing.follows_batch and standing.has_real:
        if standing.verdict == "all":
            said = f"{these} are distinct"
        said += f", but the split largely follows “{brief(standing.batch)}”"
    return _capitalised(said)


def _are_pockets(facts: SummaryFacts) -> bool:
    """Whether the real groups are only small ones, at the edge of one that has most rows."""
    if facts.standing.verdict != "some" or not facts.dominant:
        return False
    largest = facts.grouping.names[facts.dominant.groups[0]]
    return not any(largest in names for names in facts.standing.real)


def _overall(facts: SummaryFacts) -> str:
    outcome, whole = facts.outcome, facts.whole
    if not outcome or not whole.figure:
        return ""
    if outcome.kind == "commonest":
        level = brief(whole.figure.level)
        return f"the commonest {facts.subject} is {level} ({whole.figure_in_words})"
    return f"{_measure(facts)} is {whole.figure_in_words} overall"


def _measure(facts: SummaryFacts) -> str:
    assert facts.outcome
    lead = {"mean": "average ", "median": "typical "}.get(facts.outcome.kind, "")
    return lead + facts.subject


def _no_difference(facts: SummaryFacts) -> str:
    assert facts.outcome
    name = "churn" if facts.subject == "churn" else brief(facts.outcome.name)
    return (
        f"{'the groups' if _are_pockets(facts) else 'they'} do not differ in {name} beyond chance"
    )


def _difference(facts: SummaryFacts) -> str:
    assert facts.outcome
    if facts.outcome.kind == "commonest":
        return _difference_in_mix(facts)
    figures = [line.figure_in_words for line in facts.quoted]
    if len({*figures}) == 1:
        return f"{facts.subject} differs between them only slightly"
    if len(figures) < len(facts.names):
        return f"{_measure(facts)} runs from {figures[0]} to {figures[1]}"
    they, their = ("the groups", "the groups’") if _are_pockets(facts) else ("they", "their")
    if facts.outcome.verb:
        return f"{they} {facts.outcome.verb} at {joined(figures)}"
    return f"{their} {_measure(facts).removeprefix('the ')} is {joined(figures)}"


def _difference_in_mix(facts: SummaryFacts) -> str:
    figures = [line.figure for line in facts.measured if line.figure]
    are_pure = all(figure.value >= _NEARLY_ALL for figure in figures)
    if are_pure and len(figures) == len(facts.names) and len({f.level for f in figures}) > 1:
        return f"each group is mostly one {facts.subject}"
    return f"the mix of {facts.subject} differs from group to group"


def advice_of(facts: SummaryFacts) -> str:
    """What follows from the verdict, and which group to look at first."""
    return " ".join(filter(None, [_on_the_groups(facts), _on_the_outcome(facts)]))


def _on_the_groups(facts: SummaryFacts) -> str:
    standing, report = facts.standing, facts.report
    if standing.verdict == "unchecked":
        return "Ask for the data behind the map before acting on its groups."
    if standing.verdict == "single":
        return f"This map gives no reason to split the {facts.noun}s into types."
    if standing.batch and standing.follows_batch:
        return f"Check whether “{brief(standing.batch)}” made the split before acting on it."
    if (largest := facts.dominant) and standing.verdict != "none":
        share = share_in_words(largest.size / facts.whole.size)
        return f"{share} of {facts.noun}s are in {brief(largest.name)}."
    if standing.verdict == "none":
        if facts.differs is False:
            return (
                "They blend into one another, and this gives no reason to treat them differently."
            )
        return "They blend into one another: use them as handy labels, not as distinct types."
    if standing.verdict == "all":
        return "They can be treated as distinct types."
    if standing.verdict == "unknown":
        return "Treat them as working labels until more data settles it."
    merged = [one.groups for one in report.continua]
    if standing.verdict == "partly":
        pair = next(pair for pair in report.pairs if pair.boundary in PARTED)
        apart = f"{facts.called(pair.a)} is distinct from {facts.called(pair.b)}"
        if merged and len(merged[0]) == 2:
            return f"{_named(facts, merged[0])} blend into each other, though {apart}."
        return f"{apart}, but no group is clearly distinct from all the others."
    if standing.verdict == "fewer" and len(merged) == 1 and len(merged[0]) <= _MOST_NAMED:
        return f"{_named(facts, merged[0])} are one cluster, cut into pieces."
    alone = [names[0] for names in standing.real if len(names) == 1]
    if len(alone) == len(standing.real) <= _MOST_NAMED:
        types = "distinct types" if alone[1:] else "a distinct type"
        return f"Treat {_named(facts, alone)} as {types}, and the rest as working labels."
    return "Only the groups marked “Yes” are shown to stand on their own."


def _on_the_outcome(facts: SummaryFacts) -> str:
    outcome, overall = facts.outcome, facts.whole.figure
    if not facts.differs or not outcome or not overall:
        return ""
    if outcome.kind == "commonest":
        unusual = [
            one for one in facts.measured if one.figure and one.figure.level != overall.level
        ]
        purest = max(
            unusual or facts.measured, key=lambda one: one.figure.value if one.figure else 0
        )
        assert purest.figure
        return f"{brief(purest.name)} is {purest.figure_in_words} {brief(purest.figure.level)}."
    top = facts.measured[0]
    said = (
        f"{_capitalised(_measure(facts))} is highest in {brief(top.name)}: "
        f"{top.figure_in_words}, against {facts.whole.figure_in_words} overall."
    )
    if outcome.kind != "rate" or not overall.value:
        return said
    most = max(facts.measured, key=_events)
    share = _events(most) / _events(facts.whole)
    if most is top or share <= 1 / 2:
        return said
    # A small group can have the highest rate, and yet few of the cases.
    return f"{said[:-1]}, but {brief(most.name)} has {share_in_words(share)} of the cases."


def _events(line: TableLine) -> float:
    return line.figure.value * line.figure.known if line.figure else 0


def _named(facts: SummaryFacts, keys: list[str]) -> str:
    return joined([facts.called(key) for key in keys])


def _capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
