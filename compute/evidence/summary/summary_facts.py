"""What the sentences of a summary are made from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.summary.beyond_chance import OutcomeTest
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn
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
    groups: list[TableLine]
    """A line for each, whether or not the table has room for it."""
    lines: list[TableLine]
    """Those of the table."""
    test: OutcomeTest | None
    noun: str
    """What one row is."""
    outcome_is_the_grouping: bool

    @property
    def outcome(self) -> OutcomeColumn | None:
        return self.test.outcome if self.test else None

    @property
    def differs(self) -> bool | None:
        """Whether the groups differ in the outcome beyond chance. None if that was not tested."""
        return self.test.differs if self.test else None

    @property
    def outcome_is_a_feature(self) -> bool:
        return self.outcome is not None and self.outcome.name in self.reference.shares

    @property
    def is_circular(self) -> bool:
        """Whether the column that names the groups may be all that sets them apart."""
        return self.grouping.column in self.reference.shares and self.standing.has_real

    @property
    def whole(self) -> TableLine:
        return self.lines[-1]

    @property
    def dominant(self) -> TableLine | None:
        """Of three groups or more, one that has most of the rows."""
        largest = max(self.groups, key=lambda line: line.size)
        return largest if len(self.names) > 2 and largest.size >= _MOST * self.whole.size else None

    @property
    def blending(self) -> int:
        """How many groups are shown to run into another."""
        return sum(line.boundary == "none" for line in self.groups)

    @cached_property
    def measured(self) -> list[TableLine]:
        """The groups that have a figure, the highest first."""
        known = [line for line in self.groups if line.figure]
        return sorted(known, key=lambda line: (-line.value, -line.size))

    @property
    def above(self) -> list[TableLine]:
        """Those clearly above the rest, the highest first."""
        return [one for one in self.measured if one.stands_out and one.value > self.whole.value]

    @property
    def below(self) -> list[TableLine]:
        lowest_first = self.measured[::-1]
        return [one for one in lowest_first if one.stands_out and one.value < self.whole.value]

    @cached_property
    def has_a_clear_top(self) -> bool:
        top, *others = self.measured
        return all(self._are_apart(top, other) for other in others)

    @cached_property
    def quoted(self) -> list[TableLine]:
        """Those whose figures the title gives. Chance explains no step from one to the next."""
        measured = self.measured
        is_short = len(measured) == len(self.names) <= _MOST_FIGURES_LISTED
        if is_short and all(self._are_apart(*pair) for pair in pairwise(measured)):
            return measured
        ends = [measured[-1], measured[0]]
        if all(line.stands_out for line in ends) and self._are_apart(*ends):
            return ends
        return (self.above or self.below)[:1]

    def _are_apart(self, a: TableLine, b: TableLine) -> bool:
        assert self.test
        reads_alike = a.figure_in_words == b.figure_in_words
        return not reads_alike and self.test.tells_apart(a.groups[0], b.groups[0])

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

    @property
    def measure(self) -> str:
        """What its figures are."""
        assert self.outcome
        return {"mean": "average ", "median": "typical "}.get(self.outcome.kind, "") + self.subject

    def called(self, key: str) -> str:
        """A group, by its name in the report."""
        return self.short(self.names[self.grouping.names.index(key)])

    def short(self, name: str) -> str:
        """A group's name for a sentence: in full, if another would shorten to the same."""
        is_ambiguous = [*map(brief, self.names)].count(brief(name)) > 1
        return brief(name, len(name)) if is_ambiguous else brief(name)
