"""Marker genes: a table for one group or a pair, and a dot plot of every group's."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mapcheck.components.common import legend
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.paint import ramp
from mapcheck.components.common.theme import Theme
from mapcheck.compute.evidence.explain.markers import (
    GeneSums,
    Marker,
    Markers,
    why_no_p_values,
)
from mapcheck.compute.evidence.islands.grouping import Grouping

_LISTED, _LISTED_EACH_WAY = 8, 5
_GENES_PLOTTED, _MOST_OF_A_GROUP = 27, 3
_STEPS = 16
_LONGEST_COLUMN_NAME = 3


def marker_table(
    found: Markers | None,
    sides: tuple[str, str],
    asked: Mapping[str, Any],
    is_pair: bool = False,
    is_picked: bool = True,
) -> list[Any]:
    """`asked` names the sides for a download. `is_picked` if the groups come from these data."""
    if found is None:
        return []
    markers = found.top(_LISTED)
    if is_pair:
        markers = [*found.top(_LISTED_EACH_WAY), *found.top(_LISTED_EACH_WAY, -1)[::-1]]
    download = element("button", "All as CSV", className="link", data_markers=json.dumps(asked))
    heading = element("h3", f"Markers against {sides[1]}", download, className="with-link")
    noun, has_shares = found.genes.noun, found.shares is not None
    if not markers:
        return [heading, element("p", f"No {noun} is clearly higher in it.")]
    names = [
        noun.capitalize(),
        "Effect",
        *(side[:1].upper() + side[1:] for side in sides if has_shares),
    ]
    head = element("tr", *(element("th", name, title=name) for name in names))
    body = element("tbody", *map(_line, markers))
    shares = "Shares are of the rows in which it is detected."
    if not has_shares:
        shares = "The values are centred, so they do not tell in which rows it was detected."
    method = (
        f"The effect is the difference of the means in standard deviations, on {found.genes.units}."
    )
    caveat = f"{method} {shares} {why_no_p_values(is_picked)}"
    table = element("table", element("thead", head), body, className="markers")
    return [heading, table, element("p", caveat, className="hint")]


def dot_plot(sums: GeneSums, grouping: Grouping, order: Sequence[str], theme: Theme) -> list[Any]:
    """Each group's first markers, in every group."""
    groups = [grouping.names.index(name) for name in order]
    each = int(np.clip(_GENES_PLOTTED // len(groups), 1, _MOST_OF_A_GROUP))
    genes = [*dict.fromkeys(m.name for n in groups for m in grouping.captions[n].markers[:each])]
    if not genes:
        return []
    is_numbered = max(map(len, order)) > _LONGEST_COLUMN_NAME
    short = [str(n + 1) for n in range(len(order))] if is_numbered else order
    cells = [element("span")]
    cells += [element("b", s, title=grouping.called(n)) for s, n in zip(short, order, strict=True)]
    palette, means, shares = ramp([theme.faultless, theme.ink], _STEPS), sums.means, sums.shares
    for gene in genes:
        place = sums.genes.places[gene]
        levels = means[groups, place]
        steps = np.round((levels - levels.min()) / (np.ptp(levels) or 1) * (_STEPS - 1))
        cells.append(_gene(gene))
        for name, group, level, step in zip(order, groups, levels, steps, strict=True):
            share = None if shares is None else float(shares[group, place])
            title = f"{gene} in {grouping.called(name)}: mean {level:.2f}"
            title += "" if share is None else f", detected in {share:.0%}"
            cells.append(element("span", _dot(share, palette[int(step)]), title=title))
    columns = f"fit-content(35%) repeat({len(order)}, minmax(0, 1.7rem))"
    grid = element("div", *cells, className="dot-grid", style={"gridTemplateColumns": columns})
    key = [
        element("span", "Mean", className="hint"),
        legend.bar(palette, ["lowest", "", "highest"]),
    ]
    if shares is not None:
        key.append(element("span", "Detected in", className="hint"))
        key += [element("span", _dot(s, theme.muted), f" {s:.0%}") for s in (0.1, 0.5, 1)]
    if is_numbered:
        key += [
            element("span", f"{s} {name}", className="hint")
            for s, name in zip(short, order, strict=True)
        ]
    plot = element("div", grid, element("div", *key, className="dot-key"), className="dot-plot")
    return [element("h2", "Markers"), plot]


def _line(marker: Marker) -> Element:
    shares = [share for share in (marker.share, marker.share_elsewhere) if share is not None]
    return element(
        "tr",
        element("td", _gene(marker.name)),
        element("td", f"{marker.effect:+.1f} sd"),
        *(element("td", f"{share:.0%}", _dot(share, "var(--muted)")) for share in shares),
    )


def _gene(name: str) -> Element:
    title = f"Colour the maps by {name}"
    return element("button", name, className="link gene", title=title, data_gene=name)


def _dot(share: float | None, colour: str) -> Element:
    """Its area is the share."""
    side = f"{1.05 * np.sqrt(0.8 if share is None else share):.2f}rem"
    dot = element("i", style={"width": side, "height": side, "background": colour})
    return element("span", dot, className="dot")
