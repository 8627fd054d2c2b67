"""What the functions of `mapcheck.structure` give."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mapcheck._annotate import Columns
from mapcheck._results.finding_result import Found, FoundByRow
from mapcheck.components.common.theme import LIGHT
from mapcheck.compute.evidence import findings
from mapcheck.compute.maps.registry import METHODS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COMPONENTS_DRAWN = 30


def _titled(name: str) -> str:
    return METHODS[name].label if name in METHODS else name


class Dimension(Found, findings.Dimension):
    def to_frame(self) -> pd.DataFrame:
        """Each estimator's value at each k, with the ends of its 95% interval."""
        columns = {
            f"{name}{end}": values
            for name, curve in self.curves.items()
            for end, values in zip(("", " low", " high"), curve, strict=True)
        }
        return pd.DataFrame(columns, index=pd.Index(self.k, name="k"))

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        series = {name: curve[0] for name, curve in self.curves.items()}
        plain_charts.lines(ax, self.k, series, "neighbours, k", "dimensions, with 95% interval")
        for line, (_, low, high) in zip(
            ax.lines[-len(series) :], self.curves.values(), strict=True
        ):
            ax.fill_between(self.k, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
        plain_charts.with_legend(ax)


class Distances(Found, findings.Distances):
    _inches = (9, 3.8)

    def to_frame(self) -> pd.DataFrame:
        """For each map, the rank correlation of distances between rows and between islands."""
        table = pd.DataFrame({"correlation": self.correlation})
        table["island_correlation"] = pd.Series(self.island_correlation)
        table["estimated"] = pd.Series({name: one.estimated for name, one in self.shepard.items()})
        return table.rename_axis("map")

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        titles = [
            f"{_titled(name)}: rank correlation {'about ' * one.estimated}{one.correlation:.2f}"
            for name, one in self.shepard.items()
        ]
        for panel, one in zip(
            plain_charts.panels_in(ax, titles), self.shepard.values(), strict=True
        ):
            panel.imshow(np.sqrt(one.counts.T), origin="lower", cmap="Blues", aspect="auto")
            panel.set(xticks=[], yticks=[])
            panel.set_xlabel("distance in the data →", fontsize=plain_charts.SMALL)
            panel.set_ylabel("on the map →", fontsize=plain_charts.SMALL, labelpad=1)


class Densities(FoundByRow, findings.Densities):
    _inches = (9, 3.8)

    def _columns(self) -> Columns:
        on_maps = {f"density_on_{name}": values for name, values in self.on_map.items()}
        return {"density": self.in_data, **on_maps}

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        titles = [f"{_titled(n)}: rank correlation {self.correlation[n]:.2f}" for n in self.on_map]
        for panel, values in zip(
            plain_charts.panels_in(ax, titles), self.on_map.values(), strict=True
        ):
            plain_charts.dots(panel, self.in_data, values)
            panel.set(xticks=[], yticks=[])
            panel.set_xlabel("density in the data →", fontsize=plain_charts.SMALL)
            panel.set_ylabel("on the map →", fontsize=plain_charts.SMALL, labelpad=1)


class Components(Found, findings.Components):
    def to_frame(self) -> pd.DataFrame:
        """A line for each principal component."""
        table = pd.DataFrame({"variance": self.variances, "share": self.shares})
        table["cumulative"] = table["share"].cumsum()
        if self.carried is not None:
            table["carried"] = pd.Series(self.carried)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="component"))

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        table = self.to_frame().head(_COMPONENTS_DRAWN)
        series = {"each": table["share"], "so far": table["cumulative"]}
        plain_charts.lines(ax, table.index, series, "component", "share of the variance")
        plain_charts.with_legend(ax)


class Affinities(Found, findings.Affinities):
    def to_frame(self) -> pd.DataFrame:
        """The edges of UMAP's graph, or a sample if there are many. Rows count from 0."""
        edges = self.edges
        first, second = edges.ends.T
        return pd.DataFrame(
            {"a": first, "b": second, "weight": edges.weights, "torn": edges.is_torn}
        )

    def _table(self) -> None:
        return None

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import plain_charts

        weights, is_torn = self.edges.weights, self.edges.is_torn
        series = {"kept": weights[~is_torn], "torn by the map": weights[is_torn]}
        plain_charts.spread_of(ax, series, "weight in UMAP’s graph")
        is_sample = len(weights) < self.edges.count
        ax.set(yscale="symlog", ylabel="edges, of a sample" if is_sample else "edges")
        plain_charts.with_legend(ax)


class Topology(Found, findings.Topology):
    def to_frame(self) -> pd.DataFrame:
        """A line for the data, and one for the map if one was given."""
        lines = [
            (where, one.components, one.loops, len(one.branch_points), *one.recurrence)
            for where, one in (("data", self.data), ("map", self.map))
            if one
        ]
        names = ["components", "loops", "branch_points", "components_recur", "loops_recur"]
        return pd.DataFrame(lines, columns=["space", *names]).set_index("space")

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import map_axes, plain_charts

        dimension, birth, death, counts = self.data.runs.bars.T
        last = np.max(np.r_[1, death[np.isfinite(death)]]) * 1.1
        for number, name in enumerate(("components", "loops")):
            for is_counted, looks in ((True, {"label": name}), (False, {"alpha": 0.3})):
                own = (dimension == number) & ((counts > 0) == is_counted)
                ends = birth[own], np.minimum(death[own], last)
                ax.hlines(np.flatnonzero(own), *ends, color=LIGHT.categories[number], **looks)
        ax.set(yticks=[], xlabel="scale, in spacings between rows; faint bars do not count")
        map_axes.as_chart_axes(ax)
        plain_charts.with_legend(ax)


class Trajectory(FoundByRow, findings.Trajectory):
    def _columns(self) -> Columns:
        return {"order": self.order, "on_the_way": self.on_the_way}

    def _draw(self, ax: Axes) -> None:
        from mapcheck.components.figures import map_axes, plain_charts

        across = "order, from the start to the end"
        if self.times is None:
            plain_charts.spread_of(ax, {"order": self.order[self.on_the_way]}, across)
            return
        plain_charts.dots(ax, self.order[self.on_the_way], self.times[self.on_the_way])
        ax.set(xlabel=across, ylabel="time")
        map_axes.as_chart_axes(ax)
