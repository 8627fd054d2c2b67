"""All that a slide says, before it has any geometry."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.boundary.pairs import PARTED, Kind, pairs_of
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.summary.beyond_chance import OutcomeTest
from mapcheck.compute.evidence.summary.group_wording import descriptions_of, names_of, row_noun
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn
from mapcheck.compute.evidence.summary.standing import Standing
from mapcheck.compute.evidence.summary.summary_advice import advice_of
from mapcheck.compute.evidence.summary.summary_caveat import caveat_of, small_print_of
from mapcheck.compute.evidence.summary.summary_facts import SummaryFacts
from mapcheck.compute.evidence.summary.summary_title import title_of
from mapcheck.compute.evidence.summary.table_lines import table_lines
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.sampling import sampled_rows

MOST_DOTS = 20_000


@dataclass(frozen=True, eq=False)
class Summary:
    title: str
    advice: str
    caveat: str
    small_print: str
    facts: SummaryFacts = field(repr=False)
    coords: Floats = field(repr=False)
    """Of every row."""
    drawn: Ints = field(repr=False)
    columns: list[str] = field(repr=False)
    """Those of the user's that it tells of."""

    @property
    def boundaries(self) -> dict[tuple[int, int], Kind]:
        """By pair of groups. An open pair within a continuum is a cut like the others there."""
        report = self.facts.report
        whole = {name: n for n, one in enumerate(report.continua) for name in one.groups}
        found = {}
        for groups, pair in zip(pairs_of(len(report.islands)), report.pairs, strict=True):
            is_within = whole.get(pair.a, -1) == whole.get(pair.b, -2)
            found[groups] = "none" if is_within and pair.boundary not in PARTED else pair.boundary
        return found

    def as_json(self) -> dict[str, Any]:
        facts, outcome = self.facts, self.facts.outcome
        table = [
            {
                "kind": line.kind,
                "name": line.name,
                "description": line.description,
                "groups": [facts.grouping.names[n] for n in line.groups],
                "size": line.size,
                "boundary": line.boundary,
                "outcome": line.figure and line.figure.value,
                "stands_out": line.stands_out,
                "known": line.figure and line.figure.known,
                "commonest": (line.figure and line.figure.level) or None,
            }
            for line in facts.lines
        ]
        return {
            "title": self.title,
            "advice": self.advice,
            "caveat": self.caveat,
            "small_print": self.small_print,
            "verdict": facts.standing.verdict,
            "outcome": outcome
            and {
                "column": outcome.name,
                "kind": outcome.kind,
                "event": outcome.event or None,
                "differs": facts.differs,
                "p_value": facts.test and facts.test.p_value,
                "is_feature": facts.outcome_is_a_feature,
            },
            "table": table,
        }


def summarise(
    reference: Reference,
    grouping: Grouping,
    report: Report,
    coords: Floats,
    spec: MapSpec,
    outcome: OutcomeColumn | None,
) -> Summary:
    """Without the grouping's captions it says nothing of what a group or a row is."""
    is_the_grouping = outcome is not None and outcome.name == grouping.column
    outcome = None if is_the_grouping else outcome
    standing, names = Standing.of(reference, report), names_of(grouping)
    described = descriptions_of(reference, grouping, outcome.name if outcome else None)
    test = OutcomeTest.of(outcome, grouping.labels) if outcome else None
    if test and (level := test.telling_level):
        counted = OutcomeColumn.of(reference, test.outcome.name, level)
        test = OutcomeTest.of(counted, grouping.labels)
    noun, words = row_noun(reference) if grouping.captions else "row", [w for w, _ in described]
    lines = table_lines(grouping, report, standing, names, words, test, noun)
    facts = SummaryFacts(
        reference, grouping, report, standing, names, *lines, test, noun, is_the_grouping
    )
    drawn = sampled_rows(len(reference), MOST_DOTS)
    columns = [
        outcome and outcome.name,
        standing.batch,
        *(c for _, some in described for c in some),
    ]
    return Summary(
        title_of(facts),
        advice_of(facts),
        caveat_of(facts),
        small_print_of(facts, spec, len(drawn)),
        facts,
        np.asarray(coords, float)[:, :2],
        drawn,
        list(dict.fromkeys(name for name in columns if isinstance(name, str))),
    )
