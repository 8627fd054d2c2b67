"""What the functions of `mapcheck.stability` give."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from mapcheck._annotate import Columns
from mapcheck._results.finding_result import Found, FoundByRow
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence import findings
from mapcheck.compute.evidence.stability.cross_validation import mean_and_error

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Atlas(Found, findings.Atlas):
    _inches = (9, 5.4)

    def to_frame(self) -> pd.DataFrame:
        """A line for each map."""
        names = ["label", "trustworthiness", "continuity", "islands", "agreement"]
        return pd.DataFrame([[getattr(one, n) for n in names] for one in self.maps], columns=names)

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        fitted = [(one, one.coords) for one in self.maps if one.coords is not None]
        titles = [f"{one.label}\n{counted(one.islands or 0, 'island')}" for one, _ in fitted]
        for panel, (_, coords) in zip(plain_charts.panels_in(ax, titles), fitted, strict=True):
            plain_charts.bare_map(panel, coords)


class Surface(Found, findings.Surface):
    def to_frame(self) -> pd.DataFrame:
        """Scales by columns."""
        return pd.DataFrame(self.values, pd.Index(self.scales, name="scale"), self.columns)

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        plain_charts.grid(ax, self.values, self.scales, self.columns)


class PerRow(FoundByRow, findings.PerRow):
    def _columns(self) -> Columns:
        return {f"instability_{name}": values for name, values in self.values.items()}

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        plain_charts.spread_of(ax, self.values, "instability: 0 keeps all neighbours, 1 none")


class Nulls(Found, findings.Nulls):
    _inches = (9, 3.4)

    def to_frame(self) -> pd.DataFrame:
        """A line for the real data, and one for each null model."""
        names = ["name", "meaning", "islands", "masses", "silhouettes", "is_beaten"]
        lines = [[getattr(one, name) for name in names] for one in (self.real, *self.nulls)]
        return pd.DataFrame(lines, columns=names)

    def _table(self) -> pd.DataFrame:
        return self.to_frame().rename(columns={"masses": "distinct groups", "is_beaten": "beaten"})

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        maps = self.real, *self.nulls
        titles = [f"{one.name}: {counted(one.islands[0], 'island')}" for one in maps]
        for panel, one in zip(plain_charts.panels_in(ax, titles), maps, strict=True):
            plain_charts.bare_map(panel, one.coords)


class LineUp(Found, findings.LineUp):
    _inches = (9, 4.6)

    def to_frame(self) -> pd.DataFrame:
        """The points of all the maps, which are numbered from 0. It does not say which is real."""
        parts = [
            pd.DataFrame(one, columns=["x", "y"]).assign(map=n) for n, one in enumerate(self.maps)
        ]
        return pd.concat(parts, ignore_index=True)

    def _table(self) -> None:
        return None

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        panels = plain_charts.panels_in(ax, [str(n) for n in range(len(self.maps))], 5)
        for panel, coords in zip(panels, self.maps, strict=True):
            plain_charts.bare_map(panel, coords)


class Reduction(Found, findings.Reduction):
    def to_frame(self) -> pd.DataFrame:
        """The mean score over the folds and its standard error, for each input and model."""
        inputs = {counted(n, "component"): folds for n, folds in self.components.items()}
        lines = [
            (name, model, *mean_and_error(folds[:, number]))
            for name, folds in {"all features": self.features, **inputs, **self.maps}.items()
            for number, model in enumerate(self.models)
        ]
        return pd.DataFrame(lines, columns=["input", "model", "score", "error"])

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        table = self.to_frame()
        best = table.loc[table.groupby("input", sort=False)["score"].idxmax()]
        across = f"{self.score} of the better model; the dashed line is chance"
        plain_charts.bars(ax, list(best["input"]), best["score"], across, errors=best["error"])
        ax.axvline(self.chance, color="black", linestyle="--", linewidth=1)
