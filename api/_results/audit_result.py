"""What `audit` gives."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from mapcheck._annotate import Columns
from mapcheck._result import axes_for
from mapcheck._results.island_results import Report
from mapcheck._results.map_results import SCORES, Fidelity, Map, on_recall
from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, listed, quoted
from mapcheck.compute.evidence.naming.captions import renamed
from mapcheck.compute.evidence.summary.outcome_column import outcome_asked
from mapcheck.compute.evidence.summary.summary_content import summarise
from mapcheck.compute.maps.map_spec import MapSpec

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Audit(Report):
    """How faithful a map is, and which of its groups are real."""

    fidelity: Fidelity
    k: int
    coords: Floats
    """Of the rows in use."""
    map: Map | None
    """If mapcheck fitted it."""
    _spec: MapSpec

    @property
    def data(self) -> Reference:
        """The reference space, which any other function takes."""
        return self._data

    @property
    def trustworthiness(self) -> float:
        """At `k`, like the next two."""
        return float(self.fidelity.trustworthiness[self.k - 1])

    @property
    def continuity(self) -> float:
        return float(self.fidelity.continuity[self.k - 1])

    @property
    def overlap(self) -> float:
        return float(self.fidelity.overlap[self.k - 1])

    @property
    def distance_correlation(self) -> float | None:
        return self.fidelity.distance_correlation

    def plot(
        self, ax: Axes | None = None, overlay: Literal["false", "missing"] | None = None
    ) -> Axes:
        """The groups on the map with their verdicts, or its false or missing neighbours."""
        from mapcheck.components.figures import plain_charts

        if overlay is None:
            return super().plot(ax)
        if overlay not in ("false", "missing"):
            raise InputError(f"overlay is {quoted(overlay)}, but it should be false or missing.")
        ax, penalties = axes_for(ax), self.fidelity._errors(self.k)[f"{overlay}_penalty"]
        plain_charts.errors_on_map(ax, self.coords[:, :2], penalties, overlay)
        where = {
            "false": "on the map, but not in the data",
            "missing": "in the data, but not on the map",
        }
        plain_charts.titled(ax, f"{overlay.capitalize()} neighbours: near {where[overlay]}")
        plain_charts.captioned(ax, self._caption())
        return ax

    def slide(
        self,
        path: str | Path,
        outcome: str | None = None,
        *,
        event: object = None,
        names: Mapping[Any, str] | None = None,
    ) -> dict[str, Any]:
        """Write one 16:9 slide: the verdict, the map, and each group's size and outcome.

        Parameters
        ----------
        path : str or Path
            Ending in .pptx, .png or .svg.
        outcome : str, optional
            The column to compare the groups by. By default a guess from the names; "" is none.
        event : optional
            The value of the outcome to count. By default its yes.
        names : dict, optional
            What to call the groups, by their present names.

        Returns
        -------
        dict
            What the slide says, with the fields of `mapcheck summary --json`.

        Examples
        --------
        >>> result = mapcheck.audit(customers, groups="segment")
        >>> result.slide("segments.pptx", outcome="Churn", names={0: "Newcomers"})["title"]
        """
        from mapcheck.components.slide.slide_files import write_slide
        from mapcheck.components.slide.slide_layout import laid_out

        data, grouping = self._data, self._grouping
        given = {str(key): str(name) for key, name in (names or {}).items()}
        if unknown := [key for key in given if key not in grouping.names]:
            raise InputError(
                f"No group is called {listed(unknown)}. There are {listed(grouping.names)}."
            )
        grouping = renamed(grouping, {grouping.names.index(key): given[key] for key in given})
        counted = None if event is None else str(event)
        column = outcome_asked(data, grouping.column, outcome, counted)
        summary = summarise(data, grouping, self, self.coords, self._spec, column)
        if note := write_slide(laid_out(summary), Path(path).expanduser()):
            warnings.warn(note, stacklevel=2)
        return summary.as_json()

    def _columns(self) -> Columns:
        return {**super()._columns(), **self.fidelity._errors(self.k)}

    def _new_maps(self) -> dict[str, Floats]:
        return {self.map.method: self.coords} if self.map else {}

    def _record(self) -> dict[str, Any]:
        scores = {name: getattr(self, name) for name in ("k", *SCORES, "distance_correlation")}
        return super()._record() | scores | {"estimated": self.fidelity.estimated}

    def _caption(self) -> str:
        return f"{self.fidelity.summary} {super()._caption()}"

    def _headline(self) -> str:
        kept = f"{'about ' if self.fidelity.estimated else ''}{self.overlap * self.k:.1f}"
        return f"{self.lead} The map keeps {kept} of {self.k} neighbours."

    def _notes(self) -> list[str]:
        recall = on_recall(self.map.neighbour_recall if self.map else None)
        return [self.fidelity.summary, recall, *super()._notes()]
