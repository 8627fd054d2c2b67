"""Groups on their map with their verdicts, and the verdicts alone."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from mapcheck.components.common.group_tags import middle_of
from mapcheck.components.common.theme import LIGHT
from mapcheck.components.common.verdict_marks import marked
from mapcheck.components.figures.map_axes import as_chart_axes, colour_of_group, draw_groups
from mapcheck.components.figures.plain_charts import SMALL, bare_map, letters_across, with_legend
from mapcheck.components.islands.island_figures import ties_of
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.claims.card import Card
from mapcheck.compute.data.row_texts import excerpt
from mapcheck.compute.evidence.boundary.pairs import Kind
from mapcheck.compute.evidence.islands.island_report import Island, Report

_LONGEST_NAME, _LONGEST_ON_THE_MAP = 38, 3
_MOST_IN_TWO_LINES = 12
# Of the width of the map.
_ROOM_OF_A_MARK, _SHARE_FOR_NAMES = 0.045, 0.35
_AGAINST = {"none": "with", "unknown": "from"}
_STATUSES = {"passed": "✓ passed:", "failed": "✕ failed:", "unknown": "? not tested:"}


def groups_on_map(ax: Axes, coords: Floats, labels: Ints, report: Report) -> None:
    """Each group has a short mark on the map, and its name and verdict in the legend."""
    draw_groups(ax, coords, labels)
    at = _places_of_marks(coords, report)
    are_short = all(len(name) <= _LONGEST_ON_THE_MAP for name in at)
    marks = {name: name if are_short else str(number) for number, name in enumerate(at, 1)}
    between = "\n" if len(at) <= _MOST_IN_TWO_LINES else "  "
    longest = int(np.clip(_SHARE_FOR_NAMES * letters_across(ax, SMALL), 12, _LONGEST_NAME))
    halo, handles = [withStroke(linewidth=2.5, foreground=LIGHT.paper)], []
    for number, island in enumerate(report.islands):
        mark = marks[island.name]
        looks: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "weight": "bold",
            "size": SMALL + 1,
        }
        x, y = at[island.name]
        ax.text(x, y, mark, path_effects=halo, parse_math=False, **looks)
        name = excerpt(_in_full(island), longest)
        verdict = f"{between}{marked(island.boundary)}" if island.nearest else ""
        if island.nearest and island.boundary in _AGAINST:
            verdict += f" {_AGAINST[island.boundary]} {marks[island.nearest]}"
        words = f"{'' if are_short else f'{mark}  '}{name} ({island.size:,}){verdict}"
        handles.append(_dot(colour_of_group(number), words))
    if loose := int((labels < 0).sum()):
        handles.append(_dot(LIGHT.blank, f"in no group ({loose:,})"))
    pen: dict[str, Any] = {"color": LIGHT.verdicts["none"], "linestyle": ":", "linewidth": 1.5}
    for ends in (ties := ties_of(report, at)):
        ax.plot(*ends.T, **pen)
    if ties:
        handles.append(Line2D([], [], label="no boundary in the data", **pen))
    with_legend(ax, handles=handles, loc="upper left", bbox_to_anchor=(1, 1), handlelength=1.4)


def claim_on_map(ax: Axes, coords: Floats, labels: Ints, card: Card) -> None:
    """The legend has the groups, and then the checks."""
    if card.groups:
        draw_groups(ax, coords, labels)
    else:
        bare_map(ax, coords)
    handles = [
        _dot(colour_of_group(number), f"{excerpt(group.name, _LONGEST_NAME)} ({len(group.ids):,})")
        for number, group in enumerate(card.groups)
    ]
    handles += [
        _dot("none", f"{_STATUSES[check.status]} {excerpt(check.title, _LONGEST_NAME)}")
        for check in card.checks
        if check.status != "noted"
    ]
    with_legend(ax, handles=handles, loc="upper left", bbox_to_anchor=(1, 1), handlelength=1.4)


def density_dips(
    ax: Axes, rows: list[tuple[str, Kind, float | None, tuple[float, float] | None]]
) -> None:
    """Each row is a name, a verdict, and the density ratio with its interval."""
    for place, (_, kind, ratio, interval) in enumerate(rows):
        colour = LIGHT.verdicts[kind]
        if interval:
            ax.plot(np.minimum(interval, 1), [place, place], color=colour, linewidth=1.5)
        if ratio is not None:
            ax.plot(min(ratio, 1), place, "o", color=colour)
        looks: dict[str, Any] = {"va": "center", "color": colour, "size": SMALL}
        ax.text(1.02, place, marked(kind), transform=ax.get_yaxis_transform(), **looks)
    ax.set_yticks(range(len(rows)), [row[0] for row in rows], parse_math=False, size=SMALL)
    ax.set(xlim=(-0.03, 1.03), ylim=(len(rows) - 0.5, -0.5))
    ax.set_xlabel("density between, as a share of that inside (90% interval)", fontsize=SMALL + 1)
    as_chart_axes(ax)


def weakest_boundaries(ax: Axes, report: Report) -> None:
    rows = []
    for island in report.islands:
        name, pair = (
            excerpt(_in_full(island), _LONGEST_NAME),
            report.pair(island.name, island.nearest),
        )
        if pair:
            against = f"{name} | {excerpt(pair.other(island.name), 16)}"
            rows.append((against, pair.boundary, pair.density_ratio, pair.density_interval))
    density_dips(ax, rows or [("no boundary to test", "unknown", None, None)])
    ax.set_ylabel("group | its nearest", fontsize=SMALL + 1)


def _places_of_marks(coords: Floats, report: Report) -> dict[str, Floats]:
    """Each on the row nearest its group's middle that leaves room for the marks before it."""
    room, places = _ROOM_OF_A_MARK * np.ptp(coords, axis=0).max(), dict[str, Floats]()
    for island in sorted(report.islands, key=lambda one: one.size):
        points, middle = coords[island.rows], middle_of(coords[island.rows])
        crowding = sum(np.linalg.norm(points - other, axis=1) < room for other in places.values())
        is_crowded = np.broadcast_to(crowding, len(points)) > 0
        order = np.lexsort((np.linalg.norm(points - middle, axis=1), is_crowded))
        # A mark would hide a group that is no larger than itself.
        is_tiny = np.median(np.linalg.norm(points - middle, axis=1)) < room / 2
        places[island.name] = points[order[0]] + [0, 0.8 * room * is_tiny]
    return {island.name: places[island.name] for island in report.islands}


def _in_full(island: Island) -> str:
    label = island.caption.beside_the_name
    return f"{island.name}: {label}" if label else island.name


def _dot(colour: str, label: str) -> Line2D:
    # A label that starts with "_" is left out of a legend.
    shown = f" {label}" if label.startswith("_") else label
    return Line2D([], [], marker="o", linestyle="", color=colour, label=shown)
