"""The settings that a search tried, by their local and their global fidelity."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mapcheck.components.common.theme import LIGHT
from mapcheck.components.figures.map_axes import as_chart_axes
from mapcheck.components.figures.plain_charts import SMALL
from mapcheck.compute.evidence.tuning.recommendation import Recommendation, Tried


def draw_trade_off(ax: Axes, found: Recommendation) -> None:
    def place(one: Tried) -> tuple[float, float]:
        return one.trial.scores.overlap * found.k, one.trial.scores.geodesic

    key = []
    for name, label in {one.method.name: one.method.label for one in found.tried}.items():
        colour, some = LIGHT.methods[name], [one for one in found.tried if one.method.name == name]
        fills = [colour if one.agrees else "none" for one in some]
        across, up = zip(*map(place, some), strict=True)
        ax.scatter(across, up, s=32, facecolors=fills, edgecolors=colour, linewidths=1.2)
        key.append(Line2D([], [], color=colour, marker="o", linestyle="", label=label))
    hollow = "torn, hidden or not judged"
    key.append(
        Line2D([], [], color=LIGHT.muted, marker="o", fillstyle="none", linestyle="", label=hollow)
    )
    for word, one, marker in (("Default", found.default, "s"), ("Best", found.best, "D")):
        key += ax.plot(
            *place(one),
            color=LIGHT.ink,
            marker=marker,
            markersize=12,
            fillstyle="none",
            linestyle="",
            label=f"{word}: {one.label}",
        )
    ax.margins(0.08)
    ax.set_xlabel(f"Local fidelity: neighbours kept, of {found.k}{found.on_sample}")
    ax.set_ylabel("Global fidelity: geodesic rank correlation")
    above: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": 2}
    ax.legend(handles=key, fontsize=SMALL, frameon=False, labelspacing=0.8, **above)
    as_chart_axes(ax)
