"""The lines of a summary's table: the groups that matter most, and the others gathered."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP, PARTED, Kind
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Island, Report
from mapcheck.compute.evidence.summary.beyond_chance import OutcomeTest
from mapcheck.compute.evidence.summary.outcome_figures import OutcomeFigure, as_words, figure_of
from mapcheck.compute.evidence.summary.standing import Standing

MOST_LINES = 8
PART_OF_ONE = "Part of one"
_HIGHEST_KEPT = 3


@dataclass(frozen=True)
class TableLine:
    kind: Literal["group", "gathered", "ungrouped", "all"]
    name: str
    size: int
    groups: tuple[int, ...] = ()
    description: str = ""
    boundary: Kind | None = None
    answer: str = ""
    """To "is it a natural cluster?"."""
    reason: str = ""
    figure: OutcomeFigure | None = None
    stands_out: bool = False
    """Whether its figure differs from that of the other rows by more than chance."""
    figure_in_words: str = ""

    @property
    def value(self) -> float:
        return self.figure.value if self.figure else -np.inf


def table_lines(
    grouping: Grouping,
    report: Report,
    standing: Standing,
    names: list[str],
    descriptions: list[str],
    test: OutcomeTest | None,
    noun: str,
) -> tuple[list[TableLine], list[TableLine]]:
    """A line for each group, and the lines of the table, whose last is that of all the rows."""

    def figure(rows: Ints | slice) -> OutcomeFigure | None:
        return figure_of(test.outcome, rows) if test else None

    short = {
        key: key if grouping.source == "map" and name == f"Group {key}" else name
        for key, name in zip(grouping.names, names, strict=True)
    }
    groups = [
        TableLine(
            "group",
            names[n],
            island.size,
            (n,),
            descriptions[n],
            ("none" if standing.verdict == "none" else island.boundary) if report.pairs else None,
            *_answer(island, standing, short),
            figure(island.rows),
            test is not None and n in test.standing_out,
        )
        for n, island in enumerate(report.islands)
    ]
    whole = TableLine("all", f"All {noun}s", len(grouping.labels), figure=figure(slice(None)))
    loose = np.flatnonzero(grouping.labels < 0)
    # An order by outcome would suggest a difference, so it needs one.
    is_ranked = test is not None and bool(test.differs) and test.outcome.kind != "commonest"
    room = MOST_LINES - bool(len(loose))
    kept = groups
    if len(groups) > room:
        kept = _most_telling(groups, grouping, whole if is_ranked else None)[: room - 1]
    kept = sorted(kept, key=lambda one: (-one.value if is_ranked else 0, -one.size, one.groups))
    rest = []
    if others := [n for n, line in enumerate(groups) if line not in kept]:
        rows = np.flatnonzero(np.isin(grouping.labels, others))
        answers = [groups[n].answer for n in others]
        gathered = TableLine(
            "gathered",
            counted(len(others), "other group"),
            len(rows),
            tuple(others),
            joined([short[grouping.names[n]] for n in others]),
            answer=_common_answer(answers, {grouping.names[n] for n in others}, standing),
            figure=figure(rows),
        )
        rest.append(gathered)
    if len(loose):
        name = "In smaller groups or none" if grouping.untested else "In no group"
        answer = "Not tested" if grouping.untested else ""
        rest.append(TableLine("ungrouped", name, len(loose), answer=answer, figure=figure(loose)))
    worded = _with_figures_in_words([*groups, *rest, whole], test)
    return worded[: len(groups)], [*(worded[one.groups[0]] for one in kept), *worded[len(groups) :]]


def _answer(island: Island, standing: Standing, short: dict[str, str]) -> tuple[str, str]:
    if island.nearest is None:
        return "No split found", ""
    nearest = short[island.nearest]
    if island.boundary in PARTED:
        follows = standing.batch if standing.batch in island.explained_by else None
        return "Yes", f"but follows {follows}" if follows else ""
    if standing.verdict == "unchecked":
        return "Cannot tell", ""
    if island.boundary == "unknown" and standing.verdict == "none":
        return "No", "blends into the rest"
    if island.boundary == "unknown":
        is_small = island.size < FEWEST_IN_A_GROUP
        return "Cannot tell", "too small to test" if is_small else f"may blend into {nearest}"
    if any(island.name in names for names in standing.real):
        return PART_OF_ONE, f"with {nearest}"
    return "No", f"blends into {nearest}"


def _common_answer(answers: list[str], names: set[str], standing: Standing) -> str:
    if len({*answers}) == 1 and answers[0] != PART_OF_ONE:
        return answers[0]
    if whole := sum(names.issuperset(real) for real in standing.real):
        return f"{whole} among them"
    return "Parts of some" if PART_OF_ONE in answers else "None clearly"


def _most_telling(
    groups: list[TableLine], grouping: Grouping, whole: TableLine | None
) -> list[TableLine]:
    """The largest, the ends of the outcome, those that a user named, and then by size.

    `whole` is given if the groups differ in the outcome.
    """
    by_size = sorted(groups, key=lambda line: -line.size)
    named = [
        line
        for line in by_size
        if grouping.caption_of(grouping.names[line.groups[0]]).basis == "user"
    ]
    ends, high = [], []
    if whole:
        ranked = sorted((one for one in by_size if one.figure), key=lambda one: -one.value)
        high = [one for one in ranked if one.stands_out and one.value > whole.value]
        low = [one for one in ranked if one.stands_out and one.value < whole.value]
        ends = [ranked[0], *high[:_HIGHEST_KEPT], *low[-1:]]
    real = [line for line in by_size if line.boundary in PARTED]
    return list(dict.fromkeys([by_size[0], *ends, *named, *high, *by_size[:3], *real, *by_size]))


def _with_figures_in_words(lines: list[TableLine], test: OutcomeTest | None) -> list[TableLine]:
    figures = [line.figure for line in lines if line.figure]
    if not test or not figures:
        return lines
    words = iter(as_words(test.outcome, figures, bool(test.differs)))
    return [replace(line, figure_in_words=next(words)) if line.figure else line for line in lines]
