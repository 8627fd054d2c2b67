"""The lines of a summary's table: the groups that matter most, and the others gathered."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.boundary.pairs import FEWEST_IN_A_GROUP, PARTED, Kind
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Island, Report
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn
from mapcheck.compute.evidence.summary.outcome_figures import OutcomeFigure, as_words, figure_of
from mapcheck.compute.evidence.summary.standing import Standing

MOST_LINES = 8
_LARGEST_KEPT = 3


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
    figure_in_words: str = ""


def table_lines(
    grouping: Grouping,
    report: Report,
    standing: Standing,
    names: list[str],
    descriptions: list[str],
    outcome: OutcomeColumn | None,
    differs: bool,
    noun: str,
) -> list[TableLine]:
    """The last is that of all the rows. Groups that differ are in the order of their outcome."""

    def figure(rows: Ints | slice) -> OutcomeFigure | None:
        return figure_of(outcome, rows) if outcome else None

    short = {
        key: key if grouping.source == "map" and name == f"Group {key}" else name
        for key, name in zip(grouping.names, names, strict=True)
    }
    lines = [
        TableLine(
            "group",
            names[n],
            island.size,
            (n,),
            descriptions[n],
            island.boundary if report.pairs else None,
            *_answer(island, standing, short),
            figure(island.rows),
        )
        for n, island in enumerate(report.islands)
    ]
    whole = TableLine("all", f"All {noun}s", len(grouping.labels), figure=figure(slice(None)))
    loose = np.flatnonzero(grouping.labels < 0)
    is_ranked = differs and outcome is not None and outcome.kind != "commonest"
    room = MOST_LINES - bool(len(loose))
    kept = lines
    if len(lines) > room:
        kept = _most_telling(lines, grouping, whole.figure if is_ranked else None)[: room - 1]
    kept = sorted(kept, key=lambda line: (-line.size, line.groups))
    if is_ranked:
        kept.sort(key=lambda line: -line.figure.value if line.figure else np.inf)
    if others := [n for n, line in enumerate(lines) if line not in kept]:
        rows = np.flatnonzero(np.isin(grouping.labels, others))
        keys = {grouping.names[n] for n in others}
        real = ["+".join(short[key] for key in one) for one in standing.real if {*one} <= keys]
        gathered = TableLine(
            "gathered",
            counted(len(others), "other group"),
            len(rows),
            tuple(others),
            joined([short[grouping.names[n]] for n in others]),
            answer=_common_answer(lines, others, len(real)),
            reason=joined(real) if len(real) < len(others) else "",
            figure=figure(rows),
        )
        kept.append(gathered)
    if len(loose):
        name = "In smaller groups or none" if grouping.untested else "In no group"
        kept.append(TableLine("ungrouped", name, len(loose), figure=figure(loose)))
    return _with_figures_in_words([*kept, whole], outcome, differs)


def _answer(island: Island, standing: Standing, short: dict[str, str]) -> tuple[str, str]:
    if island.nearest is None:
        return "No split found", ""
    if island.boundary in PARTED:
        follows = standing.batch if standing.batch in island.explained_by else None
        return "Yes", f"but follows {follows}" if follows else ""
    if island.boundary == "unknown":
        return "Cannot tell", "too small to test" if island.size < FEWEST_IN_A_GROUP else ""
    if any(island.name in names for names in standing.real):
        return "Not alone", f"one with {short[island.nearest]}"
    return "No", f"blends into {short[island.nearest]}"


def _common_answer(lines: list[TableLine], groups: list[int], real: int) -> str:
    answers = {lines[n].answer for n in groups}
    if len(answers) == 1:
        return answers.pop()
    if real or "Yes" in answers:
        return "Some are"
    return "No, or unclear" if "Cannot tell" in answers else "Not alone"


def _most_telling(
    lines: list[TableLine], grouping: Grouping, overall: OutcomeFigure | None
) -> list[TableLine]:
    """The largest, the two ends of the outcome, those that a user named, and then by size."""
    by_size = sorted(lines, key=lambda line: -line.size)
    named = [
        line
        for line in by_size
        if grouping.caption_of(grouping.names[line.groups[0]]).basis == "user"
    ]
    ends = []
    if overall:
        values = {line: line.figure.value for line in by_size if line.figure}
        ends = [end(values, key=values.__getitem__) for end in (max, min)]
    order = [by_size[0], *ends, *named, *by_size[:_LARGEST_KEPT]]
    real = [line for line in by_size if line.boundary in PARTED]
    return list(dict.fromkeys([*order, *real, *by_size]))


def _with_figures_in_words(
    lines: list[TableLine], outcome: OutcomeColumn | None, differs: bool
) -> list[TableLine]:
    figures = [line.figure for line in lines if line.figure]
    if not outcome or not figures:
        return lines
    words = iter(as_words(outcome, figures, differs))
    return [replace(line, figure_in_words=next(words)) if line.figure else line for line in lines]
