"""What `boundary` and `islands` give."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import pandas as pd

from mapcheck._annotate import Columns, categories, rows_frame, write_rows
from mapcheck._result import Result, axes_for
from mapcheck._results.loaded import described, reading_notes
from mapcheck.components.common.theme import LIGHT
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import texts_at
from mapcheck.compute.errors import InputError, joined, quoted
from mapcheck.compute.evidence.boundary.pairs import DecidedBy, Kind
from mapcheck.compute.evidence.explain.contrast import Contrast, Difference, contrast
from mapcheck.compute.evidence.explain.decision_rule import Rule
from mapcheck.compute.evidence.explain.markers import why_no_p_values
from mapcheck.compute.evidence.islands import island_report
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.grouping_origin import ORIGINS
from mapcheck.compute.evidence.islands.sentences import SHORT_VERDICTS, density

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OF_A_PAIR = ("boundary", "decided_by", "density_ratio", "density_interval", "p_value", "overlap")
_OF_AN_ISLAND = ("boundary", "nearest", "stability", "merges_with", "explained_by", "summary")
_TERMS_SHOWN = 6


@dataclass(frozen=True, eq=False, repr=False)
class Boundary(Result):
    """What lies between two groups of rows."""

    kind: Kind
    rows_between: Ints
    """From the first group to the second: the chain of a valley, or the strays of a gap."""
    density_ratio: float | None
    """The density where it is thinnest between them, as a share of the thinner side's."""
    density_interval: tuple[float, float] | None
    """Its 90% confidence interval."""
    overlap: float | None
    """The share of held-out rows that their neighbours take for the other group."""
    decided_by: DecidedBy
    estimated: bool
    """Whether a sample of the rows was tested."""
    summary: str = ""

    def to_frame(self) -> pd.DataFrame:
        """One row."""
        names = "kind", "decided_by", "density_ratio", "density_interval", "overlap", "estimated"
        return pd.DataFrame([{name: getattr(self, name) for name in names}])

    def plot(self, ax: Axes | None = None) -> Axes:
        """The density between the groups, with its interval."""
        from mapcheck.components.figures import group_plots, plain_charts

        ax = axes_for(ax, (6, 1.8))
        group_plots.density_dips(
            ax, [("a | b", self.kind, self.density_ratio, self.density_interval)]
        )
        plain_charts.titled(ax, self.summary, 9)
        return ax

    def _headline(self) -> str:
        return self.summary


class Island(island_report.Island):
    """One group, with its verdict. What sets it apart is worked out when it is first asked for."""

    _data: Reference
    _column: str | None

    @property
    def differences(self) -> list[Difference]:
        """The columns in which it differs most: each with `name`, `means` and `effect`."""
        return self._contrast.differences

    @property
    def differences_estimated(self) -> bool:
        return self._contrast.estimated

    @property
    def rule(self) -> Rule | None:
        """A short one that picks its rows out, with `text`, `precision` and `coverage`."""
        return self._contrast.rule

    @property
    def typical_texts(self) -> list[str]:
        """Of its typical rows, where the data has texts."""
        places = self._data.positions[self.typical_rows]
        return [text for at in places for text in [*texts_at(self._data.dataset, at).values()][:1]]

    @property
    def _verdict(self) -> str:
        return "Nothing to test" if self.nearest is None else SHORT_VERDICTS[self.boundary]

    @cached_property
    def _contrast(self) -> Contrast:
        return contrast(self._data, self.rows, without=self._column)

    def __repr__(self) -> str:
        return f"<Island: {self.summary}>"


