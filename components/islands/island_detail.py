"""The evidence behind one island's sentence."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import html

from mapcheck.components.claims.card_view import definitions
from mapcheck.components.common.contrast_panel import contrast_panel, silhouette
from mapcheck.components.common.elements import Element, element, select
from mapcheck.components.common.legend import data, swatch
from mapcheck.components.common.row_preview import gallery
from mapcheck.components.common.study_parts import selecting
from mapcheck.components.common.theme import Theme
from mapcheck.components.common.verdict_marks import badge
from mapcheck.components.islands.island_figures import colour_of
from mapcheck.components.islands.make_up_bars import make_up_bars
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import can_be_seen
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.boundary.pairs import Pairs
from mapcheck.compute.evidence.explain.confounds import Explanation
from mapcheck.compute.evidence.explain.contrast import Contrast
from mapcheck.compute.evidence.islands import sentences
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Island, Pair, Report
from mapcheck.compute.evidence.islands.verdicts import explaining_split
from mapcheck.compute.evidence.naming.caption import LONGEST_NAME
from mapcheck.compute.evidence.stability.agreement import Reruns

_ROWS_LISTED, _TEXTS_ALONG, _PICTURES_ALONG = 60, 8, 24


@dataclass(frozen=True, eq=False)
class ChosenIsland:
    island: Island
    pair: Pair | None
    """With the island that it is set against, or else its weakest boundary."""
    against: Island | None

    @classmethod
    def of(cls, report: Report, name: str, other: str) -> "ChosenIsland":
        named = {island.name: island for island in report.islands}
        first = report.islands[0].name
        outward = (one.weakest for one in report.continua if first in one.groups)
        if not name and (pair := next(outward, None)) and pair.boundary == "valley":
            # The rows that join two real groups say more than a cut through one of them.
            return cls(named[pair.a], pair, named[pair.b])
        island = named.get(name, report.islands[0])
        against = named.get(other) if other != island.name else None
        pair = report.pair(island.name, against.name if against else island.nearest)
        return cls(island, pair, against)


def sets(**view: str) -> dict[str, Any]:
    return data(view=json.dumps(view))


def drafting(groups: str) -> html.Button:
    view = sets(tab="claims", card="new", kind="clusters", groups=groups)
    return html.Button("Draft a claim", className="link", **view)


def detail(
    reference: Reference,
    grouping: Grouping,
    report: Report,
    judged: Pairs,
    explained: list[Explanation],
    reruns: Reruns | None,
    focus: ChosenIsland,
    holds: list[Any],
    apart: Contrast,
    theme: Theme,
) -> list[Any]:
    island, against = focus.island, focus.against
    colours = {name: colour_of(n, theme) for n, name in enumerate(grouping.names)}
    selects = selecting(f"Select its {counted(island.size, 'row')}", island.rows)
    heading: list[Any] = [swatch(colours[island.name]), island.name, _name_box(island)]
    parts: list[Any] = [
        html.H2(heading, **data(name=grouping.called(island.name))),
        html.P([html.Span(island.caption.how, className="hint"), selects], className="with-link"),
    ]
    if focus.pair:
        others = [(name, grouping.called(name)) for name in grouping.names if name != island.name]
        chosen = against.name if against else ""
        options = [("", "its nearest, and the rest"), *others]
        picker = select(options, chosen, name="against", data_setting=True)
        n = report.pairs.index(focus.pair)
        boundary = _boundary(focus.pair, judged, n, colours, theme)
        boundary += _rows_between(reference, grouping, focus.pair, theme)
        # With a pair chosen, the question is what lies between them.
        parts.append(element("label", "Compare with", picker))
        parts += [*boundary, *holds] if against else [*holds, *boundary]
        ends = [grouping.names.index(name) for name in (focus.pair.a, focus.pair.b)]
        kinds = [e for e in explaining_split(explained, *ends) if e.factor.kind != "range"]
        for one in kinds[:1]:
            parts += [
                html.H3("What they are made of"),
                *make_up_bars(one, grouping.names, ends[0], ends[1], theme),
            ]
        pens = colours[island.name], colours[against.name] if against else theme.other
        parts += contrast_panel(apart, pens, chosen or "the rest")
    else:
        parts += [html.P("Lasso a part of it, or choose a column, to test a split."), *holds]
    return [*parts, *_stability(island, grouping.names.index(island.name), reruns)]


def _name_box(island: Island) -> Element:
    """Our label is its placeholder, so that to empty it brings that back."""
    caption = island.caption
    return element(
        "input",
        className="group-name" if caption.beside_the_name else "group-name unnamed",
        name="group-name",
        value=caption.text if caption.basis == "user" else None,
        placeholder=caption.beside_the_name or "Name it…",
        maxlength=LONGEST_NAME,
        autocomplete="off",
        title="Type a name, and press Enter. Empty the box to undo that",
        aria_label=f"Rename {island.name}",
        data_rename=json.dumps({"group": island.name, "size": island.size}),
    )


def _boundary(
    pair: Pair, judged: Pairs, n: int, colours: dict[str, str], theme: Theme
) -> list[Any]:
    stacked = judged.counts[n].cumsum(axis=0)
    # A square root, so that a thin chain shows beside a dense island.
    heights = np.sqrt(stacked / max(1, stacked.max()))
    pens = colours[pair.a], theme.other, colours[pair.b]
    low, high = judged.stretches[n]
    dip = html.Div(className="dip", style={"left": f"{low:.1%}", "width": f"{high - low:.1%}"})
    shapes = [silhouette(heights[part], pens[part]) for part in (2, 1, 0)]
    caption = f"Rows on the way from {pair.a} to {pair.b} through the data, on a square-root scale."
    if judged.counts[n][1].any():
        caption += " Grey rows are of other groups."
    if high > low:
        caption += " The thin stretch is shaded."
    parts: list[Any] = [
        html.H3([f"{pair.a} and {pair.b} ", badge(pair.boundary)]),
        html.P(pair.summary),
    ]
    if stacked.any():
        profile = html.Div([dip, *shapes], className="shapes profile")
        parts += [profile, html.P(caption, className="hint"), _measures(pair)]
    return parts


def _rows_between(reference: Reference, grouping: Grouping, pair: Pair, theme: Theme) -> list[Any]:
    if not len(between := pair.rows_between):
        return []
    heading = f"{counted(len(between), 'row')} between them, ringed on the map"
    selects = selecting("Select them on every map", between)
    if not can_be_seen(reference.dataset):
        names = [
            html.Button(reference.ids[row], className="pill", **data(row=row))
            for row in between[:_ROWS_LISTED]
        ]
        more = [f" and {len(between) - len(names):,} more"] if len(between) > len(names) else []
        return [
            html.Details(
                [html.Summary(heading), html.P([selects, *names, *more], className="pills")]
            )
        ]
    most = min(len(between), _PICTURES_ALONG if reference.dataset.pictures else _TEXTS_ALONG)
    along = between[np.linspace(0, len(between) - 1, most).round().astype(int)]
    groups = dict(zip(along.tolist(), grouping.labels[along].tolist(), strict=True))
    colours = {row: theme.other if n < 0 else colour_of(n, theme) for row, n in groups.items()}
    which = f"Here are {most}, at even steps" if most < len(between) else "In order"
    return [
        html.P(f"{heading}. {which} from {pair.a} to {pair.b}:"),
        html.Div(gallery(reference, along, colours), className="along"),
        selects,
    ]


def _measures(pair: Pair) -> Element:
    facts = {"Density between": sentences.density(pair)}
    if pair.overlap is not None:
        facts["Overlap"] = (
            f"{sentences.percent(pair.overlap)} of held-out rows are taken for the other group"
        )
    facts["Joined through"] = sentences.named(pair.via)
    facts["Decided by"] = sentences.EVIDENCE[pair.decided_by]
    if pair.estimated:
        facts["Decided by"] += ", in a random sample"
    facts["Fewer components"] = sentences.on_components(pair)
    return definitions({name: [fact] for name, fact in facts.items() if fact})


def _stability(island: Island, n: int, reruns: Reruns | None) -> list[Any]:
    if reruns is None:
        return [html.H3("Stability"), html.P("The reruns have not finished.", className="hint")]
    held, lines = reruns.held[:, n], []
    for varied in dict.fromkeys(reruns.varied):
        marks = [
            html.Span(
                "●" if held[run] else "○", title=f"Jaccard overlap {reruns.jaccard[run, n]:.2f}"
            )
            for run in np.flatnonzero(reruns.varied == varied)
        ]
        lines.append(html.Span([f"{varied}s ", *marks]))
    merging = (
        f" Otherwise it merges with {', '.join(island.merges_with[:4])}."
        if island.merges_with
        else ""
    )
    caveat = "A continuum can give stable islands too, so this is needed but not enough."
    return [
        html.H3("Stability"),
        html.P(f"On the map it holds in {held.sum()} of {len(held)} reruns.{merging}"),
        html.P(lines, className="links"),
        html.P(f"{reruns.note} {caveat}", className="hint"),
    ]
