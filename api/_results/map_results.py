"""What `project` and `fidelity` give."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mapcheck._annotate import rows_frame, write_rows
from mapcheck._result import Result, axes_for
from mapcheck._rows import Rows
from mapcheck.compute.arrays import Floats
from mapcheck.compute.maps.fidelity import curves
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.registry import method_named

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SCORES = ("trustworthiness", "continuity", "overlap")
_K_SHOWN = (5, 10, 15, 30, 50, 100)


@dataclass(frozen=True, eq=False, repr=False)
class Map(Result):
    """Coordinates, and what made them."""

    coords: Floats = field(repr=False)
    method: str
    parameters: dict[str, Any]
    metric: str | None
    """None for PCA, unless the metric makes it a classical scaling of the distances."""
    explained_variance: float | None
    neighbour_recall: float | None
    """Only where the neighbours were approximate: the share of the true ones, on a sample."""

    @property
    def variant(self) -> str | None:
        """Which gradient or layout was used."""
        return self._fitted.variant(len(self.coords)) or None

    def to_frame(self) -> pd.DataFrame:
        """Each row's x and y."""
        return rows_frame(self._own_rows, dict(zip("xy", self.coords.T, strict=True)))

    def annotate(self, target: Any) -> None:
        """Write the coordinates into an AnnData's `obsm` or a DataFrame, as mapcheck_<method>."""
        write_rows(target, self._own_rows, {}, maps={self.method: self.coords})

    def plot(self, ax: Axes | None = None) -> Axes:
        """The map."""
        from mapcheck.components.figures import plain_charts

        ax = axes_for(ax, (5, 5))
        plain_charts.bare_map(ax, self.coords)
        plain_charts.titled(ax, self._fitted.label)
        plain_charts.captioned(ax, self._fitted.in_words(len(self.coords)))
        return ax

    @property
    def _fitted(self) -> Method:
        return method_named(self.method)(**self.parameters)

    @property
    def _own_rows(self) -> Rows:
        return Rows.of(vars(self).get("_rows", len(self.coords)))

    def _headline(self) -> str:
        rows = len(self.coords)
        settings = self._fitted.in_words(rows)
        if self.explained_variance is not None:
            settings = f"it shows {self.explained_variance:.0%} of the variance"
        return f"{self._fitted.label} of {rows:,} rows{': ' if settings else ''}{settings}."

    def _table(self) -> None:
        return None

    def _notes(self) -> list[str]:
        return [on_recall(self.neighbour_recall), self._fitted.caution]


class Fidelity(Result, curves.Fidelity):
    """How well a map keeps each row's nearest neighbours, for every `k`."""

    _rows: Rows
    _k: int | None = None

    @property
    def summary(self) -> str:
        k = self._usual_k
        trust, continuity, overlap = (getattr(self, name)[k - 1] for name in SCORES)
        words = (
            f"The map keeps {overlap * k:.1f} of each row’s {k} nearest neighbours: "
            f"trustworthiness {trust:.3f}, continuity {continuity:.3f}"
        )
        if self.distance_correlation is not None:
            about = "about " if self.distance_correlation_estimated else ""
            words += f", distance rank correlation {about}{self.distance_correlation:.2f}"
        sample = f" These are estimates, from {self.rows_scored:,} random rows."
        return f"{words}.{sample if self.estimated else ''}"

    def to_frame(self) -> pd.DataFrame:
        """The three scores for each k. Estimates have half of their 95% intervals beside them."""
        columns = {name: getattr(self, name) for name in SCORES}
        if self.margin:
            columns |= {f"{name}_margin": getattr(self.margin, name) for name in SCORES}
        return pd.DataFrame(columns, index=pd.Index(self.k, name="k"))

    def annotate(self, target: Any, k: int | None = None) -> None:
        """Write each row's errors into an AnnData's `obs` or a DataFrame, at `k` (15)."""
        write_rows(target, self._rows, self._errors(k or self._usual_k))

    def plot(self, ax: Axes | None = None) -> Axes:
        """The three curves."""
        from mapcheck.components.figures import plain_charts

        ax, series = axes_for(ax, (5.5, 4)), {name: getattr(self, name) for name in SCORES}
        plain_charts.lines(ax, self.k, series, "neighbours, k", "score")
        for line, (name, values) in zip(ax.lines[-3:], series.items(), strict=True):
            if self.margin:
                half = getattr(self.margin, name)
                ax.fill_between(
                    self.k, values - half, values + half, color=line.get_color(), alpha=0.2
                )
        plain_charts.with_legend(ax)
        plain_charts.titled(ax, self.summary, 9)
        return ax

    @property
    def _usual_k(self) -> int:
        return self._k or min(DEFAULT_K, int(self.k[-1]))

    def _errors(self, k: int) -> dict[str, Floats]:
        """NaN in the rows that an estimate did not sample."""
        found = self.row_errors(k)
        columns = np.full((3, self._total), np.nan)
        columns[:, found.rows] = found.count, found.false_penalty, found.missing_penalty
        return dict(zip(("errors", "false_penalty", "missing_penalty"), columns, strict=True))

    def _headline(self) -> str:
        return self.summary

    def _table(self) -> pd.DataFrame:
        table = self.to_frame()
        return table[table.index.isin([*_K_SHOWN, self.k[-1]])]

    def _notes(self) -> list[str]:
        return [
            "High scores do not show that islands are real: a faithful map can tear a continuum."
        ]


def on_recall(recall: float | None) -> str:
    return f"The map is from approximate neighbours: recall about {recall:.1%}." if recall else ""