class Report(Result, island_report.Report):
    """Which of some groups are real."""

    islands: list[Island]  # type: ignore[assignment]
    _data: Reference
    _grouping: Grouping
    _coords: Floats | None
    """Of the map that the groups are shown on, if there is one."""
    map_description: str
    """That map's method and settings, or its columns."""

    @classmethod
    def _of(
        cls,
        report: island_report.Report,
        data: Reference,
        grouping: Grouping,
        coords: Floats | None,
        map_description: str,
    ) -> Self:
        islands = [Island(**vars(one)) for one in report.islands]
        for island in islands:
            vars(island).update(_data=data, _column=grouping.column)
        hidden = {"_data": data, "_grouping": grouping, "_coords": coords}
        return cls._from(
            replace(report, islands=[*islands]), map_description=map_description, **hidden
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was skipped, filled or left out when the data was read."""
        return self._data.warnings

    def to_frame(self, of: Literal["islands", "pairs", "rows"] = "islands") -> pd.DataFrame:
        """A line for each group, for each pair of groups, or for each row in use."""
        if of == "rows":
            return rows_frame(self._data, self._columns())
        if of == "pairs":
            names = "a", "b", *_OF_A_PAIR, "via", "estimated", "explained_by", "summary"
            lines = [[getattr(pair, name) for name in names] for pair in self.pairs]
            return pd.DataFrame(lines, columns=names)
        if of != "islands":
            raise InputError(f"of is {quoted(of)}, but it should be islands, pairs or rows.")
        entries = [
            {
                "name": one.name,
                "label": one.label,
                "size": one.size,
                "verdict": one._verdict,
                **{name: getattr(one, name) for name in _OF_AN_ISLAND},
                "keywords": one.keywords,
                "markers": [marker.name for marker in one.markers],
            }
            for one in self.islands
        ]
        return pd.DataFrame(entries).astype({"stability": float})

    def annotate(self, target: Any) -> None:
        """Write each row's results into an AnnData's `obs` or a DataFrame, in place.

        Their names start with "mapcheck_". Rows are matched by the index or by an id, so `target`
        may be sorted, or hold fewer rows or more. A row that was not checked gets blanks.
        """
        palette = [LIGHT.categories[n % len(LIGHT.categories)] for n in range(len(self.islands))]
        record = {"audit": self._record(), "island_colors": palette}
        write_rows(target, self._data, self._columns(), record, self._new_maps())

    def plot(self, ax: Axes | None = None) -> Axes:
        """The groups on their map with their verdicts; with no map, each one's weakest boundary."""
        from mapcheck.components.figures import group_plots, plain_charts

        if self._coords is None:
            ax = axes_for(ax, (7.5, 1.8 + 0.25 * len(self.islands)))
            group_plots.weakest_boundaries(ax, self)
            plain_charts.titled(ax, self.lead, 9)
            return ax
        ax = axes_for(ax, (8, 5.2))
        group_plots.groups_on_map(ax, self._coords, self._grouping.labels, self)
        plain_charts.titled(ax, self.lead)
        plain_charts.captioned(ax, self._caption())
        return ax

    def _columns(self) -> Columns:
        codes = self._grouping.labels
        return {
            "island": categories([one.name for one in self.islands], codes),
            "island_label": categories([one.label for one in self.islands], codes),
            "verdict": categories([one._verdict for one in self.islands], codes),
        }

    def _new_maps(self) -> dict[str, Floats]:
        return {}

    def _record(self) -> dict[str, Any]:
        return {
            "summary": self.summary,
            "reference": ", ".join(self._data.summary),
            "map": self.map_description or None,
            "groups": self._grouping.column,
            "version": version("mapcheck"),
        }

    @property
    def _on_the_map(self) -> str:
        return re.sub("^your ", "Your ", self.map_description)

    def _caption(self) -> str:
        return f"{self._on_the_map}. Tested on {', '.join(self._data.summary)}."

    def _headline(self) -> str:
        return self.lead

    def _opening(self) -> list[str]:
        return [self.details]

    def _table(self) -> pd.DataFrame:
        table = self.to_frame().rename(columns={"name": self._grouping.noun})
        table["label"] = [one.caption.beside_the_name for one in self.islands]
        for name in ("keywords", "markers"):
            table[name] = [terms[:_TERMS_SHOWN] for terms in table[name]]
        pairs = (self.pair(one.name, one.nearest) for one in self.islands)
        table.insert(5, "density between", [density(pair) if pair else "" for pair in pairs])
        table["stability"] = [f"{v:.0%}" if np.isfinite(v) else "" for v in table["stability"]]
        table = table.drop(columns=["boundary", "summary", "merges_with"]).fillna("")
        table = table.rename(columns={"explained_by": "explained by"})
        return table.loc[:, table.map(bool).any()]

    def _notes(self) -> list[str]:
        merges = self.continua if self._grouping.noun == "cluster" else []
        return [
            " ".join(f"Merge {joined(one.groups)}. {one.why}" for one in merges),
            " ".join(self.findings),
            " ".join(self.notes),
            " ".join([f"{described(self._data)}.", *reading_notes(self._data)]),
        ]

    def _small_print(self) -> list[str]:
        grouping, notes = self._grouping, []
        if any(one.markers for one in self.islands):
            notes.append(why_no_p_values(self.labels_from == "features"))
        if grouping.source == "labels":
            origin = ORIGINS[self.labels_from]
            notes.append(f"The labels are taken to come from {origin}. labels_from changes that.")
        if self.map_description:
            notes.append(f"{self._on_the_map}.")
        return notes
