"""The result of `mapcheck.compare`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from mapcheck._annotate import rows_frame, write_rows
from mapcheck._arguments import one_of
from mapcheck._progress import new_runner
from mapcheck._result import Result, axes_for
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.comparing import comparison_words as words
from mapcheck.compute.evidence.comparing.differences_found import Differences
from mapcheck.compute.evidence.comparing.row_classes import Classes
from mapcheck.compute.evidence.comparing.shared_islands import shared_islands
from mapcheck.compute.evidence.islands.sentences import SHORT_VERDICTS
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.studies.compare_study import ComparePlan, facing_alike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Whatever is by row is of the shared rows, in the order of the first space."""

    summary: str
    caveat: str
    notes: list[str]
    names: tuple[str, str]
    k: int
    rows: dict[str, int]
    """How many each space had in use."""
    positions: dict[str, Ints]
    """Where the shared rows stand in each space's own table, from 0."""
    overlap: float
    overlap_by_row: Floats
    overlap_by_group: dict[str, float]
    label: str | None
    """The name of its column, if it had one. Likewise `batch`."""
    accuracy: dict[str, float] | None
    baseline: float | None
    """The accuracy of always guessing the commonest label."""
    difference: float | None
    """The second space's accuracy less the first's."""
    interval: tuple[float, float] | None
    better: str | None
    batch: str | None
    batch_mixing: dict[str, float] | None
    """From 0, where each batch keeps to itself, to 1 for perfect mixing."""
    groups: pd.DataFrame
    """By label; or, with none, by the islands of the two maps."""
    boundaries: pd.DataFrame
    boundary_summary: str
    moved: pd.DataFrame
    """The rows that keep fewest neighbours, with their neighbours on each side."""
    neighbours: dict[str, Ints]
    """Each shared row's k nearest, by their places among the shared rows."""
    _plan: ComparePlan
    _found: Differences
    _groups: Classes
    _fitted: Sequence[Floats]

    @classmethod
    def of(cls, plan: ComparePlan, runner: LocalRunner, with_maps: bool = False) -> Comparison:
        """The maps cost most. With a label to give the groups, they wait until they are wanted."""
        found, names = plan.differences(runner.in_stages(plan.scores)), plan.matched.names
        maps = _maps(plan, runner) if with_maps or not plan.labels else ()
        groups = plan.labels or shared_islands(*maps)
        judged = runner.in_stages(plan.boundaries(groups))
        by_group = found.by_group(groups, judged)

        def by_name(values: Sequence[T]) -> dict[str, T]:
            return dict(zip(names, values, strict=False))

        return cls(
            summary=words.summary(found),
            caveat=words.caveat(found),
            notes=words.notes(found),
            names=names,
            k=found.k,
            rows=by_name(plan.matched.counts),
            positions=by_name([side.positions for side in plan.matched.sides]),
            overlap=found.overlap,
            overlap_by_row=found.overlap_by_row,
            overlap_by_group=dict(zip(groups.names, by_group["overlap"].tolist(), strict=True)),
            label=groups.column,
            accuracy=by_name(found.accuracy) or None,
            baseline=found.baseline,
            difference=found.difference,
            interval=found.interval,
            better=None if found.better is None else names[found.better],
            batch=plan.batches.column if plan.batches else None,
            batch_mixing=by_name(found.mixing) or None,
            groups=by_group,
            boundaries=found.by_pair(groups, judged),
            boundary_summary=words.on_boundaries(found, groups, judged),
            moved=_moved(found, groups),
            neighbours=by_name(list(found.scores.neighbours.astype(np.int64))),
            _plan=plan,
            _found=found,
            _groups=groups,
            _fitted=maps,
        )

    @cached_property
    def maps(self) -> dict[str, Floats]:
        """A map of each space, with the second turned to match the first."""
        return dict(zip(self.names, self._fitted or _maps(self._plan, new_runner()), strict=True))

    def to_frame(self) -> pd.DataFrame:
        """Each shared row's overlap and group, and the label that each space gives it."""
        return rows_frame(self._found.matched.sides[0], self._found.by_row(self._groups))

    def to_csv(self) -> str:
        """The same with each row's number, id and coordinates, as text for a spreadsheet."""
        return self._found.rows_as_csv(self._groups, list(self.maps.values()))

    def annotate(self, target: Any) -> None:
        """Write the columns of `to_frame` into an AnnData's `obs`, or into a DataFrame.

        Their names start with `mapcheck_compare_`. A row that was not compared is left blank.
        """
        sides, columns = self._found.matched.sides, self._found.by_row(self._groups)
        record = {"summary": self.summary, "overlap": self.overlap, "k": self.k}
        # A slash in a name would be a folder in the saved file.
        safe = {f"compare_{name}".replace("/", "_"): values for name, values in columns.items()}
        write_rows(target, _side_like(target, sides), safe, {"compare": record})

    def plot(self, ax: Axes | Sequence[Axes] | None = None, *, colour: str = "label") -> Axes:
        """Draw the two maps side by side, within `ax` or on a new figure.

        Parameters
        ----------
        ax : matplotlib Axes, or two, optional
            Of one, the maps are its `child_axes`. Of two, the first is returned.
        colour : {"label", "batch", "overlap"}
            With no label, "label" gives the islands.
        """
        from mapcheck.components.figures.compared_maps import draw_comparison, draw_on_two_axes

        by = one_of("colour", colour, ("label", "batch", "overlap"))
        classes = {"label": self._groups, "batch": self._found.batches, "overlap": None}[by]
        if by == "batch" and classes is None:
            raise InputError("There is no batch to colour by. Name one with batch=.")
        shown = self._found, list(self.maps.values()), self._plan.drawn_by, classes
        if isinstance(ax, Iterable):
            if len(panels := [*ax]) != 2:
                raise InputError(f"ax holds {len(panels)} axes. Give one, or one for each space.")
            draw_on_two_axes(panels, *shown)
            return panels[0]
        draw_comparison(axes := axes_for(ax, (9, 5.2)), *shown)
        return axes

    def _headline(self) -> str:
        return self.summary

    def _table(self) -> pd.DataFrame:
        return readable(self.groups)

    def _notes(self) -> Sequence[str]:
        return [self.boundary_summary, self.caveat]

    def _small_print(self) -> Sequence[str]:
        return self.notes


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """One of a comparison's tables, in the words of the screen."""

    def in_words(name: str, value: Any) -> Any:
        if name.startswith("boundary_"):
            return SHORT_VERDICTS.get(value, "Not tested")
        return f"{value:.1%}" if isinstance(value, float) and not pd.isna(value) else value

    cells = {
        name.replace("_", " in ", 1): [in_words(name, value) for value in table[name].tolist()]
        for name in table.columns
    }
    worded = pd.DataFrame(cells, table.index)
    if table.index.name == "group":
        return worded.rename(columns=lambda name: re.sub("^boundary", "weakest boundary", name))
    return worded


