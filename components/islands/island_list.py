"""The verdict, a line for each island, and what else explains the islands."""

import json
from collections.abc import Mapping
from typing import Any

from dash import html

from mapcheck.components.common.elements import element, select
from mapcheck.components.common.legend import swatch
from mapcheck.components.common.row_preview import picture
from mapcheck.components.common.theme import Theme
from mapcheck.components.common.verdict_marks import badge
from mapcheck.components.islands.island_detail import ChosenIsland, drafting, sets
from mapcheck.components.islands.island_figures import colour_of
from mapcheck.components.islands.pair_matrix import pair_matrix
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.short_labels import shortened
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.explain.confounds import Explanation
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.grouping_origin import ORIGINS
from mapcheck.compute.evidence.islands.island_report import Continuum, Island, Pair, Report
from mapcheck.compute.evidence.islands.sentences import (
    changes_on_components,
    density,
    density_alone,
)
from mapcheck.compute.maps.registry import USUAL_METHOD

_MOST_LISTED = 6
_LONGEST_SUM, _LONGEST_IN_A_CELL, _LONGEST_NEAREST = 18, 9, 28
_DENSITY = (
    "Density: how crowded the data is between the two, compared with inside them. Groups are "
    "distinct if it is under 50%, by more than chance."
)


def waiting(problem: str) -> list[Any]:
    return [html.P(problem or "Are these islands real? The evidence is on its way.")]


def verdict(report: Report, grouping: Grouping, is_guessed: bool) -> list[Any]:
    sentence = html.P([html.B(report.lead), " ", report.details])
    if grouping.source == "map":
        return [sentence]
    control = select(ORIGINS.items(), report.labels_from, name="origin", data_setting=True)
    label = "Labels come from (our guess)" if is_guessed else "Labels come from"
    why = "Labels that were computed from these features differ even inside one continuum."
    return [sentence, element("label", html.Span(label, className="hint"), control, title=why)]


def listed(explained: list[Explanation]) -> list[Explanation]:
    causes = [one for one in explained if not one.is_circular]
    batches = [one for one in causes[_MOST_LISTED:] if one.could_be_a_batch or one.hides_inside]
    return [*causes[:_MOST_LISTED], *batches[:3]]


def findings(
    reference: Reference,
    report: Report,
    grouping: Grouping,
    focus: ChosenIsland,
    explained: list[Explanation],
    batches: Mapping[str, list[str]],
    lassos: Mapping[str, str],
    dot_plot: list[Any],
    theme: Theme,
) -> list[Any]:
    """`batches` gives the features that carry each column that could be a batch."""
    parts: list[Any] = [_island_table(reference, report, grouping, focus, theme)]
    if report.pairs:
        meaning = _DENSITY
        if any(map(changes_on_components, report.pairs)):
            meaning += " * The answer changes on fewer principal components."
        parts.append(html.P(meaning, className="hint"))
    parts += dot_plot
    if len(report.islands) > 2:
        parts += [html.H2("Every pair"), pair_matrix(report, focus)]
    if report.continua and grouping.noun == "cluster":
        parts.append(html.H2("Clusters to merge"))
        parts += [html.P([html.B(f"{joined(one.groups)}. "), one.why]) for one in report.continua]
    return [
        *parts,
        *(lasso_buttons(lassos) if lassos else []),
        html.H2("What else explains them"),
        *(html.P(finding) for finding in report.findings),
        *(_explaining_table(listed(explained), batches) if report.pairs else []),
        *(html.P(note, className="hint") for note in report.notes),
        html.P(
            "A boundary is a fact about these features, as they are scaled. It does not show that "
            "the groups matter, or what caused them.",
            className="caveat",
        ),
        drafting("islands"),
    ]


def _island_table(
    reference: Reference, report: Report, grouping: Grouping, focus: ChosenIsland, theme: Theme
) -> html.Table:
    headings = [
        html.Th(grouping.noun.capitalize()),
        html.Th("Rows"),
        html.Th("Verdict"),
        html.Th("Nearest", title="The group that it is least distinct from"),
        html.Th("Density"),
    ]
    colours = {name: colour_of(n, theme) for n, name in enumerate(grouping.names)}
    firsts, lines = {one.groups[0]: one for one in report.continua if one.weakest}, []
    members = {name for one in firsts.values() for name in one.groups}
    for name in report.names_by_continuum:
        if name in firsts:
            lines.append(_together(firsts[name], grouping, colours))
        island = report.islands[grouping.names.index(name)]
        looks = {"island": True, "chosen": island is focus.island, "member-row": name in members}
        look = " ".join(filter(looks.get, looks))
        lines += _lines(reference, report, island, colours, look)
    look = "island-table many-rows" if len(reference) >= 100_000 else "island-table"
    if max(map(len, grouping.names)) > _LONGEST_IN_A_CELL:
        look += " long-names"
    if not report.pairs:
        headings, look = headings[:2], "island-table one-island"
    return html.Table([html.Thead(html.Tr(headings)), html.Tbody(lines)], className=look)


