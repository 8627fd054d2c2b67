"""What the sentences of a summary are made from."""

from dataclasses import dataclass

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn
from mapcheck.compute.evidence.summary.outcome_figures import BEYOND_CHANCE
from mapcheck.compute.evidence.summary.plain_text import brief
from mapcheck.compute.evidence.summary.standing import Standing
from mapcheck.compute.evidence.summary.table_lines import TableLine

_MOST_FIGURES_LISTED, _MOST = 4, 2 / 3


@dataclass(frozen=True, eq=False)
class SummaryFacts:
    reference: Reference
    grouping: Grouping
    report: Report
    standing: Standing
    names: list[str]
    """Of the groups, as the slide has them."""
    lines: list[TableLine]
    outcome: OutcomeColumn | None
    p_value: float | None
    noun: str
    """What one row is."""
    outcome_is_the_grouping: bool

    @property
    def differs(self) -> bool | None:
        """Whether the groups differ in the outcome beyond chance. None if that was not tested."""
        return None if self.p_value is None else self.p_value < BEYOND_CHANCE

    @property
    def whole(self) -> TableLine:
        return self.lines[-1]

    @property
    def dominant(self) -> TableLine | None:
        """Of three groups or more, one that has most of the rows."""
        largest = max(self.lines, key=lambda line: line.size * (line.kind == "group"))
        return largest if len(self.names) > 2 and largest.size >= _MOST * self.whole.size else None

    @property
    def measured(self) -> list[TableLine]:
        """The single groups that have a figure."""
        return [line for line in self.lines if line.kind == "group" and line.figure]

    @property
    def quoted(self) -> list[TableLine]:
        """Those whose figures the title gives: all, or the lowest and the highest."""
        if len(self.measured) == len(self.names) <= _MOST_FIGURES_LISTED:
            return self.measured
        return [self.measured[-1], self.measured[0]]

    @property
    def subject(self) -> str:
        """The outcome, in a sentence."""
        assert self.outcome
        name = brief(self.outcome.name)
        if self.outcome.kind != "rate":
            return name
        if self.outcome.verb == "churn":
            return "churn"
        if self.outcome.counts_a_yes:
            return f"the {name} rate"
        return f"the share with {name} “{brief(self.outcome.event)}”"

    def called(self, key: str) -> str:
        """A group, by its name in the report."""
        return brief(self.names[self.grouping.names.index(key)])