def _side_like(target: Any, sides: Sequence[Reference]) -> Reference:
    """Where the two are in different orders, the one that the target's rows follow."""
    table = getattr(target, "obs", target)

    def likeness(side: Reference) -> tuple[bool, bool, bool]:
        index = side.dataset.index
        is_same = index is not None and index.equals(getattr(table, "index", None))
        is_named = index is not None or bool(side.having("id"))
        return is_same, is_named, (len(side.dataset.table),) == np.shape(table)[:1]

    return max(sides, key=likeness)


def _maps(plan: ComparePlan, runner: LocalRunner) -> Sequence[Floats]:
    return facing_alike(*map(runner.in_stages, plan.layouts))


def _moved(found: Differences, groups: Classes) -> pd.DataFrame:
    """Rows are called by their ids, or else by their positions from 0."""
    first, rows = found.matched.sides[0], found.scores.moved
    with_ids = [side for side in found.matched.sides if side.having("id")]
    called = np.array(with_ids[0].ids, object) if with_ids else first.positions
    columns: dict[str, Any] = {"position": first.positions[rows], "id": called[rows]}
    columns |= {"group": groups.in_words(groups.codes[rows]), "overlap": found.overlap_by_row[rows]}
    for name, neighbours in zip(found.matched.names, found.scores.neighbours, strict=True):
        columns[f"neighbours_{name}"] = pd.Series(called[neighbours[rows]].tolist(), dtype=object)
    return pd.DataFrame(columns)
