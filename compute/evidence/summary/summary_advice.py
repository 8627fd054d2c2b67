"""The line under a summary's title: what to do about the verdict, and where to look first."""

from mapcheck.compute.errors import joined
from mapcheck.compute.evidence.boundary.pairs import PARTED
from mapcheck.compute.evidence.islands.sentences import named
from mapcheck.compute.evidence.summary.outcome_figures import share_in_words
from mapcheck.compute.evidence.summary.plain_text import brief, capitalised
from mapcheck.compute.evidence.summary.summary_facts import SummaryFacts
from mapcheck.compute.evidence.summary.table_lines import TableLine

_MOST_NAMED = 3
# In standard errors.
_TELLING = 3
_AS_LABELS = "handy labels, not as distinct types"


def advice_of(facts: SummaryFacts) -> str:
    return " ".join(filter(None, [_on_the_groups(facts), _on_the_outcome(facts)]))


def _on_the_groups(facts: SummaryFacts) -> str:
    standing = facts.standing
    if standing.verdict == "unchecked":
        return "Ask for the data behind the map before acting on its groups."
    if standing.verdict == "single":
        return f"This gives no reason to split the {facts.noun}s into types."
    if facts.is_circular:
        column = brief(facts.grouping.column or "")
        return f"Have them tested again without {column} before treating them as types."
    if standing.batch and standing.follows_batch:
        return f"Check whether “{brief(standing.batch)}” made the split before acting on it."
    if standing.verdict == "all":
        return "They can be treated as distinct types."
    if standing.verdict == "none" and facts.differs is False:
        return "They blend into one another, and this gives no reason to treat them differently."
    if standing.verdict == "none":
        return f"They blend into one another: use them as {_AS_LABELS}."
    if not standing.has_real:
        return _on_unsettled_groups(facts)
    return _on_real_groups(facts)


def _on_unsettled_groups(facts: SummaryFacts) -> str:
    parted = [pair for pair in facts.report.pairs if pair.boundary in PARTED]
    if facts.blending and parted:
        which = "some pairs" if parted[1:] else _named(facts, [parted[0].a, parted[0].b])
        return f"Use them as handy labels: only {which} have a real boundary."
    if facts.blending:
        return f"Use them as {_AS_LABELS}."
    if parted:
        apart = f"{facts.called(parted[0].a)} is distinct from {facts.called(parted[0].b)}"
        return f"{apart}, but no group is clearly distinct from all the others."
    return "Treat them as working labels until more data settles it."


def _on_real_groups(facts: SummaryFacts) -> str:
    alone = [names[0] for names in facts.standing.real if len(names) == 1]
    merged = [names for names in facts.standing.real if len(names) > 1]
    in_real = {facts.grouping.names.index(key) for keys in facts.standing.real for key in keys}
    if facts.dominant and facts.dominant.groups[0] not in in_real:
        share = share_in_words(sum(facts.groups[n].size for n in in_real) / facts.whole.size)
        return f"The natural clusters cover only {share} of the {facts.noun}s."
    if not merged and len(alone) <= _MOST_NAMED:
        types = "distinct types" if alone[1:] else "a distinct type"
        return f"Treat {_named(facts, alone)} as {types}, and the rest as working labels."
    if len(merged) == 1 and len(merged[0]) <= _MOST_NAMED:
        also = ", and each group marked “Yes” as another" if alone else ""
        return f"Treat {_named(facts, merged[0])} together as one type{also}."
    said = ["treat each group marked “Yes” as a distinct type"] if alone else []
    said += ["merge those that are parts of one cluster"] if merged else []
    return f"{capitalised(', and '.join(said))}."


def _on_the_outcome(facts: SummaryFacts) -> str:
    if not facts.differs or not facts.outcome:
        return ""
    if facts.outcome.kind == "commonest":
        return _on_the_mix(facts)
    top, whole = facts.measured[0], facts.whole
    if not facts.has_a_clear_top:
        return _on_those_that_stand_out(facts)
    if facts.outcome.verb or facts.outcome.counts_a_yes:
        assert top.figure
        assert whole.figure
        rows = share_in_words(top.figure.known / whole.figure.known)
        cases = share_in_words(_events(top) / _events(whole))
        what = "churn" if facts.subject == "churn" else "cases"
        if rows != cases:
            return (
                f"Look first at {facts.short(top.name)}: it has {rows} of the {facts.noun}s, but "
                f"{cases} of the {what}."
            )
    if facts.quoted == [top]:
        # The title has said just this.
        return ""
    return (
        f"{capitalised(facts.measure)} is highest in {facts.short(top.name)}: "
        f"{top.figure_in_words}, against {whole.figure_in_words} overall."
    )


def _on_those_that_stand_out(facts: SummaryFacts) -> str:
    """Where no one group is clearly the highest."""
    for side, lines in (("above", facts.above), ("below", facts.below)):
        if lines:
            where = named([facts.short(line.name) for line in lines], _MOST_NAMED)
            overall = f"the overall {facts.whole.figure_in_words}"
            return f"{capitalised(facts.measure)} is clearly {side} {overall} in {where}."
    return "No one group clearly stands out."


def _on_the_mix(facts: SummaryFacts) -> str:
    """Of the group whose commonest value is the most standard errors above its share of all."""
    outcome, whole = facts.outcome, facts.whole.figure
    assert outcome
    assert whole

    def overall(line: TableLine) -> float:
        assert line.figure
        return int((outcome.values == outcome.levels.index(line.figure.level)).sum()) / whole.known

    def surprise(line: TableLine) -> float:
        assert line.figure
        usual = overall(line)
        excess = line.figure.value - usual
        return float(excess * (line.figure.known / (usual * (1 - usual))) ** 0.5)

    line = max(facts.measured, key=surprise, default=None)
    if not line or not line.figure or surprise(line) < _TELLING:
        return ""
    return (
        f"In {facts.short(line.name)}, {line.figure_in_words} are “{brief(line.figure.level)}”, "
        f"against {share_in_words(overall(line))} overall."
    )


def _events(line: TableLine) -> float:
    return line.figure.value * line.figure.known if line.figure else 0


def _named(facts: SummaryFacts, keys: list[str]) -> str:
    return joined([facts.called(key) for key in keys])