def _lines(
    reference: Reference, report: Report, island: Island, colours: Mapping[str, str], look: str
) -> list[html.Tr]:
    """Its verdict, and then what it holds, which needs the table's whole width."""
    name = html.Button([swatch(colours[island.name]), html.B(island.name)])
    cells = [html.Td(name), html.Td(f"{island.size:,}")]
    if pair := report.pair(island.name, island.nearest):
        cells += _against(pair, pair.other(island.name), colours)
    shows = {"title": island.summary, **sets(island=island.name, against="")}
    pictures = [*filter(None, (picture(reference, row) for row in island.typical_rows))]
    label = island.caption.beside_the_name
    if not label and not pictures:
        return [html.Tr(cells, className=look, **shows)]
    holds = [
        element("span", label, className="island-label") if label else None,
        element("div", *pictures, className="island-pictures") if pictures else None,
    ]
    return [
        html.Tr(cells, className=f"island-head {look}", **shows),
        html.Tr(
            html.Td(html.Div(holds), colSpan=len(cells)),
            className=look.replace("island", "holds"),
            **shows,
        ),
    ]


def _together(continuum: Continuum, grouping: Grouping, colours: Mapping[str, str]) -> html.Tr:
    """A continuum's own line: its pieces are not real groups, but the whole may be."""
    pair, names = continuum.weakest, continuum.groups
    assert pair
    inside = pair.a if pair.a in names else pair.b
    label = " + ".join(names)
    if len(label) > _LONGEST_SUM:
        label = f"These {len(names)} together"
    size = sum(grouping.sizes[grouping.names.index(name)] for name in names)
    cells = [
        html.Td(html.Button(label)),
        html.Td(f"{size:,}"),
        *_against(pair, pair.other(inside), colours),
    ]
    shows = sets(island=inside, against=pair.other(inside))
    return html.Tr(cells, className="together", title=pair.summary, **shows)


def _against(pair: Pair, other: str, colours: Mapping[str, str]) -> list[html.Td]:
    is_mixed = pair.boundary == "none" and pair.decided_by == "overlap"
    return [
        html.Td([badge(pair.boundary), "*" if changes_on_components(pair) else ""]),
        html.Td(
            [swatch(colours[other]), " ", shortened(other, list(colours), _LONGEST_NEAREST)],
            title=other,
        ),
        html.Td("mixed" if is_mixed else density_alone(pair), title=density(pair)),
    ]


def lasso_buttons(lassos: Mapping[str, str]) -> list[Any]:
    def without(name: str) -> str:
        return json.dumps(
            {n: saved for n, saved in lassos.items() if n != name}, separators=(",", ":")
        )

    buttons = [
        html.Button(f"Remove {n}", className="link", **sets(lassos=without(n))) for n in lassos
    ]
    back = html.Button(
        "Forget all lassos", className="link", **sets(lassos="", islands=USUAL_METHOD)
    )
    return [html.P([*buttons, back], className="links")]


def _explaining_table(explained: list[Explanation], batches: Mapping[str, list[str]]) -> list[Any]:
    if not explained:
        return [html.P("The data has no other annotations, categories or id prefixes to try.")]
    lines = []
    for one in explained:
        column, mixing = one.factor.column, one.mixing
        remedies = {f"centre:{column}": "centre within it"} if column in batches else {}
        if batches.get(column):
            remedies[f"drop:{column}"] = f"drop {counted(len(batches[column]), 'column')}"
        links = [
            html.Button(text, className="link", **sets(remedy=how))
            for how, text in remedies.items()
        ]
        cells = [
            html.Td([one.factor.name, html.Div(links, className="links")], title=one.factor.name),
            html.Td(f"{one.overall:.0%}"),
            html.Td(f"{one.shared_in_words} ({mixing[1]:.0%} by chance)" if mixing else ""),
        ]
        lines.append(html.Tr(cells))
    headings = {
        "Column": "",
        "Explains": "How much of the uncertainty about a row’s group it removes, beyond chance",
        "Neighbours share it": "How often a row’s 15 nearest have its value",
    }
    head = html.Thead(html.Tr([html.Th(name, title=meaning) for name, meaning in headings.items()]))
    return [html.Table([head, html.Tbody(lines)], className="explaining")]
